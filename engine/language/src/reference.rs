//! The language explained, for a model's prompt and for a person, from the entities' declarations.

use itertools::Itertools;
use modeller_model::Material;

use crate::{EntitySpec, FieldSpec, STARTER};

const RULES: &str = r#"A building is NDJSON: one JSON object a line, where `t` names the entity. Declare intent against a grid; the compiler makes the walls, floors, joints and voids. Order is free, but storeys stack and bands play in file order. Any entity may have a unique `id`, and needs one to be referred to.
X is east, Y north, Z up. Angles are degrees. Every `z` and `sill` is above the storey's floor.
- length: metres, or a string: "900mm", "12'", "3'-6\"".
- point: "B/2" where two grid lines cross, "B+1.2/2-0.3" offset from there, or a fixed [4.2, 6]. Prefer grid points, which follow grid edits.
- storeys: an id, a list, or a range "l1..l9". Needed when there are several, unless a default is shown. What is hosted repeats on its host's storeys.
- compass: north|east|south|west.
- position, of a thing's centre along a wall: "centre", "start", "end" (flush), "40%", a grid reference "B+1.2", or a length from the west or south end (negative: from the far end).
- OUTLINE: `rect` [two opposite corners] or `ring` [three or more points], and optional `holes` [{"rect":…} or {"ring":…}].
- HOST: `room`+`side`, `footprint`+`side`, `between` [two rooms], or `wall` (a wall or curtain id). Then `at` (position or list; centre), or `count` spread evenly (`per_bay` true: in each grid bay); `head` (height of its top); `storey`. An opening must fit between the walls that it meets.
Rooms should tile their footprint, edge on edge, and each needs a door. A straight stair of one 3 m storey is 4.2 m long, and needs 1 m of floor at each end. A chimney or shaft is a short, thick `wall` with a `height`, clear of other walls or on their line."#;

const OUTLINE: [&str; 3] = ["rect", "ring", "holes"];
const HOST: [&str; 10] = ["room", "footprint", "side", "between", "wall", "at", "count", "per_bay", "head", "storey"];

fn materials() -> String {
    Material::catalogue().iter().map(|material| &material.name).join("|")
}

/// The whole language in one prompt.
pub fn syntax() -> String {
    let entity = |spec: &EntitySpec| {
        let has = |names: &[&str]| names.iter().all(|name| spec.field(name).is_some());
        let shared = [("OUTLINE", &OUTLINE[..]), ("HOST", &HOST[..])].into_iter().find(|(_, names)| has(names));
        let own = spec.fields.iter().filter(|field| shared.is_none_or(|(_, names)| !names.contains(&field.name)));
        let fields = shared.map(|(name, _)| name.to_owned()).into_iter().chain(own.map(in_prompt)).join("; ");
        format!("{}: {} {fields}", spec.name, spec.about).replace('`', "")
    };
    let entities = EntitySpec::all().iter().filter(|spec| spec.name != "link").map(entity).join("\n");
    format!(
        "{RULES}\n- material: {}, or a `material` id.\n\nEntities. * is required, = gives a default, and a field with no form shown is a length, or as its name says.\n{entities}\n\nA whole house:\n{STARTER}",
        materials()
    )
}

fn in_prompt(field: &FieldSpec) -> String {
    let mut text = format!("{}{}", field.name, if field.required { "*" } else { "" });
    let is_plain = matches!(&*field.form, "length" | "storeys" | "text" | "count" | "degrees" | "number");
    let is_shown_by_default =
        field.default.as_ref().is_some_and(|default| default.is_boolean() || default[0].is_number());
    if !is_plain && !is_shown_by_default && !field.form.starts_with(field.name) {
        text += &format!(" {}", field.form);
    }
    if let Some(default) =
        field.default.as_ref().filter(|default| default.as_array().is_none_or(|list| !list.is_empty()))
    {
        text += &format!("={}", default.as_str().map_or_else(|| default.to_string(), String::from));
    }
    if !field.about.is_empty() {
        let (first, rest) = field.about.trim_end_matches('.').split_at(field.about.ceil_char_boundary(1));
        text += &format!(" ({}{rest})", first.to_lowercase()).replace("by default", "else");
    }
    text
}

/// Every entity and field, as Markdown tables.
pub fn vocabulary() -> String {
    let row = |field: &FieldSpec| {
        let default = match &field.default {
            _ if field.required => "required".into(),
            Some(default) => format!("`{default}`"),
            None => String::new(),
        };
        format!("| `{}` | {} | {default} | {} |\n", field.name, field.form.replace('|', ", "), field.about)
    };
    let table = |spec: &EntitySpec| {
        let rows: String = spec.fields.iter().map(row).collect();
        format!(
            "### `{}`\n\n{}\n\n| Field | Written as | Default | Meaning |\n|---|---|---|---|\n{rows}\n",
            spec.name, spec.about
        )
    };
    let tables: String = EntitySpec::all().iter().map(table).collect();
    format!("{tables}The built-in materials are: {}.", materials().replace('|', ", "))
}
