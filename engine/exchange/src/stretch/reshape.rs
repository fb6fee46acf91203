//! Moves a solid's corners, and redraws the faces whose triangles that would tangle.

use std::collections::BTreeMap;

use itertools::Itertools;
use modeller_geometry::{Aabb, DVec2, DVec3, Mesh, Plane, Segment, Solid, dvec2, triangle_normal};
use modeller_model::{Detail, Element};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::detail;
use crate::shape::mend::{is_sealed, sides, stops, unmatched};

/// Metres. Corners this close to a face or an edge are on it.
const ON: f64 = 1e-4;

/// An element with each point of each of its solids moved.
pub fn bent(element: &Element, bend: &[Vec<DVec3>]) -> Element {
    let mut bent = element.clone();
    for (part, moves) in bent.parts.iter_mut().zip(bend) {
        part.solid = solid(&part.solid, moves);
    }
    if let (Detail::Room(room), Some(moves)) = (&mut bent.detail, bend.last()) {
        room.space = solid(&room.space, moves);
        room.outline = detail::outline(&room.space);
    } else {
        bent.detail = detail::remeasured(&bent);
    }
    bent.bounds = Aabb::around(super::solids(&bent).map(Solid::bounds));
    bent
}

fn solid(solid: &Solid, moves: &[DVec3]) -> Solid {
    if moves.iter().all(|&by| by == moves[0]) {
        return solid.moved(moves[0]);
    }
    let old = solid.shape().mesh();
    let positions = old.positions.iter().zip(moves).map(|(point, by)| point + by).collect();
    let mut new = Mesh { positions, triangles: old.triangles.clone() };
    // A corner that lay along another triangle's edge has left it, and opened a crack.
    let is_cracked = solid.is_closed() && !is_sealed(old);
    let is_spoilt = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|point| moves[point as usize]);
        let facing = triangle_normal(new.corners(triangle)).dot(triangle_normal(old.corners(triangle)));
        (a != b || b != c) && (is_cracked || facing < 0.0)
    };
    let spoilt: Vec<usize> = (0..old.triangles.len()).filter(|&i| is_spoilt(old.triangles[i])).collect();
    let mut is_kept = vec![true; old.triangles.len()];
    let mut redrawn = Vec::new();
    for first in spoilt {
        let face = if is_kept[first] { face_of(old, first, &is_kept) } else { Vec::new() };
        if let Some(triangles) = redraw(old, &new.positions, &face) {
            face.iter().for_each(|&triangle| is_kept[triangle] = false);
            redrawn.extend(triangles);
        }
    }
    let kept = old.triangles.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(triangle, _)| *triangle);
    new.triangles = kept.chain(redrawn).collect();
    Solid::from_mesh(new).moved(solid.offset())
}

/// The triangles that lie in one plane with `first` and face the same way.
fn face_of(mesh: &Mesh, first: usize, is_kept: &[bool]) -> Vec<usize> {
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a);
    let corners = mesh.corners(mesh.triangles[first]);
    let normal = triangle_normal(corners);
    // A sliver's own normal is uncertain, so the plane is taken from the largest triangle like it.
    let is_like = |other: &[DVec3; 3]| {
        let plane = Plane::through(other[0], triangle_normal(*other));
        plane.normal.dot(normal) > 0.99 && corners.iter().all(|&corner| plane.height(corner).abs() < ON)
    };
    let by_area = |a: &[DVec3; 3], b: &[DVec3; 3]| area(*a).length_squared().total_cmp(&area(*b).length_squared());
    let Some(largest) = mesh.iter().filter(is_like).max_by(by_area) else { return Vec::new() };
    let plane = Plane::through(largest[0], triangle_normal(largest));
    let belongs = |other: [DVec3; 3]| {
        area(other).dot(plane.normal) > -1e-9 && other.iter().all(|&corner| plane.height(corner).abs() < ON)
    };
    mesh.iter().enumerate().filter(|&(place, other)| is_kept[place] && belongs(other)).map(|(place, _)| place).collect()
}

/// The edges round a face, with none left along cracks inside it.
fn rim(mesh: &Mesh, face: &[usize]) -> Vec<(u32, u32)> {
    let edges = unmatched(face.iter().flat_map(|&triangle| sides(mesh.triangles[triangle])));
    let stops = stops(&mesh.positions, &edges);
    let pieces = |edge: &(u32, u32)| {
        let between = stops.get(edge).into_iter().flatten().copied();
        [edge.0].into_iter().chain(between).chain([edge.1]).tuple_windows()
    };
    unmatched(edges.iter().flat_map(pieces))
}

/// New triangles for a face, over its rim's moved corners. `None` if the rim now crosses itself.
fn redraw(old: &Mesh, moved: &[DVec3], face: &[usize]) -> Option<Vec<[u32; 3]>> {
    let rim = rim(old, face);
    let origin = moved[rim.first()?.0 as usize];
    let at = |point: u32| moved[point as usize] - origin;
    let normal = rim.iter().map(|&(from, to)| at(from).cross(at(to))).sum::<DVec3>().try_normalize()?;
    let [across, up] = Plane::through(origin, normal).axes();
    // Rounding puts corners that are in line exactly so, which keeps slivers out.
    let flat = |point: u32| (dvec2(at(point).dot(across), at(point).dot(up)) * 1e5).round();
    let mut drawing = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut points: Vec<u32> = Vec::new();
    let mut handles = BTreeMap::new();
    for point in rim.iter().flat_map(|&(from, to)| [from, to]) {
        let handle = drawing.insert(flat(point).to_array().into()).ok()?;
        points.extend((handle.index() == points.len()).then_some(point));
        handles.insert(point, handle);
    }
    for (from, to) in rim.iter().map(|(from, to)| (handles[from], handles[to])).filter(|(from, to)| from != to) {
        if drawing.try_add_constraint(from, to).is_empty() {
            return None;
        }
    }
    let edges: Vec<Segment> = rim.iter().map(|&(from, to)| Segment::new(flat(from), flat(to))).collect();
    let triangles = drawing.inner_faces().map(|face| face.vertices().map(|vertex| points[vertex.fix().index()]));
    Some(triangles.filter(|corners| winding(&edges, corners.map(flat).iter().sum::<DVec2>() / 3.0) > 0).collect())
}

fn winding(edges: &[Segment], point: DVec2) -> i32 {
    let crossing = |edge: &Segment| {
        let side = (edge.to - edge.from).perp_dot(point - edge.from);
        match (edge.from.y <= point.y, edge.to.y <= point.y) {
            (true, false) if side > 0.0 => 1,
            (false, true) if side < 0.0 => -1,
            _ => 0,
        }
    };
    edges.iter().map(crossing).sum()
}
