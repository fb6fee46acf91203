//! Repairs the surfaces that authoring programs write: faces wound at random, corners that lie along
//! another face's edge, and cracks between curved faces.

use std::collections::BTreeMap;

use modeller_geometry::{Aabb, DVec3, Mesh, Plane, Triangle, dvec3};

use super::facets::{area_vector, triangulated};

/// Metres. A corner this close to an edge is on it.
const ON: f64 = 1e-4;
/// The share of its own area that the gaps in a surface may have, for it to be taken for a solid.
const SMALL_GAPS: f64 = 0.05;
/// Corners round the largest gap that is closed.
const LARGEST_GAP: usize = 2_000;

/// A surface with more gaps than this is a heap of loose faces.
const MOST_GAPS: usize = 2_000;

type Edge = (u32, u32);

pub fn sides([a, b, c]: [u32; 3]) -> [Edge; 3] {
    [(a, b), (b, c), (c, a)]
}

/// The edges that no other edge runs back along.
pub fn unmatched(edges: impl IntoIterator<Item = Edge>) -> Vec<Edge> {
    let key = |&(from, to): &Edge| u64::from(from.min(to)) << 32 | u64::from(from.max(to));
    let mut edges: Vec<Edge> = edges.into_iter().collect();
    edges.sort_unstable_by_key(key);
    let left = |shared: &[Edge]| {
        let (forward, (a, b)) = (shared.iter().filter(|&&edge| edge == shared[0]).count(), shared[0]);
        let backward = shared.len() - forward;
        std::iter::repeat_n(if forward > backward { (a, b) } else { (b, a) }, forward.abs_diff(backward))
    };
    edges.chunk_by(|a, b| key(a) == key(b)).flat_map(left).collect()
}

fn rim(mesh: &Mesh) -> Vec<Edge> {
    unmatched(mesh.triangles.iter().flat_map(|&triangle| sides(triangle)))
}

/// Whether every edge has another that runs back along it.
pub fn is_sealed(mesh: &Mesh) -> bool {
    rim(mesh).is_empty()
}

/// A welded mesh whose faces meet edge to edge where they can, and agree on which side is out.
pub fn mended(mut mesh: Mesh) -> Mesh {
    let rim = rim(&mesh);
    if !rim.is_empty() {
        split_edges(&mut mesh, &rim);
    }
    orient(&mut mesh);
    mesh
}

/// For each edge that has them, the corners of other edges that lie along it, in order.
pub fn stops(positions: &[DVec3], edges: &[Edge]) -> BTreeMap<Edge, Vec<u32>> {
    let at = |point: u32| positions[point as usize];
    let key = |point: u32| at(point).dot(dvec3(0.53, 0.61, 0.59));
    let mut corners: Vec<(f64, u32)> =
        edges.iter().flat_map(|&(from, to)| [from, to]).map(|point| (key(point), point)).collect();
    corners.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    corners.dedup();
    let of_edge = |&(from, to): &Edge| {
        let (direction, length) = (at(to) - at(from)).normalize_and_length();
        let [start, end] =
            [key(from).min(key(to)) - ON, key(from).max(key(to)) + ON].map(|k| corners.partition_point(|c| c.0 < k));
        let on_edge = |&(_, point): &(f64, u32)| {
            let along = (at(point) - at(from)).dot(direction);
            (along > ON && along < length - ON && at(point).distance(at(from) + direction * along) < ON)
                .then_some((along, point))
        };
        let mut found: Vec<(f64, u32)> = corners[start..end].iter().filter_map(on_edge).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        (!found.is_empty()).then(|| ((from, to), found.into_iter().map(|stop| stop.1).collect()))
    };
    edges.iter().filter_map(of_edge).collect()
}

fn split_edges(mesh: &mut Mesh, rim: &[Edge]) {
    let mut stops = stops(&mesh.positions, rim);
    let mut place = 0;
    while !stops.is_empty() && place < mesh.triangles.len() {
        let [a, b, c] = mesh.triangles[place];
        let split = |[from, to, apex]: [u32; 3]| Some(([from, to, apex], stops.remove(&(from, to))?));
        let Some(([from, to, apex], points)) = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(split) else {
            place += 1;
            continue;
        };
        let chain: Vec<u32> =
            [from].into_iter().chain(points.into_iter().filter(|&point| point != apex)).chain([to]).collect();
        mesh.triangles[place] = [chain[0], chain[1], apex];
        mesh.triangles.extend(chain[1..].windows(2).map(|pair| [pair[0], pair[1], apex]));
    }
}

