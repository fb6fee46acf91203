//! `headroom`: a stair or room has too little height.

use std::sync::Arc;

use itertools::Itertools;
use modeller_geometry::{Aabb, DVec3};
use modeller_model::{Code, Element, Finding, Kind, Role, Stair, metres};

use super::about;
use crate::overlap::TOUCH;
use crate::scene::{Kinds, Scene};
use crate::tables::{LIMITS, Use, exceeds};
use crate::words::named;

/// Metres between the points tried along a line.
const STEP: f64 = 0.05;

/// Metres over the nosings below which a solid is part of the stair, or a clash.
const KNEE: f64 = 0.3;

/// Metres above the floor. Something lower than this is walked round, not under.
const CHEST: f64 = 1.2;

/// Metres from a wall within which nobody's head goes.
const SHOULDER: f64 = 0.45;

const OVERHEAD: Kinds =
    Kinds::SOLID.without(&[Kind::Railing, Kind::Door, Kind::Window, Kind::Paving, Kind::Planting, Kind::Marker]);

pub fn check(scene: &Scene, element: &Element) -> Option<Finding> {
    match element.kind {
        Kind::Stair | Kind::Ramp => over_stair(scene, element, element.stair()?),
        Kind::Room => in_room(element),
        Kind::Beam => element.member().and_then(|beam| under(scene, element, &beam.axis, beam.size.y)),
        Kind::Duct | Kind::Pipe => element.run().and_then(|run| under(scene, element, &run.path, run.size.y)),
        _ => None,
    }
}

fn points(from: DVec3, to: DVec3) -> impl Iterator<Item = DVec3> {
    let count = (from.distance(to) / STEP).ceil().clamp(1.0, 2_000.0);
    (0..count as usize).map(move |i| from.lerp(to, (i as f64 + 0.5) / count))
}

fn over_stair(scene: &Scene, element: &Element, stair: &Stair) -> Option<Finding> {
    let walk = Aabb::of(stair.walk.iter().copied());
    let above = Aabb { max: walk.max + DVec3::Z * LIMITS.headroom, ..walk };
    let mut lowest: Option<(f64, DVec3, &Arc<Element>)> = None;
    for other in scene.near(above, OVERHEAD).sorted_by_key(|other| &other.id) {
        for part in other.parts.iter().filter(|part| part.role != Role::Railing) {
            for point in stair.walk.windows(2).flat_map(|pair| points(pair[0], pair[1])) {
                let soffit = scene.surveyor.soffit(&part.solid, point + DVec3::Z * KNEE, LIMITS.headroom - KNEE);
                if let Some(height) =
                    soffit.map(|height| height + KNEE).filter(|&h| lowest.is_none_or(|(least, ..)| h < least))
                {
                    lowest = Some((height, point, other));
                }
            }
        }
    }
    let (height, at, other) = lowest.filter(|&(height, ..)| height < LIMITS.headroom - TOUCH)?;
    let message = format!("{} has {} of headroom under {}; {}", named(element), metres(height), named(other), least());
    let finding =
        about(element, Code::Headroom, message, format!("move the stair, or raise or cut back `{}`", other.entity));
    Some(finding.ids([element.id.clone(), other.id.clone()]).measured(height, LIMITS.headroom).at(at))
}

fn in_room(element: &Element) -> Option<Finding> {
    let height = element.bounds.size().z;
    (height > 0.0 && exceeds(LIMITS.headroom, height) && Use::of(element).is_walked_in()).then(|| {
        let message = format!("{} is {} high at most; {}", named(element), metres(height), least());
        about(element, Code::Headroom, message, "make the storey taller or raise the ceiling")
            .measured(height, LIMITS.headroom)
    })
}

/// A level beam or run that crosses a room at head height. Where the roof is lower still, that is expected.
fn under(scene: &Scene, element: &Element, line: &[DVec3], depth: f64) -> Option<Finding> {
    line.windows(2).filter(|pair| (pair[0].z - pair[1].z).abs() < TOUCH).find_map(|pair| {
        let underside = pair[0].z - depth / 2.0;
        let path = Aabb::of([pair[0].with_z(underside), pair[1].with_z(underside)]);
        scene.near(path, Kinds::of(&[Kind::Room])).sorted_by_key(|other| &other.id).find_map(|other| {
            let height = underside - other.bounds.min.z;
            let room = other
                .room()
                .filter(|_| height > CHEST && exceeds(LIMITS.headroom, height) && Use::of(other).is_walked_in())?;
            let is_inside = |point: DVec3| room.outline.polygons.iter().any(|p| p.depth(point.truncate()) > SHOULDER);
            let is_tall =
                |point: DVec3| scene.surveyor.holds(&room.space, point.with_z(other.bounds.min.z + LIMITS.headroom));
            let at = points(pair[0], pair[1]).find(|&point| is_inside(point) && is_tall(point))?;
            let message =
                format!("{} leaves {} of headroom in {}; {}", named(element), metres(height), named(other), least());
            let finding = about(element, Code::Headroom, message, "raise it, or run it along a wall");
            Some(finding.ids([element.id.clone(), other.id.clone()]).measured(height, LIMITS.headroom).at(at))
        })
    })
}

fn least() -> String {
    format!("the least is {}", metres(LIMITS.headroom))
}
