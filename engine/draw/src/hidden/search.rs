//! Finds the faces in front of a line or ring, the largest first.
//!
//! Large faces settle most of a piece at once, and leave small ones little to cut up. Each part that
//! is left takes over the search where its whole stopped, so nothing is looked at twice.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;

use modeller_geometry::{Aabb, DVec3, Plane};

use super::shade::{Shade, Split, halves, split};
use super::solids::heights;
use super::{BEHIND, Faces, ON_EDGE, Sight, Tree};

/// How many leads a focus keeps, at about the most. More take longer to sift than to find again.
const FOCUS: usize = 14;

/// Puts a face before every node and body.
const URGENT: f32 = 1e9;

/// The space between the viewer and a line, a ring or a box.
pub(super) struct Beam<'p> {
    points: &'p [DVec3],
    /// Its own sides, if it does not fill its box well.
    shade: Option<Shade>,
    /// How far outside those a face may stay and still hide something.
    margin: f64,
    /// A box round it, which is slid towards the viewer.
    bounds: Aabb,
    per_metre: DVec3,
    /// A face this large cuts it into few pieces, so it is used without looking for a larger one.
    enough: f32,
}

impl<'p> Beam<'p> {
    fn of_box(Aabb { min, max }: Aabb, margin: f64, towards: DVec3) -> Self {
        let still = towards.abs().cmplt(DVec3::splat(1e-12));
        let wider = DVec3::select(still, DVec3::splat(margin), DVec3::splat(margin.max(1e-9)));
        let per_metre = DVec3::select(still, DVec3::splat(1e30), towards.recip());
        let bounds = Aabb { min: min - wider, max: max + wider };
        Self { points: &[], shade: None, margin, bounds, per_metre, enough: f32::INFINITY }
    }

    /// `face` holds the points, with its normal on the viewer's side.
    pub fn new(points: &'p [DVec3], face: Plane, towards: DVec3) -> Self {
        // A face hides a line along its very edge, but not a ring that it only touches.
        let (margin, sides) = if points.len() == 2 { (ON_EDGE, 1) } else { (-ON_EDGE, 2) };
        let bounds = Aabb::of(points.iter().copied());
        let is_square = bounds.size().cmpgt(DVec3::splat(ON_EDGE)).bitmask().count_ones() <= sides && points.len() != 3;
        let shade = (!is_square).then(|| Shade::new(face, points, towards));
        let enough = seen_weight(f32::INFINITY, &bounds, towards) / 8.0;
        Self { points, shade, enough, ..Self::of_box(bounds, margin, towards) }
    }

    #[inline(always)]
    fn meets(&self, other: &Aabb) -> bool {
        let a = (other.min - self.bounds.max) * self.per_metre;
        let b = (other.max - self.bounds.min) * self.per_metre;
        let exit = a.max(b).min_element();
        (exit > BEHIND) & (exit >= a.min(b).max_element())
            && self.shade.as_ref().is_none_or(|shade| self.nears(shade, other))
    }

    fn nears(&self, shade: &Shade, other: &Aabb) -> bool {
        heights(shade.face, *other).1 > 0.0 && shade.sides.iter().all(|&side| heights(side, *other).0 < self.margin)
    }

    /// Whether it is plain that a face, turned to the viewer, hides none of it.
    #[inline]
    fn misses(&self, plane: Plane, ring: &[DVec3]) -> bool {
        let is_outside = |side: &Plane| ring.iter().all(|&point| side.height(point) >= self.margin);
        !self.points.is_empty() && self.points.iter().all(|&point| plane.height(point) >= -BEHIND)
            || self.shade.as_ref().is_some_and(|shade| shade.sides.iter().any(is_outside))
    }
}

/// A node or leaf of a tree that is still to be looked at.
#[derive(Clone, Copy)]
struct Lead<'a> {
    bounds: &'a Aabb,
    /// Whose tree it is in, if not the building's.
    faces: Option<&'a Faces>,
    weight: f32,
    /// A node's place, or a leaf's item.
    at: u32,
    is_leaf: bool,
}

impl Ord for Lead<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // The bits of numbers that are not negative are in their order.
        self.weight.to_bits().cmp(&other.weight.to_bits())
    }
}

impl PartialOrd for Lead<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Lead<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Lead<'_> {}

/// Where a search stopped. Those that were put aside later must be taken up first.
#[derive(Clone)]
pub(super) struct Bookmark(Range<usize>);

pub(super) struct Search<'a> {
    sight: Sight<'a>,
    open: BinaryHeap<Lead<'a>>,
    aside: Vec<Lead<'a>>,
    /// Where searches begin: at the roots, and then in front of each box that is in focus.
    starts: Vec<Bookmark>,
}

impl<'a> Search<'a> {
    pub fn new(sight: Sight<'a>) -> Self {
        let roots = [(&sight.screens.tree, Some(sight.screens)), (&sight.solids.tree, None)];
        let root = |(tree, faces): (&'a Tree, _)| {
            tree.nodes.first().map(|node| Lead {
                bounds: &node.bounds,
                faces,
                weight: node.weight,
                at: 0,
                is_leaf: false,
            })
        };
        let mut aside = Vec::with_capacity(64);
        aside.extend(roots.into_iter().filter_map(root));
        Self { sight, open: BinaryHeap::with_capacity(32), starts: vec![Bookmark(0..aside.len())], aside }
    }

