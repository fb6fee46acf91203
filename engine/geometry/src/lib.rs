//! The shapes that buildings are made of, in `f64` metres with X east, Y north and Z up.
//!
//! A plan is a [`Region`], with exact booleans on a fixed micrometre grid. A declared body is a
//! set of convex [`Prism`]s and a linked one is a [`Mesh`]; [`Solid`] holds either and answers the
//! same questions about both.

mod angle;
mod boundary;
mod bounds;
mod edges;
mod mesh;
mod polygon;
mod prism;
mod region;
mod segment;
mod solid;
pub mod tolerance;

pub use angle::Degrees;
pub use bounds::{Aabb, Rect};
pub use edges::{Edge, creases};
pub use glam::{DVec2, DVec3, dvec2, dvec3};
pub use mesh::{Mesh, Triangle, triangle_normal};
pub use polygon::{Polygon, clip_ring, convex_hull, ring_edges, signed_area};
pub use prism::{Plane, Prism, Slope};
pub use region::Region;
pub use segment::Segment;
pub use solid::{Shape, Solid};
