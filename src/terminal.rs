//! Running one verb for a terminal or a script: progress, Ctrl-C, the reply and the exit status.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bevy_app::App;
use indicatif::{ProgressBar, ProgressStyle};
use modeller_editor::{Actions, Editor, Effect, Look, Outcome, Refusal, Reply, Request, Status, Step, Ticket};

const COULD_NOT_RUN: i32 = 2;
/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;
/// A verb that is quicker than this shows no progress.
const MOMENT: Duration = Duration::from_millis(200);

pub struct Terminal {
    pub wants_json: bool,
}

fn look(stream: &impl IsTerminal) -> Look {
    let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if stream.is_terminal() && !is_unwanted { Look::Coloured } else { Look::Plain }
}

impl Terminal {
    /// Returns the exit status, as the other methods do.
    pub fn perform(&self, app: &mut App, request: Request) -> i32 {
        let only_looks =
            app.world().resource::<Actions>().row(&request.action).is_some_and(|row| row.effects == [Effect::Looks]);
        let ticket = app.world().resource::<Editor>().send(request);
        if !only_looks {
            cancel_on_interrupt(ticket.clone());
        }
        let outcome = follow(app, &ticket);
        // What the verb has started must be let finish its files.
        modeller_editor::settle(app);
        match outcome {
            Ok(reply) => self.answer(&reply),
            Err(refusal) => self.refuse(&refusal),
        }
    }

    fn answer(&self, reply: &Reply) -> i32 {
        let status = match reply.status() {
            Status::Yes => 0,
            Status::No => 1,
            Status::Inconclusive => 3,
        };
        match self.wants_json && reply.get::<()>().is_none() {
            true => print(&[reply.json(), "\n"], status),
            false => print(&[&reply.text(look(&io::stdout()))], status),
        }
    }

    pub fn refuse(&self, refusal: &Refusal) -> i32 {
        if self.wants_json {
            return print(&[&refusal.json(), "\n"], COULD_NOT_RUN);
        }
        // With nowhere to say it, the status still does.
        let _ = io::stderr().write_all(refusal.text(look(&io::stderr())).as_bytes());
        COULD_NOT_RUN
    }

    pub fn explain(&self, error: &clap::Error) -> i32 {
        if self.wants_json && error.use_stderr() {
            let text = error.to_string();
            let mut paragraphs = text.split("\n\n").map(|words| words.split_whitespace().collect::<Vec<_>>().join(" "));
            let message = paragraphs.next().unwrap_or_default().replacen("error: ", "", 1);
            let tip = paragraphs
                .next()
                .filter(|tip| tip.starts_with("tip: a similar"))
                .map(|tip| tip.replacen("tip: ", "", 1));
            return self
                .refuse(&Refusal::bad_argument(message, tip.unwrap_or_else(|| "--help lists the arguments".into())));
        }
        let _ = error.print();
        error.exit_code()
    }
}

/// A reader that has seen enough and closed the pipe changes nothing. Any other failure loses the reply.
fn print(pieces: &[&str], status: i32) -> i32 {
    let mut out = io::stdout().lock();
    match pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes())).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "error: the verb ran, but its reply could not be written: {error}");
            COULD_NOT_RUN
        }
        _ => status,
    }
}

/// The first Ctrl-C lets the verb put its files in order, and a second ends the program at once.
fn cancel_on_interrupt(ticket: Ticket) {
    let was_asked = AtomicBool::new(false);
    // Without a handler Ctrl-C just ends the program, which leaves every building whole too.
    let _ = ctrlc::set_handler(move || {
        if was_asked.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
        ticket.cancel();
    });
}

fn follow(app: &mut App, ticket: &Ticket) -> Outcome {
    let began = Instant::now();
    let mut bar: Option<ProgressBar> = None;
    loop {
        app.update();
        if let Some(outcome) = ticket.outcome() {
            bar.iter().for_each(ProgressBar::finish_and_clear);
            return outcome;
        }
        if let Some(step) = ticket.progress().filter(|_| began.elapsed() > MOMENT) {
            show(bar.get_or_insert_with(new_bar), step);
        }
        modeller_editor::wait_for_work(app, MOMENT);
    }
}

/// It draws on standard error, and only if that is a terminal.
fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:32} {pos}/{len}, {eta} left").expect("the template is valid");
    ProgressBar::new(1).with_style(style)
}

fn show(bar: &ProgressBar, step: Step) {
    if bar.message() != step.stage {
        bar.set_message(step.stage);
        bar.reset();
    }
    bar.set_length(step.total);
    bar.set_position(step.done);
}
