//! Walls: raised from their plans, and cut by openings and structure.

use std::sync::Arc;

use modeller_geometry::Prism;
use modeller_language::Entity;
use modeller_model::{Detail, Element, Kind, Wall};
use rayon::prelude::*;

use crate::carve::{Ring, carve};
use crate::cover::{Cover, Hold, Overhead};
use crate::curtain;
use crate::fault::Fault;
use crate::layout::{Run, Source};
use crate::opening::Openings;
use crate::plan::wall_height;
use crate::storey::{BATCH, Context};
use crate::structure::Structure;

/// The body of each of the layout's runs, with nothing cut out of it.
pub struct Walls(pub Vec<Vec<Prism>>);

impl Walls {
    pub fn new(context: Context<'_>) -> Self {
        Self(context.plan.layout.runs.par_iter().with_min_len(BATCH).map(|run| raised(context, run)).collect())
    }

    pub fn elements(
        &self,
        context: Context<'_>,
        structure: &Structure<'_>,
        openings: &Openings<'_>,
        faults: &mut Vec<Fault>,
    ) -> Vec<Arc<Element>> {
        let finish = |(i, run): (usize, &Run)| {
            let seniors = run.yields_to.iter().flat_map(|&senior| &self.0[senior]);
            let body = context.setting.covers.notch(carve(self.0[i].clone(), seniors));
            let cut = |body: Vec<Prism>| structure.notch(body, openings.voids_in(i));
            element(context, run, body, cut).map(|element| element.map(Arc::new)).transpose()
        };
        let made: Vec<_> =
            context.plan.layout.runs.par_iter().enumerate().with_min_len(BATCH).filter_map(finish).collect();
        made.into_iter().filter_map(|made| made.map_err(|fault| faults.push(fault)).ok()).collect()
    }
}

fn raised(context: Context<'_>, run: &Run) -> Vec<Prism> {
    let Context { maker, plan, setting } = context;
    let base = maker.floor() + run.z;
    if let Some(height) = run.height {
        return run.pieces.iter().filter_map(|ring| Prism::upright(ring, base, base + height)).collect();
    }
    let is_outer = matches!(run.source, Source::Footprint(..) | Source::Below(_));
    let places = [0.1, 0.5, 0.9].map(|fraction| run.line.from.lerp(run.line.to, fraction));
    let deck = setting.covers.deck_over(&places, base).filter(|_| !is_outer && !run.is_external);
    let item = plan.item_of(run);
    let own_top = wall_height(maker, item).map(|height| match run.source {
        Source::Below(place) => maker.on(plan.rising[place].storey).floor() + height,
        _ => maker.floor() + height,
    });
    let hold = |cover: &Cover| match cover.kind {
        _ if deck.is_some() => Hold::Stops,
        // A gallery or loft is let into the walls, and they rise on past it.
        Overhead::Slab if is_outer && item.is_highest => Hold::Passes,
        Overhead::Floor | Overhead::Split(_) if own_top.is_some() => Hold::Stops,
        _ => cover.holds_wall(),
    };
    let top = deck.or(own_top).unwrap_or(maker.top());
    run.pieces.iter().flat_map(|ring: &Ring| setting.covers.rise(ring, [base, top], hold)).collect()
}

fn element(
    context: Context<'_>,
    run: &Run,
    body: Vec<Prism>,
    cut: impl Fn(Vec<Prism>) -> Vec<Prism>,
) -> Result<Option<Element>, Fault> {
    let (maker, item) = (context.maker, context.plan.item_of(run));
    let Some(names) = context.plan.id_of(maker, run).map(|id| (id, item)) else { return Ok(None) };
    let detail = Detail::Wall(Wall { line: run.line, thickness: run.thickness, external: run.is_external });
    let declared = match &*item.entity {
        Entity::Footprint(footprint) => footprint.material.as_ref(),
        Entity::Wall(wall) => wall.material.as_ref(),
        Entity::Curtain(declared) => {
            let [frame, glass] = curtain::glazing(item, declared, run, &body)?.map(cut);
            return Ok(maker.element(names, Kind::CurtainWall, curtain::parts(maker, frame, glass), detail));
        }
        _ => None,
    };
    let material = maker.material(declared, if run.is_external { "render" } else { "plaster" });
    Ok(maker.element(names, Kind::Wall, [maker.body(cut(body), material)], detail))
}
