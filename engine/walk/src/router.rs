use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use modeller_geometry::{DVec2, DVec3, Region};
use modeller_model::Building;
use rayon::prelude::*;

use crate::farthest::floor_of;
use crate::floor::{Access, Floor, Grounds};
use crate::layout::{Layout, Survey, nearest};
use crate::navmesh::{NavMesh, Spot};
use crate::obstacle::Gait;
use crate::spread::{Walks, spread};

/// Metres between a route's points.
const SPACING: f64 = 0.25;

/// Metres beyond its clearance that a route keeps from obstacles, where there is room.
const COMFORT: f64 = 0.55;

/// Metres of open ground round the building.
const APRON: f64 = 10.0;

/// Metres from the nearest free floor within which an eye can join it.
const JOINING: f64 = 1.5;

/// A point of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// On the floor, or on the line of a stair's nosings.
    pub at: DVec3,
    /// Metres by which the route may stray from here and still be clear.
    pub leeway: f64,
}

/// Finds ways for a camera through a building and over the ground round it, with every door open.
///
/// Places are given as the position of the eye, and belong to the floor under them. Levels are
/// worked out when a route first needs them.
pub struct Router {
    layout: Layout,
    /// The ground storey's level, and the open ground that adjoins it.
    ground: Option<(usize, Grounds)>,
    strolls: Vec<OnceLock<Floor>>,
    squeezes: Vec<OnceLock<Floor>>,
}

impl Router {
    pub fn new(building: &Building) -> Self {
        let surveys: Vec<Arc<Survey>> =
            building.storeys.par_iter().map(|storey| Arc::new(Survey::new(storey))).collect();
        let layout = Layout::new(building, &surveys);
        let extent = building.built_bounds().plan().grown(APRON);
        let ground = building.ground_storey().and_then(|storey| nearest(&layout.heights(), storey.elevation));
        let grounds =
            |level: usize| Grounds { extent, has_basement: layout.levels[..level].iter().any(|l| !l.ends.is_empty()) };
        let ground = ground.filter(|_| !extent.is_empty()).map(|level| (level, grounds(level)));
        let blank = || layout.levels.iter().map(|_| OnceLock::new()).collect();
        Self { ground, strolls: blank(), squeezes: blank(), layout }
    }

    /// Whether the floor at `z` is on the ground or has a stair. No walk from outside reaches any other.
    pub fn is_joined(&self, z: f64) -> bool {
        let is_joined = |level: usize| {
            !self.layout.levels[level].ends.is_empty() || self.ground.is_some_and(|ground| ground.0 == level)
        };
        self.levels_under(DVec3::Z * (z + 1.0)).next().is_some_and(is_joined)
    }

    /// The way to whichever goal is the shortest walk away, and that goal's number. It goes round
    /// furniture and open door leaves if it can do so without a long detour.
    pub fn route(&self, from: DVec3, goals: &[DVec3]) -> Option<(usize, Vec<Waypoint>)> {
        let stroll = self.search(Gait::Stroll, from, goals, f64::INFINITY);
        let worth_it = stroll.as_ref().map_or(f64::INFINITY, |stroll| (stroll.length - 8.0) / 1.6);
        let squeeze = self.search(Gait::Squeeze, from, goals, worth_it);
        squeeze.or(stroll).map(|way| (way.goal, way.points))
    }

    /// Metres of walking to each goal that can be reached.
    pub fn distances(&self, from: DVec3, goals: &[DVec3]) -> Vec<Option<f64>> {
        let mut distances = vec![None; goals.len()];
        for gait in [Gait::Stroll, Gait::Squeeze] {
            if distances.contains(&None) {
                let walked = self.walk(gait, from, f64::INFINITY);
                for (distance, &goal) in distances.iter_mut().zip(goals) {
                    *distance = distance.or_else(|| Some(self.arrival(gait, &walked, goal)?.0));
                }
            }
        }
        distances
    }

    /// Metres from an eye to the nearest obstacle in plan, up to `limit`, or `None` if it is not
    /// over free floor.
    pub fn room_at(&self, eye: DVec3, limit: f64) -> Option<f64> {
        let mesh = &self.floor(Gait::Stroll, self.levels_under(eye).next()?).mesh;
        let clearance = Gait::Stroll.clearance();
        mesh.contains(eye.truncate()).then(|| leeway(mesh, eye.truncate(), limit - clearance) + clearance)
    }

    /// Places to stand within an outline on the floor at `z`, each with its metres from the nearest
    /// obstacle. There is at least one in each part that has any free floor.
    pub fn standpoints(&self, outline: &Region, z: f64) -> Vec<(DVec2, f64)> {
        let Some(level) = self.levels_under(DVec3::Z * (z + 1.0)).next() else { return Vec::new() };
        let mesh = &self.floor(Gait::Stroll, level).mesh;
        let middles = floor_of(mesh, outline).into_iter().flat_map(|(_, [a, b, c])| {
            let middle = (a + b + c) / 3.0;
            [middle, (a + b).lerp(2.0 * middle, 0.1) / 2.0, (b + c).lerp(2.0 * middle, 0.1) / 2.0]
        });
        middles.map(|point| (point, leeway(mesh, point, 3.0) + Gait::Stroll.clearance())).collect()
    }

    fn floor(&self, gait: Gait, number: usize) -> &Floor {
        let floors = if gait == Gait::Stroll { &self.strolls } else { &self.squeezes };
        let level = &self.layout.levels[number];
        let grounds = self.ground.filter(|ground| ground.0 == number).map(|ground| ground.1);
        floors[number].get_or_init(|| Floor::new(&level.members(gait), level.z, gait, grounds))
    }

