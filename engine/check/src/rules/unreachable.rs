//! `room-unreachable`: no walk leads from a room to an outside door.

use std::sync::Arc;

use modeller_model::{Code, Element, Finding, Id};
use modeller_walk::Travel;
use rustc_hash::FxHashMap;

use super::{Findings, about};
use crate::tables::Use;
use crate::words::{counted, listed, named};

/// Rooms on one storey that open into each other, so that one way out serves them all.
pub struct Suite(pub Vec<Arc<Element>>);

/// Of one storey, leaving out rooms that nobody enters.
pub fn suites<'a>(elements: &'a [Arc<Element>], found: &'a [Arc<Findings>]) -> Vec<Suite> {
    let rooms = elements.iter().filter(|element| Use::of(element) != Use::Unoccupied);
    let mut unvisited: FxHashMap<&Id, &Arc<Element>> = rooms.clone().map(|room| (&room.id, room)).collect();
    let mut doors: FxHashMap<&Id, Vec<&Id>> = FxHashMap::default();
    for opening in elements.iter().filter_map(|element| element.opening()) {
        if let [Some(a), Some(b)] = &opening.rooms {
            doors.entry(a).or_default().push(b);
            doors.entry(b).or_default().push(a);
        }
    }
    for room in found.iter().filter_map(|found| found.room.as_ref()) {
        doors.entry(&room.element.id).or_default().extend(&room.open_to);
    }
    let mut suites = Vec::new();
    for first in rooms {
        let (mut suite, mut next) = (Vec::from_iter(unvisited.remove(&first.id)), 0);
        while let Some(&room) = suite.get(next) {
            suite.extend(doors.get(&room.id).into_iter().flatten().filter_map(|id| unvisited.remove(id)));
            next += 1;
        }
        suites.extend((!suite.is_empty()).then(|| Suite(suite.into_iter().cloned().collect())));
    }
    suites
}

/// One finding a suite, or one in all if the building has no outside door.
pub fn findings<'a>(suites: impl Iterator<Item = &'a Suite>, travel: &Travel) -> Vec<Finding> {
    if !travel.has_exit() {
        let rooms: Vec<&Arc<Element>> = suites.flat_map(|suite| &suite.0).collect();
        return Vec::from_iter(finding(&rooms, "add a door in an outer wall of the storey nearest the ground"));
    }
    let cut_off = suites.map(|suite| suite.0.iter().filter(|room| travel.of(room).is_none()).collect::<Vec<_>>());
    cut_off.filter_map(|rooms| finding(&rooms, "add a door or stair that leads to the rest of the building")).collect()
}

fn finding(rooms: &[&Arc<Element>], hint: &str) -> Option<Finding> {
    let ids: Vec<Id> = rooms.iter().map(|room| room.id.clone()).collect();
    let place = match rooms {
        [] => return None,
        [only] => named(only),
        [first, rest @ ..] if first.linked.is_some() => {
            format!("{} and {}", named(first), counted(rest.len(), "more room", "more rooms"))
        }
        _ => format!("rooms {}", listed(&ids)),
    };
    Some(
        about(rooms[0], Code::RoomUnreachable, format!("no walk leads from {place} to an outside door"), hint).ids(ids),
    )
}
