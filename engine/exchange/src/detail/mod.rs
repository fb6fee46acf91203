//! Recovers from bare triangles what drawings, walks and films need to know about an element.

mod door;
mod measure;
mod opening;
mod stair;
mod surroundings;

pub use measure::{length_direction, measured, outline, remeasured};
use modeller_model::{Detail, Element, Kind};
use rayon::prelude::*;

use crate::read::{Frame, Piece, Product};

/// Adds what depends on an element's neighbours. Doorways with no door, notches and holes are added to `pieces`.
pub fn relate(pieces: &mut Vec<Piece>, products: &[&Product], frame: Frame) {
    let surroundings = surroundings::Surroundings::new(pieces);
    let walls: Vec<_> = pieces.par_iter().map(|piece| surroundings.placed_wall(piece)).collect();
    let openings = opening::openings(pieces, products, &surroundings, frame);
    for (piece, wall) in pieces.iter_mut().zip(walls) {
        if let Some(wall) = wall {
            piece.element.detail = Detail::Wall(wall);
        }
    }
    stair::add_walks(pieces, products);
    let is_feature = |place: &usize| {
        pieces[*place].void.is_some()
            && !products[*place].linked.class.starts_with("IfcOpening")
            && openings.binary_search_by_key(place, |found| found.0).is_err()
    };
    for place in (0..products.len()).filter(is_feature).collect::<Vec<_>>() {
        let element = Element { parts: Vec::new(), ..pieces[place].element.clone() };
        pieces.push(Piece { element, void: None, ..pieces[place].clone() });
    }
    for (place, opening) in openings {
        let mut element = pieces[place].element.clone();
        match element.kind {
            Kind::Door => door::find_leaves(&mut element.parts, &opening),
            Kind::Window => door::find_glass(&mut element.parts, &opening),
            _ => element.parts.clear(),
        }
        element.detail = Detail::Opening(Box::new(opening));
        match pieces[place].void {
            Some(_) => pieces.push(Piece { element, void: None, ..pieces[place].clone() }),
            None => pieces[place].element = element,
        }
    }
}
