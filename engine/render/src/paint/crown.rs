//! The light on a mass of leaves, which is that on the rounded shape that their box holds.

use glam::Vec3;

use super::Light;
use crate::raster::{Affine, Facet, Lanes, Mask, each};
use crate::scene::Piece;

/// As one leaf has it.
#[derive(Clone, Copy)]
pub struct Crown {
    /// From the eye.
    middle: Vec3,
    /// The share of the way out that a metre is, along each axis.
    scale: Vec3,
    /// Nearness in the shadow map within which leaves do not shade each other.
    slack: f32,
    /// How squarely this leaf meets the sun.
    sunny: f32,
}

impl Crown {
    pub fn new(leaf: &Facet, piece: &Piece, light: &Light) -> Self {
        let size = piece.bounds.size().as_vec3() + 0.01;
        Self {
            middle: (piece.bounds.centre() - light.lens.origin).as_vec3(),
            scale: 2.0 / size,
            slack: 0.12 * size.min_element() * light.shadows.per_metre(),
            sunny: leaf.normal.dot(light.sun),
        }
    }

    /// How much sun some pixels of the leaf catch, and their tone.
    #[inline(always)]
    pub fn light(&self, [x, y, depth]: [Lanes; 3], wanted: Mask, light: &Light) -> (Lanes, Lanes) {
        let [across, down, nearness] = light.in_shadow_map(x, y, depth);
        let open = light.shadows.light([across, down, nearness + self.slack], Affine::default(), wanted);
        let ray = light.ray(x, y).1;
        let [east, north, up] = each!(axis => (ray[axis] * depth - self.middle[axis]) * self.scale[axis]; 0 1 2);
        let out = (east * east + north * north + up * up + 1e-6).sqrt();
        let facing = (east * light.sun.x + north * light.sun.y + up * light.sun.z) / out;
        let sun = (facing * 0.45 + (0.45 + 0.45 * self.sunny)).clamp(0.0, 1.0) * (0.25 + open * 0.75);
        (sun, (0.3 + 0.05 * self.sunny) + out.min(1.0) * 0.68 + up * 0.08)
    }
}
