//! Rings round what cannot be built.

use modeller_geometry::{Aabb, DVec2, Degrees, Rect, dvec2};

use super::{Board, NAME};
use crate::survey::Survey;
use crate::{Colour, Layer, Pen, View, circle};

/// Rings each fault that `shows` accepts, with its number in the sheet's list.
pub(crate) fn ring(board: &mut Board, survey: &Survey, view: &View, shows: impl Fn(Aabb) -> bool) {
    let mm = board.mm(1.0);
    for ((_, place), number) in survey.faults.iter().zip(1..) {
        let Some(place) = place.filter(|&place| shows(place)) else { continue };
        let rect = Rect::of(place.corners().map(|corner| view.project(corner)));
        let radii = (rect.size() * 0.62 + 1.5 * mm).max(DVec2::splat(5.0 * mm));
        let ring: Vec<DVec2> =
            circle(DVec2::ZERO, 1.0).into_iter().map(|point| rect.centre() + point * radii).collect();
        board.outline(Layer::Fault, &ring, Pen::new(0.6, Colour::FAULT));
        let text = board.lettering(&format!("{number}"), NAME + 0.5).bold().coloured(Colour::FAULT);
        let clear = radii + dvec2(text.width() / 2.0 + 1.8 * mm, 2.8 * mm);
        let around = (0..12).map(|hour| rect.centre() + Degrees(60.0 - 30.0 * f64::from(hour)).direction() * clear);
        board.write_at_first(Layer::Fault, None, &text, &around.collect::<Vec<_>>());
    }
}
