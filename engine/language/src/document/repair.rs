//! Turns a clear repair into the arguments of an `edit`.

use modeller_model::Fix;
use serde_json::{Map, Value};

use super::Row;
use crate::tokens::Tokens;
use crate::value::{Fault, GridRef, Mention, Repair, has_unit, name_of};

pub fn fix(row: &Row, line: &str, fault: &Fault) -> Option<Fix> {
    let (repair, field) = (fault.repair.as_ref()?, fault.field.as_deref()?);
    let object = Tokens::of(line)?.object();
    let object = match repair {
        Repair::Value(value) => with_field(object, field, Value::clone(value)),
        Repair::Rename(name) => {
            object.into_iter().map(|(key, value)| (if key == field { name.to_string() } else { key }, value)).collect()
        }
    };
    Some(replacing(row, object))
}

/// The edit that makes a row say `object`.
pub fn replacing(row: &Row, object: Map<String, Value>) -> Fix {
    let keeps_its_id = object.get("id").and_then(name_of).as_ref() == Some(&row.id);
    Fix { put: vec![object.into()], remove: if keeps_its_id { Vec::new() } else { vec![row.id.to_string()] } }
}

pub fn with_field(mut object: Map<String, Value>, field: &str, value: Value) -> Map<String, Value> {
    match value {
        Value::Null => object.shift_remove(field),
        value => object.insert(field.into(), value),
    };
    object
}

/// A field's value with the name that `mention` found in it replaced by `name`.
pub fn rename_in(value: &Value, mention: &Mention, name: &str) -> Value {
    let old = mention.name.as_str();
    if mention.wanted.is_line() {
        return map_grid_refs(value, &mut |line, offset| (line == old).then(|| format!("{name}{offset}")));
    }
    match (value, name_of(value)) {
        (Value::Array(items), _) => items.iter().map(|item| rename_in(item, mention, name)).collect(),
        (_, Some(text)) => {
            let ends: Vec<&str> = text.split("..").map(|end| if end.trim() == old { name } else { end }).collect();
            ends.join("..").into()
        }
        _ => value.clone(),
    }
}

/// A field's value with its grid references rewritten. `rewrite` gets a line's name and the offset
/// as typed, and gives the new reference or `None` to keep it.
pub fn map_grid_refs(value: &Value, rewrite: &mut dyn FnMut(&str, &str) -> Option<String>) -> Value {
    let mut reference = |text: &str| {
        let (line, offset) = GridRef::split(text);
        rewrite(line, offset).unwrap_or_else(|| text.into())
    };
    match value {
        Value::String(text) if has_unit(text) => value.clone(),
        Value::String(text) if GridRef::parse(text).is_ok() => reference(text).into(),
        Value::String(text) => {
            crate::Point::halves(text).map_or_else(|| value.clone(), |halves| halves.map(reference).join("/").into())
        }
        Value::Array(items) => items.iter().map(|item| map_grid_refs(item, rewrite)).collect(),
        Value::Object(members) => {
            let member = |(key, item): (&String, &Value)| match item {
                Value::Array(_) => (key.clone(), map_grid_refs(item, rewrite)),
                // A link's lines as found are keyed by name.
                _ => (rewrite(key, "").unwrap_or_else(|| key.clone()), item.clone()),
            };
            members.iter().map(member).collect()
        }
        _ => value.clone(),
    }
}
