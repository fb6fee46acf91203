//! `span-over-limit`: a beam goes too far between its supports.
//!
//! A storey's pass finds what each beam touches. Most beams stand on columns and walls alone and are
//! settled there. The rest are settled over the whole building, strongest first, so that a beam is
//! never held up by one that it carries.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use modeller_geometry::{Aabb, DVec2, DVec3, Rect, Segment, convex_hull, ring_edges};
use modeller_model::{Code, Element, Finding, Id, Kind, Member, Structural, metres, word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Findings;
use crate::not_checked::Skip;
use crate::scene::{Kinds, Scene};
use crate::stop::RESOLUTION;
use crate::tables::{LIMITS, exceeds};
use crate::words::named;

/// The sine of 15°. What meets a beam at less runs along it.
const ALONG: f64 = 0.26;

/// Metres. Supports closer together than this are one.
const TOGETHER: f64 = 0.35;

/// Stands between the two ends' ids in a span's identity.
const BETWEEN: char = '\n';

/// Where something is under a beam, in metres along the beam's plan. Most are a single point.
#[derive(Clone)]
struct Support {
    from: f64,
    to: f64,
    by: Id,
}

/// Another beam that may hold this one up.
struct Contact {
    support: Support,
    /// It ends against this beam's side, so more likely hangs from it.
    is_hanging: bool,
}

pub struct Beam {
    element: Arc<Element>,
    line: Segment,
    material: Option<Structural>,
    supports: Vec<Support>,
    contacts: Vec<Contact>,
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

pub fn check(scene: &Scene, element: &Arc<Element>, found: &mut Findings) {
    let member = element.member();
    if member.is_none_or(|member| member.material.is_none()) {
        found.skipped.push((Skip::Span, element.id.clone()));
    }
    let Some(member) = member.filter(|member| plan(member).length() > RESOLUTION) else { return };
    // A trimmed beam may stop well short of its declared ends.
    let reach = element.bounds.union(Aabb::of(member.axis)).grown(LIMITS.span.gap);
    let below = scene.near(reach, Kinds::of(&[Kind::Column, Kind::Wall, Kind::Foundation]));
    let supports = below.filter_map(|other| support(member, other)).collect();
    let mut beam = Beam {
        element: element.clone(),
        line: plan(member),
        material: member.material,
        supports,
        contacts: Vec::new(),
    };
    let (is_stable, worst) = beam.standing(&beam.supports);
    if !is_stable || exceeds(worst, beam.limit()) {
        let others =
            scene.near(reach.grown(member.size.x), Kinds::of(&[Kind::Beam])).filter(|other| other.id != element.id);
        beam.contacts = others.filter_map(|other| contact(member, other)).collect();
        found.beams.push(beam);
    }
}

/// The height of a member's centre line, `along` its plan.
fn height(member: &Member, along: f64) -> f64 {
    member.axis[0].lerp(member.axis[1], (along / plan(member).length()).clamp(0.0, 1.0)).z
}

/// A column, wall or foundation holds a beam where it rises from below to meet it.
fn support(beam: &Member, other: &Element) -> Option<Support> {
    let (line, gap) = (plan(beam), LIMITS.span.gap);
    // A trimmed column's solid may be off its centre.
    let centre = other.member().map_or(other.bounds.centre(), |column| column.axis[1]).truncate();
    let ring: SmallVec<[DVec2; 4]> = match (other.wall(), other.kind) {
        (Some(wall), _) => wall.line.thickened(wall.thickness).into(),
        (None, Kind::Column) => other.bounds.plan().union(Rect::of([centre])).corners().into(),
        (None, _) => convex_hull(other.triangles().flatten().map(DVec3::truncate)).into(),
    };
    let (from, to) = under(line, &ring, beam.size.x / 2.0 + gap)?;
    let centre = match (other.wall(), other.kind) {
        (Some(wall), _) if line.direction().perp_dot(wall.line.direction()).abs() >= ALONG => {
            line.crossing(wall.line).map(|(fraction, _)| fraction * line.length())
        }
        (None, Kind::Column) => Some(line.along(centre)),
        (None, _) if to - from < 1.0 => Some((from + to) / 2.0),
        _ => None,
    };
    let (from, to) = centre.map_or((from.max(0.0), to.min(line.length())), |centre| (centre, centre));
    let underside = height(beam, (from + to) / 2.0) - beam.size.y / 2.0;
    let rises_to_it = other.bounds.min.z < underside - gap && other.bounds.max.z >= underside - gap;
    rises_to_it.then(|| Support { from: from.min(to), to, by: other.id.clone() })
}

/// The stretch of a line that has some of a convex ring within `aside` of it, if that meets the segment.
fn under(line: Segment, ring: &[DVec2], aside: f64) -> Option<(f64, f64)> {
    let direction = line.direction();
    let local = |point: DVec2| DVec2::new(direction.dot(point - line.from), direction.perp_dot(point - line.from));
    let (mut from, mut to) = (f64::INFINITY, f64::NEG_INFINITY);
    for (start, end) in ring_edges(ring).map(|edge| (local(edge.from), local(edge.to))) {
        let crossings = [-aside, aside].into_iter().filter(|&side| (start.y < side) != (end.y < side));
        let crossings = crossings.map(|side| start.lerp(end, (side - start.y) / (end.y - start.y)).x);
        for along in crossings.chain((start.y.abs() <= aside).then_some(start.x)) {
            (from, to) = (from.min(along), to.max(along));
        }
    }
    (from <= line.length() + LIMITS.span.gap && to >= -LIMITS.span.gap).then_some((from, to))
}

/// Another beam can hold this one where they cross or abut, unless it lies on top.
fn contact(beam: &Member, other: &Element) -> Option<Contact> {
    let member = other.member()?;
    let (line, theirs, gap) = (plan(beam), plan(member), LIMITS.span.gap);
    if theirs.length() <= RESOLUTION {
        return None;
    }
    let (mut from, mut to) = under(line, &theirs.thickened(member.size.x), beam.size.x / 2.0 + gap)?;
    let is_across = line.direction().perp_dot(theirs.direction()).abs() >= ALONG;
    (from, to) = match line.crossing(theirs).filter(|_| is_across) {
        Some((fraction, _)) => (fraction * line.length(), fraction * line.length()),
        None => (from.clamp(0.0, line.length()), to.clamp(0.0, line.length())),
    };
    let (mine, their_place) = ((from + to) / 2.0, theirs.along(line.at((from + to) / 2.0)));
    let (above, stacked) = (height(beam, mine) - height(member, their_place), (beam.size.y + member.size.y) / 2.0);
    let is_end = |along: f64, length: f64, width: f64| along.min(length - along) < width / 2.0 + gap;
    let (rests_on_it, my_end) = (above > stacked - gap, is_end(mine, line.length(), member.size.x));
    // Side by side at one level, neither carries the other.
    let carries = above <= stacked + gap && above > gap - stacked && (is_across || rests_on_it || my_end);
    let is_hanging = !rests_on_it && !my_end && is_end(their_place, theirs.length(), beam.size.x);
    carries.then(|| Contact { support: Support { from, to, by: other.id.clone() }, is_hanging })
}

/// The spans of a beam `length` long, in order. Each end of one is named after the outermost support there.
fn spans(length: f64, supports: &[Support]) -> SmallVec<[Span<'_>; 4]> {
    let mut sorted: SmallVec<[&Support; 8]> = supports.iter().collect();
    sorted.sort_unstable_by(|a, b| a.from.total_cmp(&b.from).then_with(|| a.by.cmp(&b.by)));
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

impl Beam {
    /// A beam of unknown material is not judged, but it may still carry others as far as any could.
    fn limit(&self) -> f64 {
        LIMITS.span.of(self.material.unwrap_or(Structural::Steel))
    }

    /// Whether it would stand on `supports`, and its worst span.
    fn standing(&self, supports: &[Support]) -> (bool, f64) {
        let first = supports.iter().map(|support| support.from).fold(f64::INFINITY, f64::min);
        let is_stable = supports.iter().any(|support| support.to > first + TOGETHER);
        (is_stable, spans(self.line.length(), supports).iter().map(Span::measured).fold(0.0, f64::max))
    }

    /// Its own supports, and the contacts that `holds` accepts.
    fn held_by(&self, holds: impl Fn(&Id) -> bool) -> Vec<Support> {
        let held = |hanging: bool| self.contacts.iter().filter(move |contact| contact.is_hanging == hanging);
        let mut supports = self.supports.clone();
        supports
            .extend(held(false).filter(|contact| holds(&contact.support.by)).map(|contact| contact.support.clone()));
        if !self.standing(&supports).0 {
            supports
                .extend(held(true).filter(|contact| holds(&contact.support.by)).map(|contact| contact.support.clone()));
        }
        supports
    }

    fn finding(&self, span: &Span, material: Structural) -> Finding {
        let (measured, limit, beam) = (span.measured(), self.limit(), named(&self.element));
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
        let [start, end] = span.ends.map(|end| end.map_or("", Id::as_str));
        Finding::new(Code::SpanOverLimit, &self.element.entity, message, hint)
            .ids([self.element.id.clone()])
            .instance(format!("{start}{BETWEEN}{end}"))
            .measured(measured, limit)
            .at(self.line.at((span.from + span.to) / 2.0).extend(self.element.bounds.centre().z))
    }
}

/// Judges the beams that their own storeys could not settle. Any beam not among them is sound.
pub fn settle(beams: &[&Beam]) -> Vec<Finding> {
    let places: FxHashMap<&Id, usize> = beams.iter().enumerate().map(|(i, beam)| (&beam.element.id, i)).collect();
    let mut carried = vec![Vec::new(); beams.len()];
    for (i, beam) in beams.iter().enumerate() {
        beam.contacts.iter().filter_map(|contact| places.get(&contact.support.by)).for_each(|&by| carried[by].push(i));
    }
    let mut settled: Vec<Option<Vec<Support>>> = vec![None; beams.len()];
    let supports = |i: usize, settled: &[Option<Vec<Support>>]| {
        beams[i].held_by(|id| places.get(id).is_none_or(|&by| settled[by].is_some()))
    };
    let turn = |i: usize, supports: &[Support]| {
        let (is_stable, worst) = beams[i].standing(supports);
        (!supports.is_empty()).then_some(Reverse(((!is_stable, (worst / RESOLUTION).round() as u64), i)))
    };
    let mut queue: BinaryHeap<_> = (0..beams.len()).filter_map(|i| turn(i, &supports(i, &settled))).collect();
    while let Some(&Reverse((rank, _))) = queue.peek() {
        // Equals are settled together, so that neither of two like beams is taken to carry the other.
        let mut equals = Vec::new();
        while let Some(&Reverse((_, i))) = queue.peek().filter(|next| next.0.0 == rank) {
            queue.pop();
            equals.extend(settled[i].is_none().then(|| (i, supports(i, &settled))));
        }
        let mut waiting: Vec<usize> = equals.iter().flat_map(|(i, _)| &carried[*i]).copied().collect();
        equals.into_iter().for_each(|(i, supports)| settled[i] = Some(supports));
        waiting.sort_unstable();
        waiting.dedup();
        queue.extend(
            waiting.into_iter().filter(|&i| settled[i].is_none()).filter_map(|i| turn(i, &supports(i, &settled))),
        );
    }
    let mut findings = Vec::new();
    for (beam, supports) in beams.iter().zip(&settled) {
        let Some(material) = beam.material else { continue };
        let spans = spans(beam.line.length(), supports.as_deref().unwrap_or_default());
        findings.extend(
            spans.iter().filter(|span| exceeds(span.measured(), beam.limit())).map(|span| beam.finding(span, material)),
        );
    }
    findings
}

/// Whether two findings on one beam are spans that start or end at the same support, as they do when
/// a new support divides a span.
pub fn is_part_of(part: &Finding, whole: &Finding) -> bool {
    match (part.instance.split_once(BETWEEN), whole.instance.split_once(BETWEEN)) {
        (Some(part_ends), Some(ends)) => {
            part.code == Code::SpanOverLimit && (part_ends.0 == ends.0 || part_ends.1 == ends.1)
        }
        _ => false,
    }
}
