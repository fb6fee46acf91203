//! The courses and joints of a material, laid out on each face at their true size.

use modeller_geometry::{DVec2, Rect, Segment, dvec2};
use modeller_model::Pattern;

use super::Projection;
use crate::flat::{part, stretch_inside};
use crate::hidden::Face;

/// Millimetres of paper. Closer lines would merge into a tone, so every other one is left out.
const LEAST_SPACING: f64 = 0.7;

/// Metres between level courses and between upright joints, and whether the joints are staggered.
fn bond(pattern: Pattern) -> (Option<f64>, Option<f64>, bool) {
    match pattern {
        Pattern::Plain => (None, None, false),
        Pattern::Brick => (Some(0.075), Some(0.225), true),
        Pattern::Stone => (Some(0.3), Some(0.6), true),
        Pattern::Boards => (Some(0.15), None, false),
        Pattern::Seams => (None, Some(0.4), false),
        Pattern::Tiles => (Some(0.3), Some(0.3), true),
        Pattern::Flags => (Some(0.6), Some(0.6), false),
    }
}

/// Adds the lines of a pattern that fall on a face. `mm` is one millimetre of paper, in metres.
pub(super) fn hatch(face: &Face, pattern: Pattern, projection: Projection, mm: f64, lines: &mut Vec<Segment>) {
    let is_level = face.plane.normal.z.abs() > 0.9999;
    let (course, joint, staggered) = bond(pattern);
    if (course, joint) == (None, None) || (pattern == Pattern::Tiles && face.plane.normal.z < 0.1) {
        return;
    }
    if is_level && matches!(pattern, Pattern::Brick | Pattern::Stone) {
        return;
    }
    let ring = Projection::onto(face.plane).ring(&face.ring);
    let bounds = Rect::of(ring.iter().copied());
    let [across, up] = face.plane.axes().map(|axis| projection.point(axis));
    let origin = projection.point(face.plane.normal * face.plane.distance);
    let mut add = |from: DVec2, to: DVec2| {
        let line = Segment::new(from, to);
        if let Some(kept) = stretch_inside(line, &ring).map(|stretch| part(line, stretch)) {
            let drawn = |point: DVec2| origin + across * point.x + up * point.y;
            lines.push(Segment::new(drawn(kept.from), drawn(kept.to)));
        }
    };
    // Millimetres on paper between two lines that run along `direction`, a metre apart on the face.
    let opening = |direction: DVec2| across.perp_dot(up).abs() / direction.length().max(1e-9) / mm;
    let legible = |spacing: f64, direction: DVec2| {
        (0..3).map(|n| spacing * f64::from(1 << n)).find(|spacing| spacing * opening(direction) >= LEAST_SPACING)
    };
    let steps = |low: f64, high: f64, step: f64| (low / step).ceil() as i64..=(high / step).floor() as i64;
    if let Some(step) = course.and_then(|course| legible(course, across)) {
        for y in steps(bounds.min.y, bounds.max.y, step).map(|row| row as f64 * step) {
            add(dvec2(bounds.min.x, y), dvec2(bounds.max.x, y));
        }
    }
    match (course, joint) {
        (Some(course), Some(joint)) if staggered => {
            if (course * opening(across)).min(joint * opening(up)) < 2.0 * LEAST_SPACING {
                return;
            }
            for row in steps(bounds.min.y - course, bounds.max.y, course) {
                let (y, shift) = (row as f64 * course, row.rem_euclid(2) as f64 * joint / 2.0);
                for x in steps(bounds.min.x - shift, bounds.max.x - shift, joint).map(|i| i as f64 * joint + shift) {
                    add(dvec2(x, y), dvec2(x, y + course));
                }
            }
        }
        (_, joint) => {
            let Some(step) = joint.and_then(|joint| legible(joint, up)) else { return };
            for x in steps(bounds.min.x, bounds.max.x, step).map(|i| i as f64 * step) {
                add(dvec2(x, bounds.min.y), dvec2(x, bounds.max.y));
            }
        }
    }
}
