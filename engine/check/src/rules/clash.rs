//! `clash`: two solids overlap, and it is not a joint.

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec2, DVec3, Prism, Segment, Slope, Solid};
use modeller_model::{Code, Element, Finding, Fix, Id, Kind, Run, metres};
use rustc_hash::FxHashMap;

use super::Findings;
use crate::joins::{JOINS, Join};
use crate::not_checked::Skip;
use crate::overlap::{Meeting, Overlap, TOUCH};
use crate::repair::Repair;
use crate::scene::{Kinds, Scene};
use crate::tables::LIMITS;
use crate::words::named;

/// An element with more larger neighbours than this is passed over, and one is reported against at
/// most this many. Only a heap of solids in one place comes near either.
pub const MOST_RIVALS: usize = 500;
pub const MOST_CLASHES: usize = 16;

/// Metres by which the bounds of duplicates may differ.
const SAME_PLACE: f64 = 0.005;

/// The sine of 2°. Axes that differ by less are parallel.
const PARALLEL: f64 = 0.035;

/// The least share of the smaller of two linked sections that must be in the other. Less is a lap, as
/// of decking, or a cleat along a flange.
const SHARE: f64 = 0.25;

/// Metres. A linked slab that is narrower than this is a footing or a landing, and one that is taller is a ramp.
const NARROWEST_FLOOR: f64 = 2.0;
const TALLEST_FLOOR: f64 = 0.8;

/// A thing this many times longer than it is wide or deep is a joist, stud or bar.
const SLENDER: f64 = 4.0;

/// Metres at each end of a stair where it bears on something.
const STAIR_BEARING: f64 = 0.35;

/// What an opening or stair that does not fit runs into.
const FABRIC: Kinds = Kinds::of(&[Kind::Wall, Kind::CurtainWall, Kind::Slab, Kind::Roof, Kind::Column, Kind::Beam]);

pub struct Clash {
    pub finding: Finding,
    /// The one that an author would move comes first.
    pub pair: [Arc<Element>; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Duplicate,
    Deep,
    Through,
    Alongside,
}

/// Judges `element` against the larger elements round it, so that each pair is judged once.
pub fn check(scene: &Scene, element: &Arc<Element>, found: &mut Findings) {
    if element.parts.is_empty() {
        return;
    }
    if !element.solids().all(Solid::is_closed) {
        found.skipped.push((Skip::OpenMesh, element.id.clone()));
    }
    let larger = neighbours(scene, element).filter(|(other, _)| is_larger(other, element));
    let rivals = larger.filter(|&(other, join)| is_twin(element, other) || !is_joint(scene, element, other, join));
    let mut rivals: Vec<_> = rivals.take(MOST_RIVALS + 1).collect();
    if rivals.len() > MOST_RIVALS {
        return found.skipped.push((Skip::Crowded, element.id.clone()));
    }
    rivals.sort_unstable_by_key(|(other, _)| &other.id);
    for (other, join) in rivals {
        if found.clashes.len() == MOST_CLASHES {
            return found.skipped.push((Skip::Crowded, element.id.clone()));
        }
        let pair = if blame(element) < blame(other) { [other, element] } else { [element, other] };
        match scene.surveyor.meeting(pair[0].solids(), pair[1].solids()) {
            Meeting::Apart => {}
            Meeting::TooIntricate => found.skipped.push((Skip::Intricate, element.id.clone())),
            Meeting::Overlapping(overlap) => {
                let Some(fault) = fault(scene, pair, join, &overlap) else { continue };
                let finding = finding(pair, fault, &overlap);
                found.offer(&finding, duck(scene, pair));
                found.clashes.push(Clash { finding, pair: pair.map(Arc::clone) });
            }
        }
    }
}

/// The elements whose bounds reach into this one's, itself included, with the terms on which they may.
fn neighbours<'a>(scene: &Scene<'a>, element: &Element) -> impl Iterator<Item = (&'a Arc<Element>, Join)> + use<'a> {
    let (class, linked) = (JOINS.class_of(element), usize::from(element.linked.is_some()));
    let near = scene.classed_near(core(element.bounds), Kinds::SOLID);
    near.map(move |(other, theirs)| (other, JOINS.terms(class, theirs, linked + usize::from(other.linked.is_some()))))
}

/// Lowers a duct or pipe under the beam that it runs through, if it then meets nothing else.
fn duck(scene: &Scene, [run, beam]: [&Arc<Element>; 2]) -> Option<Repair> {
    const CLEARANCE: f64 = 0.025;
    let by = beam.bounds.min.z - CLEARANCE - run.bounds.max.z;
    if run.run().is_none() || beam.kind != Kind::Beam || run.id != run.entity || by < -1.0 {
        return None;
    }
    let lowered = run.moved(DVec3::Z * by);
    let mut rivals = neighbours(scene, &lowered)
        .filter(|&(other, join)| other.id != run.id && !is_joint(scene, &lowered, other, join));
    rivals
        .all(|(other, _)| scene.surveyor.meeting(lowered.solids(), other.solids()) == Meeting::Apart)
        .then_some(Repair::Raise(by))
}

/// The bounds, less what only touches.
fn core(bounds: Aabb) -> Aabb {
    let margin = (bounds.size() / 2.0).min(DVec3::splat(TOUCH));
    Aabb { min: bounds.min + margin, max: (bounds.max - margin).max(bounds.min + margin) }
}

fn is_larger(a: &Element, b: &Element) -> bool {
    let size = |element: &Element| element.bounds.size().length_squared();
    size(a).total_cmp(&size(b)).then_with(|| b.id.cmp(&a.id)).is_gt()
}

/// The greater of a pair is the one that an author would move: declared rather than linked, loose
/// rather than fabric, and on a line of its own.
fn blame(element: &Element) -> impl Ord + '_ {
    (element.linked.is_none(), element.kind, element.id == element.entity, &element.id)
}

