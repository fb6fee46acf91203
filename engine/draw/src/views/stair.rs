//! Stairs and ramps in plan.

use modeller_geometry::{DVec2, DVec3, Degrees, Polygon, Rect, Segment, clip_ring, ring_edges};
use modeller_model::{Element, Stair};

use crate::annotate::{Board, SMALL};
use crate::flat::united;
use crate::paint::Linework;
use crate::{Colour, Drawing, Figure, Layer, Pen, circle};

/// A stair that climbs through a plan's cut, divided at its break line.
pub(super) struct Broken<'a> {
    pub element: &'a Element,
    stair: &'a Stair,
    /// Convex rings.
    pub below: Vec<Vec<DVec2>>,
    above: Vec<Vec<DVec2>>,
    /// The walking line up to the break.
    walk: Vec<DVec2>,
    /// Along the break line, from its middle to one end.
    slash: DVec2,
}

impl<'a> Broken<'a> {
    pub fn new(element: &'a Element, cut: f64) -> Option<Self> {
        let stair = element.stair().filter(|stair| !stair.treads.is_empty() && stair.risers > 0)?;
        let step = stair.walk.windows(2).position(|pair| pair[0].z <= cut && pair[1].z > cut)?;
        let flight = flight_of(&stair.walk, step);
        let (line, [foot, head]) = (Segment::new(flight[0].truncate(), flight[1].truncate()), flight.map(|end| end.z));
        // The break keeps clear of the flight's ends, where it would run into a landing.
        let margin = (line.length() / 2.0).min(0.3 * stair.width);
        let at = line.at((line.length() * (cut - foot) / (head - foot)).clamp(margin, line.length() - margin));
        let ahead = Degrees(-25.0).direction().rotate(line.direction());
        let (mut below, mut above) = (Vec::new(), Vec::new());
        for (ring, top) in &stair.treads {
            for ring in Polygon::new(ring.clone()).convex_pieces() {
                let middle = Rect::of(ring.iter().copied()).centre();
                if line.aside(middle).abs() < stair.width / 2.0
                    && middle.distance(at) < stair.width
                    && (top - cut).abs() < 1.0
                {
                    below.push(clip_ring(&ring, |point| (at - point).dot(ahead)));
                    above.push(clip_ring(&ring, |point| (point - at).dot(ahead)));
                } else if *top <= cut {
                    below.push(ring);
                } else {
                    above.push(ring);
                }
            }
        }
        [&mut below, &mut above].into_iter().for_each(|rings| rings.retain(|ring| ring.len() > 2));
        let before = stair.walk.iter().take_while(|point| point.truncate() != line.from || point.z != foot);
        let walk = before.map(|point| point.truncate()).chain([line.from, at]).collect();
        Some(Self { element, stair, below, above, walk, slash: ahead.perp() * stair.width * 0.6 })
    }

    /// Whether it stands over another stair.
    pub fn covers(&self, other: &Element) -> bool {
        let (own, shared) =
            (self.element.bounds.plan().size(), self.element.bounds.plan().intersection(other.bounds.plan()).size());
        shared.element_product() > own.element_product() / 2.0
    }

    /// The treads past the break are dashed, unless the stair from the floor below shows there.
    pub fn draw(&self, drawing: &mut Drawing, over_another: bool) {
        let (id, mut linework) = (Some(&self.element.id), Linework::default());
        drawing.add(Layer::Stair, id, Figure::Fill(united(&self.below), Colour::PAPER));
        let (at, along) = (self.walk[self.walk.len() - 1], self.slash.normalize_or_zero());
        let off_break =
            |edge: &Segment| [edge.from, edge.to].iter().any(|&end| (end - at).perp_dot(along).abs() > 1e-4);
        if !over_another {
            linework.add(
                Layer::Overhead,
                id,
                Pen::OVERHEAD,
                self.above.iter().flat_map(|ring| ring_edges(ring)).filter(off_break),
            );
        }
        linework.add(
            Layer::Stair,
            id,
            Pen::LIGHT,
            self.below.iter().flat_map(|ring| ring_edges(ring)).filter(off_break),
        );
        linework.draw(drawing);
        let kink = drawing.mm(0.8).min(self.stair.width / 8.0);
        let bend = |x: f64, y: f64| at + self.slash * 0.45 + along.rotate(DVec2::new(x, y) * kink);
        let path =
            vec![at - self.slash, bend(-1.0, 0.0), bend(-0.4, 1.3), bend(0.4, -1.3), bend(1.0, 0.0), at + self.slash];
        drawing.add(Layer::Stair, id, Figure::Lines(vec![path], Pen::SEEN.graded(drawing.scale)));
    }

    pub fn annotate(&self, board: &mut Board) {
        arrow(board, self.element, &self.walk, "UP");
    }
}

/// The ends of the straight run of the walking line that one of its steps is in.
fn flight_of(walk: &[DVec3], step: usize) -> [DVec3; 2] {
    let heading = |i: usize| (walk[i + 1] - walk[i]).normalize_or_zero();
    let is_same = |&i: &usize| heading(i).distance(heading(step)) < 1e-3;
    let first = (0..=step).rev().take_while(is_same).last().unwrap_or(step);
    let last = (step..walk.len() - 1).take_while(is_same).last().unwrap_or(step);
    [walk[first], walk[last + 1]]
}

/// Marks a whole stair or ramp: up from this floor, or down from it. Only the first `share` of the
/// way down is marked, where another stair covers the rest.
pub(super) fn annotate_whole(board: &mut Board, element: &Element, floor: f64, share: f64) {
    let Some(stair) = element.stair().filter(|stair| stair.walk.len() > 1) else { return };
    let (foot, head) = (stair.walk[0], stair.walk[stair.walk.len() - 1]);
    if (head.z - floor).abs() > (foot.z - floor).abs() {
        return arrow(board, element, &stair.walk.iter().map(|point| point.truncate()).collect::<Vec<_>>(), "UP");
    }
    let lowest = head.z - (head.z - foot.z) * share;
    let mut path = vec![head.truncate()];
    for pair in stair.walk.windows(2).rev().filter(|pair| pair[1].z > lowest) {
        let fall = ((pair[1].z - lowest) / (pair[1].z - pair[0].z).max(1e-9)).min(1.0);
        path.push(pair[1].lerp(pair[0], fall).truncate());
    }
    arrow(board, element, &path, "DN");
}

fn arrow(board: &mut Board, element: &Element, path: &[DVec2], word: &str) {
    let mut path = path.to_vec();
    path.dedup_by(|a, b| a.distance(*b) < 1e-3);
    let [start, next, ..] = path[..] else { return };
    let (mm, back) = (board.mm(1.0), (start - next).normalize_or_zero());
    board.arrow(Layer::Symbol, &path, Pen::FINE);
    board.fill(Layer::Symbol, circle(start, 0.45 * mm), Colour::INK);
    let text = board.lettering(word, SMALL);
    let clear = (text.width() * back.x.abs() + text.size * back.y.abs()) / 2.0;
    let behind = |gap: f64| start + back * (clear + gap * mm);
    let beside = |side: f64| start + (back.perp() * side * 2.6 - back * 2.2) * mm;
    board.write_at_first(
        Layer::Symbol,
        Some(&element.id),
        &text,
        &[behind(1.0), behind(2.2), beside(1.0), beside(-1.0)],
    );
}
