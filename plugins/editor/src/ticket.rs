//! A request in flight: its progress, a way to cancel it, and in the end its outcome.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use modeller_model::Progress;

use crate::{Outcome, Refusal};

/// `done` of `total` steps of `stage` are finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub stage: String,
    pub done: u64,
    pub total: u64,
}

#[derive(Clone)]
pub struct Ticket(Arc<Shared>);

struct Shared {
    id: u64,
    action: String,
    cancelled: AtomicBool,
    step: Mutex<Option<Step>>,
    outcome: Mutex<Option<Outcome>>,
    finished: Condvar,
}

/// Locks a mutex whose contents stay sound even if a holder has panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Ticket {
    /// Rises with every request.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub fn action(&self) -> &str {
        &self.0.action
    }

    /// Asks the action to stop. One that has already saved its edit still answers.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn progress(&self) -> Option<Step> {
        lock(&self.0.step).clone()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        lock(&self.0.outcome).clone()
    }

    /// Blocks until the outcome is there. Another thread must be updating the app.
    pub fn wait(&self) -> Outcome {
        loop {
            if let Some(outcome) = self.wait_for(Duration::from_secs(3600)) {
                return outcome;
            }
        }
    }

    pub fn wait_for(&self, patience: Duration) -> Option<Outcome> {
        let waited = self.0.finished.wait_timeout_while(lock(&self.0.outcome), patience, |outcome| outcome.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }
}

impl PartialEq for Ticket {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Progress for Ticket {
    fn advance(&self, stage: &str, done: u64, total: u64) {
        *lock(&self.0.step) = Some(Step { stage: stage.to_owned(), done, total });
    }

    fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Relaxed)
    }
}

/// The duty to finish a ticket. Dropping it refuses the request, so that nobody waits for ever.
pub(crate) struct Promise(pub Ticket);

impl Promise {
    pub fn new(action: &str) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(Ticket(Arc::new(Shared {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            action: action.to_owned(),
            cancelled: AtomicBool::new(false),
            step: Mutex::new(None),
            outcome: Mutex::new(None),
            finished: Condvar::new(),
        })))
    }

    pub fn keep(&self, outcome: Outcome) {
        let Ticket(shared) = &self.0;
        lock(&shared.outcome).get_or_insert(outcome);
        shared.finished.notify_all();
    }
}

impl Drop for Promise {
    fn drop(&mut self) {
        self.keep(Err(Refusal::new("closed", "the editor closed before it could answer", "start it again")));
    }
}