/// Whether they may be duplicates, by their kinds and bounds.
fn is_twin(a: &Element, b: &Element) -> bool {
    a.kind == b.kind
        && a.bounds.min.abs_diff_eq(b.bounds.min, SAME_PLACE)
        && a.bounds.max.abs_diff_eq(b.bounds.max, SAME_PLACE)
}

/// Whether any overlap of the two is designed, as far as can be told without measuring it.
fn is_joint(scene: &Scene, a: &Element, b: &Element, join: Join) -> bool {
    let hosts =
        |wall: &Element, filling: &Element| filling.opening().is_some_and(|o| o.host.as_ref() == Some(&wall.id));
    let by_table = || match join {
        Join::Never => false,
        Join::Always | Join::Declared => true,
        Join::UnlessParallel => !run_together(a, b),
        Join::UnlessBroad => {
            a.bounds.intersection(b.bounds).plan().size().min_element() <= LIMITS.clash.lap
                || !is_floor(a)
                || !is_floor(b)
        }
        Join::UnlessInTheWay => !is_in_the_way(scene, a, b) && !is_in_the_way(scene, b, a),
        Join::BuiltIn => is_slender(unclassed(a, b)),
        Join::OneSystem => match (a.run(), b.run()) {
            (Some(mine), Some(theirs)) if a.linked.is_none() || b.linked.is_none() => {
                mine.system == theirs.system && !run_abreast(mine, theirs)
            }
            // A linked fitting often names no system.
            (Some(mine), Some(theirs)) => {
                mine.system == theirs.system || mine.system.is_empty() || theirs.system.is_empty()
            }
            _ => true,
        },
    };
    hosts(a, b) || hosts(b, a) || are_assembled(a, b) || by_table()
}

/// Of a pair that may join as [`Join::BuiltIn`], the one that is not fabric.
fn unclassed<'a>(a: &'a Element, b: &'a Element) -> &'a Element {
    if a.kind == Kind::Other { a } else { b }
}

/// Whether it lies close along the line between two of its farthest corners, at whatever angle.
fn is_slender(element: &Element) -> bool {
    let corners = element.triangles().flatten();
    let farthest = |from: DVec3| {
        corners.clone().max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from))).unwrap_or(from)
    };
    let start = farthest(element.bounds.centre());
    let (direction, length) = (farthest(start) - start).normalize_and_length();
    corners.clone().all(|corner| SLENDER * (corner - start).cross(direction).length() < length)
}

fn is_floor(slab: &Element) -> bool {
    let size = slab.bounds.size();
    slab.linked.is_none()
        || (size.z < TALLEST_FLOOR && slab.volume() > NARROWEST_FLOOR * size.z * size.truncate().length())
}

