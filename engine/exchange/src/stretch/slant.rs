//! Keeps roof slopes, skew walls and sloping beams straight as they are stretched.
//!
//! Lengthening a slope makes it shallower. Whatever lies along it or ends on it, such as rafters, a
//! skylight or the top of a partition, is moved sideways onto the new slope.

use modeller_geometry::{Aabb, DVec3, Plane, Solid, triangle_normal};
use modeller_model::{Axis, Kind, Member};
use rustc_hash::FxHashMap;

use super::blocks::{Blocks, RUNS_ALONG, stretches};
use super::{Corner, Item, solids};
use crate::index::BoxIndex;
use crate::read::Give;

/// Metres from a slope within which things lie along it.
const REACH: f64 = 0.6;
/// Metres from a slope's face within which things end on it.
const TOUCH: f64 = 0.05;
/// Metres along the axis.
const SHORTEST: f64 = 1.0;
/// The cosine of the largest angle between faces that count as parallel.
const PARALLEL: f64 = 0.9999;
/// A solid with more slopes than this is curved.
const MOST_SLOPES: usize = 64;

/// Which way a slant swings.
#[derive(Clone, Copy, PartialEq)]
enum Swing {
    Upwards,
    Across,
}

impl Swing {
    const BOTH: [Self; 2] = [Self::Upwards, Self::Across];

    fn direction(self, axis: Axis) -> DVec3 {
        if self == Self::Upwards { DVec3::Z } else { axis.other().unit().extend(0.0) }
    }
}

struct Slant {
    plane: Plane,
    swing: Swing,
    /// From the plane to the faces of the beam that it runs through; zero for a face.
    half_depth: f64,
    bounds: Aabb,
    /// Its first and last corners along the axis, and where they are on it.
    ends: [(Corner, f64); 2],
    /// The longest slant that it lies along, which may be itself.
    leader: usize,
}

impl Slant {
    fn length(&self) -> f64 {
        self.ends[1].1 - self.ends[0].1
    }

    fn holds(&self, point: DVec3) -> bool {
        self.plane.height(point).abs() < REACH && self.bounds.grown(REACH).contains(point)
    }

    /// What touches it near an end belongs to the corner there, and keeps to its grid line.
    fn is_touched_midway(&self, bounds: Aabb, axis: Axis) -> bool {
        let (centre, radius) = (bounds.centre(), (bounds.size() / 2.0).dot(self.plane.normal.abs()));
        self.plane.height(centre).abs() < radius + self.half_depth + TOUCH
            && self.bounds.grown(TOUCH).meets(bounds)
            && (self.ends[0].1 + REACH..self.ends[1].1 - REACH).contains(&centre[axis as usize])
    }
}

/// The slant, if any, that a point follows for each [`Swing`].
type Followed = [Option<usize>; 2];

