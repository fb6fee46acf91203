use std::ops::ControlFlow;

use modeller_geometry::{Aabb, DVec3, Edge, Plane, Rect, tolerance};
use modeller_model::Kind;
use smallvec::{SmallVec, smallvec};

use super::solids::heights;
use super::tree::Sweep;
use super::{BEHIND, Body, EDGE_ON, Face, Faces, ON_EDGE, Ring, Solids};
use crate::flat::{encloses, gaps, stretch_under};

pub(crate) type Line = [DVec3; 2];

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
    /// Faces in the cut plane that hide what is behind them: cut material, and the ground.
    pub screens: &'a Faces,
    /// Paving and planting count only if they lie within this.
    pub grounds: Rect,
}

/// The space that one face hides: behind its plane and inside every side.
struct Shade {
    face: Plane,
    sides: SmallVec<[Plane; 6]>,
}

/// Where a ring lies. Inside is under the plane, and corners that nearly touch it do not count.
enum Split {
    Inside,
    Outside,
    Both,
}

impl<'a> Sight<'a> {
    pub fn shows(&self, body: &Body) -> bool {
        !body.element.kind.is_landscape() || encloses(self.grounds, body.element.bounds.plan())
    }

    /// The bodies that may be seen, in order. The rest are certainly hidden.
    pub fn candidates(&self) -> Vec<&'a Body<'a>> {
        let bodies = self.solids.tree.passing(&|bounds| self.may_see(bounds)).into_iter();
        bodies.map(|i| &self.solids.bodies[i]).filter(|body| self.shows(body)).collect()
    }

