//! A shape as the rasteriser wants it.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use modeller_geometry::{DVec3, Mesh, Shape, triangle_normal};
use rustc_hash::FxHashMap;

use crate::trace::Hull;

#[derive(Debug)]
pub struct Form {
    shape: Arc<Shape>,
    skin: OnceLock<Skin>,
    creases: OnceLock<Vec<Crease>>,
    hull: OnceLock<Hull>,
}

/// Triangles, in metres from the middle of the shape's bounds.
#[derive(Debug)]
pub struct Skin {
    pub points: Vec<Vec3>,
    pub faces: Vec<Face>,
    /// Three points and a face each. Those of one face are together.
    pub triangles: Vec<[u32; 4]>,
    /// Whether the surface has no inside, so that its back can be seen.
    pub two_sided: bool,
}

/// The plane that some triangles share: `normal · point = distance`.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub normal: Vec3,
    pub distance: f32,
}

/// Where two faces meet, in the same frame as the [`Skin`].
#[derive(Clone, Copy, Debug)]
pub struct Crease {
    pub ends: [Vec3; 2],
    pub normals: [Vec3; 2],
    /// One that is not sharp shows only as a silhouette.
    pub sharp: bool,
}

impl Form {
    pub fn new(shape: Arc<Shape>) -> Self {
        Self { shape, skin: OnceLock::new(), creases: OnceLock::new(), hull: OnceLock::new() }
    }

    pub fn skin(&self) -> &Skin {
        self.skin.get_or_init(|| {
            let mesh = self.shape.mesh();
            let two_sided = self.shape.prisms().is_empty() && !(mesh.is_closed() && mesh.signed_volume() > 0.0);
            Skin::new(mesh, self.shape.bounds().centre(), two_sided)
        })
    }

    #[inline]
    pub fn hull(&self) -> &Hull {
        self.hull.get_or_init(|| Hull::new(self.skin()))
    }

    pub fn creases(&self) -> &[Crease] {
        self.creases.get_or_init(|| {
            let middle = self.shape.bounds().centre();
            let creases = self.shape.edges().iter().map(|edge| Crease {
                ends: [edge.from, edge.to].map(|end| (end - middle).as_vec3()),
                normals: edge.normals.map(|normal| normal.as_vec3()),
                sharp: edge.is_sharp(),
            });
            creases.collect()
        })
    }
}

impl Skin {
    fn new(mesh: &Mesh, middle: DVec3, two_sided: bool) -> Self {
        let mut by_plane: FxHashMap<[i64; 4], u32> = FxHashMap::default();
        let mut faces: Vec<(f64, Face)> = Vec::new();
        let mut triangles = Vec::with_capacity(mesh.triangles.len());
        for &[a, b, c] in &mesh.triangles {
            let corners = mesh.corners([a, b, c]).map(|corner| corner - middle);
            let normal = triangle_normal(corners);
            if normal == DVec3::ZERO {
                continue;
            }
            let distance = normal.dot(corners[0]);
            let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]).length_squared();
            let face = (area, Face { normal: normal.as_vec3(), distance: distance as f32 });
            let key = (normal * 2e3).extend(distance * 2e3).round().as_i64vec4().to_array();
            let index = *by_plane.entry(key).or_insert_with(|| {
                faces.push(face);
                faces.len() as u32 - 1
            });
            // The largest triangle knows the plane best.
            if area > faces[index as usize].0 {
                faces[index as usize] = face;
            }
            triangles.push([a, b, c, index]);
        }
        triangles.sort_by_key(|triangle| triangle[3]);
        Self {
            points: mesh.positions.iter().map(|&point| (point - middle).as_vec3()).collect(),
            faces: faces.into_iter().map(|(_, face)| face).collect(),
            triangles,
            two_sided,
        }
    }
}
