//! Phrases that messages share.

use modeller_model::{Element, Id};

/// How many ids a sentence names before it only counts the rest.
const NAMED: usize = 10;

/// `1 beam`, `3 beams`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// The first few ids in backticks, and the number of the rest.
pub fn listed(ids: &[Id]) -> String {
    let named: Vec<String> = ids.iter().take(NAMED).map(|id| format!("`{id}`")).collect();
    match ids.len().saturating_sub(NAMED) {
        0 => named.join(", "),
        rest => format!("{} and {rest} more", named.join(", ")),
    }
}

/// An element as a message names it. A GlobalId tells a person nothing, so its name goes with it.
pub fn named(element: &Element) -> String {
    match element.name.as_ref().filter(|_| element.linked.is_some()) {
        Some(name) => format!("{} `{}` ({name})", element.kind.name(), element.id),
        None => format!("{} `{}`", element.kind.name(), element.id),
    }
}
