//! `floating`: an element rests on nothing and hangs from nothing.

use std::sync::Arc;

use modeller_geometry::Aabb;
use modeller_model::{Code, Element, Kind, Linked, metres};
use rustc_hash::FxHashSet;

use super::{Findings, about};
use crate::overlap::TOUCH;
use crate::repair::Repair;
use crate::scene::{Kinds, Scene};
use crate::tables::LIMITS;
use crate::words::named;

/// Services hang on rods that nobody models, and so do ceilings.
const BEARING: Kinds = Kinds::SOLID.without(&[Kind::Duct, Kind::Pipe]);
const JUDGED: Kinds =
    BEARING.without(&[Kind::Marker, Kind::Ceiling, Kind::Door, Kind::Window, Kind::Other, Kind::Railing]);

/// Metres.
const SMALL: f64 = 0.5;

/// Of things that touch only each other, the lowest is reported.
pub fn check(scene: &Scene, element: &Arc<Element>, found: &mut Findings) {
    let bounds = element.bounds;
    if !is_judged(element) || is_grounded(scene, element) || is_held(scene, element) {
        return;
    }
    let ground = Some(scene.setting.ground).filter(|&ground| ground < bounds.min.z);
    let tops = scene.under(element, BEARING).map(|other| other.bounds.max.z);
    let gap = bounds.min.z - tops.chain(ground).fold(f64::NEG_INFINITY, f64::max);
    let message = format!("{} rests on nothing, {} above what is under it", named(element), metres(gap));
    let finding = about(element, Code::Floating, message, "lower it, or give it a wall or column to stand on");
    let finding = finding.measured(gap, LIMITS.bearing);
    let is_alone = element.id == element.entity && touching(scene, element, bounds).next().is_none();
    found.offer(&finding, (element.kind == Kind::Box && is_alone).then_some(Repair::Raise(-gap)));
    found.advisories.push(finding);
}

/// The part of a linked assembly, or a small linked thing, may hang on what another trade's file holds.
fn is_judged(element: &Element) -> bool {
    let is_whole = |linked: &Arc<Linked>| linked.assembly.is_none() && element.bounds.size().max_element() > SMALL;
    JUDGED.has(element.kind) && !element.parts.is_empty() && element.linked.as_ref().is_none_or(is_whole)
}

/// The earth holds whatever reaches it, but not loose things in a basement.
fn is_grounded(scene: &Scene, element: &Element) -> bool {
    let height = element.bounds.min.z - scene.setting.ground;
    let is_loose = matches!(element.kind, Kind::Box | Kind::Furniture);
    let is_in_basement = || height < -LIMITS.bearing && scene.under(element, Kinds::of(&[Kind::Slab])).next().is_some();
    height <= LIMITS.bearing && !(is_loose && is_in_basement())
}

/// Whether a chain of touching elements leads to something lower, or to another storey. That thing
/// answers for itself.
fn is_held(scene: &Scene, element: &Element) -> bool {
    let level = |element: &Element| (element.bounds.min.z / TOUCH).round() as i64;
    let is_lower = |other: &Element| (level(other), &other.id) < (level(element), &element.id);
    let answers = |other: &Element| other.storey != element.storey || is_lower(other) || is_grounded(scene, other);
    // Nearly everything stands directly on something, which needs no search.
    let base = Aabb { min: element.bounds.min, max: element.bounds.max.with_z(element.bounds.min.z) };
    if touching(scene, element, base).any(answers) {
        return true;
    }
    let (mut seen, mut pending) = (FxHashSet::from_iter([&element.id]), vec![element]);
    while let Some(next) = pending.pop() {
        for other in touching(scene, next, next.bounds) {
            if answers(other) {
                return true;
            }
            pending.extend(seen.insert(&other.id).then_some(other));
        }
    }
    false
}

/// The elements that may touch `element` within `part` of its bounds.
fn touching<'a>(scene: &'a Scene<'_>, element: &'a Element, part: Aabb) -> impl Iterator<Item = &'a Element> {
    let reach = part.grown(LIMITS.bearing);
    let reaches = |element: &Element, zone: Aabb| element.solids().any(|solid| scene.surveyor.reaches(solid, zone));
    scene.near(reach, BEARING).map(Arc::as_ref).filter(move |other| {
        let zone = reach.intersection(other.bounds.grown(LIMITS.bearing));
        other.id != element.id && reaches(other, zone) && reaches(element, zone)
    })
}
