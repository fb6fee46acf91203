//! The outer surface of a set of prisms.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, dvec2, dvec3};
use smallvec::SmallVec;

use crate::{Aabb, Mesh, Plane, Prism, Region, Triangle, tolerance};

type Face = (Plane, SmallVec<[DVec3; 4]>);

/// The surface of prisms that touch but do not overlap. Faces where two of them meet cancel.
pub fn boundary(prisms: &[Prism]) -> Mesh {
    let faces = prisms.iter().flat_map(Prism::faces);
    if prisms.len() == 1 {
        return Mesh::welded(faces.flat_map(|face| fan(&face.1).collect::<SmallVec<[_; 2]>>()));
    }
    let centre = Aabb::around(prisms.iter().map(Prism::bounds)).centre();
    let mut faces: Vec<(f64, Face)> = faces.map(|face| (area(&face.1), face)).collect();
    // The largest face fixes each shared plane, since a small one's normal is the least certain.
    faces.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut groups: Vec<Vec<Face>> = Vec::new();
    let mut by_foot: BTreeSet<(i64, usize)> = BTreeSet::new();
    for (_, face) in faces.into_iter().filter(|(area, _)| *area > tolerance::AREA) {
        // The plane's nearest point to the centre is the same whichever way it faces.
        let foot = ((face.0.normal * face.0.height(centre)).dot(dvec3(0.53, 0.61, 0.59)) * 100.0) as i64;
        let holds = |plane: Plane| {
            plane.normal.cross(face.0.normal).length() < 10.0 * tolerance::PARALLEL
                && face.1.iter().all(|&point| plane.height(point).abs() < tolerance::LINEAR)
        };
        let mut near = by_foot.range((foot - 1, 0)..(foot + 2, 0)).map(|&(_, group)| group);
        match near.find(|&group| holds(groups[group][0].0)) {
            Some(group) => groups[group].push(face),
            None => {
                by_foot.insert((foot, groups.len()));
                groups.push(vec![face]);
            }
        }
    }
    Mesh::welded(groups.iter().flat_map(|group| uncovered(group)))
}

/// The parts of some coplanar faces that no opposite face covers.
fn uncovered(faces: &[Face]) -> Vec<Triangle> {
    let (plane, origin) = (faces[0].0, faces[0].1[0]);
    let faces_front = |face: &Face| face.0.normal.dot(plane.normal) > 0.0;
    if faces.len() == 1 {
        return fan(&faces[0].1).collect();
    }
    let [across, up] = plane.axes();
    let flat = |face: &Face| -> Vec<DVec2> {
        face.1.iter().map(|&point| dvec2((point - origin).dot(across), (point - origin).dot(up))).collect()
    };

    let lifted = |region: &Region| -> Vec<Triangle> {
        let triangles = region.polygons.iter().flat_map(|polygon| polygon.triangles());
        triangles.map(|corners| corners.map(|point| origin + across * point.x + up * point.y)).collect()
    };
    if faces.iter().all(faces_front) {
        return lifted(&Region::from_rings(faces.iter().map(flat)));
    }
    // Faces are counted, and not united, so that both sides of a sliver cancel.
    let [front, back] = Region::by_winding(faces.iter().map(flat));
    let mut triangles = lifted(&front);
    triangles.extend(lifted(&back).into_iter().map(|[a, b, c]| [a, c, b]));
    triangles
}

fn fan(corners: &[DVec3]) -> impl Iterator<Item = Triangle> + '_ {
    corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]])
}

fn area(corners: &[DVec3]) -> f64 {
    fan(corners).map(|[a, b, c]| (b - a).cross(c - a).length()).sum::<f64>() / 2.0
}