/// Triangles that are joined by edges that have just two.
struct Patch {
    triangles: Vec<usize>,
    is_closed: bool,
}

/// Winds each patch as most of it already is, then turns those that are inside out. One that lies
/// within another that is right is a cavity.
fn orient(mesh: &mut Mesh) {
    let patches = agree(mesh);
    let corners =
        |patch: &Patch| -> Vec<Triangle> { patch.triangles.iter().map(|&i| mesh.corners(mesh.triangles[i])).collect() };
    let measure = |patch: &Patch| {
        let (corners, origin) = (corners(patch), mesh.positions[mesh.triangles[patch.triangles[0]][0] as usize]);
        let volume: f64 = corners.iter().map(|&[a, b, c]| (a - origin).dot((b - origin).cross(c - origin))).sum();
        (volume, Aabb::of(corners.into_iter().flatten()))
    };
    let closed: Vec<(&Patch, (f64, Aabb))> = patches.iter().filter(|p| p.is_closed).map(|p| (p, measure(p))).collect();
    let right: Vec<Aabb> =
        closed.iter().filter(|(_, (volume, _))| *volume > 0.0).map(|&(_, (_, bounds))| bounds).collect();
    for &(patch, (_, inner)) in closed.iter().filter(|(_, (volume, _))| *volume < 0.0) {
        let holds = |outer: Aabb| outer.min.cmplt(inner.min).all() && outer.max.cmpgt(inner.max).all();
        if !right.iter().copied().any(holds) {
            patch.triangles.iter().for_each(|&i| mesh.triangles[i].swap(1, 2));
        }
    }
    if closed.len() < patches.len() && mesh.signed_volume() < 0.0 && mesh.is_closed() {
        mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
}

fn agree(mesh: &mut Mesh) -> Vec<Patch> {
    let all = mesh.triangles.iter().enumerate().flat_map(|(i, &triangle)| sides(triangle).into_iter().zip(3 * i..));
    let mut all: Vec<(Edge, bool, usize)> = all.map(|((a, b), side)| ((a.min(b), a.max(b)), a < b, side)).collect();
    all.sort_unstable();
    // For each side: the triangle across it, and whether the two are wound against each other.
    let mut across: Vec<Option<(usize, bool)>> = vec![None; all.len()];
    for shared in all.chunk_by(|a, b| a.0 == b.0) {
        if let [(_, way, one), (_, other_way, other)] = *shared {
            (across[one], across[other]) = (Some((other / 3, way == other_way)), Some((one / 3, way == other_way)));
        }
    }
    let mut is_against: Vec<Option<bool>> = vec![None; mesh.triangles.len()];
    let mut patches = Vec::new();
    for first in 0..mesh.triangles.len() {
        if is_against[first].is_some() {
            continue;
        }
        is_against[first] = Some(false);
        let (mut patch, mut next, mut areas) = (Patch { triangles: vec![first], is_closed: true }, 0, [0.0; 2]);
        while let Some(&triangle) = patch.triangles.get(next) {
            let own = is_against[triangle] == Some(true);
            areas[usize::from(own)] += area_vector(&mesh.corners(mesh.triangles[triangle])).length();
            for side in &across[3 * triangle..3 * triangle + 3] {
                match *side {
                    Some((other, differs)) if is_against[other].is_none() => {
                        is_against[other] = Some(own != differs);
                        patch.triangles.push(other);
                    }
                    Some(_) => {}
                    None => patch.is_closed = false,
                }
            }
            next += 1;
        }
        for &triangle in patch.triangles.iter().filter(|&&triangle| is_against[triangle] == Some(areas[0] >= areas[1]))
        {
            mesh.triangles[triangle].swap(1, 2);
        }
        patches.push(patch);
    }
    patches
}

/// A mended mesh with its gaps closed, if it is said to be a solid or they are small.
pub fn sealed(mut mesh: Mesh, is_solid: bool) -> Mesh {
    let gaps = gaps(&mesh);
    if gaps.is_empty() || gaps.len() > MOST_GAPS || gaps.iter().any(|gap| gap.len() > LARGEST_GAP) || mesh.is_closed() {
        return mesh;
    }
    let lids = lids(gaps);
    if is_solid || lids.iter().map(|lid| area_vector(lid).length() / 2.0).sum::<f64>() < SMALL_GAPS * mesh.area() {
        mesh = Mesh::welded(mesh.iter().chain(lids));
        orient(&mut mesh);
    }
    mesh
}

/// The rings round each gap. Where gaps meet at a corner, a ring turns back as sharply as it can.
fn gaps(mesh: &Mesh) -> Vec<Vec<DVec3>> {
    let at = |point: u32| mesh.positions[point as usize];
    let mut leaving: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    rim(mesh).into_iter().for_each(|(from, to)| leaving.entry(to).or_default().push(from));
    let mut rings = Vec::new();
    for start in leaving.keys().copied().collect::<Vec<_>>() {
        let mut path = vec![start];
        while let Some(&here) = path.last()
            && let Some(choices) = leaving.get_mut(&here).filter(|choices| !choices.is_empty())
        {
            let back = at(path[path.len().saturating_sub(2)]) - at(here);
            let sharpness = |place: &usize| back.dot((at(choices[*place]) - at(here)).normalize_or_zero());
            let best = (0..choices.len()).max_by(|a, b| sharpness(a).total_cmp(&sharpness(b))).unwrap_or(0);
            let next = choices.swap_remove(best);
            match path.iter().rposition(|&point| point == next) {
                Some(place) => rings.push([next].into_iter().chain(path.drain(place + 1..)).map(at).collect()),
                None => path.push(next),
            }
        }
    }
    rings
}

/// Flat rings that lie in one plane are covered together, since one may be a hole in another.
fn lids(mut rings: Vec<Vec<DVec3>>) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    rings.sort_by(|a, b| area_vector(a).length().total_cmp(&area_vector(b).length()));
    while let Some(largest) = rings.pop() {
        let (plane, bounds) =
            (Plane::through(largest[0], area_vector(&largest).normalize_or_zero()), Aabb::of(largest.iter().copied()));
        let lies_in = |ring: &[DVec3]| {
            ring.iter().all(|&point| plane.height(point).abs() < ON && bounds.grown(ON).contains(point))
        };
        if plane.normal != DVec3::ZERO && lies_in(&largest) {
            let holes = rings.extract_if(.., |ring| lies_in(ring) && area_vector(ring).dot(plane.normal) < 0.0);
            triangles.extend(triangulated(&holes.chain([largest]).collect::<Vec<_>>()));
        } else {
            triangles.extend(stitched(largest));
        }
    }
    triangles
}

