//! A building's levels, and the flights between them.

use std::ops::Range;
use std::sync::Arc;

use modeller_geometry::{Aabb, DVec2, DVec3};
use modeller_model::{Building, Element, Kind, Storey};

use crate::Index;
use crate::floor::Access;
use crate::obstacle::{Doorway, Gait, REACH, STEP};

pub type Elements = Arc<[Arc<Element>]>;

/// Metres beyond the end of a flight at which a walker stands on the floor.
const LANDING: f64 = 0.4;

/// What one storey adds to the layout.
pub struct Survey {
    pub elements: Elements,
    heights: Range<f64>,
    /// Of its rooms' floors, without near repeats.
    floors: Vec<f64>,
    /// Walking lines, from the bottom up.
    stairs: Vec<Vec<DVec3>>,
    /// The middle of each outside door's threshold.
    pub exits: Vec<DVec3>,
}

impl Survey {
    pub fn new(storey: &Storey) -> Self {
        let (mut bounds, mut floors, mut stairs, mut exits) = (Aabb::EMPTY, Vec::new(), Vec::new(), Vec::new());
        for element in storey.elements.iter() {
            bounds = bounds.union(element.bounds);
            if element.kind == Kind::Room && !element.bounds.is_empty() {
                floors.push(element.bounds.min.z);
            } else if let Some(stair) = element.stair().filter(|stair| stair.walk.len() > 1) {
                stairs.push(stair.walk.clone());
            } else if let Some(door) = element.opening().filter(|door| door.external && Doorway::of(element).is_some())
            {
                exits.push(door.centre.with_z(door.sill()));
            }
        }
        floors.sort_by(f64::total_cmp);
        floors.dedup_by(|a, b| *a - *b < 1e-3);
        Self { elements: storey.elements.clone(), heights: bounds.min.z..bounds.max.z, floors, stairs, exits }
    }
}

/// A height at which there is walking. Usually it is a storey's floor.
pub struct Level {
    pub z: f64,
    /// The storeys that have elements at about this height.
    pub storeys: Vec<Elements>,
    /// The flights that end here, each with which of its ends that is.
    pub ends: Vec<End>,
}

impl Level {
    pub fn members(&self, gait: Gait) -> Vec<Arc<Element>> {
        self.storeys
            .iter()
            .flat_map(|storey| storey.iter())
            .filter(|element| gait.minds(element, self.z))
            .cloned()
            .collect()
    }
}

/// A stair or ramp from one level to another, landings included.
pub struct Flight {
    /// From the bottom up.
    pub line: Vec<DVec3>,
    pub length: f64,
    /// At the bottom and the top.
    pub levels: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct End {
    pub flight: usize,
    pub is_top: bool,
}

impl End {
    pub fn other(self) -> Self {
        Self { is_top: !self.is_top, ..self }
    }
}

pub struct Layout {
    /// From the lowest up.
    pub levels: Vec<Level>,
    pub flights: Vec<Flight>,
}

impl Layout {
    /// With a survey for each of the building's storeys.
    pub fn new(building: &Building, surveys: &[Arc<Survey>]) -> Self {
        let mut heights = Vec::new();
        // A storey with no rooms may be only a datum, so it does not displace a floor near it.
        let storeys = || building.storeys.iter().zip(surveys);
        let lived_in = storeys().filter(|(_, survey)| !survey.floors.is_empty()).map(|(storey, _)| storey.elevation);
        let floors = surveys.iter().flat_map(|survey| survey.floors.iter().copied());
        lived_in
            .chain(floors)
            .chain(storeys().map(|(storey, _)| storey.elevation))
            .for_each(|z| admit(&mut heights, z));
        let lines = join_at_landings(surveys.iter().flat_map(|survey| &survey.stairs).collect(), &heights);
        lines.iter().flat_map(|line| [line[0].z, line[line.len() - 1].z]).for_each(|z| admit(&mut heights, z));

        let level = |&z: &f64| {
            let near = surveys.iter().filter(|s| s.heights.start <= z + REACH.end && s.heights.end >= z + REACH.start);
            Level { z, storeys: near.map(|survey| survey.elements.clone()).collect(), ends: Vec::new() }
        };
        let mut layout = Self { levels: heights.iter().map(level).collect(), flights: Vec::new() };
        for line in lines {
            let levels = [line[0], line[line.len() - 1]].map(|end| nearest(&heights, end.z).unwrap_or(0));
            for (level, is_top) in levels.into_iter().zip([false, true]) {
                layout.levels[level].ends.push(End { flight: layout.flights.len(), is_top });
            }
            let length = line.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            layout.flights.push(Flight { line, length, levels });
        }
        layout
    }

