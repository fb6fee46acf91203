//! Each storey's verdicts, and carrying them over an edit.
//!
//! A verdict is a pure function of an element and of what lies where its rules looked. So it stands
//! for as long as the element does, unless something has come or gone there.

use std::sync::Arc;

use modeller_geometry::Aabb;
use modeller_model::{Element, Finding};
use modeller_walk::Index;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::rules::unreachable::{Suite, suites};
use crate::rules::{Findings, daylight};
use crate::scene::{Level, Scene, World};

/// Elements that one thread judges at a time, at the least.
const BATCH: usize = 16;

#[derive(Clone)]
struct Verdict {
    seen: Aabb,
    /// Most elements give nothing.
    found: Option<Arc<Findings>>,
}

impl Verdict {
    fn of(world: &World, element: &Arc<Element>) -> Self {
        let scene = Scene::new(world);
        let found = Findings::of(&scene, element);
        Self { seen: scene.seen(), found: (!found.is_empty()).then(|| Arc::new(found)) }
    }
}

/// One storey, judged.
pub struct Judged {
    pub level: Arc<Level>,
    /// In the order of the elements that gave any.
    pub found: Vec<Arc<Findings>>,
    pub suites: Vec<Suite>,
    pub unlit: Vec<Finding>,
    verdicts: Vec<Verdict>,
    seen: Aabb,
}

/// How a storey's elements differ from the last check's.
pub struct Change {
    /// Where each element stood in the list before, if it was there.
    places: Vec<Option<usize>>,
    /// Round the elements that came or went.
    pub bounds: Vec<Aabb>,
}

impl Change {
    pub fn between(old: &[Arc<Element>], new: &[Arc<Element>]) -> Self {
        let address = |element: &Arc<Element>| Arc::as_ptr(element).addr();
        let mut gone: FxHashMap<usize, usize> = old.iter().map(address).zip(0..).collect();
        let places: Vec<Option<usize>> = new.iter().map(|element| gone.remove(&address(element))).collect();
        let came = new.iter().zip(&places).filter(|(_, place)| place.is_none()).map(|(element, _)| element);
        let bounds = came.chain(gone.values().map(|&place| &old[place])).map(|element| element.bounds);
        // When most of a storey has moved, little is saved by saying exactly where.
        let bounds = if 2 * gone.len() > old.len() { vec![Aabb::around(bounds)] } else { bounds.collect() };
        Self { places, bounds }
    }
}

/// Where elements have come or gone since the last check, on any storey.
pub struct Disturbance(Index);

impl Disturbance {
    pub fn new(bounds: impl IntoIterator<Item = Aabb>) -> Self {
        Self(Index::new(bounds))
    }

    fn reaches(&self, seen: Aabb) -> bool {
        self.0.within(seen).next().is_some()
    }
}

impl Judged {
    pub fn new(world: &World, level: &Arc<Level>) -> Arc<Self> {
        Self::with(world, level, |_| None)
    }

    /// The storey as it is now. With no `change`, its own elements are as they were.
    pub fn revised(
        self: &Arc<Self>,
        world: &World,
        level: &Arc<Level>,
        change: Option<&Change>,
        disturbance: &Disturbance,
    ) -> Arc<Self> {
        if change.is_none() && !disturbance.reaches(self.seen) {
            return self.clone();
        }
        Self::with(world, level, |place| {
            let verdict = &self.verdicts[change.map_or(Some(place), |change| change.places[place])?];
            (!disturbance.reaches(verdict.seen)).then(|| verdict.clone())
        })
    }

    fn with(world: &World, level: &Arc<Level>, standing: impl Fn(usize) -> Option<Verdict> + Sync) -> Arc<Self> {
        let verdict = |(place, element)| standing(place).unwrap_or_else(|| Verdict::of(world, element));
        let verdicts: Vec<Verdict> = level.elements.par_iter().enumerate().with_min_len(BATCH).map(verdict).collect();
        let found: Vec<Arc<Findings>> = verdicts.iter().filter_map(|verdict| verdict.found.clone()).collect();
        Arc::new(Self {
            level: level.clone(),
            suites: suites(&level.elements, &found),
            unlit: daylight::findings(&found),
            found,
            seen: Aabb::around(verdicts.iter().map(|verdict| verdict.seen)),
            verdicts,
        })
    }
}
