//! What all the views of one building share.

use std::sync::OnceLock;

use modeller_geometry::{Aabb, DVec2, DVec3, Rect, Segment};
use modeller_language::Compass as Side;
use modeller_model::{Axis, Building, Element, Finding, GridLine, Id, Kind, Section, Storey};
use rustc_hash::FxHashMap;

use crate::View;
use crate::hidden::Solids;
use crate::view::spoken;

pub(crate) struct Survey<'a> {
    pub building: &'a Building,
    /// Round the building, without its grounds or any strays.
    pub built: Aabb,
    /// The height of the ground outside.
    pub ground: f64,
    /// Whether there is any paving or planting.
    pub has_grounds: bool,
    /// The blocking findings, each with the box to ring if it has a place.
    pub faults: Vec<(&'a Finding, Option<Aabb>)>,
    /// Round each storey's elements, and its number, which is negative under the ground.
    storeys: Vec<(Aabb, i64)>,
    sections: OnceLock<Vec<Section>>,
    solids: OnceLock<Solids<'a>>,
}

impl<'a> Survey<'a> {
    pub fn new(building: &'a Building, findings: &'a [Finding]) -> Self {
        let (built, ground_storey) = (built_bounds(building), building.ground_storey());
        let floor = ground_storey.map_or(0.0, |storey| storey.elevation);
        let mut lowest_first: Vec<usize> = (0..building.storeys.len()).collect();
        lowest_first.sort_by(|&a, &b| building.storeys[a].elevation.total_cmp(&building.storeys[b].elevation));
        let below = building.storeys.iter().filter(|storey| storey.elevation < floor).count() as i64;
        let reach = |storey: &Storey| (Aabb::around(storey.elements.iter().map(|element| element.bounds)), 0);
        let mut storeys: Vec<(Aabb, i64)> = building.storeys.iter().map(reach).collect();
        let mut level = -below - 1;
        for i in lowest_first {
            // Above the ground, a storey goes by the number in its name.
            level = number_in(&building.storeys[i].name).filter(|_| level >= -1).unwrap_or(i64::MIN).max(level + 1);
            storeys[i].1 = level;
        }
        // A ground floor a few steps up stands over ground at zero, if anything reaches down to it.
        let ground = if floor > 0.0 && floor < 1.5 && built.min.z < 0.05 { 0.0 } else { floor };
        let faults = locate(building, findings);
        let has_grounds = building.elements().any(|element| element.kind.is_landscape());
        Self {
            building,
            built,
            ground,
            has_grounds,
            faults,
            storeys,
            sections: OnceLock::new(),
            solids: OnceLock::new(),
        }
    }

    pub fn views(&self) -> Vec<View> {
        let mut storeys: Vec<&Storey> = self.building.storeys.iter().collect();
        storeys.retain(|storey| !storey.elements.is_empty() || self.built.is_empty());
        storeys.sort_by(|a, b| a.elevation.total_cmp(&b.elevation));
        let plans = storeys.into_iter().map(|storey| View::Plan(storey.id.clone()));
        let elevations = [Side::South, Side::East, Side::North, Side::West].map(View::Elevation);
        let sections = self.sections().iter().cloned().map(View::Section);
        [View::Site]
            .into_iter()
            .chain(plans)
            .chain([View::Roof])
            .chain(elevations)
            .chain(sections)
            .chain([View::Axon])
            .collect()
    }

