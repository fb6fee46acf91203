//! What ties storeys together: floors, roofs and stairs. Each storey gets a [`Setting`], which is
//! all that it needs to know about the others.

use std::sync::Arc;

use modeller_geometry::tolerance::LINEAR;
use modeller_geometry::{Prism, Region, Segment, Slope};
use modeller_language::{Document, Entity};
use modeller_model::{Element, Id};
use rayon::prelude::*;

use crate::carve::{Ring, body_bounds, bounds_of, plan_of, shafts};
use crate::cover::{Cover, Covers, Overhead};
use crate::fault::Fault;
use crate::floor::{self, Hole, Plate};
use crate::index::Indexed;
use crate::maker::{Item, Maker, of_kind};
use crate::outline::{MEET, polygon, tidy};
use crate::plan::{Plan, wall_height};
use crate::railing::Surroundings;
use crate::rising::Rising;
use crate::roof::{Roof, lights_by_roof, roofs};
use crate::shapes::Shapes;
use crate::stair::{Ascent, ascents};
use crate::structure::placed_beam;

/// Metres. What is less than this above a floor is not overhead.
const STEP: f64 = 0.3;

/// Every storey's plan, and its items that belong to the shell.
#[derive(Clone, Copy)]
pub struct Storeys<'a> {
    pub document: &'a Document,
    pub shapes: &'a Shapes,
    pub plans: &'a [Arc<Plan>],
    pub items: &'a [Arc<Vec<Item>>],
}

impl<'a> Storeys<'a> {
    pub fn maker(self, storey: usize) -> Maker<'a> {
        Maker { document: self.document, shapes: self.shapes, level: &self.document.storeys()[storey] }
    }

    /// The storey with the next floor up.
    pub fn above(self, storey: usize) -> Option<usize> {
        self.lowest_from(self.maker(storey).floor() + 0.02)
    }

    fn lowest_from(self, height: f64) -> Option<usize> {
        let levels = self.document.storeys().iter().enumerate().filter(|(_, level)| level.elevation >= height);
        levels.min_by(|a, b| a.1.elevation.total_cmp(&b.1.elevation)).map(|(storey, _)| storey)
    }
}

#[derive(Debug, PartialEq)]
pub struct Setting {
    pub covers: Covers,
    /// Its own floors and slabs.
    pub plates: Indexed<Prism>,
    /// The wells of the stairs that start on it.
    pub wells: Indexed<Prism>,
    pub guards: Vec<Guard>,
    pub elements: Vec<Arc<Element>>,
    pub faults: Vec<Fault>,
}

/// The railing of a slab, a void or a stairwell.
#[derive(Debug, PartialEq)]
pub struct Guard {
    pub id: Id,
    pub item: Item,
    pub lines: Vec<Segment>,
    pub z: f64,
}

struct Shell<'a> {
    storeys: Storeys<'a>,
    plates: &'a [Plate<'a>],
    ascents: &'a [Ascent<'a>],
    voids: &'a [(usize, &'a Item, Region)],
    roofs: &'a [Roof<'a>],
    /// What can be stood on: the level pieces of plates and roofs.
    floors: Indexed<&'a Prism>,
    gates: Indexed<&'a (f64, Ring)>,
    /// Those that give their own `z`, which floors and roofs give way to.
    beams: Indexed<Prism>,
}

