//! The light of a film indoors. It is traced at the points of a lattice on each broad face, when a
//! frame first shows them, and kept. A point's light depends on the scene alone, so nothing flickers
//! and it does not matter which frame asks first.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{IVec2, IVec3, UVec3, Vec2, Vec3, Vec3A, Vec4, ivec2, vec2};
use modeller_geometry::Plane;
use multiversion::multiversion;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Light;
use super::surroundings::{Surroundings, direction, gain};
use crate::raster::{Affine, Facet};
use crate::trace::{Pending, Ray};

/// Metres between the lattice's points, and off the face.
const SPACING: f32 = 0.4;
const LIFT: f32 = 0.012;

/// Points each way in a patch.
const SIDE: i32 = 8;

const RAYS: usize = 96;

/// The light on a wall of an ordinary room.
const USUAL: Vec3A = Vec3A::new(0.72, 0.71, 0.68);

/// Metres from the eye between which the light fades to an even one.
const FADE: [f32; 2] = [14.0, 24.0];

/// A plane's normal in hundred thousandths, and its distance from the tracer's origin in millimetres.
type PlaneKey = (IVec3, i32);

/// For each point, what its own rays found, and that mixed with its neighbours'. Zero is not yet known.
struct Patch([[AtomicU32; 2]; (SIDE * SIDE) as usize]);

pub struct Lattice {
    patches: Mutex<FxHashMap<(PlaneKey, IVec2), Arc<Patch>>>,
    directions: Vec<Vec3A>,
}

impl Default for Lattice {
    fn default() -> Self {
        Self { patches: Mutex::default(), directions: (0..RAYS).map(direction).collect() }
    }
}

/// The lattice of one face, as one view has it.
#[derive(Clone)]
pub struct Glow<'a> {
    surroundings: Surroundings<'a>,
    lattice: &'a Lattice,
    key: PlaneKey,
    /// Two along the face, and its normal.
    axes: [Vec3A; 3],
    /// Along each of the two, in spacings: where the eye is, and the step along a pixel's ray.
    steps: [(f32, Affine); 2],
    /// How far the eye has got used to being indoors.
    indoors: f32,
    patches: SmallVec<[(IVec2, Arc<Patch>); 2]>,
    /// The last two squares that were asked for, with the weighted gains and weights of their corners.
    squares: [(IVec2, [Vec4; 4]); 2],
}

impl<'a> Glow<'a> {
    pub fn new(facet: &Facet, light: &Light<'a>) -> Option<Self> {
        let (surroundings, lattice) = light.traced.filter(|_| facet.is_broad)?;
        let eye = (light.lens.origin - surroundings.tracer.origin).as_vec3();
        let distance = ((facet.distance + facet.normal.dot(eye)) * 1e3 + 0.37).floor() as i32;
        let key = ((facet.normal * 1e5).round().as_ivec3(), distance);
        let normal = key.0.as_dvec3().normalize();
        let [across, up] = Plane { normal, distance: 0.0 }.axes().map(|axis| axis.as_vec3());
        Some(Self {
            surroundings,
            lattice,
            key,
            axes: [across, up, normal.as_vec3()].map(Vec3A::from),
            // The odd start keeps points off the round numbers where walls meet.
            steps: [across, up].map(|axis| (axis.dot(eye) / SPACING + 0.31, light.lens.ray_along(axis / SPACING))),
            indoors: light.indoors,
            patches: SmallVec::new(),
            squares: [(IVec2::MAX, [Vec4::ZERO; 4]); 2],
        })
    }

    /// What to multiply the face's colour by at a pixel.
    #[inline(always)]
    pub fn gain(&mut self, x: f32, y: f32, depth: f32) -> Vec3A {
        let strength = self.indoors * ((FADE[1] - depth) * (1.0 / (FADE[1] - FADE[0]))).min(1.0);
        if strength <= 0.0 {
            return Vec3A::ONE;
        }
        let [(across, right), (up, rise)] = self.steps;
        let place = vec2(across + right.at(x, y) * depth, up + rise.at(x, y) * depth);
        let (square, part) = (place.floor().as_ivec2(), place - place.floor());
        let slot = ((square.x ^ square.y) & 1) as usize;
        if self.squares[slot].0 != square {
            self.squares[slot] = (square, self.corners(square));
        }
        let [a, b, c, d] = self.squares[slot].1;
        let sum = a.lerp(b, part.x).lerp(c.lerp(d, part.x), part.y) + 0.01;
        1.0 + (Vec3A::from_vec4(sum) / sum.w - 1.0) * strength
    }

