//! Keeps roof slopes and skew walls flat as they are stretched.
//!
//! Lengthening a slope makes it shallower. Whatever lies along it, such as rafters, a skylight or the
//! top of a partition, is moved sideways onto the new slope.

use modeller_geometry::{Aabb, DVec3, Plane, Solid, triangle_normal};
use modeller_model::{Axis, Kind};
use rustc_hash::FxHashMap;

use super::blocks::{RUNS_ALONG, stretches};
use super::{Corner, Item, solids};
use crate::index::BoxIndex;
use crate::read::Give;

/// Metres from a slope within which things lie along it.
const REACH: f64 = 0.6;
/// Metres along the axis.
const SHORTEST: f64 = 1.0;
/// The cosine of the largest angle between faces that count as parallel.
const PARALLEL: f64 = 0.9999;
/// A solid with more slopes than this is curved.
const MOST_SLOPES: usize = 64;

struct Slant {
    plane: Plane,
    bounds: Aabb,
    /// Its first and last corners along the axis, and where they are on it.
    ends: [(Corner, f64); 2],
}

enum Ride {
    Whole(usize),
    /// The slant, if any, of each point of each solid.
    Points(Vec<Vec<Option<usize>>>),
}

pub struct Slants {
    axis: Axis,
    slants: Vec<Slant>,
    rides: FxHashMap<usize, Ride>,
}

impl Slants {
    pub fn find(items: &[Item], axis: Axis) -> Self {
        let mut slants = Vec::new();
        for (place, item) in items.iter().enumerate() {
            let kind = item.element.kind;
            if matches!(kind, Kind::Roof | Kind::Slab | Kind::Wall | Kind::CurtainWall) && stretches(item, axis) {
                let found =
                    item.element.solids().enumerate().flat_map(|(index, solid)| slants_of(solid, place, index, axis));
                slants.extend(found);
            }
        }
        let length = |slant: &Slant| slant.ends[1].1 - slant.ends[0].1;
        slants.retain(|slant| length(slant) >= SHORTEST);
        slants.sort_by(|a, b| length(b).total_cmp(&length(a)));
        let index = BoxIndex::new(slants.iter().map(|slant| slant.bounds.grown(REACH)));
        let ride =
            |(place, item): (usize, &Item)| Some((place, ride(item, &slants, &index.meeting(item.element.bounds))?));
        Self { axis, rides: items.iter().enumerate().filter_map(ride).collect(), slants }
    }

    /// Whether an item's points may each go their own way.
    pub fn bends(&self, item: usize) -> bool {
        matches!(self.rides.get(&item), Some(Ride::Points(_)))
    }

    /// How far a corner that was at `point` goes sideways, given how far any corner goes along the axis.
    pub(super) fn aside(&self, corner: Corner, point: DVec3, shift: &dyn Fn(Corner) -> f64) -> Option<DVec3> {
        let slant = match self.rides.get(&corner.item)? {
            Ride::Whole(slant) => &self.slants[*slant],
            Ride::Points(points) => &self.slants[points[corner.solid][corner.point]?],
        };
        let [(first, start), (last, end)] = slant.ends;
        let longer = shift(last) - shift(first);
        if longer == 0.0 || end - start + longer < 0.1 {
            return None;
        }
        let along = point[self.axis as usize] - start;
        let equivalent = (along + shift(corner) - shift(first)) * (end - start) / (end - start + longer);
        let (normal, sideways) = (slant.plane.normal, sideways(slant.plane.normal, self.axis));
        Some(sideways * (along - equivalent) * normal[self.axis as usize] / normal.dot(sideways))
    }
}

/// Up for a slope, and across the axis for an upright face.
fn sideways(normal: DVec3, axis: Axis) -> DVec3 {
    if normal.z.abs() > 0.1 { DVec3::Z } else { axis.other().unit().extend(0.0) }
}

fn slants_of(solid: &Solid, item: usize, index: usize, axis: Axis) -> Vec<Slant> {
    let mut slants: Vec<Slant> = Vec::new();
    for (corners, points) in solid.triangles().zip(&solid.shape().mesh().triangles) {
        let normal = triangle_normal(corners);
        let is_sliver = (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() < 0.01;
        if is_sliver || normal[axis as usize].abs() <= RUNS_ALONG || normal.dot(sideways(normal, axis)) < 0.3 {
            continue;
        }
        let end = |i: usize| (Corner { item, solid: index, point: points[i] as usize }, corners[i][axis as usize]);
        let holds =
            |slant: &Slant| slant.plane.normal.dot(normal) > PARALLEL && slant.plane.height(corners[0]).abs() < 0.005;
        let place = slants.iter().position(holds).unwrap_or(slants.len());
        if place == MOST_SLOPES {
            return Vec::new();
        } else if place == slants.len() {
            slants.push(Slant { plane: Plane::through(corners[0], normal), bounds: Aabb::EMPTY, ends: [end(0); 2] });
        }
        let slant = &mut slants[place];
        slant.bounds = slant.bounds.union(Aabb::of(corners));
        for end in (0..3).map(end) {
            let [first, last] = slant.ends;
            slant.ends = [if end.1 < first.1 { end } else { first }, if end.1 > last.1 { end } else { last }];
        }
    }
    slants
}

/// How an item lies along any of the slants that are `near` it, the longest first.
fn ride(item: &Item, slants: &[Slant], near: &[usize]) -> Option<Ride> {
    let element = &*item.element;
    let holds = |slant: &Slant, point: DVec3| {
        slant.plane.height(point).abs() < REACH && slant.bounds.grown(REACH).contains(point)
    };
    if near.is_empty() {
        return None;
    }
    if item.give != Give::Rigid {
        let of_solid = |solid: &Solid| {
            let mut rides = vec![None; solid.shape().mesh().positions.len()];
            for (corners, points) in solid.triangles().zip(&solid.shape().mesh().triangles) {
                let normal = triangle_normal(corners);
                for &slant in near.iter().filter(|&&slant| slants[slant].plane.normal.dot(normal).abs() > PARALLEL) {
                    for (_, &point) in corners.iter().zip(points).filter(|(corner, _)| holds(&slants[slant], **corner))
                    {
                        let ride: &mut Option<usize> = &mut rides[point as usize];
                        *ride = Some(ride.map_or(slant, |other| other.min(slant)));
                    }
                }
            }
            rides
        };
        let points: Vec<Vec<Option<usize>>> = solids(element).map(of_solid).collect();
        return points.iter().flatten().any(Option::is_some).then_some(Ride::Points(points));
    }
    let is_set_in = matches!(element.kind, Kind::Door | Kind::Window | Kind::Opening);
    let lies_along = |slant: &Slant| {
        let set_square =
            element.opening().is_none_or(|opening| opening.facing.dot(slant.plane.normal.truncate()).abs() > 0.99);
        is_set_in && set_square && holds(slant, element.bounds.centre())
    };
    near.iter().copied().find(|&slant| lies_along(&slants[slant])).map(Ride::Whole)
}
