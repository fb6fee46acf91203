//! Where the camera looks when nothing fixes that: ahead, into space rather than at a wall, and
//! with no more turning than it needs.

use modeller_geometry::{DVec2, DVec3, Degrees, dvec2};
use modeller_model::{Element, Kind, Part};
use rayon::prelude::*;

use crate::course::Look;
use crate::pace::Key;
use crate::smooth::{PINNED, smoothed};
use crate::solids::Solids;

/// The directions that are weighed, and the degrees between them.
const HEADINGS: usize = 36;
const STEP: f64 = 360.0 / HEADINGS as f64;

/// Keys by which the gaze leads the path.
const LEAD: usize = 8;

/// Metres beyond which a view is no better for being deeper.
const DEEP: f64 = 6.0;

/// The costs, for one key, of looking square to where it should, of facing a wall at arm's length,
/// and of turning by one heading.
const ASTRAY: f64 = 0.8;
const BLANK: f64 = 2.4;
const TURNING: f64 = 0.35;

/// For each key, degrees anticlockwise from +X (counting whole turns) and degrees above level.
pub fn aim(keys: &[Key], solids: &Solids) -> Vec<DVec2> {
    let fixed: Vec<Option<DVec2>> = keys.iter().map(fixed).collect();
    let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
    for i in (0..keys.len()).filter(|&i| fixed[i].is_none()) {
        match runs.last_mut() {
            Some(run) if run.end == i => run.end += 1,
            _ => runs.push(i..i + 1),
        }
    }
    let mut aims: Vec<DVec2> = fixed.iter().map(|aim| aim.unwrap_or_default()).collect();
    let chosen = runs.par_iter().map(|run| {
        let ends = [run.start.checked_sub(1), Some(run.end)]
            .map(|i| fixed.get(i?).copied().flatten().map(|aim| heading(aim.x)));
        cheapest(&costs(keys, run.clone(), solids), ends)
    });
    for (i, heading) in runs.iter().cloned().flatten().zip(chosen.collect::<Vec<_>>().into_iter().flatten()) {
        let yaw = heading as f64 * STEP;
        aims[i] = dvec2(yaw, tilt(keys, i, Degrees(yaw).direction()));
    }
    for i in 1..aims.len() {
        aims[i].x -= 360.0 * ((aims[i].x - aims[i - 1].x) / 360.0).round();
    }
    smoothed(&aims, &fixed.iter().map(|aim| if aim.is_some() { PINNED } else { 0.004 }).collect::<Vec<_>>())
}

fn angles(way: DVec3) -> DVec2 {
    dvec2(Degrees::of(way.truncate()).0, Degrees::of(dvec2(way.truncate().length(), way.z)).0.clamp(-70.0, 70.0))
}

fn fixed(key: &Key) -> Option<DVec2> {
    match key.look {
        Look::Along(direction) => Some(angles(direction.extend(0.0))),
        Look::At(target) => Some(angles(target - key.eye)),
        Look::Towards(_) | Look::Ahead => None,
    }
}

fn heading(yaw: f64) -> usize {
    (yaw / STEP).round().rem_euclid(HEADINGS as f64) as usize % HEADINGS
}

/// The way that a free key would look if nothing else mattered. It is shorter than one where that
/// is of little account, as when the camera is hardly moving.
fn wish(keys: &[Key], i: usize) -> DVec3 {
    match keys[i].look {
        Look::Towards(target) => (target - keys[i].eye).clamp_length_max(1.0),
        _ => (keys[(i + LEAD).min(keys.len() - 1)].eye - keys[i].eye).clamp_length_max(1.0),
    }
}

/// Up or down a stair, as far as the camera faces along it. Otherwise a little down, as people walk.
fn tilt(keys: &[Key], i: usize, facing: DVec2) -> f64 {
    let wish = wish(keys, i);
    let slope = angles(wish).y * wish.truncate().dot(facing).max(0.0);
    -3.0 + slope * if slope > 0.0 { 0.5 } else { 0.9 }
}

