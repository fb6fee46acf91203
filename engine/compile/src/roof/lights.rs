//! Skylights and dormers.

use modeller_geometry::{DVec2, DVec3, Degrees, Polygon, Prism, Rect, Slope, dvec2, signed_area};
use modeller_language::{Dormer, Entity, Skylight};
use modeller_model::{Code, Detail, Element, Finding, Id, Kind, Role, Style};
use rustc_hash::FxHashMap;

use super::{Roof, surface};
use crate::carve::{FAR, Ring, between, bounds_of, carve, common, shaft, within};
use crate::fault::Fault;
use crate::maker::{Item, Maker};
use crate::opening::{Reveal, joinery};
use crate::outline::MEET;

const CURB: f64 = 0.06;
const CHEEK: f64 = 0.12;
const DORMER_PITCH: Degrees = Degrees(35.0);
const DORMER_EAVES: f64 = 0.15;
const DORMER_ROOF: f64 = 0.12;

struct Light {
    /// All that it takes up.
    plan: Ring,
    holes: Vec<Prism>,
    elements: Vec<Element>,
}

/// Skylights and dormers, by the id of their roof.
pub type Lights<'a> = FxHashMap<&'a Id, Vec<&'a Item>>;

pub fn lights_by_roof(items: &[Item]) -> Lights<'_> {
    let mut lights = Lights::default();
    for item in items.iter().filter(|item| item.is_highest) {
        match &*item.entity {
            Entity::Skylight(skylight) => lights.entry(&skylight.on).or_default().push(item),
            Entity::Dormer(dormer) => lights.entry(&dormer.on).or_default().push(item),
            _ => {}
        }
    }
    lights
}

/// The elements in a roof, and the holes that they need in it.
pub fn lights(
    maker: Maker<'_>,
    roof: &Roof<'_>,
    items: &[&Item],
    faults: &mut Vec<Fault>,
) -> (Vec<Element>, Vec<Prism>) {
    let mut placed: Vec<(&Item, Rect, Light)> = Vec::new();
    for &item in items {
        let (at, light) = match &*item.entity {
            Entity::Skylight(it) => (&it.at, skylight(maker, roof, item, it)),
            Entity::Dormer(it) => (&it.at, dormer(maker, roof, item, it)),
            _ => continue,
        };
        let finding = match light {
            Err(finding) => *finding,
            Ok(light) => {
                let bounds = bounds_of(&light.plan);
                let mut near = placed.iter().filter(|other| other.1.meets(bounds));
                match near.find_map(|(other, _, it)| Some((other, common(&light.plan, &it.plan)?))) {
                    Some((other, shared)) => overlap(item, other, signed_area(&shared)),
                    None => {
                        placed.push((item, bounds, light));
                        continue;
                    }
                }
            }
        };
        faults.push(finding.field("at").at(maker.point(at).extend(roof.wall_top)).into());
    }
    let (elements, holes): (Vec<_>, Vec<_>) =
        placed.into_iter().map(|(_, _, light)| (light.elements, light.holes)).unzip();
    (elements.concat(), holes.concat())
}

fn overlap(item: &Item, other: &Item, area: f64) -> Finding {
    let message = format!("{} `{}` overlaps {} `{}`", item.entity.name(), item.id, other.entity.name(), other.id);
    let mut ids = [item.id.clone(), other.id.clone()];
    ids.sort();
    Finding::new(Code::OpeningOverlap, &item.id, message, "move one of them along the roof")
        .ids(ids)
        .measured(area, 0.0)
}

/// The pieces over a plan, or a finding if they do not cover it all.
fn over<'a>(
    plan: &[DVec2],
    pieces: impl IntoIterator<Item = &'a Prism>,
    item: &Item,
    hint: &str,
) -> Result<Vec<Prism>, Box<Finding>> {
    let pieces = shaft(plan).map_or_else(Vec::new, |shaft| within(pieces, &shaft));
    let off = signed_area(plan) - pieces.iter().map(|piece| signed_area(&piece.ring)).sum::<f64>();
    if off < MEET && !pieces.is_empty() {
        return Ok(pieces);
    }
    let message = format!("{:.2} m² of {} `{}` is off the slope that it stands on", off, item.entity.name(), item.id);
    Err(Finding::new(Code::OpeningOutsideWall, &item.id, message, hint).measured(off, 0.0).into())
}

fn skylight(maker: Maker<'_>, roof: &Roof<'_>, item: &Item, skylight: &Skylight) -> Result<Light, Box<Finding>> {
    let rect = Rect { min: -skylight.size / 2.0, max: skylight.size / 2.0 }.moved(maker.point(&skylight.at));
    let plan = rect.corners().to_vec();
    let pieces = over(&plan, &roof.body, item, "move `at` further inside the roof, or reduce `size`")?;
    let pane = shaft(&rect.grown(-CURB.min(skylight.size.min_element() / 4.0)).corners());
    let curb = pieces.iter().map(|piece| Prism { top: piece.top.raised(0.1), ..piece.clone() }).collect();
    let glass = pane.iter().flat_map(|pane| within(&pieces, pane));
    let glass = glass.map(|piece| Prism { bottom: piece.top.raised(0.05), top: piece.top.raised(0.075), ..piece });
    let parts = [
        maker.part(carve(curb, &pane), maker.material(None, "frame"), Role::Frame),
        maker.part(glass.collect(), maker.material(None, "glass"), Role::Glass),
    ];
    let element = maker.element((item.id.clone(), item), Kind::Window, parts, Detail::None);
    Ok(Light { holes: shaft(&plan).into_iter().collect(), plan, elements: element.into_iter().collect() })
}