    /// The few levels that an eye may be over, from the highest down.
    fn levels_under(&self, eye: DVec3) -> impl Iterator<Item = usize> + use<> {
        (0..self.layout.levels.partition_point(|level| level.z <= eye.z - 0.2)).rev().take(3)
    }

    fn place(&self, gait: Gait, eye: DVec3) -> Option<(usize, Access)> {
        let access = Access::at(eye.truncate(), JOINING);
        let stands_on = |level: &usize| !self.floor(gait, *level).spots(access).is_empty();
        self.levels_under(eye).find(stands_on).map(|level| (level, access))
    }

    fn walk(&self, gait: Gait, from: DVec3, limit: f64) -> BTreeMap<usize, Walks<'_>> {
        let mut walked = BTreeMap::new();
        spread(&self.layout, self.place(gait, from).as_slice(), limit, |level, starts, ends| {
            let walks = Walks::new(self.floor(gait, level), starts, limit);
            let distances = walks.distances(ends);
            walked.insert(level, walks);
            distances
        });
        walked
    }

    /// The length of the walk to an eye, and the level and spot where it ends.
    fn arrival(&self, gait: Gait, walked: &BTreeMap<usize, Walks>, eye: DVec3) -> Option<(f64, usize, Spot)> {
        self.levels_under(eye).find(|level| walked.contains_key(level))?;
        let (level, access) = self.place(gait, eye)?;
        walked.get(&level)?.to(access).map(|(distance, spot)| (distance, level, spot))
    }

    /// A way of at most `longest` metres. It looks nearby first, so that a short route in a large building stays cheap.
    fn search(&self, gait: Gait, from: DVec3, goals: &[DVec3], longest: f64) -> Option<Way> {
        let crow = goals.iter().map(|goal| goal.distance(from)).reduce(f64::min).filter(|&crow| crow < longest)?;
        let nearer = [1.0, 2.0, 4.0, 10.0].into_iter().map(|times| times * (2.0 * crow + 20.0));
        nearer.take_while(|&limit| limit < longest).chain([longest]).find_map(|limit| {
            let walked = self.walk(gait, from, limit);
            let in_reach = goals.iter().enumerate().filter(|(_, goal)| goal.distance(from) <= limit);
            let arrivals = in_reach.filter_map(|(goal, &eye)| Some((goal, self.arrival(gait, &walked, eye)?)));
            let (goal, (length, level, spot)) = arrivals.min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
            (length <= limit).then(|| Way { goal, length, points: self.trace(gait, &walked, level, spot) })
        })
    }

    fn trace(&self, gait: Gait, walked: &BTreeMap<usize, Walks>, level: usize, spot: Spot) -> Vec<Waypoint> {
        let mut points = Vec::new();
        let mut next = Some((level, spot));
        while let Some((level, spot)) = next.take() {
            let (corners, start) = walked[&level].flood.trace(spot);
            let (mesh, z) = (&self.floor(gait, level).mesh, self.layout.levels[level].z);
            let waypoint =
                |at: DVec2| Waypoint { at: at.extend(z), leeway: leeway(mesh, at, 1.0) + gait.clearance() / 4.0 };
            points.extend(kept_clear(mesh, corners).into_iter().map(waypoint));
            if let Some(end) = walked[&level].starts[start].by {
                let mut line = self.layout.flights[end.flight].line.clone();
                if end.is_top {
                    line.reverse();
                }
                points.extend(line.into_iter().map(|at| Waypoint { at, leeway: 0.15 }));
                let level = self.layout.level_of(end.other());
                next = walked[&level].to(self.layout.access(end.other())).map(|(_, spot)| (level, spot));
            }
        }
        points.reverse();
        points
    }
}

struct Way {
    goal: usize,
    length: f64,
    points: Vec<Waypoint>,
}

fn leeway(mesh: &NavMesh, point: DVec2, limit: f64) -> f64 {
    if mesh.contains(point) { mesh.edge_near(point, limit).map_or(limit, |edge| edge.0) } else { 0.0 }
}

/// A shortest path, which hugs every corner, moved out towards the middle of the space that it passes through.
fn kept_clear(mesh: &NavMesh, mut path: Vec<DVec2>) -> Vec<DVec2> {
    for _ in 0..3 {
        path = respaced(&path);
        let last = path.len() - 1;
        let moved = |i: usize| {
            let from_ends = SPACING * i.min(last - i) as f64;
            let slackened = path[i].lerp(path[i.saturating_sub(1)].midpoint(path[last.min(i + 1)]), 0.5);
            let point = if from_ends > 0.0 && mesh.contains(slackened) { slackened } else { path[i] };
            point.move_towards(eased_out(mesh, point), from_ends / 4.0)
        };
        path = (0..=last).map(moved).collect();
    }
    path
}

/// A point moved away from the nearest obstacle, unless that brings another as near.
fn eased_out(mesh: &NavMesh, point: DVec2) -> DVec2 {
    let Some((gap, away)) = mesh.edge_near(point, COMFORT) else { return point };
    let steps = [0.6, 0.3, 0.1].map(|share| share * (COMFORT - gap));
    let gains = |&step: &f64| leeway(mesh, point + away * step, COMFORT) >= gap + 0.6 * step;
    point + away * steps.into_iter().find(gains).unwrap_or(0.0)
}

/// The same line with its points about [`SPACING`] apart. Corners are kept unless they are close together.
fn respaced(path: &[DVec2]) -> Vec<DVec2> {
    let mut points = vec![path[0]];
    for (i, &to) in path.iter().enumerate().skip(1) {
        let from = points[points.len() - 1];
        if from.distance(to) > SPACING / 3.0 || i + 1 == path.len() {
            let steps = (from.distance(to) / SPACING).round().max(1.0);
            points.extend((1..=steps as usize).map(|step| from.lerp(to, step as f64 / steps)));
        }
    }
    points
}
