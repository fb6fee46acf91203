//! The edges that an opening's host offers, and the walls along one.

use modeller_geometry::{DVec2, Rect, Segment};
use modeller_language::{Host, Position};
use smallvec::SmallVec;

use crate::carve::{bounds_of, gaps};
use crate::layout::{Layout, Run, Source, Space};
use crate::outline::{FLUSH, MEET, THICKEST_WALL, are_parallel, beside, edges_on, outward, stretch};
use crate::plan::Plan;

/// Metres. A wall that stands this near an end of an edge is the wall that the edge ends at.
const AT_END: f64 = 0.1;

/// Metres past a wall's faces in which another wall or a column counts as meeting it.
pub const TOUCHING: f64 = 0.01;

/// Metres. Parallel walls with less than this between them are leaves of one wall.
const CAVITY: f64 = 0.075;

/// The edges that an opening may be in. A room's has the room on its left, and so has a footprint's.
/// `None` if a host is left out, and empty if two rooms share no wall.
pub fn edges(plan: &Plan, host: Host<'_>, at: &[Position]) -> Option<Vec<Segment>> {
    let layout = &plan.layout;
    Some(match host {
        Host::Room(room, side) => edges_on(&plan.space(room)?.boundary, side, at),
        Host::Between(a, b) => shared(layout, plan.space(a)?, plan.space(b)?),
        Host::Footprint(footprint, side) => {
            let place = plan.place(footprint).filter(|&place| !layout.grounds[place].is_empty())?;
            edges_on(&layout.sketch.footprints[place].outline, side, at)
        }
        Host::Wall(wall) => vec![layout.sketch.walls[plan.place(wall)?].line],
    })
}

/// The stretches of one room's edges that have a wall between them and the other room.
fn shared(layout: &Layout, mine: &Space, theirs: &Space) -> Vec<Segment> {
    let near = |space: &Space, other: &Space| -> SmallVec<[Segment; 4]> {
        space.fence.near(other.fence.bounds.grown(THICKEST_WALL)).collect()
    };
    let (others, mut shared) = (near(theirs, mine), Vec::new());
    for edge in near(mine, theirs) {
        let facing = others.iter().filter(|other| other.direction().dot(edge.direction()) < 0.0);
        let spans = facing.filter_map(|&other| {
            let span = beside(edge, other, THICKEST_WALL)?;
            let (line, gap) = (stretch(edge, span), -edge.aside(other.middle()));
            let middle = line.middle() + outward(edge) * gap / 2.0;
            let fills_gap = |run: &Run| run.line.aside(middle).abs() + gap / 2.0 <= run.thickness / 2.0 + AT_END;
            let mut walls = layout.runs_near(line.bounds().grown(gap.abs() + AT_END)).map(|(_, run)| run);
            (gap > -MEET && walls.any(|run| beside(line, run.line, THICKEST_WALL).is_some() && fills_gap(run)))
                .then_some(span)
        });
        // Neighbouring stretches are one edge.
        let whole = [0.0, edge.length()];
        shared.extend(gaps(whole, gaps(whole, spans, MEET), MEET).into_iter().map(|span| stretch(edge, span)));
    }
    shared
}

/// An edge, directed the way that positions run along it.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub layout: &'a Layout,
    pub line: Segment,
    /// The declared wall that it is, by place.
    pub wall: Option<usize>,
    /// Of the opening, above the floor.
    pub heights: [f64; 2],
}

impl<'a> Edge<'a> {
    /// The wall at a place: the nearest that lies along the edge there, if any does.
    pub fn wall_at(self, along: f64) -> Option<(usize, &'a Run)> {
        let (point, direction) = (self.line.at(along.clamp(0.0, self.line.length())), self.line.direction());
        let is_on_edge = |(_, run): &(usize, &Run)| match (self.wall, run.source) {
            (Some(place), Source::Wall(other) | Source::Curtain(other)) => place == other,
            (Some(_), _) => false,
            (None, _) => {
                are_parallel(direction, run.line.direction())
                    && run.line.aside(point).abs() <= run.thickness / 2.0 + AT_END
                    && (-run.thickness..=run.line.length() + run.thickness).contains(&run.line.along(point))
            }
        };
        let rank = |(_, run): &(usize, &Run)| {
            (!run.reaches([self.heights[0], self.heights[0] + 0.1]), (run.line.distance(point) / FLUSH).round() as i64)
        };
        let reach = if self.wall.is_some() { THICKEST_WALL } else { AT_END };
        self.layout.runs_near(Rect::of([point]).grown(reach)).filter(is_on_edge).min_by_key(rank)
    }

    /// A stretch of the edge, moved onto a wall's centre line.
    pub fn on(self, run: &Run, span: [f64; 2]) -> Segment {
        let Segment { from, to } = stretch(self.line, span);
        let onto = |point: DVec2| run.line.at(run.line.along(point));
        Segment::new(onto(from), onto(to))
    }

    /// The walls that touch a stretch of `host` without being in line with it, and where.
    pub fn crossing(self, host: &'a Run, span: [f64; 2]) -> impl Iterator<Item = (&'a Run, [f64; 2])> {
        let band = self.on(host, span).thickened(host.thickness + 2.0 * TOUCHING);
        let near = self.layout.runs_near(bounds_of(&band)).map(|(_, run)| run);
        near.filter(move |run| !is_in_line(host, run) && self.concerns(host, run))
            .filter_map(move |run| Some((run, run.across(self.line, &band)?)))
    }

    /// The walls in line with `host` along a stretch, itself included.
    pub fn in_line(self, host: &'a Run, span: [f64; 2]) -> impl Iterator<Item = (usize, &'a Run)> {
        let near = self.layout.runs_near(self.on(host, span).bounds().grown(host.thickness / 2.0 + CAVITY));
        near.filter(move |(_, run)| is_in_line(host, run) && self.concerns(host, run))
    }

    /// Whether a wall is at the opening's height. One from below is under its own roof, and not in
    /// front of this storey's outer walls.
    fn concerns(self, host: &Run, run: &Run) -> bool {
        run.reaches(self.heights) && !(run.is_below() && matches!(host.source, Source::Footprint(..)))
    }

    /// From the face of the wall at one end to the face of the wall at the other.
    pub fn clear(self, host: &'a Run) -> [f64; 2] {
        let length = self.line.length();
        let across = |(run, _): &(&Run, [f64; 2])| !are_parallel(run.line.direction(), self.line.direction());
        let at_start =
            self.crossing(host, [-AT_END, THICKEST_WALL.min(length / 2.0)]).filter(across).map(|wall| wall.1);
        let at_end = self
            .crossing(host, [length - THICKEST_WALL.min(length / 2.0), length + AT_END])
            .filter(across)
            .map(|wall| wall.1);
        [
            at_start.filter(|span| span[0] <= AT_END).map(|span| span[1]).fold(0.0, f64::max),
            at_end.filter(|span| span[1] >= length - AT_END).map(|span| span[0]).fold(length, f64::min),
        ]
    }
}

fn is_in_line(host: &Run, run: &Run) -> bool {
    are_parallel(host.line.direction(), run.line.direction())
        && host.line.aside(run.line.middle()).abs() < (host.thickness + run.thickness) / 2.0 + CAVITY
}
