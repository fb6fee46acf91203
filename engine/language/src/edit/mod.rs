//! Edits. Each takes a document and gives its new text, in which only the changed tokens differ.

mod bay;
mod entities;
mod error;
mod grid;
mod line_refs;
mod merge;
mod patch;

pub use error::EditError;
pub use merge::{Merged, Prefer, merge};

/// A line's fields, with their keys in the language's own spelling.
type Object = serde_json::Map<String, serde_json::Value>;
