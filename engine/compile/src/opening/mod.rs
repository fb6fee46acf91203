//! Doors, windows and plain openings: where each stands, whether it fits, and what fills it.

mod fit;
mod host;
mod joinery;
mod place;
mod swing;

use std::sync::Arc;

use modeller_geometry::{DVec2, Prism, Segment};
use modeller_language::{Aperture, Entity};
use modeller_model::{Code, Detail, Element, Id, Opening};
use rayon::prelude::*;

use self::host::Edge;
pub use self::joinery::{Reveal, joinery};
use crate::fault::Fault;
use crate::layout::{Run, Source};
use crate::maker::{Item, Maker};
use crate::omit::Omitter;

use crate::rising::Piercing;
use crate::storey::{BATCH, Context};
use crate::structure::Structure;
use crate::wall::Walls;

/// One opening of an item, at a place along an edge.
#[derive(Clone, Copy)]
struct Spot<'a> {
    item: &'a Item,
    aperture: Aperture<'a>,
    /// Its place among the item's openings, if there are several.
    number: Option<usize>,
    edge: Edge<'a>,
    /// Metres along the edge to its centre.
    along: f64,
    /// The wall that it is in, by place and in fact.
    host: (usize, &'a Run),
    /// The stretch of the edge between the walls at its ends.
    clear: [f64; 2],
    /// The way from the wall into the first room or the footprint that the item names.
    inward: DVec2,
}

impl Spot<'_> {
    fn id(&self, maker: Maker<'_>) -> Id {
        self.number
            .map_or_else(|| maker.id(self.item), |number| format!("{}/{}", maker.id(self.item), number + 1).into())
    }

    fn has_lost_its_wall(&self, Context { maker, plan, .. }: Context<'_>, omitter: &Omitter<'_>) -> bool {
        let is_omitted = |run: &Run| plan.id_of(maker, run).is_some_and(|id| omitter.omits(&id, &plan.item_of(run).id));
        let is_there = |run: &Run| run.line.distance(self.centre()) <= run.thickness && !is_omitted(run);
        is_omitted(self.host.1) && !self.edge.in_line(self.host.1, self.span()).any(|(_, run)| is_there(run))
    }

    fn span(&self) -> [f64; 2] {
        [self.along - self.aperture.width / 2.0, self.along + self.aperture.width / 2.0]
    }

    /// On its wall's centre line.
    fn centre(&self) -> DVec2 {
        self.edge.on(self.host.1, [self.along; 2]).from
    }

    fn reveal(&self) -> Reveal {
        Reveal { width: self.aperture.width, height: self.aperture.height, depth: self.host.1.thickness }
    }
}

pub struct Openings<'a> {
    placed: Vec<(Spot<'a>, swing::Swing)>,
    /// Each void with the wall that it is cut from, in the walls' order.
    voids: Vec<(usize, Prism)>,
}

