//! `door-blocked`: something stands in a door's swing or in front of it, or it opens onto a drop.

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec2, Degrees, Prism, Rect, Segment, Solid, tolerance};
use modeller_model::{Axis, Code, Element, Finding, Id, Kind, Opening};
use smallvec::SmallVec;

use super::{Findings, about};
use crate::overlap::TOUCH;
use crate::repair::Repair;
use crate::scene::{Kinds, Scene};
use crate::tables::{LIMITS, Use};
use crate::words::named;

/// Metres over the sill that a leaf clears, and that a person steps over or onto.
const UNDERCUT: f64 = 0.1;
const STEP: f64 = 0.45;

/// Metres between the places that a blocked door is tried in, and how many each way.
const SLIDE_STEP: f64 = 0.1;
const SLIDE_STEPS: i32 = 50;

/// Linked terrain is seldom dug out for a basement, so paving is not among them.
const OBSTACLES: Kinds =
    Kinds::SOLID.without(&[Kind::Door, Kind::Window, Kind::Ceiling, Kind::CurtainWall, Kind::Paving]);
const UNDERFOOT: Kinds = Kinds::of(&[Kind::Slab, Kind::Roof, Kind::Stair, Kind::Ramp, Kind::Paving, Kind::Box]);

pub fn check(scene: &Scene, element: &Arc<Element>, found: &mut Findings) {
    let Some(door) = element.opening().filter(|door| door.height >= LIMITS.door.hatch) else { return };
    let blocked = |other: &Element, how: &str, hint: String| -> Finding {
        let message = format!("{} stands {how} {}", named(other), named(element));
        about(element, Code::DoorBlocked, message, hint).ids([element.id.clone(), other.id.clone()])
    };
    // An IFC file's hinge sides and gaps in its floors are too uncertain to judge.
    let is_declared = element.linked.is_none();
    let is_single = is_declared && element.id == element.entity;
    let slide = || is_single.then(|| clear_place(scene, element, door)).flatten();
    let (finding, repair) = if let Some(other) = in_either_approach(scene, door) {
        (blocked(other, "in front of", format!("move the door or `{}`", other.entity)), slide())
    } else if let Some(other) = is_declared.then(|| in_swing(scene, door)).flatten() {
        let finding =
            blocked(other, "in the swing of", format!("change `into` or `hinge`, or move `{}`", other.entity));
        (finding, other_way(scene, door).filter(|_| is_single).map(Repair::OpenInto).or_else(slide))
    } else if is_declared && is_over_drop(scene, door) {
        let message = format!("{} opens onto a drop", named(element));
        (about(element, Code::DoorBlocked, message, "move it, add a slab or stair there, or make it a window"), slide())
    } else {
        return;
    };
    found.offer(&finding, repair);
    found.advisories.push(finding);
}

/// The nearest place along its wall where the door joins the same rooms and nothing is in its way.
fn clear_place(scene: &Scene, element: &Element, door: &Opening) -> Option<Repair> {
    let axis = Axis::BOTH.into_iter().find(|axis| axis.of(door.along).abs() > 1.0 - tolerance::SNAP)?;
    let hosts = Kinds::of(&[Kind::Wall]);
    let host = scene.near(element.bounds, hosts).find(|wall| door.host.as_ref() == Some(&wall.id))?;
    let rooms = |door: &Opening| [-1.0, 1.0].map(|side| scene.room_beside(door, side).map(|room| &room.id));
    let aside =
        |door: &Opening, by: f64| Opening { centre: door.centre + axis.unit().extend(0.0) * by, ..door.clone() };
    let (joined, reach) = (rooms(door), door.width / 2.0 + SLIDE_STEP);
    let has_wall = |by: f64| {
        let at = |height: f64| aside(door, by).centre.with_z(door.sill() + door.height * height);
        let is_its_own_void = by.abs() <= door.width / 2.0 + TOUCH;
        is_its_own_void
            || [0.1, 0.5, 0.99]
                .into_iter()
                .all(|height| host.solids().any(|solid| scene.surveyor.holds(solid, at(height))))
    };
    let is_clear = |&by: &f64| {
        let moved = aside(door, by);
        let mut across = (-4..=4).map(|i| by + reach * f64::from(i) / 4.0);
        across.all(|by| has_wall(by) && rooms(&aside(door, by)) == joined)
            && !is_over_drop(scene, &moved)
            && in_either_approach(scene, &Opening { width: 2.0 * door.width, ..moved.clone() }).is_none()
            && swings_on_either_hinge(scene, &moved)
    };
    let from = axis.of(door.centre.truncate());
    let steps = (1..=SLIDE_STEPS).flat_map(|step| [-step, step]).map(|step| f64::from(step) * SLIDE_STEP);
    steps.into_iter().find(is_clear).map(|by| Repair::Slide(axis, from + by))
}

