use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use crate::{Aabb, Region, clip_ring, ring_edges, signed_area, tolerance};

/// A plane that is not vertical, as a height over the plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slope {
    /// Metres of rise for a metre east and a metre north.
    pub gradient: DVec2,
    /// The height over the origin.
    pub z: f64,
}

impl Slope {
    #[inline]
    pub fn level(z: f64) -> Self {
        Self { gradient: DVec2::ZERO, z }
    }

    #[inline]
    pub fn through(point: DVec3, gradient: DVec2) -> Self {
        Self { gradient, z: point.z - gradient.dot(point.truncate()) }
    }

    #[inline]
    pub fn at(self, point: DVec2) -> f64 {
        self.z + self.gradient.dot(point)
    }

    /// The point of the plane over `point`.
    #[inline]
    pub fn over(self, point: DVec2) -> DVec3 {
        point.extend(self.at(point))
    }

    #[inline]
    pub fn is_level(self) -> bool {
        self.gradient == DVec2::ZERO
    }

    #[inline]
    pub fn raised(self, by: f64) -> Self {
        Self { z: self.z + by, ..self }
    }

    #[inline]
    pub fn moved(self, by: DVec3) -> Self {
        self.raised(by.z - self.gradient.dot(by.truncate()))
    }

    /// The upward unit normal.
    #[inline]
    pub fn normal(self) -> DVec3 {
        (-self.gradient).extend(1.0).normalize()
    }
}

/// The points where `normal · point = distance`. As a side of a solid, the normal points out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

impl Plane {
    #[inline]
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, distance: normal.dot(point) }
    }

    /// Metres from the plane to `point`; positive on the normal's side.
    #[inline]
    pub fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    /// Two unit vectors in the plane, anticlockwise seen from the normal's side. On a plane that is
    /// not level, the first is level and the second climbs.
    #[inline]
    pub fn axes(self) -> [DVec3; 2] {
        let across = DVec3::Z.cross(self.normal).try_normalize().unwrap_or(DVec3::X);
        [across, self.normal.cross(across)]
    }
}

/// A convex body with plumb sides, between two slopes. The top is nowhere below the bottom.
#[derive(Clone, Debug, PartialEq)]
pub struct Prism {
    /// Convex and anticlockwise.
    pub ring: SmallVec<[DVec2; 4]>,
    pub bottom: Slope,
    pub top: Slope,
}

impl Prism {
    /// What lies between two slopes over a convex ring of either winding. Where the slopes cross,
    /// the ring is cut back; `None` if nothing is left.
    pub fn new(ring: &[DVec2], bottom: Slope, top: Slope) -> Option<Self> {
        let height = |point: DVec2| top.at(point) - bottom.at(point);
        let mut ring: SmallVec<[DVec2; 4]> = match ring.iter().all(|&point| height(point) >= 0.0) {
            true => ring.into(),
            false => clip_ring(ring, height).into(),
        };
        let area = signed_area(&ring);
        if area < 0.0 {
            ring.reverse();
        }
        let has_body = area.abs() > tolerance::AREA && ring.iter().any(|&point| height(point) > tolerance::LINEAR);
        has_body.then_some(Self { ring, bottom, top })
    }

    /// A convex ring between two heights.
    #[inline]
    pub fn upright(ring: &[DVec2], bottom: f64, top: f64) -> Option<Self> {
        Self::new(ring, Slope::level(bottom), Slope::level(top))
    }

    #[inline]
    pub fn cuboid(bounds: Aabb) -> Option<Self> {
        Self::upright(&bounds.plan().corners(), bounds.min.z, bounds.max.z)
    }

    /// Prisms that fill any region between two slopes.
    pub fn fill(region: &Region, bottom: Slope, top: Slope) -> Vec<Self> {
        region.convex_pieces().iter().filter_map(|ring| Self::new(ring, bottom, top)).collect()
    }

    #[inline]
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone + '_ {
        self.ring.iter().flat_map(|&point| [self.bottom.over(point), self.top.over(point)])
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::of(self.corners())
    }

    pub fn volume(&self) -> f64 {
        let fan = |pair: &[DVec2]| {
            let middle = (self.ring[0] + pair[0] + pair[1]) / 3.0;
            signed_area(&[self.ring[0], pair[0], pair[1]]) * (self.top.at(middle) - self.bottom.at(middle))
        };
        self.ring.windows(2).map(fan).sum()
    }

    #[inline]
    pub fn moved(&self, by: DVec3) -> Self {
        let ring = self.ring.iter().map(|&point| point + by.truncate()).collect();
        Self { ring, bottom: self.bottom.moved(by), top: self.top.moved(by) }
    }

    /// The prism with its X and Y along the perpendicular unit vectors `x` and `y`, and its origin
    /// at `origin`. A left-handed pair mirrors it.
    pub fn placed(&self, x: DVec2, y: DVec2, origin: DVec3) -> Self {
        let turn = |v: DVec2| x * v.x + y * v.y;
        let slope = |slope: Slope| Slope { gradient: turn(slope.gradient), ..slope }.moved(origin);
        let mut ring: SmallVec<[DVec2; 4]> = self.ring.iter().map(|&point| turn(point) + origin.truncate()).collect();
        if x.perp_dot(y) < 0.0 {
            ring.reverse();
        }
        Self { ring, bottom: slope(self.bottom), top: slope(self.top) }
    }

    /// The bounding planes: bottom, top, then the sides.
    pub fn planes(&self) -> impl Iterator<Item = Plane> + '_ {
        let caps = [(self.bottom, -1.0), (self.top, 1.0)]
            .map(|(slope, sign)| Plane::through(slope.over(self.ring[0]), slope.normal() * sign));
        let sides =
            self.sides().map(|edge| Plane::through(edge.from.extend(0.0), -edge.direction().perp().extend(0.0)));
        caps.into_iter().chain(sides)
    }

    /// Each of [`Self::planes`] with its corners, anticlockwise from outside.
    pub fn faces(&self) -> impl Iterator<Item = (Plane, SmallVec<[DVec3; 4]>)> + '_ {
        let bottom = self.ring.iter().rev().map(|&point| self.bottom.over(point)).collect();
        let top = self.ring.iter().map(|&point| self.top.over(point)).collect();
        let sides = self.sides().map(|edge| {
            [self.bottom.over(edge.from), self.bottom.over(edge.to), self.top.over(edge.to), self.top.over(edge.from)]
                .into()
        });
        self.planes().zip([bottom, top].into_iter().chain(sides))
    }

    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        self.planes().all(|plane| plane.height(point) <= 0.0)
    }

    /// The convex ring where the level plane at `z` cuts the prism. It is empty if that misses.
    pub fn slice(&self, z: f64) -> Vec<DVec2> {
        clip_ring(&clip_ring(&self.ring, |point| self.top.at(point) - z), |point| z - self.bottom.at(point))
    }

    fn sides(&self) -> impl Iterator<Item = crate::Segment> + '_ {
        ring_edges(&self.ring).filter(|edge| edge.from.distance_squared(edge.to) > tolerance::SNAP.powi(2))
    }
}
