//! What a ray meets first. One tree holds the pieces, and each shape has one for its triangles.

mod tree;

use glam::Vec3A;
use modeller_geometry::DVec3;

use crate::raster::{LANES, Lanes, each};
use crate::scene::{Piece, Skin};
use tree::Tree;
pub use tree::{Pending, Ray};

pub struct Tracer<'a> {
    /// Rays are measured from here.
    pub origin: DVec3,
    /// Each with its middle.
    pieces: Vec<(&'a Piece, Vec3A)>,
    tree: Tree,
}

pub struct Hit<'a> {
    pub piece: &'a Piece,
    pub distance: f32,
    /// A unit vector, on the side that the ray came from.
    pub normal: Vec3A,
    /// Whether that side is the back of the face.
    pub is_from_inside: bool,
}

impl<'a> Tracer<'a> {
    pub fn new(pieces: impl Iterator<Item = &'a Piece>, origin: DVec3) -> Self {
        let local = |point: DVec3| (point - origin).as_vec3a();
        let pieces: Vec<_> = pieces.map(|piece| (piece, local(piece.bounds.centre()))).collect();
        let boxes: Vec<_> = pieces.iter().map(|(piece, _)| [piece.bounds.min, piece.bounds.max].map(local)).collect();
        Self { origin, pieces, tree: Tree::new(&boxes, 1, &mut |only| only[0]) }
    }

    /// The first thing within `reach` metres. `pending` is room to work in, and is left as it was.
    #[inline(always)]
    pub fn within(&self, ray: Ray, mut reach: f32, pending: &mut Pending) -> Option<Hit<'a>> {
        let mut nearest = None;
        let start = self.tree.enter(pending);
        while let Some(number) = self.tree.next(&ray, reach, pending, start) {
            let (piece, middle) = self.pieces[number];
            let (hull, ray) = (piece.form.hull(), ray.moved(-middle));
            let start = hull.tree.enter(pending);
            while let Some(number) = hull.tree.next(&ray, reach, pending, start) {
                let distances = hull.sheaves[number].distances(&ray);
                if distances.below(reach).bits() != 0 {
                    reach = distances.least();
                    nearest = Some((piece, &hull.sheaves[number], distances.equals(reach).bits()));
                }
            }
        }
        let (piece, sheaf, lanes) = nearest?;
        let side = |[x, y, z]: [Lanes; 3], lane: usize| Vec3A::new(x.0[lane], y.0[lane], z.0[lane]);
        let lane = lanes.trailing_zeros() as usize % LANES;
        let normal = side(sheaf.first, lane).cross(side(sheaf.second, lane)).normalize_or_zero();
        let is_from_inside = normal.dot(ray.way) > 0.0;
        Some(Hit { piece, distance: reach, normal: if is_from_inside { -normal } else { normal }, is_from_inside })
    }
}

/// A skin's triangles, sorted for rays.
#[derive(Debug)]
pub struct Hull {
    tree: Tree,
    sheaves: Vec<Sheaf>,
}

impl Hull {
    pub fn new(skin: &Skin) -> Self {
        let corners =
            |triangle: usize| [0, 1, 2].map(|i| Vec3A::from(skin.points[skin.triangles[triangle][i] as usize]));
        let boxes: Vec<_> =
            (0..skin.triangles.len()).map(corners).map(|[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]).collect();
        let mut sheaves = Vec::new();
        let tree = Tree::new(&boxes, LANES, &mut |group| {
            let triangles = each!(lane => corners(group[lane % group.len()] as usize));
            let lanes =
                |of: fn([Vec3A; 3]) -> Vec3A| [0, 1, 2].map(|axis| Lanes(triangles.map(|corners| of(corners)[axis])));
            sheaves.push(Sheaf {
                corner: lanes(|[a, ..]| a),
                first: lanes(|[a, b, _]| b - a),
                second: lanes(|[a, _, c]| c - a),
            });
            sheaves.len() as u32 - 1
        });
        Self { tree, sheaves }
    }
}

/// Eight triangles: a corner of each, and the two sides from there.
#[derive(Debug)]
struct Sheaf {
    corner: [Lanes; 3],
    first: [Lanes; 3],
    second: [Lanes; 3],
}

impl Sheaf {
    /// Infinite where the ray misses.
    #[inline(always)]
    fn distances(&self, ray: &Ray) -> Lanes {
        const EDGE: f32 = 1e-5;
        let way = each!(axis => Lanes::from(ray.way[axis]); 0 1 2);
        let offset = each!(axis => ray.from[axis] - self.corner[axis]; 0 1 2);
        let (across, along) = (cross(way, self.second), cross(offset, self.first));
        let scale = 1.0 / dot(self.first, across);
        let (u, v, distance) = (dot(offset, across) * scale, dot(way, along) * scale, dot(self.second, along) * scale);
        let is_met = u.above(-EDGE) & v.above(-EDGE) & (u + v).below(1.0 + EDGE) & distance.above(0.0);
        std::hint::black_box(is_met.pick(distance, f32::INFINITY))
    }
}

#[inline(always)]
fn dot(a: [Lanes; 3], b: [Lanes; 3]) -> Lanes {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn cross(a: [Lanes; 3], b: [Lanes; 3]) -> [Lanes; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use modeller_geometry::{Aabb, Prism, Solid, dvec3};
    use modeller_model::{Kind, Material};

    use super::*;
    use crate::scene::Form;

    #[test]
    fn a_ray_meets_the_nearest_of_many_boxes() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut point = |scale: f64| dvec3(random.f64(), random.f64(), random.f64()) * scale;
        let boxes: Vec<Aabb> = (0..300)
            .map(|_| (point(20.0), point(2.0) + 0.1))
            .map(|(min, size)| Aabb { min, max: min + size })
            .collect();
        let piece = |&bounds: &Aabb| {
            let form = Form::new(Solid::from_prisms(Prism::cuboid(bounds)).shape().clone());
            Piece::new(Arc::new(form), bounds, Material::stock("oak"), Kind::Box, 0)
        };
        let pieces: Vec<Piece> = boxes.iter().map(piece).collect();
        let (tracer, mut hits) = (Tracer::new(pieces.iter(), DVec3::ZERO), 0);
        for _ in 0..500 {
            let (from, way) = (point(20.0), (point(2.0) - 1.0).normalize());
            let meets = |bounds: &Aabb| {
                let (low, high) = ((bounds.min - from) / way, (bounds.max - from) / way);
                let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
                (enters <= leaves && leaves > 0.0).then_some(if enters > 0.0 { enters } else { leaves })
            };
            let expected = boxes.iter().filter_map(meets).fold(99.0, f64::min);
            let found = tracer.within(Ray::new(from.as_vec3a(), way.as_vec3a()), f32::MAX, &mut Vec::new());
            hits += usize::from(found.is_some());
            assert!((found.map_or(99.0, |hit| f64::from(hit.distance)) - expected).abs() < 1e-3, "{from} along {way}");
        }
        assert!(hits > 150);
    }
}
