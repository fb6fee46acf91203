//! Shapes each wall's ends against the walls that they meet, and settles which runs through.

use modeller_geometry::tolerance::LINEAR;
use modeller_geometry::{DVec2, Prism, Segment, clip_ring, convex_hull};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Run, Sketch, Source};
use crate::carve::{Ring, bounds_of, carve, common, extent, left_of, shaft};
use crate::index::Index;
use crate::outline::{MEET, are_parallel, beside, crossing, shifted, stretch};

/// A mitre reaches at most this many half thicknesses from the corner. A sharper one is bevelled.
const MITRE_LIMIT: f64 = 3.0;

/// Sorts the runs by seniority, which depends on their geometry and not on the file's order, and
/// fills in their plans. Returns their index.
pub fn join(runs: &mut [Run], sketch: &Sketch) -> Index {
    runs.sort_by_cached_key(|run| {
        let (middle, direction) = (run.line.middle(), run.line.direction());
        (rank(run), [direction.y.abs(), middle.y, middle.x].map(|value| (value * 1e6) as i64))
    });
    let index = Index::new(runs.iter().map(|run| bounds_of(&run.line.thickened(run.thickness)).grown(MEET)));
    let joiner = Joiner { runs, index: &index, sketch };
    let outlines: Vec<Vec<Ring>> =
        (0..runs.len()).into_par_iter().with_min_len(256).map(|i| joiner.outline(i)).collect();
    runs.iter_mut().zip(outlines).for_each(|(run, outline)| run.outline = outline);
    let index = Index::new(runs.iter().map(|run| run.bounds().grown(MEET)));
    let trimmed: Vec<_> = (0..runs.len()).into_par_iter().with_min_len(256).map(|i| trimmed(runs, &index, i)).collect();
    runs.iter_mut().zip(trimmed).for_each(|(run, trimmed)| (run.pieces, run.yields_to) = trimmed);
    index
}

/// Full walls before low and raised ones, outer walls before others, and thick before thin.
fn rank(run: &Run) -> (bool, usize, i64) {
    let class = match run.source {
        Source::Footprint(footprint, _) => footprint,
        Source::Below(_) => usize::MAX - 2,
        Source::Wall(_) | Source::Room(..) => usize::MAX - 1,
        Source::Curtain(_) => usize::MAX,
    };
    (!run.is_full(), class, -(run.thickness * 1e6) as i64)
}

fn same_footprint(a: &Run, b: &Run) -> Option<usize> {
    match (a.source, b.source) {
        (Source::Footprint(a, _), Source::Footprint(b, _)) if a == b => Some(a),
        _ => None,
    }
}

/// Whether two walls run in each other. That is a mistake, which is left to show as a clash.
fn doubles(a: &Run, b: &Run) -> bool {
    let both = a.thickness + b.thickness;
    // Outer walls lap where a shared wall steps aside.
    let lap = if matches!((a.source, b.source), (Source::Footprint(..), Source::Footprint(..))) { both } else { 0.0 };
    same_footprint(a, b).is_none()
        && beside(a.line, b.line, both / 2.0 - LINEAR).is_some_and(|[from, to]| to - from > lap)
}

fn trimmed(runs: &[Run], index: &Index, i: usize) -> (Vec<Ring>, Vec<usize>) {
    let run = &runs[i];
    let overlaps = |other: &Run| run.outline.iter().any(|a| other.outline.iter().any(|b| common(a, b).is_some()));
    let near = index.near(run.bounds()).into_iter().take_while(|&j| j < i);
    let seniors: Vec<usize> = near.filter(|&j| overlaps(&runs[j]) && !doubles(run, &runs[j])).collect();
    if seniors.is_empty() || !run.is_full() {
        return (run.outline.clone(), seniors);
    }
    let cutters: Vec<Prism> = seniors.iter().flat_map(|&j| &runs[j].outline).filter_map(|ring| shaft(ring)).collect();
    let pieces = carve(run.outline.iter().filter_map(|ring| shaft(ring)).collect(), &cutters);
    (pieces.into_iter().map(|piece| piece.ring.into_vec()).collect(), Vec::new())
}

/// A wall seen from one of its ends.
#[derive(Clone, Copy)]
struct Arm {
    run: usize,
    /// From that end to the other.
    line: Segment,
    half: f64,
}

impl Arm {
    /// The left face for 1, and the right for -1.
    fn face(self, side: f64) -> Segment {
        shifted(self.line, side * self.half)
    }

    /// Where its two faces cross a line.
    fn crossings(self, line: Segment) -> Option<[DVec2; 2]> {
        Some([crossing(self.face(1.0), line)?, crossing(self.face(-1.0), line)?])
    }
}

enum End {
    /// Square, this far past its point.
    Square(f64),
    /// Along the line through these points of its left and right faces.
    Cut([DVec2; 2]),
    /// Square, with this ring filling the outside of the corner.
    Bevel(Ring),
}

struct Joiner<'a> {
    runs: &'a [Run],
    index: &'a Index,
    sketch: &'a Sketch,
}

