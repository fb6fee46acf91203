//! What a file says about each element and space, apart from its shape.

use glam::{DAffine3, DVec2, dvec2};
use modeller_model::{Id, Kind, Linked, Structural};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::relations::{Relations, main_material};
use super::tables::{self, Give, Treatment};
use crate::lite::{Class, Mesher, Record, RecordId, Step};

pub struct Product {
    pub record: RecordId,
    pub id: Id,
    pub name: Option<String>,
    pub linked: Linked,
    pub treatment: &'static Treatment,
    pub kind: Kind,
    pub give: Give,
    /// Whether the file gives it any shape.
    pub is_represented: bool,
    pub structural: Option<Structural>,
    /// A room's use, a run's system or a marker's kind.
    pub purpose: String,
    /// A door's operation type, such as `SINGLE_SWING_LEFT`.
    pub operation: String,
    /// Of a door, or a marker that has no shape.
    pub placement: Option<DAffine3>,
    /// The width and height that a door or window is said to have.
    pub overall: Option<DVec2>,
    /// The stair or ramp that it is part of.
    pub stair: Option<RecordId>,
}

impl Product {
    /// Whether it is equipment that has a place and no shape.
    pub fn is_bare_marker(&self) -> bool {
        self.kind == Kind::Marker && self.placement.is_some()
    }
}

struct Reader<'a> {
    step: &'a Step,
    relations: &'a Relations,
    types: FxHashMap<RecordId, Record<'a>>,
    materials: FxHashMap<RecordId, (String, Option<Structural>)>,
}

/// The products among `ids` whose records can be parsed.
pub fn products(step: &Step, relations: &Relations, ids: &[RecordId]) -> Vec<Product> {
    let mut reader = Reader { step, relations, types: FxHashMap::default(), materials: FxHashMap::default() };
    for &id in relations.type_of.values() {
        if !reader.types.contains_key(&id) {
            reader.types.extend(step.record(id).map(|record| (id, record)));
        }
    }
    for id in relations.materials() {
        if !reader.materials.contains_key(&id) {
            reader.materials.extend(step.record(id).and_then(material).map(|material| (id, material)));
        }
    }
    let mut products: Vec<Product> = ids.par_iter().filter_map(|&id| Some(reader.product(step.record(id)?))).collect();
    inherit(&mut products, relations);
    let mut placer = Mesher::new(step);
    let is_placed =
        |product: &&mut Product| product.kind == Kind::Door || product.kind == Kind::Marker && !product.is_represented;
    for product in products.iter_mut().filter(is_placed) {
        let has_placement = step.record(product.record).is_some_and(|record| record.get("ObjectPlacement").is_some());
        product.placement = placer.place(product.record).filter(|_| has_placement);
    }
    products
}

fn material(record: Record<'_>) -> Option<(String, Option<Structural>)> {
    let material = main_material(record)?;
    let name = material.text("Name")?;
    Some((name.into(), tables::structural(name).or_else(|| tables::structural(material.text("Category")?))))
}

impl Reader<'_> {
    fn product(&self, record: Record<'_>) -> Product {
        let of_type = self.relations.type_of.get(&record.id).and_then(|id| self.types.get(id));
        let keyword = |name: &str| {
            let mut given = [Some(&record), of_type].into_iter().flatten().filter_map(|record| record.keyword(name));
            given.find(|&word| word != "NOTDEFINED")
        };
        let class = specific_class(&record.class, of_type);
        let class = record.text("Name").and_then(|name| tables::named_class(&class, name)).unwrap_or(class);
        let treatment = tables::treatment(&class, keyword("PredefinedType"));
        let material = self.relations.material(record.id).and_then(|id| self.materials.get(&id));
        let purpose = match treatment.kind {
            Kind::Room => record.text("LongName").or(record.text("Name")).map(tables::room_use),
            Kind::Duct | Kind::Pipe => self.system(record.id),
            Kind::Marker => {
                let own = record.text("ObjectType").filter(|_| class.name() == "IfcDistributionElement");
                Some(own.map_or_else(|| spaced(class.name()), String::from))
            }
            _ => None,
        };
        Product {
            record: record.id,
            id: record.text("GlobalId").map_or_else(|| format!("#{}", record.id).into(), Id::new),
            name: name(&record),
            linked: Linked {
                class: record.class.name().into(),
                material: material.map(|(name, _)| name.clone()),
                ..Linked::default()
            },
            treatment,
            kind: treatment.kind,
            give: treatment.give,
            is_represented: record.get("Representation").is_some(),
            structural: material.and_then(|&(_, structural)| structural),
            purpose: purpose.unwrap_or_default(),
            operation: keyword("OperationType").unwrap_or_default().into(),
            placement: None,
            overall: record
                .number("OverallWidth")
                .zip(record.number("OverallHeight"))
                .map(|(w, h)| dvec2(w, h) * self.step.metres),
            stair: None,
        }
    }

    fn system(&self, product: RecordId) -> Option<String> {
        Some(self.step.record(*self.relations.system.get(&product)?)?.text("Name")?.into())
    }
}

/// IFC2x3 calls every duct and pipe an `IfcFlowSegment`, and only its type says which.
fn specific_class(class: &Class, of_type: Option<&Record<'_>>) -> Class {
    let named = of_type.and_then(|record| record.class.name().strip_suffix("Type")).map(Class::named);
    named.filter(|named| named.is_a(class.name())).unwrap_or_else(|| class.clone())
}

/// A space's `Name` is usually its number, and its `LongName` what people call it.
fn name(record: &Record<'_>) -> Option<String> {
    match (record.text("Name"), record.text("LongName")) {
        (Some(number), Some(name)) if !name.contains(number) => Some(format!("{number} {name}")),
        (number, name) => name.or(number).map(String::from),
    }
}

/// `IfcAirTerminal` becomes `air terminal`.
fn spaced(class: &str) -> String {
    let letters = class.trim_start_matches("Ifc").chars();
    let spaced =
        letters.flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase()));
    spaced.skip(1).collect()
}

/// Lets a part take after its whole: a roof's slabs are roofs, and a stair's landings do not stretch.
fn inherit(products: &mut [Product], relations: &Relations) {
    let wholes: FxHashMap<RecordId, (Id, Kind, Give)> = products
        .iter()
        .filter(|product| !matches!(product.kind, Kind::Room | Kind::Paving))
        .map(|product| (product.record, (product.id.clone(), product.kind, product.give)))
        .collect();
    for part in products {
        let Some((id, kind, give)) = relations.whole.get(&part.record).and_then(|id| wholes.get(id)) else { continue };
        part.linked.assembly = Some(id.clone());
        match (part.linked.class.as_str(), kind) {
            ("IfcSlab", Kind::Roof) | ("IfcPlate", Kind::CurtainWall) => (part.kind, part.give) = (*kind, *give),
            ("IfcBuildingElementPart", _) => (part.kind, part.give) = (*kind, *give),
            _ => {}
        }
        let is_stair = |id: &RecordId| wholes.get(id).is_some_and(|whole| matches!(whole.1, Kind::Stair | Kind::Ramp));
        part.stair = relations.wholes(part.record).find(is_stair);
        if part.stair.is_some() {
            part.give = Give::Rigid;
        }
    }
}
