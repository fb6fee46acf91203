//! Puts and removes entities.

use std::collections::BTreeSet;

use modeller_model::Id;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::patch::Patch;
use super::{EditError, Object};
use crate::document::{Standing, rename_in, with_field};
use crate::tokens::Tokens;
use crate::value::{name_of, quoted};
use crate::{Document, Entity, EntitySpec, Entry, line};

impl Document {
    /// Removes entities, by id or as `line:7`, and puts others. One that is put replaces the line that
    /// has its id, or with no `t` changes the fields that it gives; a grid, project or site needs no id.
    /// `living@l2` means one storey of a repeat.
    pub fn edit(&self, put: &[Value], remove: &[String]) -> Result<String, EditError> {
        let mut patch = Patch::new(self)?;
        let mut removed = BTreeSet::new();
        for id in remove.iter().map(|id| id.trim()) {
            match self.one_storey_of(id) {
                Some((row, level)) => patch.leave_storey(row, level),
                None if self.is_part(id) => patch.add(omission(id)),
                None => drop(removed.insert(self.row_named(id)?)),
            }
        }
        removed.iter().for_each(|&row| patch.remove(row));
        let (mut replaced, mut new) = (FxHashSet::default(), Vec::new());
        for value in put {
            let object = self.whole(object_of(value)?, remove.is_empty())?;
            let id = object.get("id").and_then(name_of);
            let only = || derived_id(&object).filter(|_| matches!(kind_of(&object), Some("grid" | "project" | "site")));
            match id.clone().or_else(only).and_then(|id| Some((*self.declared.get(&id)?, id))) {
                Some((row, id)) if !replaced.insert(row) => {
                    return Err(EditError::bad(format!("`{id}` is put twice"), "put each id once"));
                }
                Some((row, id)) => {
                    let is_implied = !self.rows[row].statement.is_named && derived_id(&object) == Some(id);
                    patch.replace(row, if is_implied { with_field(object, "id", Value::Null) } else { object });
                    removed.remove(&row);
                }
                None => match id.as_ref().and_then(|id| self.one_storey_of(id)).zip(id) {
                    Some(((row, level), id)) => patch.split_storey(row, level, &id, object),
                    None => {
                        let part = object.get("id").and_then(name_of).filter(|id| self.is_part(id));
                        part.into_iter().for_each(|id| patch.add(omission(&id)));
                        new.push(object);
                    }
                },
            }
        }
        // What takes a removed line's place stands where it stood, since storeys and bands go by order.
        let is_swap = (removed.len(), new.len()) == (1, 1);
        for object in new {
            let is_alike = |&row: &usize| is_swap || self.rows[row].statement.kind == kind_of(&object);
            match removed.first().copied().filter(is_alike) {
                Some(row) => {
                    patch.replace(row, object);
                    removed.remove(&row);
                }
                None => patch.add(object),
            }
        }
        Ok(self.keep_on_their_storey(patch.finish()))
    }

    /// When a building gets a second storey, the lines that needed no `storey` are given the first.
    fn keep_on_their_storey(&self, text: String) -> String {
        let [only] = self.storeys() else { return text };
        let after = self.reparse(text.as_str());
        let (true, Ok(mut patch)) = (after.storeys().len() > 1, Patch::new(&after)) else { return text };
        let storey = after.storeys().iter().find(|level| level.id == only.id).unwrap_or(&after.storeys()[0]);
        for (index, row) in after.rows.iter().enumerate().filter(|(_, row)| self.declared.contains_key(&row.id)) {
            if row.statement.entity.as_ref().is_some_and(|it| matches!(it.standing(), (None, Standing::Only))) {
                let previous = if row.statement.is_named { "id" } else { "t" };
                patch
                    .alter(index, |tokens| tokens.set("storey", &Value::from(&*storey.id).to_string(), Some(previous)));
            }
        }
        patch.finish()
    }

