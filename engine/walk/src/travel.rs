use std::sync::Arc;

use modeller_model::{Building, Element, Id, Kind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::farthest::{farthest, floor_of};
use crate::floor::{Access, Floor, outline};
use crate::layout::{Elements, Layout, Level, Survey, nearest};
use crate::obstacle::Gait;
use crate::spread::{Start, Walks, spread};

/// Distances between a level's starts are rounded to a tenth of a millimetre, so that a change on
/// the storeys below, which adds the same to each, leaves the level's own answer as it was.
const PER_METRE: f64 = 1e4;

/// Each room's walk from its farthest point to the nearest outside door of the ground storey.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Travel {
    heights: Vec<f64>,
    /// For each level that is reached: the walk to its nearest start, and the walks from there.
    levels: Vec<Option<(f64, Arc<Answer>)>>,
    has_exit: bool,
}

impl Travel {
    /// Metres, or `None` if there is no way out of the room.
    pub fn of(&self, room: &Element) -> Option<f64> {
        let (base, answer) = self.levels[nearest(&self.heights, room.bounds.min.z)?].as_ref()?;
        answer.rooms.get(&room.id).map(|distance| base + distance)
    }

    /// Whether the ground storey has an outside door at all.
    pub fn has_exit(&self) -> bool {
        self.has_exit
    }
}

/// The walks over a level, and what they were asked for.
#[derive(Debug, PartialEq)]
struct Answer {
    starts: Vec<Start>,
    ends: Vec<Access>,
    to_ends: Vec<f64>,
    rooms: FxHashMap<Id, f64>,
}

/// A level that has been walked.
struct Known {
    z: f64,
    storeys: Vec<Elements>,
    members: Elements,
    floor: Arc<Floor>,
    answers: Vec<Arc<Answer>>,
}

/// Works out travel distances. It remembers the last building, and walks again only the levels
/// that differ from it.
#[derive(Default)]
pub struct Walker {
    surveys: Vec<Arc<Survey>>,
    known: Vec<Known>,
}

impl Walker {
    pub fn travel(&mut self, building: &Building) -> Travel {
        self.survey(building);
        let layout = Layout::new(building, &self.surveys);
        let heights = layout.heights();
        let ground =
            building.ground_storey().and_then(|ground| building.storeys.iter().position(|s| s.id == ground.id));
        let exits = ground.iter().flat_map(|&ground| &self.surveys[ground].exits);
        let exits: Vec<(usize, Access)> =
            exits.filter_map(|exit| Some((nearest(&heights, exit.z)?, Access::at(exit.truncate(), 0.5)))).collect();

        let is_needed = |number: usize| {
            !exits.is_empty() && (!layout.levels[number].ends.is_empty() || exits.iter().any(|exit| exit.0 == number))
        };
        let before = |level: &Level| {
            self.known.binary_search_by(|known| known.z.total_cmp(&level.z)).ok().map(|i| &self.known[i])
        };
        let know = |(number, level): (usize, &Level)| is_needed(number).then(|| Known::new(level, before(level)));
        let known: Vec<Option<Known>> = layout.levels.par_iter().enumerate().map(know).collect();

        let mut levels = vec![None; heights.len()];
        let mut asked: Vec<Vec<Arc<Answer>>> = vec![Vec::new(); heights.len()];
        spread(&layout, &exits, f64::INFINITY, |level, starts, ends| {
            let known = known[level].as_ref().expect("a level with an exit or a flight is known");
            let (base, answer) = known.answer(starts, ends);
            asked[level].push(answer.clone());
            levels[level] = Some((base, answer.clone()));
            answer.to_ends.iter().map(|distance| base + distance).collect()
        });
        self.known =
            known.into_iter().zip(asked).filter_map(|(known, answers)| Some(Known { answers, ..known? })).collect();
        Travel { heights, levels, has_exit: !exits.is_empty() }
    }

    fn survey(&mut self, building: &Building) {
        let address = |elements: &Elements| elements.as_ptr().addr();
        let before: FxHashMap<usize, &Arc<Survey>> = self.surveys.iter().map(|s| (address(&s.elements), s)).collect();
        let surveys = building.storeys.par_iter().map(|storey| match before.get(&address(&storey.elements)) {
            Some(&survey) => survey.clone(),
            None => Arc::new(Survey::new(storey)),
        });
        self.surveys = surveys.collect();
    }
}

fn are_the_same<T: ?Sized>(mine: &[Arc<T>], theirs: &[Arc<T>]) -> bool {
    mine.len() == theirs.len() && mine.iter().zip(theirs).all(|(a, b)| Arc::ptr_eq(a, b))
}

impl Known {
    fn new(level: &Level, before: Option<&Self>) -> Self {
        let members: Elements = match before {
            Some(before) if are_the_same(&before.storeys, &level.storeys) => before.members.clone(),
            _ => level.members(Gait::Person).into(),
        };
        let (floor, answers) = match before {
            Some(before) if are_the_same(&before.members, &members) => (before.floor.clone(), before.answers.clone()),
            _ => (Arc::new(Floor::new(&members, level.z, Gait::Person, None)), Vec::new()),
        };
        Self { z: level.z, storeys: level.storeys.clone(), members, floor, answers }
    }

    /// The walk to the nearest start, and the walks that go on from there.
    fn answer(&self, starts: &[Start], ends: &[Access]) -> (f64, Arc<Answer>) {
        let base = starts.iter().map(|start| start.distance).fold(f64::INFINITY, f64::min);
        let relative = |start: &Start| Start {
            distance: ((start.distance - base) * PER_METRE).round() / PER_METRE,
            by: None,
            ..*start
        };
        let starts: Vec<Start> = starts.iter().map(relative).collect();
        if let Some(answer) = self.answers.iter().find(|answer| answer.starts == starts && answer.ends == ends) {
            return (base, answer.clone());
        }
        let walks = Walks::new(&self.floor, &starts, f64::INFINITY);
        let travel = |room: &&Arc<Element>| {
            // A walker's centre stops short of the wall by the clearance, but the room does not.
            let farthest = farthest(&walks.flood, &floor_of(&self.floor.mesh, &outline(room)))?;
            Some((room.id.clone(), farthest + Gait::Person.clearance()))
        };
        let rooms: Vec<&Arc<Element>> = self.members.iter().filter(|element| element.kind == Kind::Room).collect();
        let rooms: Vec<(Id, f64)> = rooms.par_iter().with_min_len(32).filter_map(travel).collect();
        (
            base,
            Arc::new(Answer {
                to_ends: walks.distances(ends),
                starts,
                ends: ends.to_vec(),
                rooms: rooms.into_iter().collect(),
            }),
        )
    }
}
