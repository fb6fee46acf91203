use std::ops::ControlFlow;

use modeller_geometry::{Aabb, DVec3, Plane};
use modeller_model::Element;

use super::search::{Beam, Bookmark, Search};
use super::shade::{Shade, Split, halves, part, split};
use super::solids::heights;
use super::{Body, EDGE_ON, Face, Faces, Line, ON_EDGE, Ring, Solids};
use crate::flat::stretch_under;

/// A piece of a face, as the viewer finds it.
pub(crate) enum Patch {
    Seen(Ring),
    Hidden(Ring),
    /// Where another face passes through it.
    Pierced(Line),
}

/// What can be seen from one direction.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub solids: &'a Solids<'a>,
    /// A unit vector towards the viewer.
    pub towards: DVec3,
    /// Everything on its normal's side is taken away.
    pub cut: Plane,
    /// Faces that are not drawn but hide what is behind them: cut material, and the ground.
    pub screens: &'a Faces,
    /// Which elements are there at all.
    pub shows: &'a (dyn Fn(&Element) -> bool + Sync),
    /// Square metres. Smaller faces hide nothing.
    pub least: f32,
}

impl<'a> Sight<'a> {
    /// Straight at a cutting plane, with every element shown.
    pub fn new(solids: &'a Solids<'a>, cut: Plane, screens: &'a Faces) -> Self {
        Self { solids, towards: cut.normal, cut, screens, shows: &|_| true, least: 0.0 }
    }

    pub fn viewer(self) -> Viewer<'a> {
        Viewer { sight: self, search: Search::new(self), waiting: Vec::new(), rest: Vec::new(), last: None }
    }

    /// The bodies that may be seen, in order. The rest are certainly hidden.
    pub fn candidates(&self) -> Vec<&'a Body<'a>> {
        let mut viewer = self.viewer();
        let bodies = self.solids.tree.passing(|bounds, (depth, is_group)| {
            viewer.search.widen(depth);
            let may_see = viewer.may_see(bounds);
            if may_see && is_group {
                viewer.focus(depth, bounds);
            }
            may_see
        });
        bodies.into_iter().map(|i| &self.solids.bodies[i]).filter(|body| (self.shows)(body.element)).collect()
    }

    /// What the cut leaves of a face, with the normal that is turned to the viewer. `None` if it
    /// faces away.
    pub fn front(&self, face: &Face, faces: &Faces) -> Option<Face> {
        let plane = self.facing(face, faces)?;
        let mut ring = match split(&face.ring, self.cut) {
            Split::Outside => return None,
            Split::Both => halves(&face.ring, self.cut).0,
            Split::Inside => Ring::from_slice(&face.ring),
        };
        if plane.normal != face.plane.normal {
            ring.reverse();
        }
        Some(Face { plane, ring })
    }

    #[inline]
    pub(super) fn facing(&self, face: &Face, faces: &Faces) -> Option<Plane> {
        let facing = face.plane.normal.dot(self.towards);
        if facing > EDGE_ON {
            return Some(face.plane);
        }
        (faces.two_sided && facing < -EDGE_ON)
            .then(|| Plane { normal: -face.plane.normal, distance: -face.plane.distance })
    }

    /// Whether a convex ring looks narrower than about so many metres.
    pub fn is_thinner(&self, ring: &[DVec3], width: f64) -> bool {
        let (mut area, mut reach, mut before) = (0.0, 0.0_f64, DVec3::ZERO);
        for spoke in ring.iter().skip(1).map(|&point| point - ring[0]) {
            let across = spoke.cross(self.towards);
            area += before.dot(across);
            (reach, before) = (reach.max(across.length_squared()), spoke);
        }
        area * area <= reach * (2.0 * width).powi(2)
    }
}

/// Looks at one thing after another along a sight. It is quickest if they lie close together.
pub(crate) struct Viewer<'a> {
    pub sight: Sight<'a>,
    search: Search<'a>,
    waiting: Vec<(Ring, Bookmark)>,
    rest: Vec<Ring>,
    /// The latest face to hide the whole of something, which is likely to hide the next thing too.
    last: Option<Shade>,
}

