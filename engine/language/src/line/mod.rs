//! Reads one line, knowing nothing of the others.

mod derived_id;
mod sense;

use std::sync::Arc;

use modeller_model::{Code, Id};
use serde_json::Value;

use crate::tokens::{Members, canonical, content};
use crate::value::{Fault, Mention, Reader, Repair, name_of, read_name};
use crate::{Compass, Entity, EntitySpec, limits, nearest};

/// All that one line says. It is a pure function of the line's text, so documents share it.
#[derive(Debug, Default)]
pub struct Statement {
    /// Its `t`, or the likeliest one if the line is faulty.
    pub kind: Option<&'static str>,
    pub id: Id,
    /// Whether the line gives its id, which is otherwise derived from what it says.
    pub is_named: bool,
    pub says_type: bool,
    /// `None` if there are faults.
    pub entity: Option<Arc<Entity>>,
    pub faults: Vec<Fault>,
    pub mentions: Vec<Mention>,
}

/// Whether a line is a blank, a comment, a code fence, or a bracket round the file.
pub fn is_silent(line: &str) -> bool {
    let text = content(line);
    matches!(text, "" | "[" | "]") || ["//", "#", "```", "~~~"].iter().any(|mark| text.starts_with(mark))
}

/// `None` for a silent line.
pub fn read(line: &str) -> Option<Statement> {
    if is_silent(line) {
        return None;
    }
    let text = content(line);
    if text.len() > limits::LINE_BYTES {
        let message = format!("the line is longer than {} MB", limits::LINE_BYTES >> 20);
        return Some(unreadable(text, Fault::new(Code::TooLarge, message, "put one entity on each line")));
    }
    Some(match serde_json::from_str::<Members<Id, Value>>(text) {
        Ok(Members(members)) => read_object(text, members),
        Err(error) => unreadable(text, syntax_fault(text, &error)),
    })
}

fn syntax_fault(text: &str, error: &serde_json::Error) -> Fault {
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    let hint = if text.contains(['“', '”']) {
        "use straight quotes (\"), not curly ones"
    } else if text.starts_with("[{") {
        "put each entity of the list on a line of its own"
    } else if !text.starts_with('{') {
        "each line holds one whole object in { }; start a comment with //"
    } else if error.is_eof() {
        "the line stops short: close its quotes and brackets"
    } else if !text.contains('"') {
        "put keys and words in double quotes"
    } else if cause == "trailing characters" {
        "put each entity, and each comment, on a line of its own"
    } else {
        "check the quotes, commas and brackets there; a length with a unit goes in quotes, and an inch mark is \\\""
    };
    let message = format!("this is not one JSON object: {cause} at column {}", error.column());
    Fault::new(Code::Syntax, message, hint)
}

/// A line that is not JSON may still show what it was meant to be, and then whatever refers to it
/// can be left out without a finding of its own.
fn unreadable(text: &str, fault: Fault) -> Statement {
    let words =
        || text.split(|c: char| "{}:,\"'“”".contains(c)).map(str::trim).filter(|word| !word.is_empty()).take(64);
    let after = |key: &str| words().skip_while(|word| *word != key).nth(1).filter(|word| word.len() <= limits::NAME);
    let kind = after("t").or_else(|| after("type")).and_then(|name| kind_named(&canonical(name.into())));
    let id = after("id").map_or_else(|| derived_id::of_unreadable(text), Id::new);
    Statement { kind, id, faults: vec![fault], ..Statement::default() }
}

pub fn kind_named(name: &str) -> Option<&'static str> {
    Entity::NAMES.iter().copied().find(|kind| *kind == name)
}

fn read_object(text: &str, members: Vec<(Id, Value)>) -> Statement {
    // A null is how many programs, and models, leave a field out.
    let mut fields: Vec<(Id, Value)> =
        members.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (canonical(key), value)).collect();
    let mut take = |key: &str| fields.iter().position(|(name, _)| *name == key).map(|index| fields.remove(index).1);
    let mut statement = Statement::default();
    let name = take("t").or_else(|| take("type").inspect(|_| statement.says_type = true));
    let id = take("id").map(|id| read_name(&id));
    match read_kind(name.as_ref()) {
        // A newer format may have other fields too, and its number is the one cause.
        Ok(kind @ "project") if let Some(fault) = newer_format(&fields) => {
            (statement.kind, statement.faults) = (Some(kind), vec![fault]);
        }
        Ok(kind) => read_fields(kind, &fields, &mut statement),
        Err((guess, fault)) => (statement.kind, statement.faults) = (guess, vec![fault]),
    }
    statement.is_named = matches!(id, Some(Ok(_)));
    statement.id = match id {
        Some(Ok(id)) => id,
        other => {
            statement.faults.extend(other.and_then(Result::err).map(|fault| fault.in_field("id")));
            statement.kind.map_or_else(|| derived_id::of_unreadable(text), |kind| derived_id::of(kind, &fields))
        }
    };
    if !statement.faults.is_empty() {
        statement.entity = None;
    }
    statement
}