    /// Does the first steps of every search within a box, once. It lies within the `depth` boxes that
    /// stay in focus.
    pub fn focus(&mut self, depth: usize, bounds: Aabb) {
        self.widen(depth);
        let beam = Beam::of_box(bounds, 3.0 * ON_EDGE, self.sight.towards);
        self.take_up(self.begin(), &beam);
        let start = self.aside.len();
        while let Some(lead) = self.open.pop() {
            if (lead.is_leaf && lead.faces.is_some()) || self.aside.len() - start + self.open.len() >= FOCUS {
                self.aside.push(lead);
            } else {
                self.open_up(lead, &beam);
            }
        }
        self.starts.push(Bookmark(start..self.aside.len()));
    }

    /// Keeps only the first `depth` boxes in focus.
    pub fn widen(&mut self, depth: usize) {
        self.starts.truncate(depth + 1);
    }

    pub fn begin(&self) -> Bookmark {
        self.starts[self.starts.len() - 1].clone()
    }

    #[inline]
    fn take_up(&mut self, bookmark: Bookmark, beam: &Beam) {
        self.aside.truncate(bookmark.0.end);
        self.open.clear();
        for lead in &self.aside[bookmark.0] {
            if beam.meets(lead.bounds)
                && lead.faces.is_none_or(|faces| !lead.is_leaf || may_hide(&self.sight, faces, lead.at, beam))
            {
                self.open.push(*lead);
            }
        }
    }

    /// Offers the faces that some of the beam's points lie behind, until one is taken.
    pub fn resume<T>(
        &mut self,
        bookmark: Bookmark,
        beam: &Beam,
        mut take: impl FnMut(&Shade) -> Option<T>,
    ) -> Option<(T, Bookmark)> {
        self.take_up(bookmark, beam);
        while let Some(lead) = self.open.pop() {
            let Some(faces) = lead.faces.filter(|_| lead.is_leaf) else {
                self.open_up(lead, beam);
                continue;
            };
            if let Some(taken) = shade(&self.sight, faces, lead.at).as_ref().and_then(&mut take) {
                let start = self.aside.len();
                self.aside.extend_from_slice(self.open.as_slice());
                return Some((taken, Bookmark(start..self.aside.len())));
            }
        }
        None
    }

    /// Opens what the beam meets of a node or a body.
    fn open_up(&mut self, lead: Lead<'a>, beam: &Beam) {
        let (sight, mut faces, mut at) = (&self.sight, lead.faces, lead.at);
        if lead.is_leaf {
            (faces, at) = (Some(sight.solids.bodies[at as usize].faces()), 0);
        }
        let tree = faces.map_or(&sight.solids.tree, |faces| &faces.tree);
        let counts = |bounds: &Aabb, weight: f32| {
            weight >= sight.least && (faces.is_some() || heights(sight.cut, *bounds).0 < 0.0)
        };
        while let Some(parent) = tree.nodes.get(at as usize) {
            let Some(children) = parent.children(at) else {
                for leaf in tree.leaves[parent.leaves()].iter().filter(|leaf| beam.meets(&leaf.bounds)) {
                    let matters = match faces {
                        Some(faces) => may_hide(sight, faces, leaf.item, beam),
                        None => (sight.shows)(sight.solids.bodies[leaf.item as usize].element),
                    };
                    if matters && counts(&leaf.bounds, leaf.weight) {
                        let weight = seen_weight(leaf.weight, &leaf.bounds, sight.towards);
                        let weight = if faces.is_some() && weight >= beam.enough { weight * URGENT } else { weight };
                        self.open.push(Lead { bounds: &leaf.bounds, faces, weight, at: leaf.item, is_leaf: true });
                    }
                }
                return;
            };
            let [a, b] = children.map(|child| &tree.nodes[child as usize]);
            match (
                beam.meets(&a.bounds) && counts(&a.bounds, a.weight),
                beam.meets(&b.bounds) && counts(&b.bounds, b.weight),
            ) {
                (false, false) => return,
                (true, false) => at = children[0],
                (false, true) => at = children[1],
                (true, true) => {
                    let [a, b] = [(a, children[0]), (b, children[1])].map(|(node, at)| {
                        let weight = seen_weight(node.weight, &node.bounds, sight.towards);
                        Lead { bounds: &node.bounds, faces, weight, at, is_leaf: false }
                    });
                    let (light, heavy) = if a < b { (a, b) } else { (b, a) };
                    self.open.push(light);
                    // A focus spreads out evenly, but a search wants a face soon.
                    if beam.points.is_empty() {
                        return self.open.push(heavy);
                    }
                    at = heavy.at;
                }
            }
        }
    }
}

/// What is seen edge on hides little, however large it is.
#[inline]
fn seen_weight(weight: f32, bounds: &Aabb, towards: DVec3) -> f32 {
    let DVec3 { x, y, z } = bounds.max - bounds.min;
    weight.min(1.25 * DVec3::new(y * z, x * z, x * y).dot(towards.abs()) as f32)
}

#[inline]
fn may_hide(sight: &Sight, faces: &Faces, at: u32, beam: &Beam) -> bool {
    let face = &faces.list[at as usize];
    sight.facing(face, faces).is_some_and(|plane| !beam.misses(plane, &face.ring))
}

/// What the part of a face that the cut leaves hides.
fn shade(sight: &Sight, faces: &Faces, at: u32) -> Option<Shade> {
    let face = &faces.list[at as usize];
    let plane = sight.facing(face, faces)?;
    let towards = if plane.normal == face.plane.normal { sight.towards } else { -sight.towards };
    match split(&face.ring, sight.cut) {
        Split::Outside if face.plane != sight.cut => None,
        Split::Both => Some(Shade::new(plane, &halves(&face.ring, sight.cut).0, towards)),
        _ => Some(Shade::new(plane, &face.ring, towards)),
    }
}
