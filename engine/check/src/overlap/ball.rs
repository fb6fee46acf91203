//! The largest ball in an overlap.
//!
//! From a starting point, each cell outside the overlap is replaced by the plane that fences it off,
//! and a linear program finds the largest ball between those planes. Repeating that only ever grows
//! the ball, and ends on an exact local maximum. The starts are spread over the overlap's cells.

use glam::{DMat4, DVec4, dvec4};
use modeller_geometry::tolerance::SNAP;
use modeller_geometry::{Aabb, DVec3, Plane, dvec3};

use super::cell::Cell;
use super::partition::Partition;

/// Starts times obstacles that one overlap may cost, within `STARTS`.
const EFFORT: usize = 6_000;
const STARTS: (usize, usize) = (12, 200);
const MOST_STEPS: usize = 40;
const MOST_PIVOTS: usize = 100;

/// Metres. A ball that grows by less has stopped growing.
const SETTLED: f64 = 1e-8;

#[derive(Clone, Copy)]
pub struct Ball {
    pub centre: DVec3,
    pub radius: f64,
}

/// The partition's inside cells must be in order of size, largest first, and there must be one.
pub fn largest(partition: &Partition) -> Ball {
    let cells = &partition.inside;
    if let [only] = &cells[..] {
        let planes: Vec<Plane> = only.faces.iter().map(|face| face.plane).collect();
        let centre = deepest_between(&planes, only.middle());
        return Ball { centre, radius: clearance(&planes, centre) };
    }
    let obstacles: Vec<(Aabb, &Cell)> = partition.outside.iter().map(|cell| (Aabb::of(cell.corners()), cell)).collect();
    let starts = (EFFORT / (1 + obstacles.len())).clamp(STARTS.0, STARTS.1);
    // Where limbs of an overlap meet there is more room than in any of them, so a step is taken out of each.
    let large = &cells[..cells.len().min(starts)];
    let mouths = large.iter().flat_map(|cell| &cell.faces).map(|face| {
        let perimeter: f64 = face.edges().map(|(from, to)| from.distance(to)).sum();
        face.ring.iter().sum::<DVec3>() / face.ring.len() as f64 + face.plane.normal * face.area() / perimeter / 2.0
    });
    let mouths =
        mouths.filter(|&point| large.iter().any(|cell| cell.faces.iter().all(|face| face.plane.height(point) < 0.0)));
    let ceiling = least_width(cells) / 2.0;
    let mut best = Ball { centre: cells[0].middle(), radius: 0.0 };
    for start in cells.iter().map(Cell::middle).take(starts * 2 / 3).chain(mouths).take(starts) {
        if start.distance(best.centre) < best.radius {
            continue;
        }
        let ball = grow(start, &partition.whole, &obstacles);
        if ball.radius > best.radius {
            best = ball;
        }
        if best.radius >= ceiling - SNAP {
            break;
        }
    }
    best
}

/// No ball is wider than the whole overlap is, across any face of its largest cell.
fn least_width(cells: &[Cell]) -> f64 {
    let width = |normal: DVec3| {
        let along = cells.iter().flat_map(Cell::corners).map(|corner| corner.dot(normal));
        along.clone().fold(f64::NEG_INFINITY, f64::max) - along.fold(f64::INFINITY, f64::min)
    };
    cells[0].faces.iter().map(|face| width(face.plane.normal)).fold(f64::INFINITY, f64::min)
}

fn grow(start: DVec3, whole: &Cell, obstacles: &[(Aabb, &Cell)]) -> Ball {
    let mut planes = fences(start, whole, obstacles);
    let mut ball = Ball { centre: start, radius: clearance(&planes, start) };
    for _ in 0..MOST_STEPS {
        let centre = deepest_between(&planes, ball.centre);
        planes = fences(centre, whole, obstacles);
        let radius = clearance(&planes, centre);
        if radius <= ball.radius + SETTLED {
            break;
        }
        ball = Ball { centre, radius };
    }
    ball
}

/// Planes round `point` with every obstacle in front of one, and none nearer than the obstacles are.
fn fences(point: DVec3, whole: &Cell, obstacles: &[(Aabb, &Cell)]) -> Vec<Plane> {
    let gap = |bounds: Aabb| point.distance_squared(point.clamp(bounds.min, bounds.max));
    let mut nearest: Vec<(f64, &Cell)> = obstacles.iter().map(|&(bounds, cell)| (gap(bounds), cell)).collect();
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut planes: Vec<Plane> = Vec::new();
    for (_, cell) in nearest {
        if !planes.iter().any(|plane| cell.corners().all(|corner| plane.height(corner) >= -SNAP)) {
            planes.push(cell.fence(point));
        }
    }
    planes.extend(whole.faces.iter().map(|face| face.plane));
    planes
}

fn clearance(planes: &[Plane], point: DVec3) -> f64 {
    planes.iter().map(|plane| -plane.height(point)).fold(f64::INFINITY, f64::min)
}

/// The point that is farthest behind all the planes, by the dual simplex method on (x, y, z, radius).
/// Falls back on `start` if rounding leads to nothing better.
fn deepest_between(planes: &[Plane], start: DVec3) -> DVec3 {
    // The slight lean picks one of the equally good places, which keeps the pivots from cycling.
    const GOAL: DVec4 = dvec4(1.3e-9, 1.7e-9, 2.3e-9, 1.0);
    const FAR: f64 = 1e6;
    let tetrahedron = [dvec3(1.0, 1.0, 1.0), dvec3(1.0, -1.0, -1.0), dvec3(-1.0, 1.0, -1.0), dvec3(-1.0, -1.0, 1.0)];
    let mut rows = tetrahedron.map(|normal| normal.normalize().extend(1.0));
    let mut limits = DVec4::splat(FAR);
    let mut centre = start;
    for _ in 0..MOST_PIVOTS {
        let inverse = DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).inverse();
        let vertex = inverse.transpose() * limits;
        if !vertex.is_finite() {
            break;
        }
        centre = start + vertex.truncate();
        let Some(worst) = planes.iter().max_by(|a, b| a.height(centre).total_cmp(&b.height(centre))) else { break };
        let row = worst.normal.extend(1.0);
        let (weights, shares) = (inverse * GOAL, inverse * row);
        let ratio = |i: usize| weights[i] / shares[i];
        match (0..4).filter(|&i| shares[i] > 1e-7).min_by(|&a, &b| ratio(a).total_cmp(&ratio(b))) {
            Some(leaving) if worst.height(centre) + vertex.w > SETTLED => {
                (rows[leaving], limits[leaving]) = (row, -worst.height(start));
            }
            _ => break,
        }
    }
    if clearance(planes, centre) >= clearance(planes, start) { centre } else { start }
}
