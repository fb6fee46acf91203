//! Bands that would add most to a film.
//!
//! The items that the film misses are gathered into clusters. Bands are tried round the largest
//! clusters, and the most promising are then counted against every item. The number tried does not
//! depend on the size of the building.

use std::collections::BTreeMap;

use modeller_geometry::{Aabb, DVec2, DVec3, Degrees, Rect};
use modeller_language::point_on_grid;
use modeller_model::{Band, Building, Element, Film, Id, Kind, Storey};
use modeller_render::{Camera, Frustum};
use modeller_walk::{Index, Router};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::FilmError;
use crate::judge::{Sighting, Subject, judge, overall};
use crate::plan::Plan;
use crate::sample::Sampling;

/// Metres across a cluster.
const CLUSTER: f64 = 4.0;

/// Metres within which items count when bands are first compared.
const NEARBY: f64 = 15.0;

/// An item in plain sight is worth this many that show only through a wall.
const CLEAR_WORTH: f64 = 3.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Proposals {
    pub film: Id,
    pub items: usize,
    /// By the film as it stands.
    pub seen_by_bands: usize,
    /// Best first.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Candidate {
    /// An entity for `edit`.
    pub band: Value,
    pub seen: usize,
    pub seen_clear: usize,
    /// Of those, the ones that the film's bands do not see yet, or do not see clear.
    pub adds: usize,
    pub adds_clear: usize,
}

struct Proposer<'a> {
    building: &'a Building,
    plan: &'a Plan,
    router: Router,
    subjects: Vec<Subject<'a>>,
    index: Index,
    rooms: Vec<&'a Element>,
    room_index: Index,
    /// How the film sees each item already.
    known: Vec<Sighting>,
}

/// A band, and the items that it sees with whether each is clear.
struct Trial {
    band: Band,
    sees: Vec<(usize, bool)>,
}

/// Up to `count` bands in free space, each differing from the others. Nothing is changed.
pub fn propose(building: &Building, film: &Film, count: usize) -> Result<Proposals, FilmError> {
    FilmError::unless_within("count", count, 1, 100)?;
    let plan = Plan::new(building, film);
    let judgement = judge(building, &plan, &Sampling::default())?;
    let subjects = Subject::all(&plan);
    let rooms: Vec<&Element> = building.of_kind(Kind::Room).map(|room| &**room).collect();
    let proposer = Proposer {
        building,
        plan: &plan,
        router: Router::new(building),
        index: Index::new(subjects.iter().map(|subject| Aabb::of(subject.item.points.iter().copied()))),
        room_index: Index::new(rooms.iter().map(|room| room.bounds)),
        known: overall(&judgement.sightings, subjects.len()),
        subjects,
        rooms,
    };
    let clusters = proposer.clusters(12 + 3 * count);
    let each = count.div_ceil(clusters.len().max(1)) + 1;
    let trials: Vec<Trial> =
        clusters.par_iter().flat_map_iter(|&(storey, middle)| proposer.best_round(storey, middle, each)).collect();
    let mut chosen: Vec<(Candidate, Band)> =
        proposer.choose(trials, count).into_iter().map(|trial| (proposer.counted(&trial), trial.band)).collect();
    chosen.sort_by_key(|(candidate, _)| std::cmp::Reverse((candidate.adds, candidate.adds_clear, candidate.seen)));
    let named = chosen.into_iter().zip(free_ids(building));
    let candidates = named
        .map(|((candidate, band), id)| Candidate { band: entity(building, film, &band, &id), ..candidate })
        .collect();
    Ok(Proposals { film: film.id.clone(), items: judgement.items, seen_by_bands: judgement.seen_by_bands, candidates })
}

/// What seeing an item would be worth. One that is already in plain sight still counts for a
/// little, so that a film that misses nothing gets proposals too.
fn worth(known: Sighting, is_clear: bool) -> f64 {
    let fresh = |is_known: bool| if is_known { 1e-3 } else { 1.0 };
    fresh(known.is_seen()) + if is_clear { CLEAR_WORTH * fresh(known.clear) } else { 0.0 }
}

