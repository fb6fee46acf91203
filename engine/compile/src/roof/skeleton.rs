//! The weighted straight skeleton, as the roof that it stands for.
//!
//! The eaves move inward as the height grows, each at its own speed, and what one sweeps is its
//! slope. The front is advanced to the next height at which anything meets, and then rebuilt from
//! its geometry alone: close corners are merged, edges that lie against each other cancel, and
//! what is left is traced into rings. Events are never told apart, so any number may tie.

use std::collections::BTreeMap;

use modeller_geometry::{DVec2, Degrees, Polygon, Rect, Region, Segment, Slope, ring_edges, signed_area};
use rustc_hash::FxHashMap;

use crate::carve::Ring;
use crate::index::Index;
use crate::outline::tidy;

/// Metres. Corners of the front that are closer than this have met.
const MET: f64 = 5e-5;

/// The sine of the angle within which two edges of the front are parallel.
const STRAIGHT: f64 = 1e-5;

/// From a height upwards, an edge moves `run` metres inward for each metre that it rises.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub from: f64,
    pub run: f64,
}

/// One plane of the roof.
#[derive(Clone, Debug)]
pub struct Facet {
    pub region: Region,
    pub slope: Slope,
}

/// An edge of the outline. It stands still below its first stage, so one with none is a gable.
#[derive(Clone)]
struct Eave {
    direction: DVec2,
    stages: Vec<Stage>,
}

/// The start of an edge of the front, which ends at the next one's start.
#[derive(Clone, Copy)]
struct Corner {
    at: DVec2,
    eave: usize,
}

struct Front {
    eaves: Vec<Eave>,
    rings: Vec<Vec<Corner>>,
    height: f64,
    /// The plane of each stage of each eave, and the plan that it has swept.
    swept: BTreeMap<(usize, usize), (Slope, Vec<Ring>)>,
}

/// Facets that tile `outline`. `stages` gives each edge's, lowest first; `lowest` is at or below them all.
pub fn facets(outline: &Polygon, lowest: f64, stages: impl Fn(Segment) -> Vec<Stage>) -> Vec<Facet> {
    let mut front = Front { eaves: Vec::new(), rings: Vec::new(), height: lowest, swept: BTreeMap::new() };
    for ring in outline.rings() {
        let first = front.eaves.len();
        front.eaves.extend(ring_edges(ring).map(|edge| Eave { direction: edge.direction(), stages: stages(edge) }));
        front.rings.push(ring.iter().zip(first..).map(|(&at, eave)| Corner { at, eave }).collect());
    }
    for _ in 0..100 + 20 * front.eaves.len() {
        if front.rings.is_empty() || !front.advance() {
            break;
        }
    }
    let left = front.rings.iter().map(|ring| ring.iter().map(|corner| corner.at).collect()).collect();
    let planes = front.swept.into_values().chain([(Slope::level(front.height), left)]);
    let facets = planes.map(|(slope, rings)| Facet { region: tidy(Region::from_rings(rings)), slope });
    facets.filter(|facet| !facet.region.is_empty()).collect()
}

/// An edge of the front during one advance.
#[derive(Clone, Copy)]
struct Moving {
    eave: usize,
    ends: [DVec2; 2],
    velocities: [DVec2; 2],
    direction: DVec2,
    speed: f64,
    starts_reflex: bool,
}

impl Front {
    fn stage(&self, eave: usize) -> Option<usize> {
        self.eaves[eave].stages.iter().rposition(|stage| stage.from <= self.height + 1e-9)
    }

    fn speed(&self, eave: usize) -> f64 {
        self.stage(eave).map_or(0.0, |stage| self.eaves[eave].stages[stage].run)
    }

