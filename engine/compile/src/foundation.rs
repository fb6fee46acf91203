//! Strips under a footprint's lowest walls, and pads under its lowest columns.

use modeller_geometry::{Prism, Rect, Slope};
use modeller_model::{Detail, Element, Id, Kind};

use crate::carve::{body_bounds, carve_in_turn, extent};
use crate::floor::rim;

use crate::maker::{Item, of_kind};
use crate::storey::Context;
use crate::structure::Structure;

/// Metres that a strip spreads past each face of its wall, and a pad past each face of its column.
const STRIP_SPREAD: f64 = 0.15;
const PAD_SPREAD: f64 = 0.35;

pub fn elements(context: Context<'_>, structure: &Structure<'_>) -> Vec<Element> {
    let Context { maker, plan, setting } = context;
    let mut footings: Vec<((Id, &Item), Vec<Prism>)> = Vec::new();
    for ((item, footprint), ground) in of_kind!(plan.footprints, Footprint).zip(&plan.layout.grounds) {
        let Some(depth) = footprint.foundation.filter(|_| item.is_lowest) else { continue };
        let (strip, top) =
            (rim(&ground.offset(STRIP_SPREAD), footprint.wall + 2.0 * STRIP_SPREAD), maker.floor() - footprint.slab);
        footings.push((
            (maker.piece_id(item, "foundation"), item),
            Prism::fill(&strip, Slope::level(top - depth), Slope::level(top)),
        ));
    }
    let padded = structure
        .sticks
        .iter()
        .filter(|stick| stick.item.is_lowest)
        .filter_map(|stick| Some((stick, stick.foundation?)));
    if footings.is_empty() && padded.clone().next().is_none() {
        return Vec::new();
    }

    for (column, depth) in padded {
        let (at, half) = (column.axis[0].truncate(), column.section.size / 2.0 + PAD_SPREAD);
        let ring = Rect { min: -half, max: half }.corners().map(|corner| at + column.across.rotate(corner));
        let floors = setting.plates.near(body_bounds(&column.body).plan()).map(|plate| plate.bottom.z);
        let top = extent(floors)[0].min(maker.floor());
        footings.push((
            (format!("{}/pad", column.id).into(), column.item),
            Vec::from_iter(Prism::upright(&ring, top - depth, top)),
        ));
    }
    let (names, bodies): (Vec<_>, Vec<_>) = footings.into_iter().unzip();
    let element = |(names, body)| {
        maker.element(names, Kind::Foundation, [maker.body(body, maker.material(None, "concrete"))], Detail::None)
    };
    names.into_iter().zip(carve_in_turn(&bodies, &setting.plates.all)).filter_map(element).collect()
}
