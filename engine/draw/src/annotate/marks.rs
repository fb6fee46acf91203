//! Tags on doors and windows, section marks and the north arrow.

use modeller_geometry::{DVec2, Degrees, Polygon, Rect, Region, Segment, dvec2};
use modeller_model::{Element, Kind};

use super::grid::{bubble, bubble_box};
use super::{Board, Hold, Space};
use crate::drawing::closed;
use crate::flat::{part, readable, stretch_inside};
use crate::{Colour, Dash, Drawing, Figure, Layer, Pen, Text, arc, circle};

/// Puts a door's number in a lozenge, or a window's in a hexagon, beside it. `ring` is its plan,
/// long side first, and `prefer` points to the better side.
pub(crate) fn tag(board: &mut Board, element: &Element, number: &str, ring: [DVec2; 4], prefer: DVec2) {
    let (text, mm) = (board.lettering(number, 1.9), board.mm(1.0));
    let size = dvec2(text.width() + 2.3 * mm, 2.9 * mm);
    let (centre, along) = (ring[0].midpoint(ring[2]), (ring[1] - ring[0]).normalize_or(DVec2::X));
    let out = along.perp() * if along.perp().dot(prefer) < 0.0 { -1.0 } else { 1.0 };
    let (reads, mut trials) = (readable(along), Vec::new());
    for (further, shift) in
        [(0.9, 0.0), (0.9, -2.5), (0.9, 2.5), (3.0, 0.0), (4.5, 0.0), (0.9, -6.0), (0.9, 6.0), (7.5, 0.0)]
    {
        let clear = (ring[1].distance(ring[2]) + size.y) / 2.0 + further * mm;
        trials.extend([out, -out].map(|side| Space {
            centre: centre + side * clear + along * shift * mm,
            along: reads,
            size,
        }));
    }
    let mut found =
        [Hold::Yielding, Hold::Firm].into_iter().flat_map(|hold| trials.iter().map(move |trial| (hold, trial)));
    let Some((_, &space)) = found.find(|(respecting, trial)| board.is_clear(**trial, *respecting)) else {
        return board.unplaced.push(format!("tag {number}"));
    };
    let end = dvec2(size.x - size.y, 0.0) / 2.0;
    let half = match element.kind {
        Kind::Door => arc(end, dvec2(0.0, -size.y / 2.0), Degrees(180.0)).into_iter().step_by(3).collect(),
        _ => vec![
            dvec2(size.x / 2.0 - 0.8 * mm, -size.y / 2.0),
            dvec2(size.x / 2.0, 0.0),
            dvec2(size.x / 2.0 - 0.8 * mm, size.y / 2.0),
        ],
    };
    let outline: Vec<DVec2> =
        [reads, -reads].iter().flat_map(|way| half.iter().map(|&p| space.centre + way.rotate(p))).collect();
    board.reserve(space);
    board.add(Layer::Tag, Some(&element.id), Figure::Lines(vec![closed(&outline)], Pen::FINE));
    board.add(Layer::Tag, Some(&element.id), Figure::Text(text.running(reads).centred(space.centre)));
}

/// Draws a section's line across `around`, with a head outside each end that points the way it looks.
pub(crate) fn section_mark(board: &mut Board, name: &str, line: Segment, around: Rect) {
    let (mm, reach) = (board.mm(1.0), line.direction() * (around.size().length() + line.distance(around.centre())));
    let foot = line.at(line.along(around.centre()));
    let endless = Segment::new(foot - reach, foot + reach);
    if reach == DVec2::ZERO || stretch_inside(endless, &board.subject.corners()).is_none() {
        return;
    }
    let Some(across) = stretch_inside(endless, &around.corners()).map(|stretch| part(endless, stretch)) else { return };
    let looks = line.direction().perp();
    let ends = [across, across.reversed()].map(|towards| {
        let places = (0..20).map(|step| towards.to + towards.direction() * f64::from(5 + 2 * step) * mm);
        let mut places = places.map(|at| (at, bubble_box(board, at).grown(1.7 * mm))).collect::<Vec<_>>().into_iter();
        let (centre, _) = places.find(|place| board.is_clear(place.1, Hold::Yielding))?;
        let (side, tip) = (towards.direction() * 4.4 * mm, looks * 4.4 * mm);
        let arrow = Polygon::new([centre - side, centre + side, centre + tip]);
        let arrow = Region::from(arrow).difference(&Polygon::new(circle(centre, 3.1 * mm)).into());
        board.add(Layer::Symbol, None, Figure::Fill(arrow, Colour::INK));
        bubble(board, Layer::Symbol, centre, name, Colour::INK);
        Some(centre - side)
    });
    let path = [ends[1].unwrap_or(across.from), ends[0].unwrap_or(across.to)];
    board.line(Layer::Datum, path, Pen::new(0.18, Colour::GREY).dashed(Dash::Chain));
}

/// `north` is clockwise from up.
pub(crate) fn north_arrow(drawing: &mut Drawing, centre: DVec2, north: Degrees) {
    let (up, radius) = (north.bearing(), drawing.mm(4.5));
    let at = |right: f64, ahead: f64| centre + (up * ahead - up.perp() * right) * radius;
    drawing.outline(Layer::Title, &circle(centre, radius), Pen::LIGHT);
    drawing.fill(Layer::Title, [at(0.0, 1.0), at(0.0, -0.4), at(0.5, -0.866)], Colour::INK);
    drawing.outline(Layer::Title, &[at(0.0, 1.0), at(-0.5, -0.866), at(0.0, -0.4), at(0.5, -0.866)], Pen::LIGHT);
    drawing.text(Layer::Title, Text::new("N", drawing.mm(3.0)).bold().centred(at(0.0, 1.55)));
}
