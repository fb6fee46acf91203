//! What one face hides, and the cutting of lines and convex rings by it.

use modeller_geometry::{DVec3, Plane, tolerance};
use smallvec::SmallVec;

use super::{BEHIND, Line, ON_EDGE, Ring};
use crate::flat::{Stretch, stretch_under};

/// The space that one face hides: behind its plane and inside every side.
#[derive(Clone)]
pub(super) struct Shade {
    pub face: Plane,
    /// They run towards the viewer, and face out.
    pub sides: SmallVec<[Plane; 6]>,
}

/// Where a ring lies. Inside is under the plane, and corners that nearly touch it do not count.
#[derive(PartialEq)]
pub(super) enum Split {
    Inside,
    Outside,
    Both,
}

impl Shade {
    /// Of a ring that is anticlockwise from the side that `towards` points to.
    pub fn new(face: Plane, ring: &[DVec3], towards: DVec3) -> Self {
        let (mut sides, mut from) = (SmallVec::new(), ring[ring.len() - 1]);
        for &to in ring {
            let out = (to - from).cross(towards);
            let length = out.length();
            if length > tolerance::SNAP {
                sides.push(Plane::through(from, out * length.recip()));
            }
            from = to;
        }
        Self { face, sides }
    }

    /// Whether one of its sides has all the points outside it.
    pub fn misses(&self, points: &[DVec3]) -> bool {
        self.sides.iter().any(|side| points.iter().all(|&point| side.height(point) >= -ON_EDGE))
    }

    pub fn hides_all(&self, points: &[DVec3]) -> bool {
        points.iter().all(|&point| {
            self.face.height(point) < -BEHIND && self.sides.iter().all(|side| side.height(point) <= ON_EDGE)
        })
    }

    /// What it hides of a ring, and where its face passes through that. What is left goes to `rest`.
    pub fn cover(&self, ring: &[DVec3], rest: &mut Vec<Ring>) -> Option<(Ring, Option<Line>)> {
        if self.sides.len() < 3 || self.misses(ring) {
            return None;
        }
        let (before, mut hidden, mut pierced) = (rest.len(), Ring::from_slice(ring), None);
        for (i, &plane) in self.sides.iter().chain([&self.face]).enumerate() {
            match split(&hidden, plane) {
                Split::Inside => {}
                Split::Outside => {
                    rest.truncate(before);
                    return None;
                }
                Split::Both => {
                    let (inside, outside) = halves(&hidden, plane);
                    if i == self.sides.len() {
                        let mut on = inside.iter().copied().filter(|&point| plane.height(point).abs() <= ON_EDGE);
                        pierced = on.next().zip(on.next_back()).map(Line::from);
                    }
                    rest.push(outside);
                    hidden = inside;
                }
            }
        }
        Some((hidden, pierced))
    }

    /// The stretch of a line that is within its sides, edges included.
    pub fn spans(&self, [from, to]: Line) -> Option<Stretch> {
        let within =
            |stretch, side: &Plane| stretch_under(side.height(from) - ON_EDGE, side.height(to) - ON_EDGE, stretch);
        self.sides.iter().try_fold((0.0, 1.0), within)
    }

    pub fn hides(&self, line: Line) -> Option<Stretch> {
        let stretch = self.spans(line).filter(|_| self.sides.len() >= 3)?;
        let [start, end] = part(line, stretch).map(|point| self.face.height(point));
        if start.min(end) >= -BEHIND {
            None
        } else if start.max(end) <= BEHIND {
            Some(stretch)
        } else {
            stretch_under(self.face.height(line[0]), self.face.height(line[1]), stretch)
        }
    }
}

pub(super) fn part([from, to]: Line, (start, end): Stretch) -> Line {
    [from.lerp(to, start), from.lerp(to, end)]
}

#[inline]
pub(super) fn split(ring: &[DVec3], plane: Plane) -> Split {
    let (mut is_under, mut is_over) = (false, false);
    for height in ring.iter().map(|&point| plane.height(point)) {
        is_under |= height < -ON_EDGE;
        is_over |= height > ON_EDGE;
    }
    match (is_under, is_over) {
        (false, _) => Split::Outside,
        (true, false) => Split::Inside,
        (true, true) => Split::Both,
    }
}

/// The parts of a ring under and over a plane. Corners that nearly touch it go to both.
pub(super) fn halves(ring: &[DVec3], plane: Plane) -> (Ring, Ring) {
    let (mut inside, mut outside) = (Ring::new(), Ring::new());
    let mut from = ring[ring.len() - 1];
    let mut before = plane.height(from);
    for &to in ring {
        let here = plane.height(to);
        if (before < -ON_EDGE && here > ON_EDGE) || (before > ON_EDGE && here < -ON_EDGE) {
            let crossing = from.lerp(to, before / (before - here));
            inside.push(crossing);
            outside.push(crossing);
        }
        if here <= ON_EDGE {
            inside.push(to);
        }
        if here >= -ON_EDGE {
            outside.push(to);
        }
        (from, before) = (to, here);
    }
    (inside, outside)
}