/// `reaches` gives, for each storey, the lowest and highest that its own `z` and `height` fields go.
pub fn settings(storeys: Storeys<'_>, reaches: &[[f64; 2]]) -> Vec<Setting> {
    let mut faults: Vec<Vec<Fault>> = vec![Vec::new(); storeys.plans.len()];
    let (mut plates, mut climbs, mut voids) = (Vec::new(), Vec::new(), Vec::new());
    for (storey, faults) in faults.iter_mut().enumerate() {
        let own = floor::plates(storeys, storey, faults);
        climbs.extend(ascents(storeys, storey, &own, faults));
        plates.extend(own);
        for (item, _) in of_kind!(storeys.items[storey], Void) {
            voids.extend(
                polygon(storeys.maker(storey), item, faults).map(|outline| (storey, item, Region::from(outline))),
            );
        }
    }
    let wells = climbs.iter().map(|ascent| ascent.well.clone());
    let void_holes = voids.iter().map(|(storey, _, region)| {
        let floor = storeys.maker(*storey).floor();
        Hole { region: region.clone(), heights: [floor - 0.01, floor] }
    });
    let holes = Indexed::new(wells.chain(void_holes), |hole| hole.region.bounds());
    plates.par_chunk_by_mut(|a, b| a.storey == b.storey).for_each(|plates| floor::cut(plates, &holes));
    let roofs = roofs(storeys, &plates, &holes, &mut faults);
    let bodies = plates.iter().flat_map(|plate| &plate.body).chain(roofs.iter().flat_map(|roof| &roof.body));
    let floors = Indexed::new(bodies.filter(|piece| piece.top.is_level()), |piece| plan_of(piece));
    let gates = Indexed::new(climbs.iter().flat_map(|ascent| &ascent.gates), |gate| bounds_of(&gate.1));
    let beams = storeys.items.iter().enumerate().flat_map(|(storey, items)| {
        of_kind!(items, Beam).flat_map(move |(item, beam)| placed_beam(storeys.maker(storey), item, beam))
    });
    let beams = Indexed::new(beams, plan_of);
    let shell =
        Shell { storeys, plates: &plates, ascents: &climbs, voids: &voids, roofs: &roofs, floors, gates, beams };
    faults.into_par_iter().enumerate().map(|(storey, faults)| shell.setting(storey, reaches[storey], faults)).collect()
}

