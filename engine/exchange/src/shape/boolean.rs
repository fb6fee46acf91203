//! Cuts and unites solids.

use glam::DAffine3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error as Status, MeshGLP, OpType};
use modeller_geometry::{Aabb, DVec3, Mesh, Plane, Triangle, dvec3, triangle_normal};

use super::mend::mended;
use super::{Built, Flaw, placed};
use crate::lite::subtract_loosely;

/// Metres. A cutter's face this close to its host's was meant to be flush with it.
const FLUSH: f64 = 2e-4;
/// Metres by which a flush face is made to stand proud, so that the cut leaves no skin.
const PROUD: f64 = 2e-6;
/// Unit normals this close are parallel.
const PARALLEL: f64 = 2e-3;

/// Meshes side by side in one.
pub fn together(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    meshes.into_iter().fold(Mesh::default(), |mut all, mesh| {
        let first = all.positions.len() as u32;
        all.triangles.extend(mesh.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        all.positions.extend(mesh.positions);
        all
    })
}

/// `None` unless its triangles meet edge to edge all round.
fn manifold(mesh: &Mesh) -> Option<Manifold> {
    let vert_properties = mesh.positions.iter().flat_map(DVec3::to_array).collect();
    let flat =
        MeshGLP::<f64, u32> { num_prop: 3, vert_properties, tri_verts: mesh.triangles.concat(), ..Default::default() };
    Some(Manifold::from_mesh_glp(&flat)).filter(|solid| solid.status() == Status::NoError && !solid.is_empty())
}

fn triangles(solid: &Manifold) -> impl Iterator<Item = Triangle> {
    let Mesh { positions, triangles } = surface(solid);
    triangles.into_iter().map(move |corners| corners.map(|corner| positions[corner as usize]))
}

fn surface(solid: &Manifold) -> Mesh {
    let inner = solid.as_impl();
    Mesh {
        positions: inner.vert_pos.iter().map(|point| dvec3(point.x, point.y, point.z)).collect(),
        triangles: inner
            .halfedge
            .as_chunks::<3>()
            .0
            .iter()
            .map(|sides| sides.each_ref().map(|side| side.start_vert as u32))
            .collect(),
    }
}

/// Does `work` near the origin, where the libraries' tolerances are finest.
fn near_origin(first: &Mesh, others: Vec<Mesh>, work: impl FnOnce(Mesh, Vec<Mesh>) -> Built) -> Built {
    let origin = first.positions.first().copied().unwrap_or_default().round();
    let near = |mesh: &Mesh| placed(mesh, DAffine3::from_translation(-origin));
    let mut built = work(near(first), others.iter().filter(|mesh| !mesh.triangles.is_empty()).map(near).collect());
    built.mesh.positions.iter_mut().for_each(|point| *point += origin);
    built
}

/// The union or intersection of solids. Open surfaces are only put side by side.
pub fn combine(first: Mesh, others: Vec<Mesh>, operator: OpType) -> Built {
    if first.triangles.is_empty() && operator == OpType::Intersect {
        return Built { mesh: first, flaw: None };
    }
    near_origin(&first, others, |first, others| {
        let step = |all: Manifold, next: &Mesh| {
            Some(all.boolean(&manifold(next)?, operator)).filter(|s| s.status() == Status::NoError)
        };
        match manifold(&first).and_then(|first| others.iter().try_fold(first, step)) {
            Some(solid) => Built { mesh: surface(&solid), flaw: None },
            None if operator == OpType::Add => Built { mesh: together([first].into_iter().chain(others)), flaw: None },
            None => Built { mesh: first, flaw: Some(Flaw::Uncut) },
        }
    })
}

pub fn subtract(host: &Mesh, cutters: Vec<Mesh>) -> Built {
    near_origin(host, cutters, |host, mut cutters| {
        let core = host.bounds().grown(-PROUD);
        cutters.retain(|cutter| cutter.bounds().meets(core));
        let (mut mesh, awkward) = match manifold(&host) {
            Some(solid) if !cutters.is_empty() => subtract_closed(solid, cutters),
            _ => (host, cutters),
        };
        let mut flaw = None;
        for mut cutter in awkward {
            stand_proud(&mut cutter, mesh.iter());
            match subtract_loosely(&mesh, &cutter) {
                Some(cut) => mesh = mended(cut),
                None => flaw = Some(Flaw::Uncut),
            }
        }
        Built { mesh, flaw }
    })
}

/// What is left, and the cutters that could not be taken from it this way.
fn subtract_closed(mut solid: Manifold, mut cutters: Vec<Mesh>) -> (Mesh, Vec<Mesh>) {
    let mut awkward = Vec::new();
    while !cutters.is_empty() && !solid.is_empty() {
        let mut batch = apart(&mut cutters);
        let mut attempt = |mut cutter: Mesh| {
            stand_proud(&mut cutter, triangles(&solid));
            let cut =
                manifold(&cutter).map(|cutter| solid.difference(&cutter)).filter(|cut| cut.status() == Status::NoError);
            cut.map(|cut| solid = cut).is_some()
        };
        if batch.len() == 1 || !attempt(together(batch.clone())) {
            batch.retain(|cutter| !attempt(cutter.clone()));
            awkward.extend(batch);
        }
    }
    (surface(&solid), awkward)
}

/// Takes out some cutters that are clear of each other, and so can be cut at once.
fn apart(cutters: &mut Vec<Mesh>) -> Vec<Mesh> {
    let mut taken: Vec<Aabb> = Vec::new();
    let is_clear = |cutter: &mut Mesh| {
        let bounds = cutter.bounds().grown(2.0 * FLUSH);
        let is_clear = !taken.iter().any(|other| other.meets(bounds));
        taken.extend(is_clear.then_some(bounds));
        is_clear
    };
    cutters.extract_if(.., is_clear).collect()
}

/// Moves each face of the cutter that is flush with one of the host's to just outside it.
fn stand_proud(cutter: &mut Mesh, host: impl Iterator<Item = Triangle>) {
    let key = |plane: &Plane| plane.normal.dot(dvec3(0.53, 0.61, 0.59));
    let reach = cutter.bounds().grown(FLUSH);
    let is_face = |&[a, b, c]: &Triangle| (b - a).cross(c - a).length() > 1e-8 && Aabb::of([a, b, c]).meets(reach);
    let mut planes: Vec<Plane> =
        host.filter(is_face).map(|face| Plane::through(face[0], triangle_normal(face))).collect();
    planes.sort_by(|a, b| key(a).total_cmp(&key(b)).then(a.distance.total_cmp(&b.distance)));
    planes.dedup_by(|a, b| a.normal.abs_diff_eq(b.normal, 1e-9) && (a.distance - b.distance).abs() < 1e-9);
    let original = cutter.clone();
    for (corners, points) in original.iter().zip(&original.triangles) {
        let own = Plane::through(corners[0], triangle_normal(corners));
        let like = planes[planes.partition_point(|plane| key(plane) < key(&own) - PARALLEL)..].iter();
        let is_flush = |plane: &&Plane| {
            plane.normal.distance(own.normal) < PARALLEL
                && corners.iter().all(|&corner| plane.height(corner).abs() < FLUSH)
        };
        for plane in like.take_while(|plane| key(plane) <= key(&own) + PARALLEL).filter(is_flush) {
            for &point in points {
                let point = &mut cutter.positions[point as usize];
                *point += plane.normal * (PROUD - plane.height(*point)).max(0.0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DMat3, dvec2};
    use modeller_geometry::Rect;

    use super::super::profile::extruded;
    use super::*;

    fn cuboid(min: DVec3, size: DVec3, turn: DMat3) -> Mesh {
        let plan = Rect { min: dvec2(0.0, 0.0), max: size.truncate() };
        placed(&extruded(&plan.into(), DVec3::Z * size.z), DAffine3::from_mat3_translation(turn, turn * min))
    }

    #[test]
    fn flush_and_touching_voids_leave_no_skin_however_the_wall_is_turned() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..100 {
            let turn = DMat3::from_rotation_z(random.f64() * 6.0);
            let mut noise = || (random.f64() - 0.5) * 1e-4;
            let voids =
                [1.0, 2.0, 5.0].map(|x| cuboid(dvec3(x + noise(), noise(), noise()), dvec3(1.0, 0.2, 2.0), turn));
            let Built { mesh, flaw } = subtract(&cuboid(DVec3::ZERO, dvec3(8.0, 0.2, 3.0), turn), voids.into());
            assert!(flaw.is_none() && mesh.is_closed());
            assert!((mesh.signed_volume() - 3.6).abs() < 1e-3 && (mesh.area() - (36.0 + 0.2 * 30.0)).abs() < 0.01);
        }
    }
}
