//! The short way to settle a text in which only sizes and places have changed.

use std::sync::Arc;

use super::resolve::Settled;
use super::{Document, Row, Standing};

impl Document {
    /// What `rows` come to, if each stands on the line that it did here and refers to what it did.
    /// Then they also get the ids that they had.
    pub(super) fn resettle(&self, rows: &mut [Row]) -> Option<Settled> {
        if rows.len() != self.rows.len() || self.settled.is_refused || !self.settled.entry_of_copy.is_empty() {
            return None;
        }
        let mut changes = Vec::new();
        for (index, (new, old)) in rows.iter().zip(&self.rows).enumerate() {
            if new.number != old.number {
                return None;
            }
            if !Arc::ptr_eq(&new.statement, &old.statement) {
                let (entry, entity) = (self.settled.entry_of_row[index]?, new.statement.entity.clone()?);
                changes.push(is_alike(new, old).then_some((entry as usize, entity))?);
            }
        }
        let mut settled = self.settled.clone();
        changes.into_iter().for_each(|(entry, entity)| Arc::make_mut(&mut settled.entries)[entry].entity = entity);
        rows.iter_mut()
            .zip(&self.rows)
            .filter(|(new, old)| new.id != old.id)
            .for_each(|(new, old)| new.id = old.id.clone());
        Some(settled)
    }
}

/// Whether two sound rows settle in the same way, and nothing else settles by what they say.
fn is_alike(new: &Row, old: &Row) -> bool {
    let (new, old) = (&*new.statement, &*old.statement);
    let [(storeys, standing), (old_storeys, _)] = match (&new.entity, &old.entity) {
        (Some(new), Some(old)) => [new.standing(), old.standing()],
        _ => return false,
    };
    (new.kind, &new.id, new.is_named, new.says_type) == (old.kind, &old.id, old.is_named, old.says_type)
        && !matches!(standing, Standing::Nowhere)
        && storeys == old_storeys
        && new.mentions == old.mentions
}
