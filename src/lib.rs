//! The program around the editor: a command line goes in, and a window or one verb's reply comes out.

mod command_line;
mod completions;
mod terminal;

use std::path::PathBuf;

use bevy_app::App;
use modeller_connector::ConnectorPlugin;
use modeller_editor::{Actions, AddAction, EditorPlugin, Refusal, Request};

use crate::command_line::Asked;
use crate::terminal::Terminal;

/// The same app serves the window and `--headless`. It has no window, device or interface yet.
pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((EditorPlugin, ConnectorPlugin)).add_action::<completions::Completions>();
    #[cfg(feature = "drafter")]
    app.add_plugins(modeller_drafter::DrafterPlugin);
    app
}

/// Does what the process's arguments ask, and exits without freeing what the system will reclaim.
pub fn run(mut app: App) -> ! {
    let words: Vec<_> = std::env::args_os().collect();
    let terminal = Terminal { wants_json: words.iter().any(|word| word == "--json") };
    let status = match command_line::read(app.world().resource::<Actions>(), &words) {
        Ok(Asked::Verb(request)) => terminal.perform(&mut app, request),
        Ok(Asked::Window { file, beside }) => {
            window(app, file, beside).map_or_else(|why| terminal.refuse(&why), |()| 0)
        }
        Ok(Asked::Mistake(error)) => terminal.explain(&error),
        Err(refusal) => terminal.refuse(&refusal),
    };
    std::process::exit(status)
}

const WITHOUT_A_WINDOW: &str = "every verb runs without one: see `modeller --help`, and add --headless";

/// `beside` is a request that runs for as long as the window is open.
#[cfg(feature = "window")]
fn window(app: App, file: Option<PathBuf>, beside: Option<Request>) -> Result<(), Refusal> {
    if let Some(request) = beside {
        let ticket = app.world().resource::<modeller_editor::Editor>().send(request);
        std::thread::spawn(move || {
            if let Err(refusal) = ticket.wait()
                && refusal.code != "closed"
            {
                Terminal { wants_json: false }.refuse(&refusal);
            }
        });
    }
    modeller_panels::run(app, file).map_err(|why| Refusal::new("no-window", why.to_string(), WITHOUT_A_WINDOW))
}

#[cfg(not(feature = "window"))]
fn window(_: App, _: Option<PathBuf>, _: Option<Request>) -> Result<(), Refusal> {
    Err(Refusal::new("no-window", "this copy of modeller was built without its window", WITHOUT_A_WINDOW))
}
