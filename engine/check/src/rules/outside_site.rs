//! `outside-site`: part of the building is outside the lot, or inside its setback.

use std::sync::Arc;

use modeller_geometry::{DVec2, Region};
use modeller_model::{Code, Element, Finding, Kind, metres};

use super::about;
use crate::overlap::TOUCH;
use crate::scene::Scene;
use crate::words::{counted, named};

/// Metres above the ground. Lower walls, like eaves and porches, may stand in a setback.
const GARDEN_WALL: f64 = 2.2;

pub struct Trespass {
    element: Arc<Element>,
    /// Otherwise it is only in the setback.
    is_off_the_lot: bool,
    distance: f64,
    at: DVec2,
}

pub fn check(scene: &Scene, element: &Arc<Element>) -> Option<Trespass> {
    let site = scene.setting.site.as_ref().filter(|_| !element.kind.is_landscape() && !element.parts.is_empty())?;
    let beyond = |region: &Region, is_off_the_lot: bool| {
        farthest_outside(element, region).map(|(distance, at)| Trespass {
            element: element.clone(),
            is_off_the_lot,
            distance,
            at,
        })
    };
    let is_tall = element.bounds.max.z > scene.setting.ground + GARDEN_WALL;
    // A garden wall may stand astride the boundary, mitred corners and all.
    let astride = element.wall().filter(|_| !is_tall).map_or(0.0, |wall| wall.thickness);
    let is_set_back = is_tall && matches!(element.kind, Kind::Wall | Kind::CurtainWall);
    let off_the_lot = beyond(&site.outline, true).filter(|trespass| trespass.distance > astride);
    off_the_lot.or_else(|| is_set_back.then(|| beyond(&site.buildable, false))?)
}

fn farthest_outside(element: &Element, region: &Region) -> Option<(f64, DVec2)> {
    let outside = |point: DVec2| region.polygons.iter().map(|polygon| -polygon.depth(point)).min_by(f64::total_cmp);
    let plan = element.bounds.plan();
    let clear = plan.size().length() / 2.0;
    if outside(plan.centre()).is_some_and(|distance| distance < -clear)
        || Region::from(plan).difference(region).is_empty()
    {
        return None;
    }
    let shadows: Vec<Region> = element.solids().map(|solid| solid.shadow()).collect();
    let excess = Region::unite(&shadows).difference(region);
    // Across a notch in the lot, every corner of the excess is on the boundary.
    let points = excess.polygons.iter().flat_map(|part| part.outer.iter().copied().chain([part.deepest_point()]));
    let farthest = points
        .map(|point| (past_nearest_line(region, point).unwrap_or(clear), point))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    farthest.filter(|(distance, _)| *distance > TOUCH)
}

/// Metres past the line of the nearest edge. At a corner that is how far to move, which the distance is not.
fn past_nearest_line(region: &Region, point: DVec2) -> Option<f64> {
    let least = region.edges().map(|edge| edge.distance(point)).min_by(f64::total_cmp)?;
    let nearest = region.edges().filter(|edge| edge.distance(point) <= least + TOUCH);
    nearest.map(|edge| edge.aside(point).abs()).max_by(f64::total_cmp)
}

/// A misplaced building is one fault, so there is one finding, on the worst element.
pub fn finding(trespasses: &[&Trespass]) -> Option<Finding> {
    let worst = trespasses
        .iter()
        .max_by(|a, b| a.is_off_the_lot.cmp(&b.is_off_the_lot).then(a.distance.total_cmp(&b.distance)))?;
    let place = if worst.is_off_the_lot { "outside the lot" } else { "into the setback" };
    let rest = match trespasses.len() - 1 {
        0 => String::new(),
        more => format!(", and {} over a line too", counted(more, "more element is", "more elements are")),
    };
    let message = format!("{} reaches {} {place}{rest}", named(&worst.element), metres(worst.distance));
    let others = trespasses.iter().map(|trespass| &trespass.element.id).filter(|&id| *id != worst.element.id);
    let finding =
        about(&worst.element, Code::OutsideSite, message, "move or shrink the building, or correct the `site`");
    let ids = [&worst.element.id].into_iter().chain(others).cloned();
    Some(finding.ids(ids).measured(worst.distance, 0.0).at(worst.at.extend(worst.element.bounds.centre().z)))
}
