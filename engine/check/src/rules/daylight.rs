//! `no-daylight`: a room that people stay in has no window to the outside.

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec3};
use modeller_model::{Code, Element, Finding, Id, Kind, Style};
use rustc_hash::FxHashMap;

use super::{Findings, RoomNote, about};
use crate::scene::{Kinds, Scene};
use crate::tables::Use;
use crate::words::named;

/// Metres from a room to glass in its wall, and to glass in the roof over it.
const REVEAL: f64 = 0.8;
const SHAFT: f64 = 1.5;

/// Whether the room has no glass of its own.
pub fn is_dark(scene: &Scene, room: &Element) -> bool {
    let around = Aabb { min: room.bounds.min - REVEAL, max: room.bounds.max + DVec3::new(REVEAL, REVEAL, SHAFT) };
    !scene.near(around, Kinds::of(&[Kind::Window, Kind::Door, Kind::CurtainWall])).any(|glass| lights(glass, room))
}

/// Of one storey. Rooms that are open to each other share their light.
pub fn findings(found: &[Arc<Findings>]) -> Vec<Finding> {
    let rooms = || found.iter().filter_map(|found| found.room.as_ref());
    let mut dark: FxHashMap<&Id, &RoomNote> =
        rooms().filter(|room| room.is_dark).map(|room| (&room.element.id, room)).collect();
    let mut lit: Vec<&RoomNote> = rooms().filter(|room| !room.is_dark).collect();
    while let Some(room) = lit.pop() {
        lit.extend(room.open_to.iter().filter_map(|other| dark.remove(other)));
    }
    let unlit =
        rooms().map(|room| &room.element).filter(|room| dark.contains_key(&room.id) && Use::of(room) == Use::Habitable);
    let finding = |room: &Arc<Element>| {
        let message = format!("{} has no window to the outside", named(room));
        about(room, Code::NoDaylight, message, "add a window in an outer wall, or a skylight")
    };
    unlit.map(finding).collect()
}

fn lights(glass: &Element, room: &Element) -> bool {
    let is_glazed = glass.kind != Kind::Door
        || glass.opening().is_some_and(|door| door.style == Some(Style::Glazed))
        || glass.parts.iter().any(|part| part.material.is_transparent());
    let within = |distance: f64| {
        let outline = room.room().into_iter().flat_map(|room| &room.outline.polygons);
        let nearest = glass.bounds.plan().intersection(room.bounds.plan().grown(distance));
        !nearest.is_empty() && outline.into_iter().any(|polygon| polygon.depth(nearest.centre()) >= -1.5 * distance)
    };
    let is_level_with = glass.bounds.min.z < room.bounds.max.z && glass.bounds.max.z > room.bounds.min.z + 0.5;
    match glass.opening() {
        _ if !is_glazed => false,
        Some(opening) if glass.linked.is_none() => {
            opening.external && opening.rooms.iter().flatten().any(|id| *id == room.id)
        }
        // An IFC file seldom says truly which side of a window is outside.
        Some(_) => is_level_with && within(REVEAL),
        None if glass.kind == Kind::Window && glass.bounds.min.z > room.bounds.min.z && within(0.0) => true,
        None => is_level_with && within(if glass.linked.is_some() { REVEAL } else { 0.2 }),
    }
}
