//! `clash`: two solids overlap, and it is not a joint.

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec3, Solid};
use modeller_model::{Code, Element, Finding, Fix, Id, Kind, metres};
use rustc_hash::FxHashMap;

use super::Findings;
use super::joint::{is_joint, is_lap};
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

fn fault(scene: &Scene, [a, b]: [&Arc<Element>; 2], join: Join, overlap: &Overlap) -> Option<Fault> {
    if is_twin(a, b) && overlap.volume > 0.9 * a.volume().max(b.volume()) {
        Some(Fault::Duplicate)
    } else if is_joint(scene, a, b, join) || is_lap(a, b, join, overlap) {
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
