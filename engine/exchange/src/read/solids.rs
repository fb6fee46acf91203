//! From raw triangles to welded solids. Copies that differ only by a move share one shape.

use std::hash::BuildHasher;

use glam::DAffine3;
use modeller_geometry::{DVec3, Mesh, Solid, tolerance};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::lite::RawMesh;

/// How many unlike shapes with the same triangles and size are compared before giving up on sharing.
const CANDIDATES: usize = 16;

/// A mesh's points, measured from its first.
struct Placed<'a> {
    indices: &'a [u32],
    origin: DVec3,
    points: Vec<DVec3>,
    key: u64,
}

impl<'a> Placed<'a> {
    fn new(mesh: &'a RawMesh, inwards: DAffine3) -> Self {
        let mut points: Vec<DVec3> = mesh.points(inwards * mesh.placement).collect();
        let origin = points[0];
        points.iter_mut().for_each(|point| *point -= origin);
        // The odd step keeps round sizes away from the edges of a cell.
        let middle = (points.iter().sum::<DVec3>() / points.len() as f64 / 0.003_71).round().as_i64vec3();
        Self { indices: &mesh.indices, origin, points, key: FxBuildHasher.hash_one((&mesh.indices, middle.to_array())) }
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        let same = |(a, b): (&DVec3, &DVec3)| a.abs_diff_eq(*b, tolerance::LINEAR / 4.0);
        self.indices == other.indices
            && self.points.len() == other.points.len()
            && self.points.iter().zip(&other.points).all(same)
    }

    fn solid(&self) -> Solid {
        let triangles = self.indices.as_chunks::<3>().0.iter();
        outward(Mesh::welded(triangles.map(|corners| corners.map(|i| self.points[i as usize]))))
    }
}

/// One solid for each mesh, in the building's coordinates.
pub fn solids(meshes: &[&RawMesh], inwards: DAffine3) -> Vec<Solid> {
    let placed: Vec<Placed<'_>> = meshes.par_iter().map(|mesh| Placed::new(mesh, inwards)).collect();
    let mut alike: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    let mut originals: Vec<&Placed<'_>> = Vec::new();
    let mut original_of = Vec::with_capacity(placed.len());
    for mesh in &placed {
        let candidates = alike.entry(mesh.key).or_default();
        let found = candidates.iter().rev().take(CANDIDATES).copied().find(|&i| mesh.is_copy_of(originals[i]));
        original_of.push(found.unwrap_or(originals.len()));
        if found.is_none() {
            candidates.push(originals.len());
            originals.push(mesh);
        }
    }
    let shapes: Vec<Solid> = originals.par_iter().map(|mesh| mesh.solid()).collect();
    placed.iter().zip(original_of).map(|(mesh, original)| shapes[original].moved(mesh.origin)).collect()
}

/// One solid from pieces of surface, if together they enclose something.
pub fn joined<'a>(pieces: impl IntoIterator<Item = &'a Solid>) -> Option<Solid> {
    Some(outward(Mesh::welded(pieces.into_iter().flat_map(Solid::triangles)))).filter(Solid::is_closed)
}

fn outward(mut mesh: Mesh) -> Solid {
    if mesh.signed_volume() < 0.0 && mesh.is_closed() {
        mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
    Solid::from_mesh(mesh)
}