    fn may_see(&self, bounds: Aabb) -> bool {
        let (low, high) = heights(self.cut, bounds);
        if high > 0.0 {
            return low < 0.0;
        }
        let corners = bounds.corners();
        (0..3).filter(|&axis| self.towards[axis].abs() > EDGE_ON).any(|axis| {
            let first = if self.towards[axis] > 0.0 { 1 << axis } else { 0 };
            let (a, b) = (1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3));
            self.sees_any([first, first | a, first | a | b, first | b].iter().map(|&i| corners[i]).collect())
        })
    }

    /// What the cut leaves of a face, with the normal that is turned to the viewer. `None` if it
    /// faces away.
    pub fn front(&self, face: &Face, faces: &Faces) -> Option<Face> {
        let plane = self.facing(face, faces)?;
        let mut ring = match split(&face.ring, self.cut) {
            Split::Outside if face.plane != self.cut => return None,
            Split::Both => halves(&face.ring, self.cut).0,
            _ => face.ring.clone(),
        };
        if plane.normal != face.plane.normal {
            ring.reverse();
        }
        Some(Face { plane, ring })
    }

    fn facing(&self, face: &Face, faces: &Faces) -> Option<Plane> {
        let facing = face.plane.normal.dot(self.towards);
        if facing > EDGE_ON {
            return Some(face.plane);
        }
        (faces.two_sided && facing < -EDGE_ON)
            .then(|| Plane { normal: -face.plane.normal, distance: -face.plane.distance })
    }

    pub fn sees_any(&self, ring: Ring) -> bool {
        let stop = |patch| if let Patch::Seen(_) = patch { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.try_divide(ring, stop).is_break()
    }

    /// Divides a convex ring into the convex pieces that are seen and those that are hidden.
    pub fn divide(&self, ring: Ring, mut take: impl FnMut(Patch)) {
        let _ = self.try_divide(ring, |patch| {
            take(patch);
            ControlFlow::Continue(())
        });
    }

    fn try_divide(&self, ring: Ring, mut take: impl FnMut(Patch) -> ControlFlow<()>) -> ControlFlow<()> {
        let mut waiting: SmallVec<[Ring; 4]> = smallvec![ring];
        while let Some(ring) = waiting.pop() {
            if self.is_sliver(&ring) {
                continue;
            }
            match self.in_front(&ring, -ON_EDGE, |shade| shade.cover(&ring, &mut waiting)) {
                Some((hidden, pierced)) => {
                    take(Patch::Hidden(hidden))?;
                    pierced.map_or(ControlFlow::Continue(()), |line| take(Patch::Pierced(line)))?;
                }
                None => take(Patch::Seen(ring))?,
            }
        }
        ControlFlow::Continue(())
    }

    fn is_sliver(&self, ring: &[DVec3]) -> bool {
        let area: f64 =
            ring.windows(2).map(|pair| (pair[0] - ring[0]).cross(pair[1] - ring[0]).dot(self.towards)).sum();
        let reach =
            ring.iter().map(|&point| (point - ring[0]).cross(self.towards).length_squared()).fold(0.0, f64::max);
        area * area <= reach * (4.0 * ON_EDGE).powi(2)
    }

    /// Adds the stretches of a line that are seen.
    pub fn trace(&self, line: Line, seen: &mut Vec<Line>) {
        let [from, to] = line.map(|point| self.cut.height(point));
        let Some(kept) = stretch_under(from, to, (0.0, 1.0)) else { return };
        let mut waiting: SmallVec<[Line; 4]> = smallvec![part(line, kept)];
        while let Some(line) = waiting.pop() {
            let length = (line[1] - line[0]).cross(self.towards).length();
            if length < 5.0 * ON_EDGE {
                continue;
            }
            let hides = |shade: &Shade| shade.hides(line).filter(|(start, end)| (end - start) * length > 3.0 * ON_EDGE);
            match self.in_front(&line, ON_EDGE, hides) {
                Some((start, end)) => waiting.extend([part(line, (end, 1.0)), part(line, (0.0, start))]),
                None => seen.push(line),
            }
        }
    }

    /// Offers each face that some of the points lie behind, nearer ones roughly first.
    fn in_front<T>(&self, points: &[DVec3], margin: f64, mut test: impl FnMut(&Shade) -> Option<T>) -> Option<T> {
        let sweep = Sweep::new(Aabb::of(points.iter().copied()), self.towards, margin);
        let rank = |bounds: &Aabb| sweep.exit(bounds);
        let mut among = |faces: &Faces| {
            faces.tree.find(rank, |i| {
                let plane = self.facing(&faces.list[i], faces)?;
                points.iter().any(|&point| plane.height(point) < -BEHIND).then_some(())?;
                test(&self.shade(self.front(&faces.list[i], faces)?))
            })
        };
        among(self.screens).or_else(|| {
            let rank = |bounds: &Aabb| sweep.exit(bounds).filter(|_| heights(self.cut, *bounds).0 < 0.0);
            self.solids.tree.find(rank, |i| {
                let body = &self.solids.bodies[i];
                if self.shows(body) { among(body.faces()) } else { None }
            })
        })
    }

    fn shade(&self, face: Face) -> Shade {
        Shade { face: face.plane, sides: sides(&face.ring, self.towards) }
    }

    /// Adds the seen stretches of a body's corners and silhouettes, less those where its surface
    /// carries straight on into a neighbour's.
    pub fn trace_edges(&self, body: &Body, seen: &mut Vec<Line>) {
        let two_sided = body.faces().two_sided;
        let mut stretches = Vec::new();
        for edge in body.part.solid.edges() {
            let front = edge.normals.map(|normal| normal.dot(self.towards) > EDGE_ON);
            if front[0] == front[1] && !((front[0] || two_sided) && is_corner(&edge, body.element.kind)) {
                continue;
            }
            self.trace([edge.from, edge.to], &mut stretches);
            if body.is_fabric() || body.element.kind == Kind::Paving {
                for normal in edge.normals.into_iter().filter(|normal| normal.dot(self.towards) > EDGE_ON) {
                    stretches = stretches.into_iter().flat_map(|line| self.without_seams(body, line, normal)).collect();
                }
            }
            seen.append(&mut stretches);
        }
    }

    /// A seam has surfaces of one look and one plane on both sides.
    fn without_seams(&self, body: &Body, line: Line, normal: DVec3) -> Vec<Line> {
        const PROBE: f64 = 2e-3;
        let aside = (line[1] - line[0]).cross(normal).normalize_or_zero() * PROBE;
        let near = Aabb::of(line).grown(2.0 * PROBE);
        let look = |body: &Body| (body.part.material.colour, body.part.material.pattern, body.is_fabric());
        let mut covered = [Vec::new(), Vec::new()];
        self.solids.tree.meeting(near, |i| {
            let other = &self.solids.bodies[i];
            if look(other) != look(body) || !self.shows(other) {
                return;
            }
            other.faces().tree.meeting(near, |i| {
                let face = &other.faces().list[i];
                if face.plane.normal.distance(normal) < 5.0 * tolerance::PARALLEL
                    && face.plane.height(line[0].midpoint(line[1])).abs() < PROBE / 2.0
                {
                    let shade = Shade { face: face.plane, sides: sides(&face.ring, normal) };
                    covered[0].extend(shade.spans(line.map(|point| point + aside)));
                    covered[1].extend(shade.spans(line.map(|point| point - aside)));
                }
            });
        });
        let bare = covered.into_iter().flat_map(gaps).collect();
        let least = 4.0 * PROBE / line[0].distance(line[1]);
        let kept = gaps(gaps(bare)).into_iter();
        kept.filter(|(start, end)| end - start > least.min(0.99)).map(|stretch| part(line, stretch)).collect()
    }
}

