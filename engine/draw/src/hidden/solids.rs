use std::sync::OnceLock;

use modeller_geometry::{Aabb, DVec2, DVec3, Mesh, Plane, Region, convex_hull, dvec2, tolerance, triangle_normal};
use modeller_model::{Element, Kind, Part, Role};
use smallvec::SmallVec;

use super::Tree;
use crate::flat::united;

/// The corners of a flat convex shape, in order.
pub(crate) type Ring = SmallVec<[DVec3; 5]>;

/// Flat and convex, and anticlockwise from the side that its normal is on.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub plane: Plane,
    pub ring: Ring,
}

impl Face {
    /// From an anticlockwise ring in the plane's own axes.
    pub fn on(plane: Plane, ring: &[DVec2]) -> Self {
        let [across, up] = plane.axes();
        Self { plane, ring: ring.iter().map(|p| across * p.x + up * p.y + plane.normal * plane.distance).collect() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Faces {
    pub list: Vec<Face>,
    pub(super) tree: Tree,
    /// They enclose nothing, so they hide from behind too.
    pub(super) two_sided: bool,
}

impl Faces {
    pub fn new(mut list: Vec<Face>) -> Self {
        list.shrink_to_fit();
        let weighed = |face: &Face| {
            let spokes = face.ring.windows(2).map(|pair| (pair[0] - face.ring[0]).cross(pair[1] - face.ring[0]));
            let bounds = Aabb::of(face.ring.iter().copied());
            (bounds, weight(spokes.sum::<DVec3>().length() / 2.0, bounds))
        };
        Self { tree: Tree::weighted(list.iter().map(weighed)), list, two_sided: false }
    }

    /// Each face once, with those that lie together in turn.
    pub fn in_order(&self) -> impl Iterator<Item = &Face> {
        self.tree.leaves.iter().map(|leaf| &self.list[leaf.item as usize])
    }
}

/// An area, a little more or less according to its place. Equal faces that cut a ring in a row
/// would leave many long strips; in a scattered order they halve it.
fn weight(area: f64, bounds: Aabb) -> f32 {
    let scatter = bounds.min.dot(DVec3::new(37.719, 53.137, 71.493)).rem_euclid(1.0);
    (area * (1.0 + scatter / 4.0)) as f32
}

/// One part of an element. Its faces are worked out only if a view gets as far as needing them.
pub(crate) struct Body<'a> {
    pub element: &'a Element,
    pub part: &'a Part,
    faces: OnceLock<Box<Faces>>,
}

impl Body<'_> {
    pub fn faces(&self) -> &Faces {
        self.faces.get_or_init(|| {
            let solid = &self.part.solid;
            let mut list = Vec::new();
            if solid.is_mesh() {
                list = mesh_faces(solid.shape().mesh(), solid.offset());
            }
            for prism in solid.prisms() {
                list.extend(prism.faces().map(|(plane, ring)| Face { plane, ring: Ring::from_slice(&ring) }));
            }
            Box::new(Faces { two_sided: !solid.is_closed(), ..Faces::new(list) })
        })
    }

    /// Whether it is the building's fabric, which is drawn as one mass with no lines at its joints.
    pub fn is_fabric(&self) -> bool {
        use Kind::*;
        matches!(self.element.kind, Wall | Slab | Roof | Foundation | Column | Beam | Stair | Ramp)
            && self.part.role == Role::Body
            && !self.part.material.is_transparent()
    }

    /// What a plane cuts from it in the plane's axes, and convex rings that tile that.
    pub fn section(&self, plane: Plane) -> (Region, Vec<Vec<DVec2>>) {
        let solid = &self.part.solid;
        if solid.is_mesh() {
            let region = solid.section(plane);
            let pieces = region.convex_pieces();
            return (region, pieces);
        }
        let [across, up] = plane.axes();
        let crossing = |(from, to): (DVec3, DVec3)| {
            let (low, high) = (plane.height(from), plane.height(to));
            let point = (low < 0.0 && high >= 0.0).then(|| from.lerp(to, low / (low - high)))?;
            Some(dvec2(point.dot(across), point.dot(up)))
        };
        let mut pieces = Vec::new();
        for prism in solid.prisms() {
            let sides =
                |ring: SmallVec<[DVec3; 4]>| (0..ring.len()).map(move |i| (ring[i], ring[(i + 1) % ring.len()]));
            pieces.push(convex_hull(prism.faces().flat_map(|face| sides(face.1)).filter_map(crossing)));
        }
        pieces.retain(|ring| ring.len() > 2);
        (united(&pieces), pieces)
    }
}

/// A mesh's triangles, with each run that fans out over one convex face joined up.
fn mesh_faces(mesh: &Mesh, offset: DVec3) -> Vec<Face> {
    let mut faces: Vec<Face> = Vec::with_capacity(mesh.triangles.len() / 2);
    for triangle in mesh.iter().map(|corners| corners.map(|point| point + offset)) {
        let normal = triangle_normal(triangle);
        if normal != DVec3::ZERO && !faces.last_mut().is_some_and(|face| absorb(face, triangle)) {
            faces.push(Face { plane: Plane::through(triangle[0], normal), ring: Ring::from_slice(&triangle) });
        }
    }
    faces
}

/// Adds a triangle to a face that it shares a side with, if the result is flat and convex.
fn absorb(face: &mut Face, triangle: [DVec3; 3]) -> bool {
    let count = face.ring.len();
    let corner = |i: usize| face.ring[i % count];
    let shared = |i: usize| (0..3).find(|&k| triangle[k] == corner(i + 1) && triangle[(k + 1) % 3] == corner(i));
    let Some((side, k)) = (0..count).find_map(|i| Some((i, shared(i)?))) else { return false };
    let tip = triangle[(k + 2) % 3];
    let turns_left = |a: DVec3, b: DVec3, c: DVec3| (b - a).cross(c - b).dot(face.plane.normal) > 0.0;
    let fits = count < 12
        && face.plane.height(tip).abs() < tolerance::LINEAR
        && turns_left(corner(side + count - 1), corner(side), tip)
        && turns_left(corner(side), tip, corner(side + 1))
        && turns_left(tip, corner(side + 1), corner(side + 2));
    if fits {
        face.ring.insert(side + 1, tip);
    }
    fits
}

/// Bodies, indexed by where they are.
#[derive(Default)]
pub(crate) struct Solids<'a> {
    pub bodies: Vec<Body<'a>>,
    pub(super) tree: Tree,
}

