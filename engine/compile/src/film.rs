//! The ways of looking at a building that its file declares: films and sections.

use modeller_language::{Entity, Entry};
use modeller_model::{Band, Film, Section};
use rustc_hash::FxHashMap;

use crate::fault::Fault;
use crate::maker::{Item, Maker};
use crate::plan::line_of;

pub fn films(maker: Maker<'_>) -> Vec<Film> {
    let entries = maker.document.entries();
    let declared = |entry: &Entry| match &*entry.entity {
        Entity::Film(film) => {
            let (id, bands) = (entry.id.clone(), Vec::new());
            Some(Film { id, spin: film.spin, fov: film.fov, speed: film.speed, duration: film.duration, bands })
        }
        _ => None,
    };
    let mut films: Vec<Film> = maker.document.unplaced().filter_map(declared).collect();
    if films.is_empty() {
        films.push(Film::default());
    }
    let places: FxHashMap<_, usize> = films.iter().map(|film| film.id.clone()).zip(0..).collect();
    for entry in entries {
        let Entity::Band(band) = &*entry.entity else { continue };
        let film = band.film.as_ref().and_then(|id| places.get(id)).map_or(0, |&place| place);
        films[film].bands.extend(Item::all(maker.document, entry).map(|(storey, item)| {
            let maker = maker.on(storey);
            Band {
                id: maker.id(&item),
                storey: maker.level.id.clone(),
                centre: maker.point(&band.centre).extend(maker.floor() + band.z),
                direction: band.direction.bearing(),
                length: band.length,
                hold: band.hold,
            }
        }));
    }
    films
}

pub fn sections(maker: Maker<'_>, faults: &mut Vec<Fault>) -> Vec<Section> {
    let section = |entry: &Entry| {
        let Entity::Section(section) = &*entry.entity else { return None };
        let line = line_of(maker, &Item::alone(entry), &section.from, &section.to).map_err(|fault| faults.push(fault));
        Some(Section { id: entry.id.clone(), line: line.ok()? })
    };
    maker.document.unplaced().filter_map(section).collect()
}