impl Viewer<'_> {
    /// Promises that what follows lies within a box, which lies within the `depth` promised before.
    pub fn focus(&mut self, depth: usize, bounds: Aabb) {
        self.search.focus(depth, bounds);
    }

    fn may_see(&mut self, bounds: Aabb) -> bool {
        let (low, high) = heights(self.sight.cut, bounds);
        if high > 0.0 {
            return low < 0.0;
        }
        let (corners, towards) = (bounds.corners(), self.sight.towards);
        if self.last.as_ref().is_some_and(|last| last.hides_all(&corners)) {
            return false;
        }
        (0..3).filter(|&axis| towards[axis].abs() > EDGE_ON).any(|axis| {
            let (a, b) = (1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3));
            let (first, a, b) = if towards[axis] > 0.0 { (1 << axis, a, b) } else { (0, b, a) };
            let ring = Ring::from_slice(&[first, first | a, first | a | b, first | b].map(|i| corners[i]));
            self.sees_any(Face { plane: Plane::through(ring[0], DVec3::AXES[axis] * towards[axis].signum()), ring })
        })
    }

    pub fn sees_any(&mut self, face: Face) -> bool {
        let stop = |patch| if let Patch::Seen(_) = patch { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.try_divide(face, stop).is_break()
    }

    /// Divides a face that is turned to the viewer into the convex pieces that are seen and hidden.
    pub fn divide(&mut self, face: Face, mut take: impl FnMut(Patch)) {
        let _ = self.try_divide(face, |patch| {
            take(patch);
            ControlFlow::Continue(())
        });
    }

    fn try_divide(&mut self, face: Face, mut take: impl FnMut(Patch) -> ControlFlow<()>) -> ControlFlow<()> {
        let Self { sight, search, waiting, rest, last } = self;
        if last.as_ref().is_some_and(|last| last.hides_all(&face.ring)) {
            return take(Patch::Hidden(face.ring));
        }
        waiting.clear();
        waiting.push((face.ring, search.begin()));
        while let Some((ring, bookmark)) = waiting.pop() {
            if sight.is_thinner(&ring, 2.0 * ON_EDGE) {
                continue;
            }
            let cover = |shade: &Shade| {
                shade.cover(&ring, rest).inspect(|_| {
                    if rest.is_empty() && waiting.is_empty() {
                        *last = Some(shade.clone());
                    }
                })
            };
            let found = search.resume(bookmark, &Beam::new(&ring, face.plane, sight.towards), cover);
            match found {
                Some(((hidden, pierced), bookmark)) => {
                    waiting.extend(rest.drain(..).map(|ring| (ring, bookmark.clone())));
                    take(Patch::Hidden(hidden))?;
                    pierced.map_or(ControlFlow::Continue(()), |line| take(Patch::Pierced(line)))?;
                }
                None => take(Patch::Seen(ring))?,
            }
        }
        ControlFlow::Continue(())
    }

    /// Adds the stretches of a line that are seen.
    pub fn trace(&mut self, line: Line, seen: &mut Vec<Line>) {
        let Self { sight, search, last, .. } = self;
        let [from, to] = line.map(|point| sight.cut.height(point));
        let Some(kept) = stretch_under(from, to, (0.0, 1.0)) else { return };
        if last.as_ref().is_some_and(|last| last.hides_all(&line)) {
            return;
        }
        let along = line[1] - line[0];
        let Some(normal) = along.cross(sight.towards).cross(along).try_normalize() else { return };
        let plane = Plane::through(line[0], normal);
        let mut waiting: smallvec::SmallVec<[_; 4]> = smallvec::smallvec![(part(line, kept), search.begin())];
        while let Some((line, bookmark)) = waiting.pop() {
            let length = (line[1] - line[0]).cross(sight.towards).length();
            if length < 5.0 * ON_EDGE {
                continue;
            }
            let hides = |shade: &Shade| {
                let stretch = shade.hides(line).filter(|(start, end)| (end - start) * length > 3.0 * ON_EDGE)?;
                if stretch == (0.0, 1.0) {
                    *last = Some(shade.clone());
                }
                Some(stretch)
            };
            match search.resume(bookmark, &Beam::new(&line, plane, sight.towards), hides) {
                Some(((start, end), bookmark)) => {
                    waiting.extend([(part(line, (end, 1.0)), bookmark.clone()), (part(line, (0.0, start)), bookmark)]);
                }
                None => seen.push(line),
            }
        }
    }
}
