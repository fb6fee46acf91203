//! Cuts the box that two bodies share into convex cells, each wholly in or out of their overlap.
//!
//! Cells are cut along the bodies' own faces, and a cell that no face crosses is classed by one
//! point. So it does not matter how a body is divided into pieces, or whether they share corners.

use modeller_geometry::tolerance::LINEAR;
use modeller_geometry::{Aabb, DVec3, Plane};

use super::body::Body;
use super::cell::{Cell, Facet};

/// Cuts after which a pair is given up as too intricate.
const MOST_CUTS: usize = 50_000;

/// Facets in one cell above which it is halved squarely, before any cut along a face.
const CROWD: usize = 24;

pub struct Partition {
    pub whole: Cell,
    /// In both bodies.
    pub inside: Vec<Cell>,
    /// Out of at least one.
    pub outside: Vec<Cell>,
    /// False if some cells were put outside unseen.
    pub is_complete: bool,
}

/// A cell, and for each body the facets that cross it; `None` once it is known to be in that body.
struct Undecided {
    cell: Cell,
    facets: [Option<Vec<Facet>>; 2],
}

impl Partition {
    pub fn new(bodies: [&Body; 2], bounds: Aabb) -> Self {
        let whole = Cell::cuboid(bounds);
        let within = |facet: Facet| {
            whole.faces.iter().try_fold(facet, |facet, side| {
                let [behind, _] = facet.split(side.plane);
                behind
            })
        };
        let facets = bodies.map(|body| Some(body.facets_in(bounds.grown(-LINEAR)).filter_map(within).collect()));
        let mut pending = vec![Undecided { cell: whole.clone(), facets }];
        let (mut inside, mut outside, mut cuts) = (Vec::new(), Vec::new(), 0);
        while let Some(mut next) = pending.pop() {
            if cuts > MOST_CUTS || next.is_outside(bodies) {
                outside.push(next.cell);
            } else if let Some(plane) = next.take_knife() {
                cuts += 1;
                pending.extend(next.split(plane));
            } else {
                inside.push(next.cell);
            }
        }
        Self { whole, inside, outside, is_complete: cuts <= MOST_CUTS }
    }
}

impl Undecided {
    /// Classes the cell against each body that no longer crosses it.
    fn is_outside(&mut self, bodies: [&Body; 2]) -> bool {
        let mut uncrossed = self.facets.iter_mut().zip(bodies);
        uncrossed.any(|(facets, body)| facets.take_if(|f| f.is_empty()).is_some() && !body.contains(self.cell.middle()))
    }

    /// Cuts along the simpler body first, since what falls outside it needs no more work.
    fn take_knife(&mut self) -> Option<Plane> {
        let facets = self.facets.iter_mut().flatten().min_by_key(|facets| facets.len())?;
        if let Some(plane) = halving(facets) {
            return Some(plane);
        }
        let (largest, _) = facets.iter().map(Facet::area).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(facets.swap_remove(largest).plane)
    }

    fn split(self, plane: Plane) -> impl Iterator<Item = Self> {
        let mut sides: [[Option<Vec<Facet>>; 2]; 2] = Default::default();
        for (body, facets) in self.facets.into_iter().enumerate() {
            let Some(facets) = facets else { continue };
            let (mut behind, mut before) = (Vec::new(), Vec::new());
            for [back, front] in facets.into_iter().map(|facet| facet.split(plane)) {
                behind.extend(back);
                before.extend(front);
            }
            (sides[0][body], sides[1][body]) = (Some(behind), Some(before));
        }
        self.cell.split(plane).into_iter().zip(sides).filter_map(|(cell, facets)| Some(Self { cell: cell?, facets }))
    }
}

/// A square plane that leaves well under all of a crowd of facets on each side.
fn halving(facets: &[Facet]) -> Option<Plane> {
    if facets.len() <= CROWD {
        return None;
    }
    let boxes: Vec<Aabb> = facets.iter().map(|facet| Aabb::of(facet.ring.iter().copied())).collect();
    let middle = boxes.iter().map(|bounds| bounds.centre()).sum::<DVec3>() / boxes.len() as f64;
    let fuller_side = |axis: usize| {
        let behind = boxes.iter().filter(|bounds| bounds.min[axis] < middle[axis] - LINEAR).count();
        behind.max(boxes.iter().filter(|bounds| bounds.max[axis] > middle[axis] + LINEAR).count())
    };
    let (count, axis) = (0..3).map(|axis| (fuller_side(axis), axis)).min()?;
    (count * 4 <= facets.len() * 3).then(|| Plane::through(middle, DVec3::AXES[axis]))
}
