//! Reading a request's arguments, and describing them.

use std::borrow::Cow;

use modeller_language::nearest;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use crate::{Refusal, Subject};

/// Metres. It is given as a number, or as a string with a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length(pub f64);

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let given = Value::deserialize(deserializer)?;
        let parsed = |text: &str| text.trim().parse().ok().or_else(|| modeller_language::parse_length(text).ok());
        match given.as_f64().or_else(|| parsed(given.as_str()?)) {
            Some(metres) if metres.abs() <= modeller_language::limits::LENGTH => Ok(Self(metres)),
            Some(_) => {
                Err(Error::custom(format!("{given} is past the limit of {} m", modeller_language::limits::LENGTH)))
            }
            None => Err(Error::custom(format!("{given} is not a length such as 0.6, \"600mm\" or \"2'-6\\\"\""))),
        }
    }
}

impl JsonSchema for Length {
    fn schema_name() -> Cow<'static, str> {
        "Length".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number"})
    }
}

/// The arguments that an action has because of its [`Subject`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Common {
    pub file: Option<String>,
    pub text: Option<String>,
    pub dry_run: bool,
    pub revision: Option<String>,
}

/// Name, type and description.
type Shared = (&'static str, &'static str, &'static str);

fn shared(subject: Subject) -> &'static [Shared] {
    match subject {
        Subject::Nothing => &[],
        Subject::Path => &[("file", "string", "The file's path.")],
        Subject::Reading | Subject::Keeping => &[
            ("file", "string", "A building (.ndjson) or an IFC file."),
            ("text", "string", "A building's text, in place of a file."),
        ],
        Subject::Editing => &[
            ("file", "string", "A building (.ndjson)."),
            ("dry_run", "boolean", "Judge the edit, and write nothing."),
            ("revision", "string", "Refuse if the file has changed since this revision."),
        ],
    }
}

impl Common {
    pub fn take(subject: Subject, given: &mut Map<String, Value>) -> Result<Self, Refusal> {
        read(shared(subject).iter().filter_map(|(name, ..)| given.shift_remove_entry(*name)).collect())
    }
}

/// Reads named arguments into their struct, or says which one is wrong.
pub fn read<A: DeserializeOwned>(mut given: Map<String, Value>) -> Result<A, Refusal> {
    const LONGEST: usize = 400;
    for value in given.values_mut().filter(|value| value.is_f64()) {
        // JSON Schema counts 5.0 as an integer, and some clients write every number so.
        if let Some(whole) = value.as_f64().filter(|&number| number == f64::from(number as i32)) {
            *value = (whole as i32).into();
        }
    }
    serde_path_to_error::deserialize(Value::Object(given)).map_err(|error| {
        let cause = PLAIN_WORDS.iter().fold(error.inner().to_string(), |cause, (its, ours)| cause.replace(its, ours));
        // An unknown name is quoted first, and then those that would have done.
        let mut names = cause.split('`').skip(1).step_by(2).filter(|_| cause.starts_with("unknown"));
        let hint = match names.next().and_then(|name| nearest(name, names)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "the verb's help or its tool's schema lists its arguments".to_owned(),
        };
        let message = match error.path().to_string() {
            path if path == "." || cause.starts_with("unknown argument") => cause,
            path => format!("`{path}`: {cause}"),
        };
        Refusal::bad_argument(message.chars().take(LONGEST).collect::<String>(), hint)
    })
}

/// What serde says, and how a caller would.
const PLAIN_WORDS: [(&str, &str); 8] = [
    ("unknown field", "unknown argument"),
    ("missing field", "missing argument"),
    ("unknown variant", "unknown value"),
    ("type: map", "type: object"),
    ("expected a sequence", "expected a list in [ ]"),
    ("expected usize", "expected a whole number, 0 or more"),
    ("expected u32", "expected a whole number, 0 or more"),
    ("expected f64", "expected a number"),
];

/// The JSON Schema of an argument struct, in the subset that every client accepts.
pub fn schema_of<A: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    modeller_language::portable(settings.into_generator().into_root_schema_for::<A>().to_value())
}

/// An action's own schema with the arguments of its subject: `file` first, the others last.
pub(crate) fn whole_schema(subject: Subject, own: Value) -> Map<String, Value> {
    let described = |(name, kind, about): &Shared| (name.to_string(), json!({"type": kind, "description": about}));
    let mut shared = shared(subject).iter().map(described);
    let mut properties: Map<String, Value> = shared.next().into_iter().collect();
    properties.extend(own["properties"].as_object().cloned().unwrap_or_default());
    properties.extend(shared);
    let file = matches!(subject, Subject::Path | Subject::Editing).then(|| json!("file"));
    let required: Vec<Value> =
        file.into_iter().chain(own["required"].as_array().cloned().unwrap_or_default()).collect();
    let mut schema = Map::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
    schema
}
