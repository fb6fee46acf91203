use crate::nearest;
use crate::value::Fault;

/// Why an edit could not be made at all. An edit that makes a faulty building is not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct EditError {
    code: &'static str,
    message: String,
    hint: String,
}

impl EditError {
    pub fn code(&self) -> &'static str {
        self.code
    }

    pub fn hint(&self) -> &str {
        &self.hint
    }

    pub(super) fn bad(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code: "bad-argument", message: message.into(), hint: hint.into() }
    }

    pub(super) fn unreadable(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code: "unreadable", ..Self::bad(message, hint) }
    }

    pub(super) fn unknown<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Self {
        const LISTED: usize = 30;
        let hint = match (nearest(name, names.clone()), names.take(LISTED).collect::<Vec<_>>().join(", ")) {
            (Some(near), _) => format!("did you mean `{near}`?"),
            (None, listed) if listed.is_empty() => format!("the file has no {what} yet"),
            (None, listed) => format!("name one that the file has: {listed}"),
        };
        let name: String = name.chars().take(crate::limits::NAME).collect();
        Self { code: "unknown-reference", message: format!("there is no {what} `{name}`"), hint }
    }
}

impl From<Fault> for EditError {
    fn from(fault: Fault) -> Self {
        Self::bad(fault.message, fault.hint)
    }
}