impl<'a> Solids<'a> {
    pub fn new(parts: impl IntoIterator<Item = (&'a Element, &'a Part)>) -> Self {
        let solid = parts.into_iter().filter(|(_, part)| !part.solid.is_empty());
        let bodies: Vec<Body> = solid.map(|(element, part)| Body { element, part, faces: OnceLock::new() }).collect();
        let weighed = |bounds: Aabb| {
            let DVec3 { x, y, z } = bounds.size();
            // A guess at its largest face. Were it the most, every body would be opened before any face was used.
            (bounds, weight(DVec3::new(y * z, x * z, x * y).length() / 6.0, bounds))
        };
        Self { tree: Tree::weighted(bodies.iter().map(|body| weighed(body.part.solid.bounds()))), bodies }
    }

    /// The bodies whose boxes a plane passes through, in order.
    pub fn crossing(&self, plane: Plane) -> Vec<&Body<'a>> {
        let crosses = |bounds: Aabb| {
            let (low, high) = heights(plane, bounds);
            low < 0.0 && high > 0.0
        };
        self.tree.passing(|bounds, _| crosses(bounds)).into_iter().map(|i| &self.bodies[i]).collect()
    }
}

/// The least and greatest height of a box over a plane.
#[inline]
pub(super) fn heights(plane: Plane, Aabb { min, max }: Aabb) -> (f64, f64) {
    let (middle, reach) = (plane.normal.dot(min + max) / 2.0 - plane.distance, plane.normal.abs().dot(max - min) / 2.0);
    (middle - reach, middle + reach)
}