fn are_assembled(a: &Element, b: &Element) -> bool {
    let (Some(mine), Some(theirs)) = (&a.linked, &b.linked) else { return false };
    mine.assembly.as_ref().unwrap_or(&a.id) == theirs.assembly.as_ref().unwrap_or(&b.id)
}

/// A wall's or member's centre line and greatest thickness.
fn axis(element: &Element) -> Option<([DVec3; 2], f64)> {
    let of_wall = element.wall().map(|wall| ([wall.line.from.extend(0.0), wall.line.to.extend(0.0)], wall.thickness));
    of_wall.or_else(|| element.member().map(|member| (member.axis, member.size.max_element())))
}

fn run_together(a: &Element, b: &Element) -> bool {
    let (Some((mine, thickness)), Some((theirs, their_thickness))) = (axis(a), axis(b)) else { return false };
    // The compiler trims its joints, but linked parts lap at theirs.
    let joint = if a.linked.is_some() && b.linked.is_some() { thickness.max(their_thickness) } else { 0.0 };
    alongside(mine, theirs) > joint + LIMITS.clash.depth
}

/// Metres for which two lines are parallel and abreast.
fn alongside(mine: [DVec3; 2], theirs: [DVec3; 2]) -> f64 {
    let (direction, length) = (mine[1] - mine[0]).normalize_and_length();
    let [start, end] = theirs.map(|point| (point - mine[0]).dot(direction));
    let is_parallel = direction.cross((theirs[1] - theirs[0]).normalize_or_zero()).length() < PARALLEL;
    if is_parallel { start.max(end).min(length) - start.min(end).max(0.0) } else { 0.0 }
}

/// Whether two runs overlap side by side. A branch that lies within its trunk has joined it.
fn run_abreast(a: &Run, b: &Run) -> bool {
    let pieces = |run: &Run| run.path.windows(2).map(|pair| [pair[0], pair[1]]).collect::<Vec<_>>();
    let (touching, nested) = ((a.size + b.size) / 2.0, (a.size - b.size).abs() / 2.0);
    itertools::iproduct!(pieces(a), pieces(b)).any(|(mine, theirs)| {
        let gap = (theirs[0] - mine[0]).reject_from(mine[1] - mine[0]);
        let gap = DVec2::new(gap.truncate().length(), gap.z.abs());
        alongside(mine, theirs) > 2.0 * touching.max_element()
            && gap.cmplt(touching - LIMITS.clash.depth).all()
            && gap.x > nested.x + LIMITS.clash.depth
    })
}

/// Whether `other` takes up the middle half of a flight's width, just over its nosings.
fn is_in_the_way(scene: &Scene, flight: &Element, other: &Element) -> bool {
    let Some(stair) = flight.stair() else { return false };
    let lines = stair.walk.windows(2).map(|pair| (Segment::new(pair[0].truncate(), pair[1].truncate()), pair));
    let (total, mut passed) = (lines.clone().map(|(line, _)| line.length()).sum::<f64>(), 0.0);
    let mut strips = Vec::new();
    for (line, ends) in lines {
        let (from, to) = ((STAIR_BEARING - passed).max(0.0), (total - STAIR_BEARING - passed).min(line.length()));
        passed += line.length();
        if to > from + TOUCH {
            let nosings = Slope::through(ends[0], line.direction() * (ends[1].z - ends[0].z) / line.length());
            let ring = Segment::new(line.at(from), line.at(to)).thickened(stair.width / 2.0);
            strips.extend(Prism::new(&ring, nosings.raised(-stair.riser / 2.0), nosings.raised(0.2)));
        }
    }
    scene.surveyor.enters(&Solid::from_prisms(strips), other.solids())
}