/// The hint for a file in a newer format, none of which is read.
pub const UPGRADE: &str = "open it with a newer version of modeller";

fn newer_format(fields: &[(Id, Value)]) -> Option<Fault> {
    let format = name_of(&fields.iter().find(|(key, _)| *key == "format")?.1)?;
    let message = format!("the file is in format {format}, and this program reads up to format {}", limits::FORMAT);
    (format.parse::<f64>().ok()? > limits::FORMAT.into()).then(|| Fault::bad(message, UPGRADE).in_field("format"))
}

/// The entity that `t` names, or else the likeliest one and the fault.
fn read_kind(name: Option<&Value>) -> Result<&'static str, (Option<&'static str>, Fault)> {
    let all = || format!("the entities are: {}", Entity::NAMES.join(", "));
    let Some(name) = name else {
        return Err((None, Fault::new(Code::MissingField, "`t`, which names the entity, is missing", all())));
    };
    let word = canonical(name_of(name).unwrap_or_default());
    kind_named(&word).ok_or_else(|| {
        let near = nearest(&word, Entity::NAMES.iter().copied());
        let hint = near.map_or_else(all, |kind| format!("did you mean `{kind}`?"));
        let fault = Fault::new(Code::UnknownEntity, format!("{} is not an entity", crate::value::quoted(name)), hint);
        (near, fault.in_field("t").repair(near.map(Repair::to)))
    })
}

fn read_fields(kind: &'static str, fields: &[(Id, Value)], statement: &mut Statement) {
    let mut reader = Reader::new(fields);
    let entity = Entity::read(kind, &mut reader);
    let mut faults = reader.faults;
    if reader.fields_read < fields.len() {
        let strays = stray_fields(kind, fields);
        // A misspelt field is one fault, not also a missing one.
        let explains = |fault: &Fault| {
            strays
                .iter()
                .any(|stray| matches!(stray.repair, Some(Repair::Rename(name)) if fault.field == Some(name.into())))
        };
        faults.retain(|fault| fault.code != Code::MissingField || !explains(fault));
        faults.extend(strays);
    }
    if faults.is_empty() {
        faults.extend(misnamed_host(fields));
    }
    if let Some(entity) = entity.as_ref().filter(|_| faults.is_empty()) {
        faults.extend(sense::check(entity).err());
    }
    (statement.kind, statement.entity) = (Some(kind), entity.map(Arc::new));
    (statement.faults, statement.mentions) = (faults, reader.mentions);
}

/// The two usual slips in naming an opening's wall.
fn misnamed_host(fields: &[(Id, Value)]) -> Option<Fault> {
    let field = |key: &str| fields.iter().find(|(name, _)| *name == key).map(|(_, value)| value);
    if field("between").and_then(Value::as_array).is_some_and(|rooms| rooms.contains(&"outside".into())) {
        let hint = "for an opening in an outer wall, give `room` and `side`";
        return Some(Fault::bad("`outside` is not a room", hint).in_field("between"));
    }
    let is_side = |wall: &Value| Compass::ALL.iter().any(|side| *wall == side.name());
    field("wall").filter(|wall| is_side(wall) && field("side").is_none()).and(field("room").or(field("footprint")))?;
    let fault = Fault::new(Code::UnknownField, "`wall` names a wall entity, and not a side", "did you mean `side`?");
    Some(fault.in_field("wall").repair(Some(Repair::Rename("side"))))
}

/// Faults for the fields that the entity does not have, or has twice.
fn stray_fields(kind: &str, fields: &[(Id, Value)]) -> Vec<Fault> {
    const EXPLAINED: usize = 8;
    let spec = EntitySpec::named(kind).expect("every entity has a description");
    let names = || spec.fields.iter().map(|field| field.name);
    let stray = |(index, (key, value)): (usize, &(Id, Value))| {
        if matches!(key.as_str(), "t" | "id") || spec.field(key).is_some() {
            let is_repeat = spec.field(key).is_none() || fields[..index].iter().any(|(earlier, _)| earlier == key);
            return is_repeat.then(|| Fault::bad(format!("`{key}` is given twice"), "keep one").in_field(key));
        }
        let free = || spec.fields.iter().filter(|field| fields.iter().all(|(given, _)| *given != field.name));
        let takes_value = || free().find(|field| value.as_str().is_some_and(|word| field.words.contains(&word)));
        let near = nearest(key, free().map(|field| field.name).chain(["id"]));
        let near = near.or_else(|| {
            takes_value().filter(|_| matches!(key.as_str(), "type" | "kind" | "shape")).map(|field| field.name)
        });
        let all = || format!("its fields are: {}", names().collect::<Vec<_>>().join(", "));
        let hint = near.map_or_else(all, |name| format!("did you mean `{name}`?"));
        let message = format!("{kind} has no field {}", crate::value::quoted(&key.as_str().into()));
        Some(Fault::new(Code::UnknownField, message, hint).in_field(key).repair(near.map(Repair::Rename)))
    };
    fields.iter().enumerate().filter_map(stray).take(EXPLAINED).collect()
}
