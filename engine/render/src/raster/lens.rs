//! From the building to the picture.
//!
//! A point's place in a picture is x and y in pixels from the top left, and its *nearness*: a
//! positive number that grows towards the viewer and is affine in x and y across any plane.

use glam::{DMat3, Mat3A, Vec2, Vec3, Vec3A};
use modeller_geometry::{DVec2, DVec3};

use super::Lanes;
use crate::Camera;

/// `across * x + down * y + constant`, of a place in the picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct Affine {
    pub across: f32,
    pub down: f32,
    pub constant: f32,
}

impl Affine {
    #[inline(always)]
    pub fn at(self, x: f32, y: f32) -> f32 {
        self.across * x + self.down * y + self.constant
    }

    #[inline(always)]
    pub fn over(self, x: Lanes, y: Lanes) -> Lanes {
        self.across * x + self.down * y + self.constant
    }

    fn of(terms: Vec3A) -> Self {
        Self { across: terms.x, down: terms.y, constant: terms.z }
    }
}

/// A rectangle of the picture, and the greatest nearness of what is in it.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub min: Vec2,
    pub max: Vec2,
    pub nearness: f32,
}

impl Window {
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY, nearness: 0.0 };
    /// A bound on nearness times this allows for rounding and for rank.
    pub const SLACK: f32 = 1.0003;

    #[inline(always)]
    pub fn round([a, b, c]: [Vec3A; 3]) -> Self {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        Self { min: min.truncate(), max: max.truncate(), nearness: max.z }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), nearness: self.nearness.max(other.nearness) }
    }

    pub fn grown(self, pixels: f32) -> Self {
        Self { min: self.min - pixels, max: self.max + pixels, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Lens {
    pub origin: DVec3,
    /// From a point less the origin to x, y and nearness or, in perspective, to x and y times
    /// depth, and depth.
    pub matrix: DMat3,
    /// The transposed inverse, which carries normals.
    normals: Mat3A,
    pub is_perspective: bool,
    /// In pixels.
    pub size: Vec2,
}

impl Lens {
    /// Triangles are cut this many pixels outside the picture, which keeps their corners precise.
    const GUARD: f32 = 1024.0;

    pub fn perspective(camera: &Camera, size: DVec2) -> Self {
        let [across, up, ahead] = camera.frustum(size.x / size.y).rows;
        Self::new(camera.eye, [(ahead + across) * size.x / 2.0, (ahead - up) * size.y / 2.0, ahead], true, size)
    }

    pub fn parallel(origin: DVec3, rows: [DVec3; 3], size: DVec2) -> Self {
        Self::new(origin, rows, false, size)
    }

    fn new(origin: DVec3, [x, y, z]: [DVec3; 3], is_perspective: bool, size: DVec2) -> Self {
        let matrix = DMat3::from_cols(x, y, z).transpose();
        let normals = matrix.inverse().transpose().as_mat3().into();
        Self { origin, matrix, normals, is_perspective, size: size.as_vec2() }
    }

    /// The product of `vector` with the ray through a pixel that goes one metre deep.
    #[inline(always)]
    pub fn ray_along(&self, vector: Vec3) -> Affine {
        Affine::of(self.normals * Vec3A::from(vector))
    }

    /// Negative where the plane `normal · (point - origin) = distance` faces the viewer.
    #[inline(always)]
    pub fn turned_away(&self, normal: Vec3, distance: f32) -> f32 {
        if self.is_perspective { distance } else { -self.ray_along(normal).constant }
    }

    /// The nearness of that plane.
    #[inline(always)]
    pub fn plane(&self, normal: Vec3, distance: f32) -> Affine {
        let terms = self.normals * Vec3A::from(normal);
        Affine::of(if self.is_perspective { terms / distance } else { (-terms).with_z(distance) / terms.z })
    }

    /// The place of a point that has been through the matrix.
    #[inline(always)]
    pub fn place(&self, point: Vec3A) -> Vec3A {
        if self.is_perspective { point.with_z(1.0) / point.z } else { point }
    }

    /// Whether such a point has a place, and one not far outside the picture.
    #[inline(always)]
    pub fn holds(&self, point: Vec3A) -> bool {
        let reach = (self.size + Self::GUARD).extend(f32::INFINITY).to_vec3a() * point.z;
        let least = Vec3A::new(-Self::GUARD * point.z, -Self::GUARD * point.z, Camera::NEAR as f32);
        !self.is_perspective || (point.cmpge(least) & point.cmple(reach)).all()
    }

    /// The sides of the space that it holds. Inside each, `normal · point >= distance`.
    fn sides(&self) -> [(DVec3, f64); 5] {
        let (guard, reach) = (f64::from(Self::GUARD), (self.size + Self::GUARD).as_dvec2());
        [
            (DVec3::Z, Camera::NEAR),
            (DVec3::new(1.0, 0.0, guard), 0.0),
            (DVec3::new(0.0, 1.0, guard), 0.0),
            (DVec3::new(-1.0, 0.0, reach.x), 0.0),
            (DVec3::new(0.0, -1.0, reach.y), 0.0),
        ]
    }

    /// The places of the corners of what it holds of a triangle, and how many there are.
    pub fn clip_triangle(&self, corners: [Vec3A; 3]) -> ([Vec3A; 8], usize) {
        let (mut ring, mut count) = ([DVec3::ZERO; 8], 3);
        ring[..3].copy_from_slice(&corners.map(|corner| corner.as_dvec3()));
        for (normal, distance) in self.sides() {
            let (whole, corners) = (ring, std::mem::take(&mut count));
            for (from, to) in (0..corners).map(|i| (whole[i], whole[(i + 1) % corners])) {
                let [here, there] = [from, to].map(|point| normal.dot(point) - distance);
                // From the inside out, so that two triangles cut their shared side at the same point.
                let cut = ((here >= 0.0) != (there >= 0.0)).then(|| match here >= 0.0 {
                    true => from.lerp(to, here / (here - there)),
                    false => to.lerp(from, there / (there - here)),
                });
                for point in (here >= 0.0).then_some(from).into_iter().chain(cut).take(8 - count) {
                    ring[count] = point;
                    count += 1;
                }
            }
        }
        (ring.map(|point| self.place(point.as_vec3a())), count)
    }

    /// The places of the ends of what it holds of a line.
    pub fn clip_line(&self, ends: [Vec3A; 2]) -> Option<[Vec3A; 2]> {
        if self.holds(ends[0]) && self.holds(ends[1]) {
            return Some(ends.map(|end| self.place(end)));
        }
        let [mut from, mut to] = ends.map(|end| end.as_dvec3());
        for (normal, distance) in self.sides() {
            let [here, there] = [from, to].map(|point| normal.dot(point) - distance);
            match (here >= 0.0, there >= 0.0) {
                (true, true) => {}
                (false, false) => return None,
                (true, false) => to = from.lerp(to, here / (here - there)),
                (false, true) => from = from.lerp(to, here / (here - there)),
            }
        }
        Some([from, to].map(|end| self.place(end.as_vec3a())))
    }

    /// A point of the building, through the matrix.
    pub fn apply(&self, point: DVec3) -> Vec3A {
        (self.matrix * (point - self.origin)).as_vec3a()
    }
}
