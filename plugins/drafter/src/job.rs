//! A running job, as its caller holds it.

use std::time::Duration;

use bevy_app::App;
use crossbeam_channel::{Receiver, Sender, TryRecvError};
use modeller_editor::{Refusal, wait_for_work};
use tokio_util::sync::CancellationToken;

use crate::ending::Halt;
use crate::rounds::Commission;
use crate::service::Service;
use crate::{Board, Brief, Event, Hosts, Phase, Session, Settings};

/// How long a wait lasts before it looks up to see whether it should end.
pub(crate) const GLANCE: Duration = Duration::from_millis(25);

/// It runs on a thread of its own, and needs another to be updating the editor's app. Dropping it stops it.
pub struct Job {
    events: Receiver<Event>,
    decisions: Sender<Decision>,
    stop: CancellationToken,
}

pub(crate) enum Decision {
    Approve,
    Amend(String),
}

impl Job {
    /// Refuses what can be known to fail before any request is made. `wake` is called after each event.
    pub fn start(
        session: Session,
        hosts: Hosts,
        brief: Brief,
        settings: Settings,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self, Refusal> {
        brief.check()?;
        hosts.check()?;
        settings.check()?;
        let service = Service::new(&settings)?;
        let ((emitted, events), (decisions, decided)) =
            (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let stop = CancellationToken::new();
        let link = Link { events: emitted, decisions: decided, stop: stop.clone(), wake: Box::new(wake) };
        let commission = Commission { brief, settings, hosts, link };
        let thread = std::thread::Builder::new().name("drafter".into());
        thread.spawn(move || commission.carry_out(session, service)).map_err(cannot_start)?;
        Ok(Self { events, decisions, stop })
    }

    /// The last is always [`Event::Ended`].
    pub fn events(&self) -> &Receiver<Event> {
        &self.events
    }

    /// Lets the drafter draw the scheme that is waiting. At any other time it does nothing.
    pub fn approve(&self) {
        self.decide(Decision::Approve);
    }

    /// Sends the scheme that is waiting back, with what to change.
    pub fn amend(&self, words: &str) {
        self.decide(Decision::Amend(words.trim().to_owned()));
    }

    fn decide(&self, decision: Decision) {
        // A job that has ended needs no decision.
        let _ = self.decisions.send(decision);
    }

    /// Abandons any request in flight. The job then ends, keeping its best draft.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// Updates the app until the job has ended, for a caller with no loop of its own.
    pub fn follow(&self, app: &mut App, mut each: impl FnMut(&Event)) -> Board {
        let mut board = Board::default();
        while board.ending.is_none() {
            app.update();
            match self.events.try_recv() {
                Ok(event) => {
                    board.apply(&event);
                    each(&event);
                }
                Err(TryRecvError::Empty) => wait_for_work(app, GLANCE),
                Err(TryRecvError::Disconnected) => break,
            }
        }
        board
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}

pub(crate) fn cannot_start(error: impl std::fmt::Display) -> Refusal {
    Refusal::new("internal", format!("the drafter could not start: {error}"), "try again")
}

/// The job's own end of a [`Job`].
pub(crate) struct Link {
    events: Sender<Event>,
    decisions: Receiver<Decision>,
    pub stop: CancellationToken,
    wake: Box<dyn Fn() + Send>,
}

impl Link {
    pub fn emit(&self, event: Event) {
        if self.events.send(event).is_ok() {
            (self.wake)();
        }
    }

    pub fn go_on(&self) -> Result<(), Halt> {
        if self.stop.is_cancelled() { Err(Halt::stopped()) } else { Ok(()) }
    }

    pub fn ask_the_person(&self) -> Result<Decision, Halt> {
        // What was decided before this scheme was shown is not about it.
        self.decisions.try_iter().for_each(drop);
        self.emit(Event::Turn { phase: Phase::Approval, round: 0 });
        loop {
            self.go_on()?;
            if let Ok(decision) = self.decisions.recv_timeout(GLANCE) {
                return Ok(decision);
            }
        }
    }
}
