//! A whole file: its lines read, and their references to each other settled.

mod copies;
mod grid;
mod points;
mod references;
mod repair;
mod resettle;
mod resolve;
mod rows;
mod storeys;

use std::ops::Range;
use std::sync::Arc;

use modeller_model::{Finding, Fix, Grid, Id, Material};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64;

pub use points::point_on_grid;
pub(crate) use repair::{map_grid_refs, rename_in, with_field};
pub(crate) use rows::Row;
pub(crate) use storeys::Standing;

use crate::tokens::{Tokens, content};
use crate::value::Mention;
use crate::{Entity, Lines, Project};

/// A sound entity: every name in it refers to something that is sound too.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: Id,
    /// Counted from 1. What a `copy` makes has the copy's line.
    pub line: u32,
    pub entity: Arc<Entity>,
    /// The storeys that it stands on, as increasing indexes into [`Document::storeys`], with the
    /// default and its hosts taken into account. Empty only for an entity that has no place on one.
    pub storeys: Arc<[usize]>,
}

/// A storey, stacked.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub id: Id,
    pub name: String,
    pub elevation: f64,
    pub height: f64,
}

/// A building's text, and what it declares.
#[derive(Clone, Debug)]
pub struct Document {
    text: Arc<str>,
    pub(crate) rows: Vec<Row>,
    /// The row that declares each id.
    pub(crate) declared: Arc<FxHashMap<Id, usize>>,
    settled: resolve::Settled,
}

impl Default for Document {
    fn default() -> Self {
        Self::parse("")
    }
}

impl Document {
    /// Reads any text. What cannot be read or resolved is left out, with a finding.
    pub fn parse(text: impl Into<Arc<str>>) -> Self {
        Self::read(text.into(), None)
    }

    /// As [`Self::parse`], but lines that this document also has are not read again, and their
    /// entities keep their `Arc`.
    pub fn reparse(&self, text: impl Into<Arc<str>>) -> Self {
        Self::read(text.into(), Some(self))
    }

