//! Outlines that cover the same ground.

use modeller_geometry::{DVec2, Polygon, Rect, Region, signed_area};

use crate::carve::{common, middle_of};
use crate::index::Index;
use crate::outline::MEET;

/// An outline that is left out, and those that it overlaps.
#[derive(Clone, Debug, PartialEq)]
pub struct Overlap {
    pub culprit: usize,
    pub others: Vec<usize>,
    pub area: f64,
    pub at: DVec2,
}

/// A finding names no more of what an outline overlaps than this.
const NAMED: usize = 8;

/// Which outlines are kept. The one that overlaps the most others is left out first, and of two
/// alike the later in the file, so that one misplaced outline is one fault.
pub fn resolve(outlines: &[Option<&Polygon>], order: impl Fn(usize) -> usize) -> (Vec<bool>, Vec<Overlap>) {
    let bounds: Vec<Rect> = outlines.iter().map(|outline| outline.map_or(Rect::EMPTY, Polygon::bounds)).collect();
    let index = Index::new(bounds.iter().copied());
    let overlapping = |i: usize, kept: &[bool]| -> Vec<(usize, (f64, DVec2))> {
        let near = index.near(bounds[i].grown(-MEET)).into_iter().filter(|&j| j != i && kept[j]);
        near.filter_map(|j| Some((j, shared(outlines[i]?, outlines[j]?)?))).take(NAMED).collect()
    };
    let mut kept = vec![true; outlines.len()];
    let counted = (0..outlines.len()).map(|i| (overlapping(i, &kept).len(), order(i), i));
    let mut suspects: Vec<_> = counted.filter(|suspect| suspect.0 > 0).collect();
    suspects.sort_unstable_by(|a, b| b.cmp(a));
    let mut overlaps = Vec::new();
    for (_, _, culprit) in suspects {
        let found = overlapping(culprit, &kept);
        if let Some(&(_, (_, at))) = found.first() {
            kept[culprit] = false;
            let (others, area) =
                (found.iter().map(|other| other.0).collect(), found.iter().map(|other| other.1.0).sum());
            overlaps.push(Overlap { culprit, others, area, at });
        }
    }
    overlaps.reverse();
    (kept, overlaps)
}

/// The area that two outlines share and a point in it, unless it is a mere sliver.
fn shared(a: &Polygon, b: &Polygon) -> Option<(f64, DVec2)> {
    let region: Region = match a.is_convex() && b.is_convex() {
        true => Polygon::new(common(&a.outer, &b.outer)?).into(),
        false => Region::from(a.clone()).intersection(&b.clone().into()),
    };
    let largest = region.largest().filter(|piece| signed_area(&piece.outer) > MEET * piece.perimeter() / 2.0)?;
    Some((region.area(), middle_of(&largest.outer)))
}
