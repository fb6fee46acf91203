//! Finds a bay's seam: which corners move when the bay changes.
//!
//! Whatever stands ahead of something that moves must move too, so widening can only open gaps.
//! Within that rule the seam is the one that parts the fewest things that touch or are close.

use std::collections::BTreeMap;

use modeller_geometry::{Aabb, DVec3};
use modeller_model::{Axis, Kind};
use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::cut::{Cost, Cut, FORBIDDEN};
use super::{Corner, Item, Origin};
use crate::index::BoxIndex;

/// Metres that a seam may stray outside its bay, to get round something that fills it.
const MARGIN: f64 = 2.0;
/// Metres. Boxes that overlap by less than this, or are less far apart, touch.
const TOUCH: f64 = 0.003;
/// Metres. Parting things that are further apart than this costs nothing.
const CLOSE: f64 = 1.0;

/// Metres. An overlap that is shorter than this along the axis would be deepened by stretching it.
const LAP: f64 = 1.0;

// What each outcome costs, dearest first.
const PAST_THE_MARGIN: Cost = 1 << 32;
const PARTING_OVERLAP: Cost = 2_000_000;
const LENGTHENING_A_LAP: Cost = 1_000_000;
const LEAVING_ITS_LINE: Cost = 300_000;
const PARTING_CONTACT: Cost = 10_000;
const OUTSIDE_THE_BAY: Cost = 3_000;
const A_METRE_OFF_MIDDLE: f64 = 60.0;

pub enum Side {
    Stays,
    Moves,
    /// Whether each point of each solid moves.
    Split(Vec<Vec<bool>>),
}

impl Side {
    pub(super) fn moves(&self, corner: Corner) -> bool {
        match self {
            Self::Stays => false,
            Self::Moves => true,
            Self::Split(points) => points[corner.solid][corner.point],
        }
    }

    fn whole(moves: bool) -> Self {
        if moves { Self::Moves } else { Self::Stays }
    }
}

pub struct Seam {
    /// For each item.
    pub sides: Vec<Side>,
    /// How far the bay can narrow before each split item turns inside out.
    pub slack: BTreeMap<usize, f64>,
}

struct Block {
    item: usize,
    bounds: Aabb,
    is_whole_item: bool,
}

/// The blocks in and near one bay.
struct Bay<'a> {
    items: &'a [Item],
    axis: usize,
    lines: [f64; 2],
    middle: f64,
    blocks: Vec<Block>,
}

impl Seam {
    pub fn find(items: &[Item], axis: Axis, lines: [f64; 2]) -> Self {
        let mut bay = Bay { items, axis: axis as usize, lines, middle: 0.0, blocks: Vec::new() };
        let near: Vec<usize> = (0..items.len()).filter(|&item| bay.is_near(items[item].element.bounds)).collect();
        bay.middle = bay.clearest(&near);
        let mut divided = Vec::new();
        for &item in &near {
            let Blocks { bounds, of_point } = Blocks::of(&items[item], axis, bay.middle);
            let (first, is_whole_item) = (bay.blocks.len(), of_point.is_empty());
            bay.blocks.extend(bounds.into_iter().map(|bounds| Block { item, bounds, is_whole_item }));
            divided.push((item, first..bay.blocks.len(), of_point));
        }
        let pairs = bay.pairs();
        let moves = bay.cut(&pairs);
        let is_beyond = |item: &Item| item.element.bounds.centre()[bay.axis] > bay.middle;
        let mut sides: Vec<Side> = items.iter().map(|item| Side::whole(is_beyond(item))).collect();
        let mut ties: FxHashMap<Origin, bool> = FxHashMap::default();
        for (item, blocks, of_point) in divided {
            let moves = &moves[blocks];
            ties.extend(items[item].tie.map(|tie| (tie, moves[0])));
            sides[item] = match moves.iter().all(|&block| block == moves[0]) {
                true => Side::whole(moves[0]),
                false => Side::Split(of_point.iter().map(|solid| solid.iter().map(|&b| moves[b]).collect()).collect()),
            };
        }
        for (item, side) in items.iter().zip(&mut sides) {
            if let Some(&moves) = item.tie.and_then(|tie| ties.get(&tie)) {
                *side = Side::whole(moves);
            }
        }
        Self { sides, slack: bay.slack(&pairs, &moves) }
    }
}

