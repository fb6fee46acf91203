//! Exact shortest walks over a mesh, from several starts at once.
//!
//! Straight beams spread from each start, cell by cell and nearest first. A jutting corner that a
//! beam reaches sends a beam of its own into the shadow behind it, and a beam ends where some
//! corner gives a shorter way to all that it lights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use modeller_geometry::DVec2;

use crate::navmesh::{Corner, NONE, NavMesh, Spot};

/// Metres by which a point may miss a beam and still be lit, and by which a way must be shorter to count.
const GRAZE: f64 = 1e-6;

/// A mesh point or a start, with the shortest walk to it.
#[derive(Clone, Copy)]
struct Root {
    at: DVec2,
    distance: f64,
    /// The root that the walk comes from.
    parent: u32,
}

/// What is in sight from a root between two directions. With both zero, that is everything.
#[derive(Clone, Copy)]
struct Beam {
    root: u32,
    right: DVec2,
    left: DVec2,
}

/// A beam in a cell.
#[derive(Clone, Copy)]
struct Entry {
    beam: Beam,
    cell: u32,
    /// The cell that it came from.
    behind: u32,
    /// The entry before it in the same cell.
    earlier: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Corner(u32),
    Entry(u32),
}

/// The shortest walk to a spot.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub distance: f64,
    /// Where its last straight stretch begins.
    pub root: u32,
}

pub struct Flood<'a> {
    mesh: &'a NavMesh,
    /// The mesh's points, then the starts.
    roots: Vec<Root>,
    entries: Vec<Entry>,
    /// Each cell's latest entry.
    latest: Vec<u32>,
    /// By the bits of a distance, which sort as the distance does.
    queue: BinaryHeap<Reverse<(u64, Event)>>,
}

impl<'a> Flood<'a> {
    /// Each start comes with the metres already walked. Distances up to `limit` are the shortest.
    pub fn new(mesh: &'a NavMesh, starts: impl IntoIterator<Item = (Spot, f64)>, limit: f64) -> Self {
        let roots = mesh.points.iter().map(|&at| Root { at, distance: f64::INFINITY, parent: NONE }).collect();
        let latest = vec![NONE; mesh.cells.len()];
        let mut flood = Self { mesh, roots, entries: Vec::new(), latest, queue: BinaryHeap::new() };
        for (spot, distance) in starts {
            let beam = Beam { root: flood.roots.len() as u32, right: DVec2::ZERO, left: DVec2::ZERO };
            flood.roots.push(Root { at: spot.at, distance, parent: NONE });
            flood.enter(Entry { beam, cell: spot.cell, behind: NONE, earlier: NONE }, distance);
        }
        while let Some(Reverse((bits, event))) = flood.queue.pop()
            && f64::from_bits(bits) <= limit
        {
            match event {
                Event::Corner(point) if flood.roots[point as usize].distance.to_bits() == bits => flood.turn(point),
                Event::Corner(_) => {}
                Event::Entry(entry) => flood.cross(entry),
            }
        }
        flood
    }

    /// The distance is infinite if no walk reaches the spot.
    pub fn arrival(&self, spot: Spot) -> Arrival {
        let mut best = Arrival { distance: f64::INFINITY, root: NONE };
        let through = |root: u32| self.roots[root as usize].distance + self.roots[root as usize].at.distance(spot.at);
        let mut next = self.latest[spot.cell as usize];
        while let Some(entry) = self.entries.get(next as usize) {
            let distance = through(entry.beam.root);
            if distance < best.distance && self.lights(entry.beam, spot.at) {
                best = Arrival { distance, root: entry.beam.root };
            }
            next = entry.earlier;
        }
        for root in self.mesh.cells[spot.cell as usize].points {
            if through(root) < best.distance - GRAZE {
                best = Arrival { distance: through(root), root };
            }
        }
        best
    }

    /// The corners of the walk to a reached spot, from there back to its start, and that start's number.
    pub fn trace(&self, spot: Spot) -> (Vec<DVec2>, usize) {
        let (mut corners, mut next, mut last) = (vec![spot.at], self.arrival(spot).root, NONE);
        while let Some(root) = self.roots.get(next as usize) {
            corners.push(root.at);
            (last, next) = (next, root.parent);
        }
        (corners, last as usize - self.mesh.points.len())
    }