    /// Every solid in the building.
    pub fn solids(&self) -> &Solids<'a> {
        self.solids.get_or_init(|| {
            Solids::new(
                self.building.elements().flat_map(|element| element.parts.iter().map(move |part| (&**element, part))),
            )
        })
    }

    /// The storeys that have elements between two heights, by their places in the building.
    pub fn storeys_between(&self, low: f64, high: f64) -> impl Iterator<Item = usize> + Clone {
        (0..self.storeys.len()).filter(move |&i| self.storeys[i].0.max.z >= low && self.storeys[i].0.min.z <= high)
    }

    /// A storey's rooms, doors or windows with their numbers, from the north-west in reading order.
    pub fn numbered(&self, storey: usize, kind: Kind) -> Vec<(String, &'a Element)> {
        let mut elements: Vec<&Element> =
            self.building.storeys[storey].elements.iter().map(|e| &**e).filter(|e| e.kind == kind).collect();
        elements.sort_by_cached_key(|element| {
            let at = (element.bounds.centre() * 1000.0).round().as_i64vec3();
            (-(at.y + 500).div_euclid(2000), at.x, at.z)
        });
        let letter = kind.name()[..1].to_uppercase();
        let prefix = match self.storeys[storey].1 {
            _ if self.storeys.len() == 1 => letter,
            level @ 0.. => format!("{letter}{level}."),
            level => format!("{letter}B{}.", -level),
        };
        elements.into_iter().zip(1..).map(|(element, n)| (format!("{prefix}{n:02}"), element)).collect()
    }

    /// Whether an element is part of the building itself.
    pub fn is_built(&self, element: &Element) -> bool {
        !element.kind.is_landscape() && (!is_loose(element) || self.built.contains(element.bounds.centre()))
    }

    /// Round the grid, for a building of which nothing else can be drawn.
    pub fn grid_extent(&self) -> Rect {
        let grid = &self.building.grid;
        let corner = |x: Option<&GridLine>, y: Option<&GridLine>| Some(DVec2::new(x?.at, y?.at));
        let corners = [corner(grid.x.first(), grid.y.first()), corner(grid.x.last(), grid.y.last())];
        Rect::of(corners.into_iter().flatten().filter(|_| self.built.is_empty()))
    }

    /// The declared sections, or else one along and one across the building.
    pub fn sections(&self) -> &[Section] {
        if !self.building.sections.is_empty() || self.built.is_empty() {
            return &self.building.sections;
        }
        self.sections.get_or_init(|| {
            let longer = if self.built.size().x >= self.built.size().y { Axis::X } else { Axis::Y };
            vec![self.telling_section("long", longer), self.telling_section("cross", longer.other())]
        })
    }

    /// Runs near the middle, through stairs and openings, and not along a wall or through columns.
    fn telling_section(&self, id: &str, along: Axis) -> Section {
        const TRIALS: usize = 81;
        let (across, plan) = (along.other(), self.built.plan());
        let place = |i: usize| across.of(plan.min + plan.size() * (0.1 + 0.8 * i as f64 / (TRIALS - 1) as f64));
        let mut scores: Vec<f64> = (0..TRIALS).map(|i| -(i.abs_diff(TRIALS / 2) as f64) / 20.0).collect();
        let storeys = self.storeys_between(self.ground + 0.5, self.ground + 7.0);
        for element in storeys.flat_map(|i| self.building.storeys[i].elements.iter()) {
            let bounds = element.bounds.plan();
            let (length, width) = (along.of(bounds.size()), across.of(bounds.size()));
            let (worth, margin) = match element.kind {
                Kind::Wall | Kind::CurtainWall | Kind::Beam | Kind::Railing if width < 0.8 => {
                    (-2.0 * length - 1.0, 0.3)
                }
                Kind::Column => (-3.0, 0.15),
                Kind::Stair => (if length > width { 2.5 } else { 1.0 }, -0.25),
                Kind::Window | Kind::Door if width > length => (0.4, -0.15),
                Kind::Room => (3.0 * length / along.of(plan.size()), -0.1),
                Kind::Furniture | Kind::Box => (-0.25, 0.05),
                _ => continue,
            };
            let (low, high) = (across.of(bounds.min) - margin, across.of(bounds.max) + margin);
            (0..TRIALS).filter(|&i| (low..high).contains(&place(i))).for_each(|i| scores[i] += worth);
        }
        let best = (0..TRIALS).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(TRIALS / 2);
        let end = |corner: DVec2| along.unit() * along.of(corner) + across.unit() * place(best);
        // Left of the line is north for one along X and west for one along Y; look at the larger part.
        let line = Segment::new(end(plan.min), end(plan.max));
        Section { id: id.into(), line: if line.aside(plan.centre()) < -0.5 { line.reversed() } else { line } }
    }

    /// `S1` for the first section.
    pub fn section_mark(&self, id: &Id) -> Option<String> {
        self.sections().iter().position(|section| section.id == *id).map(|i| format!("S{}", i + 1))
    }

    pub fn title(&self, view: &View) -> String {
        match view {
            View::Section(section) if let Some(mark) = self.section_mark(&section.id) => {
                // A line with no id gets one from its coordinates.
                let name = if section.id.starts_with("section/") {
                    String::new()
                } else {
                    format!(": {}", spoken(&section.id))
                };
                format!("Section {mark}{name}")
            }
            _ => view.title(self.building),
        }
    }
}

