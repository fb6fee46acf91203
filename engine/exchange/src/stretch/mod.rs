//! Makes linked elements follow the grid.
//!
//! Each bay has a seam: a surface across the building that passes between doors, windows, columns
//! and cross walls. When the bay changes, everything beyond its seam moves by the change, and what
//! the seam cuts is stretched. Seams depend only on the files as found, so the result is a pure
//! function of the files and the present grid.

mod blocks;
mod cut;
mod reshape;
mod seam;
mod slant;

use std::sync::{Arc, OnceLock};

use modeller_geometry::{DVec3, Solid};
use modeller_model::{Axis, Element, rounded};
use rayon::prelude::*;
use seam::{Seam, Side};
use slant::Slants;

use crate::lite::RecordId;
use crate::read::Give;

/// A record in one of the linked files.
pub type Origin = (usize, RecordId);

/// An element or a void, as found.
pub struct Item {
    pub element: Arc<Element>,
    pub origin: Origin,
    pub give: Give,
    /// Items with the same tie move as one.
    pub tie: Option<Origin>,
    /// What a void is cut in. Only a void has one.
    pub host: Option<Origin>,
}

/// The solids of an element's parts, or a room's air.
pub fn solids(element: &Element) -> impl Iterator<Item = &Solid> + Clone {
    element.solids().chain(element.room().map(|room| &room.space))
}

/// One point of one of an item's [`solids`].
#[derive(Clone, Copy)]
struct Corner {
    item: usize,
    solid: usize,
    point: usize,
}

/// How an item differs from what was found.
#[derive(Clone, Default, PartialEq)]
struct Motion {
    offset: DVec3,
    /// How much further each point of each solid goes. Empty if the item keeps its shape.
    bend: Vec<Vec<DVec3>>,
}

/// An item on the present grid.
#[derive(Clone)]
pub struct Placed {
    pub element: Arc<Element>,
    motion: Arc<Motion>,
    /// Stretched, but not yet moved.
    shaped: Arc<Element>,
}

impl Placed {
    pub fn is_stretched(&self) -> bool {
        !self.motion.bend.is_empty()
    }
}

/// An item that a narrowed bay would turn inside out.
pub struct Fold {
    pub item: usize,
    pub axis: Axis,
    /// The bay ends at the line after this one.
    pub bay: usize,
    pub narrowed: f64,
    /// How much the item has to give.
    pub slack: f64,
}

pub struct Stretcher {
    pub items: Vec<Item>,
    /// Where each axis's lines were found, in increasing order.
    found: [Vec<f64>; 2],
    seams: [Vec<OnceLock<Seam>>; 2],
    slants: [OnceLock<Slants>; 2],
}

/// What has changed along one axis.
struct Change<'a> {
    axis: Axis,
    /// How far the first line has moved.
    start: f64,
    /// Each changed bay, with its seam and how much wider it is.
    bays: Vec<(usize, &'a Seam, f64)>,
    slants: Option<&'a Slants>,
}

impl Change<'_> {
    fn shift(&self, corner: Corner) -> f64 {
        let passed = self.bays.iter().filter(|(_, seam, _)| seam.sides[corner.item].moves(corner));
        rounded(self.start + passed.map(|bay| bay.2).sum::<f64>())
    }

    fn bends(&self, item: usize) -> bool {
        self.bays.iter().any(|(_, seam, _)| matches!(seam.sides[item], Side::Split(_)))
            || self.slants.is_some_and(|slants| slants.bends(item))
    }

    fn displacement(&self, corner: Corner, point: DVec3) -> DVec3 {
        let aside = self.slants.map(|slants| slants.aside(corner, point, &|corner| self.shift(corner)));
        self.axis.unit().extend(0.0) * self.shift(corner) + aside.unwrap_or_default()
    }
}

impl Stretcher {
    pub fn new(items: Vec<Item>, found: [Vec<f64>; 2]) -> Self {
        let seams = found.each_ref().map(|lines| lines.iter().skip(1).map(|_| OnceLock::new()).collect());
        Self { items, found, seams, slants: Default::default() }
    }