    fn lights(&self, beam: Beam, point: DVec2) -> bool {
        let way = point - self.roots[beam.root as usize].at;
        let is_within = |turn: f64, bound: DVec2| turn >= 0.0 || turn * turn <= GRAZE * GRAZE * bound.length_squared();
        is_within(beam.right.perp_dot(way), beam.right) && is_within(way.perp_dot(beam.left), beam.left)
    }

    fn enter(&mut self, entry: Entry, distance: f64) {
        self.queue.push(Reverse((distance.to_bits(), Event::Entry(self.entries.len() as u32))));
        self.entries.push(entry);
    }

    fn reach(&mut self, point: u32, parent: u32) {
        let from = self.roots[parent as usize];
        let root = &mut self.roots[point as usize];
        let distance = from.distance + from.at.distance(root.at);
        if distance < root.distance - GRAZE {
            (root.distance, root.parent) = (distance, parent);
            if !matches!(self.mesh.corners[point as usize], Corner::Hollow) {
                self.queue.push(Reverse((distance.to_bits(), Event::Corner(point))));
            }
        }
    }

    /// Takes a beam across its cell.
    fn cross(&mut self, number: u32) {
        let Entry { beam, cell, behind, .. } = self.entries[number as usize];
        self.entries[number as usize].earlier = std::mem::replace(&mut self.latest[cell as usize], number);
        let sides = self.mesh.cells[cell as usize];
        for side in (0..3).filter(|&side| behind == NONE || sides.neighbours[side] == behind) {
            let apex = sides.points[(side + 2) % 3];
            if self.lights(beam, self.mesh.points[apex as usize]) {
                self.reach(apex, beam.root);
            }
        }
        (0..3).filter(|&side| sides.neighbours[side] != behind).for_each(|side| self.pass(beam, cell, side));
    }

    /// Sends a corner's beam into its shadow.
    fn turn(&mut self, point: u32) {
        let root = self.roots[point as usize];
        let onwards = root.at - self.roots[root.parent as usize].at;
        let (right, left) = match self.mesh.corners[point as usize] {
            Corner::Jutting(inwards) if onwards.perp_dot(inwards) > 0.0 => (onwards, inwards),
            Corner::Jutting(inwards) => (inwards, onwards),
            _ => (DVec2::ZERO, DVec2::ZERO),
        };
        let mesh = self.mesh;
        for &cell in mesh.fan(point) {
            let points = mesh.cells[cell as usize].points;
            for side in (0..3).filter(|&side| points[(side + 2) % 3] == point) {
                self.reach(points[side], point);
                self.reach(points[(side + 1) % 3], point);
                self.pass(Beam { root: point, right, left }, cell, side);
            }
        }
    }

    /// Lets as much of a beam as fits out through one side of a cell.
    fn pass(&mut self, beam: Beam, cell: u32, side: usize) {
        let sides = self.mesh.cells[cell as usize];
        if sides.neighbours[side] == NONE {
            return;
        }
        let root = self.roots[beam.root as usize];
        let posts = [side, (side + 1) % 3].map(|i| self.roots[sides.points[i] as usize]);
        let gate = posts.map(|post| post.at - root.at);
        let lit = clip(gate, |way| beam.right.perp_dot(way)).and_then(|gate| clip(gate, |way| way.perp_dot(beam.left)));
        let Some([right, left]) = lit.filter(|[right, left]| right.perp_dot(*left) > 1e-12) else { return };
        let is_beaten = |post: Root, far: DVec2| {
            post.distance + post.at.distance(root.at + far) < root.distance + far.length() - GRAZE
        };
        if is_beaten(posts[0], left) || is_beaten(posts[1], right) {
            return;
        }
        let across = left - right;
        let nearest = right + across * (-right.dot(across) / across.length_squared()).clamp(0.0, 1.0);
        let beam = Beam { root: beam.root, right, left };
        self.enter(
            Entry { beam, cell: sides.neighbours[side], behind: cell, earlier: NONE },
            root.distance + nearest.length(),
        );
    }
}

