//! Answering tool calls.

use std::time::Duration;

use modeller_editor::{Actions, Client, Origin, Outcome, Refusal, Request, Step, Ticket};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value};
use tokio::sync::Semaphore;

use crate::log::Log;
use crate::{bounded, tools};

/// Later calls wait their turn.
const MOST_AT_ONCE: usize = 8;
const BETWEEN_REPORTS: Duration = Duration::from_millis(250);

pub(crate) struct Server {
    client: Client,
    actions: Actions,
    origin: Origin,
    log: Option<Log>,
    turns: Semaphore,
}

impl Server {
    pub fn new(client: Client, actions: Actions, origin: Origin, log: Option<Log>) -> Self {
        Self { client, actions, origin, log, turns: Semaphore::new(MOST_AT_ONCE) }
    }

    async fn run(&self, action: &str, arguments: Map<String, Value>, context: &RequestContext<RoleServer>) -> Outcome {
        self.log.iter().try_for_each(|log| log.guard(&self.origin, &arguments))?;
        let _turn = self.turns.acquire().await;
        if context.ct.is_cancelled() {
            return Err(Refusal::cancelled());
        }
        let call = Abandonable(self.client.send(Request::new(action, arguments.into(), self.origin.clone())));
        let mut tally = Tally::default();
        loop {
            let ticket = call.0.clone();
            if let Ok(Some(outcome)) = tokio::task::spawn_blocking(move || ticket.wait_for(BETWEEN_REPORTS)).await {
                return outcome;
            }
            if context.ct.is_cancelled() {
                call.0.cancel();
            } else if let Some(token) = context.meta.get_progress_token()
                && let Some(step) = call.0.progress()
                && let Some((done, total)) = tally.advance(&step)
            {
                let report = ProgressNotificationParam::new(token, done).with_total(total).with_message(step.stage);
                // A client that has gone is noticed by the transport.
                let _ = context.peer.notify_progress(report).await;
            }
        }
    }
}

/// Stops the work if nobody is left to wait for it.
struct Abandonable(Ticket);

impl Drop for Abandonable {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Adds up the stages of a job, because the protocol's progress may only rise.
#[derive(Default)]
struct Tally {
    last: Option<Step>,
    earlier: u64,
}

impl Tally {
    fn advance(&mut self, step: &Step) -> Option<(f64, f64)> {
        match &self.last {
            Some(last) if last.stage != step.stage => self.earlier += last.total.max(last.done) + 1,
            Some(last) if last.done >= step.done => return None,
            _ => {}
        }
        self.last = Some(step.clone());
        Some(((self.earlier + step.done) as f64, (self.earlier + step.total.max(step.done)) as f64))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("modeller", env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let read_only = matches!(self.origin, Origin::Agent { read_only: true, .. });
        Ok(ListToolsResult::with_all_items(tools::list(&self.actions, read_only)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let logged = self.log.as_ref().map(|log| (log, Value::Object(arguments.clone())));
        let record = |reply: &str| logged.iter().for_each(|(log, arguments)| log.add(&request.name, arguments, reply));
        let Some(row) = self.actions.rows().find(|row| row.tool().is_ok_and(|tool| tool == request.name)) else {
            let unknown =
                Refusal::unknown("tool", &request.name, self.actions.rows().filter_map(|row| row.tool().ok()));
            record(&unknown.json());
            return Err(ErrorData::invalid_params(format!("{unknown}; {}", unknown.hint), None));
        };
        let result = match self.run(row.id, arguments, &context).await {
            Ok(reply) => {
                let text = bounded::text(reply.json());
                record(&text);
                CallToolResult::success([vec![ContentBlock::text(text)], bounded::pictures(reply.pictures())].concat())
            }
            Err(refusal) => {
                record(&refusal.json());
                CallToolResult::error(vec![ContentBlock::text(refusal.json())])
            }
        };
        Ok(result.into())
    }
}
