//! The references that a row makes to grid lines.

use itertools::Itertools;
use serde_json::Value;

use super::Object;
use super::patch::Patch;
use crate::document::{Row, map_grid_refs};
use crate::value::name_of;

impl Row {
    pub(super) fn mentions_line(&self, name: &str) -> bool {
        self.statement.mentions.iter().any(|mention| mention.wanted.is_line() && mention.name == name)
    }

    /// Rewrites the grid references in `object`, which is this row's. See [`map_grid_refs`].
    pub(super) fn map_refs(&self, object: &mut Object, rewrite: &mut dyn FnMut(&str, &str) -> Option<String>) {
        let mentions = self.statement.mentions.iter().filter(|mention| mention.wanted.is_line());
        for field in mentions.map(|mention| mention.field).dedup() {
            let Some(value) = object.get_mut(field) else { continue };
            // A mirror may name its line with a bare number.
            let named = name_of(value).filter(|_| value.is_number()).map(|name| Value::from(name.as_str()));
            let rewritten = map_grid_refs(named.as_ref().unwrap_or(value), rewrite);
            if Some(&rewritten) != named.as_ref() {
                *value = rewritten;
            }
        }
    }
}

impl Patch<'_> {
    /// Rewrites every reference to one line. `rewrite` gets the offset as typed.
    pub fn redirect(&mut self, line: &str, rewrite: impl Fn(&str) -> String) {
        for (index, row) in self.document.rows.iter().enumerate().filter(|(_, row)| row.mentions_line(line)) {
            self.alter(index, |tokens| {
                let mut object = tokens.object();
                row.map_refs(&mut object, &mut |name, offset| (name == line).then(|| rewrite(offset)));
                tokens.become_object(&object);
            });
        }
    }
}