/// The part of a segment where the linear function `height` is not negative.
fn clip([from, to]: [DVec2; 2], height: impl Fn(DVec2) -> f64) -> Option<[DVec2; 2]> {
    let (first, second) = (height(from), height(to));
    let cut = || from.lerp(to, first / (first - second));
    match (first >= 0.0, second >= 0.0) {
        (true, true) => Some([from, to]),
        (true, false) => Some([from, cut()]),
        (false, true) => Some([cut(), to]),
        (false, false) => None,
    }
}

#[cfg(test)]
mod tests {
    use modeller_geometry::{Degrees, Rect, Segment, dvec2};

    use super::*;
    use crate::ring::{Pieces, Ring};

    fn cluttered_hall(random: &mut fastrand::Rng, square: bool) -> NavMesh {
        let hall = Ring::from(Rect { min: DVec2::ZERO, max: dvec2(20.0, 14.0) }.corners());
        let mut wall = || {
            let from = dvec2(random.i32(0..20).into(), random.i32(0..14).into());
            let turn = Degrees(if square { 90 * random.i32(0..4) } else { random.i32(0..360) }.into());
            Ring::from(Segment::new(from, from + turn.direction() * f64::from(random.i32(1..7))).thickened(0.4))
        };
        NavMesh::new(&Pieces::new(&[hall], &(0..12).map(|_| wall()).collect::<Vec<_>>(), &[]))
    }

    /// By trying every straight line between corners.
    fn slow_distances(mesh: &NavMesh, starts: &[DVec2], goals: &[DVec2]) -> Vec<f64> {
        let sides =
            mesh.cells.iter().flat_map(|cell| (0..3).filter(|&i| cell.neighbours[i] == NONE).map(move |i| (cell, i)));
        let at = |point: u32| mesh.points[point as usize];
        let rim: Vec<Segment> =
            sides.map(|(cell, i)| Segment::new(at(cell.points[i]), at(cell.points[(i + 1) % 3]))).collect();
        let is_open = |way: Segment| {
            let inner = |fraction: f64| (1e-7..1.0 - 1e-7).contains(&fraction);
            !rim.iter().filter_map(|&edge| way.crossing(edge)).any(|(mine, theirs)| inner(mine) && inner(theirs))
                && (1..80).all(|i| mesh.contains(way.from.lerp(way.to, f64::from(i) / 80.0)))
        };
        let points: Vec<DVec2> = goals.iter().chain(starts).chain(&mesh.points).copied().collect();
        let mut distances = vec![f64::INFINITY; points.len()];
        distances[goals.len()..][..starts.len()].fill(0.0);
        let mut open: Vec<usize> = (goals.len()..points.len()).collect();
        while let Some(place) = (0..open.len()).min_by(|&a, &b| distances[open[a]].total_cmp(&distances[open[b]])) {
            let from = open.swap_remove(place);
            for to in 0..points.len() {
                let way = Segment::new(points[from], points[to]);
                if distances[from] + way.length() < distances[to] && is_open(way) {
                    distances[to] = distances[from] + way.length();
                }
            }
        }
        distances[..goals.len()].to_vec()
    }

    #[test]
    fn walks_are_as_short_as_a_search_of_every_sight_line() {
        for seed in 0..60 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mesh = cluttered_hall(&mut random, seed % 2 == 0);
            let mut spot =
                |_| mesh.spot(random.u32(..mesh.cells.len() as u32), dvec2(20.0 * random.f64(), 14.0 * random.f64()));
            let starts: Vec<Spot> = (0..1 + seed % 3).map(&mut spot).collect();
            let goals: Vec<Spot> = (0..20).map(&mut spot).collect();
            let flood = Flood::new(&mesh, starts.iter().map(|&spot| (spot, 0.0)), f64::INFINITY);
            let places = |spots: &[Spot]| spots.iter().map(|spot| spot.at).collect::<Vec<_>>();
            for (&goal, expected) in goals.iter().zip(slow_distances(&mesh, &places(&starts), &places(&goals))) {
                let found = flood.arrival(goal).distance;
                assert!(found == expected || (found - expected).abs() < 1e-3, "seed {seed}: {found} for {expected}");
                if found.is_finite() {
                    let traced: f64 = flood.trace(goal).0.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
                    assert!((traced - found).abs() < 1e-3, "seed {seed}: traced {traced} of {found}");
                }
            }
        }
    }
}
