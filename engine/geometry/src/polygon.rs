use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::{Rect, Segment, tolerance};

/// One connected piece of plan. The outer ring runs anticlockwise and holes clockwise, so the
/// inside is on the left of every edge. Rings do not repeat their first point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon {
    pub outer: Vec<DVec2>,
    pub holes: Vec<Vec<DVec2>>,
}

/// A ring's edges, the closing one last.
#[inline]
pub fn ring_edges(ring: &[DVec2]) -> impl Iterator<Item = Segment> + Clone + '_ {
    (0..ring.len()).map(|i| Segment::new(ring[i], ring[(i + 1) % ring.len()]))
}

/// Positive for an anticlockwise ring.
#[inline]
pub fn signed_area(ring: &[DVec2]) -> f64 {
    ring.windows(2).map(|pair| (pair[0] - ring[0]).perp_dot(pair[1] - ring[0])).sum::<f64>() / 2.0
}

/// The part of a convex ring where the linear function `height` is not negative.
pub fn clip_ring(ring: &[DVec2], height: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::with_capacity(ring.len() + 1);
    for edge in ring_edges(ring) {
        let (from, to) = (height(edge.from), height(edge.to));
        if from >= -tolerance::SNAP {
            kept.push(edge.from);
        }
        if from.min(to) < -tolerance::SNAP && from.max(to) > tolerance::SNAP {
            kept.push(edge.from.lerp(edge.to, from / (from - to)));
        }
    }
    kept
}

