//! A shape as the rasteriser wants it.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use modeller_geometry::{DVec2, DVec3, Mesh, Plane, Shape, Triangle, triangle_normal};
use rustc_hash::FxHashMap;

use super::foliage::leafy;
use crate::trace::Hull;

#[derive(Debug)]
pub struct Form {
    shape: Arc<Shape>,
    /// Where it is only some of the shape's faces: a lining, and whether they are those or the rest.
    share: Option<(Lining, bool)>,
    /// How many leaves it is dressed in.
    leaves: usize,
    skin: OnceLock<Skin>,
    creases: OnceLock<Vec<Crease>>,
    hull: OnceLock<Hull>,
}

/// Faces that have a finish of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lining {
    /// Those that look down.
    Soffit,
    /// All but those that look up.
    SoffitAndEdges,
    /// A wall's inner face, and its reveals as far out as its centre line, where
    /// `inwards · point = centre_line` in the shape's frame.
    Indoors { inwards: DVec2, centre_line: f64 },
}

impl Lining {
    /// The mesh's triangles, cut where the lining ends, and whether each is lined.
    fn divide(self, mesh: &Mesh) -> Vec<(Triangle, bool)> {
        let Self::Indoors { inwards, centre_line } = self else {
            let highest = if self == Self::Soffit { -0.3 } else { 0.3 };
            return mesh.iter().map(|triangle| (triangle, triangle_normal(triangle).z < highest)).collect();
        };
        let along = inwards.perp().extend(0.0);
        let reach = |way: DVec3| mesh.positions.iter().map(|point| point.dot(way)).fold(f64::MIN, f64::max);
        let ends = [along, -along, DVec3::Z, DVec3::NEG_Z].map(|way| (way, reach(way)));
        let centre = Plane { normal: inwards.extend(0.0), distance: centre_line };
        let halves = |triangle: Triangle| {
            let normal = triangle_normal(triangle);
            let is_end = ends.iter().any(|&(way, reach)| normal.dot(way) > 0.9 && triangle[0].dot(way) > reach - 0.01);
            let facing = normal.dot(centre.normal);
            let [outer, inner] = split(triangle, centre);
            let is_reveal = facing.abs() < 0.5 && !is_end;
            outer
                .into_iter()
                .map(move |half| (half, false))
                .chain(inner.into_iter().map(move |half| (half, is_reveal || facing >= 0.5)))
        };
        mesh.iter().flat_map(halves).collect()
    }
}

/// What lies behind a plane of a triangle, and what lies in front.
pub(super) fn split(triangle: Triangle, plane: Plane) -> [Vec<Triangle>; 2] {
    let mut rings = [Vec::new(), Vec::new()];
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (triangle[from], triangle[to])) {
        let (here, there) = (plane.height(from), plane.height(to));
        rings[usize::from(here > 0.0)].push(from);
        if (here > 0.0) != (there > 0.0) {
            // From behind, so that two triangles cut their shared side at the same point.
            let cut =
                if here > 0.0 { to.lerp(from, there / (there - here)) } else { from.lerp(to, here / (here - there)) };
            rings.iter_mut().for_each(|ring| ring.push(cut));
        }
    }
    rings.map(|ring| (2..ring.len()).map(|last| [ring[0], ring[last - 1], ring[last]]).collect())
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
    /// Square metres.
    pub area: f32,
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
        Self { shape, share: None, leaves: 0, skin: OnceLock::new(), creases: OnceLock::new(), hull: OnceLock::new() }
    }

    pub fn leafy(shape: Arc<Shape>, leaves: usize) -> Self {
        Self { leaves, ..Self::new(shape) }
    }

    /// The faces that a lining leaves, and those that it covers.
    pub fn lined(shape: &Arc<Shape>, lining: Lining) -> [Self; 2] {
        [false, true].map(|is_lined| Self { share: Some((lining, is_lined)), ..Self::new(shape.clone()) })
    }

    pub fn skin(&self) -> &Skin {
        self.skin.get_or_init(|| {
            let mesh = self.shape.mesh();
            if let Some(leafy) = (self.leaves > 0).then(|| leafy(mesh, self.leaves)).flatten() {
                return Skin::new(&leafy, self.shape.bounds().centre(), true);
            }
            let two_sided = self.shape.prisms().is_empty() && !(mesh.is_closed() && mesh.signed_volume() > 0.0);
            let share = self.share.map(|(lining, wanted)| {
                Mesh::welded(lining.divide(mesh).into_iter().filter(|face| face.1 == wanted).map(|face| face.0))
            });
            Skin::new(share.as_ref().unwrap_or(mesh), self.shape.bounds().centre(), two_sided)
        })
    }

    #[inline]
    pub fn hull(&self) -> &Hull {
        self.hull.get_or_init(|| Hull::new(self.skin()))
    }

    pub fn creases(&self) -> &[Crease] {
        self.creases.get_or_init(|| {
            let middle = self.shape.bounds().centre();
            let edges = if self.leaves > 0 || matches!(self.share, Some((_, true))) { &[] } else { self.shape.edges() };
            let creases = edges.iter().map(|edge| Crease {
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
            let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() / 2.0;
            let face = (area, Face { normal: normal.as_vec3(), distance: distance as f32, area: 0.0 });
            let key = (normal * 2e3).extend(distance * 2e3).round().as_i64vec4().to_array();
            let index = *by_plane.entry(key).or_insert_with(|| {
                faces.push(face);
                faces.len() as u32 - 1
            });
            // The largest triangle knows the plane best.
            let known = &mut faces[index as usize];
            let whole = known.1.area + area as f32;
            if area > known.0 {
                *known = face;
            }
            known.1.area = whole;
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
