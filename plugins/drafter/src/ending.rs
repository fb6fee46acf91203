//! How a job ends.

use modeller_editor::Refusal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// Nothing blocks, and every finding of the crit's is closed.
    Closed,
    /// Only stuck findings are left.
    Stuck,
    NothingClosed,
    /// Likeness has not risen for `patience` rounds.
    Flat,
    Ceiling,
    Cap,
    /// A finding was fixed, came back and was fixed again.
    Conflict,
    NoScheme,
    NoDraft,
    /// By the person.
    Stopped,
    NoCredit,
    /// The service, the crit or a host failed.
    Failed,
}

/// The last event of every job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub reason: Reason,
    /// Why it ended, and what was kept.
    pub sentence: String,
    /// What to do about a failure.
    pub hint: Option<String>,
    /// Whether the kept draft has nothing blocking, and a likeness at the bar or above.
    pub passed: bool,
    /// The kept draft's. None if the crit did not see it.
    pub likeness: Option<u8>,
    pub blocking: usize,
    /// The best draft; empty if there is none.
    pub text: String,
}

/// Why the loop stops, on its way out to become an [`Ending`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Halt {
    pub reason: Reason,
    /// A clause, in lower case and with no full stop.
    pub why: String,
    pub hint: Option<String>,
}

impl Halt {
    pub fn new(reason: Reason, why: impl Into<String>) -> Self {
        Self { reason, why: why.into(), hint: None }
    }

    pub fn failed(why: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Reason::Failed, why).hint(hint)
    }

    pub fn stopped() -> Self {
        Self::new(Reason::Stopped, "the job was stopped")
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        if refusal == Refusal::cancelled() { Self::stopped() } else { Self::failed(refusal.message, refusal.hint) }
    }
}
