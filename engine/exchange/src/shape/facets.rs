//! Solids and surfaces that are given as flat faces.

use manifold_rust::linalg::Vec2;
use modeller_geometry::tolerance::LINEAR;
use modeller_geometry::{DVec2, DVec3, Mesh, Plane, Polygon, Rect, Triangle, dvec2, signed_area};

use super::boolean::together;
use super::mend::{is_sealed, mended, sealed};
use crate::lite::{FURTHEST, Mesher, Record, Value};

/// A solid with more faces than this is not searched for stray holes.
const FEW_FACES: usize = 500;

/// Its rings.
type Face = Vec<Vec<DVec3>>;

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

/// An `IfcAdvancedBrep` with no cavity. `None` unless all its faces are flat and its edges straight.
pub fn flat_sided(item: &Record<'_>, metres: f64) -> Option<Mesh> {
    let faces: Vec<Record<'_>> = item.one("Outer")?.many("CfsFaces").collect();
    if !faces.iter().all(|face| face.one("FaceSurface").is_some_and(|surface| surface.class.name() == "IfcPlane")) {
        return None;
    }
    let is_forward = |record: &Record<'_>| record.get("Orientation").and_then(Value::as_bool).unwrap_or(true);
    let start = |oriented: Record<'_>| {
        let edge = oriented
            .one("EdgeElement")
            .filter(|edge| edge.one("EdgeGeometry").is_none_or(|curve| is_straight(&curve)))?;
        let point = edge.one(if is_forward(&oriented) { "EdgeStart" } else { "EdgeEnd" })?.one("VertexGeometry")?;
        Some(DVec3::from_array(point.numbers("Coordinates").try_into().ok()?) * metres)
            .filter(|point| point.length() < FURTHEST)
    };
    let ring = |bound: Record<'_>| {
        let edges = bound.one("Bound").filter(|ring| ring.class.name() == "IfcEdgeLoop")?.many("EdgeList");
        let mut ring: Vec<DVec3> = edges.map(start).collect::<Option<_>>()?;
        if !is_forward(&bound) {
            ring.reverse();
        }
        Some(ring)
    };
    let mut faces: Vec<Face> =
        faces.iter().map(|face| face.many("Bounds").map(ring).collect()).collect::<Option<_>>()?;
    if faces.len() <= FEW_FACES {
        gather_holes(&mut faces);
    }
    Some(sealed(mended(Mesh::welded(faces.iter().flat_map(|face| triangulated(face)))), true))
}

/// Revit writes some faces without their holes, and each hole as a face of its own.
fn gather_holes(faces: &mut [Face]) {
    for place in 0..faces.len() {
        let [outer] = &faces[place][..] else { continue };
        let Some(normal) = area_vector(outer).try_normalize() else { continue };
        let plane = Plane::through(outer[0], normal);
        let flat = flattener(outer[0], normal);
        let outline = Polygon::new(outer.iter().map(&flat).collect::<Vec<_>>());
        let is_inside = |point: &DVec3| plane.height(*point).abs() < LINEAR && outline.depth(flat(point)) > LINEAR;
        let holes =
            faces.iter_mut().filter(|face| face.len() == 1 && face[0].iter().all(is_inside)).flat_map(std::mem::take);
        let holes: Face = holes.collect();
        faces[place].extend(holes);
    }
}

/// Takes points to coordinates in a plane.
fn flattener(origin: DVec3, normal: DVec3) -> impl Fn(&DVec3) -> DVec2 {
    let [across, up] = Plane::through(origin, normal).axes();
    move |point| dvec2((point - origin).dot(across), (point - origin).dot(up))
}

fn is_straight(curve: &Record<'_>) -> bool {
    let is_line = |curve: &Record<'_>| curve.class.name() == "IfcLine" || curve.references("Points").len() == 2;
    is_line(curve) || curve.one("BasisCurve").is_some_and(|basis| is_line(&basis))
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
    let flat = &flattener(outer[0], normal);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_that_is_written_as_a_face_is_still_a_hole() {
        let square = |min: f64, max: f64, z: f64| {
            vec![Rect::of([DVec2::splat(min), DVec2::splat(max)]).corners().map(|corner| corner.extend(z)).to_vec()]
        };
        let mut faces = [square(1.0, 3.0, 0.0), square(0.0, 4.0, 0.0), square(1.0, 3.0, 1.0)];
        gather_holes(&mut faces);
        let areas = faces.map(|face| Mesh::welded(triangulated(&face)).area());
        assert_eq!(areas, [0.0, 12.0, 4.0]);
    }
}
