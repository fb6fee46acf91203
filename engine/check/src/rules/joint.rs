//! Whether an overlap is how builders join two things, on the terms of `assets/rules/joins.ron`.

use modeller_geometry::{DVec2, DVec3, Prism, Segment, Slope, Solid};
use modeller_model::{Element, Kind, Run};

use crate::joins::Join;
use crate::overlap::{Overlap, TOUCH};
use crate::scene::Scene;
use crate::tables::LIMITS;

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

/// Metres round the edge of a linked door or window.
const TRIM: f64 = 0.2;

/// Metres at each end of a stair where it bears on something.
const STAIR_BEARING: f64 = 0.35;

/// Whether any overlap of the two is designed, as far as can be told without measuring it.
pub fn is_joint(scene: &Scene, a: &Element, b: &Element, join: Join) -> bool {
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
        Join::OneSystem => are_one_system(a, b),
        Join::UnlessAcross => !is_across(scene, a, b) && !is_across(scene, b, a),
        Join::Connected => ends_in(a, b) || ends_in(b, a),
    };
    hosts(a, b) || hosts(b, a) || are_assembled(a, b) || by_table()
}

/// Whether a measured overlap is designed, where [`is_joint`] could not tell.
pub fn is_lap(a: &Element, b: &Element, join: Join, overlap: &Overlap) -> bool {
    match join {
        Join::UnlessBroad => overlap.breadth <= LIMITS.clash.lap,
        Join::UnlessParallel if are_linked(a, b) && overlap.depth <= LIMITS.clash.deepest_allowed() => {
            overlap.volume < SHARE * a.volume().min(b.volume())
        }
        Join::BuiltIn => overlap.volume > unclassed(a, b).volume() / 2.0,
        _ => false,
    }
}

fn are_linked(a: &Element, b: &Element) -> bool {
    a.linked.is_some() && b.linked.is_some()
}

fn are_one_system(a: &Element, b: &Element) -> bool {
    let (Some(mine), Some(theirs)) = (a.run(), b.run()) else { return true };
    let is_unnamed = mine.system.is_empty() || theirs.system.is_empty();
    match are_linked(a, b) {
        _ if is_unnamed && a.kind != b.kind => false,
        // Many files name no systems, but runs that only cross are not joined.
        true if is_unnamed => ends_in(a, b) || ends_in(b, a),
        true => mine.system == theirs.system,
        false => mine.system == theirs.system && !run_abreast(mine, theirs),
    }
}

/// Whether `run` is a fitting, or stops at `other`.
fn ends_in(run: &Element, other: &Element) -> bool {
    run.run().is_some_and(|run| match [run.path.first(), run.path.last()] {
        [Some(&start), Some(&end)] => {
            [start, end].into_iter().any(|end| other.bounds.grown(run.size.max_element()).contains(end))
        }
        _ => true,
    })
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
    if !are_linked(a, b) {
        return alongside(mine, theirs) > LIMITS.clash.depth;
    }
    // The compiler trims its joints, but linked parts lap at theirs, as walls do at the floor between them.
    let heights = [a.bounds, b.bounds, a.bounds.intersection(b.bounds)].map(|bounds| bounds.size().z);
    let is_stacked =
        a.wall().is_some() && heights[2] <= LIMITS.clash.lap && 2.0 * heights[2] < heights[0].min(heights[1]);
    !is_stacked && alongside(mine, theirs) > thickness.max(their_thickness) + LIMITS.clash.depth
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

/// Whether `other` stands in a door or window, further in than its trim and threshold reach.
fn is_across(scene: &Scene, filling: &Element, other: &Element) -> bool {
    // With no host there may be no void for it at all, which is a matter of how the file was written.
    let Some(opening) = filling.opening().filter(|opening| opening.host.is_some()) else { return false };
    let (span, heights) = (opening.span(), [opening.sill() + TRIM, opening.sill() + opening.height - TRIM]);
    let ring = Segment::new(span.at(TRIM), span.at(opening.width - TRIM)).thickened(opening.depth / 2.0);
    let middle = Prism::upright(&ring, heights[0], heights[1]).filter(|_| opening.width > 2.0 * TRIM);
    scene.surveyor.enters(&Solid::from_prisms(middle), other.solids())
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