fn fault(scene: &Scene, [a, b]: [&Arc<Element>; 2], join: Join, overlap: &Overlap) -> Option<Fault> {
    let is_lap = || match join {
        Join::UnlessBroad => overlap.breadth <= LIMITS.clash.lap,
        Join::UnlessParallel if a.linked.is_some() && overlap.depth <= LIMITS.clash.deepest_allowed() => {
            overlap.volume < SHARE * a.volume().min(b.volume())
        }
        Join::BuiltIn => overlap.volume > unclassed(a, b).volume() / 2.0,
        _ => false,
    };
    if is_twin(a, b) && overlap.volume > 0.9 * a.volume().max(b.volume()) {
        Some(Fault::Duplicate)
    } else if is_joint(scene, a, b, join) || is_lap() {
        None
    } else if overlap.depth > LIMITS.clash.deepest_allowed() {
        Some(Fault::Deep)
    } else if overlap.passes_through {
        Some(Fault::Through)
    } else {
        (join == Join::UnlessParallel && a.member().is_some() && overlap.shares_a_sheet).then_some(Fault::Alongside)
    }
}

fn finding([culprit, other]: [&Arc<Element>; 2], fault: Fault, overlap: &Overlap) -> Finding {
    let (this, that, depth) = (named(culprit), named(other), metres(overlap.depth));
    let message = match fault {
        Fault::Duplicate => format!("{this} duplicates {that}, so they overlap by {depth}"),
        Fault::Deep => format!("{this} overlaps {that} by {depth}; the limit is {}", metres(LIMITS.clash.depth)),
        Fault::Through => format!("{this} and {that} pass right through each other, where one is {depth} thick"),
        Fault::Alongside => format!("{this} runs inside {that}, sharing a thickness of {depth}"),
    };
    let pierces =
        culprit.bounds.min.z < other.bounds.min.z - TOUCH && culprit.bounds.max.z > other.bounds.max.z - TOUCH;
    let hint = match fault {
        _ if culprit.linked.is_some() => "correct it in the program that wrote the IFC file".to_owned(),
        Fault::Duplicate => "remove one of them".to_owned(),
        _ if culprit.run().is_some() => {
            format!("change the `z`, `path` or `size` of `{}` so that it passes clear", culprit.entity)
        }
        _ if other.kind == Kind::Slab && other.linked.is_none() && pierces => {
            format!("cut a `void` on storey `{}` where it passes, or resize `{}`", other.storey, culprit.entity)
        }
        _ => format!("move or resize `{}` so that they only touch", culprit.entity),
    };
    // Only an entity that makes nothing else can be removed without a thought.
    let spare = [culprit, other].into_iter().find(|element| element.id == element.entity && element.linked.is_none());
    let spare = spare.filter(|_| fault == Fault::Duplicate);
    let finding = Finding::new(Code::Clash, &culprit.entity, message, hint)
        .ids([culprit.id.clone(), other.id.clone()])
        .measured(overlap.depth, LIMITS.clash.depth)
        .at(overlap.at)
        .fix(spare.map(|element| Fix { put: Vec::new(), remove: vec![element.entity.to_string()] }));
    // A thin solid that passes through is under the limit, and still worse the thicker it is.
    Finding { excess: overlap.depth, ..finding }
}

/// The building's own blocking findings, by what they name. One cause gives one finding, so a clash
/// that follows from one of them is not reported.
pub struct Causes<'a>(FxHashMap<&'a Id, Vec<&'a Finding>>);

impl<'a> Causes<'a> {
    pub fn new(findings: &'a [Finding]) -> Self {
        let mut by_id: FxHashMap<&Id, Vec<&Finding>> = FxHashMap::default();
        for finding in findings.iter().filter(|finding| finding.is_blocking()) {
            finding.ids.iter().for_each(|id| by_id.entry(id).or_default().push(finding));
        }
        Self(by_id)
    }

    pub fn name(&self, id: &Id) -> bool {
        self.0.contains_key(id)
    }

    pub fn explain(&self, clash: &Clash) -> bool {
        let [a, b] = &clash.pair;
        [(a, b), (b, a)].into_iter().any(|(one, other)| {
            let mut causes = [&one.id, &one.entity].into_iter().filter_map(|id| self.0.get(id)).flatten();
            causes.any(|cause| match cause.code {
                Code::OpeningOutsideWall | Code::StairDoesNotFit if !FABRIC.has(one.kind) => FABRIC.has(other.kind),
                Code::RoomsOverlap if one.kind == Kind::Wall && other.kind == Kind::Wall => true,
                _ => one.entity != other.entity && (cause.ids.contains(&other.id) || cause.ids.contains(&other.entity)),
            })
        })
    }
}
