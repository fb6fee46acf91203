//! `door-blocked`: something stands in a door's swing or in front of it, or it opens onto a drop.

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec2, Degrees, Prism, Rect, Segment, Solid};
use modeller_model::{Code, Element, Finding, Id, Kind, Opening};
use smallvec::SmallVec;

use super::{Findings, about};
use crate::repair::Repair;
use crate::scene::{Kinds, Scene};
use crate::tables::{LIMITS, Use};
use crate::words::named;

/// Metres over the sill that a leaf clears, and that a person steps over or onto.
const UNDERCUT: f64 = 0.1;
const STEP: f64 = 0.45;

const OBSTACLES: Kinds = Kinds::SOLID.without(&[Kind::Door, Kind::Window, Kind::Ceiling, Kind::CurtainWall]);
const UNDERFOOT: Kinds = Kinds::of(&[Kind::Slab, Kind::Roof, Kind::Stair, Kind::Ramp, Kind::Paving, Kind::Box]);

pub fn check(scene: &Scene, element: &Arc<Element>, found: &mut Findings) {
    let Some(door) = element.opening().filter(|door| door.height >= LIMITS.door.hatch) else { return };
    let blocked = |other: &Element, how: &str, hint: String| -> Finding {
        let message = format!("{} stands {how} {}", named(other), named(element));
        about(element, Code::DoorBlocked, message, hint).ids([element.id.clone(), other.id.clone()])
    };
    // An IFC file's hinge sides and gaps in its floors are too uncertain to judge.
    let is_declared = element.linked.is_none();
    if let Some(other) = [1.0, -1.0].into_iter().find_map(|side| in_approach(scene, door, side)) {
        found.advisories.push(blocked(other, "in front of", format!("move the door or `{}`", other.entity)));
    } else if let Some(other) = is_declared.then(|| in_swing(scene, door)).flatten() {
        let finding =
            blocked(other, "in the swing of", format!("change `into` or `hinge`, or move `{}`", other.entity));
        found.offer(&finding, other_way(scene, door).filter(|_| element.id == element.entity).map(Repair::OpenInto));
        found.advisories.push(finding);
    } else if is_declared && [1.0, -1.0].into_iter().any(|side| is_over_drop(scene, door, side)) {
        let message = format!("{} opens onto a drop", named(element));
        found.advisories.push(about(
            element,
            Code::DoorBlocked,
            message,
            "add a slab or stair there, or make it a window",
        ));
    }
}

/// The middle half of the door's width, from its face to the depth of the approach.
fn approach(door: &Opening, side: f64) -> [DVec2; 4] {
    let out = |distance: f64| door.centre.truncate() + door.facing * side * (door.depth / 2.0 + distance);
    Segment::new(out(LIMITS.door.intrusion), out(LIMITS.door.approach)).thickened(door.width / 2.0)
}

fn in_approach<'a>(scene: &Scene<'a>, door: &Opening, side: f64) -> Option<&'a Arc<Element>> {
    let is_walked_in =
        || scene.room_beside(door, side).and_then(|room| room.room()).is_none_or(|room| Use::of(room).is_walked_in());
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
    let turned = |along: DVec2| Opening { along, facing: -door.facing, ..door.clone() };
    if [door.along, -door.along].into_iter().any(|along| in_swing(scene, &turned(along)).is_some()) {
        return None;
    }
    let behind = scene.room_beside(door, -1.0).map(|room| room.entity.clone());
    behind.or_else(|| (door.external && door.rooms[1].is_some()).then(|| Id::new("outside")))
}

fn is_over_drop(scene: &Scene, door: &Opening, side: f64) -> bool {
    let lowest = door.sill() - LIMITS.door.drop;
    if lowest <= scene.setting.ground {
        return false;
    }
    let landing = between(&[Rect::of(approach(door, side)).centre()], lowest, door.sill() + STEP);
    !scene.near(landing, UNDERFOOT).any(|floor| floor.solids().any(|solid| scene.surveyor.reaches(solid, landing)))
}
