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

/// The space between a line or ring and the viewer.
pub(super) struct Beam<'p> {
    points: &'p [DVec3],
    shade: Shade,
    /// How far outside the sides a face may stay and still hide something.
    margin: f64,
    /// A box round the points, which is slid towards the viewer.
    bounds: Aabb,
    per_metre: DVec3,
}

impl<'p> Beam<'p> {
    /// `face` holds the points, with its normal on the viewer's side.
    pub fn new(points: &'p [DVec3], face: Plane, towards: DVec3) -> Self {
        // A face hides a line along its very edge, but not a ring that it only touches.
        let margin = if points.len() == 2 { ON_EDGE } else { -ON_EDGE };
        let still = towards.abs().cmplt(DVec3::splat(1e-12));
        let wider = DVec3::select(still, DVec3::splat(margin), DVec3::splat(margin.max(1e-9)));
        let Aabb { min, max } = Aabb::of(points.iter().copied());
        Self {
            points,
            shade: Shade::new(face, points, towards),
            margin,
            bounds: Aabb { min: min - wider, max: max + wider },
            per_metre: DVec3::select(still, DVec3::splat(1e30), towards.recip()),
        }
    }

    #[inline]
    fn meets(&self, other: &Aabb) -> bool {
        let a = (other.min - self.bounds.max) * self.per_metre;
        let b = (other.max - self.bounds.min) * self.per_metre;
        let exit = a.max(b).min_element();
        exit > BEHIND
            && exit >= a.min(b).max_element()
            && heights(self.shade.face, *other).1 > 0.0
            && self.shade.sides.iter().all(|&side| heights(side, *other).0 < self.margin)
    }

    fn misses(&self, ring: &[DVec3]) -> bool {
        self.shade.sides.iter().any(|side| ring.iter().all(|&point| side.height(point) >= self.margin))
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

#[derive(Default)]
pub(super) struct Search<'a> {
    open: BinaryHeap<Lead<'a>>,
    aside: Vec<Lead<'a>>,
}

impl<'a> Search<'a> {
    /// Forgets every bookmark, and gives one with nothing looked at yet.
    pub fn begin(&mut self, sight: &Sight<'a>) -> Bookmark {
        self.aside.clear();
        self.aside.extend(
            [(&sight.screens.tree, Some(sight.screens)), (&sight.solids.tree, None)]
                .into_iter()
                .filter_map(|(tree, faces)| node(tree, 0, faces)),
        );
        Bookmark(0..self.aside.len())
    }

    /// Offers the faces that some of the beam's points lie behind, until one is taken.
    pub fn resume<T>(
        &mut self,
        sight: &Sight<'a>,
        bookmark: Bookmark,
        beam: &Beam,
        mut take: impl FnMut(&Shade) -> Option<T>,
    ) -> Option<(T, Bookmark)> {
        self.aside.truncate(bookmark.0.end);
        self.open.clear();
        self.open.extend(self.aside[bookmark.0].iter().filter(|lead| beam.meets(lead.bounds)));
        while let Some(lead) = self.open.pop() {
            let Lead { faces, at, is_leaf, .. } = lead;
            match faces {
                Some(faces) if is_leaf => {
                    if let Some(taken) = shade(sight, faces, at, beam).as_ref().and_then(&mut take) {
                        let start = self.aside.len();
                        self.aside.extend_from_slice(self.open.as_slice());
                        return Some((taken, Bookmark(start..self.aside.len())));
                    }
                }
                None if is_leaf => {
                    let body = &sight.solids.bodies[at as usize];
                    if (sight.shows)(body.element) {
                        self.open_up(sight, &body.faces().tree, 0, Some(body.faces()), beam);
                    }
                }
                _ => self.open_up(sight, faces.map_or(&sight.solids.tree, |faces| &faces.tree), at, faces, beam),
            }
        }
        None
    }

    fn open_up(&mut self, sight: &Sight<'a>, tree: &'a Tree, at: u32, faces: Option<&'a Faces>, beam: &Beam) {
        let Some(parent) = tree.nodes.get(at as usize) else { return };
        let counts = |bounds: &Aabb, weight: f32| {
            weight >= sight.least && beam.meets(bounds) && (faces.is_some() || heights(sight.cut, *bounds).0 < 0.0)
        };
        if let Some(children) = parent.children(at) {
            for lead in children.into_iter().filter_map(|child| node(tree, child, faces)) {
                if counts(lead.bounds, lead.weight) {
                    self.open.push(lead);
                }
            }
            return;
        }
        for leaf in &tree.leaves[parent.leaves()] {
            if counts(&leaf.bounds, leaf.weight)
                && faces.is_none_or(|faces| sight.facing(&faces.list[leaf.item as usize], faces).is_some())
            {
                self.open.push(Lead { bounds: &leaf.bounds, faces, weight: leaf.weight, at: leaf.item, is_leaf: true });
            }
        }
    }
}

fn node<'a>(tree: &'a Tree, at: u32, faces: Option<&'a Faces>) -> Option<Lead<'a>> {
    tree.nodes.get(at as usize).map(|node| Lead {
        bounds: &node.bounds,
        faces,
        weight: node.weight,
        at,
        is_leaf: false,
    })
}

/// What a face hides, unless it is plain that none of the beam's points are in that.
fn shade(sight: &Sight, faces: &Faces, at: u32, beam: &Beam) -> Option<Shade> {
    let face = &faces.list[at as usize];
    let plane = sight.facing(face, faces)?;
    if beam.points.iter().all(|&point| plane.height(point) >= -BEHIND) || beam.misses(&face.ring) {
        return None;
    }
    let towards = if plane.normal == face.plane.normal { sight.towards } else { -sight.towards };
    match split(&face.ring, sight.cut) {
        Split::Outside if face.plane != sight.cut => None,
        Split::Both => Some(Shade::new(plane, &halves(&face.ring, sight.cut).0, towards)),
        _ => Some(Shade::new(plane, &face.ring, towards)),
    }
}