impl Shell<'_> {
    fn setting(&self, storey: usize, reach: [f64; 2], mut faults: Vec<Fault>) -> Setting {
        let maker = self.storeys.maker(storey);
        let plates = self.plates.iter().filter(|plate| plate.storey == storey);
        let ascents = self.ascents.iter().filter(|ascent| ascent.storey == storey);
        let mut elements: Vec<Element> = plates.clone().filter_map(|plate| plate.element(maker, &self.beams)).collect();
        elements.extend(ascents.clone().filter_map(|ascent| ascent.element(maker)));
        let lights = lights_by_roof(&self.storeys.items[storey]);
        for roof in self.roofs.iter().filter(|roof| roof.storey == storey) {
            elements.extend(roof.elements(maker, &lights, &self.beams, &mut faults));
        }
        Setting {
            covers: Covers::new(self.covers(storey, reach)),
            plates: Indexed::new(
                plates.filter(|plate| !plate.is_deck).flat_map(|plate| plate.body.iter().cloned()),
                plan_of,
            ),
            wells: Indexed::new(ascents.flat_map(|ascent| shafts(&ascent.well.region)), plan_of),
            guards: self.guards(storey),
            elements: elements.into_iter().map(Arc::new).collect(),
            faults,
        }
    }

    fn around<'a>(&'a self, storey: usize, z: f64, outline: &'a Region) -> Surroundings<'a> {
        let reach = outline.bounds().grown(STEP);
        let gates = self.gates.near(reach).filter(|gate| (gate.0 - z).abs() < STEP);
        Surroundings {
            outline,
            layout: &self.storeys.plans[storey].layout,
            z: z - self.storeys.maker(storey).floor(),
            floors: self.floors.near(reach).filter(|piece| (piece.top.z - z).abs() < STEP).copied().collect(),
            gates: gates.map(|gate| &gate.1).collect(),
        }
    }

    fn guards(&self, storey: usize) -> Vec<Guard> {
        let maker = self.storeys.maker(storey);
        let is_railed = |item: &Item| match &*item.entity {
            Entity::Slab(slab) => slab.railing,
            Entity::Void(void) => void.railing,
            _ => false,
        };
        let slabs =
            self.plates.iter().filter(|plate| plate.storey == storey && is_railed(plate.item)).map(|plate| Guard {
                id: format!("{}/railing", maker.id(plate.item)).into(),
                item: plate.item.clone(),
                lines: self.around(storey, plate.top, &plate.outline).round_floor(),
                z: plate.top,
            });
        let voids =
            self.voids.iter().filter(|void| void.0 == storey && is_railed(void.1)).map(|(_, item, region)| Guard {
                id: maker.id(item),
                item: (*item).clone(),
                lines: self.around(storey, maker.floor(), region).round_hole(),
                z: maker.floor(),
            });
        let wells = self.ascents.iter().filter(|ascent| ascent.arrival == storey).map(|ascent| Guard {
            id: format!("{}/railing", ascent.id(maker.on(ascent.storey))).into(),
            item: ascent.item.clone(),
            lines: self.around(storey, ascent.well.heights[1], &ascent.well.region).round_hole(),
            z: ascent.well.heights[1],
        });
        slabs.chain(voids).chain(wells).collect()
    }

    fn covers(&self, storey: usize, reach: [f64; 2]) -> Vec<Cover> {
        let (maker, plan) = (self.storeys.maker(storey), &self.storeys.plans[storey]);
        let floor_of = |storey: usize| self.storeys.maker(storey).floor();
        let next_floor = self.storeys.lowest_from(maker.top() - LINEAR).map_or(maker.top(), floor_of);
        let heights = plan.footprints.iter().filter_map(|item| wall_height(maker, item));
        let tallest = maker.floor() + heights.fold(maker.level.height, f64::max);
        let [lowest, highest] = [maker.floor() + reach[0].min(0.0), tallest.max(maker.floor() + reach[1])];
        let is_in_reach = |[bottom, top]: [f64; 2]| top > lowest + LINEAR && bottom < highest - LINEAR;
        let mut covers = Vec::new();
        let mut add = |body: &[Prism], kind: Overhead| {
            covers.extend(body.iter().map(|prism| Cover { prism: prism.clone(), kind: kind.clone() }));
        };
        for plate in self.plates {
            let is_floor_above = plate.storey != storey && !plate.is_deck && plate.bottom > maker.floor() + STEP;
            if plate.storey == storey && plate.is_deck {
                add(&plate.body, Overhead::Deck(Arc::new(plate.region.clone())));
            } else if is_floor_above && floor_of(plate.storey) <= next_floor + LINEAR {
                if !plate.is_floor() {
                    add(&plate.body, Overhead::Slab);
                } else if plate.top < maker.top() - STEP {
                    // Where the floor has a hole, the wall that stands on it is what is overhead.
                    let holes = tidy(plate.outline.difference(&plate.region));
                    let lids = Prism::fill(&holes, Slope::level(plate.top), Slope::level(plate.top + MEET));
                    add(
                        &[&plate.body[..], &lids].concat(),
                        Overhead::Split(Rising { item: plate.item.clone(), storey: plate.storey }),
                    );
                } else {
                    add(&plate.body, Overhead::Floor);
                }
            } else if is_in_reach([plate.bottom, plate.top]) {
                add(
                    &plate.body,
                    if is_floor_above && plate.is_floor() { Overhead::HighFloor } else { Overhead::Other },
                );
            }
        }
        for roof in self.roofs {
            let [body, parapet] =
                [&roof.body, &roof.parapet].map(|body| body_bounds(body)).map(|all| [all.min.z, all.max.z]);
            if floor_of(roof.storey) <= maker.floor() && body[1] > maker.floor() + 2.0 * STEP {
                let [over_walls, eaves] = roof.divided();
                add(&over_walls, Overhead::Roof);
                add(&eaves, Overhead::Eaves);
            } else if is_in_reach(body) {
                add(&roof.body, Overhead::Other);
            }
            if is_in_reach(parapet) {
                add(&roof.parapet, Overhead::Other);
            }
        }
        covers
    }
}