    /// `false` if nothing will ever move again.
    fn advance(&mut self) -> bool {
        self.bridge();
        let edges: Vec<Moving> = self.rings.iter().flat_map(|ring| self.moving(ring)).collect();
        let changes = edges.iter().flat_map(|edge| &self.eaves[edge.eave].stages).map(|stage| stage.from - self.height);
        let rise = changes.filter(|&rise| rise > 1e-9).fold(next_meeting(&edges), f64::min);
        if !rise.is_finite() {
            return false;
        }
        let ends = edges.iter().flat_map(|edge| [0, 1].map(|end| edge.ends[end] + edge.velocities[end] * rise));
        let (points, places) = merged(ends.collect());
        let index = Index::new(points.iter().map(|&point| Rect::of([point]).grown(MET)));
        let mut links = Vec::new();
        for (edge, &ends) in edges.iter().zip(places.as_chunks::<2>().0) {
            let chain = chain(ends, &points, &index);
            links.extend(chain.windows(2).map(|pair| Link { from: pair[0], to: pair[1], eave: edge.eave }));
            if let Some(stage) = self.stage(edge.eave) {
                let slope = Slope::through(edge.ends[0].extend(self.height), edge.direction.perp() / edge.speed);
                let swept = edge.ends.into_iter().chain(chain.iter().rev().map(|&place| points[place]));
                self.swept.entry((edge.eave, stage)).or_insert((slope, Vec::new())).1.push(swept.collect());
            }
        }
        self.rings = self.traced(&uncancelled(links), &points);
        self.height += rise;
        true
    }

    /// Two edges in one line with different speeds would tear the roof. A new edge between them,
    /// square to both, makes a hip from the faster one's slope instead.
    fn bridge(&mut self) {
        for mut ring in std::mem::take(&mut self.rings) {
            for i in (0..ring.len()).rev() {
                let (before, after) = (ring[(i + ring.len() - 1) % ring.len()].eave, ring[i].eave);
                let (into, out) = (self.eaves[before].direction, self.eaves[after].direction);
                let gain = self.speed(after) - self.speed(before);
                if into.perp_dot(out).abs() < STRAIGHT && into.dot(out) > 0.0 && gain.abs() > 1e-9 {
                    let stages = self.eaves[if gain > 0.0 { after } else { before }].stages.clone();
                    ring.insert(i, Corner { at: ring[i].at, eave: self.eaves.len() });
                    self.eaves.push(Eave { direction: into.perp() * gain.signum(), stages });
                }
            }
            self.rings.push(ring);
        }
    }

    fn moving(&self, ring: &[Corner]) -> Vec<Moving> {
        let motion = |i: usize| {
            let [before, after] = [i + ring.len() - 1, i].map(|i| ring[i % ring.len()].eave);
            let (into, out) = (self.eaves[before].direction, self.eaves[after].direction);
            let turn = into.perp_dot(out);
            let velocity = match turn.abs() < STRAIGHT {
                true => (into.perp() * self.speed(before) + out.perp() * self.speed(after)) / 2.0,
                false => (out * self.speed(before) - into * self.speed(after)) / turn,
            };
            (velocity, turn < STRAIGHT)
        };
        let motions: Vec<(DVec2, bool)> = (0..ring.len()).map(motion).collect();
        let edge = |i: usize| {
            let (eave, next) = (ring[i].eave, (i + 1) % ring.len());
            Moving {
                eave,
                ends: [ring[i].at, ring[next].at],
                velocities: [motions[i].0, motions[next].0],
                direction: self.eaves[eave].direction,
                speed: self.speed(eave),
                starts_reflex: motions[i].1,
            }
        };
        (0..ring.len()).map(edge).collect()
    }

    /// Where several links leave one point, the sharpest left turn keeps the areas there apart.
    fn traced(&self, links: &[Link], points: &[DVec2]) -> Vec<Vec<Corner>> {
        let mut leaving: Vec<Vec<usize>> = vec![Vec::new(); points.len()];
        links.iter().enumerate().for_each(|(i, link)| leaving[link.from].push(i));
        let direction = |link: usize| self.eaves[links[link].eave].direction;
        let (mut used, mut rings) = (vec![false; links.len()], Vec::new());
        for first in 0..links.len() {
            let (mut ring, mut next) = (Vec::new(), Some(first));
            while let Some(link) = next.filter(|&link| !used[link]) {
                used[link] = true;
                ring.push(Corner { at: points[links[link].from], eave: links[link].eave });
                let turn = |other: usize| {
                    Degrees::of(
                        (direction(link).dot(direction(other)), direction(link).perp_dot(direction(other))).into(),
                    )
                    .0
                };
                let onward = leaving[links[link].to].iter().copied().filter(|&other| other == first || !used[other]);
                next = onward.max_by(|&a, &b| turn(a).total_cmp(&turn(b)));
            }
            let outline: Vec<DVec2> = ring.iter().map(|corner| corner.at).collect();
            if signed_area(&outline).abs() > MET / 4.0 * ring_edges(&outline).map(Segment::length).sum::<f64>() {
                rings.push(ring);
            }
        }
        rings
    }
}

