//! Which of a building's storeys each linked element belongs to.

use std::sync::Arc;

use modeller_model::{Building, Detail, Element, Id, Storey};

use crate::import;
use crate::read::{Floor, Model, Piece};

/// Metres that a structural level, or a wall's foot, may lie below its storey's floor.
const BELOW_FLOOR: f64 = 0.5;

/// A storey without its elements.
#[derive(Clone, PartialEq)]
pub struct Home {
    pub id: Id,
    name: String,
    elevation: f64,
}

pub fn homes(building: &Building) -> Vec<Home> {
    let home = |storey: &Storey| Home { id: storey.id.clone(), name: storey.name.clone(), elevation: storey.elevation };
    building.storeys.iter().map(home).collect()
}

/// Gives a building that declares no storey those of its first link.
pub fn ensure_storeys(building: &mut Building, model: &Model) {
    if building.storeys.is_empty() {
        building.storeys = import::storeys(model, &mut import::Names::default());
    }
}

/// The storey that has a floor's name and about its elevation, else the one that it lies in.
pub fn home_of_floor(homes: &[Home], floor: &Floor) -> usize {
    let gap = |place: usize| (homes[place].elevation - floor.elevation).abs();
    let nearest = |within: f64, named: bool| {
        let fits = |&place: &usize| gap(place) <= within && (!named || homes[place].name == floor.name);
        (0..homes.len()).filter(fits).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
    };
    nearest(1.5, true).or_else(|| nearest(BELOW_FLOOR, false)).unwrap_or_else(|| home_at(homes, floor.elevation))
}

fn home_at(homes: &[Home], z: f64) -> usize {
    let by_elevation = |a: &usize, b: &usize| homes[*a].elevation.total_cmp(&homes[*b].elevation);
    let below = (0..homes.len()).filter(|&place| homes[place].elevation <= z + BELOW_FLOOR).max_by(by_elevation);
    below.or_else(|| (0..homes.len()).min_by(by_elevation)).unwrap_or(0)
}

/// A piece's element as a link's, and its storey's place. `of_floor` has each floor's storey.
pub fn house(piece: &Piece, link: &Id, homes: &[Home], of_floor: &[usize]) -> (Element, usize) {
    let home = piece.floor.map_or_else(|| home_at(homes, piece.element.bounds.min.z), |floor| of_floor[floor]);
    let mut element = Element { entity: link.clone(), storey: homes[home].id.clone(), ..piece.element.clone() };
    if let Detail::Stair(stair) = &mut element.detail
        && let Some(top) = stair.walk.last_mut()
    {
        let above = &homes[home_at(homes, top.z)];
        // The edge of the floor above may be the last riser.
        if (stair.riser / 2.0..stair.riser * 1.2).contains(&(above.elevation - top.z)) {
            (top.z, stair.risers) = (above.elevation, stair.risers + 1);
        }
        stair.to = Some(above.id.clone()).filter(|to| *to != element.storey);
    }
    (element, home)
}

/// The same list as before, if it holds the same elements.
pub fn shared(elements: Vec<Arc<Element>>, before: Option<&Arc<[Arc<Element>]>>) -> Arc<[Arc<Element>]> {
    let is_same = |old: &&Arc<[Arc<Element>]>| {
        old.len() == elements.len() && old.iter().zip(&elements).all(|(old, new)| Arc::ptr_eq(old, new))
    };
    before.filter(is_same).cloned().unwrap_or_else(|| elements.into())
}
