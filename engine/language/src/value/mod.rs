//! How each kind of value is read from JSON, described, and carried by a `copy`.

mod compass;
mod length;
mod list;
mod name;
mod placement;
mod point;
mod position;
mod scalar;

use modeller_model::{Code, Id};
use serde_json::{Value, json};

pub use compass::*;
pub use length::*;
pub use list::*;
pub use name::*;
pub use placement::*;
pub use point::*;
pub use position::*;
pub use scalar::*;

use crate::FieldSpec;

/// A way of reading a field.
pub trait Field {
    type Value;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self::Value, Fault>;

    /// How a value is written, for the reference and for messages.
    fn form() -> String;

    /// What leaving the field out means, if it may be left out with no default.
    fn absent() -> Option<Self::Value> {
        None
    }

    fn words() -> Vec<&'static str> {
        Vec::new()
    }

    fn schema() -> Value {
        match Self::words() {
            words if words.is_empty() => json!({"type": "string"}),
            words => json!({"type": "string", "enum": words}),
        }
    }

    fn place(_value: &mut Self::Value, _placement: &Placement<'_>) {}
}

pub(crate) fn describe<F: Field>(name: &'static str, about: &'static str, default: Option<Value>) -> FieldSpec {
    let required = default.is_none() && F::absent().is_none();
    FieldSpec { name, about: about.trim(), form: F::form(), words: F::words(), default, required, schema: F::schema() }
}

/// Something wrong with a line, before it is known which entity and line that is.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub code: Code,
    pub field: Option<Id>,
    pub message: String,
    pub hint: String,
    pub repair: Option<Repair>,
}

/// The one clearly right change to the field at fault.
#[derive(Clone, Debug, PartialEq)]
pub enum Repair {
    Value(Box<Value>),
    Rename(&'static str),
}

impl Repair {
    pub(crate) fn to(value: impl Into<Value>) -> Self {
        Self::Value(Box::new(value.into()))
    }
}

impl Fault {
    pub(crate) fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, field: None, message: message.into(), hint: hint.into(), repair: None }
    }

    pub(crate) fn bad(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::BadValue, message, hint)
    }

    pub(crate) fn expected<F: Field + ?Sized>(found: &Value) -> Self {
        Self::bad(format!("{} cannot be read here", quoted(found)), format!("write it as: {}", F::form()))
    }

    pub(crate) fn in_field(self, field: &str) -> Self {
        Self { field: Some(field.into()), ..self }
    }

    pub(crate) fn repair(self, repair: Option<Repair>) -> Self {
        Self { repair, ..self }
    }
}

/// A value as JSON, cut short enough for a message.
pub(crate) fn quoted(value: &Value) -> String {
    const SHOWN: usize = 60;
    let text = value.to_string();
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// What a name in a field must turn out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Line,
    /// A grid line on the other axis than the one mentioned just before.
    CrossingLine,
    /// An entity with one of these `t`; any, if there are none.
    Entity(&'static [&'static str]),
    Material,
}

impl Wanted {
    pub(crate) fn is_line(self) -> bool {
        matches!(self, Self::Line | Self::CrossingLine)
    }
}

/// A name that one line uses and another must declare.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub field: &'static str,
    pub name: Id,
    pub wanted: Wanted,
}

/// Reads one line's fields, and gathers its faults and the names that it mentions.
#[derive(Debug)]
pub struct Reader<'a> {
    fields: &'a [(Id, Value)],
    current: &'static str,
    pub(crate) fields_read: usize,
    pub(crate) faults: Vec<Fault>,
    pub(crate) mentions: Vec<Mention>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(fields: &'a [(Id, Value)]) -> Self {
        Self { fields, current: "", fields_read: 0, faults: Vec::new(), mentions: Vec::new() }
    }

    pub(crate) fn field<F: Field>(&mut self, key: &'static str, default: Option<fn() -> Value>) -> Option<F::Value> {
        self.current = key;
        let fields = self.fields;
        let read = match (fields.iter().find(|(name, _)| *name == key), default) {
            (Some((_, value)), _) => {
                self.fields_read += 1;
                F::read(value, self)
            }
            (None, Some(default)) => F::read(&default(), self),
            (None, None) => F::absent().ok_or_else(|| {
                Fault::new(Code::MissingField, format!("`{key}` is missing"), format!("add `{key}`: {}", F::form()))
            }),
        };
        read.map_err(|fault| self.faults.push(fault.in_field(key))).ok()
    }

    pub(crate) fn mention(&mut self, name: &Id, wanted: Wanted) {
        self.mentions.push(Mention { field: self.current, name: name.clone(), wanted });
    }
}