fn number_in(name: &str) -> Option<i64> {
    let mut numbers = name.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty());
    numbers.next().filter(|digits| digits.len() <= 3 && numbers.next().is_none())?.parse().ok()
}

fn is_loose(element: &Element) -> bool {
    element.linked.is_some() && matches!(element.kind, Kind::Other | Kind::Marker | Kind::Furniture)
}

/// Linked files often have a survey mark, a car or a stray piece far from the building. A few such
/// things count as its grounds, so that they do not shrink every view.
fn built_bounds(building: &Building) -> Aabb {
    let built = building.elements().filter(|element| !element.kind.is_landscape());
    let core = Aabb::around(built.clone().filter(|element| !is_loose(element)).map(|element| element.bounds));
    let near = core.grown(1.0 + core.size().max_element() / 10.0);
    let (kept, strays): (Vec<Aabb>, Vec<Aabb>) =
        built.map(|element| element.bounds).partition(|bounds| bounds.meets(near));
    if kept.len() > 2 * strays.len() { Aabb::around(kept) } else { building.built_bounds() }
}

/// Finds where each blocking finding is: at its point, or where its elements meet.
fn locate<'a>(building: &Building, findings: &'a [Finding]) -> Vec<(&'a Finding, Option<Aabb>)> {
    let blocking = findings.iter().filter(|finding| finding.is_blocking());
    let unplaced = blocking.clone().filter(|finding| finding.at.is_none());
    let mut named: FxHashMap<&Id, Aabb> =
        unplaced.flat_map(|finding| &finding.ids).map(|id| (id, Aabb::EMPTY)).collect();
    if !named.is_empty() {
        for element in building.elements() {
            for id in [&element.id, &element.entity] {
                named.entry(id).and_modify(|bounds| *bounds = bounds.union(element.bounds));
            }
        }
    }
    let place = |finding: &Finding| {
        let point = |at: DVec3| Aabb { min: at, max: at };
        finding.at.map(point).or_else(|| {
            let boxes = finding.ids.iter().map(|id| named[id]).filter(|bounds| !bounds.is_empty());
            boxes.reduce(|first, next| if first.meets(next) { first.intersection(next) } else { first })
        })
    };
    blocking.map(|finding| (finding, place(finding))).collect()
}

/// What a room is called on drawings and in schedules.
pub(crate) fn room_name(room: &Element) -> String {
    // A line with no id gets `room/…`; a copy's id has the original's last, and a repeat's its storey.
    let is_named = room.linked.is_none() && !room.id.starts_with("room/") && !room.id.contains("/room/");
    let id = room.id.rsplit('/').next().and_then(|last| last.split('@').next()).unwrap_or_default();
    match (&room.name, room.room()) {
        (Some(name), _) if !name.trim().is_empty() => name.clone(),
        _ if is_named => spoken(id),
        (_, Some(detail)) if !detail.usage.is_empty() => spoken(&detail.usage),
        _ => "Room".into(),
    }
}
