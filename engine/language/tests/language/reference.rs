use modeller_language::{Entity, EntitySpec, portable, schema, syntax, vocabulary};
use serde_json::json;

#[test]
fn the_prompt_names_every_field_and_stays_short() {
    let prompt = syntax();
    for spec in EntitySpec::all().iter().filter(|spec| spec.name != "link") {
        assert!(prompt.contains(&format!("\n{}: ", spec.name)));
        assert!(spec.fields.iter().all(|field| prompt.contains(field.name)), "{}", spec.name);
    }
    // Common tokenisers take a little over three bytes a token on this text, and the budget is 4,000.
    assert!(prompt.len() < 12_500, "{} bytes", prompt.len());
}

#[test]
fn the_manual_holds_the_vocabulary() {
    let page = include_str!("../../../../docs/language.md");
    assert!(page.contains(&vocabulary()), "end docs/language.md with the output of `modeller --headless vocabulary`");
}

#[test]
fn the_schema_has_one_form_for_each_entity() {
    let schema = schema();
    let forms = schema["oneOf"].as_array().unwrap();
    assert_eq!(
        forms.iter().map(|form| form["properties"]["t"]["const"].as_str().unwrap()).collect::<Vec<_>>(),
        Entity::NAMES
    );
    assert_eq!(forms[1]["required"], json!(["t", "axis", "lines"]));
}

#[test]
fn a_portable_schema_keeps_the_first_form_and_all_the_words() {
    let rich = json!({"$schema": "x", "type": "object", "required": ["side", "gone"], "additionalProperties": false, "properties": {
        "side": {"description": "Which.", "anyOf": [{"oneOf": [{"type": "string", "const": "a"}, {"type": "string", "const": "b"}]}, {"type": "null"}]},
        "by": {"type": ["number", "string"], "default": 1},
        "list": {"type": ["array", "null"], "items": {"type": "integer", "enum": [1]}},
    }});
    let plain = json!({"type": "object", "required": ["side"], "properties": {
        "side": {"type": "string", "description": "Which.", "enum": ["a", "b"]},
        "by": {"type": "number"},
        "list": {"type": "array", "items": {"type": "integer"}},
    }});
    assert_eq!(portable(rich), plain);
}
