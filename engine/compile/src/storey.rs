//! Builds one storey from its plan, under what covers it.

use std::sync::Arc;

use modeller_language::Entity;
use modeller_model::{Detail, Element, Kind, Role};
use rayon::prelude::*;

use crate::fault::Fault;
use crate::maker::{Item, Maker};
use crate::omit::Omitter;
use crate::opening::Openings;
use crate::plan::Plan;
use crate::railing::{Rail, railing};
use crate::rising::Piercing;
use crate::shell::{Guard, Setting};
use crate::structure::Structure;
use crate::wall::Walls;
use crate::{foundation, furniture, room, services, site};

/// Fewer things than this are not worth sharing between threads.
pub const BATCH: usize = 256;

/// All that is known about a storey before its elements are made.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub maker: Maker<'a>,
    pub plan: &'a Plan,
    pub setting: &'a Setting,
}

/// `items` are those that neither the plan nor the shell has taken.
pub fn build(
    maker: Maker<'_>,
    plan: &Plan,
    setting: &Setting,
    items: &[Item],
    omitter: &mut Omitter<'_>,
) -> (Vec<Arc<Element>>, Vec<Fault>, Vec<Piercing>) {
    let (context, mut faults) = (Context { maker, plan, setting }, Vec::new());
    let structure = Structure::new(context, items, omitter, &mut faults);
    let walls = Walls::new(context);
    let openings = Openings::new(context, &walls, &structure, items, omitter, &mut faults);
    let mut elements = setting.elements.clone();
    elements.extend(walls.elements(context, &structure, &openings, &mut faults));
    elements.par_extend(
        (0..plan.rooms.len())
            .into_par_iter()
            .with_min_len(BATCH)
            .flat_map_iter(|i| room::elements(context, &structure, i))
            .map(Arc::new),
    );
    elements.extend(openings.elements(context));
    elements.extend(structure.elements(maker));
    elements.extend(foundation::elements(context, &structure).into_iter().map(Arc::new));
    elements.extend(setting.guards.iter().filter_map(|it| guard(maker, &structure, it)).map(Arc::new));
    elements.extend(furniture::elements(context, items, &mut faults));
    let loose: Vec<_> =
        items.par_iter().with_min_len(BATCH).filter_map(|item| loose(maker, item).transpose()).collect();
    elements.extend(loose.into_iter().filter_map(|made| made.map_err(|fault| faults.push(fault)).ok()));
    elements.extend(site::landscape(context, items, &mut faults).into_iter().map(Arc::new));
    elements.retain(|element| omitter.keeps(&element.id, &element.entity));
    (elements, faults, openings.piercings(context))
}

/// The element of an item that gives way to nothing.
fn loose(maker: Maker<'_>, item: &Item) -> Result<Option<Arc<Element>>, Fault> {
    let element = match &*item.entity {
        Entity::Block(block) => furniture::block(maker, item, block),
        Entity::Duct(duct) => services::duct(maker, item, duct)?,
        Entity::Pipe(pipe) => services::pipe(maker, item, pipe)?,
        Entity::Marker(marker) => Some(services::marker(maker, item, marker)),
        _ => None,
    };
    Ok(element.map(Arc::new))
}

fn guard(maker: Maker<'_>, structure: &Structure<'_>, guard: &Guard) -> Option<Element> {
    let body = structure.notch(railing(guard.lines.iter().map(|&line| Rail::level(line, guard.z))), []);
    let part = maker.part(body, maker.material(None, "frame"), Role::Railing);
    maker.element((guard.id.clone(), &guard.item), Kind::Railing, [part], Detail::None)
}
