//! The references that a row makes to grid lines.

use itertools::Itertools;
use serde_json::Value;

use super::Object;
use super::patch::Patch;
use crate::Entity;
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
    /// Renames a line in the ids of the frames' members that are left out, where `applies` to the lines that an id holds.
    pub fn rename_in_omissions(&mut self, line: &str, name: &str, applies: impl Fn(&[&str]) -> bool) {
        let document = self.document;
        for (index, row) in document.rows.iter().enumerate() {
            let Some(Entity::Omit(omit)) = row.statement.entity.as_deref() else { continue };
            let is_frame = |id: &str| document.entry(id).is_some_and(|entry| entry.entity.name() == "frame");
            let Some((end, _)) = omit.element.match_indices('/').find(|(at, _)| is_frame(&omit.element[..*at])) else {
                continue;
            };
            let Some((storey, member)) = omit.element[end + 1..].split_once('/') else { continue };
            if applies(&member.split(['/', '-']).collect_vec()) {
                let renamed = |part: &str| match part.strip_prefix(line) {
                    Some(mark @ ("" | "/" | "-")) => format!("{name}{mark}"),
                    _ => part.to_owned(),
                };
                let member: String = member.split_inclusive(['/', '-']).map(renamed).collect();
                let element = Value::from(format!("{}/{storey}/{member}", &omit.element[..end]));
                self.alter(index, |tokens| tokens.set("element", &element.to_string(), None));
            }
        }
    }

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