    /// Every item, with the lines that were found now at `lines`. What stands as it did in `before`
    /// keeps its `Arc`, and what only moves keeps its shapes.
    pub fn place(&self, lines: &[Vec<f64>; 2], before: &[Placed]) -> (Vec<Placed>, Vec<Fold>) {
        let changes = Axis::BOTH.map(|axis| self.change(axis, &lines[axis as usize]));
        let place = |(index, item): (usize, &Item)| {
            let motion = motion(index, &item.element, &changes);
            let shaped = match before.get(index) {
                Some(old) if *old.motion == motion => return old.clone(),
                Some(old) if old.motion.bend == motion.bend => old.shaped.clone(),
                _ if motion.bend.is_empty() => item.element.clone(),
                _ => Arc::new(reshape::bent(&item.element, &motion.bend)),
            };
            let is_in_place = motion.offset == DVec3::ZERO;
            let element = if is_in_place { shaped.clone() } else { Arc::new(shaped.moved(motion.offset)) };
            Placed { element, motion: Arc::new(motion), shaped }
        };
        (self.items.par_iter().enumerate().map(place).collect(), changes.iter().flat_map(folds).collect())
    }

    fn change(&self, axis: Axis, lines: &[f64]) -> Change<'_> {
        let found = &self.found[axis as usize];
        let moves: Vec<f64> = lines.iter().zip(found).map(|(now, then)| rounded(now - then)).collect();
        let widths = moves.windows(2).map(|pair| rounded(pair[1] - pair[0])).enumerate();
        let changed: Vec<(usize, f64)> = widths.filter(|&(_, wider)| wider != 0.0).collect();
        let seam = |bay: usize| {
            self.seams[axis as usize][bay].get_or_init(|| Seam::find(&self.items, axis, [found[bay], found[bay + 1]]))
        };
        let bays: Vec<_> = changed.into_par_iter().map(|(bay, wider)| (bay, seam(bay), wider)).collect();
        let slants =
            (!bays.is_empty()).then(|| self.slants[axis as usize].get_or_init(|| Slants::find(&self.items, axis)));
        Change { axis, start: moves.first().copied().unwrap_or(0.0), bays, slants }
    }
}

fn motion(item: usize, element: &Element, changes: &[Change<'_>; 2]) -> Motion {
    let displacement = |solid: usize, point: usize, at: DVec3| -> DVec3 {
        changes.iter().map(|change| change.displacement(Corner { item, solid, point }, at)).sum::<DVec3>().map(rounded)
    };
    if !changes.iter().any(|change| change.bends(item)) {
        return Motion { offset: displacement(0, 0, element.bounds.centre()), bend: Vec::new() };
    }
    let of_solid = |(index, solid): (usize, &Solid)| -> Vec<DVec3> {
        let points = solid.shape().mesh().positions.iter().enumerate();
        points.map(|(point, &at)| displacement(index, point, at + solid.offset())).collect()
    };
    let mut bend: Vec<Vec<DVec3>> = solids(element).enumerate().map(of_solid).collect();
    let offset = bend.iter().flatten().next().copied().unwrap_or_default();
    bend.iter_mut().flatten().for_each(|by| *by = (*by - offset).map(rounded));
    if bend.iter().flatten().all(|&by| by == DVec3::ZERO) {
        bend.clear();
    }
    Motion { offset, bend }
}

fn folds(change: &Change<'_>) -> Vec<Fold> {
    let of_bay = |&(bay, seam, wider): &(usize, &Seam, f64)| -> Vec<Fold> {
        let folded = seam.slack.iter().filter(|&(_, &slack)| wider < 0.0 && slack + wider < 0.001);
        folded.map(|(&item, &slack)| Fold { item, axis: change.axis, bay, narrowed: -wider, slack }).collect()
    };
    change.bays.iter().flat_map(of_bay).collect()
}