impl Joiner<'_> {
    fn arms(&self, run: usize) -> [Arm; 2] {
        let Run { line, thickness, .. } = self.runs[run];
        [line, line.reversed()].map(|line| Arm { run, line, half: thickness / 2.0 })
    }

    fn outline(&self, run: usize) -> Vec<Ring> {
        let Run { line, thickness, .. } = self.runs[run];
        let ends = self.arms(run).map(|arm| (arm, self.end(arm)));
        let [before, after] = ends.each_ref().map(|(arm, end)| match end {
            End::Square(beyond) => *beyond,
            End::Cut(points) => -extent(points.map(|point| arm.line.along(point)))[0].min(0.0),
            End::Bevel(_) => 0.0,
        });
        let mut rings = vec![stretch(line, [-before, line.length() + after]).thickened(thickness).to_vec()];
        for (arm, end) in ends {
            match end {
                End::Square(_) => {}
                End::Cut([left, right]) => rings[0] = clip_ring(&rings[0], left_of(Segment::new(left, right))),
                End::Bevel(fill) => rings.push(clip_ring(&fill, |point| -arm.line.along(point))),
            }
        }
        rings.retain(|ring| shaft(ring).is_some());
        rings
    }

    fn end(&self, arm: Arm) -> End {
        let (point, run) = (arm.line.from, &self.runs[arm.run]);
        let (mut node, mut through) = (SmallVec::<[Arm; 4]>::new(), None);
        for i in self.index.around(point, 0.0) {
            let other = &self.runs[i];
            if let Some(meeting) = self.arms(i).into_iter().find(|arm| arm.line.from.distance(point) <= MEET) {
                node.push(meeting);
            } else if other.holds(point, 0.0)
                && !are_parallel(other.line.direction(), arm.line.direction())
                && (other.is_full() || (other.z, other.height) == (run.z, run.height))
            {
                through = through.or(Some(i));
            }
        }
        match (self.partner(arm, &node), through) {
            (Some(partner), Some(through)) if same_footprint(run, &self.runs[partner.run]).is_none() => {
                self.tee(arm, through)
            }
            (Some(partner), _) => self.corner(arm, partner),
            (None, Some(through)) => self.tee(arm, through),
            (None, None) => End::Square(0.0),
        }
    }

    /// The two senior ends at a point make its corner, and the rest stop against them.
    fn partner(&self, arm: Arm, node: &[Arm]) -> Option<Arm> {
        let (&first, rest) = node.split_first()?;
        let direction = first.line.direction();
        let in_line = |other: &Arm| are_parallel(direction, other.line.direction());
        let apart = rest.iter().filter(|other| !in_line(other) || direction.dot(other.line.direction()) < 0.0);
        let &second = apart.min_by_key(|other| (rank(&self.runs[other.run]), !in_line(other)))?;
        [(first, second), (second, first)].into_iter().find(|pair| pair.0.run == arm.run).map(|pair| pair.1)
    }

    /// An end against the near face of a wall that passes it.
    fn tee(&self, arm: Arm, through: usize) -> End {
        let [other, _] = self.arms(through);
        let away = other.line.aside(arm.line.to);
        let is_on_face = |point: &DVec2| {
            (-MEET..=other.line.length() + MEET).contains(&other.line.along(*point))
                && arm.line.along(*point) > -20.0 * arm.half.max(other.half)
        };
        let points = arm.crossings(other.face(away.signum())).filter(|points| points.iter().all(is_on_face));
        points.filter(|_| away.abs() > other.half + MEET).map_or(End::Square(0.0), End::Cut)
    }

    fn corner(&self, arm: Arm, other: Arm) -> End {
        let (mine, theirs) = (&self.runs[arm.run], &self.runs[other.run]);
        let turn = arm.line.direction().perp_dot(other.line.direction());
        if turn.abs() < LINEAR {
            return End::Square(0.0);
        } else if mine.is_glazed() != theirs.is_glazed() {
            let is_pier = !mine.is_glazed() && turn.abs() > 0.5;
            return End::Square(if is_pier { arm.half.max(other.half) } else { 0.0 });
        }
        let inside = turn.signum();
        let [inner, outer] = [inside, -inside].map(|side| crossing(arm.face(side), other.face(-side)));
        // Walls inside an outline fill its corners, however sharp.
        let is_bounded = same_footprint(mine, theirs).is_some_and(|i| self.sketch.footprints[i].is_inside);
        let outer = outer.filter(|point| {
            is_bounded || point.distance(arm.line.from) <= MITRE_LIMIT * arm.half.max(other.half) + LINEAR
        });
        let inner =
            inner.filter(|&point| [arm, other].iter().all(|arm| arm.line.along(point) <= arm.line.length() + LINEAR));
        match (inner, outer) {
            (Some(inner), Some(outer)) if (mine.z, mine.height) == (theirs.z, theirs.height) => {
                End::Cut(if inside > 0.0 { [inner, outer] } else { [outer, inner] })
            }
            (_, Some(_)) if turn.abs() > 0.5 || is_bounded => {
                arm.crossings(other.face(inside)).map_or(End::Square(0.0), End::Cut)
            }
            _ if arm.run < other.run => End::Bevel(convex_hull(
                [arm, other].into_iter().flat_map(|arm| [1.0, -1.0].map(|side| arm.face(side).from)),
            )),
            _ => End::Square(0.0),
        }
    }
}