impl<'a> Openings<'a> {
    pub fn new(
        context: Context<'a>,
        walls: &Walls,
        structure: &Structure<'_>,
        items: &'a [Item],
        omitter: &mut Omitter<'_>,
        faults: &mut Vec<Fault>,
    ) -> Self {
        let spots: Vec<_> = items
            .par_iter()
            .with_min_len(BATCH)
            .filter_map(|item| Some(place::spots(context, item, item.entity.aperture()?)))
            .collect();
        let mut spots: Vec<Spot<'a>> =
            spots.into_iter().filter_map(|spots| spots.map_err(|fault| faults.push(fault)).ok()).flatten().collect();
        if !omitter.ids.is_empty() {
            spots.retain(|spot| omitter.keeps(&spot.id(context.maker), &spot.item.id));
            let stranded = spots.extract_if(.., |spot| spot.has_lost_its_wall(context, omitter));
            faults.extend(stranded.map(|spot| {
                let message =
                    format!("has no wall to stand in: {} is omitted there", place::wall_name(spot.aperture.host));
                place::about(spot.item, Code::OpeningOutsideWall, message, "remove it, or remove the `omit`").into()
            }));
        }
        let fitting = fit::fitting(context, walls, structure, &spots, faults);
        let swung: Vec<_> = fitting
            .par_iter()
            .with_min_len(BATCH)
            .map(|&spot| swing::of(context, spot).map(|swing| (*spot, swing)))
            .collect();
        let placed: Vec<_> =
            swung.into_iter().filter_map(|swung| swung.map_err(|fault| faults.push(fault)).ok()).collect();
        let voids = placed.par_iter().with_min_len(BATCH).flat_map_iter(|(spot, _)| {
            let foot = spot.centre().extend(context.maker.floor() + spot.aperture.sill);
            spot.edge.in_line(spot.host.1, spot.span()).filter_map(move |(place, run)| {
                let depth = run.thickness + 2.0 * run.line.aside(foot.truncate()).abs() + host::TOUCHING;
                Some((place, Reveal { depth, ..spot.reveal() }.void(spot.host.1.line.direction(), foot)?))
            })
        });
        let mut voids: Vec<(usize, Prism)> = voids.collect();
        voids.sort_by_key(|void| void.0);
        Self { placed, voids }
    }

    pub fn voids_in(&self, wall: usize) -> impl Iterator<Item = &Prism> {
        let first = self.voids.partition_point(|void| void.0 < wall);
        self.voids[first..].iter().take_while(move |void| void.0 == wall).map(|void| &void.1)
    }

    /// The voids that are in the walls of other storeys: lower ones that rise into this, and split levels.
    pub fn piercings(&self, Context { plan, setting, .. }: Context<'_>) -> Vec<Piercing> {
        let mut piercings = Vec::new();
        for (wall, void) in &self.voids {
            let below = match plan.layout.runs[*wall].source {
                Source::Below(place) => Some(&plan.rising[place]),
                _ => None,
            };
            piercings.extend(below.map(|through| Piercing { through: through.clone(), void: void.clone() }));
            for through in setting.covers.splits_over(&void.ring) {
                let Entity::Footprint(footprint) = &*through.item.entity else { continue };
                let (run, [a, b]) =
                    (&plan.layout.runs[*wall], [0, 1].map(|end| void.ring[end].midpoint(void.ring[3 - end])));
                let ring = Segment::new(a, b).thickened(run.thickness.max(footprint.wall) + host::TOUCHING);
                piercings.push(Piercing { through: through.clone(), void: Prism { ring: ring.into(), ..*void } });
            }
        }
        piercings
    }

    pub fn elements(&self, context: Context<'_>) -> Vec<Arc<Element>> {
        self.placed
            .par_iter()
            .with_min_len(BATCH)
            .filter_map(|(spot, swing)| element(context, spot, swing))
            .map(Arc::new)
            .collect()
    }
}

fn element(Context { maker, plan, .. }: Context<'_>, spot: &Spot<'_>, swing: &swing::Swing) -> Option<Element> {
    let (Spot { item, aperture, .. }, reveal) = (*spot, spot.reveal());
    let id = spot.id(maker);
    let foot = spot.centre().extend(maker.floor() + aperture.sill);
    let detail = Detail::Opening(Box::new(Opening {
        host: plan.id_of(maker, spot.host.1),
        centre: foot.with_z(foot.z + aperture.height / 2.0),
        along: swing.along,
        facing: swing.facing,
        width: reveal.width,
        height: reveal.height,
        depth: reveal.depth,
        style: aperture.style,
        rooms: swing.rooms.map(|room| room.map(|room| maker.id(&plan.rooms[room]))),
        external: swing.is_external,
    }));
    match aperture.style {
        Some(style) => {
            let parts = joinery(maker, style, aperture.kind, reveal, [swing.along, swing.facing], foot);
            maker.element((id, item), aperture.kind, parts, detail)
        }
        None => Some(maker.space((id, item), aperture.kind, reveal.void(swing.along, foot)?.bounds(), detail)),
    }
}
