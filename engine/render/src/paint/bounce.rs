//! The traced light of a still. A few rays leave each point, and neighbours on one surface share them.

use glam::{Vec3, Vec3A, Vec3Swizzles};
use multiversion::multiversion;
use rayon::prelude::*;

use super::surroundings::{SKY, Surroundings, direction, gain};
use super::{Light, Relief};
use crate::trace::{Pending, Ray};

/// The rays' directions repeat this often each way, which the blur then averages out exactly.
const PERIOD: usize = 16;

/// Rays for a whole picture, unless that would leave a point with none or with more than it needs.
const RAYS: usize = 2_800_000;

/// What open ground gives back.
const GROUND: f32 = 0.62;

pub struct Bounce<'a> {
    pub surroundings: Surroundings<'a>,
    pub light: &'a Light<'a>,
    pub relief: &'a Relief,
}

impl Bounce<'_> {
    /// Lightens and darkens the pixels, whose top byte says how much they may be.
    pub fn relight(&self, pixels: &mut [u32], width: usize) {
        let size = self.relief.size();
        let rays = (RAYS / size.element_product()).clamp(1, 12);
        let directions: Vec<Vec3A> = (0..rays * PERIOD * PERIOD).map(direction).collect();
        let mut light = vec![Vec3::ZERO; size.element_product()];
        light.par_chunks_mut(size.x).enumerate().for_each(|(y, row)| gather(self, y, &directions, row));
        let mut spare = light.clone();
        for step in (0..PERIOD.ilog2()).map(|pass| 1 << pass) {
            self.blur(&light, [step, 0], &mut spare);
            self.blur(&spare, [0, step], &mut light);
        }
        let usual = self.usual(&light);
        light.par_chunks_mut(size.x).enumerate().for_each(|(y, row)| {
            for (x, light) in row.iter_mut().enumerate() {
                *light = self
                    .relief
                    .surface(x, y)
                    .map_or(Vec3::ONE, |(_, normal)| self.gain((*light).into(), normal, usual));
            }
        });
        pixels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let beside = |at: usize, count: usize| (at / 2 + at % 2 * 2).saturating_sub(1).min(count - 1);
            let [near, far] = [y / 2, beside(y, size.y)].map(|y| &light[y * size.x..][..size.x]);
            for (x, pixel) in row.iter_mut().enumerate() {
                let [here, there] = [x / 2, beside(x, size.x)].map(|x| Vec3A::from(near[x]).lerp(far[x].into(), 0.25));
                *pixel = relit(*pixel, here.lerp(there, 0.25));
            }
        });
    }

    /// Mixes each point with the two at `step` from it, as far as they lie on its surface.
    fn blur(&self, light: &[Vec3], step: [usize; 2], out: &mut [Vec3]) {
        let size = self.relief.size();
        out.par_chunks_mut(size.x).enumerate().for_each(|(y, row)| {
            for (x, out) in row.iter_mut().enumerate() {
                let Some((at, normal)) = self.relief.surface(x, y) else { continue };
                let (mut sum, mut weights) = (Vec3A::from(light[y * size.x + x]) * 2.0, 2.0);
                for (x, y) in [(x.wrapping_sub(step[0]), y.wrapping_sub(step[1])), (x + step[0], y + step[1])] {
                    if let Some((there, facing)) = self.relief.surface(x, y)
                        && facing.dot(normal) > 0.8
                        && (there - at).dot(normal + facing).abs() < 0.02 + 0.003 * at.z + 0.02 * (there.z - at.z).abs()
                    {
                        (sum, weights) = (sum + Vec3A::from(light[y * size.x + x]), weights + 1.0);
                    }
                }
                *out = (sum / weights).into();
            }
        });
    }

    /// The light on the middling point of the picture, which an eye indoors gets used to.
    fn usual(&self, light: &[Vec3]) -> Vec3A {
        let mut some: Vec<Vec3> = light.iter().step_by(37).copied().filter(|light| *light != Vec3::ZERO).collect();
        some.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
        let middling = &some[some.len() / 3..some.len() * 3 / 4];
        let mean = (middling.iter().sum::<Vec3>() / middling.len().max(1) as f32).max(Vec3::splat(0.05));
        mean.lerp(Vec3::splat(mean.element_sum() / 3.0), 0.4).into()
    }

    /// What to multiply a point's colour by. It is one in the open, or in the usual light of the room.
    fn gain(&self, light: Vec3A, normal: Vec3A, usual: Vec3A) -> Vec3 {
        let rise = self.relief.to_world(normal).z;
        let in_the_open = Vec3A::splat(GROUND).lerp(SKY, 0.5 + 0.5 * rise);
        let share = light / in_the_open.lerp(usual * 1.02, self.light.indoors);
        gain(share, 0.66).into()
    }
}

/// The mean of the light along each point's rays, for one row of the relief.
#[multiversion(targets("x86_64+avx2"))]
fn gather(bounce: &Bounce, y: usize, directions: &[Vec3A], row: &mut [Vec3]) {
    let (relief, rays) = (bounce.relief, directions.len() / (PERIOD * PERIOD));
    let eye = (bounce.light.lens.origin - bounce.surroundings.tracer.origin).as_vec3a();
    // With their bits interleaved, the points of any square get one stretch of the sequence.
    let spaced = |at: usize| (0..PERIOD.ilog2()).map(|bit| (at >> bit & 1) << (2 * bit)).sum::<usize>();
    let mut pending = Pending::new();
    for (x, light) in row.iter_mut().enumerate() {
        let Some((at, normal)) = relief.surface(x, y) else { continue };
        let normal = relief.to_world(normal).normalize_or(Vec3A::Z);
        let from = eye + relief.to_world(at) + normal * (0.004 + 4e-4 * at.z);
        let across = normal.xy().perp().try_normalize().filter(|_| normal.z.abs() < 0.99);
        let across = across.map_or(Vec3A::Y.cross(normal).normalize(), |level| level.extend(0.0).into());
        let (along, mut sum) = (normal.cross(across), Vec3A::ZERO);
        for local in &directions[rays * (spaced(x) | spaced(y) << 1)..][..rays] {
            let ray = Ray::new(from, across * local.x + along * local.y + normal * local.z);
            let hit = bounce.surroundings.tracer.within(ray, f32::MAX, &mut pending);
            sum += bounce.surroundings.radiance(ray, hit, bounce.light.indoors);
        }
        *light = (sum / rays as f32).into();
    }
}

/// What is already pale gains less, so that it never burns out.
fn relit(pixel: u32, gain: Vec3A) -> u32 {
    let [red, green, blue, open] = pixel.to_le_bytes();
    let (own, change) = (Vec3A::new(red.into(), green.into(), blue.into()), (gain - 1.0) * (f32::from(open) / 255.0));
    let (room, more) = (255.5 - own, (own * change).max(Vec3A::ZERO));
    let [red, green, blue] = (own + (own * change).min(Vec3A::ZERO) + more * room / (more + room) + 0.5).to_array();
    u32::from_le_bytes([red as u8, green as u8, blue as u8, open])
}
