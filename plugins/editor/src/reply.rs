//! What comes back from an action: an answer, or the reason why it could not run.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;
use std::{fmt, io};

use bevy_ecs::entity::Entity;
use modeller_language::nearest;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Look, Page, Snapshot};

pub type Outcome = Result<Reply, Refusal>;

/// What an answer comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Yes,
    No,
    Inconclusive,
}

/// A PNG image that travels with a reply instead of being written to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub name: String,
    pub png: Vec<u8>,
}

/// An action's result. It serialises as one JSON object, or as `null` when there is nothing to say.
pub trait Answer: Serialize + Send + Sync + 'static {
    /// Whether it could mislead when part of the building was not built. Its reply then says `incomplete`.
    const NEEDS_SOLIDS: bool = true;

    fn status(&self) -> Status {
        Status::Yes
    }

    /// Says the same to a person.
    fn tell(&self, page: &mut Page);

    fn pictures(&self) -> &[Picture] {
        &[]
    }
}

impl Answer for () {
    fn tell(&self, _: &mut Page) {}
}

/// [`Answer`] without its type.
pub(crate) trait AnyAnswer: Any + Send + Sync {
    fn needs_solids(&self) -> bool;
    fn json(&self) -> String;
    fn status(&self) -> Status;
    fn tell(&self, page: &mut Page);
    fn pictures(&self) -> &[Picture];
}

impl<A: Answer> AnyAnswer for A {
    fn needs_solids(&self) -> bool {
        A::NEEDS_SOLIDS
    }

    fn json(&self) -> String {
        serde_json::to_string(self).expect("an answer has only string keys")
    }

    fn status(&self) -> Status {
        Answer::status(self)
    }

    fn tell(&self, page: &mut Page) {
        Answer::tell(self, page);
    }

    fn pictures(&self) -> &[Picture] {
        Answer::pictures(self)
    }
}

/// An answer with its text. Cheap to clone.
#[derive(Clone)]
pub struct Reply {
    answer: Arc<dyn AnyAnswer>,
    json: Arc<String>,
    /// The building's file, as the caller named it.
    file: Option<String>,
    incomplete: Option<String>,
    pub(crate) building: Option<Entity>,
}

impl Reply {
    /// `read` is the building that a verb which only reads was given.
    pub(crate) fn new(
        answer: Arc<dyn AnyAnswer>,
        file: Option<String>,
        read: Option<&Snapshot>,
        began: Instant,
    ) -> Self {
        let incomplete = read.filter(|_| answer.needs_solids()).and_then(Snapshot::shortfall);
        let mut json = answer.json();
        if json.ends_with('}') {
            json.pop();
            if !json.ends_with('{') {
                json.push(',');
            }
            json.extend(incomplete.iter().map(|why| format!("\"incomplete\":{},", json!(why))));
            json += &format!("\"ms\":{:.1}}}", began.elapsed().as_secs_f64() * 1e3);
        }
        Self { answer, json: Arc::new(json), file, incomplete, building: None }
    }

    /// The same bytes for every caller, apart from the last key, `ms`.
    pub fn json(&self) -> &str {
        &self.json
    }

    pub fn value(&self) -> Value {
        serde_json::from_str(&self.json).unwrap_or_default()
    }

    pub fn status(&self) -> Status {
        self.answer.status()
    }

    pub fn text(&self, look: Look) -> String {
        let mut page = Page::new(look, self.file.clone());
        self.answer.tell(&mut page);
        self.incomplete.iter().for_each(|why| page.verdict(false, why));
        page.finish()
    }

    pub fn pictures(&self) -> &[Picture] {
        self.answer.pictures()
    }

    pub fn get<A: Answer>(&self) -> Option<&A> {
        (&*self.answer as &dyn Any).downcast_ref()
    }

    /// The open building that the action worked on.
    pub fn building(&self) -> Option<Entity> {
        self.building
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.json)
    }
}

/// Why an action could not run. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
}

impl Refusal {
    pub fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    pub fn bad_argument(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new("bad-argument", message, hint)
    }

    pub fn cancelled() -> Self {
        Self::new("cancelled", "it was cancelled", "ask again to start afresh")
    }

    /// A `what` that is not among `known`, with the nearest name or the list as its hint.
    pub fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        const LISTED: usize = 24;
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let hint = match nearest(name, known.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => "there are none".to_owned(),
            None if known.len() > LISTED => format!("choose from {}, …", known[..LISTED].join(", ")),
            None => format!("choose from {}", known.join(", ")),
        };
        Self::new("unknown-name", format!("there is no {what} `{name}`"), hint)
    }

    pub fn cannot_read(file: impl fmt::Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => {
                Self::new("not-found", format!("`{file}` does not exist"), "check the path, or make it with `new`")
            }
            io::ErrorKind::FileTooLarge => {
                Self::new("too-large", format!("`{file}` is too large: {error}"), "split it")
            }
            _ => {
                Self::new("cannot-read", format!("cannot read `{file}`: {error}"), "check the path and its permissions")
            }
        }
    }

    pub fn cannot_write(file: impl fmt::Display, error: &io::Error) -> Self {
        let hint = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                "free some space and try again; what was there is unchanged"
            }
            _ => "check that the file and its folder may be written; what was there is unchanged",
        };
        Self::new("cannot-write", format!("cannot write `{file}`: {error}"), hint)
    }

    /// As the command line and the connector give it.
    pub fn json(&self) -> String {
        json!({ "error": self }).to_string()
    }

    pub fn text(&self, look: Look) -> String {
        let mut page = Page::new(look, None);
        page.refusal(self);
        page.finish()
    }
}
