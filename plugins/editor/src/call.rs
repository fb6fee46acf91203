//! What an action is given to work with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modeller_language::{Document, EditError};
use modeller_model::Progress;

use crate::session::{Missing, Session};
use crate::worker::Asked;
use crate::{Actions, Client, EditReply, Origin, Refusal, Snapshot};

/// What an action holds of its building, which follows from its row's subject.
pub(crate) enum Held<'a> {
    Nothing,
    Snapshot(Arc<Snapshot>),
    Session(&'a mut Session),
}

pub struct Call<'a> {
    pub(crate) asked: &'a Asked,
    pub(crate) held: Held<'a>,
}

impl From<EditError> for Refusal {
    fn from(error: EditError) -> Self {
        Self::new(error.code(), error.to_string(), error.hint())
    }
}

impl Call<'_> {
    pub fn origin(&self) -> &Origin {
        &self.asked.origin
    }

    pub fn progress(&self) -> &dyn Progress {
        &self.asked.ticket
    }

    pub fn client(&self) -> Client {
        self.asked.client.clone()
    }

    pub fn actions(&self) -> &Actions {
        &self.asked.actions
    }

    pub fn building(&mut self) -> Result<Arc<Snapshot>, Refusal> {
        match &mut self.held {
            Held::Snapshot(snapshot) => Ok(snapshot.clone()),
            Held::Session(session) => session.current(self.asked),
            Held::Nothing => Err(no_building()),
        }
    }

    /// Changes the text. Checking, the stop, saving and the history all follow from here.
    pub fn edit<E: Into<Refusal>>(
        &mut self,
        label: &str,
        change: impl FnOnce(&Document) -> Result<String, E>,
    ) -> Result<EditReply, Refusal> {
        let (session, asked) = self.session()?;
        session.edit(asked, label, Missing::Refuse, |document| change(document).map_err(Into::into))
    }

    pub(crate) fn session(&mut self) -> Result<(&mut Session, &Asked), Refusal> {
        match &mut self.held {
            Held::Session(session) => Ok((session, self.asked)),
            _ => Err(no_building()),
        }
    }

    /// The `file` argument as it was given.
    pub fn file(&self) -> Result<&str, Refusal> {
        self.asked.common.file.as_deref().ok_or_else(|| Refusal::bad_argument("missing argument `file`", "give a path"))
    }

    /// Where a path leads, if the caller may go there.
    pub fn path(&self, given: impl AsRef<Path>) -> Result<PathBuf, Refusal> {
        self.origin().resolve(given.as_ref())
    }
}

pub(crate) fn no_building() -> Refusal {
    Refusal::bad_argument("no building was named", "give a file; a verb that only reads also takes `text`")
}
