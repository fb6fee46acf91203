//! Ways round whatever a course would still touch. Routes are found in plan, so they can miss the
//! underside of a stair or a low duct; this looks in space, but only near by.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use modeller_geometry::{DVec3, dvec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::course::{Node, straight};
use crate::solids::Solids;

/// Metres between the places that are tried, and that a detour keeps from things where it can.
const STEP: f64 = 0.2;
const MARGIN: f64 = 0.16;

/// Nodes before and after a fault that a detour may replace.
const SLACK: usize = 5;

/// The most steps that one search tries.
const PATIENCE: usize = 30_000;

/// How many times its length a step counts for if it has no margin.
const TIGHT: f64 = 4.0;

/// Replaces each stretch that comes within `margin` of a solid. Bands and pauses stay where they are.
pub fn avoid(nodes: &mut Vec<Node>, solids: &Solids, margin: f64) {
    let is_faulty = |pair: &[Node]| pair[1].leg.band.is_none() && !solids.is_clear(pair[0].eye, pair[1].eye, margin);
    let is_faulty: Vec<bool> = nodes.par_windows(2).with_min_len(512).map(is_faulty).collect();
    let is_fixed =
        |i: usize| !nodes[i].pauses.is_empty() || nodes[i..].iter().take(2).any(|node| node.leg.band.is_some());
    let mut stretches: Vec<[usize; 2]> = Vec::new();
    for fault in (0..is_faulty.len()).filter(|&i| is_faulty[i]) {
        let first =
            (fault.saturating_sub(SLACK)..=fault).rfind(|&i| is_fixed(i)).unwrap_or(fault.saturating_sub(SLACK));
        let farthest = (fault + 1 + SLACK).min(nodes.len() - 1);
        let last = (fault + 1..farthest).find(|&i| is_fixed(i)).unwrap_or(farthest);
        match stretches.last_mut() {
            Some(before) if before[1] > first => before[1] = last,
            _ => stretches.push([first, last]),
        }
    }
    let ways: Vec<_> =
        stretches.par_iter().map(|&[first, last]| way(nodes[first].eye, nodes[last].eye, solids)).collect();
    let (mut mended, mut next) = (Vec::with_capacity(nodes.len()), 0);
    for ([first, last], corners) in stretches.into_iter().zip(ways).filter_map(|(stretch, way)| Some((stretch, way?))) {
        let lines = corners.windows(2).flat_map(|pair| straight(pair[0], pair[1], 0.0, 0.0).into_iter().skip(1));
        let eyes: Vec<DVec3> = lines.map(|node| node.eye).collect();
        mended.extend_from_slice(&nodes[next..=first]);
        mended.extend(eyes[..eyes.len() - 1].iter().enumerate().map(|(step, &eye)| {
            let like = &nodes[first + 1 + step * (last - first) / eyes.len()];
            Node { eye, leeway: MARGIN / 2.0, pauses: Vec::new(), ..*like }
        }));
        next = last;
    }
    mended.extend_from_slice(&nodes[next..]);
    *nodes = mended;
}

/// A place that a search may step to, counted in steps from where it began.
type Place = [i16; 3];

/// The corners of a clear way, both ends included.
fn way(from: DVec3, to: DVec3, solids: &Solids) -> Option<Vec<DVec3>> {
    let point = |place: Place| from + DVec3::from_array(place.map(f64::from)) * STEP;
    // A camera would rather go round than bob up and down.
    let length = |one: DVec3, other: DVec3| ((one - other) * dvec3(1.0, 1.0, 1.4)).length();
    let mut reached: FxHashMap<Place, (f64, Place)> = FxHashMap::default();
    // A step is tested only when its turn comes. One that proves tight waits again, at its higher cost.
    let mut steps = BinaryHeap::from([Reverse((0, true, [0; 3], [0; 3]))]);
    for _ in 0..PATIENCE {
        let Reverse((_, is_tight, place, before)) = steps.pop()?;
        if reached.contains_key(&place) {
            continue;
        }
        let (here, there) = (point(place), point(before));
        let cost = |weight: f64| reached.get(&before).map_or(0.0, |before| before.0) + weight * length(here, there);
        let rank = |cost: f64, at: DVec3| (cost + 1.3 * length(at, to)).to_bits();
        if !is_tight && !solids.is_clear(there, here, MARGIN) {
            steps.extend(
                solids.is_clear(there, here, 0.02).then(|| Reverse((rank(cost(TIGHT), here), true, place, before))),
            );
            continue;
        }
        let cost = cost(if is_tight { TIGHT } else { 1.0 });
        reached.insert(place, (cost, before));
        if here.distance(to) < 1.5 * STEP && solids.is_clear(here, to, 0.0) {
            let back =
                std::iter::successors(Some(place), |place| Some(reached[place].1).filter(|before| before != place));
            let mut corners: Vec<DVec3> = [to].into_iter().chain(back.map(point)).collect();
            corners.dedup_by(|a, b| a.distance(*b) < 1e-6);
            corners.reverse();
            return (corners.len() > 1).then(|| straightened(&corners, solids));
        }
        for way in 0..27 {
            let next = [place[0] + way % 3 - 1, place[1] + way / 3 % 3 - 1, place[2] + way / 9 - 1];
            if !reached.contains_key(&next) {
                steps.push(Reverse((rank(cost + length(here, point(next)), point(next)), false, next, place)));
            }
        }
    }
    None
}

/// Without the corners that a straight line can cut with its margin.
fn straightened(corners: &[DVec3], solids: &Solids) -> Vec<DVec3> {
    let farthest = |&from: &usize| {
        let is_in_reach = |&to: &usize| to == from + 1 || solids.is_clear(corners[from], corners[to], MARGIN);
        (from + 1..corners.len()).take_while(is_in_reach).last()
    };
    std::iter::successors(Some(0), farthest).map(|corner| corners[corner]).collect()
}
