use glam::{DVec2, DVec3, dvec2};
use rustc_hash::FxHashMap;

use crate::{Aabb, Plane, Region, tolerance};

/// Three corners, anticlockwise seen from outside.
pub type Triangle = [DVec3; 3];

/// The outward unit normal, or zero for a triangle with no area.
#[inline]
pub fn triangle_normal([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// Triangles over shared corners, anticlockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Corners that round to the same point are shared, and triangles that this collapses are dropped.
    pub fn welded(triangles: impl IntoIterator<Item = Triangle>) -> Self {
        let mut mesh = Self::default();
        let mut seen: FxHashMap<[i64; 3], u32> = FxHashMap::default();
        for triangle in triangles {
            let [a, b, c] = triangle.map(|point| {
                *seen.entry((point / tolerance::LINEAR).round().as_i64vec3().to_array()).or_insert_with(|| {
                    mesh.positions.push(point);
                    mesh.positions.len() as u32 - 1
                })
            });
            if a != b && b != c && c != a {
                mesh.triangles.push([a, b, c]);
            }
        }
        mesh
    }

    #[inline]
    pub fn corners(&self, triangle: [u32; 3]) -> Triangle {
        triangle.map(|i| self.positions[i as usize])
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Triangle> + Clone + '_ {
        self.triangles.iter().map(|&triangle| self.corners(triangle))
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::of(self.positions.iter().copied())
    }

    /// Negative if the triangles face inwards, and meaningless unless [`Self::is_closed`].
    #[inline]
    pub fn signed_volume(&self) -> f64 {
        let origin = self.positions.first().copied().unwrap_or_default();
        self.iter().map(|[a, b, c]| (a - origin).dot((b - origin).cross(c - origin))).sum::<f64>() / 6.0
    }

    #[inline]
    pub fn area(&self) -> f64 {
        self.iter().map(|[a, b, c]| (b - a).cross(c - a).length()).sum::<f64>() / 2.0
    }

    /// Whether the surface encloses space. It asks about geometry and not shared corners, so a
    /// corner that lies along another triangle's edge does not open it: seen from any side, a
    /// closed surface's front and back cancel, in area and in first moment.
    pub fn is_closed(&self) -> bool {
        let bounds = self.bounds();
        let (mut total, mut sum, mut moment) = (0.0, DVec3::ZERO, glam::DMat3::ZERO);
        for [a, b, c] in self.iter() {
            let (area, middle) = ((b - a).cross(c - a), (a + b + c) / 3.0 - bounds.centre());
            total += area.length();
            sum += area;
            moment += glam::DMat3::from_cols(area * middle.x, area * middle.y, area * middle.z);
        }
        let volume = (moment.x_axis.x + moment.y_axis.y + moment.z_axis.z) / 3.0;
        let slack = 1e-4 * total;
        total > 0.0
            && sum.length() <= slack
            && moment.abs_diff_eq(glam::DMat3::IDENTITY * volume, slack * bounds.size().length())
    }

    /// What the plane cuts, in the plane's [`Plane::axes`] measured from the world's origin. Chains
    /// that an open mesh leaves unclosed are closed with a straight line.
    pub fn section(&self, plane: Plane) -> Region {
        let [across, up] = plane.axes();
        let heights: Vec<f64> = self.positions.iter().map(|&point| plane.height(point)).collect();
        let cut = |under: u32, over: u32| {
            let (low, high) = (heights[under as usize], heights[over as usize]);
            let point = self.positions[under as usize].lerp(self.positions[over as usize], low / (low - high));
            dvec2(point.dot(across), point.dot(up))
        };
        let mut pieces = Vec::new();
        for &[a, b, c] in &self.triangles {
            let is_under = |i: u32| heights[i as usize] <= 0.0;
            let sides = [(a, b), (b, c), (c, a)];
            let falling = sides.iter().find(|&&(from, to)| !is_under(from) && is_under(to));
            let rising = sides.iter().find(|&&(from, to)| is_under(from) && !is_under(to));
            if let (Some(falling), Some(rising)) = (falling, rising) {
                pieces.push([cut(falling.1, falling.0), cut(rising.0, rising.1)]);
            }
        }
        match chain(pieces) {
            (rings, true) => Region::from_rings(rings),
            (rings, false) => Region::from_rings_even_odd(rings),
        }
    }
}

/// Joins pieces of line end to start, turning one round where that is the only way on, as it is in a
/// mesh whose faces wind both ways. Also says whether the rings' winding can be trusted.
fn chain(pieces: Vec<[DVec2; 2]>) -> (Vec<Vec<DVec2>>, bool) {
    const GAP: f64 = 10.0 * tolerance::LINEAR;
    struct Way {
        ends: [DVec2; 2],
        piece: usize,
        is_turned: bool,
    }
    // Sorting along a skew direction keeps the ends on one wall face apart.
    let key = |point: DVec2| point.dot(dvec2(0.8, 0.6));
    let both_ways = |(piece, &[from, to]): (usize, &[DVec2; 2])| {
        [([from, to], false), ([to, from], true)].map(|(ends, is_turned)| Way { ends, piece, is_turned })
    };
    let mut ways: Vec<Way> = pieces.iter().filter(|[from, to]| from != to).enumerate().flat_map(both_ways).collect();
    ways.sort_by(|a, b| key(a.ends[0]).total_cmp(&key(b.ends[0])));
    let (mut used, mut rings, mut is_wound) = (vec![false; pieces.len()], Vec::new(), true);
    for first in ways.iter().filter(|way| !way.is_turned) {
        let mut ring = Vec::new();
        let mut next = Some(first).filter(|way| !used[way.piece]);
        while let Some(&Way { ends: [from, end], piece, is_turned }) = next {
            used[piece] = true;
            is_wound &= !is_turned || from.distance(end) <= GAP;
            ring.push(from);
            let start = ways.partition_point(|way| key(way.ends[0]) < key(end) - GAP);
            let gap = |way: &Way| way.ends[0].distance(end);
            next = ways[start..]
                .iter()
                .take_while(|way| key(way.ends[0]) <= key(end) + GAP)
                .filter(|way| !used[way.piece] && gap(way) <= GAP)
                .min_by(|a, b| a.is_turned.cmp(&b.is_turned).then(gap(a).total_cmp(&gap(b))))
                .filter(|way| !way.is_turned || end.distance(ring[0]) > GAP);
            if next.is_none() {
                ring.push(end);
            }
        }
        if ring.len() > 2 {
            rings.push(ring);
        }
    }
    (rings, is_wound)
}
