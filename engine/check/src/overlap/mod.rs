//! How far two sets of solids overlap. Prisms and meshes take the same route, in any mix.

mod ball;
mod body;
mod cell;
mod partition;
mod passage;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec3, Shape, Solid, convex_hull, ring_edges};
use modeller_walk::Index;
use smallvec::{SmallVec, smallvec};

use self::body::{Body, Lump, piece_bounds, piece_count};
use self::cell::Cell;
use self::partition::Partition;
use self::passage::Passage;
use crate::memo::{Handle, Memo};
use crate::tables::LIMITS;

/// Metres. Solids that overlap by less only touch.
pub const TOUCH: f64 = 1e-3;

/// Metres: 2⁻²⁴. Offsets are rounded to this, so that a pair that moved together is the same pair.
const OFFSET_STEP: f64 = 1.0 / (1 << 24) as f64;

/// A shape with no more pieces than this is searched without an index.
const FEW_PIECES: usize = 16;

/// How many of an overlap's largest cells stand for its form.
const TELLING_CELLS: usize = 8;

/// Checks for which a pair's result is kept without being asked for.
const PAIR_PATIENCE: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// The diameter of the largest ball that fits in it.
    pub depth: f64,
    /// That ball's centre.
    pub at: DVec3,
    pub volume: f64,
    /// In plan, across its broadest convex part.
    pub breadth: f64,
    /// It is too thin to be a clash by depth, but one solid passes right through the other.
    pub passes_through: bool,
    /// It is too thin to be a clash by depth, but takes in the whole thickness of a flange or sheet.
    pub shares_a_sheet: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meeting {
    /// Or touching.
    Apart,
    Overlapping(Overlap),
    /// The search was given up before it found an overlap that is deep enough to be a clash.
    TooIntricate,
}

/// Shapes with their offsets in steps.
type Arrangement = SmallVec<[(Handle<Shape>, [i64; 3]); 1]>;

/// Answers questions about solids, and remembers what was costly.
#[derive(Default)]
pub struct Surveyor {
    indexes: Memo<Handle<Shape>, Arc<Index>>,
    pairs: Memo<[Arrangement; 2], Meeting>,
}

