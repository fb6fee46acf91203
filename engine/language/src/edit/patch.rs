//! Changes to some of a document's lines, gathered and then written in one pass.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{EditError, Object};
use crate::Document;
use crate::tokens::Tokens;

pub struct Patch<'a> {
    pub document: &'a Document,
    /// A row's new text, or `None` if it goes.
    changed: BTreeMap<usize, Option<String>>,
    /// New lines, by the row that they follow.
    added: BTreeMap<usize, Vec<String>>,
}

/// How a text's first line ends.
pub fn line_end(text: &str) -> &'static str {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).map_or("\n", |at| line_end_at(&text[at..]))
}

/// The line end that a text starts with, if any.
pub fn line_end_at(text: &str) -> &'static str {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text.starts_with(end)).unwrap_or("")
}

impl<'a> Patch<'a> {
    pub fn new(document: &'a Document) -> Result<Self, EditError> {
        match document.refusal() {
            Some(refusal) => Err(EditError::unreadable(&refusal.message, &refusal.hint)),
            None => Ok(Self { document, changed: BTreeMap::new(), added: BTreeMap::new() }),
        }
    }

    /// A row as it stands so far. `None` if it is removed or is not an object.
    pub fn tokens(&self, row: usize) -> Option<Tokens> {
        Tokens::of(self.changed.get(&row).map_or(Some(self.document.row_text(row)), Option::as_deref)?)
    }

    pub fn object(&self, row: usize) -> Option<Object> {
        Some(self.tokens(row)?.object())
    }

    /// Changes the tokens of a row that is an object.
    pub fn alter(&mut self, row: usize, change: impl FnOnce(&mut Tokens)) {
        if let Some(mut tokens) = self.tokens(row) {
            change(&mut tokens);
            self.changed.insert(row, Some(tokens.into_text()));
        }
    }

    /// Makes a row say `object`, even one that was removed or could not be read.
    pub fn replace(&mut self, row: usize, object: Object) {
        let text = match Tokens::of(self.document.row_text(row)) {
            Some(mut tokens) => {
                tokens.become_object(&object);
                tokens.into_text()
            }
            None => Value::from(object).to_string(),
        };
        self.changed.insert(row, Some(text));
    }

    pub fn remove(&mut self, row: usize) {
        self.changed.insert(row, None);
    }

    pub fn add_after(&mut self, row: usize, object: Object) {
        self.added.entry(row).or_default().push(Value::from(object).to_string());
    }

    /// After the last entity, and so inside any code fence.
    pub fn add(&mut self, object: Object) {
        self.add_after(self.document.rows.len().saturating_sub(1), object);
    }

    pub fn finish(mut self) -> String {
        let (old, end) = (self.document.text(), line_end(self.document.text()));
        if self.document.rows.is_empty() {
            let gap = if old.is_empty() || old.ends_with(['\n', '\r']) { "" } else { end };
            let lines = self.added.into_values().flatten().map(|line| line + end);
            return format!("{old}{gap}{}", lines.collect::<String>());
        }
        for &row in self.added.keys() {
            self.changed.entry(row).or_insert_with(|| Some(self.document.row_text(row).into()));
        }
        let (mut text, mut copied) = (String::with_capacity(old.len() + 256), 0);
        for (row, line) in self.changed {
            let span = &self.document.rows[row].span;
            let lines: Vec<String> = line.into_iter().chain(self.added.remove(&row).unwrap_or_default()).collect();
            text.push_str(&old[copied..span.start]);
            text.push_str(&lines.join(end));
            copied = span.end + if lines.is_empty() { line_end_at(&old[span.end..]).len() } else { 0 };
        }
        text + &old[copied..]
    }
}
