//! Who contains, types, hosts and is part of whom.

use rustc_hash::FxHashMap;

use crate::lite::{Record, RecordId, Step};

type Map = FxHashMap<RecordId, RecordId>;

/// No real chain of parts and containers is this deep; one that goes round in a ring stops here.
const DEEPEST: usize = 32;

pub struct Relations {
    /// From a part to its whole.
    pub whole: Map,
    container: Map,
    pub type_of: Map,
    material: Map,
    /// From an opening to what it is cut in.
    pub host: Map,
    /// From a door or window to its opening.
    pub opening: Map,
    pub system: Map,
}

impl Relations {
    pub fn read(step: &Step) -> Self {
        let map = |class: &str, from: &str, to: &str| -> Map { pairs(step, class, from, to).collect() };
        let mut system = map("IfcRelAssignsToGroup", "RelatedObjects", "RelatingGroup");
        let systems = step.ids("IfcSystem");
        system.retain(|_, group| systems.binary_search(group).is_ok());
        Self {
            whole: map("IfcRelAggregates", "RelatedObjects", "RelatingObject"),
            container: map("IfcRelContainedInSpatialStructure", "RelatedElements", "RelatingStructure"),
            type_of: map("IfcRelDefinesByType", "RelatedObjects", "RelatingType"),
            material: map("IfcRelAssociatesMaterial", "RelatedObjects", "RelatingMaterial"),
            host: map("IfcRelVoidsElement", "RelatedOpeningElement", "RelatingBuildingElement"),
            opening: map("IfcRelFillsElement", "RelatedBuildingElement", "RelatingOpeningElement"),
            system,
        }
    }

    /// A product, then whatever holds it, and so on up to the project.
    pub fn holders(&self, product: RecordId) -> impl Iterator<Item = RecordId> {
        let maps = [&self.container, &self.whole, &self.opening, &self.host];
        let holder = move |id: &RecordId| maps.iter().find_map(|map| map.get(id)).copied();
        std::iter::successors(Some(product), holder).take(DEEPEST)
    }

    /// The wholes that a product is part of, the nearest first.
    pub fn wholes(&self, product: RecordId) -> impl Iterator<Item = RecordId> {
        std::iter::successors(Some(product), |id| self.whole.get(id).copied()).skip(1).take(DEEPEST)
    }

    /// A product's own material or set of materials, else its type's.
    pub fn material(&self, product: RecordId) -> Option<RecordId> {
        self.own_material(product).or_else(|| self.own_material(*self.type_of.get(&product)?))
    }

    pub fn own_material(&self, object: RecordId) -> Option<RecordId> {
        self.material.get(&object).copied()
    }

    pub fn materials(&self) -> impl Iterator<Item = RecordId> {
        self.material.values().copied()
    }
}

/// Each pair of records that the relationships of one class join.
pub fn pairs<'a>(
    step: &'a Step,
    class: &str,
    from: &'a str,
    to: &'a str,
) -> impl Iterator<Item = (RecordId, RecordId)> + use<'a> {
    step.all(class).flat_map(move |relation| itertools::iproduct!(relation.references(from), relation.references(to)))
}

/// The material that most of a thing is made of: the thickest layer, else the first.
pub fn main_material(mut record: Record<'_>) -> Option<Record<'_>> {
    const HOLDERS: [&str; 7] = [
        "ForLayerSet",
        "ForProfileSet",
        "MaterialLayers",
        "MaterialProfiles",
        "MaterialConstituents",
        "Materials",
        "Material",
    ];
    for _ in 0..DEEPEST {
        if record.class.name() == "IfcMaterial" {
            return Some(record);
        }
        let thinness = |layer: &Record<'_>| -layer.number("LayerThickness").unwrap_or(0.0);
        let held = HOLDERS.iter().flat_map(|name| record.many(name));
        record = held.min_by(|a, b| thinness(a).total_cmp(&thinness(b)))?;
    }
    None
}
