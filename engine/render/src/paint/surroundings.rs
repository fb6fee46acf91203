//! The light that does not come straight from the sun: from the sky, through windows and off other surfaces.

use glam::Vec3A;
use modeller_geometry::Degrees;

use super::{Daylight, colour};
use crate::trace::{Hit, Ray, Tracer};

/// In proportion to the light of an open sky.
pub const SKY: Vec3A = Vec3A::new(0.94, 1.0, 1.08);
const SUN: Vec3A = Vec3A::new(1.5, 1.32, 1.05);

/// How many times as bright the outdoors is to an eye that has got used to a room.
const DAZZLE: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub tracer: &'a Tracer<'a>,
    pub daylight: &'a Daylight,
}

impl Surroundings<'_> {
    /// What comes back along a ray, to an eye that is so far `indoors`.
    #[inline(always)]
    pub(super) fn radiance(&self, ray: Ray, hit: Option<Hit>, indoors: f32) -> Vec3A {
        let outdoors = 1.0 + (DAZZLE - 1.0) * indoors;
        let Some(Hit { piece, distance, normal, .. }) = hit else { return SKY * outdoors };
        let own = Vec3A::from(colour(&piece.material.colour));
        // At its full strength, a lawn would turn white walls green and a timber floor a ceiling orange.
        let albedo = (own * own).lerp(Vec3A::splat((own * own).element_sum() / 3.0), 0.55) * 0.85 + 0.12;
        let at = self.tracer.origin + (ray.from + ray.way * distance).as_dvec3();
        let sunny = normal.dot(self.daylight.towards_sun.into());
        let is_sunlit = sunny > 0.0 && self.daylight.sun.reaches(at, normal.as_dvec3());
        let is_outdoors = self.daylight.cover.reaches(at, normal.as_dvec3());
        let ambient = if is_outdoors { 0.72 * outdoors } else { 0.42 + 0.58 * indoors };
        // What lies close by is in the point's own shade.
        let apart = distance / (distance + 0.55);
        albedo * (ambient * apart + if is_sunlit { SUN * (sunny * outdoors.min(4.0)) } else { Vec3A::ZERO })
    }
}

/// One of a sequence of unit vectors that is spread, in every stretch of it, as light falls on a level surface.
pub fn direction(number: usize) -> Vec3A {
    let [out, turn] = [0.754_877_666_246_693, 0.569_840_290_998_053].map(|step| (0.5 + step * number as f64).fract());
    (Degrees(360.0 * turn).direction() * out.sqrt()).extend((1.0 - out).sqrt()).as_vec3a()
}

/// What to multiply a colour by where it gets this share of the usual light.
pub fn gain(share: Vec3A, contrast: f32) -> Vec3A {
    (1.0 + contrast * (share - 1.0) / (share * 0.9 + 1.1)).min(Vec3A::splat(1.22))
}
