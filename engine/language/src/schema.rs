//! The language as JSON Schema: exactly, and in the small part of it that every model's API accepts.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::{Entity, EntitySpec, FieldSpec};

/// The schema of one line of a building file.
pub fn schema() -> Value {
    let entity = |spec: &EntitySpec| {
        let own = [("t".into(), json!({"const": spec.name})), ("id".into(), json!({"type": "string"}))];
        let properties: Map<String, Value> = own.into_iter().chain(spec.fields.iter().map(property)).collect();
        let required = spec.fields.iter().filter(|field| field.required).map(|field| field.name);
        let required: Vec<&str> = ["t"].into_iter().chain(required).collect();
        json!({
            "title": spec.name,
            "description": spec.about,
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        })
    };
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One line of a building file",
        "oneOf": EntitySpec::all().iter().map(entity).collect::<Vec<_>>(),
    })
}

fn property(field: &FieldSpec) -> (String, Value) {
    let mut schema = field.schema.clone();
    if !field.about.is_empty() {
        schema["description"] = field.about.into();
    }
    if let Some(default) = &field.default {
        schema["default"] = default.clone();
    }
    (field.name.into(), schema)
}

/// A schema with only a single `type`, `properties`, `required`, `items`, `description` and string
/// `enum`. Of several forms it keeps the first, so it allows less than the original but never more forms.
pub fn portable(schema: Value) -> Value {
    let Value::Object(mut old) = schema else { return json!({}) };
    if let Some(Value::Array(forms)) = ["anyOf", "oneOf", "allOf"].into_iter().find_map(|key| old.remove(key)) {
        let forms: Vec<Value> = forms.into_iter().map(portable).filter(|form| form.get("type").is_some()).collect();
        let words: Option<Vec<&Vec<Value>>> = forms.iter().map(|form| form["enum"].as_array()).collect();
        let words = words.map(|words| words.into_iter().flatten().cloned().collect::<Value>());
        old.extend(words.map(|words| ("enum".into(), words)));
        for (key, value) in forms.first().and_then(Value::as_object).into_iter().flatten() {
            old.entry(key).or_insert_with(|| value.clone());
        }
    }
    let listed = |value: Option<Value>| match value {
        Some(Value::Array(items)) => items,
        other => other.into_iter().collect(),
    };
    let kind = listed(old.remove("type")).into_iter().find(|kind| kind != "null");
    let mut new: Map<String, Value> = kind.iter().map(|kind| ("type".into(), kind.clone())).collect();
    new.extend(old.remove_entry("description"));
    match kind.as_ref().and_then(Value::as_str) {
        Some("string") => {
            let mut words = listed(old.remove("enum").or_else(|| old.remove("const")));
            words.retain(Value::is_string);
            new.extend((!words.is_empty()).then(|| ("enum".into(), words.into())));
        }
        Some("array") => drop(new.insert("items".into(), portable(old.remove("items").unwrap_or_default()))),
        Some("object") if let Some(Value::Object(properties)) = old.remove("properties") => {
            let mut required = listed(old.remove("required"));
            required.retain(|name| name.as_str().is_some_and(|name| properties.contains_key(name)));
            new.insert("properties".into(), properties.into_iter().map(|(name, it)| (name, portable(it))).collect());
            new.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
        }
        _ => {}
    }
    new.into()
}

/// One flat object with the fields of every entity, since a tool's schema cannot offer a choice of objects.
impl JsonSchema for Entity {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Entity".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let mut properties = Map::new();
        properties.insert("t".into(), json!({"type": "string", "enum": Entity::NAMES}));
        properties.insert("id".into(), json!({"type": "string"}));
        // Only `import` writes a link.
        for field in EntitySpec::all().iter().filter(|spec| spec.name != "link").flat_map(|spec| &spec.fields) {
            let schema = portable(field.schema.clone());
            let known = properties.entry(field.name).or_insert_with(|| schema.clone());
            // Every length and number may be written as a string, so that serves where entities differ.
            if *known != schema && known["type"] != "array" {
                *known = json!({"type": "string"});
            }
        }
        let about = "With an `id` and no `t`, only the fields given change. Where a string is asked for, \
                     a list or fixed point is a string of JSON, as in \"[4.2, 6]\", and metres take a unit, as in \"1.2m\".";
        schemars::json_schema!({"type": "object", "description": about, "properties": properties})
    }
}
