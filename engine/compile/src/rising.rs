//! Footprints whose walls rise into a storey that they are not on: a tall hall round a gallery, or
//! gables round a loft. That storey's rooms are bounded by those walls, and its openings cut them.

use std::sync::Arc;

use modeller_geometry::{Prism, Region};
use modeller_language::{Align, Document, Entity, RoofForm};
use modeller_model::{Element, Id, Kind};
use rustc_hash::FxHashSet;

use crate::carve::{carve, gaps, plan_of};
use crate::index::Indexed;
use crate::layout::{Run, Sketch, Source};
use crate::maker::{Item, Maker, of_kind};
use crate::outline::{MEET, beside, polygon, stretch, tidy};

/// Metres above a floor that walls must reach to bound its rooms. Gables count as twice this.
const PARAPET: f64 = 1.0;

/// A footprint on another storey, whose walls are at this one's height.
#[derive(Clone, Debug, PartialEq)]
pub struct Rising {
    pub item: Item,
    pub storey: usize,
}

/// A void that one storey cuts in the walls and floor of a footprint on another.
#[derive(Clone, Debug)]
pub struct Piercing {
    pub through: Rising,
    pub void: Prism,
}

/// For each storey that has rooms, the footprints that rise into it.
pub fn rising(document: &Document, plan: &[Vec<Item>], shell: &[Vec<Item>]) -> Vec<Vec<Rising>> {
    let (levels, mut rising) = (document.storeys(), vec![Vec::new(); plan.len()]);
    let has_rooms: Vec<bool> = plan.iter().map(|items| of_kind!(items, Room).next().is_some()).collect();
    for (storey, level) in levels.iter().enumerate() {
        let roofs = of_kind!(shell[storey], Roof).filter(|(_, roof)| roof.form != RoofForm::Flat);
        let pitched: FxHashSet<&Id> = roofs.map(|(_, roof)| &roof.on).collect();
        for (item, footprint) in of_kind!(plan[storey], Footprint).filter(|(item, _)| item.is_highest) {
            let gables = if pitched.contains(&item.id) { 2.0 * PARAPET } else { 0.0 };
            let floors = level.elevation + PARAPET
                ..level.elevation + footprint.height.unwrap_or(level.height) + gables - PARAPET;
            for above in
                (0..levels.len()).filter(|&above| has_rooms[above] && floors.contains(&levels[above].elevation))
            {
                rising[above].push(Rising { item: item.clone(), storey });
            }
        }
    }
    rising
}

/// Adds their walls to a sketch, except where the storey's own footprints stand.
pub fn sketch(maker: Maker<'_>, rising: &[Rising], sketch: &mut Sketch) {
    if rising.is_empty() {
        return;
    }
    let own = Indexed::new(sketch.footprints.iter().map(|footprint| &footprint.outline), |outline| outline.bounds());
    for (place, Rising { item, .. }) in rising.iter().enumerate() {
        // Its own storey reports a bad outline.
        let (Entity::Footprint(footprint), Some(outline)) = (&*item.entity, polygon(maker, item, &mut Vec::new()))
        else {
            continue;
        };
        let (near, outline) = (own.near(outline.bounds().grown(MEET)), Region::from(outline));
        if near.clone().any(|&other| !tidy(outline.intersection(&other.clone().into())).is_empty()) {
            continue;
        }
        let centre = tidy(outline.offset(if footprint.align == Align::Inside { -footprint.wall / 2.0 } else { 0.0 }));
        for edge in centre.edges() {
            let shared =
                near.clone().flat_map(|other| other.edges()).filter_map(|other| beside(edge, other, footprint.wall));
            let free = gaps([0.0, edge.length()], shared, MEET).into_iter();
            sketch.walls.extend(free.map(|span| Run::new(Source::Below(place), stretch(edge, span), footprint.wall)));
        }
        sketch.shelters.push(outline);
    }
}

/// A storey's elements, with those of its walls and floors cut that the piercings are for.
pub fn pierced(maker: Maker<'_>, elements: &[Arc<Element>], piercings: &[&Piercing]) -> Vec<Arc<Element>> {
    let piercings = Indexed::new(piercings, |piercing| plan_of(&piercing.void));
    let pierce = |wall: &Arc<Element>| {
        let near = piercings
            .near(wall.bounds.plan())
            .filter(|it| matches!(wall.kind, Kind::Wall | Kind::Slab) && it.through.item.id == wall.entity);
        near.clone().next()?;
        let parts = wall.parts.iter().filter_map(|part| {
            maker.body(carve(part.solid.prisms().collect(), near.clone().map(|it| &it.void)), part.material.clone())
        });
        Some(Arc::new(Element { parts: parts.collect(), ..Element::clone(wall) }))
    };
    elements.iter().map(|element| pierce(element).unwrap_or_else(|| element.clone())).collect()
}
