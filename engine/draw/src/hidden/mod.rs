//! Hidden-line and hidden-surface removal, in vectors, for any parallel projection.
//!
//! A line or convex patch is cut by one convex face after another until nothing stands between
//! what is left of it and the viewer. The index is in the building's own coordinates, so every view
//! and the sun share it; a shadow is what the sun cannot see.

mod edges;
mod search;
mod shade;
mod sight;
mod solids;
mod tree;

pub(crate) use sight::{Patch, Sight, Viewer};
pub(crate) use solids::{Body, Face, Faces, Ring, Solids};
pub(crate) use tree::Tree;

pub(crate) type Line = [modeller_geometry::DVec3; 2];

/// How many faces or edges of a body are brought into focus together.
pub(crate) const BATCH: usize = 24;

/// Metres. A point this near a face's edge is on it, which closes the cracks in imported meshes.
const ON_EDGE: f64 = 1e-4;

/// Metres. A point must be this far behind a face to be hidden by it.
const BEHIND: f64 = 2e-4;

/// A face whose normal has less than this towards the viewer is seen edge on.
const EDGE_ON: f64 = 1e-5;
