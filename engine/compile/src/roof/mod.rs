//! Roofs: formed over their footprints, trimmed by what stands near, and pierced.

mod form;
mod lights;
mod skeleton;
mod trim;

use modeller_geometry::{Prism, Region, Slope, signed_area};
use modeller_language::{Entity, RoofForm};
use modeller_model::{Code, Detail, Element, Finding, Fix, Id, Kind};
use rustc_hash::FxHashMap;

use self::form::{Form, form};
pub use self::lights::{Lights, lights_by_roof};
use crate::budget::too_many;
use crate::carve::{between, carve, extent, shafts, within};
use crate::fault::Fault;
use crate::floor::{Hole, Plate, rim};
use crate::index::Indexed;
use crate::maker::{Item, Maker, of_kind};
use crate::outline::tidy;
use crate::plan::wall_height;
use crate::shell::Storeys;

/// Corners in the outline of a roof that needs a skeleton, whose cost grows with their cube.
const MOST_CORNERS: usize = 1000;

/// Metres of plaster under a pitched roof.
const LINING: f64 = 0.02;

const PARAPET_ON_SLAB: f64 = 0.2;

pub struct Roof<'a> {
    item: &'a Item,
    declared: &'a modeller_language::Roof,
    pub storey: usize,
    /// What it stands on, to the walls' outer face.
    base: Region,
    wall_top: f64,
    /// The thickness and material of the walls under it.
    walls: Option<(f64, Option<&'a Id>)>,
    form: Form,
    /// What trimming leaves.
    pub body: Vec<Prism>,
    pub parapet: Vec<Prism>,
}

/// The outline of each slab on its highest storey.
type Slabs<'a> = FxHashMap<&'a Id, &'a Region>;

/// `faults` has a list for each storey.
pub fn roofs<'a>(
    storeys: Storeys<'a>,
    plates: &[Plate<'a>],
    holes: &Indexed<Hole>,
    faults: &mut [Vec<Fault>],
) -> Vec<Roof<'a>> {
    let slabs: Slabs<'_> =
        plates.iter().filter(|plate| plate.item.is_highest).map(|plate| (&plate.item.id, &plate.outline)).collect();
    let (mut roofs, mut bases) = (Vec::new(), FxHashMap::default());
    for (storey, items) in storeys.items.iter().enumerate() {
        for (item, declared) in of_kind!(items, Roof).filter(|(item, _)| item.is_highest) {
            let first = *bases.entry(&declared.on).or_insert(item);
            if first.id != item.id {
                faults[storey].push(second_roof(storeys.maker(storey), item, first, declared).into());
                continue;
            }
            roofs.extend(Roof::new(storeys, storey, (item, declared), &slabs, &mut faults[storey]));
        }
    }
    roofs.sort_by(|a, b| a.item.id.cmp(&b.item.id));
    trim::trim(storeys, &mut roofs, plates, holes);
    roofs
}

fn second_roof(maker: Maker<'_>, item: &Item, first: &Item, declared: &modeller_language::Roof) -> Finding {
    let message = format!("roof `{}` is on `{}`, which has roof `{}` already", item.id, declared.on, first.id);
    let hint = "remove one; for roofs of different forms, divide the outline into footprints";
    let fix = maker.document.declared(&item.id).map(|_| Fix { put: Vec::new(), remove: vec![item.id.to_string()] });
    let finding = Finding::new(Code::Clash, &item.id, message, hint).ids([item.id.clone(), first.id.clone()]);
    finding.field("on").measured(declared.thickness, 0.0).fix(fix)
}

impl<'a> Roof<'a> {
    fn new(
        storeys: Storeys<'a>,
        storey: usize,
        (item, declared): (&'a Item, &'a modeller_language::Roof),
        slabs: &Slabs<'_>,
        faults: &mut Vec<Fault>,
    ) -> Option<Self> {
        let (maker, plan) = (storeys.maker(storey), &storeys.plans[storey]);
        let (base, height, walls) = match plan.place(&declared.on) {
            Some(place) => {
                let host = &plan.footprints[place];
                let Entity::Footprint(footprint) = &*host.entity else { return None };
                let walls = (footprint.wall, footprint.material.as_ref());
                (plan.layout.grounds[place].clone(), wall_height(maker, host), Some(walls))
            }
            None => {
                let (slab, layout) = (*slabs.get(&declared.on)?, &plan.layout);
                let grounds = layout.ground_index.near(slab.bounds()).into_iter().map(|i| &layout.grounds[i]);
                let open = tidy(slab.difference(&Region::unite(grounds)));
                (if open.is_empty() { slab.clone() } else { open }, None, None)
            }
        };
        let corners = base.edges().count();
        if corners > MOST_CORNERS && !matches!(declared.form, RoofForm::Flat | RoofForm::Shed) {
            let (what, hint) =
                (format!("pitched roof `{}` has", item.id), "simplify the outline, or divide it into footprints");
            faults.push(too_many(&item.id, &what, (corners, "corners"), MOST_CORNERS, hint).field("on").into());
            return None;
        }
        let wall_top = height.map_or(maker.top(), |height| maker.floor() + height);
        let form = form(declared, &base, wall_top);
        let parapet = declared.parapet.map_or_else(Vec::new, |height| {
            let ring = rim(&form.outline, walls.map_or(PARAPET_ON_SLAB, |walls| walls.0));
            Prism::fill(&ring, Slope::level(wall_top), Slope::level(wall_top + height))
        });
        let body = form.body.clone();
        (!body.is_empty()).then_some(Self { item, declared, storey, base, wall_top, walls, form, body, parapet })
    }

