//! Refuses, before any is made, more elements than a machine can hold.

use modeller_language::{Document, Entity, Entry};
use modeller_model::{Code, Finding, Id};

use crate::fault::Fault;
use crate::structure::lines_in;

/// Elements in a building.
const MOST_ELEMENTS: usize = 2_000_000;

/// Every entry, or else none and a fault for the one that passes the limit.
pub fn affordable(document: &Document) -> (Vec<&Entry>, Vec<Fault>) {
    let (mut entries, mut spent) = (Vec::with_capacity(document.entries().len()), 0usize);
    for entry in document.entries() {
        spent = spent.saturating_add(cost(document, &entry.entity).saturating_mul(entry.storeys.len()));
        if spent > MOST_ELEMENTS {
            let what = format!("{} `{}` brings the building to", entry.entity.name(), entry.id);
            let hint = "reduce its `count`, extent or storeys, or split the building between several files";
            return (Vec::new(), vec![too_many(&entry.id, &what, (spent, "elements"), MOST_ELEMENTS, hint).into()]);
        }
        entries.push(entry);
    }
    (entries, Vec::new())
}

/// A finding that reads "`what` 12 risers, and the limit is 10".
pub fn too_many(entity: &Id, what: &str, (count, things): (usize, &str), limit: usize, hint: &str) -> Finding {
    let message = format!("{what} {count} {things}, and the limit is {limit}");
    Finding::new(Code::TooLarge, entity, message, hint).measured(count as f64, limit as f64)
}

/// About how many elements an entity makes on each of its storeys.
fn cost(document: &Document, entity: &Entity) -> usize {
    let corners = |ring: &Option<Vec<_>>, holes: usize| ring.as_ref().map_or(4, Vec::len) + 4 * holes;
    match entity {
        Entity::Frame(frame) => {
            let [x, y] = lines_in(document, frame);
            3 * x.len() * y.len()
        }
        Entity::Footprint(footprint) => 1 + corners(&footprint.ring, footprint.holes.len()),
        Entity::Room(room) => corners(&room.ring, room.holes.len()) - 1,
        Entity::Duct(duct) => duct.path.len() / 2,
        Entity::Pipe(pipe) => pipe.path.len(),
        _ => entity.aperture().map_or(1, |aperture| aperture.at.len() * aperture.count as usize),
    }
}