fn in_either_approach<'a>(scene: &Scene<'a>, door: &Opening) -> Option<&'a Arc<Element>> {
    [1.0, -1.0].into_iter().find_map(|side| in_approach(scene, door, side))
}

fn swings_on_either_hinge(scene: &Scene, door: &Opening) -> bool {
    [door.along, -door.along].into_iter().all(|along| in_swing(scene, &Opening { along, ..door.clone() }).is_none())
}

/// The middle half of the door's width, from its face to the depth of the approach.
fn approach(door: &Opening, side: f64) -> [DVec2; 4] {
    let out = |distance: f64| door.centre.truncate() + door.facing * side * (door.depth / 2.0 + distance);
    Segment::new(out(LIMITS.door.intrusion), out(LIMITS.door.approach)).thickened(door.width / 2.0)
}

fn in_approach<'a>(scene: &Scene<'a>, door: &Opening, side: f64) -> Option<&'a Arc<Element>> {
    let is_walked_in = || scene.room_beside(door, side).is_none_or(|room| Use::of(room).is_walked_in());
    obstacle(scene, door, &approach(door, side), STEP).filter(|_| is_walked_in())
}

fn in_swing<'a>(scene: &Scene<'a>, door: &Opening) -> Option<&'a Arc<Element>> {
    let inset = LIMITS.door.intrusion;
    door.leaves().into_iter().find_map(|leaf| {
        let (shut, radius) = (leaf.direction(), leaf.length() - 2.0 * inset);
        let hinge = leaf.from + (shut + door.facing) * inset;
        let arc = (0..=4).map(|i| Degrees(22.5 * f64::from(i)).direction() * radius);
        let ring: SmallVec<[DVec2; 6]> =
            arc.map(|tip| hinge + shut * tip.x + door.facing * tip.y).chain([hinge]).collect();
        obstacle(scene, door, &ring, UNDERCUT)
    })
}

/// What has material over a convex ring, from `above` the sill to near the door's head.
fn obstacle<'a>(scene: &Scene<'a>, door: &Opening, ring: &[DVec2], above: f64) -> Option<&'a Arc<Element>> {
    let (bottom, top) = (door.sill() + above, door.sill() + door.height.min(LIMITS.headroom) - UNDERCUT);
    let zone = between(ring, bottom, top);
    let others = scene.near(zone, OBSTACLES).filter(|other| door.host.as_ref() != Some(&other.id));
    let mut others = others.filter(|other| other.solids().any(|solid| scene.surveyor.reaches(solid, zone))).peekable();
    others.peek()?;
    let probe = Solid::from_prisms(Prism::upright(ring, bottom, top));
    others.filter(|other| scene.surveyor.enters(&probe, other.solids())).min_by_key(|other| &other.id)
}

fn between(ring: &[DVec2], bottom: f64, top: f64) -> Aabb {
    let plan = Rect::of(ring.iter().copied());
    Aabb { min: plan.min.extend(bottom), max: plan.max.extend(top) }
}

/// What `into` must be for the door to swing the other way, if it is clear there on either hinge.
fn other_way(scene: &Scene, door: &Opening) -> Option<Id> {
    if !swings_on_either_hinge(scene, &Opening { facing: -door.facing, ..door.clone() }) {
        return None;
    }
    let behind = scene.room_beside(door, -1.0).map(|room| room.entity.clone());
    behind.or_else(|| (door.external && door.rooms[1].is_some()).then(|| Id::new("outside")))
}

fn is_over_drop(scene: &Scene, door: &Opening) -> bool {
    let lowest = door.sill() - LIMITS.door.drop;
    let has_floor = |side: f64| {
        let spot = Rect::of(approach(door, side)).centre();
        let landing = between(&[spot], lowest, door.sill() + STEP);
        let is_underfoot = |solid: &Solid| scene.surveyor.reaches(solid, landing);
        // The side of a stair is no landing, though its treads pass close by.
        let is_level = |floor: &Element| {
            floor.stair().is_none_or(|stair| {
                let is_near = |top: f64| (top - door.sill()).abs() <= STEP;
                stair.treads.is_empty()
                    || stair
                        .treads
                        .iter()
                        .any(|(ring, top)| is_near(*top) && Rect::of(ring.iter().copied()).contains(spot))
            })
        };
        scene.near(landing, UNDERFOOT).any(|floor| is_level(floor) && floor.solids().any(is_underfoot))
    };
    lowest > scene.setting.ground && !(has_floor(1.0) && has_floor(-1.0))
}
