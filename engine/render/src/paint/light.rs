//! The sun, the sky and the light indoors.

use glam::{Vec2, Vec3, vec3};
use modeller_geometry::{Aabb, DVec3};
use modeller_model::Kind;

use super::shadow::ShadowMap;
use super::sky::billows;
use super::{Lattice, Surroundings};
use crate::raster::{Affine, Lanes, Lens};
use crate::scene::{Layer, Piece, Scene};

/// What is the same in every view of a scene.
pub struct Daylight {
    pub(super) towards_sun: Vec3,
    pub(super) sun: ShadowMap,
    /// From straight above, which tells indoors from out.
    pub(super) cover: ShadowMap,
}

impl Daylight {
    pub fn new(scene: &Scene) -> Self {
        let solid = |wanted: fn(Kind) -> bool| -> Vec<&Piece> {
            let pieces = scene.chunks.iter().flat_map(|chunk| {
                chunk.pieces.iter().filter(move |piece| wanted(chunk.elements[piece.element as usize].kind))
            });
            pieces.filter(|piece| piece.layer == Layer::Solid).collect()
        };
        // A wide terrain must not spread the texels thin.
        let near = scene.built_bounds.grown(20.0);
        let casters = solid(|_| true);
        let shaded =
            Aabb::around(casters.iter().map(|piece| piece.bounds.intersection(near)).filter(|b| !b.is_empty()));
        let roofs = solid(|kind| matches!(kind, Kind::Roof | Kind::Slab | Kind::Ceiling | Kind::Stair | Kind::Other));
        Self {
            towards_sun: scene.sun.as_vec3(),
            sun: ShadowMap::new(&casters, shaded, scene.sun, 0.008, 12e6),
            cover: ShadowMap::new(&roofs, scene.built_bounds, DVec3::Z, 0.3, 1e5),
        }
    }

    /// From 0 out of doors to 1 under a roof, easing over the threshold as an eye would adapt.
    fn indoors(&self, eye: DVec3) -> f32 {
        let radii = [0.4, 0.9, 1.4];
        let open: f32 =
            radii.iter().map(|&radius| self.cover.light_round(eye, radius)).sum::<f32>() / radii.len() as f32;
        let covered = ((0.9 - open) / 0.55).clamp(0.0, 1.0);
        covered * covered * (3.0 - 2.0 * covered)
    }
}

/// The light as one view has it.
pub struct Light<'a> {
    pub lens: &'a Lens,
    pub shadows: &'a ShadowMap,
    pub sun: Vec3,
    pub indoors: f32,
    /// Where faces are lit from a lattice.
    pub traced: Option<(Surroundings<'a>, &'a Lattice)>,
    /// East, north and up along the ray through a pixel.
    pub ray: [Affine; 3],
    /// The eye's place in the shadow map, and the steps along such a ray.
    shadow_ray: [(f32, Affine); 3],
    /// The building's middle from the eye, and the square of the distance at which haze hides half the ground.
    haze: (Vec2, f32),
}

impl<'a> Light<'a> {
    pub fn new(scene: &Scene, daylight: &'a Daylight, lens: &'a Lens) -> Self {
        let map = &daylight.sun.lens;
        let eye = map.apply(lens.origin);
        let bounds = Some(scene.built_bounds).filter(|bounds| !bounds.is_empty()).unwrap_or(Aabb::of([DVec3::ZERO]));
        let haze = 120.0 + 7.0 * bounds.size().length() as f32;
        Self {
            lens,
            shadows: &daylight.sun,
            sun: daylight.towards_sun,
            indoors: daylight.indoors(lens.origin),
            traced: None,
            ray: Vec3::AXES.map(|axis| lens.ray_along(axis)),
            shadow_ray: [0, 1, 2].map(|axis| (eye[axis], lens.ray_along(map.matrix.row(axis).as_vec3()))),
            haze: ((bounds.centre() - lens.origin).truncate().as_vec2(), haze * haze),
        }
    }

    /// A face's colour in the shade and in the sun.
    pub fn on(&self, colour: Vec3, normal: Vec3) -> [Vec3; 2] {
        let (up, down) = (normal.z.max(0.0), (-normal.z).max(0.0));
        // The sky is brightest round the sun. The skew gives each of a room's four walls its own tone.
        let level = self.sun.truncate().normalize_or_zero();
        let turned = normal.truncate().dot(level * 0.8 - level.perp() * 0.45);
        let outside = vec3(0.725, 0.735, 0.765)
            + 0.07 * turned
            + vec3(-0.165, -0.135, -0.09) * up
            + vec3(-0.04, -0.07, -0.13) * down;
        let inside = vec3(0.915, 0.9, 0.88) + 0.13 * turned + vec3(0.07, 0.08, 0.1) * up + 0.02 * down;
        let ambient = outside.lerp(inside, self.indoors);
        let sun = vec3(0.54, 0.51, 0.45) + vec3(0.12, 0.1, 0.06) * up;
        let sunny = normal.dot(self.sun).max(0.0);
        let sun = sun * (0.4 * sunny.sqrt() + 0.65 * sunny) * (1.0 + 0.1 * self.indoors);
        // Indoors a dark finish is lifted a little, as it would be by light off the rest of the room.
        let colour = colour + (1.0 - colour) * 0.06 * self.indoors;
        let [shade, sunlit] = [ambient, ambient + sun].map(|light| shoulder(colour * light.map(f32::sqrt)));
        // To an eye that has got used to a room, sunlit things look pale rather than vivid.
        [shade, sunlit.lerp(Vec3::splat(sunlit.max_element()), 0.06 + 0.24 * self.indoors)]
    }

    /// The length of the ray through a pixel that goes one metre deep, and that ray.
    #[inline(always)]
    pub fn ray(&self, x: Lanes, y: Lanes) -> (Lanes, [Lanes; 3]) {
        let [east, north, up] = [self.ray[0].over(x, y), self.ray[1].over(x, y), self.ray[2].over(x, y)];
        ((east * east + north * north + up * up).sqrt(), [east, north, up])
    }

    #[inline(always)]
    pub fn in_shadow_map(&self, x: Lanes, y: Lanes, depth: Lanes) -> [Lanes; 3] {
        let [(across, a), (down, b), (nearness, c)] = self.shadow_ray;
        [across + a.over(x, y) * depth, down + b.over(x, y) * depth, nearness + c.over(x, y) * depth]
    }

    /// The tone of the ground at the end of a ray, which is a little mottled, and how much of it is lost in haze.
    #[inline(always)]
    pub fn ground(&self, ray: [Lanes; 3], depth: Lanes) -> (Lanes, Lanes) {
        let (middle, half) = self.haze;
        let (east, north) = (ray[0] * depth - middle.x, ray[1] * depth - middle.y);
        let square = east * east + north * north;
        let haze = square / (square + half);
        let scale = 36.0 / half.sqrt();
        let mottle = billows(east.clamp(-1e5, 1e5) * scale, north.clamp(-1e5, 1e5) * scale);
        (1.0 + mottle * (0.03 - haze * 0.06).max(0.0), haze)
    }
}

/// Eases bright colours towards white, so that sun on plaster keeps its detail.
fn shoulder(colour: Vec3) -> Vec3 {
    const KNEE: f32 = 0.88;
    let over = (colour - KNEE).max(Vec3::ZERO);
    colour.min(Vec3::splat(KNEE)) + over / (1.0 + over * over / ((1.0 - KNEE) * (1.0 - KNEE))).map(f32::sqrt)
}
