//! Leaves out the derived elements that `omit` lines name.

use modeller_language::{Document, Entity, Entry};
use modeller_model::{Code, Finding, Fix, Id};
use rustc_hash::FxHashSet;

use crate::fault::Fault;

fn omitted(entry: &Entry) -> Option<&str> {
    match &*entry.entity {
        Entity::Omit(omit) => Some(&omit.element),
        _ => None,
    }
}

pub fn ids(document: &Document) -> FxHashSet<Id> {
    document.unplaced().filter_map(omitted).map(Id::new).collect()
}

/// Judges one storey's elements, and notes those that it leaves out.
pub struct Omitter<'a> {
    pub ids: &'a FxHashSet<Id>,
    pub found: Vec<Id>,
}

impl Omitter<'_> {
    /// An entity's own element is never left out: its line is removed instead.
    pub fn omits(&self, id: &Id, entity: &Id) -> bool {
        id != entity && self.ids.contains(id)
    }

    pub fn keeps(&mut self, id: &Id, entity: &Id) -> bool {
        let omits = self.omits(id, entity);
        self.found.extend(omits.then(|| id.clone()));
        !omits
    }
}

/// A fault for each `omit` that has found nothing to leave out.
pub fn strays<'a>(document: &'a Document, found: impl Iterator<Item = &'a Id>) -> Vec<Fault> {
    let found: FxHashSet<&str> = found.map(Id::as_str).collect();
    let stray = |entry: &Entry| {
        let message =
            format!("nothing makes an element `{}` to omit", omitted(entry).filter(|id| !found.contains(id))?);
        let hint =
            "name an element of a frame, footprint, room or row of openings as `query` gives it, or remove this line";
        let fix = Fix { put: Vec::new(), remove: vec![entry.id.to_string()] };
        Some(Finding::new(Code::UnknownReference, &entry.id, message, hint).field("element").fix(fix).into())
    };
    document.unplaced().filter_map(stray).collect()
}