/// A dormer is drawn with X across its front and Y up the roof, from the roof's top at its `at`.
fn dormer(maker: Maker<'_>, roof: &Roof<'_>, item: &Item, dormer: &Dormer) -> Result<Light, Box<Finding>> {
    let at = maker.point(&dormer.at);
    let is_under =
        |piece: &&Prism| piece.top.gradient.length() > 0.1 && Polygon::new(piece.ring.to_vec()).depth(at) > -MEET;
    let Some(slope) = roof.body.iter().find(is_under).map(|piece| piece.top) else {
        let message = format!("dormer `{}` is not on a slope of roof `{}`", item.id, roof.item.id);
        let hint = "put `at` on a pitched part of the roof; a flat roof takes a `skylight`";
        return Err(Finding::new(Code::OpeningOutsideWall, &item.id, message, hint).into());
    };
    let (up, climb, half) = (slope.gradient.normalize(), slope.gradient.length(), dormer.width / 2.0);
    let (across, origin) = (-up.perp(), slope.over(at));
    let placed =
        |body: Vec<Prism>| -> Vec<Prism> { body.iter().map(|piece| piece.placed(across, up, origin)).collect() };
    let ridge = dormer.height + half * DORMER_PITCH.tan();
    let (eaves_back, ridge_back) = (dormer.height / climb, ridge / climb);
    let plan = [(-half, 0.0), (half, 0.0), (half, eaves_back), (0.0, ridge_back), (-half, eaves_back)];
    let plan: Ring = plan.into_iter().map(|(x, y)| at + across * x + up * y).collect();
    // On a gambrel or mansard it may run back over the knee.
    let same_way = roof.body.iter().filter(|piece| piece.top.gradient.normalize_or_zero().dot(up) > 0.999);
    over(
        &plan,
        same_way.clone(),
        item,
        "move `at` down the slope and away from its edges, or reduce `height` or `width`",
    )?;
    let local = |piece: &Prism| piece.moved(-origin).placed(dvec2(across.x, up.x), dvec2(across.y, up.y), DVec3::ZERO);
    let (mut covering, mut walls, mut inside) = (Vec::new(), Vec::new(), Vec::new());
    for main in same_way.map(local) {
        for side in [-1.0, 1.0] {
            let underside = Slope { gradient: dvec2(-side * DORMER_PITCH.tan(), 0.0), z: ridge };
            let fill = |margin: f64, bottoms: [Slope; 2], top: Slope, body: &mut Vec<Prism>| {
                let ring = Rect::of([dvec2(0.0, -margin), dvec2(side * (half + margin), FAR)]).corners();
                common(&main.ring, &ring).into_iter().for_each(|ring| between(&ring, bottoms, [top; 2], body));
            };
            fill(DORMER_EAVES, [underside, main.top], underside.raised(DORMER_ROOF), &mut covering);
            fill(0.0, [main.top; 2], underside, &mut walls);
            fill(-CHEEK.min(half / 4.0), [main.top; 2], underside, &mut inside);
        }
    }
    let holes: Vec<Prism> = inside.iter().filter_map(|piece| shaft(&piece.ring)).collect();
    let sill = CHEEK * climb + 0.05;
    let reveal = Reveal { width: dormer.width - 3.0 * CHEEK, height: dormer.height - sill - 0.05, depth: CHEEK };
    let window = (reveal.width > 0.2 && reveal.height > 0.2).then(|| dvec2(0.0, CHEEK / 2.0).extend(sill));
    let void = window.and_then(|foot| reveal.void(DVec2::X, foot));
    let walls = placed(carve(walls, holes.iter().chain(&void)));
    let covering = placed(covering);
    let detail = surface(covering.iter());
    let wall_material = maker.material(roof.walls.and_then(|walls| walls.1), "render");
    let parts = [maker.body(covering, roof.material(maker)), maker.body(walls, wall_material)];
    let window = window.and_then(|foot| {
        let parts =
            joinery(maker, Style::Casement, Kind::Window, reveal, [across, up], origin + (up * foot.y).extend(foot.z));
        maker.element((format!("{}/window", item.id).into(), item), Kind::Window, parts, Detail::None)
    });
    let elements =
        maker.element((item.id.clone(), item), Kind::Roof, parts, detail).into_iter().chain(window).collect();
    Ok(Light { plan, holes: placed(holes), elements })
}