    /// What is put with no `t` changes only the fields that it gives, and a null removes one.
    fn whole(&self, mut object: Object, must_exist: bool) -> Result<Object, EditError> {
        if let Some(id) = object.get("id").and_then(name_of).filter(|_| !object.contains_key("t")) {
            match self.one_storey_of(&id).map_or_else(|| self.row_named(&id), |(row, _)| Ok(row)) {
                Ok(row) => object = self.declared(&self.rows[row].id).into_iter().flatten().chain(object).collect(),
                Err(error) if must_exist => return Err(error),
                Err(_) => {}
            }
        }
        object.retain(|_, value| !value.is_null());
        let spec = kind_of(&object).and_then(EntitySpec::named);
        for (key, value) in &mut object {
            if spec.and_then(|spec| spec.field(key)).is_some_and(|field| field.form != "text") {
                unquote_lists(value);
            }
        }
        Ok(object)
    }

    /// The entity that makes what has a derived id.
    fn maker_of(&self, id: &str) -> Option<&Entry> {
        id.rmatch_indices(['/', '@']).find_map(|(at, _)| self.entry(&id[..at]))
    }

    /// Whether an id can be that of one element among the several of an entity, and is not left out yet.
    fn is_part(&self, id: &str) -> bool {
        let has_parts = |maker: &Entry| {
            let is_several =
                matches!(maker.entity.name(), "frame" | "footprint" | "room") || maker.entity.aperture().is_some();
            is_several && id[maker.id.len()..].starts_with('/')
        };
        let omits_it = |entry: &Entry| matches!(&*entry.entity, Entity::Omit(omit) if omit.element == id);
        self.line_of(id).is_none() && self.maker_of(id).is_some_and(has_parts) && !self.entries().iter().any(omits_it)
    }

    fn row_named(&self, id: &str) -> Result<usize, EditError> {
        if let Some(&row) = self.declared.get(id) {
            return Ok(row);
        }
        if let Some(number) = id.strip_prefix("line:").and_then(|number| number.trim().parse().ok()) {
            let hint = "give the number of a line that declares something";
            return self.row_on(number).ok_or_else(|| EditError::bad(format!("line {number} holds no entity"), hint));
        }
        let maker = self.entry(id).or_else(|| self.maker_of(id)).and_then(|maker| self.id_on(maker.line));
        Err(match maker {
            Some(maker) => EditError::bad(
                format!("`{id}` has no line of its own; `{maker}` makes what has such ids"),
                format!("change or remove `{maker}`"),
            ),
            None => EditError::unknown("entity", id, self.rows.iter().map(|row| row.id.as_str())),
        })
    }

    /// The row and storey that `living@l2` means.
    fn one_storey_of(&self, id: &str) -> Option<(usize, usize)> {
        let (entity, storey) = id.rsplit_once('@').filter(|_| !self.declared.contains_key(id))?;
        let level = self.storeys().iter().position(|level| level.id == storey)?;
        let entry = self.entry(entity).filter(|entry| entry.storeys.contains(&level))?;
        EntitySpec::named(entry.entity.name())?.field("storey")?;
        Some((*self.declared.get(entity)?, level))
    }
}

