//! Dimensions along outer walls that run at an angle to the sheet.

use modeller_geometry::{DVec2, Region, Segment, ring_edges};

use super::dimension::{Margin, SPACING};
use super::{Board, Hold, Space};

/// Millimetres of paper: the shortest face that is measured, and the room left for tags.
const SHORTEST: f64 = 18.0;
const TAGS: f64 = 2.5;

/// Measures each such face of a mass of walls, and the jambs of the openings in it. `edges` are
/// those of the walls one by one, whose corners are exact.
pub(crate) fn measure(board: &mut Board, walls: &Region, edges: &[Segment], openings: &[[DVec2; 4]]) {
    let mm = board.mm(1.0);
    let faces: Vec<Segment> = walls.polygons.iter().flat_map(|polygon| straight_runs(&polygon.outer)).collect();
    for &face in &faces {
        let outlook = Segment::new(face.middle(), face.middle() - face.direction().perp());
        let blocks =
            |other: &Segment| outlook.crossing(*other).is_some_and(|(far, at)| far > 0.01 && (0.0..=1.0).contains(&at));
        if face.length() < SHORTEST * mm || !is_skew(face) || faces.iter().any(blocks) {
            continue;
        }
        let corners = edges
            .iter()
            .map(|edge| edge.from)
            .filter(|&corner| face.aside(corner).abs() < 0.005 && face.distance(corner) < 0.1);
        let order = |a: &DVec2, b: &DVec2| face.along(*a).total_cmp(&face.along(*b));
        let end = |corner: Option<DVec2>, end: DVec2| corner.filter(|corner| corner.distance(end) < 0.1).unwrap_or(end);
        let face = Segment::new(end(corners.clone().min_by(order), face.from), end(corners.max_by(order), face.to));
        let is_on_face = |point: &DVec2| face.distance(*point) < 0.02;
        let jambs: Vec<DVec2> = openings.iter().flatten().copied().filter(is_on_face).collect();
        let ends = [face.from, face.to];
        let chains =
            if jambs.is_empty() { vec![ends.to_vec()] } else { vec![[&jambs[..], &ends].concat(), ends.to_vec()] };
        let (mut margin, out) = (Margin::beside(face, TAGS * mm), -face.direction().perp());
        for points in chains {
            let centre = face.middle() + out * (margin.reach + SPACING * mm - face.from.dot(out));
            let strip = Space { centre, along: margin.along, size: DVec2::new(face.length(), 6.0 * mm) };
            if !board.is_clear(strip, Hold::Firm) {
                break;
            }
            margin.chain(board, &points.iter().map(|point| point.dot(margin.along)).collect::<Vec<_>>());
            points.into_iter().for_each(|point| margin.witness(board, point));
        }
    }
}

pub(crate) fn is_skew(line: Segment) -> bool {
    line.direction().abs().min_element() > 0.015
}

/// A ring's sides, with those that carry straight on joined.
fn straight_runs(ring: &[DVec2]) -> Vec<Segment> {
    let carries_on =
        |run: Segment, next: Segment| next.length() < 0.02 || Segment::new(run.from, next.to).distance(run.to) < 0.01;
    let mut runs: Vec<Segment> = Vec::new();
    for edge in ring_edges(ring) {
        match runs.last_mut() {
            Some(run) if carries_on(*run, edge) => run.to = edge.to,
            _ => runs.push(edge),
        }
    }
    if let [first, .., last] = runs[..]
        && carries_on(last, first)
    {
        runs[0].from = last.from;
        runs.pop();
    }
    runs
}
