//! The threads that actions run on. A building's edits run in order on its own thread; a verb that
//! only reads takes a snapshot there and then leaves, so that a long one holds up nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use bevy_ecs::entity::Entity;
use crossbeam_channel::Sender;
use modeller_model::Progress;

use crate::arguments::Common;
use crate::call::Held;
use crate::client::Mail;
use crate::session::{Session, Source};
use crate::table::Task;
use crate::ticket::Promise;
use crate::{Actions, Call, Client, Origin, Outcome, Refusal, Reply, Subject, Ticket};

/// Everything about a request but its action's own arguments.
pub(crate) struct Asked {
    pub origin: Origin,
    pub common: Common,
    pub label: Option<String>,
    pub ticket: Ticket,
    pub client: Client,
    pub actions: Actions,
}

impl Asked {
    /// The building's file as the caller knows it.
    pub fn name_of(&self, path: &Path) -> String {
        self.common.file.clone().unwrap_or_else(|| path.display().to_string())
    }
}

pub(crate) struct Job {
    pub subject: Subject,
    pub asked: Asked,
    pub task: Task,
    pub promise: Promise,
    pub began: Instant,
}

/// Turns a fault of the program's own into a refusal, so that unsaved work and other callers live on.
fn contained<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("the program failed: {}", cause.unwrap_or("for an unknown reason"));
        Err(Refusal::new(INTERNAL, message, "this is a fault in modeller; please report it with the building"))
    })
}

const INTERNAL: &str = "internal";

impl Job {
    fn run(self, held: Held) -> (Client, Promise, Outcome) {
        let Self { asked, task, promise, began, .. } = self;
        let outcome = contained(|| {
            if asked.ticket.is_cancelled() {
                return Err(Refusal::cancelled());
            }
            let mut call = Call { asked: &asked, held };
            let answer = task(&mut call)?;
            let read = if let Held::Snapshot(snapshot) = &call.held { Some(&**snapshot) } else { None };
            Ok(Reply::new(answer, asked.common.file.clone(), read, began))
        });
        (asked.client, promise, outcome)
    }

    /// Runs it on a thread of its own.
    pub fn launch(self, building: Option<Arc<crate::Snapshot>>) {
        spawn("action", move || {
            let (client, promise, outcome) = self.run(building.map_or(Held::Nothing, Held::Snapshot));
            client.post(Mail::Answered(promise, outcome));
        });
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) {
    /// As much as a program's main thread has.
    const STACK: usize = 8 << 20;
    // If no thread can be had the work is dropped, and its promise refuses the request.
    let _ = std::thread::Builder::new().name(name.to_owned()).stack_size(STACK).spawn(work);
}

/// Starts a building's thread, which ends once the sender has gone and its jobs are done.
pub(crate) fn start(source: Source, building: Option<Entity>) -> Sender<Job> {
    let (sender, jobs) = crossbeam_channel::unbounded::<Job>();
    spawn("building", move || {
        let mut session = Session::new(source);
        jobs.into_iter().for_each(|job| serve(&mut session, building, job));
    });
    sender
}

fn serve(session: &mut Session, building: Option<Entity>, job: Job) {
    let client = job.asked.client.clone();
    let publish = |session: &Session| {
        if let (Some(building), Some(shown)) = (building, session.shown()) {
            // The window must never wait for the checks. If they fail, it keeps what it was showing.
            if !session.at_desk || contained(|| Ok(shown.report())).is_ok() {
                client.post(Mail::Updated(building, shown.clone(), session.standing()));
            }
        }
    };
    let (promise, outcome) = if job.subject == Subject::Reading {
        match contained(|| session.current(&job.asked)) {
            Ok(snapshot) => {
                publish(session);
                return job.launch(Some(snapshot));
            }
            Err(refusal) => (job.promise, Err(refusal)),
        }
    } else {
        let (_, promise, outcome) = job.run(Held::Session(session));
        (promise, outcome)
    };
    if outcome.as_ref().is_err_and(|refusal| refusal.code == INTERNAL) {
        session.forget_caches();
    }
    publish(session);
    client.post(Mail::Answered(promise, outcome));
}
