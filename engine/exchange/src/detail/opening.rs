//! Where each door, window and doorway sits in its wall, and how it opens.

use modeller_geometry::{DVec2, DVec3, Segment};
use modeller_model::{Element, Kind, Opening, Style};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::measure::{reach, wall_line};
use super::surroundings::Surroundings;
use crate::lite::RecordId;
use crate::read::{Frame, Give, Piece, Product};

/// Metres. An empty void that is narrower or lower than this is for a duct or a beam.
const SMALLEST_OPENING: f64 = 0.5;

/// Metres. The size that a door or window is said to have is believed if it measures within this of it.
const WIDEST_TRIM: f64 = 0.25;

/// The opening of each piece that has one, by the piece's place.
pub fn openings(
    pieces: &[Piece],
    products: &[&Product],
    surroundings: &Surroundings<'_>,
    frame: Frame,
) -> Vec<(usize, Opening)> {
    let by_record: FxHashMap<RecordId, &Piece> = pieces.iter().map(|piece| (piece.record, piece)).collect();
    let filled: FxHashSet<RecordId> = pieces.iter().filter(|p| p.void.is_none()).filter_map(|p| p.tie).collect();
    let opening = |(piece, product): (&Piece, &&Product)| {
        let element = &piece.element;
        let is_doorway = element.kind == Kind::Opening
            && piece.give == Give::Rigid
            && piece.tie.is_some_and(|tie| !filled.contains(&tie));
        if !is_doorway && !matches!(element.kind, Kind::Door | Kind::Window) {
            return None;
        }
        let void = piece.tie.and_then(|tie| by_record.get(&tie)).filter(|piece| piece.void.is_some());
        let host = void.and_then(|piece| by_record.get(&piece.void?.host)).map(|host| &host.element);
        let host = host.or_else(|| surroundings.wall_at(element.bounds.centre()).filter(|_| !is_doorway));
        if host.map_or(is_doorway, |host| !matches!(host.kind, Kind::Wall | Kind::CurtainWall)) {
            return None;
        }
        let mut opening = fitted(element, void.map(|void| &void.element), host)?;
        let measured = DVec2::new(opening.width, opening.height);
        if let Some(said) =
            product.overall.filter(|said| said.min_element() > 0.0 && said.abs_diff_eq(measured, WIDEST_TRIM))
        {
            opening.centre.z -= if element.kind == Kind::Door { (measured.y - said.y) / 2.0 } else { 0.0 };
            (opening.width, opening.height) = said.into();
        }
        hang(&mut opening, product, frame);
        let at_waist = opening.centre.with_z(opening.sill() + (opening.height / 2.0).min(1.0));
        let sides = surroundings.sides(at_waist, opening.facing, opening.depth);
        Some(Opening { rooms: sides.rooms, external: sides.external, ..opening })
    };
    let openings = pieces.par_iter().zip(products).map(opening).enumerate();
    openings.filter_map(|(place, opening)| Some((place, opening?))).collect()
}

/// Where the opening is, from its void, or from its filling where that is clearly the smaller: several
/// windows may share one void.
fn fitted(element: &Element, void: Option<&Element>, host: Option<&Element>) -> Option<Opening> {
    let of_host = host.and_then(Element::wall).map(|wall| (wall.line, wall.thickness));
    let (line, depth): (Segment, f64) = of_host.or_else(|| wall_line(element))?;
    let along = line.direction();
    let span = |direction: DVec3| {
        let own = reach(element, direction);
        let [low, high] = void
            .map(|void| reach(void, direction))
            .filter(|v| (0.0..own[1] - own[0] + 0.3).contains(&(v[1] - v[0])))
            .unwrap_or(own);
        match host.filter(|_| element.kind == Kind::Opening).map(|host| reach(host, direction)) {
            Some([start, end]) => [low.max(start), high.min(end)],
            None => [low, high],
        }
    };
    let ([left, right], [sill, head]) = (span(along.extend(0.0)), span(DVec3::Z));
    let (width, height) = (right - left, head - sill);
    let [near, far] = reach(element, along.perp().extend(0.0));
    let is_possible = match element.kind {
        Kind::Opening => width.min(height) >= SMALLEST_OPENING && far - near >= depth - 0.01,
        _ => width.min(height) > 0.0 && (host.is_some() || height > depth * 2.0),
    };
    let centre = line.from + along * ((left + right) / 2.0 - line.from.dot(along));
    is_possible.then(|| Opening {
        host: host.map(|host| host.id.clone()),
        centre: centre.extend((sill + head) / 2.0),
        along,
        facing: along.perp(),
        width,
        height,
        depth,
        style: None,
        rooms: [None, None],
        external: false,
    })
}

/// An IFC door opens towards its own +Y, and is hinged on the left or right as seen looking that way.
fn hang(opening: &mut Opening, product: &Product, frame: Frame) {
    let says = |word: &str| product.operation.contains(word);
    opening.style = match product.kind {
        Kind::Window => Some(Style::Casement),
        Kind::Door if says("SLIDING") || says("FOLDING") || says("REVOLVING") => Some(Style::Sliding),
        Kind::Door if says("ROLLING") || says("LIFTING") => Some(Style::Garage),
        Kind::Door if says("DOUBLE_DOOR") || says("DOUBLE_PANEL") => Some(Style::Double),
        Kind::Door if says("SWING") || opening.width < 1.3 => Some(Style::Single),
        Kind::Door if opening.width < 2.3 => Some(Style::Double),
        Kind::Door => Some(Style::Sliding),
        _ => None,
    };
    let Some(placement) = product.placement else { return };
    let turn = frame.inwards().matrix3 * placement.matrix3;
    let towards = |own: DVec2, axis: DVec3| if own.dot(axis.truncate()) < 0.0 { -own } else { own };
    opening.facing = towards(opening.facing, turn.y_axis);
    opening.along = towards(opening.along, if says("RIGHT") { -turn.x_axis } else { turn.x_axis });
}
