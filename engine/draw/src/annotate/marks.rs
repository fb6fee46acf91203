//! Tags on doors and windows, section marks and the north arrow.

use modeller_geometry::{DVec2, Degrees, Polygon, Rect, Region, Segment, dvec2};
use modeller_model::{Element, Kind};

use super::grid::{bubble, bubble_box};
use super::{Board, Hold, Space};
use crate::drawing::closed;
use crate::flat::{part, readable, stretch_inside};
use crate::{Colour, Dash, Drawing, Figure, Layer, Pen, Text, arc, circle};

/// Millimetres of paper away from an opening and along it, at which its tag is tried in turn.
const TAG_PLACES: [(f64, f64); 12] = [
    (0.9, 0.0),
    (0.9, -2.5),
    (0.9, 2.5),
    (3.0, 0.0),
    (4.5, 0.0),
    (0.9, -6.0),
    (0.9, 6.0),
    (7.5, 0.0),
    (4.5, -6.0),
    (4.5, 6.0),
    (7.5, -5.0),
    (7.5, 5.0),
];
const TAG_LETTERING: f64 = 1.9;

fn tag_size(board: &Board, number: &str) -> DVec2 {
    dvec2(board.lettering(number, TAG_LETTERING).width() + board.mm(2.3), board.mm(2.9))
}

/// The places for a tag on either side of a ring's first side, the side that `prefer` points to first.
fn beside(board: &Board, number: &str, ring: [DVec2; 4], prefer: DVec2) -> Vec<Space> {
    let (size, mm) = (tag_size(board, number), board.mm(1.0));
    let (centre, along) = (ring[0].midpoint(ring[2]), (ring[1] - ring[0]).normalize_or(DVec2::X));
    let out = along.perp() * if along.perp().dot(prefer) < 0.0 { -1.0 } else { 1.0 };
    let pair = |(further, shift): (f64, f64)| {
        let clear = (ring[1].distance(ring[2]) + size.y) / 2.0 + further * mm;
        [out, -out].map(|side| Space {
            centre: centre + side * clear + along * shift * mm,
            along: readable(along),
            size,
        })
    };
    TAG_PLACES.into_iter().flat_map(pair).collect()
}

/// Tags a door or window beside its gap in the wall, which is given long side first.
pub(crate) fn tag_plan(board: &mut Board, element: &Element, number: &str, gap: [DVec2; 4], prefer: DVec2) {
    let places = beside(board, number, gap, prefer);
    let mut trials =
        [Hold::Yielding, Hold::Firm].into_iter().flat_map(|hold| places.iter().map(move |&place| (hold, place)));
    match trials.find(|&(respecting, place)| board.is_clear(place, respecting)) {
        Some((_, place)) => tag(board, element, number, place),
        None => board.unplaced.push(format!("tag {number}")),
    }
}

/// Tags a door over its head or a window under its sill or, failing both, in its middle.
pub(crate) fn tag_elevation(board: &mut Board, element: &Element, number: &str, rect: Rect) {
    let places =
        beside(board, number, rect.corners(), if element.kind == Kind::Door { DVec2::Y } else { DVec2::NEG_Y });
    let middle = Space { centre: rect.centre(), ..places[0] };
    let near = places[..2].iter().copied().find(|&place| board.is_clear(place, Hold::Yielding));
    let fits = rect.size().cmpgt(middle.size + board.mm(2.0)).all();
    if let Some(place) = near.or_else(|| (fits && board.is_clear(middle, Hold::Firm)).then_some(middle)) {
        tag(board, element, number, place);
    }
}

/// A door's number in a lozenge, or a window's in a hexagon.
fn tag(board: &mut Board, element: &Element, number: &str, space: Space) {
    let (text, mm, Space { along: reads, size, .. }) = (board.lettering(number, TAG_LETTERING), board.mm(1.0), space);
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