enum Ride {
    /// As the given point of it does.
    Whole(Followed, DVec3),
    /// For each point of each solid.
    Points(Vec<Vec<Followed>>),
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
            match (item.element.kind, item.element.member()) {
                (Kind::Roof | Kind::Slab | Kind::Wall | Kind::CurtainWall | Kind::Foundation, _)
                    if stretches(item, axis) =>
                {
                    slants.extend(
                        item.element.solids().enumerate().flat_map(|(i, solid)| of_faces(solid, place, i, axis)),
                    );
                }
                (_, Some(member)) if stretches(item, axis) => slants.extend(of_member(item, place, member, axis)),
                _ => {}
            }
        }
        slants.retain(|slant| slant.length() >= SHORTEST);
        slants.sort_by(|a, b| b.length().total_cmp(&a.length()));
        let index = BoxIndex::new(slants.iter().map(|slant| slant.bounds.grown(REACH)));
        for place in 0..slants.len() {
            let own = &slants[place];
            let middle = own.bounds.centre() - own.plane.normal * own.plane.height(own.bounds.centre());
            let leads =
                |other: &Slant| other.plane.normal.dot(own.plane.normal).abs() > PARALLEL && other.holds(middle);
            let longer = index.meeting(own.bounds).into_iter().find(|&other| other < place && leads(&slants[other]));
            slants[place].leader = longer.map_or(place, |longer| slants[longer].leader);
        }
        let mut found = Self { axis, slants, rides: FxHashMap::default() };
        let ride =
            |(place, item): (usize, &Item)| Some((place, found.ride(item, &index.meeting(item.element.bounds))?));
        found.rides = items.iter().enumerate().filter_map(ride).collect();
        found
    }

    /// Whether an item's points may each go their own way.
    pub fn bends(&self, item: usize) -> bool {
        matches!(self.rides.get(&item), Some(Ride::Points(_)))
    }

    /// How far a corner that was at `point` goes sideways, given how far any corner goes along the axis.
    pub(super) fn aside(&self, corner: Corner, point: DVec3, shift: &dyn Fn(Corner) -> f64) -> DVec3 {
        let (followed, point) = match self.rides.get(&corner.item) {
            None => return DVec3::ZERO,
            Some(Ride::Whole(followed, point)) => (followed, *point),
            Some(Ride::Points(points)) => (&points[corner.solid][corner.point], point),
        };
        let swung = |&slant: &usize| {
            let slant = &self.slants[self.slants[slant].leader];
            let [(first, start), (last, _)] = slant.ends;
            let longer = shift(last) - shift(first);
            if longer == 0.0 || slant.length() + longer < 0.1 {
                return DVec3::ZERO;
            }
            let along = point[self.axis as usize] - start;
            let equivalent = (along + shift(corner) - shift(first)) * slant.length() / (slant.length() + longer);
            let (normal, sideways) = (slant.plane.normal, slant.swing.direction(self.axis));
            sideways * (along - equivalent) * normal[self.axis as usize] / normal.dot(sideways)
        };
        followed.iter().flatten().map(swung).sum()
    }

    /// For each swing, the longest of the slants that are `near` that fits.
    fn first(&self, near: &[usize], fits: impl Fn(&Slant) -> bool) -> Followed {
        Swing::BOTH.map(|swing| near.iter().copied().find(|&i| self.slants[i].swing == swing && fits(&self.slants[i])))
    }

    fn ride(&self, item: &Item, near: &[usize]) -> Option<Ride> {
        let element = &*item.element;
        if near.is_empty() {
            return None;
        }
        if item.give == Give::Rigid {
            let lies_along = |slant: &Slant| match element.kind {
                Kind::Door | Kind::Window | Kind::Opening => {
                    let is_square =
                        element.opening().is_none_or(|o| o.facing.dot(slant.plane.normal.truncate()).abs() > 0.99);
                    is_square && slant.half_depth == 0.0 && slant.holds(element.bounds.centre())
                }
                _ => item.tie.is_none() && self.abuts(slant, element.bounds),
            };
            let followed = self.first(near, lies_along);
            return (followed != [None; 2]).then_some(Ride::Whole(followed, element.bounds.centre()));
        }
        let points = match element.member() {
            Some(member) => self.member_rides(item, member, near),
            None => self.face_rides(item, near),
        };
        points.iter().flatten().any(|followed| *followed != [None; 2]).then_some(Ride::Points(points))
    }

    /// Whether something small stands against an upright slant.
    fn abuts(&self, slant: &Slant, bounds: Aabb) -> bool {
        slant.swing == Swing::Across
            && bounds.size()[self.axis as usize] < 3.0
            && slant.is_touched_midway(bounds, self.axis)
    }

    /// Each half of a beam goes as its end does, so that its section is kept.
    fn member_rides(&self, item: &Item, member: &Member, near: &[usize]) -> Vec<Vec<Followed>> {
        let direction = (member.axis[1] - member.axis[0]).normalize_or_zero();
        let runs_along = direction[self.axis as usize].abs() > 0.3;
        let ends = member.axis.map(|end| {
            let tip = Aabb::of([end]).grown(member.size.max_element() / 2.0);
            self.first(near, |slant| match (direction.dot(slant.plane.normal).abs() < 0.015, runs_along) {
                (true, true) => slant.holds(end),
                (true, false) => slant.plane.normal.z.abs() > 0.7 && slant.is_touched_midway(tip, self.axis),
                (false, _) => !runs_along && self.abuts(slant, tip),
            })
        });
        let middle = member.axis[0].midpoint(member.axis[1]);
        let of_solid = |solid: &Solid| {
            let half = |&point: &DVec3| ends[usize::from((point + solid.offset() - middle).dot(direction) > 0.0)];
            solid.shape().mesh().positions.iter().map(half).collect()
        };
        solids(&item.element).map(of_solid).collect()
    }

    /// Faces follow the slants that they are parallel to, and ends those that they stand against.
    fn face_rides(&self, item: &Item, near: &[usize]) -> Vec<Vec<Followed>> {
        let is_skew = near.iter().any(|&slant| self.slants[slant].swing == Swing::Across);
        let blocks = is_skew.then(|| Blocks::of(item, self.axis.other(), f64::INFINITY));
        let of_blocks: Vec<Followed> = blocks
            .iter()
            .flat_map(|b| &b.bounds)
            .map(|&bounds| self.first(near, |slant| self.abuts(slant, bounds)))
            .collect();
        let of_solid = |(index, solid): (usize, &Solid)| {
            let mut rides: Vec<Followed> = vec![[None; 2]; solid.shape().mesh().positions.len()];
            for (corners, points) in solid.triangles().zip(&solid.shape().mesh().triangles) {
                let normal = triangle_normal(corners);
                for &place in near.iter().filter(|&&slant| self.slants[slant].plane.normal.dot(normal).abs() > PARALLEL)
                {
                    let slant = &self.slants[place];
                    for (_, &point) in corners.iter().zip(points).filter(|(corner, _)| slant.holds(**corner)) {
                        let ride = &mut rides[point as usize][slant.swing as usize];
                        *ride = Some(ride.map_or(place, |other| other.min(place)));
                    }
                }
            }
            for (blocks, (point, ride)) in blocks.iter().cycle().zip(rides.iter_mut().enumerate()) {
                let block = blocks.of_point.get(index).map_or(0, |blocks| blocks[point]);
                ride[1] = ride[1].or(of_blocks[block][1]);
            }
            rides
        };
        solids(&item.element).enumerate().map(of_solid).collect()
    }
}

