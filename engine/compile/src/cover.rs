//! What is overhead: the floors and roofs that walls, columns and rooms rise to.

use std::sync::Arc;

use modeller_geometry::tolerance::LINEAR;
use modeller_geometry::{DVec2, Prism, Region, Slope};
use smallvec::SmallVec;

use crate::carve::{FAR, Ring, between, body_bounds, bounds_of, carve, common, extent, middle_of, remainder};
use crate::index::Indexed;
use crate::outline::MEET;
use crate::rising::Rising;

/// A convex piece of a floor, slab or roof.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    pub prism: Prism,
    pub kind: Overhead,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Overhead {
    /// The floor above.
    Floor,
    /// A `slab` that is the floor above.
    Slab,
    /// The floor of a split level, part of the way up this storey. That level's wall stands on it.
    Split(Rising),
    /// A floor further up, which only a tall footprint's walls reach.
    HighFloor,
    /// A roof, over its own walls.
    Roof,
    /// A roof's overhang.
    Eaves,
    /// A mezzanine, with its whole outline.
    Deck(Arc<Region>),
    /// Something else that a wall or column with a `height` or `z` may run into.
    Other,
}

/// What a cover does to something that rises under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    /// It reaches the cover, however high that is.
    Reaches,
    /// It stops at the cover, or at its own top if that is lower.
    Stops,
    /// It passes, and is notched.
    Passes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Covers(Indexed<Cover>);

impl Covers {
    pub fn new(all: Vec<Cover>) -> Self {
        Self(Indexed::new(all, |cover| bounds_of(&cover.prism.ring)))
    }

    /// The split levels whose floors are over a ring.
    pub fn splits_over<'a>(&'a self, ring: &'a [DVec2]) -> impl Iterator<Item = &'a Rising> {
        self.0.near(bounds_of(ring)).filter_map(|cover| match &cover.kind {
            Overhead::Split(level) => common(ring, &cover.prism.ring).map(|_| level),
            _ => None,
        })
    }

    /// The top of the lowest mezzanine above `base` that is over all of some points.
    pub fn deck_over(&self, points: &[DVec2], base: f64) -> Option<f64> {
        let near = self.0.near(bounds_of(points.get(..1)?).grown(MEET));
        let holds = |deck: &Region| {
            points.iter().all(|&point| deck.polygons.iter().any(|polygon| polygon.depth(point) > -MEET))
        };
        let decks = near
            .filter(|cover| cover.prism.bottom.z > base && matches!(&cover.kind, Overhead::Deck(deck) if holds(deck)));
        decks.map(|cover| cover.prism.top.z).reduce(f64::min)
    }

    /// The body over a convex ring from `base` up to the lowest cover that holds it, and elsewhere to
    /// `top`.
    pub fn rise(&self, ring: &[DVec2], [base, top]: [f64; 2], hold: impl Fn(&Cover) -> Hold) -> Vec<Prism> {
        let mut holding: SmallVec<[(f64, &Prism, Hold); 4]> = SmallVec::new();
        for cover in self.0.near(bounds_of(ring).grown(-LINEAR)) {
            let Some(shared) = common(ring, &cover.prism.ring) else { continue };
            let middle = middle_of(&shared);
            let is_underfoot = cover.prism.top.is_level() && cover.prism.top.z <= base + LINEAR;
            match hold(cover) {
                Hold::Passes => {}
                _ if is_underfoot => {}
                hold => holding.push((cover.prism.bottom.at(middle), &cover.prism, hold)),
            }
        }
        holding.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (floor, top) = (Slope::level(base), Slope::level(top));
        let (mut body, mut open): (Vec<Prism>, Vec<Ring>) = (Vec::new(), vec![ring.to_vec()]);
        let mut is_whole = true;
        for (_, cover, hold) in holding {
            let tops = [cover.bottom, if hold == Hold::Stops { top } else { cover.bottom }];
            for piece in std::mem::take(&mut open) {
                let Some(under) = common(&piece, &cover.ring) else {
                    open.push(piece);
                    continue;
                };
                is_whole &= under.iter().all(|&point| cover.bottom.at(point) > base + LINEAR);
                between(&under, [floor; 2], tops, &mut body);
                if under != piece {
                    open.extend(remainder(&piece, &cover.ring));
                }
            }
        }
        let (uncovered, covered) = (open.len(), body.len());
        body.extend(open.iter().filter_map(|ring| Prism::new(ring, floor, top)));
        is_whole &= body.len() == uncovered + covered;
        match &body[..] {
            [first, _, ..] if is_whole && body.iter().all(|piece| piece.top == first.top) => {
                Prism::new(ring, floor, first.top).into_iter().collect()
            }
            _ => body,
        }
    }

    /// The lowest point of what [`Self::rise`] would reach.
    pub fn soffit(&self, ring: &[DVec2], [base, top]: [f64; 2], hold: impl Fn(&Cover) -> Hold) -> f64 {
        let body = self.rise(ring, [base, top], hold);
        let lowest = extent(body.iter().flat_map(|piece| piece.ring.iter().map(|&point| piece.top.at(point))))[0];
        if lowest < FAR { lowest } else { base }
    }

    /// A body less every cover that it runs into.
    pub fn notch(&self, body: Vec<Prism>) -> Vec<Prism> {
        let bounds = body_bounds(&body);
        let near = self.0.near(bounds.plan()).map(|cover| &cover.prism);
        carve(body, near.filter(|cover| !cover.bottom.is_level() || cover.bottom.z < bounds.max.z - LINEAR))
    }
}

impl Cover {
    /// For a wall, or the air in a room.
    pub fn holds_wall(&self) -> Hold {
        match self.kind {
            Overhead::Floor | Overhead::Split(_) | Overhead::Slab | Overhead::Roof => Hold::Reaches,
            Overhead::HighFloor | Overhead::Eaves => Hold::Stops,
            Overhead::Deck(_) | Overhead::Other => Hold::Passes,
        }
    }

    /// A post may carry a roof's overhang.
    pub fn holds_column(&self) -> Hold {
        if self.kind == Overhead::Eaves { Hold::Reaches } else { self.holds_wall() }
    }

    /// A level beam stays at the storey's top under a pitched roof.
    pub fn holds_beam(&self) -> Hold {
        match self.holds_column() {
            Hold::Reaches if !self.prism.bottom.is_level() => Hold::Stops,
            hold => hold,
        }
    }
}
