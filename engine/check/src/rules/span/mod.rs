//! `span-over-limit`: a beam goes too far between its supports.
//!
//! A storey's pass finds what each beam touches. Most beams stand on columns and walls alone and are
//! settled there. The rest are settled over the whole building, strongest first, so that a beam is
//! never held up by one that it carries.

mod settle;
mod splice;
mod support;

use std::sync::Arc;

use modeller_geometry::{Aabb, Segment, dvec2};
use modeller_model::{Code, Element, Finding, Id, Kind, Member, Structural, metres, word};
use smallvec::SmallVec;

pub use self::settle::settle;
use self::support::{contact, less_openings, support};
use super::Findings;
use crate::not_checked::Skip;
use crate::scene::{Kinds, Scene};
use crate::stop::RESOLUTION;
use crate::tables::{LIMITS, exceeds};
use crate::words::{listed, named};

/// Metres. Supports closer together than this are one.
const TOGETHER: f64 = 0.35;

/// Metres of depth.
const PANEL: f64 = 2.0;

/// Stands between the two ends' ids in a span's identity.
const BETWEEN: char = '\n';

/// Where something is under a beam, in metres along the beam's plan. Most are a single point.
#[derive(Clone)]
struct Support {
    from: f64,
    to: f64,
    by: Id,
    bearer: Bearer,
}

/// Of several supports in one place, the first in this order gives the span its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearer {
    Post,
    Wall,
    Beam,
}

/// Another beam that may hold this one up.
#[derive(Clone)]
struct Contact {
    support: Support,
    meets: Meets,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meets {
    /// This beam crosses it, lies on it or ends against it.
    Bearing,
    /// It ends against this beam's side, so more likely hangs from it.
    Hanging,
    EndToEnd,
}

/// One element, or several that are spliced in a line.
#[derive(Clone)]
pub struct Beam {
    pieces: Vec<Piece>,
    line: Segment,
    supports: Vec<Support>,
    contacts: Vec<Contact>,
}

#[derive(Clone)]
struct Piece {
    element: Arc<Element>,
    material: Option<Structural>,
    from: f64,
    to: f64,
}

/// A beam of unknown material is not judged, but it may still carry others as far as any could.
fn limit(material: Option<Structural>) -> f64 {
    LIMITS.span.of(material.unwrap_or(Structural::Steel))
}

/// A stretch of beam with nothing under it. An end with no support is free.
struct Span<'a> {
    from: f64,
    to: f64,
    ends: [Option<&'a Id>; 2],
}

impl Span<'_> {
    fn measured(&self) -> f64 {
        let is_cantilever = self.ends[0].is_some() != self.ends[1].is_some();
        (self.to - self.from) * if is_cantilever { 2.0 } else { 1.0 }
    }
}

fn plan(member: &Member) -> Segment {
    Segment::new(member.axis[0].truncate(), member.axis[1].truncate())
}

/// Some programs export wall panels as beams.
fn is_panel(element: &Element) -> bool {
    element.linked.is_some() && element.member().is_some_and(|member| member.size.y >= PANEL)
}

pub fn check(scene: &Scene, element: &Arc<Element>, found: &mut Findings) {
    let member = element.member().filter(|_| !is_panel(element));
    if member.is_none_or(|member| member.material.is_none()) {
        found.skipped.push((Skip::Span, element.id.clone()));
    }
    let Some(member) = member.filter(|member| plan(member).length() > RESOLUTION) else { return };
    // A trimmed beam may stop well short of its declared ends.
    let reach = element.bounds.union(Aabb::of(member.axis)).grown(LIMITS.span.gap);
    let (line, mut supports) = (plan(member), Vec::new());
    let mut is_held_by = |kinds: Kinds| {
        let below = scene.near(reach, kinds).filter_map(|other| Some((other, support(member, other)?)));
        supports.extend(below.flat_map(|(other, support)| less_openings(scene, line, other, support)));
        let (is_stable, worst) = standing(line, &supports);
        is_stable && !exceeds(worst, limit(member.material))
    };
    // Columns alone settle most beams, and are the cheapest to try.
    if is_held_by(Kinds::of(&[Kind::Column])) || is_held_by(Kinds::of(&[Kind::Wall, Kind::Foundation])) {
        return;
    }
    // IFC files class posts and piles as beams or members, and lay beams on floors and in the earth.
    if element.linked.is_some()
        && (is_held_by(Kinds::of(&[Kind::Beam, Kind::Member, Kind::Slab])) || is_in_earth(scene, element))
    {
        return;
    }
    let others =
        scene.near(reach.grown(member.size.x), Kinds::of(&[Kind::Beam])).filter(|other| other.id != element.id);
    let contacts = others.filter_map(|other| contact(member, other)).collect();
    let pieces = vec![Piece { element: element.clone(), material: member.material, from: 0.0, to: line.length() }];
    found.beams.push(Beam { pieces, line, supports, contacts });
}

/// Whether it reaches below the ground, and not into a basement.
fn is_in_earth(scene: &Scene, beam: &Element) -> bool {
    beam.bounds.min.z < scene.setting.ground - LIMITS.bearing
        && scene.under(beam, Kinds::of(&[Kind::Slab])).next().is_none()
}

