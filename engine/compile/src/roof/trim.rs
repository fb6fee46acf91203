//! Where a roof meets taller footprints, slabs and other roofs.

use modeller_geometry::tolerance::LINEAR;
use modeller_geometry::{Aabb, DVec3, Polygon, Prism, Region, Segment, Slope, ring_edges};
use modeller_model::Id;
use rustc_hash::FxHashMap;

use super::Roof;
use crate::carve::{FAR, body_bounds, carve, healed, plan_of, shafts, within};
use crate::floor::{Hole, Plate};
use crate::index::{Index, Indexed};
use crate::maker::of_kind;
use crate::outline::{MEET, beside, outward};
use crate::plan::wall_height;
use crate::shell::Storeys;

/// One storey of one footprint.
struct Block<'a> {
    footprint: &'a Id,
    ground: &'a Region,
    floor: f64,
    /// From under its floor to the top of its walls.
    heights: [f64; 2],
    /// The roof on it, by place.
    roof: Option<usize>,
}

pub fn trim(storeys: Storeys<'_>, roofs: &mut [Roof<'_>], plates: &[Plate<'_>], holes: &Indexed<Hole>) {
    if roofs.is_empty() {
        return;
    }
    let blocks = Indexed::new(blocks(storeys, roofs), |block| block.ground.bounds().grown(MEET));
    let slabs = plates.iter().filter(|plate| !plate.is_floor()).flat_map(|plate| &plate.body);
    let slabs = Indexed::new(slabs, |slab| plan_of(slab));
    for i in 0..roofs.len() {
        let near = blocks.near(roofs[i].form.outline.bounds());
        let crossed = near.filter_map(|block| Some((block, &roofs[block.roof.filter(|&j| j != i)?])));
        let extensions = Vec::from_iter(crossed.flat_map(|(block, other)| cross_gables(&roofs[i], block, other)));
        roofs[i].body.extend(extensions);
    }
    let reaches: Vec<Aabb> =
        roofs.iter().map(|roof| body_bounds(&roof.body).union(body_bounds(&roof.parapet))).collect();
    let index = Index::new(reaches.iter().map(|reach| reach.plan()));
    for (i, reach) in reaches.into_iter().enumerate() {
        let (roof, plan) = (&roofs[i], reach.plan());
        let floor = storeys.maker(roof.storey).floor();
        let others =
            blocks.near(plan).filter(|block| *block.footprint != roof.declared.on && block.heights[0] < reach.max.z);
        let mut cutters: Vec<Prism> = others.flat_map(|block| mass(block, roofs, roof, floor)).collect();
        cutters.extend(slabs.near(plan).map(|&slab| slab.clone()));

        let earlier = index.near(plan).into_iter().take_while(|&j| j < i).map(|j| &roofs[j]);

        cutters.extend(earlier.flat_map(|earlier| earlier.body.iter().chain(&earlier.parapet)).cloned());
        let holes = holes.near(plan).filter(|hole| roof.is_flat() && hole.cuts(roof.wall_top));
        let holes: Vec<Prism> = holes.flat_map(|hole| shafts(&hole.region)).collect();
        let body = carve(roof.body.clone(), holes.iter().chain(&cutters));
        roofs[i].body = if body == roof.form.body { body } else { healed(body) };
        roofs[i].parapet = carve(std::mem::take(&mut roofs[i].parapet), &cutters);
    }
}

