//! The point of a room that has the longest walk.

use modeller_geometry::{DVec2, Rect, Region, clip_ring, ring_edges, signed_area};

use crate::flood::{Arrival, Flood};
use crate::navmesh::{NavMesh, Spot};

/// Metres by which the search may fall short.
const PRECISION: f64 = 0.005;

/// Square metres. Less of a cell than this is not in the room.
const SLIVER: f64 = 1e-6;

/// A triangle of floor within one cell, with the walk to each of its corners.
#[derive(Clone, Copy)]
struct Patch {
    cell: u32,
    corners: [(DVec2, Arrival); 3],
}

/// A room's floor, as triangles that each lie in one cell.
pub fn floor_of(mesh: &NavMesh, outline: &Region) -> Vec<(u32, [DVec2; 3])> {
    let mut triangles = Vec::new();
    for piece in outline.convex_pieces() {
        for cell in mesh.cells_near(Rect::of(piece.iter().copied())) {
            let whole = mesh.triangle(cell);
            let mut cut: Option<Vec<DVec2>> = None;
            for side in ring_edges(&piece) {
                let height = |point: DVec2| (side.to - side.from).perp_dot(point - side.from);
                let ring = cut.as_deref().unwrap_or(&whole);
                if ring.iter().any(|&point| height(point) < 0.0) {
                    cut = Some(clip_ring(ring, height));
                }
            }
            let ring = cut.as_deref().unwrap_or(&whole);
            let fan = (2..ring.len()).map(|i| [ring[0], ring[i - 1], ring[i]]);
            triangles.extend(fan.filter(|triangle| signed_area(triangle) > SLIVER).map(|triangle| (cell, triangle)));
        }
    }
    triangles
}

/// The longest of the shortest walks to a floor, or `None` if no walk reaches it.
///
/// Where every walk comes from one root, the farthest point is a corner. Elsewhere it may lie where
/// two ways meet, so such patches are halved for as long as they could hold a longer walk.
pub fn farthest(flood: &Flood, floor: &[(u32, [DVec2; 3])]) -> Option<f64> {
    let probe = |cell: u32, at: DVec2| (at, flood.arrival(Spot { at, cell }));
    let mut patches: Vec<Patch> = floor
        .iter()
        .map(|&(cell, triangle)| Patch { cell, corners: triangle.map(|at| probe(cell, at)) })
        .filter(|patch| patch.corners.iter().all(|corner| corner.1.distance.is_finite()))
        .collect();
    let mut best = patches.iter().flat_map(|patch| patch.corners).map(|corner| corner.1.distance).reduce(f64::max)?;
    while !patches.is_empty() {
        for patch in std::mem::take(&mut patches) {
            if patch.is_contested() && patch.bound() > best + PRECISION {
                let [a, b, c] = patch.longest_side_first();
                let middle = probe(patch.cell, a.0.midpoint(b.0));
                best = best.max(middle.1.distance);
                patches.extend([[a, middle, c], [middle, b, c]].map(|corners| Patch { corners, ..patch }));
            }
        }
    }
    Some(best)
}

impl Patch {
    fn is_contested(&self) -> bool {
        self.corners.iter().any(|corner| corner.1.root != self.corners[0].1.root)
    }

    /// No point in it has a longer walk than this.
    fn bound(&self) -> f64 {
        let reach = |from: DVec2| self.corners.iter().map(|to| from.distance_squared(to.0)).fold(0.0, f64::max).sqrt();
        self.corners.iter().map(|corner| corner.1.distance + reach(corner.0)).fold(f64::INFINITY, f64::min)
    }

    fn longest_side_first(&self) -> [(DVec2, Arrival); 3] {
        let length = |i: usize| self.corners[i].0.distance_squared(self.corners[(i + 1) % 3].0);
        let first = (1..3).fold(0, |longest, i| if length(i) > length(longest) { i } else { longest });
        [0, 1, 2].map(|i| self.corners[(first + i) % 3])
    }
}
