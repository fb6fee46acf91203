//! Ids for lines that give none. They come from what a line says, so moving it does not change them.

use modeller_model::Id;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

/// The fields that say where an entity is, in the order that its id gives them.
const PLACING: &[&str] = &[
    "item",
    "storey",
    "room",
    "footprint",
    "between",
    "wall",
    "on",
    "of",
    "file",
    "element",
    "side",
    "at",
    "point",
    "centre",
    "rect",
    "ring",
    "path",
    "from",
    "to",
];
const LONGEST: usize = 60;

/// `grid-x`, `project`, `window/living/south`, `column/B/2`.
pub fn of(kind: &str, fields: &[(Id, Value)]) -> Id {
    let field = |key: &str| fields.iter().find(|(name, _)| *name == key).map(|(_, value)| value);
    let mut id = String::from(kind);
    if kind == "grid" {
        return format!("grid-{}", field("axis").and_then(Value::as_str).unwrap_or_default().trim().to_lowercase())
            .into();
    }
    let is_hosted = matches!(kind, "door" | "window" | "opening");
    let places = |key: &&&str| match **key {
        "wall" => is_hosted,
        _ => !matches!(kind, "project" | "site"),
    };
    for value in PLACING.iter().filter(places).filter_map(|key| field(key)) {
        id.push('/');
        spell(value, &mut id);
    }
    if id.len() > LONGEST {
        id = format!("{}~{:06x}", &id[..id.floor_char_boundary(LONGEST - 7)], xxh3_64(id.as_bytes()) >> 40);
    }
    id.into()
}

fn spell(value: &Value, id: &mut String) {
    match value {
        Value::String(text) if matches!(text.to_lowercase().as_str(), "north" | "east" | "south" | "west") => {
            id.push_str(&text.to_lowercase());
        }
        Value::String(text) => id.extend(text.chars().filter(|c| !c.is_whitespace() && !c.is_control())),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                id.extend((index > 0).then_some(','));
                spell(item, id);
            }
        }
        other => id.push_str(&other.as_f64().map(|number| number.to_string()).unwrap_or_default()),
    }
}

pub fn of_unreadable(text: &str) -> Id {
    format!("unreadable~{:06x}", xxh3_64(text.as_bytes()) >> 40).into()
}