impl Patch<'_> {
    /// The storeys of a row, as this patch has left them.
    fn storeys(&self, row: usize) -> Vec<usize> {
        let (document, mut storeys) = (self.document, Vec::new());
        let index = |id: &str| document.storeys().iter().position(|level| level.id == id);
        let now = self.object(row).and_then(|mut object| object.remove("storey"));
        let was = document.declared(&document.rows[row].id).and_then(|mut object| object.remove("storey"));
        match now.filter(|now| Some(now) != was.as_ref()) {
            Some(Value::Array(ranges)) => {
                for range in ranges.iter().filter_map(Value::as_str) {
                    let (first, last) = range.split_once("..").unwrap_or((range, range));
                    storeys.extend(index(first).zip(index(last)).into_iter().flat_map(|(first, last)| first..=last));
                }
            }
            _ => storeys.extend(document.entry(&document.rows[row].id).iter().flat_map(|entry| &*entry.storeys)),
        }
        storeys
    }

    fn leave_storey(&mut self, row: usize, level: usize) {
        let mut left = self.storeys(row);
        left.retain(|&index| index != level);
        let id = |index: usize| &self.document.storeys()[index].id;
        let range = |run: &[usize]| match *run {
            [first, .., last] => format!("{}..{}", id(first), id(last)),
            _ => id(run[0]).to_string(),
        };
        let ranges: Value = left.chunk_by(|a, b| a + 1 == *b).map(range).collect();
        match left.is_empty() {
            true => self.remove(row),
            false => self.alter(row, |tokens| tokens.set("storey", &ranges.to_string(), None)),
        }
    }

    /// Gives one storey of a repeat a line of its own, and with it whatever it hosts there.
    fn split_storey(&mut self, row: usize, level: usize, id: &Id, object: Object) {
        let (document, host) = (self.document, &self.document.rows[row].id);
        let storey = &document.storeys()[level].id;
        self.leave_storey(row, level);
        self.add_after(row, with_field(object, "storey", storey.as_str().into()));
        for guest in document.dependents(host) {
            let (row, storeys) = (document.declared[&guest], self.storeys(document.declared[&guest]));
            let Some(mut object) = self.object(row).filter(|_| storeys.contains(&level)) else { continue };
            let mentions = || document.rows[row].statement.mentions.iter().filter(|mention| mention.name == *host);
            if mentions().all(|mention| matches!(mention.field, "open_to" | "of")) {
                for mention in mentions() {
                    object[mention.field] = with_item(&object[mention.field], id);
                }
                self.replace(row, object);
                continue;
            }
            for mention in mentions() {
                object[mention.field] = rename_in(&object[mention.field], mention, id);
            }
            if storeys.len() == 1 {
                self.replace(row, object);
            } else if document.one_storey_of(&format!("{guest}@{storey}")).is_some() {
                let id = document.rows[row].statement.is_named.then(|| format!("{guest}@{storey}"));
                self.add_after(row, with_field(with_field(object, "id", id.into()), "storey", Value::Null));
            } else if storeys.last() == Some(&level) {
                // A roof has no storey of its own: it goes with the top one.
                self.replace(row, object);
            }
        }
    }
}

fn omission(element: &str) -> Object {
    [("t", "omit"), ("element", element)].into_iter().map(|(key, value)| (key.into(), value.into())).collect()
}

/// A name or a list of names, with one more.
pub(super) fn with_item(names: &Value, name: &str) -> Value {
    let names = names.as_array().map_or(std::slice::from_ref(names), Vec::as_slice);
    names.iter().cloned().chain([name.into()]).collect()
}

/// An entity may also be given as the text of its line.
fn object_of(value: &Value) -> Result<Object, EditError> {
    let tokens = value.as_str().map_or_else(|| Tokens::of(&value.to_string()), Tokens::of);
    let hint = r#"give each entity as an object, such as {"t":"storey","id":"ground","height":3}"#;
    Ok(tokens.ok_or_else(|| EditError::bad(format!("{} is not an entity", quoted(value)), hint))?.object())
}

/// A tool's schema gives each field one type, so a list may arrive as a string of JSON.
fn unquote_lists(value: &mut Value) {
    match value {
        Value::String(text) if let Ok(list @ Value::Array(_)) = text.parse() => *value = list,
        Value::Array(items) => items.iter_mut().for_each(unquote_lists),
        Value::Object(members) => members.values_mut().for_each(unquote_lists),
        _ => {}
    }
}

fn kind_of(object: &Object) -> Option<&'static str> {
    line::kind_named(&crate::tokens::canonical(name_of(object.get("t")?)?))
}

/// The id that the entity would have if it gave none.
fn derived_id(object: &Object) -> Option<Id> {
    Some(line::read(&Value::from(with_field(object.clone(), "id", Value::Null)).to_string())?.id)
}