impl Bay<'_> {
    fn span(&self, bounds: Aabb) -> [f64; 2] {
        [bounds.min[self.axis], bounds.max[self.axis]]
    }

    fn is_near(&self, bounds: Aabb) -> bool {
        let [low, high] = self.span(bounds);
        high >= self.lines[0] - MARGIN && low <= self.lines[1] + MARGIN
    }

    /// The plane in the bay that is furthest from the ends of things, and cuts the fewest rigid ones.
    fn clearest(&self, near: &[usize]) -> f64 {
        const TRIALS: usize = 40;
        let [start, end] = self.lines;
        let crowding = |at: f64| -> f64 {
            let of_item = |item: &Item| {
                let [low, high] = self.span(item.element.bounds);
                let cuts_rigid = item.give == crate::read::Give::Rigid && low < at && at < high;
                let gap = if cuts_rigid { 0.0 } else { (at - low).abs().min((at - high).abs()) };
                0.2 / (gap + 0.2).powi(2)
            };
            let off_middle = ((at - (start + end) / 2.0) / (end - start)).abs();
            (1.0 + near.iter().map(|&item| of_item(&self.items[item])).sum::<f64>()) * (1.0 + off_middle)
        };
        let trials = (0..=TRIALS).map(|i| start + (end - start) * (0.15 + 0.7 * i as f64 / TRIALS as f64));
        trials.map(|at| (crowding(at), at)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(start, |best| best.1)
    }

    /// The blocks near the bay that are in line with each other, seen along the axis.
    fn pairs(&self) -> Vec<(usize, usize)> {
        let end_on = |block: &Block| {
            let mut bounds = block.bounds;
            (bounds.min[self.axis], bounds.max[self.axis]) = (0.0, 0.0);
            bounds.grown(TOUCH / 2.0)
        };
        let near: Vec<usize> =
            (0..self.blocks.len()).filter(|&block| self.is_near(self.blocks[block].bounds)).collect();
        let index = BoxIndex::new(near.iter().map(|&block| end_on(&self.blocks[block])));
        let mut pairs = Vec::new();
        for (place, &block) in near.iter().enumerate() {
            let later = index.meeting(end_on(&self.blocks[block])).into_iter().filter(|&other| other > place);
            pairs.extend(later.map(|other| (block, near[other])));
        }
        pairs
    }

    /// Whether each block moves.
    fn cut(&self, pairs: &[(usize, usize)]) -> Vec<bool> {
        let mut cut = Cut::new(self.blocks.len());
        let mut ties: FxHashMap<Origin, usize> = FxHashMap::default();
        for (place, block) in self.blocks.iter().enumerate() {
            cut.lean(place, self.leaning(block));
            if let Some(tie) = self.items[block.item].tie {
                cut.join(*ties.entry(tie).or_insert(place), place, FORBIDDEN, FORBIDDEN);
            }
        }
        for &(a, b) in pairs {
            let (only_a, only_b) = self.parting(&self.blocks[a], &self.blocks[b]);
            cut.join(a, b, only_a, only_b);
        }
        cut.solve()
    }

    /// How much a block would rather move than stay.
    fn leaning(&self, block: &Block) -> Cost {
        let ([low, high], [start, end]) = (self.span(block.bounds), self.lines);
        let either = |stays: bool, moves: bool, cost: Cost| (Cost::from(moves) - Cost::from(stays)) * cost;
        let kind = self.items[block.item].element.kind;
        let is_frame =
            block.is_whole_item && matches!(kind, Kind::Wall | Kind::CurtainWall | Kind::Column | Kind::Beam);
        let stands_on = |line: f64| is_frame && low - 0.05 <= line && line <= high + 0.05;
        let centre = (low + high) / 2.0;
        either(low < start - MARGIN, high > end + MARGIN, PAST_THE_MARGIN)
            + either(stands_on(start), stands_on(end), LEAVING_ITS_LINE)
            + either(centre <= start, centre >= end, OUTSIDE_THE_BAY)
            + either(centre <= self.middle, centre > self.middle, 1)
            + ((centre - self.middle) * A_METRE_OFF_MIDDLE) as Cost
    }

    /// What it costs for only the first of two blocks that are in line to move, and for only the second.
    fn parting(&self, a: &Block, b: &Block) -> (Cost, Cost) {
        let gap = |behind: &Block, ahead: &Block| ahead.bounds.min[self.axis] - behind.bounds.max[self.axis];
        let (forward, backward) = (gap(a, b), gap(b, a));
        let is_cut_in = |void: &Block, host: &Block| {
            void.is_whole_item && self.items[void.item].host == Some(self.items[host.item].origin)
        };
        if forward.max(backward) < TOUCH && (is_cut_in(a, b) || is_cut_in(b, a)) {
            return (FORBIDDEN, FORBIDDEN);
        }
        let closeness = |gap: f64| {
            let lap = self.items[a.item].element.bounds.intersection(self.items[b.item].element.bounds);
            if a.item != b.item && gap > TOUCH && gap < LAP && self.is_lapping(a, b, lap) {
                return LENGTHENING_A_LAP;
            }
            let fading = |gap: f64| 0.02 / (gap.clamp(0.0, CLOSE) + 0.02);
            ((fading(gap) - fading(CLOSE)) * PARTING_CONTACT as f64) as Cost
        };
        let mut shared: DVec3 = a.bounds.max.min(b.bounds.max) - a.bounds.min.max(b.bounds.min);
        shared[self.axis] = f64::INFINITY;
        match (forward > -TOUCH, backward > -TOUCH) {
            (true, true) => (FORBIDDEN, FORBIDDEN),
            (true, false) => (FORBIDDEN, closeness(forward)),
            (false, true) => (closeness(backward), FORBIDDEN),
            (false, false) if shared.min_element() > TOUCH || a.item == b.item => (PARTING_OVERLAP, PARTING_OVERLAP),
            (false, false) => (2 * PARTING_CONTACT, 2 * PARTING_CONTACT),
        }
    }

    /// Whether two blocks are the ends of items that run into each other, and so bound their overlap.
    fn is_lapping(&self, a: &Block, b: &Block, lap: Aabb) -> bool {
        let is_end = |block: &Block| !block.is_whole_item && lap.grown(TOUCH).meets(block.bounds);
        let is_solid =
            |block: &Block| !self.items[block.item].element.parts.is_empty() && self.items[block.item].host.is_none();
        lap.size().min_element() > 0.02
            && lap.size()[self.axis] < 2.0 * LAP
            && [a, b].into_iter().all(|block| is_end(block) && is_solid(block))
    }

    fn slack(&self, pairs: &[(usize, usize)], moves: &[bool]) -> BTreeMap<usize, f64> {
        let mut slack = BTreeMap::new();
        for &(a, b) in pairs.iter().filter(|&&(a, b)| moves[a] != moves[b]) {
            let [behind, ahead] = if moves[b] { [a, b] } else { [b, a] }.map(|block| &self.blocks[block]);
            let gap = ahead.bounds.min[self.axis] - behind.bounds.max[self.axis];
            if behind.item == ahead.item && gap > -TOUCH && self.items[ahead.item].host.is_none() {
                let least = slack.entry(ahead.item).or_insert(f64::INFINITY);
                *least = gap.max(0.0).min(*least);
            }
        }
        slack
    }
}
