//! What holds a beam up, and where.

use itertools::Itertools;
use modeller_geometry::{DVec2, DVec3, Rect, Segment, convex_hull, ring_edges};
use modeller_model::{Element, Kind, Member};
use smallvec::SmallVec;

use super::{Bearer, Contact, Meets, Support, is_panel, plan};
use crate::scene::{Kinds, Scene};
use crate::stop::RESOLUTION;
use crate::tables::LIMITS;

/// The sine of 15°. What meets a beam at less runs along it.
const ALONG: f64 = 0.26;

/// The sine of 2°. Beams that meet at less are in one line.
const IN_LINE: f64 = 0.035;

/// Metres. A narrower opening cannot make a span too long, even as a cantilever.
const WIDE_OPENING: f64 = 4.0;

/// The cosine of 25°. A member that leans less is a post.
const UPRIGHT: f64 = 0.906;

/// The height of a member's centre line, `along` its plan.
fn height(member: &Member, along: f64) -> f64 {
    member.axis[0].lerp(member.axis[1], (along / plan(member).length()).clamp(0.0, 1.0)).z
}

/// A post, wall, foundation or floor holds a beam where it rises from below to meet it.
pub fn support(beam: &Member, other: &Element) -> Option<Support> {
    let (line, gap) = (plan(beam), LIMITS.span.gap);
    let is_upright = |post: &Member| (post.axis[1] - post.axis[0]).normalize_or_zero().z.abs() > UPRIGHT;
    let is_post = other.kind == Kind::Column
        || other.member().is_some_and(|post| is_upright(post) && post.size.max_element() < super::PANEL);
    let is_below = other.bounds.min.z < beam.axis[0].z.max(beam.axis[1].z) - beam.size.y / 2.0 - gap;
    if !is_below
        || (matches!(other.kind, Kind::Beam | Kind::Member)
            && !is_post
            && !other.member().is_some_and(is_upright)
            && !is_panel(other))
    {
        return None;
    }
    // A trimmed column's solid may be off its centre.
    let head = |post: &Member| post.axis[usize::from(post.axis[1].z > post.axis[0].z)];
    let centre = other.member().map_or(other.bounds.centre(), head).truncate();
    let ring: SmallVec<[DVec2; 4]> = match other.wall() {
        Some(wall) => wall.line.thickened(wall.thickness).into(),
        None if is_post => other.bounds.plan().union(Rect::of([centre])).corners().into(),
        None => convex_hull(other.triangles().flatten().map(DVec3::truncate)).into(),
    };
    let (from, to) = under(line, &ring, beam.size.x / 2.0 + gap)?;
    let centre = match other.wall() {
        Some(wall) if line.direction().perp_dot(wall.line.direction()).abs() >= ALONG => {
            line.crossing(wall.line).map(|(fraction, _)| fraction * line.length())
        }
        None if is_post => Some(line.along(centre)),
        None if to - from < 1.0 => Some((from + to) / 2.0),
        _ => None,
    };
    let (from, to) = centre.map_or((from.max(0.0), to.min(line.length())), |centre| (centre, centre));
    let underside = height(beam, (from + to) / 2.0) - beam.size.y / 2.0;
    let rises_to_it = other.bounds.min.z < underside - gap && other.bounds.max.z >= underside - gap;
    let bearer = if is_post { Bearer::Post } else { Bearer::Wall };
    rises_to_it.then(|| Support { from: from.min(to), to, by: other.id.clone(), bearer })
}

/// A wall that runs along under a beam does not hold it over an opening.
pub fn less_openings(scene: &Scene, line: Segment, wall: &Element, mut support: Support) -> SmallVec<[Support; 1]> {
    let mut parts = SmallVec::new();
    if support.to - support.from > WIDE_OPENING {
        let fillings = scene.near(wall.bounds, Kinds::of(&[Kind::Door, Kind::Window, Kind::Opening]));
        let openings = fillings.filter_map(|filling| filling.opening());
        let wide = openings.filter(|opening| opening.width > WIDE_OPENING && opening.host.as_ref() == Some(&wall.id));
        let gaps =
            wide.map(|opening| [-0.5, 0.5].map(|side| line.along(opening.centre.truncate()) + side * opening.width));
        for [from, to] in gaps.sorted_by(|a, b| a[0].total_cmp(&b[0])) {
            if from < support.to && to > support.from {
                parts.extend((from >= support.from).then(|| Support { to: from, ..support.clone() }));
                support.from = to;
            }
        }
    }
    parts.extend((support.from <= support.to).then_some(support));
    parts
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
pub fn contact(beam: &Member, other: &Element) -> Option<Contact> {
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
    let their_end = is_end(their_place, theirs.length(), beam.size.x);
    let meets = match (my_end, their_end) {
        (false, true) if !rests_on_it => Meets::Hanging,
        (true, true) if !rests_on_it && line.direction().perp_dot(theirs.direction()).abs() < IN_LINE => {
            Meets::EndToEnd
        }
        _ => Meets::Bearing,
    };
    carries.then(|| Contact { support: Support { from, to, by: other.id.clone(), bearer: Bearer::Beam }, meets })
}