/// The smallest convex ring round some points, anticlockwise.
pub fn convex_hull(points: impl IntoIterator<Item = DVec2>) -> Vec<DVec2> {
    let mut points: Vec<DVec2> = points.into_iter().collect();
    // Points on a plumb edge differ in X by rounding alone, and must still come in order of Y.
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    for column in points.chunk_by_mut(|a, b| b.x - a.x < tolerance::SNAP / 100.0) {
        column.sort_by(|a, b| a.y.total_cmp(&b.y));
    }
    let mut hull: Vec<DVec2> = Vec::new();
    for _ in ["lower", "upper"] {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (b - a).perp_dot(point - b) <= tolerance::AREA
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

impl Polygon {
    /// From a ring of either winding.
    pub fn new(ring: impl Into<Vec<DVec2>>) -> Self {
        let mut outer = ring.into();
        if signed_area(&outer) < 0.0 {
            outer.reverse();
        }
        Self { outer, holes: Vec::new() }
    }

    #[inline]
    pub fn rings(&self) -> impl Iterator<Item = &[DVec2]> + Clone {
        std::iter::once(&self.outer).chain(&self.holes).map(Vec::as_slice)
    }

    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = Segment> + Clone {
        self.rings().flat_map(ring_edges)
    }

    #[inline]
    pub fn area(&self) -> f64 {
        self.rings().map(signed_area).sum()
    }

    #[inline]
    pub fn perimeter(&self) -> f64 {
        self.edges().map(Segment::length).sum()
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::of(self.outer.iter().copied())
    }

    /// A point on the boundary may fall either way.
    pub fn contains(&self, point: DVec2) -> bool {
        let crosses = |&Segment { from, to }: &Segment| {
            (from.y > point.y) != (to.y > point.y)
                && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
        };
        self.edges().filter(crosses).count() % 2 == 1
    }

    /// Metres from `point` to the boundary; negative outside.
    #[inline]
    pub fn depth(&self, point: DVec2) -> f64 {
        let distance = self.edges().map(|edge| edge.distance(point)).fold(f64::INFINITY, f64::min);
        if self.contains(point) { distance } else { -distance }
    }

    /// A point about as far from the boundary as any: a place for a label or a camera.
    pub fn deepest_point(&self) -> DVec2 {
        const CELLS_KEPT: usize = 12;
        let bounds = self.bounds();
        let rated = |point: DVec2| {
            // The slight pull to the middle settles the ties along a long room's centre line.
            (self.depth(point) - 1e-3 * point.distance(bounds.centre()), point)
        };
        let middles = self.triangles().into_iter().map(|[a, b, c]| (a + b + c) / 3.0);
        let stride = 1 + self.outer.len() / 64;
        let mut best: Vec<_> = middles.step_by(stride).chain([bounds.centre()]).map(rated).collect();
        let mut step = bounds.size() / 4.0;
        for _ in 0..7 {
            best.sort_by(|a, b| b.0.total_cmp(&a.0));
            best.truncate(CELLS_KEPT);
            for i in 0..best.len() {
                let around = Rect { min: -step, max: step }.corners();
                let from = best[i].1;
                best.extend(around.map(|offset| rated(from + offset)));
            }
            step /= 2.0;
        }
        best.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(bounds.centre(), |best| best.1)
    }

    /// The same polygon with every point moved. A mirroring keeps the rings' winding right.
    pub fn mapped(&self, map: impl Fn(DVec2) -> DVec2) -> Self {
        let ring = |ring: &Vec<DVec2>| ring.iter().map(|&point| map(point)).collect::<Vec<_>>();
        let mut mapped = Self { outer: ring(&self.outer), holes: self.holes.iter().map(ring).collect() };
        if signed_area(&mapped.outer) < 0.0 {
            mapped.outer.reverse();
            mapped.holes.iter_mut().for_each(|hole| hole.reverse());
        }
        mapped
    }

    #[inline]
    pub fn is_convex(&self) -> bool {
        self.holes.is_empty() && (0..self.outer.len()).all(|i| turns_left(|k| self.outer[(i + k) % self.outer.len()]))
    }

    /// Every ring's points in order, and anticlockwise triangles over them.
    pub fn triangulate(&self) -> (Vec<DVec2>, Vec<[u32; 3]>) {
        let points: Vec<DVec2> = self.rings().flatten().copied().collect();
        if self.is_convex() {
            let fan = (2..points.len() as u32).map(|i| [0, i - 1, i]).collect();
            return (points, fan);
        }
        let mut next = 0;
        let ends = self.rings().take(self.holes.len()).map(|ring| {
            next += ring.len() as u32;
            next
        });
        let hole_starts: Vec<u32> = ends.collect();
        let mut corners: Vec<u32> = Vec::new();
        earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), &hole_starts, &mut corners);
        let anticlockwise = |&[a, b, c]: &[u32; 3]| {
            if signed_area(&[a, b, c].map(|i| points[i as usize])) < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        let triangles = corners.as_chunks().0.iter().map(anticlockwise).collect();
        (points, triangles)
    }

    pub fn triangles(&self) -> Vec<[DVec2; 3]> {
        let (points, triangles) = self.triangulate();
        triangles.into_iter().map(|corners| corners.map(|i| points[i as usize])).collect()
    }

    /// Convex anticlockwise rings that tile the polygon: its triangles, merged while they stay convex.
    pub fn convex_pieces(&self) -> Vec<Vec<DVec2>> {
        if self.is_convex() {
            return vec![self.outer.clone()];
        }
        let (points, triangles) = self.triangulate();
        let mut pieces: Vec<Vec<u32>> = triangles.iter().map(|corners| corners.to_vec()).collect();
        let sides = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)];
        let mut owner: FxHashMap<(u32, u32), usize> =
            triangles.iter().enumerate().flat_map(|(i, corners)| sides(corners).map(|side| (side, i))).collect();
        for (a, b) in triangles.iter().flat_map(sides).filter(|(a, b)| a < b) {
            let (Some(&mine), Some(&theirs)) = (owner.get(&(a, b)), owner.get(&(b, a))) else { continue };
            if mine == theirs {
                continue;
            }
            let from = |piece: usize, first: u32| {
                let ring = &pieces[piece];
                ring.iter().copied().cycle().skip_while(move |&i| i != first).take(ring.len() - 1)
            };
            let merged: Vec<u32> = from(mine, b).chain(from(theirs, a)).collect();
            let convex_at =
                |i: usize| turns_left(|k| points[merged[(i + k + merged.len() - 1) % merged.len()] as usize]);
            if convex_at(0) && convex_at(pieces[mine].len() - 1) {
                owner.remove(&(a, b));
                owner.remove(&(b, a));
                for i in 0..merged.len() {
                    owner.insert((merged[i], merged[(i + 1) % merged.len()]), mine);
                }
                pieces[mine] = merged;
                pieces[theirs].clear();
            }
        }
        let rings = pieces.iter().map(|piece| convex_hull(piece.iter().map(|&i| points[i as usize])));
        rings.filter(|ring| signed_area(ring) > tolerance::AREA).collect()
    }
}

/// Whether three consecutive points turn left or run straight on.
fn turns_left(point: impl Fn(usize) -> DVec2) -> bool {
    let (into, out) = (point(1) - point(0), point(2) - point(1));
    let turn = into.perp_dot(out);
    turn > tolerance::AREA || (turn >= -tolerance::AREA && into.dot(out) >= 0.0)
}