    fn read(text: Arc<str>, before: Option<&Self>) -> Self {
        let mut rows = rows::read(&text, before);
        if let Some((before, settled)) = before.and_then(|before| Some((before, before.resettle(&mut rows)?))) {
            return Self { text, rows, declared: before.declared.clone(), settled };
        }
        let declared = Arc::new(rows::name(&mut rows));
        let settled = resolve::resolve(&text, &rows, &declared);
        Self { text, rows, declared, settled }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Changes whenever the text does.
    pub fn revision(&self) -> String {
        format!("{:016x}", xxh3_64(self.text.as_bytes()))
    }

    /// In file order, with each `copy` replaced by what it makes.
    pub fn entries(&self) -> &[Entry] {
        &self.settled.entries
    }

    /// The few entries that stand on no storey: the site, sections, films, materials, links and the like.
    pub fn unplaced(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries().iter().filter(|entry| entry.storeys.is_empty())
    }

    /// [`Self::entries`], to keep for comparing with a later document's.
    pub fn shared_entries(&self) -> Arc<Vec<Entry>> {
        self.settled.entries.clone()
    }

    pub fn entry(&self, id: &str) -> Option<&Entry> {
        let index = match self.declared.get(id) {
            Some(&row) => self.settled.entry_of_row[row]?,
            None => *self.settled.entry_of_copy.get(id)?,
        };
        Some(&self.settled.entries[index as usize])
    }

    pub fn project(&self) -> &Project {
        &self.settled.project
    }

    pub fn grid(&self) -> &Grid {
        &self.settled.grid
    }

    pub fn lines(&self) -> &Lines {
        &self.settled.lines
    }

    /// In file order.
    pub fn storeys(&self) -> &[Level] {
        &self.settled.storeys
    }

    /// The material that an entry's field names.
    pub fn material(&self, name: &Id) -> Arc<Material> {
        let declared = self.settled.materials.get(name).cloned();
        declared.or_else(|| Material::named(name)).expect("entities with unknown materials are left out")
    }

    /// The faults in the text itself, with their lines.
    pub fn findings(&self) -> &[Finding] {
        &self.settled.findings
    }

    /// The lines that are faulty or depend on a faulty one, by id.
    pub fn left_out(&self) -> &[Id] {
        &self.settled.left_out
    }

    /// The line that declares or makes an entity.
    pub fn line_of(&self, id: &str) -> Option<u32> {
        self.declared.get(id).map(|&row| self.rows[row].number).or_else(|| Some(self.entry(id)?.line))
    }

    /// The id of the entity on a line.
    pub fn id_on(&self, line: u32) -> Option<&Id> {
        Some(&self.rows[self.row_on(line)?].id)
    }

    /// Fills in a finding's line from its entity.
    pub fn locate(&self, finding: &mut Finding) {
        finding.line = self.line_of(&finding.entity).unwrap_or(finding.line).max(1);
    }

    /// A line that declares something, without its line end; otherwise nothing.
    pub fn line_text(&self, line: u32) -> &str {
        self.row_on(line).map_or("", |row| self.row_text(row))
    }

    /// The bytes of [`Self::line_text`] that hold a field and its value, or else the whole entity.
    pub fn span(&self, line: u32, field: Option<&str>) -> Range<usize> {
        let text = self.line_text(line);
        let member = || {
            let (tokens, field) = (Tokens::of(text)?, field?);
            Some(tokens.key_span(field)?.start..tokens.value_span(field)?.end)
        };
        member().unwrap_or_else(|| {
            let start = text.find(content(text)).unwrap_or(0);
            start..start + content(text).len()
        })
    }

    /// An entity's line as an object, with its keys in the language's own spelling.
    pub fn declared(&self, id: &str) -> Option<Map<String, Value>> {
        Some(Tokens::of(self.row_text(*self.declared.get(id)?))?.object())
    }

    /// The edit that sets one field of a declared entity, or removes it if `value` is null.
    pub fn fix_field(&self, id: &str, field: &str, value: Value) -> Option<Fix> {
        Some(repair::replacing(&self.rows[*self.declared.get(id)?], with_field(self.declared(id)?, field, value)))
    }

    /// The ids whose lines were altered or added since `before`, then those that were removed.
    pub fn changed_since(&self, before: &Self) -> Vec<Id> {
        let same = |(new, old): &(&Row, &Row)| new.id == old.id && Arc::ptr_eq(&new.statement, &old.statement);
        let head = self.rows.iter().zip(&before.rows).take_while(same).count();
        let tail = self.rows[head..].iter().rev().zip(before.rows[head..].iter().rev()).take_while(same).count();
        let is_altered = |&row: &usize| {
            before.declared.get(&self.rows[row].id).is_none_or(|&old| before.row_text(old) != self.row_text(row))
        };
        let altered = (head..self.rows.len() - tail).filter(is_altered).map(|row| &self.rows[row].id);
        let old = before.rows[head..before.rows.len() - tail].iter().map(|row| &row.id);
        altered.chain(old.filter(|id| !self.declared.contains_key(*id))).cloned().collect()
    }

    /// The entities whose lines name this one.
    pub fn dependents(&self, id: &str) -> Vec<Id> {
        let names_it = |mention: &Mention| mention.name == id && !mention.wanted.is_line();
        self.rows.iter().filter(|row| row.statement.mentions.iter().any(names_it)).map(|row| row.id.clone()).collect()
    }

    pub(crate) fn row_on(&self, line: u32) -> Option<usize> {
        self.rows.binary_search_by_key(&line, |row| row.number).ok()
    }

    pub(crate) fn row_text(&self, row: usize) -> &str {
        &self.text[self.rows[row].span.clone()]
    }

    /// The finding that leaves the whole file out, if there is one.
    pub fn refusal(&self) -> Option<&Finding> {
        self.settled.findings.first().filter(|_| self.settled.is_refused)
    }
}
