//! The verbs as Model Context Protocol tools, on standard input and output.
//!
//! A tool call goes in, is sent to the editor like any other request, and its reply comes out. The
//! tools are the action table's rows, so an agent gets described verbs and nothing else.

mod bounded;
mod log;
mod server;
mod tools;
mod wire;

use std::path::Path;
use std::time::Duration;

use bevy_app::{App, Plugin};
use modeller_editor::{Action, AddAction, Call, Effect, Offer, Origin, Refusal, Row, Subject};
use rmcp::ServiceExt;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::log::Log;
use crate::server::Server;
use crate::wire::Wire;

/// Adds the `mcp` action.
pub struct ConnectorPlugin;

impl Plugin for ConnectorPlugin {
    fn build(&self, app: &mut App) {
        app.add_action::<Serve>();
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Serve {
    /// The folder that every path must stay inside (the current one).
    root: Option<String>,
    /// Hide the tools that write, and refuse out.
    #[serde(default)]
    read_only: bool,
    /// A file to which every call and its reply are added, a JSON line each.
    log: Option<String>,
}

impl Action for Serve {
    const ROW: Row = Row::new(
        "mcp",
        "Connector",
        "Serve the verbs to an agent over standard input and output. Without --headless, a window shows its work.",
    )
    .example("--root ~/buildings --log calls.log")
    .subject(Subject::Nothing)
    .effects(&[Effect::Connects, Effect::WritesFiles])
    .offer(Offer::Command("it is the connector itself"))
    .handler(file!(), "Serve");
    type Reply = ();

    fn run(self, call: &mut Call) -> Result<(), Refusal> {
        let origin = Origin::agent(Path::new(self.root.as_deref().unwrap_or(".")), self.read_only)?;
        let log = self.log.map(|name| Log::open(call, name)).transpose()?;
        let server = Server::new(call.client(), call.actions().clone(), origin, log);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(|error| {
            Refusal::new("internal", format!("the connector could not start: {error}"), "try again")
        })?;
        let serving = async {
            // Before the first request, the only way to fail is for the client to hang up.
            if let Ok(running) = server.serve(Wire::on_standard_streams()).await {
                let _ = running.waiting().await;
            }
        };
        let interrupted = async {
            while !call.progress().is_cancelled() {
                tokio::time::sleep(Duration::from_millis(500)).await;
            }
        };
        runtime.block_on(async {
            tokio::select! {
                () = serving => {}
                () = interrupted => {}
            }
        });
        runtime.shutdown_background();
        Ok(())
    }
}
