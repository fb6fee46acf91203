//! The lot, and its paving and planting.

use modeller_geometry::{DVec2, Degrees, Prism, Region, Slope};
use modeller_language::{Entity, Planting};
use modeller_model::{Detail, Element, Kind, Site};

use crate::carve::{carve, carve_in_turn, shaft};
use crate::fault::Fault;
use crate::maker::{Item, Maker, of_kind};
use crate::outline::polygon;
use crate::profile::{SIDES, circle};
use crate::storey::Context;

/// Metres from the floor down to the top of paving, and to where paving and plants are rooted.
const THRESHOLD: f64 = 0.02;
const ROOT: f64 = 0.2;

const TREE_HEIGHT: f64 = 6.0;
const HEDGE_HEIGHT: f64 = 1.0;

pub fn lot(maker: Maker<'_>, faults: &mut Vec<Fault>) -> Option<Site> {
    maker.document.unplaced().find_map(|entry| {
        let Entity::Site(site) = &*entry.entity else { return None };
        let outline = Region::from(polygon(maker, &Item::alone(entry), faults)?);
        Some(Site { id: entry.id.clone(), buildable: outline.offset(-site.setback), outline })
    })
}

/// Paving gives way to floors, slabs and plants, and a larger piece to a smaller, as a lawn does to a path.
pub fn landscape(context: Context<'_>, items: &[Item], faults: &mut Vec<Fault>) -> Vec<Element> {
    let maker = context.maker;
    let filled = |outline: &Region, top: f64| {
        Prism::fill(outline, Slope::level(maker.floor() - ROOT), Slope::level(maker.floor() + top))
    };
    let (mut elements, mut taken) = (Vec::new(), Vec::new());
    for (item, planting) in of_kind!(items, Planting) {
        let [foliage, trunk] = match (&planting.at, polygon(maker, item, faults)) {
            (Some(at), _) => tree(planting, maker.point(at), maker.floor()),
            (None, Some(outline)) => [filled(&outline.into(), planting.height.unwrap_or(HEDGE_HEIGHT)), Vec::new()],
            (None, None) => continue,
        };
        taken.extend(foliage.iter().chain(&trunk).filter(|piece| piece.bounds().min.z < maker.floor()).cloned());
        let parts =
            [maker.body(foliage, maker.material(None, "foliage")), maker.body(trunk, maker.material(None, "bark"))];
        elements.extend(maker.element((maker.id(item), item), Kind::Planting, parts, Detail::None));
    }
    let outlined = of_kind!(items, Paving)
        .filter_map(|(item, paving)| Some((item, paving, Region::from(polygon(maker, item, faults)?))));
    let mut pavings: Vec<_> = outlined.collect();
    pavings.sort_by(|a, b| a.2.area().total_cmp(&b.2.area()).then_with(|| a.0.id.cmp(&b.0.id)));
    let bodies: Vec<Vec<Prism>> = pavings.iter().map(|(_, _, outline)| filled(outline, -THRESHOLD)).collect();
    let on_ground =
        context.setting.plates.all.iter().filter(|plate| !bodies.is_empty() && plate.bottom.z < maker.floor());
    taken.extend(on_ground.filter_map(|plate| shaft(&plate.ring)));
    for ((item, paving, _), body) in pavings.iter().zip(carve_in_turn(&bodies, &taken)) {
        let part = maker.body(body, maker.document.material(&paving.material));
        elements.extend(maker.element((maker.id(item), item), Kind::Paving, [part], Detail::None));
    }
    elements
}

/// The crown, which is a faceted spheroid, and the trunk.
fn tree(planting: &Planting, at: DVec2, floor: f64) -> [Vec<Prism>; 2] {
    const TIERS: usize = SIDES / 4;
    let height = planting.height.unwrap_or(TREE_HEIGHT);
    let radius = planting.spread.unwrap_or(height * 2.0 / 3.0) / 2.0;
    let half = (height / 3.0).min(radius * 2.0);
    let (middle, rim) = (floor + height - half, circle(DVec2::ZERO, 1.0));
    let mut crown = Vec::new();
    for tier in 0..TIERS {
        // Radius and height, from the top down.
        let [inner, outer] = [tier, tier + 1]
            .map(|tier| Degrees(90.0 * tier as f64 / TIERS as f64).bearing() * DVec2::new(radius, half));
        for (&a, &b) in rim.iter().zip(rim.iter().cycle().skip(1)) {
            let ring = [a * outer.x, b * outer.x, b * inner.x, a * inner.x].map(|point| at + point);
            let out = a.midpoint(b);
            let fall = out / out.length_squared() * (outer.y - inner.y) / (outer.x - inner.x);
            let [bottom, top] =
                [-1.0, 1.0].map(|sign| Slope::through(ring[0].extend(middle + sign * outer.y), fall * sign));
            crown.extend(Prism::new(&ring[..if tier == 0 { 3 } else { 4 }], bottom, top));
        }
    }
    let girth = circle(at, (height / 45.0).min(radius / 4.0));
    let trunk = Prism::upright(&girth, floor - ROOT, middle - half);
    let neck = Prism::upright(&girth, middle - half, middle);
    let trunk = trunk.into_iter().chain(carve(Vec::from_iter(neck), &crown)).collect();
    [crown, trunk]
}