impl<'a> Proposer<'a> {
    /// The middles of the clusters with most to gain, each with the storey to see it from.
    fn clusters(&self, count: usize) -> Vec<(&'a Storey, DVec3)> {
        let mut storeys: Vec<&Storey> = self.building.storeys.iter().collect();
        storeys.sort_by(|a, b| a.elevation.total_cmp(&b.elevation));
        let mut cells: BTreeMap<(usize, [i64; 2]), (f64, DVec3)> = BTreeMap::new();
        for (subject, &known) in self.subjects.iter().zip(&self.known) {
            let middle = subject.item.points[subject.item.points.len() / 2];
            let storey = storeys.partition_point(|storey| storey.elevation <= middle.z).saturating_sub(1);
            let cell =
                cells.entry((storey, (middle.truncate() / CLUSTER).floor().as_i64vec2().to_array())).or_default();
            *cell = (cell.0 + worth(known, true), cell.1 + middle * worth(known, true));
        }
        let mut cells: Vec<_> = cells.into_iter().collect();
        // Equal clusters are taken from here and there, not all from one corner.
        let scattered =
            |(storey, [x, y]): (usize, [i64; 2])| (storey as i64 * 7919 + x * 104_729 + y * 1_299_709).rem_euclid(251);
        cells.sort_by(|a, b| b.1.0.total_cmp(&a.1.0).then(scattered(a.0).cmp(&scattered(b.0))));
        cells.into_iter().take(count).map(|((storey, _), (weight, sum))| (storeys[storey], sum / weight)).collect()
    }

    /// The most promising bands that face a cluster, from `count` directions. They stand in a room if any can, else on
    /// a floor, else in free air.
    fn best_round(&self, storey: &Storey, middle: DVec3, count: usize) -> Vec<Trial> {
        let z = storey.elevation + Band::EYE_HEIGHT;
        let nearest = (middle.z - z).abs() / Degrees(self.plan.film().fov.0 / 2.0).tan();
        let places = (0..8).flat_map(|turn| {
            [0.5, 1.5, 3.0, 5.0, 8.0, 12.0].map(|back| (Degrees(45.0 * f64::from(turn)).bearing(), back))
        });
        let bands = places.filter_map(|(direction, back)| {
            self.fitted(storey, middle.truncate() - direction * (nearest + back), direction)
        });
        let bands: Vec<(u8, Band)> = bands.map(|band| (self.footing(&band), band)).collect();
        let best_footing = bands.iter().map(|band| band.0).max();
        let mut nearby: Vec<usize> = self.index.within(Aabb::of([middle]).grown(NEARBY)).collect();
        nearby.retain(|&item| (self.subjects[item].item.points[0].z - middle.z).abs() < storey.height.max(3.0));
        let sample = nearby.iter().copied().step_by(1 + nearby.len() / 100);
        let rated = bands
            .into_iter()
            .filter(|band| Some(band.0) == best_footing)
            .map(|(_, band)| self.trial(band, sample.clone()));
        let mut rated: Vec<Trial> = rated.collect();
        rated.sort_by(|a, b| merit(b, &self.known).total_cmp(&merit(a, &self.known)));
        let mut kept: Vec<Band> = Vec::new();
        for least_turn in [0.5, 0.9] {
            for Trial { band, .. } in &rated {
                if kept.len() < count && kept.iter().all(|other| other.direction.dot(band.direction) < least_turn) {
                    kept.push(band.clone());
                }
            }
        }
        kept.into_iter().map(|band| self.trial(band, 0..self.subjects.len())).collect()
    }

    /// The longest band from about `start` that is well clear of everything, doors included.
    fn fitted(&self, storey: &Storey, start: DVec2, direction: DVec2) -> Option<Band> {
        let bands = [3.0, 2.0, 1.0].into_iter().map(|length| {
            let centre = (((start + direction * length / 2.0) * 20.0).round() / 20.0)
                .extend(storey.elevation + Band::EYE_HEIGHT);
            Band { id: Id::default(), storey: storey.id.clone(), centre, direction, length, hold: 0.0 }
        });
        let solids = &self.plan.stage.solids;
        let is_free = |band: &Band| {
            let (from, to) = (band.start() - direction.extend(0.0) * 0.3, band.end() + direction.extend(0.0) * 0.7);
            solids.is_clear(from, to, 0.3) && solids.first(from, to, |_: &Element, _: &_| true).is_none()
        };
        let mut free: Vec<Band> = bands.filter(is_free).collect();
        free.reverse();
        free.into_iter().max_by_key(|band| self.footing(band))
    }