/// The cost of each heading at each key of a run.
fn costs(keys: &[Key], run: std::ops::Range<usize>, solids: &Solids) -> Vec<[f64; HEADINGS]> {
    let directions: [DVec2; HEADINGS] = std::array::from_fn(|heading| Degrees(heading as f64 * STEP).direction());
    let pairs = run.clone().into_par_iter().step_by(2).with_min_len(16);
    let views: Vec<[f64; HEADINGS]> = pairs.map(|i| views(keys[i].eye, wish(keys, i), &directions, solids)).collect();
    let cost = |i: usize| {
        let (wish, view) = (wish(keys, i).truncate(), &views[(i - run.start) / 2]);
        let astray = if matches!(keys[i].look, Look::Towards(_)) { 2.0 * ASTRAY } else { ASTRAY };
        std::array::from_fn(|heading| {
            astray * (wish.length() - wish.dot(directions[heading])) + BLANK * (1.0 - view[heading])
        })
    };
    run.clone().map(cost).collect()
}

/// For each heading, from 0 to 1: how much space the picture would show.
fn views(eye: DVec3, wish: DVec3, directions: &[DVec2; HEADINGS], solids: &Solids) -> [f64; HEADINGS] {
    // A door that the camera is heading for will be open by the time that it gets there.
    let depth = |direction: DVec2| {
        let is_ahead = wish.truncate().normalize_or_zero().dot(direction) > 0.8;
        let hides = move |element: &Element, part: &Part| {
            !(part.material.is_transparent() || element.kind.is_overlay() || (element.kind == Kind::Door && is_ahead))
        };
        let climb = wish.z * wish.truncate().dot(direction).max(0.0);
        solids.first(eye, eye + direction.extend(climb) * DEEP, hides).map_or(1.0, |hit| hit.1.sqrt())
    };
    let depths: [f64; HEADINGS / 2] = std::array::from_fn(|ray| depth(directions[2 * ray]));
    std::array::from_fn(|heading| {
        let across = (0..9).filter(|offset| (heading + offset) % 2 == 0);
        let weighed = across
            .map(|offset| (depths[(heading + HEADINGS + offset - 4) % HEADINGS / 2], 6.0 - offset.abs_diff(4) as f64));
        let (sum, weight) =
            weighed.fold((0.0, 0.0), |(sum, all), (depth, weight)| (sum + depth * weight, all + weight));
        sum / weight
    })
}

/// The heading at each key that gives the least cost in all, turns from and to the `ends` included.
fn cheapest(costs: &[[f64; HEADINGS]], ends: [Option<usize>; 2]) -> Vec<usize> {
    let turn = |from: usize, to: usize| TURNING * (from.abs_diff(to).min(HEADINGS - from.abs_diff(to)).pow(2)) as f64;
    let turns: [[f64; HEADINGS]; HEADINGS] = std::array::from_fn(|to| std::array::from_fn(|from| turn(from, to)));
    let best_before = |totals: &[f64; HEADINGS], to: Option<usize>| {
        let total = |from: usize| totals[from] + to.map_or(0.0, |to| turns[to][from]);
        (1..HEADINGS).fold((0, total(0)), |best, from| if total(from) < best.1 { (from, total(from)) } else { best })
    };
    let mut totals: Vec<[f64; HEADINGS]> = Vec::with_capacity(costs.len());
    for cost in costs {
        let before = |to: usize| {
            totals.last().map_or(ends[0].map_or(0.0, |from| turn(from, to)), |last| best_before(last, Some(to)).1)
        };
        let next = std::array::from_fn(|to| cost[to] + before(to));
        totals.push(next);
    }
    let mut next = ends[1];
    let mut headings = vec![0; costs.len()];
    for (heading, totals) in headings.iter_mut().zip(&totals).rev() {
        *heading = best_before(totals, next).0;
        next = Some(*heading);
    }
    headings
}
