//! Solids and surfaces that are given as flat faces.

use manifold_rust::linalg::Vec2;
use modeller_geometry::{DVec2, DVec3, Mesh, Plane, Rect, Triangle, dvec2, signed_area};

use super::boolean::together;
use super::mend::{is_sealed, mended, sealed};
use crate::lite::{Mesher, Record};

/// A faceted solid or a surface model. `None` if a face is not a polygon.
pub fn faceted(item: &Record<'_>, mesher: &mut Mesher<'_>) -> Option<Mesh> {
    let mut shells = |lists: &[&str]| -> Option<Vec<Mesh>> {
        let shell =
            |shell| Some(mended(Mesh::welded(mesher.faces(shell)?.iter().flat_map(|rings| triangulated(rings)))));
        lists.iter().flat_map(|list| item.references(list)).map(shell).collect()
    };
    let (closed, open): (Vec<Mesh>, Vec<Mesh>) =
        shells(&["Outer", "FbsmFaces", "SbsmBoundary"])?.into_iter().partition(is_sealed);
    // One solid may be given as a shell for each of its faces or colours.
    let rest = match open.len() {
        0 | 1 => together(open),
        _ => mended(Mesh::welded(open.iter().flat_map(Mesh::iter))),
    };
    let mut cavities = together(shells(&["Voids"])?);
    cavities.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    Some(together(closed.into_iter().chain([sealed(rest, item.get("Outer").is_some()), cavities])))
}

/// Twice the area that a ring encloses, along its normal.
pub fn area_vector(ring: &[DVec3]) -> DVec3 {
    ring.windows(2).map(|pair| (pair[0] - ring[0]).cross(pair[1] - ring[0])).sum()
}

/// Triangles over every corner of anticlockwise outlines and clockwise holes, so that they meet their
/// neighbours edge to edge. Corners are numbered through the rings in order.
pub fn cover<'a>(rings: impl Iterator<Item = &'a [DVec2]>) -> Vec<[u32; 3]> {
    let mut rings = rings.peekable();
    let origin = rings.peek().and_then(|ring| ring.first().copied()).unwrap_or_default();
    let near = |point: &DVec2| Vec2 { x: point.x - origin.x, y: point.y - origin.y };
    let triangles =
        manifold_rust::polygon::triangulate(&rings.map(|ring| ring.iter().map(near).collect()).collect(), 1e-9, true);
    triangles.into_iter().map(|corners| [corners.x, corners.y, corners.z].map(|corner| corner as u32)).collect()
}

/// A face faces the way that its largest ring winds. The rings within that are holes.
pub fn triangulated(rings: &[Vec<DVec3>]) -> Vec<Triangle> {
    let by_area =
        |a: &&Vec<DVec3>, b: &&Vec<DVec3>| area_vector(a).length_squared().total_cmp(&area_vector(b).length_squared());
    let Some(outer) = rings.iter().max_by(by_area) else { return Vec::new() };
    match (rings.len(), outer.as_slice()) {
        (1, &[a, b, c]) => return vec![[a, b, c]],
        (1, &[a, b, c, d]) if (b - a).cross(c - a).dot((c - a).cross(d - a)) > 0.0 => {
            return vec![[a, b, c], [a, c, d]];
        }
        _ => {}
    }
    let Some(normal) = area_vector(outer).try_normalize() else { return Vec::new() };
    let [across, up] = Plane::through(outer[0], normal).axes();
    let flat = |point: &DVec3| dvec2((point - outer[0]).dot(across), (point - outer[0]).dot(up));
    let bounds = Rect::of(outer.iter().map(flat)).grown(1e-6);
    let (mut corners, mut outlines): (Vec<DVec3>, Vec<Vec<DVec2>>) = (Vec::new(), Vec::new());
    for ring in rings.iter().filter(|ring| ring.len() > 2) {
        let (mut outline, first): (Vec<DVec2>, _) = (ring.iter().map(flat).collect(), corners.len());
        corners.extend(ring);
        let is_hole = !std::ptr::eq(ring, outer) && outline.iter().all(|&point| bounds.contains(point));
        if is_hole == (signed_area(&outline) > 0.0) {
            outline.reverse();
            corners[first..].reverse();
        }
        outlines.push(outline);
    }
    cover(outlines.iter().map(Vec::as_slice))
        .into_iter()
        .map(|triangle| triangle.map(|i| corners[i as usize]))
        .collect()
}