/// The spans of a beam `length` long, in order. Each end of one is named after the outermost support there.
fn spans(length: f64, supports: &[Support]) -> SmallVec<[Span<'_>; 4]> {
    let mut sorted: SmallVec<[&Support; 8]> = supports.iter().collect();
    sorted.sort_unstable_by_key(|&support| ((support.from / RESOLUTION).round() as i64, support.bearer, &support.by));
    let (mut spans, mut from, mut behind) = (SmallVec::new(), 0.0, None);
    for support in sorted {
        if support.from > from {
            spans.push(Span { from, to: support.from, ends: [behind, Some(&support.by)] });
        }
        if behind.is_none() || support.to > from + RESOLUTION {
            (from, behind) = (support.to, Some(&support.by));
        }
    }
    spans.extend((length > from).then_some(Span { from, to: length, ends: [behind, None] }));
    spans
}

/// Whether a beam along `line` would stand on `supports`, and its worst span.
fn standing(line: Segment, supports: &[Support]) -> (bool, f64) {
    let first = supports.iter().map(|support| support.from).fold(f64::INFINITY, f64::min);
    let is_stable = supports.iter().any(|support| support.to > first + TOGETHER);
    (is_stable, spans(line.length(), supports).iter().map(Span::measured).fold(0.0, f64::max))
}

impl Beam {
    /// Its own supports, and the contacts that `holds` accepts.
    fn held_by(&self, holds: impl Fn(&Id) -> bool) -> Vec<Support> {
        let held = |is_hanging: bool| {
            let contacts = self.contacts.iter().filter(move |contact| (contact.meets == Meets::Hanging) == is_hanging);
            contacts.filter(|contact| holds(&contact.support.by)).map(|contact| contact.support.clone())
        };
        let mut supports = self.supports.clone();
        supports.extend(held(false));
        if !standing(self.line, &supports).0 {
            supports.extend(held(true));
        }
        supports
    }

    /// A span is held to the limit of the weakest piece in it.
    fn finding(&self, span: &Span) -> Option<Finding> {
        let pieces =
            self.pieces.iter().filter(|piece| piece.from < span.to - RESOLUTION && piece.to > span.from + RESOLUTION);
        let weakest = pieces.clone().min_by(|a, b| limit(a.material).total_cmp(&limit(b.material)))?;
        let (measured, limit) = (span.measured(), limit(weakest.material));
        let material = weakest.material.filter(|_| exceeds(measured, limit))?;
        let others: Vec<Id> =
            pieces.map(|piece| piece.element.id.clone()).filter(|id| *id != weakest.element.id).collect();
        let beam = match &others[..] {
            [] => named(&weakest.element),
            others => format!("{}, in line with {},", named(&weakest.element), listed(others)),
        };
        let what = match span.ends {
            [Some(a), Some(b)] => format!("spans {} between `{a}` and `{b}`", metres(measured)),
            [None, None] => format!("is {} long and has no support", metres(measured)),
            [Some(root), None] | [None, Some(root)] => {
                format!("cantilevers {} from `{root}`, which counts as {}", metres(measured / 2.0), metres(measured))
            }
        };
        let message = format!("{beam} {what}; the limit in {} is {}", word(&material), metres(limit));
        let in_steel = material != Structural::Steel && !exceeds(measured, LIMITS.span.of(Structural::Steel));
        let hint =
            if in_steel { "add a support, shorten the span or use steel" } else { "add a support or shorten the span" };
        // West to east or south to north, so that it is the same span whichever way its beams are drawn.
        let [mut start, mut end] = span.ends.map(|end| end.map_or("", Id::as_str));
        if self.line.direction().dot(dvec2(0.8, 0.6)) < 0.0 {
            (start, end) = (end, start);
        }
        let finding = Finding::new(Code::SpanOverLimit, &weakest.element.entity, message, hint)
            .ids([weakest.element.id.clone()].into_iter().chain(others))
            .instance(format!("{start}{BETWEEN}{end}"))
            .measured(measured, limit);
        Some(finding.at(self.line.at((span.from + span.to) / 2.0).extend(weakest.element.bounds.centre().z)))
    }
}

/// Whether one of two findings on a beam is the other's span or a part of it, as when a new support
/// divides a span or takes the place of another.
pub fn is_part_of(part: &Finding, whole: &Finding) -> bool {
    let stretch = |finding: &'_ Finding| {
        let (start, end) = finding.instance.split_once(BETWEEN).filter(|_| finding.code == Code::SpanOverLimit)?;
        let length = finding.measured? / if start.is_empty() == end.is_empty() { 1.0 } else { 2.0 };
        Some(([start, end].map(Id::new), finding.at?.truncate(), length / 2.0))
    };
    let (Some((ends, middle, half)), Some((whole_ends, whole_middle, whole_half))) = (stretch(part), stretch(whole))
    else {
        return false;
    };
    ends[0] == whole_ends[0]
        || ends[1] == whole_ends[1]
        || middle.distance(whole_middle) + half <= whole_half + TOGETHER
}
