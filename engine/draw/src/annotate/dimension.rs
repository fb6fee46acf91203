//! Chains of dimensions.

use modeller_geometry::{DVec2, Rect, Segment, dvec2};
use modeller_language::{Compass as Side, format_length};
use modeller_model::Units;

use super::{Board, FIGURES, Hold, SMALL};
use crate::flat::readable;
use crate::{Dimension, Figure, Layer, Pen, Text};

/// Millimetres of paper from one chain to the next.
pub(super) const SPACING: f64 = 7.0;
/// How far an extension line passes its dimension line.
const OVERSHOOT: f64 = 1.1;

/// One side of a drawing, along which chains are stacked outwards.
pub(crate) struct Margin {
    out: DVec2,
    /// Right or up, the way that its figures read.
    pub along: DVec2,
    /// Distances along `out`: of what is measured, and of the outermost chain so far.
    face: f64,
    pub reach: f64,
    chains: usize,
}

impl Margin {
    /// Measures `subject` from outside `clear`.
    pub fn new(side: Side, subject: Rect, clear: Rect) -> Self {
        let out = side.vector();
        let edge = |rect: Rect| rect.min.dot(out).max(rect.max.dot(out));
        Self { out, along: out.perp().abs(), face: edge(subject), reach: edge(clear.union(subject)), chains: 0 }
    }

    /// Measures a face at any angle, from `clear` metres off it. The inside is on its left.
    pub fn beside(face: Segment, clear: f64) -> Self {
        let out = -face.direction().perp();
        Self {
            out,
            along: readable(face.direction()),
            face: face.from.dot(out),
            reach: face.from.dot(out) + clear,
            chains: 0,
        }
    }

    /// Leads the eye from a point of the building out to the latest chain.
    pub fn witness(&self, board: &mut Board, point: DVec2) {
        let (start, end) = (point.dot(self.out) + board.mm(1.5), self.reach - board.mm(OVERSHOOT));
        if start < end {
            board.line(
                Layer::Datum,
                [start, end].map(|distance| self.point(point.dot(self.along), distance)),
                Pen::WITNESS,
            );
        }
    }

    /// The same for the two ends of what is measured, from the nearest wall at each, if there is a chain.
    pub fn witness_ends(&self, board: &mut Board, measured: Rect, walls: &[Segment]) {
        for end in self.ends(measured).into_iter().filter(|_| self.chains > 0) {
            let corners =
                walls.iter().map(|wall| wall.from).filter(|corner| (corner.dot(self.along) - end).abs() < 1e-3);
            let nearest = corners.map(|corner| corner.dot(self.out)).reduce(f64::max);
            self.witness(board, self.point(end, nearest.unwrap_or(self.face)));
        }
    }

    /// The point at `station` along the side, and `distance` outwards.
    pub fn point(&self, station: f64, distance: f64) -> DVec2 {
        self.along * station + self.out * distance
    }

    /// The two ends of a rectangle, as stations.
    pub fn ends(&self, rect: Rect) -> [f64; 2] {
        [rect.min.dot(self.along), rect.max.dot(self.along)]
    }

    /// Adds the next chain, with a dimension between each station and the next. Stations are
    /// rounded and not their distances, so that every chain between the same ends adds up alike.
    pub fn chain(&mut self, board: &mut Board, stations: &[f64]) {
        let stations = rounded(stations, board.units);
        if stations.len() < 2 {
            return;
        }
        self.reach += board.mm(SPACING);
        self.chains += 1;
        let first = board.dimensions.len();
        for pair in stations.windows(2) {
            self.rule(board, [pair[0], pair[1]]);
        }
        // Figures that fit between their ticks go first, so that the rest make way for them.
        let mut order: Vec<usize> = (first..board.dimensions.len()).collect();
        order.sort_by_key(|&i| board.dimensions[i].line.length() < board.mm(8.0));
        for i in order {
            let ends = [i == first, i + 1 == board.dimensions.len()];
            figure(board, i, ends);
        }
    }

    fn rule(&self, board: &mut Board, ends: [f64; 2]) {
        let line = Segment::new(self.point(ends[0], self.reach), self.point(ends[1], self.reach));
        let (overshoot, slash) = (self.out * board.mm(OVERSHOOT), self.along.rotate(DVec2::splat(board.mm(0.65))));
        let across = |reach: DVec2| [line.from, line.to].map(|end| vec![end - reach, end + reach]);
        let items = vec![board.items.len(), board.items.len() + 1];
        let lines = across(overshoot).into_iter().chain([vec![line.from, line.to]]).collect();
        board.add(Layer::Dimension, None, Figure::Lines(lines, Pen::FINE));
        board.add(Layer::Dimension, None, Figure::Lines(across(slash).into(), Pen::new(0.3, Pen::FINE.colour)));
        board.dimensions.push(Dimension { measured: ends.map(|station| self.point(station, self.face)), line, items });
    }
}

/// In order, each a whole number of millimetres or sixteenths from the first, and none twice.
fn rounded(stations: &[f64], units: Units) -> Vec<f64> {
    let step = match units {
        Units::Metric => 0.001,
        Units::Imperial => 0.0254 / 16.0,
    };
    let first = stations.iter().copied().fold(f64::INFINITY, f64::min);
    let mut stations: Vec<f64> =
        stations.iter().map(|at| first + ((at - first) / step + 1e-3).round() * step).collect();
    stations.sort_by(f64::total_cmp);
    stations.dedup();
    stations
}

/// Writes a dimension's length over its line or, failing that, as near as there is room.
fn figure(board: &mut Board, index: usize, [is_first, is_last]: [bool; 2]) {
    let line = board.dimensions[index].line;
    let (words, mm) = (format_length(line.length(), board.units), board.mm(1.0));
    let trials = |size: f64| {
        let text = Text::new(&words, size * mm).running(line.direction());
        // Fractions hang below the baseline.
        let foot = 0.37 * size - (text.corners(0.0)[0] - text.at).dot(line.direction().perp()) / mm;
        let (over, clear) = (foot + 0.65, foot + OVERSHOOT + 0.55);
        let (half, past) = (text.width() / mm / 2.0, (text.width() + line.length()) / mm / 2.0 + 1.3);
        let ends = [is_first.then_some(dvec2(-past, over)), is_last.then_some(dvec2(past, over))];
        let staggered =
            [0.0, -0.7, 0.7].into_iter().flat_map(move |shift| [-clear, clear].map(|y| dvec2(shift * half, y)));
        let offsets = [dvec2(0.0, over)].into_iter().chain(ends.into_iter().flatten()).chain(staggered);
        offsets.map(move |offset| text.clone().centred(line.middle() + line.direction().rotate(offset * mm)))
    };
    let mut trials = trials(FIGURES)
        .take(1)
        .chain(trials(SMALL).take(1))
        .chain(trials(FIGURES).skip(1))
        .chain(trials(SMALL).skip(1));
    let placed = trials.find(|text| board.is_clear(text, Hold::Firm));
    match placed {
        Some(text) => {
            let item = board.items.len();
            board.dimensions[index].items.push(item);
            board.write(Layer::Dimension, None, text);
        }
        None => board.unplaced.push(format!("dimension {words}")),
    }
}