fn extended([first, last]: [(Corner, f64); 2], end: (Corner, f64)) -> [(Corner, f64); 2] {
    [if end.1 < first.1 { end } else { first }, if end.1 > last.1 { end } else { last }]
}

/// The planes through a beam's axis that hold its climb and its skew.
fn of_member(item: &Item, place: usize, member: &Member, axis: Axis) -> Vec<Slant> {
    let direction = (member.axis[1] - member.axis[0]).normalize_or_zero();
    let slant = |swing: Swing| {
        let sideways = swing.direction(axis);
        let normal = (sideways * direction[axis as usize] - axis.unit().extend(0.0) * direction.dot(sideways))
            .try_normalize()?;
        if normal[axis as usize].abs() <= RUNS_ALONG || normal.dot(sideways).abs() < 0.3 {
            return None;
        }
        let mut corners = item.element.solids().enumerate().flat_map(|(index, solid)| {
            let end = move |(point, at): (usize, &DVec3)| {
                (Corner { item: place, solid: index, point }, (at + solid.offset())[axis as usize])
            };
            solid.shape().mesh().positions.iter().enumerate().map(end)
        });
        let first = corners.next()?;
        let (ends, half_depth) = (corners.fold([first; 2], extended), member.size[1 - swing as usize] / 2.0);
        Some(Slant {
            plane: Plane::through(member.axis[0], normal),
            swing,
            half_depth,
            bounds: item.element.bounds,
            ends,
            leader: 0,
        })
    };
    Swing::BOTH.into_iter().filter_map(slant).collect()
}

fn of_faces(solid: &Solid, item: usize, index: usize, axis: Axis) -> Vec<Slant> {
    let mut slants: Vec<Slant> = Vec::new();
    for (corners, points) in solid.triangles().zip(&solid.shape().mesh().triangles) {
        let normal = triangle_normal(corners);
        let swing = if normal.z.abs() > 0.1 { Swing::Upwards } else { Swing::Across };
        let is_sliver = (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() < 0.01;
        let facing = if swing == Swing::Upwards { normal.z } else { normal.dot(swing.direction(axis)).abs() };
        if is_sliver || normal[axis as usize].abs() <= RUNS_ALONG || facing < 0.3 {
            continue;
        }
        let end = |i: usize| (Corner { item, solid: index, point: points[i] as usize }, corners[i][axis as usize]);
        let holds =
            |slant: &Slant| slant.plane.normal.dot(normal) > PARALLEL && slant.plane.height(corners[0]).abs() < 0.005;
        let place = slants.iter().position(holds).unwrap_or(slants.len());
        if place == MOST_SLOPES {
            return Vec::new();
        } else if place == slants.len() {
            let plane = Plane::through(corners[0], normal);
            slants.push(Slant { plane, swing, half_depth: 0.0, bounds: Aabb::EMPTY, ends: [end(0); 2], leader: 0 });
        }
        let slant = &mut slants[place];
        slant.bounds = slant.bounds.union(Aabb::of(corners));
        slant.ends = (0..3).map(end).fold(slant.ends, extended);
    }
    slants
}
