//! Frames on the grid, and portal frames.

use modeller_geometry::{DVec2, DVec3, Rect, Segment, dvec2};
use modeller_language::{Document, Frame};
use modeller_model::{Axis, Code, Finding, GridLine, Id};
use rayon::prelude::*;

use super::{Kit, Stick, Top};
use crate::carve::extent;
use crate::fault::Fault;
use crate::index::Index;
use crate::maker::Item;
use crate::outline::MEET;
use crate::profile::Section;
use crate::storey::{BATCH, Context};

fn rect_of(document: &Document, frame: &Frame) -> Rect {
    Rect::of(frame.rect.iter().map(|corner| corner.on(document.lines())))
}

/// The `x` and `y` lines in a frame's rectangle.
pub fn lines_in<'a>(document: &'a Document, frame: &Frame) -> [&'a [GridLine]; 2] {
    let rect = rect_of(document, frame).grown(MEET);
    Axis::BOTH.map(|axis| {
        let lines = document.grid().lines(axis);
        let [first, end] = [rect.min, rect.max].map(|corner| lines.partition_point(|line| line.at < axis.of(corner)));
        &lines[first..end]
    })
}

/// Frames that only touch share the columns and beams there, and the first by id keeps them.
pub fn sticks<'a>(context: Context<'a>, frames: &[(&'a Item, &'a Frame)], faults: &mut Vec<Fault>) -> Vec<Stick<'a>> {
    let document = context.maker.document;
    let rects: Vec<Rect> = frames.iter().map(|(_, frame)| rect_of(document, frame)).collect();
    let (index, mut sticks) = (Index::new(rects.iter().copied()), Vec::new());
    for (&(item, frame), &rect) in frames.iter().zip(&rects) {
        let lines = lines_in(document, frame);
        if lines.iter().any(|lines| lines.is_empty()) {
            let message = format!("frame `{}` has no grid crossing in its rectangle", item.id);
            let hint = "put its corners on grid crossings, or use `column` and `beam`";
            faults.push(Finding::new(Code::BadOutline, &item.id, message, hint).field("rect").into());
            continue;
        }
        let only_touches = |other: Rect| other != rect && other.intersection(rect).size().min_element() < MEET;
        let near =
            index.near(rect.grown(MEET)).into_iter().filter(|&i| frames[i].0.id < item.id && only_touches(rects[i]));
        let taken: Vec<Rect> = near.map(|i| rects[i].grown(MEET)).collect();
        let framer = Framer { context, item, frame, lines, taken };
        let crossings = (0..lines[0].len() * lines[1].len()).into_par_iter().with_min_len(BATCH);
        sticks.par_extend(crossings.flat_map_iter(|i| framer.sticks_from([i % lines[0].len(), i / lines[0].len()])));
    }
    sticks
}

/// A crossing, by its place among the frame's lines on each axis.
type Crossing = [usize; 2];

struct Framer<'a> {
    context: Context<'a>,
    item: &'a Item,
    frame: &'a Frame,
    lines: [&'a [GridLine]; 2],
    /// Where other frames have the right to build.
    taken: Vec<Rect>,
}

impl<'a> Framer<'a> {
    fn point(&self, [x, y]: Crossing) -> DVec2 {
        dvec2(self.lines[0][x].at, self.lines[1][y].at)
    }

    fn name(&self, [x, y]: Crossing) -> [&'a Id; 2] {
        [&self.lines[0][x].name, &self.lines[1][y].name]
    }

    fn is_free(&self, points: &[DVec2]) -> bool {
        !self.taken.iter().any(|rect| points.iter().all(|&point| rect.contains(point)))
    }

    fn kit(&self, size: DVec2) -> Kit<'a> {
        let (section, material) = (Section::new(self.frame.profile, size), self.frame.material);
        Kit { context: self.context, item: self.item, section, material }
    }

    /// The column at a crossing, and the beams that run east and north from it.
    fn sticks_from(&self, crossing: Crossing) -> Vec<Stick<'a>> {
        let (maker, at, [x, y]) = (self.context.maker, self.point(crossing), self.name(crossing));
        let span = self.frame.portal.map(|axis| axis as usize);
        let last = |axis: usize| self.lines[axis].len() - 1;
        if span.is_some_and(|axis| ![0, last(axis)].contains(&crossing[axis])) {
            return Vec::new();
        }
        let mut sticks = Vec::with_capacity(3);
        if self.is_free(&[at]) {
            // A portal's webs lie in its own plane.
            let (size, across) = match self.frame.portal {
                Some(Axis::X) => (dvec2(self.frame.column.y, self.frame.column.x), DVec2::Y),
                _ => (self.frame.column, DVec2::X),
            };
            let column =
                self.kit(size).column(maker.piece_id(self.item, format_args!("{x}/{y}")), [at, across], Top::Cover);
            sticks.push(Stick { foundation: self.frame.foundation, ..column });
        }
        for axis in (0..2).filter(|&axis| crossing[axis] < last(axis)) {
            let (mut end, kit) = (crossing, self.kit(self.frame.beam.into()));
            end[axis] = if span == Some(axis) { last(axis) } else { crossing[axis] + 1 };
            let (line, [to_x, to_y]) = (Segment::new(at, self.point(end)), self.name(end));
            let id = maker.piece_id(self.item, format_args!("{x}/{y}-{to_x}/{to_y}"));
            if !self.is_free(&[line.from, line.to]) || line.length() <= MEET {
            } else if span == Some(axis) {
                sticks.extend(
                    self.rafters(line).into_iter().zip(1..).map(|(top, n)| kit.beam(format!("{id}/{n}").into(), top)),
                );
            } else {
                let top = kit.soffit(line, None);
                sticks.push(kit.beam(id, [line.from.extend(top), line.to.extend(top)]));
            }
        }
        sticks
    }

    /// The straight pieces of the line that the roof's underside makes over a span.
    fn rafters(&self, line: Segment) -> Vec<[DVec3; 2]> {
        let (maker, covers) = (self.context.maker, &self.context.setting.covers);
        let under = covers.rise(&line.thickened(MEET), [maker.floor(), maker.top()], |cover| cover.holds_column());
        let stretches =
            under.iter().map(|piece| (extent(piece.ring.iter().map(|&point| line.along(point))), piece.top));
        let mut stretches: Vec<_> = stretches.filter(|([from, to], _)| to - from > 2.0 * MEET).collect();
        stretches.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        let (mut rafters, mut reached): (Vec<[DVec3; 2]>, f64) = (Vec::new(), 0.0);
        for ([_, to], top) in stretches {
            if to < reached + 2.0 * MEET {
                continue;
            }
            let ends = [reached, to].map(|along| top.over(line.at(along)));
            match rafters.last_mut() {
                Some(last) if last.iter().all(|end| (top.at(end.truncate()) - end.z).abs() < MEET) => last[1] = ends[1],
                _ => rafters.push(ends),
            }
            reached = to;
        }
        rafters
    }
}