/// How much higher an edge next shrinks to nothing, or a reflex corner next runs into an edge.
fn next_meeting(edges: &[Moving]) -> f64 {
    let mut soonest = f64::INFINITY;
    for edge in edges {
        let length = edge.direction.dot(edge.ends[1] - edge.ends[0]);
        let shrinking = edge.direction.dot(edge.velocities[0] - edge.velocities[1]);
        if shrinking > 1e-9 {
            soonest = soonest.min(length.max(0.0) / shrinking);
        }
    }
    for corner in edges.iter().filter(|edge| edge.starts_reflex) {
        let (at, velocity) = (corner.ends[0], corner.velocities[0]);
        for edge in edges {
            let gap = edge.direction.perp_dot(at - edge.ends[0]);
            let closing = edge.speed - edge.direction.perp_dot(velocity);
            if gap > MET / 2.0 && closing > 1e-9 && gap < soonest * closing && !edge.ends.contains(&at) {
                let rise = gap / closing;
                let past =
                    |end: usize| edge.direction.dot(at - edge.ends[end] + (velocity - edge.velocities[end]) * rise);
                if past(0) >= -MET && past(1) <= MET {
                    soonest = rise;
                }
            }
        }
    }
    soonest
}

/// The distinct points, and the place of each given point among them.
fn merged(given: Vec<DVec2>) -> (Vec<DVec2>, Vec<usize>) {
    let index = Index::new(given.iter().map(|&point| Rect::of([point])));
    let (mut points, mut places) = (Vec::new(), Vec::<usize>::with_capacity(given.len()));
    for (i, &point) in given.iter().enumerate() {
        let first = index.around(point, MET)[0];
        if first == i {
            points.push(point);
        }
        places.push(if first == i { points.len() - 1 } else { places[first] });
    }
    (points, places)
}

/// The points that lie on an edge, in order from its start to its end.
fn chain([from, to]: [usize; 2], points: &[DVec2], index: &Index) -> Vec<usize> {
    if from == to {
        return vec![from];
    }
    let edge = Segment::new(points[from], points[to]);
    let is_between = |&i: &usize| {
        i != from
            && i != to
            && edge.aside(points[i]).abs() <= MET
            && (0.0..edge.length()).contains(&edge.along(points[i]))
    };
    let mut chain: Vec<usize> = index.near(edge.bounds()).into_iter().filter(is_between).collect();
    chain.sort_by(|&a, &b| edge.along(points[a]).total_cmp(&edge.along(points[b])));
    [from].into_iter().chain(chain).chain([to]).collect()
}

#[derive(Clone, Copy)]
struct Link {
    from: usize,
    to: usize,
    eave: usize,
}

/// Without the pairs that run both ways between two points, which are a ridge.
fn uncancelled(links: Vec<Link>) -> Vec<Link> {
    let mut open: FxHashMap<(usize, usize), Vec<usize>> = FxHashMap::default();
    let mut kept = vec![true; links.len()];
    for (i, link) in links.iter().enumerate() {
        match open.get_mut(&(link.to, link.from)).and_then(Vec::pop) {
            Some(opposite) => (kept[i], kept[opposite]) = (false, false),
            None => open.entry((link.from, link.to)).or_default().push(i),
        }
    }
    links.into_iter().zip(kept).filter(|pair| pair.1).map(|pair| pair.0).collect()
}