    pub fn heights(&self) -> Vec<f64> {
        self.levels.iter().map(|level| level.z).collect()
    }

    pub fn level_of(&self, end: End) -> usize {
        self.flights[end.flight].levels[usize::from(end.is_top)]
    }

    pub fn access(&self, end: End) -> Access {
        let (at, onwards) = leaving(&self.flights[end.flight].line, end.is_top);
        Access { at: at.truncate(), aim: at.truncate() + onwards * LANDING, reach: 1.0 }
    }
}

/// One end of a walking line, and the way that someone leaving by it faces.
fn leaving(line: &[DVec3], is_top: bool) -> (DVec3, DVec2) {
    let point = |i: usize| line[if is_top { line.len() - 1 - i } else { i }];
    let onwards = (1..line.len()).map(|i| (point(0) - point(i)).truncate()).find(|way| way.length() > 0.1);
    (point(0), onwards.map_or(DVec2::ZERO, DVec2::normalize))
}

/// The place of the sorted height that is nearest to `z`.
pub fn nearest(heights: &[f64], z: f64) -> Option<usize> {
    let above = heights.partition_point(|&height| height < z);
    (above.saturating_sub(1)..heights.len().min(above + 1))
        .min_by(|&a, &b| (heights[a] - z).abs().total_cmp(&(heights[b] - z).abs()))
}

fn is_level(heights: &[f64], z: f64) -> bool {
    nearest(heights, z).is_some_and(|level| (heights[level] - z).abs() <= STEP)
}

fn admit(heights: &mut Vec<f64>, z: f64) {
    if !is_level(heights, z) {
        heights.insert(heights.partition_point(|&height| height < z), z);
    }
}

/// Linked flights are often separate elements. One that ends between levels goes on up the next.
fn join_at_landings(stairs: Vec<&Vec<DVec3>>, heights: &[f64]) -> Vec<Vec<DVec3>> {
    let top = |stair: usize| stairs[stair][stairs[stair].len() - 1];
    let feet = Index::new(stairs.iter().map(|line| Aabb::of([line[0]])));
    let next_after = |stair: usize| {
        let landing = DVec3::new(3.0, 3.0, STEP);
        let near = feet.within(Aabb { min: top(stair) - landing, max: top(stair) + landing });
        let gap = |next: usize| stairs[next][0].distance(top(stair));
        near.filter(|&next| top(next).z > top(stair).z).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
    };
    let nexts: Vec<Option<usize>> =
        (0..stairs.len()).map(|stair| if is_level(heights, top(stair).z) { None } else { next_after(stair) }).collect();
    let mut is_first = vec![true; stairs.len()];
    nexts.iter().flatten().for_each(|&next| is_first[next] = false);
    let whole = |first: usize| {
        let mut line = stairs[first].clone();
        for next in std::iter::successors(nexts[first], |&stair| nexts[stair]) {
            let ends = [leaving(&line, true), leaving(stairs[next], false)];
            let turn = (ends[0].0.distance(ends[1].0) / 2.0).min(0.55);
            line.extend(ends.map(|(at, onwards)| (at.truncate() + onwards * turn).extend(ends[0].0.z)));
            line.extend(stairs[next]);
        }
        line
    };
    (0..stairs.len()).filter(|&stair| is_first[stair]).map(whole).collect()
}