impl Surveyor {
    pub fn meeting<'a>(&self, a: impl Iterator<Item = &'a Solid>, b: impl Iterator<Item = &'a Solid>) -> Meeting {
        let solids: [SmallVec<[&Solid; 4]>; 2] = [a.filter(is_usable).collect(), b.filter(is_usable).collect()];
        if !solids[0].iter().any(|a| solids[1].iter().any(|b| self.may_overlap(a, b))) {
            return Meeting::Apart;
        }
        let origin = solids[0][0].offset();
        let steps = |solid: &Solid| ((solid.offset() - origin) / OFFSET_STEP).round();
        let arrangement = |side: usize| {
            solids[side].iter().map(|s| (Handle::of(s.shape()), steps(s).as_i64vec3().to_array())).collect()
        };
        let body = |side: usize| Body(solids[side].iter().map(|s| self.lump(s, steps(s) * OFFSET_STEP)).collect());
        match self.pairs.get([arrangement(0), arrangement(1)], || measure([&body(0), &body(1)])) {
            Meeting::Overlapping(overlap) => Meeting::Overlapping(Overlap { at: overlap.at + origin, ..overlap }),
            other => other,
        }
    }

    /// Whether any of the solids reaches into a space that is made for this one question.
    pub fn enters<'a>(&self, space: &Solid, solids: impl Iterator<Item = &'a Solid>) -> bool {
        let near = solids.filter(is_usable).filter(|solid| self.may_overlap(space, solid));
        let body = Body(near.map(|solid| self.lump(solid, solid.offset())).collect());
        !body.0.is_empty() && measure([&Body(smallvec![self.lump(space, space.offset())]), &body]) != Meeting::Apart
    }

    /// Whether the solid may have material in `bounds`. It errs towards yes.
    pub fn reaches(&self, solid: &Solid, bounds: Aabb) -> bool {
        solid.bounds().meets(bounds)
            && (solid.shape().prisms().len() <= 1 || self.lump(solid, solid.offset()).reaches(bounds))
    }

    pub fn holds(&self, solid: &Solid, point: DVec3) -> bool {
        self.lump(solid, solid.offset()).contains(point)
    }

    /// Metres straight up from `point` to an underside of the solid, if there is one within `reach`.
    pub fn soffit(&self, solid: &Solid, point: DVec3, reach: f64) -> Option<f64> {
        let plumb = Aabb { min: point, max: point + DVec3::Z * reach };
        solid.bounds().meets(plumb).then(|| self.lump(solid, solid.offset()).soffit(point, reach))?
    }

    /// Forgets shapes that nobody holds any more, and pairs that have long been apart.
    pub fn sweep(&mut self) {
        self.indexes.sweep(|shape, _| shape.is_alive());
        self.pairs
            .sweep(|sides, idle| idle < PAIR_PATIENCE && sides.iter().flatten().all(|(shape, _)| shape.is_alive()));
    }

    #[cfg(test)]
    pub fn remembered(&self) -> usize {
        self.indexes.len() + self.pairs.len()
    }

    fn may_overlap(&self, a: &Solid, b: &Solid) -> bool {
        let core = a.bounds().intersection(b.bounds()).grown(-TOUCH / 2.0);
        !core.is_empty() && self.reaches(a, core) && self.reaches(b, core)
    }

    fn lump<'a>(&self, solid: &'a Solid, offset: DVec3) -> Lump<'a> {
        let (shape, count) = (solid.shape(), piece_count(solid.shape()));
        let build = || Arc::new(Index::new((0..count).map(|piece| piece_bounds(shape, piece))));
        Lump {
            shape,
            offset,
            is_closed: solid.is_closed(),
            index: (count > FEW_PIECES).then(|| self.indexes.get(Handle::of(shape), build)),
        }
    }
}

fn is_usable(solid: &&Solid) -> bool {
    !solid.is_empty()
}

fn measure(bodies: [&Body; 2]) -> Meeting {
    let mut partition = Partition::new(bodies, bodies[0].bounds().intersection(bodies[1].bounds()));
    let nothing = if partition.is_complete { Meeting::Apart } else { Meeting::TooIntricate };
    if partition.inside.is_empty() {
        return nothing;
    }
    let mut by_size: Vec<(f64, Cell)> = partition.inside.drain(..).map(|cell| (cell.volume(), cell)).collect();
    by_size.sort_by(|a, b| b.0.total_cmp(&a.0));
    let volume = by_size.iter().map(|(volume, _)| volume).sum();
    partition.inside.extend(by_size.into_iter().map(|(_, cell)| cell));

    let ball = ball::largest(&partition);
    let (depth, limit) = (2.0 * ball.radius, LIMITS.clash.deepest_allowed());
    if depth < TOUCH || (depth <= limit && !partition.is_complete) {
        return nothing;
    }
    let telling = || partition.inside.iter().take(TELLING_CELLS);
    let passages: Vec<Passage> =
        telling().filter(|_| depth <= limit).filter_map(|cell| Passage::new(cell, &partition, bodies)).collect();
    Meeting::Overlapping(Overlap {
        depth,
        at: ball.centre,
        volume,
        breadth: telling().map(breadth).fold(0.0, f64::max),
        passes_through: passages.iter().any(|passage| passage.is_through(limit)),
        shares_a_sheet: passages.iter().any(|passage| passage.shares_a_sheet(limit)),
    })
}

fn breadth(cell: &Cell) -> f64 {
    let plan = convex_hull(cell.corners().map(DVec3::truncate));
    let widths = ring_edges(&plan).map(|edge| plan.iter().map(|&point| edge.aside(point)).fold(0.0, f64::max));
    widths.min_by(f64::total_cmp).unwrap_or(0.0)
}