fn blocks<'a>(storeys: Storeys<'a>, roofs: &[Roof<'_>]) -> Vec<Block<'a>> {
    let roof_on: FxHashMap<&Id, usize> = roofs.iter().enumerate().map(|(i, roof)| (&roof.declared.on, i)).collect();
    let mut blocks = Vec::new();
    for (storey, plan) in storeys.plans.iter().enumerate() {
        let maker = storeys.maker(storey);
        for ((item, footprint), ground) in of_kind!(plan.footprints, Footprint).zip(&plan.layout.grounds) {
            let (floor, height) = (maker.floor(), wall_height(maker, item).unwrap_or(maker.level.height));
            let roof = roof_on.get(&item.id).copied().filter(|_| item.is_highest);
            blocks.push(Block {
                footprint: &item.id,
                ground,
                floor,
                heights: [floor - footprint.slab, floor + height],
                roof,
            });
        }
    }
    blocks
}

/// What a block takes from a roof whose storey's floor is at `floor`. Over the wall that they share,
/// the higher roof is kept; further in, the block's own roof has the right of way.
fn mass(block: &Block<'_>, roofs: &[Roof<'_>], roof: &Roof<'_>, floor: f64) -> Vec<Prism> {
    let own_roof = block.roof.map(|i| &roofs[i].form.body);
    let highest = own_roof.map_or(block.heights[1], |body| body_bounds(body).max.z);
    if highest <= body_bounds(&roof.form.body).min.z + LINEAR {
        return Vec::new();
    }
    let bottom = Slope::level(block.heights[0]);
    let under = |region: &Region, surface: fn(&Prism) -> Slope| -> Vec<Prism> {
        let Some(own_roof) = own_roof else { return Prism::fill(region, bottom, Slope::level(block.heights[1])) };
        let filled: Vec<Prism> =
            own_roof.iter().filter_map(|piece| Prism::new(&piece.ring, bottom, surface(piece))).collect();
        shafts(region).iter().flat_map(|shaft| within(&filled, shaft)).collect()
    };
    let shared = block.ground.intersection(&roof.base);
    let mut mass = under(&block.ground.difference(&roof.base), |piece| piece.top);
    let is_stacked = shared.area() > block.ground.area().min(roof.base.area()) / 2.0;
    if !is_stacked || block.floor == floor {
        mass.extend(under(&shared, |piece| piece.bottom));
    } else if block.floor > floor {
        mass.extend(Prism::fill(&shared, bottom, Slope::level(FAR)));
    }
    mass
}

/// A wing's gable end that stands on the wall of a block with a higher ridge runs on into that roof.
fn cross_gables(roof: &Roof<'_>, block: &Block<'_>, other: &Roof<'_>) -> Vec<Prism> {
    let mut extensions = Vec::new();
    for &gable in &roof.form.gables {
        let on_gable = |piece| ring_edges(piece).find(|edge| beside(gable, *edge, MEET).is_some());
        let verges: Vec<(Segment, &Prism)> =
            roof.form.body.iter().filter_map(|piece| Some((on_gable(&piece.ring)?, piece))).collect();
        let corners = verges.iter().flat_map(|(edge, piece)| [edge.from, edge.to].map(|point| piece.top.over(point)));
        let Some(peak) = corners.max_by(|a, b| a.z.total_cmp(&b.z)) else { continue };
        if !block.ground.contains(peak.truncate() + outward(gable) * MEET) {
            continue;
        }
        let Some(run) = other.form.body.iter().filter_map(|piece| run_to(piece, peak, gable)).reduce(f64::min) else {
            continue;
        };
        let step = outward(gable) * run;
        let swept = |(edge, piece): &(Segment, &Prism)| {
            Prism::new(&[edge.from, edge.from + step, edge.to + step, edge.to], piece.bottom, piece.top)
        };
        extensions.extend(verges.iter().filter_map(swept));
    }
    extensions
}

/// How far a ridge must run out of its gable to reach a piece's top.
fn run_to(piece: &Prism, peak: DVec3, gable: Segment) -> Option<f64> {
    let climb = piece.top.gradient.dot(outward(gable));
    let run = (peak.z - piece.top.at(peak.truncate())) / climb;
    let lands = || Polygon::new(piece.ring.to_vec()).depth(peak.truncate() + outward(gable) * run) > -MEET;
    (climb > 0.01 && run > 0.0 && lands()).then_some(run)
}
