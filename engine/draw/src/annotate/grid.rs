//! Grid lines, their bubbles and their chain of dimensions.

use modeller_geometry::{DVec2, Rect};
use modeller_model::GridLine;

use super::dimension::Margin;
use super::{Board, NAME};
use crate::flat::{rect_at, spread};
use crate::{Colour, Font, Layer, Pen, circle};

/// Millimetres of paper.
const RADIUS: f64 = 3.1;

/// Draws the lines that lie along `extent`, from `start` (a distance outwards, like the margin's
/// own) to their bubbles. Between come the grid chain and the overall dimension of `measured`.
pub(crate) fn draw(
    board: &mut Board,
    margin: &mut Margin,
    lines: &[GridLine],
    extent: Rect,
    measured: Rect,
    start: f64,
) {
    let ([low, high], ends) = (margin.ends(extent.grown(0.5)), margin.ends(measured));
    let mut lines: Vec<&GridLine> = lines.iter().filter(|line| (low..=high).contains(&line.at)).collect();
    let pitch = board.mm(2.0 * RADIUS + 0.8);
    if lines.len() as f64 * pitch > high - low + 2.0 * pitch {
        let mut last = f64::NEG_INFINITY;
        lines.retain(|line| line.at - last >= pitch && std::mem::replace(&mut last, line.at) < line.at);
        board.note("Grid lines too close to show at this scale are left out.");
    }
    let stations: Vec<f64> = lines.iter().map(|line| line.at).collect();
    let within: Vec<f64> = stations.iter().copied().filter(|&at| at > ends[0] + 5e-4 && at < ends[1] - 5e-4).collect();
    if !within.is_empty() {
        margin.chain(board, &[&ends[..], &within].concat());
    }
    margin.chain(board, &ends);
    let places = spread(&stations, pitch);
    let has_elbows = places.iter().zip(&stations).any(|(place, at)| (place - at).abs() > 1e-9);
    let knee = margin.reach + board.mm(4.2);
    let centre = knee + board.mm(RADIUS + if has_elbows { 3.0 } else { 0.0 });
    for (line, place) in lines.into_iter().zip(places) {
        let mut path = vec![margin.point(line.at, knee), margin.point(line.at, start)];
        if has_elbows {
            path.insert(0, margin.point(place, centre - board.mm(RADIUS)));
        }
        board.line(Layer::Grid, path, Pen::DATUM);
        bubble(board, Layer::GridLabel, margin.point(place, centre), &line.name, Colour::INK);
    }
}

/// A name in a circle.
pub(crate) fn bubble(board: &mut Board, layer: Layer, centre: DVec2, name: &str, colour: Colour) {
    let (radius, width) = (board.mm(RADIUS), 1.45 * RADIUS);
    let name = Font::Regular.shortened(name, width / 1.3);
    let text = board.lettering(&name, NAME.min(width / Font::Regular.width(&name))).coloured(colour).centred(centre);
    board.fill(layer, circle(centre, radius), Colour::PAPER);
    board.outline(layer, &circle(centre, radius), Pen::LIGHT.coloured(colour));
    let kept = bubble_box(board, centre);
    board.avoid(kept);
    board.write(layer, None, text);
}

pub(crate) fn bubble_box(board: &Board, centre: DVec2) -> Rect {
    rect_at(centre, DVec2::splat(board.mm(2.0 * RADIUS)))
}
