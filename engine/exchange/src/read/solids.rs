//! From placed items to solids. Copies that differ only by a move share one shape.

use std::hash::BuildHasher;
use std::sync::Arc;

use glam::DAffine3;
use modeller_geometry::{DVec3, Mesh, Solid, tolerance};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::shape::{Item, placed};

/// How many unlike shapes with the same triangles and size are compared before giving up on sharing.
const CANDIDATES: usize = 16;

/// An item's mesh, turned into the building's frame and measured from its first point.
struct Turned {
    mesh: Mesh,
    key: u64,
}

impl Turned {
    fn new(mesh: &Mesh, placement: DAffine3) -> Self {
        let turn = DAffine3::from_mat3(placement.matrix3) * DAffine3::from_translation(-mesh.positions[0]);
        let mesh = Mesh::welded(placed(mesh, turn).iter());
        // The odd step keeps round sizes away from the edges of a cell.
        let middle =
            (mesh.positions.iter().sum::<DVec3>() / mesh.positions.len() as f64 / 0.003_71).round().as_i64vec3();
        Self { key: FxBuildHasher.hash_one((&mesh.triangles, middle.to_array())), mesh }
    }

    fn is_copy_of(&self, other: &Mesh) -> bool {
        let same = |(a, b): (&DVec3, &DVec3)| a.abs_diff_eq(*b, tolerance::LINEAR / 4.0);
        self.mesh.triangles == other.triangles && self.mesh.positions.iter().zip(&other.positions).all(same)
    }
}

/// One solid for each item, in the building's coordinates.
pub fn solids(items: &[&Item], inwards: DAffine3) -> Vec<Solid> {
    let mut known: FxHashMap<(*const Mesh, [i64; 9]), usize> = FxHashMap::default();
    let mut distinct: Vec<&Item> = Vec::new();
    let mut place_of = |item: &'_ Item, next: usize| {
        let turn = (inwards.matrix3 * item.placement.matrix3).to_cols_array().map(|part| (part * 1e8).round() as i64);
        *known.entry((Arc::as_ptr(&item.mesh), turn)).or_insert(next)
    };
    let mut places = Vec::with_capacity(items.len());
    for item in items {
        let place = place_of(item, distinct.len());
        distinct.extend((place == distinct.len()).then_some(item));
        places.push(place);
    }
    let turned: Vec<Turned> =
        distinct.par_iter().map(|item| Turned::new(&item.mesh, inwards * item.placement)).collect();
    let mut alike: FxHashMap<u64, Vec<Solid>> = FxHashMap::default();
    let shared = |turned: Turned| {
        let candidates = alike.entry(turned.key).or_default();
        let found =
            candidates.iter().rev().take(CANDIDATES).find(|solid| turned.is_copy_of(solid.shape().mesh())).cloned();
        found.unwrap_or_else(|| candidates.push_mut(Solid::from_mesh(turned.mesh)).clone())
    };
    let shapes: Vec<Solid> = turned.into_iter().map(shared).collect();
    let origin = |item: &Item| item.points(inwards).next().unwrap_or_default();
    items.iter().zip(places).map(|(item, place)| shapes[place].moved(origin(item))).collect()
}

/// One solid from pieces of surface, if together they enclose something.
pub fn joined<'a>(pieces: impl IntoIterator<Item = &'a Solid>) -> Option<Solid> {
    let mut mesh = Mesh::welded(pieces.into_iter().flat_map(Solid::triangles));
    if mesh.signed_volume() < 0.0 {
        mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
    Some(Solid::from_mesh(mesh)).filter(Solid::is_closed)
}
