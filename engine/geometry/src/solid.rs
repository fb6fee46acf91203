use std::sync::{Arc, OnceLock};

use glam::{DVec3, dvec2};

use crate::boundary::boundary;
use crate::{Aabb, Edge, Mesh, Plane, Prism, Region, Triangle, creases, triangle_normal};

/// A body's form, apart from where it stands. What is derived from it is worked out once, on demand.
#[derive(Debug)]
pub struct Shape {
    prisms: Vec<Prism>,
    mesh: OnceLock<Mesh>,
    edges: OnceLock<Vec<Edge>>,
    closed: OnceLock<bool>,
    bounds: Aabb,
}

impl Shape {
    /// The convex pieces. A shape that was made from a mesh has none.
    #[inline]
    pub fn prisms(&self) -> &[Prism] {
        &self.prisms
    }

    #[inline]
    pub fn mesh(&self) -> &Mesh {
        self.mesh.get_or_init(|| boundary(&self.prisms))
    }

    #[inline]
    pub fn edges(&self) -> &[Edge] {
        self.edges.get_or_init(|| creases(self.mesh()))
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }
}

/// A shape at a place. Copies that differ only by a move share one [`Shape`], so a result for a
/// pair of shapes at one relative offset holds for every such pair.
#[derive(Clone, Debug)]
pub struct Solid {
    shape: Arc<Shape>,
    offset: DVec3,
}

impl PartialEq for Solid {
    fn eq(&self, other: &Self) -> bool {
        let (mine, theirs) = (&self.shape, &other.shape);
        self.offset == other.offset
            && (Arc::ptr_eq(mine, theirs)
                || mine.prisms == theirs.prisms && (!mine.prisms.is_empty() || mine.mesh() == theirs.mesh()))
    }
}

impl Solid {
    /// From prisms that may touch but do not overlap.
    #[inline]
    pub fn from_prisms(prisms: impl IntoIterator<Item = Prism>) -> Self {
        let prisms: Vec<Prism> = prisms.into_iter().collect();
        Self::new(Aabb::around(prisms.iter().map(Prism::bounds)), prisms, OnceLock::new())
    }

    /// From a welded mesh that faces outwards.
    #[inline]
    pub fn from_mesh(mesh: Mesh) -> Self {
        Self::new(mesh.bounds(), Vec::new(), mesh.into())
    }

    fn new(bounds: Aabb, prisms: Vec<Prism>, mesh: OnceLock<Mesh>) -> Self {
        let shape = Shape { prisms, mesh, edges: OnceLock::new(), closed: OnceLock::new(), bounds };
        Self { shape: Arc::new(shape), offset: DVec3::ZERO }
    }

    #[inline]
    pub fn shape(&self) -> &Arc<Shape> {
        &self.shape
    }

    /// What to add to the shape's coordinates to get the building's.
    #[inline]
    pub fn offset(&self) -> DVec3 {
        self.offset
    }

    #[inline]
    pub fn moved(&self, by: DVec3) -> Self {
        Self { shape: self.shape.clone(), offset: self.offset + by }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.shape.bounds.moved(self.offset)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.shape.bounds.is_empty()
    }

    /// Whether it came from a mesh, and so has no [`Self::prisms`].
    #[inline]
    pub fn is_mesh(&self) -> bool {
        self.shape.prisms.is_empty() && !self.is_empty()
    }

    /// Whether it has an inside. Only a mesh can be open.
    #[inline]
    pub fn is_closed(&self) -> bool {
        !self.is_mesh() || *self.shape.closed.get_or_init(|| self.shape.mesh().is_closed())
    }

    pub fn volume(&self) -> f64 {
        match self.is_mesh() {
            true => self.shape.mesh().signed_volume().abs(),
            false => self.shape.prisms.iter().map(Prism::volume).sum::<f64>() + 0.0,
        }
    }

    #[inline]
    pub fn prisms(&self) -> impl ExactSizeIterator<Item = Prism> + Clone + '_ {
        self.shape.prisms.iter().map(|prism| prism.moved(self.offset))
    }

    #[inline]
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = Triangle> + Clone + '_ {
        self.shape.mesh().iter().map(|corners| corners.map(|point| point + self.offset))
    }

    #[inline]
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> + Clone + '_ {
        self.shape.edges().iter().map(|edge| edge.moved(self.offset))
    }

    /// What the level plane at `z` cuts, in plan.
    pub fn slice(&self, z: f64) -> Region {
        let bounds = self.bounds();
        if z < bounds.min.z || z > bounds.max.z {
            Region::default()
        } else if self.is_mesh() {
            self.section(Plane { normal: DVec3::Z, distance: z })
        } else {
            Region::from_rings(self.prisms().map(|prism| prism.slice(z)))
        }
    }

    /// What any plane cuts, in the plane's [`Plane::axes`] measured from the world's origin.
    pub fn section(&self, plane: Plane) -> Region {
        let shift = plane.axes().map(|axis| axis.dot(self.offset));
        let local = Plane { distance: -plane.height(self.offset), ..plane };
        self.shape.mesh().section(local).mapped(|point| point + dvec2(shift[0], shift[1]))
    }

    /// The plan that it covers, seen from above.
    pub fn shadow(&self) -> Region {
        if self.is_mesh() {
            // Faces that are all but plumb add nothing, and flatten to slivers that cross each other.
            let facing = self.triangles().filter(|&corners| triangle_normal(corners).z.abs() > 0.01);
            let flat = facing.map(|corners| corners.map(DVec3::truncate));
            Region::from_rings(flat.map(|[a, b, c]| if (b - a).perp_dot(c - a) < 0.0 { [a, c, b] } else { [a, b, c] }))
        } else {
            Region::from_rings(self.prisms().map(|prism| prism.ring))
        }
    }
}