    /// 2 over the free floor of a room, 1 over other free floor, 0 otherwise.
    fn footing(&self, band: &Band) -> u8 {
        let is_on_floor = (0..=4)
            .all(|step| self.router.room_at(band.start().lerp(band.end(), f64::from(step) / 4.0), 0.5).is_some());
        let mut rooms = self.room_index.within(Aabb::of([band.centre])).filter_map(|room| self.rooms[room].room());
        u8::from(is_on_floor) + u8::from(is_on_floor && rooms.any(|room| room.outline.contains(band.centre.truncate())))
    }

    fn trial(&self, band: Band, items: impl Iterator<Item = usize>) -> Trial {
        let frustum = |share: f64| {
            let eye = band.start().lerp(band.end(), share);
            Camera::new(eye, eye + band.direction.extend(0.0), self.plan.film().fov)
                .frustum(Sampling::default().aspect())
        };
        let frusta: [Frustum; 3] = [0.05, 0.5, 0.95].map(frustum);
        let sight = |item: usize| {
            let (subject, mut screen) = (self.subjects[item], None);
            // A camera that moves straight ahead sees nothing that was not in its first picture.
            subject
                .is_in(&frusta[0])
                .then(|| (item, frusta.iter().any(|frustum| subject.is_clear(frustum, self.plan, &mut screen))))
        };
        Trial { sees: items.filter_map(sight).collect(), band }
    }

    /// Each choice is the one that adds most to the film and the choices before it.
    fn choose(&self, mut trials: Vec<Trial>, count: usize) -> Vec<Trial> {
        let mut known = self.known.clone();
        let mut chosen = Vec::new();
        while chosen.len() < count
            && let Some(best) =
                (0..trials.len()).rev().map(|i| (i, merit(&trials[i], &known))).max_by(|a, b| a.1.total_cmp(&b.1))
            && best.1 > 0.0
        {
            let trial = trials.remove(best.0);
            for &(item, is_clear) in &trial.sees {
                known[item] = Sighting { moving: true, clear: known[item].clear || is_clear, ..known[item] };
            }
            let near = Rect::of([trial.band.centre.truncate()]).grown(1.5);
            trials.retain(|Trial { band, .. }| {
                band.storey != trial.band.storey
                    || band.direction != trial.band.direction
                    || !near.contains(band.centre.truncate())
            });
            chosen.push(trial);
        }
        chosen
    }

    fn counted(&self, trial: &Trial) -> Candidate {
        let count = |counts: fn(Sighting, bool) -> bool| {
            trial.sees.iter().filter(|&&(item, clear)| counts(self.known[item], clear)).count()
        };
        Candidate {
            band: Value::Null,
            seen: trial.sees.len(),
            seen_clear: count(|_, is_clear| is_clear),
            adds: count(|known, _| !known.is_seen()),
            adds_clear: count(|known, is_clear| is_clear && !known.clear),
        }
    }
}

/// Of two bands that see the same, the longer is better, and so is one that runs with the grid.
fn merit(trial: &Trial, known: &[Sighting]) -> f64 {
    let grace = 1.0 + 0.002 * trial.band.length + 0.02 * trial.band.direction.abs().max_element();
    grace * trial.sees.iter().map(|&(item, is_clear)| worth(known[item], is_clear)).sum::<f64>()
}

/// `band-1`, `band-2` and so on, without those that are taken.
fn free_ids(building: &Building) -> impl Iterator<Item = String> {
    let bands = building.films.iter().flat_map(|film| film.bands.iter().map(|band| &band.id).chain([&film.id]));
    let ids = bands.chain(building.elements().map(|element| &element.entity)).chain(&building.left_out);
    // A band on several storeys is `id@storey` on each.
    let taken: FxHashSet<&str> =
        ids.filter(|id| id.starts_with("band-")).filter_map(|id| id.split('@').next()).collect();
    (1..).map(|number| format!("band-{number}")).filter(move |id| !taken.contains(id.as_str()))
}

fn entity(building: &Building, film: &Film, band: &Band, id: &str) -> Value {
    let bearing = Degrees::bearing_of(band.direction).0.round() as usize % 360;
    let direction = if bearing.is_multiple_of(90) {
        Value::from(["north", "east", "south", "west"][bearing / 90])
    } else {
        json!(bearing)
    };
    let centre = point_on_grid(&building.grid, band.centre.truncate());
    let mut entity = json!({"t": "band", "id": id, "storey": band.storey, "centre": centre, "direction": direction, "length": band.length});
    if building.films.len() > 1 {
        entity["film"] = json!(film.id);
    }
    entity
}
