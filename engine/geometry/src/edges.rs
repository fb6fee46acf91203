//! The lines where a surface turns, without the lines that only divide it into triangles.

use std::collections::BTreeSet;

use glam::{DVec3, dvec3};
use smallvec::SmallVec;

use crate::{Mesh, tolerance, triangle_normal};

/// A line where two faces meet at an angle, or where an open surface ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub from: DVec3,
    pub to: DVec3,
    /// The faces' outward normals. At the rim of an open surface, the second is the first reversed.
    pub normals: [DVec3; 2],
}

impl Edge {
    /// Whether this is a corner. The facets of a curved surface show only as its silhouette.
    #[inline]
    pub fn is_sharp(&self) -> bool {
        self.normals[0].dot(self.normals[1]) < tolerance::SMOOTH
    }

    /// Whether one face is turned towards a viewer who looks along `view`, and the other away.
    #[inline]
    pub fn is_silhouette(&self, view: DVec3) -> bool {
        (self.normals[0].dot(view) < 0.0) != (self.normals[1].dot(view) < 0.0)
    }

    #[inline]
    pub fn moved(self, by: DVec3) -> Self {
        Self { from: self.from + by, to: self.to + by, ..self }
    }
}

/// One triangle's side.
#[derive(Clone, Copy)]
struct Side {
    from: DVec3,
    to: DVec3,
    normal: DVec3,
}

/// The edges of a welded mesh. Sides that only partly overlap are matched along their length.
pub fn creases(mesh: &Mesh) -> Vec<Edge> {
    let normals: Vec<DVec3> = mesh.iter().map(triangle_normal).collect();
    let mut sides: Vec<([u32; 2], [u32; 2], usize)> = Vec::with_capacity(3 * normals.len());
    for (face, &[a, b, c]) in mesh.triangles.iter().enumerate().filter(|(face, _)| normals[*face] != DVec3::ZERO) {
        sides.extend([[a, b], [b, c], [c, a]].map(|[from, to]| ([from.min(to), from.max(to)], [from, to], face)));
    }
    sides.sort_unstable();
    let (mut edges, mut unmatched) = (Vec::new(), Vec::new());
    for shared in sides.chunk_by(|a, b| a.0 == b.0) {
        let side = |&(_, ends, face): &([u32; 2], [u32; 2], usize)| {
            let [from, to] = ends.map(|i| mesh.positions[i as usize]);
            Side { from, to, normal: normals[face] }
        };
        if let [first, second] = shared {
            let Side { from, to, normal } = side(first);
            // Sides that run the same way belong to faces wound against each other.
            let other = normals[second.2] * if first.1 == second.1 { -1.0 } else { 1.0 };
            if !same_way(normal, other) {
                edges.push(Edge { from, to, normals: [normal, other] });
            }
        } else {
            unmatched.extend(shared.iter().map(side));
        }
    }
    for line in by_line(unmatched, mesh.bounds().centre()) {
        sweep(&line, &mut edges);
    }
    edges
}

fn same_way(a: DVec3, b: DVec3) -> bool {
    a.distance_squared(b) < (5.0 * tolerance::PARALLEL).powi(2)
}

/// Groups sides that lie on one line, the longest first.
fn by_line(mut sides: Vec<Side>, centre: DVec3) -> Vec<Vec<Side>> {
    sides.sort_by(|a, b| b.from.distance_squared(b.to).total_cmp(&a.from.distance_squared(a.to)));
    let mut lines: Vec<Vec<Side>> = Vec::new();
    let mut by_foot: BTreeSet<(i64, usize)> = BTreeSet::new();
    for side in sides {
        let foot = ((side.from - centre).reject_from(side.to - side.from).dot(dvec3(0.53, 0.61, 0.59)) * 100.0) as i64;
        let holds = |line: &Side| {
            let off = |point: DVec3| (point - line.from).reject_from(line.to - line.from).length();
            off(side.from).max(off(side.to)) < 5.0 * tolerance::LINEAR
        };
        match by_foot.range((foot - 1, 0)..(foot + 2, 0)).find(|&&(_, line)| holds(&lines[line][0])) {
            Some(&(_, line)) => lines[line].push(side),
            None => {
                by_foot.insert((foot, lines.len()));
                lines.push(vec![side]);
            }
        }
    }
    lines
}

/// Walks along one line, and keeps the stretches where the faces on it do not cancel.
fn sweep(sides: &[Side], edges: &mut Vec<Edge>) {
    let (origin, direction) = (sides[0].from, (sides[0].to - sides[0].from).normalize());
    let along = |point: DVec3| (point - origin).dot(direction);
    let mut ends: Vec<(f64, usize)> =
        sides.iter().enumerate().flat_map(|(i, side)| [(along(side.from), i), (along(side.to), i)]).collect();
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    let first = edges.len();
    let mut open: Vec<usize> = Vec::new();
    for pair in ends.windows(2) {
        let [(start, side), (end, _)] = [pair[0], pair[1]];
        match open.iter().position(|&i| i == side) {
            Some(at) => drop(open.remove(at)),
            None => open.push(side),
        }
        if end - start < 5.0 * tolerance::LINEAR {
            continue;
        }
        // Two sides that run opposite ways cancel if one face carries on from the other, or if the
        // faces lie back to back.
        let mut left: SmallVec<[(bool, DVec3); 4]> = SmallVec::new();
        for side in open.iter().map(|&i| sides[i]) {
            let forward = along(side.to) > along(side.from);
            let cancels = |&(way, normal): &(bool, DVec3)| {
                way != forward && (same_way(normal, side.normal) || same_way(normal, -side.normal))
            };
            match left.iter().position(cancels) {
                Some(at) => drop(left.remove(at)),
                None => left.push((forward, side.normal)),
            }
        }
        let Some(&(_, normal)) = left.first() else { continue };
        let normals = [normal, left.get(1).map_or(-normal, |other| other.1)];
        let (from, to) = (origin + direction * start, origin + direction * end);
        let alike = |edge: &Edge| normals.iter().all(|&n| edge.normals.iter().any(|&m| same_way(n, m)));
        match edges[first..].last_mut() {
            Some(last) if last.to.distance(from) < 10.0 * tolerance::LINEAR && alike(last) => last.to = to,
            _ => edges.push(Edge { from, to, normals }),
        }
    }
}
