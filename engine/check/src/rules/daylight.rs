//! `no-daylight`: a room that people stay in has no window to the outside.

use modeller_geometry::{Aabb, DVec3};
use modeller_model::{Code, Element, Finding, Kind, Style};
use rustc_hash::FxHashSet;

use super::about;
use crate::scene::{Kinds, Scene};
use crate::tables::Use;
use crate::words::named;

/// Metres from a room to glass in its wall, and to glass in the roof over it.
const REVEAL: f64 = 0.8;
const SHAFT: f64 = 1.5;

/// Rooms that are open to each other share their light.
pub fn check(scene: &Scene, element: &Element) -> Option<Finding> {
    if Use::of(element) != Use::Habitable {
        return None;
    }
    let (mut seen, mut pending) = (FxHashSet::from_iter([&element.id]), vec![element]);
    while let Some(room) = pending.pop() {
        let around = Aabb { min: room.bounds.min - REVEAL, max: room.bounds.max + DVec3::new(REVEAL, REVEAL, SHAFT) };
        if scene
            .near(around, Kinds::of(&[Kind::Window, Kind::Door, Kind::CurtainWall]))
            .any(|glass| lights(glass, room))
        {
            return None;
        }
        pending.extend(scene.open_to(room).filter(|other| seen.insert(&other.id)).map(|other| &**other));
    }
    let message = format!("{} has no window to the outside", named(element));
    Some(about(element, Code::NoDaylight, message, "add a window in an outer wall, or a skylight"))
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