/// Closes a ring across its narrowest places first.
fn stitched(mut ring: Vec<DVec3>) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    while ring.len() > 2 {
        let ear = |i: usize| [i + ring.len() - 1, i, i + 1].map(|i| ring[i % ring.len()]);
        let width = |i: &usize| ear(*i)[0].distance_squared(ear(*i)[2]);
        let narrowest = (0..ring.len()).min_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(0);
        triangles.push(ear(narrowest));
        ring.remove(narrowest);
    }
    triangles
}

#[cfg(test)]
mod tests {
    use modeller_geometry::{Prism, Solid};

    use super::*;

    #[test]
    fn a_box_with_faces_flipped_split_and_missing_is_mended() {
        let whole = Solid::from_prisms(Prism::cuboid(Aabb::of([DVec3::ZERO, dvec3(1.0, 2.0, 3.0)])));
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let mut triangles: Vec<Triangle> = whole.triangles().collect();
            let [a, b, c] = triangles.swap_remove(random.usize(..12));
            let stop = a.lerp(b, 0.2 + 0.6 * random.f64());
            triangles.extend([[a, stop, c], [stop, b, c]]);
            triangles.iter_mut().filter(|_| random.bool()).for_each(|corners| corners.swap(1, 2));
            let mut mesh = mended(Mesh::welded(triangles));
            mesh.triangles.swap_remove(random.usize(..12));
            let mesh = sealed(mesh, true);
            assert!(is_sealed(&mesh) && (mesh.signed_volume() - 6.0).abs() < 1e-9);
        }
    }

    #[test]
    fn a_sheet_is_not_given_an_inside() {
        let sheet = Mesh::welded([[DVec3::ZERO, DVec3::X, DVec3::Y], [DVec3::X, DVec3::ONE, DVec3::Y]]);
        assert_eq!(sealed(mended(sheet.clone()), false), sheet);
    }
}
