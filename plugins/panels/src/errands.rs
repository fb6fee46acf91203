//! The requests that the window has made, and what it does with each answer.

use std::path::PathBuf;

use bevy::prelude::World;
use modeller_editor::desk::Desk;
use modeller_editor::{Current, EditReply, Finished, Refusal, Reply, Request, Standing, Status, Ticket};
use modeller_film::Proposals;
use modeller_model::Id;
use modeller_viewport::{Order, Stage};
use serde_json::Value;

use crate::desktop::{Desktop, Notice, Open, Shell};
use crate::files::Leaving;
use crate::side;
use crate::store::Unsaved;

pub struct Errand {
    pub ticket: Ticket,
    pub purpose: Purpose,
    /// By egui's clock.
    pub began: f64,
}

pub enum Purpose {
    Open { source: Option<PathBuf>, untitled: String, recovered: Option<Unsaved> },
    Edit { made: Vec<Id> },
    Save { then: Option<Leaving> },
    Write { out: PathBuf },
    Propose,
}

impl Errand {
    /// Whether what a person does next depends on it.
    pub fn is_awaited(&self) -> bool {
        !matches!(self.purpose, Purpose::Write { .. } | Purpose::Propose)
    }

    pub fn label(&self) -> String {
        match &self.purpose {
            Purpose::Open { untitled, .. } => format!("Opening {untitled}"),
            Purpose::Edit { .. } => "Building".into(),
            Purpose::Save { .. } => "Saving".into(),
            Purpose::Write { out } => format!("Writing {}", out.file_name().unwrap_or_default().display()),
            Purpose::Propose => "Looking for bands".into(),
        }
    }
}

impl Shell {
    pub fn send(&mut self, request: Request, purpose: Purpose) {
        let (ticket, began) = (self.client.send(request), self.context.time());
        self.errands.push(Errand { ticket, purpose, began });
    }
}

impl Desktop {
    pub(crate) fn finish_errands(&mut self, world: &World) {
        let finished: Vec<_> = self.shell.errands.extract_if(.., |errand| errand.ticket.outcome().is_some()).collect();
        for Errand { ticket, purpose, .. } in finished {
            match ticket.wait() {
                Ok(reply) => self.conclude(purpose, &reply, world),
                Err(refusal) if refusal == Refusal::cancelled() => {
                    self.shell.notice = Some(Notice::Done("Stopped".into()))
                }
                Err(refusal) => self.shell.notice = Some((&refusal).into()),
            }
        }
    }

    fn conclude(&mut self, purpose: Purpose, reply: &Reply, world: &World) {
        let own = self.open.as_mut().filter(|open| reply.building() == Some(open.building));
        match (purpose, own) {
            (Purpose::Open { source, untitled, recovered }, _) => {
                self.take_up(reply, world, source, untitled, recovered)
            }
            (Purpose::Edit { made }, Some(open)) => open.stage.welcome(&made),
            (Purpose::Propose, Some(open)) => {
                open.side.candidates = reply.get::<Proposals>().map(|proposals| proposals.candidates.clone());
            }
            (Purpose::Save { then }, Some(open)) => {
                open.standing.path.iter().for_each(|path| self.shell.preferences.remember(path));
                self.shell.notice =
                    open.standing.path.as_ref().map(|path| Notice::Done(format!("Saved {}", path.display())));
                self.shell.leaving = then;
            }
            (Purpose::Write { out }, _) => {
                let files = reply.value()["files"].as_array().cloned().unwrap_or_default();
                self.shell.notice = Some(Notice::Done(match &files[..] {
                    _ if reply.status() == Status::No => format!("Stopped; what was finished is in {}", out.display()),
                    [Value::String(only)] => format!("Wrote {only}"),
                    [] => format!("Wrote {}", out.display()),
                    several => format!("Wrote {} files in {}", several.len(), out.display()),
                }));
            }
            _ => {}
        }
    }

    /// Puts a building that has been opened in place of the one before.
    fn take_up(
        &mut self,
        reply: &Reply,
        world: &World,
        source: Option<PathBuf>,
        untitled: String,
        recovered: Option<Unsaved>,
    ) {
        let Some(building) = reply.building() else { return };
        let (Some(current), Some(standing)) = (world.get::<Current>(building), world.get::<Standing>(building)) else {
            return;
        };
        self.shell.closed.extend(self.open.take().map(|old| old.building).filter(|&old| old != building));
        let mut stage = Stage::new(&self.shell.context, current.0.clone());
        match recovered {
            Some(unsaved) => {
                stage.ask(Ok(Order::text("Recover unsaved work", &unsaved.text)));
                self.shell.recovery.adopt(unsaved);
            }
            None if current.text().is_empty() => stage.perform(&self.shell.context, Desk::ToolFootprint),
            None => {}
        }
        source.iter().for_each(|path| self.shell.preferences.remember(path));
        let (side, source_panel) = (side::State::new(&self.shell.context), Default::default());
        self.open = Some(Open {
            building,
            source,
            untitled,
            standing: standing.clone(),
            stage,
            tried: None,
            side,
            source_panel,
        });
        self.shell.notice = None;
    }

    /// Says what an agent has done here. With nothing open, it shows the building that the agent is on.
    pub(crate) fn watch_agent(&mut self, finished: &Finished) {
        let (Some(building), Ok(reply)) = (finished.building, &finished.outcome) else { return };
        match (&self.open, reply.get::<EditReply>()) {
            (None, _) if self.shell.errands.is_empty() => {
                let purpose = Purpose::Open { source: None, untitled: "untitled".into(), recovered: None };
                self.shell.send(Request::person(building, "open", Value::Null), purpose);
            }
            (Some(open), Some(edit)) if open.building == building && !edit.dry_run => {
                self.shell.notice = Some(Notice::Done(match &edit.stopped {
                    Some(reason) => format!("An agent's edit was stopped: {reason}"),
                    None => format!("Agent: {}", edit.label),
                }));
            }
            _ => {}
        }
    }
}