/// The ridge of a low roof is a line, though facets that meet at its angle are a curve elsewhere.
fn is_corner(edge: &Edge, kind: Kind) -> bool {
    let [a, b] = edge.normals;
    edge.is_sharp() || (matches!(kind, Kind::Roof | Kind::Ramp) && a.z.min(b.z) > 0.5 && a.distance(b) > 0.02)
}

/// The planes through a ring's sides that run along `towards`, facing out.
fn sides(ring: &[DVec3], towards: DVec3) -> SmallVec<[Plane; 6]> {
    let side = |i: usize| {
        let out = (ring[(i + 1) % ring.len()] - ring[i]).cross(towards);
        let length = out.length();
        (length > tolerance::SNAP).then(|| Plane::through(ring[i], out / length))
    };
    (0..ring.len()).filter_map(side).collect()
}

impl Shade {
    /// What it hides of a ring, and where its face passes through that. What is left goes to `rest`.
    fn cover(&self, ring: &Ring, rest: &mut SmallVec<[Ring; 4]>) -> Option<(Ring, Option<Line>)> {
        if self.sides.iter().any(|side| ring.iter().all(|&point| side.height(point) >= -ON_EDGE)) {
            return None;
        }
        let (before, mut hidden, mut pierced) = (rest.len(), ring.clone(), None);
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

    /// The stretch of a line that is within its sides, edges included, as fractions.
    fn spans(&self, [from, to]: Line) -> Option<(f64, f64)> {
        let within =
            |stretch, side: &Plane| stretch_under(side.height(from) - ON_EDGE, side.height(to) - ON_EDGE, stretch);
        self.sides.iter().try_fold((0.0, 1.0), within)
    }

    fn hides(&self, line: Line) -> Option<(f64, f64)> {
        let stretch = self.spans(line)?;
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

fn part([from, to]: Line, (start, end): (f64, f64)) -> Line {
    [from.lerp(to, start), from.lerp(to, end)]
}

fn split(ring: &[DVec3], plane: Plane) -> Split {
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
fn halves(ring: &[DVec3], plane: Plane) -> (Ring, Ring) {
    let (mut inside, mut outside) = (Ring::new(), Ring::new());
    for i in 0..ring.len() {
        let next = (i + 1) % ring.len();
        let (here, there) = (plane.height(ring[i]), plane.height(ring[next]));
        if here <= ON_EDGE {
            inside.push(ring[i]);
        }
        if here >= -ON_EDGE {
            outside.push(ring[i]);
        }
        if here.min(there) < -ON_EDGE && here.max(there) > ON_EDGE {
            let crossing = ring[i].lerp(ring[next], here / (here - there));
            inside.push(crossing);
            outside.push(crossing);
        }
    }
    (inside, outside)
}