    #[inline(never)]
    fn corners(&mut self, square: IVec2) -> [Vec4; 4] {
        [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)]
            .map(|corner| self.kept(square + corner, 1, Self::mixed).map_or(Vec4::ZERO, |gain| gain.extend(1.0)))
    }

    /// One of a point's two values, which are from 0 to 4. A point that is not out on a face has neither.
    fn kept(&mut self, point: IVec2, which: usize, find: fn(&mut Self, IVec2) -> Option<Vec3>) -> Option<Vec3> {
        const KNOWN: u32 = 1 << 31;
        const SOME: u32 = 1 << 30;
        let (corner, within) = (point.div_euclid(IVec2::splat(SIDE)), point.rem_euclid(IVec2::splat(SIDE)));
        let patch = self.patches.iter().position(|patch| patch.0 == corner).unwrap_or_else(|| {
            let mut patches = self.lattice.patches.lock().unwrap_or_else(PoisonError::into_inner);
            let blank = || Arc::new(Patch(std::array::from_fn(|_| Default::default())));
            self.patches.push((corner, patches.entry((self.key, corner)).or_insert_with(blank).clone()));
            self.patches.len() - 1
        });
        let place = (within.y * SIDE + within.x) as usize;
        let mut bits = self.patches[patch].1.0[place][which].load(Relaxed);
        if bits == 0 {
            let value = find(self, point).map(|value| (value * 256.0 + 0.5).as_uvec3().min(UVec3::splat(1023)));
            bits = KNOWN | value.map_or(0, |value| SOME | value.x | value.y << 10 | value.z << 20);
            self.patches[patch].1.0[place][which].store(bits, Relaxed);
        }
        (bits & SOME != 0).then(|| (UVec3::new(bits, bits >> 10, bits >> 20) & 1023).as_vec3() / 256.0)
    }

    /// From the tracer's origin.
    fn position(&self, point: IVec2) -> Vec3A {
        let Vec2 { x, y } = (point.as_vec2() - 0.31) * SPACING;
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * (self.key.1 as f32 / 1e3 + LIFT)
    }

    /// The gain for the mean light of a point and the neighbours that are not behind a wall.
    fn mixed(&mut self, point: IVec2) -> Option<Vec3> {
        let mut sum = self.kept(point, 0, gather)?.extend(1.0) * 1.5;
        let (from, mut pending) = (self.position(point), Pending::new());
        for step in (0..9).filter(|&step| step != 4).map(|step| ivec2(step % 3 - 1, step / 3 - 1)) {
            let (way, metres) = (self.position(point + step) - from).normalize_and_length();
            if self.surroundings.tracer.within(Ray::new(from, way), metres, &mut pending).is_none() {
                sum += self.kept(point + step, 0, gather).map_or(Vec4::ZERO, |light| light.extend(1.0));
            }
        }
        let share = Vec3A::from_vec4(sum) / sum.w / USUAL;
        Some(gain(share.lerp(Vec3A::splat(share.element_sum() / 3.0), 0.4).max(Vec3A::splat(0.4)), 0.6).into())
    }
}

/// The mean of the light along a point's rays.
#[multiversion(targets("x86_64+avx2"))]
fn gather(glow: &mut Glow, point: IVec2) -> Option<Vec3> {
    let ([across, up, normal], from, mut pending) = (glow.axes, glow.position(point), Pending::with_capacity(64));
    glow.surroundings.tracer.within(Ray::new(from, -normal), 1.6 * LIFT, &mut pending)?;
    let (mut sum, mut buried) = (Vec3A::ZERO, 0);
    for local in &glow.lattice.directions {
        let ray = Ray::new(from, across * local.x + up * local.y + normal * local.z);
        let hit = glow.surroundings.tracer.within(ray, f32::MAX, &mut pending);
        buried += usize::from(hit.as_ref().is_some_and(|hit| hit.is_from_inside && hit.distance < 1.0));
        if buried > RAYS / 12 {
            return None;
        }
        sum += glow.surroundings.radiance(ray, hit, 1.0).min(Vec3A::splat(5.0));
    }
    Some((sum / RAYS as f32).into())
}