    fn is_flat(&self) -> bool {
        self.declared.form == RoofForm::Flat
    }

    /// Its body over its own walls, and its overhang.
    pub fn divided(&self) -> [Vec<Prism>; 2] {
        if form::overhang(self.declared) == 0.0 {
            return [self.body.clone(), Vec::new()];
        }
        let base = shafts(&self.base);
        [base.iter().flat_map(|shaft| within(&self.body, shaft)).collect(), carve(self.body.clone(), &base)]
    }

    /// The roof, its parapet, and its skylights and dormers.
    pub fn elements(
        &self,
        maker: Maker<'_>,
        lights: &Lights<'_>,
        beams: &Indexed<Prism>,
        faults: &mut Vec<Fault>,
    ) -> Vec<Element> {
        let (mut elements, holes) =
            lights::lights(maker, self, lights.get(&self.item.id).map_or(&[], Vec::as_slice), faults);
        let body = carve(self.body.clone(), &holes);
        let detail = surface(body.iter().filter(|piece| self.form.body.iter().any(|whole| whole.top == piece.top)));
        let body = carve(body, beams.near(self.form.outline.bounds()));
        let wall_material = || maker.material(self.walls.and_then(|walls| walls.1), "render");
        let parts = if self.is_flat() {
            // Flush with the walls, its edge is faced like them.
            let is_faced = self.walls.is_some() && form::overhang(self.declared) == 0.0;
            let edge = if is_faced { shafts(&rim(&self.base, crate::floor::FACING)) } else { Vec::new() };
            let facing = edge.iter().flat_map(|shaft| within(&body, shaft)).collect();
            [maker.body(carve(body, &edge), self.material(maker)), maker.body(facing, wall_material())]
        } else {
            let (mut covering, mut lining) = (Vec::new(), Vec::new());
            for Prism { ring, bottom, top } in &body {
                let joint = bottom.raised(LINING.min(self.declared.thickness / 4.0));
                between(ring, [joint; 2], [*top; 2], &mut covering);
                between(ring, [*bottom; 2], [joint, *top], &mut lining);
            }
            [maker.body(covering, self.material(maker)), maker.body(lining, maker.material(None, "plaster"))]
        };
        let parapet =
            [maker.body(carve(self.parapet.clone(), beams.near(self.form.outline.bounds())), wall_material())];
        let parapet =
            maker.element((format!("{}/parapet", self.item.id).into(), self.item), Kind::Wall, parapet, Detail::None);
        let roof = maker.element((self.item.id.clone(), self.item), Kind::Roof, parts, detail);
        elements.splice(0..0, roof.into_iter().chain(parapet));
        elements
    }

    fn material(&self, maker: Maker<'_>) -> std::sync::Arc<modeller_model::Material> {
        let usual = match self.declared.form {
            RoofForm::Flat => "membrane",
            RoofForm::Gambrel | RoofForm::Mansard => "slate",
            _ if self.declared.pitch.0 < 20.0 => "zinc",
            _ => "tile",
        };
        maker.material(self.declared.material.as_ref(), usual)
    }
}

/// The area and rise of some pieces' tops.
fn surface<'a>(pieces: impl Iterator<Item = &'a Prism> + Clone) -> Detail {
    let area = pieces.clone().map(|piece| signed_area(&piece.ring) / piece.top.normal().z).sum::<f64>() + 0.0;
    let [low, high] = extent(pieces.flat_map(|piece| piece.ring.iter().map(|&point| piece.top.at(point))));
    Detail::Roof(modeller_model::Roof { area, rise: (high - low).max(0.0) })
}
