//! Writes IFC4.
//!
//! Shapes are written afresh from the building. Everything else that a linked file says about its
//! elements is carried over record by record.

mod carry;
mod elements;
mod facts;
mod shape;
mod site;
mod step;
mod sweep;

use std::collections::BTreeMap;

use modeller_model::{Building, Id};
use rustc_hash::{FxHashMap, FxHashSet};
use shape::Shapes;
pub use step::is_own_export;
use step::{Fields, Ref, list, text};

use crate::Linker;
use crate::link::Joined;
use crate::lite::{self, RecordId, Units};

/// A record in a linked file.
#[derive(Clone, Copy)]
struct Source<'a> {
    link: &'a Joined,
    record: RecordId,
}

impl<'a> Source<'a> {
    fn key(self) -> (&'a Id, RecordId) {
        (&self.link.id, self.record)
    }

    fn with(self, record: RecordId) -> Self {
        Self { record, ..self }
    }

    fn read(self) -> Option<lite::Record<'a>> {
        self.link.model.step.record(self.record)
    }
}

/// A relationship of many objects to one: its class, and the attributes that hold the one and the many.
type Relation = (&'static str, &'static str, &'static str);

const AGGREGATES: Relation = ("IfcRelAggregates", "RelatingObject", "RelatedObjects");
const CONTAINS: Relation = ("IfcRelContainedInSpatialStructure", "RelatingStructure", "RelatedElements");
const DEFINES: Relation = ("IfcRelDefinesByProperties", "RelatingPropertyDefinition", "RelatedObjects");
const TYPES: Relation = ("IfcRelDefinesByType", "RelatingType", "RelatedObjects");
const MADE_OF: Relation = ("IfcRelAssociatesMaterial", "RelatingMaterial", "RelatedObjects");
const CLASSIFIES: Relation = ("IfcRelAssociatesClassification", "RelatingClassification", "RelatedObjects");
const GROUPS: Relation = ("IfcRelAssignsToGroup", "RelatingGroup", "RelatedObjects");

struct Export<'a> {
    building: &'a Building,
    linker: &'a Linker,
    shapes: Shapes,
    /// Those of the first link, else SI.
    units: Units,
    link_units: FxHashMap<&'a Id, Units>,
    global_ids: FxHashSet<String>,
    /// What each linked record has become; `None` if IFC4 cannot hold it.
    carried: FxHashMap<(&'a Id, RecordId), Option<Ref>>,
    /// The class of the elements that each carried type is for.
    typed_classes: FxHashMap<Ref, lite::Class>,
    relations: BTreeMap<(Ref, Relation), Vec<Ref>>,
}

impl Linker {
    /// The building as IFC4. It must be the one that [`Self::link`] last returned.
    pub fn export_ifc(&self, building: &Building) -> Vec<u8> {
        let first = self.joined().next().map(|first| &first.model.step);
        let mut export = Export {
            building,
            linker: self,
            shapes: Shapes::new(first.map_or(1.0, |step| step.metres)),
            units: first.map(|step| step.units()).unwrap_or_default(),
            link_units: self.joined().map(|link| (&link.id, link.model.step.units())).collect(),
            global_ids: FxHashSet::default(),
            carried: FxHashMap::default(),
            typed_classes: FxHashMap::default(),
            relations: BTreeMap::new(),
        };
        let site = export.site();
        export.elements(&site);
        self.joined().for_each(|link| export.carry_associations(link));
        export.write_relations();
        export.shapes.step.finish(&building.project.name)
    }
}

impl Export<'_> {
    /// `wanted` if that is a sound GlobalId and is free, else one that depends only on `name`.
    fn global_id(&mut self, wanted: Option<&str>, name: &str) -> (&'static str, String) {
        let derived = (0..).map(|n| lite::global_id(super::fingerprint(self.building, &format!("{name} {n}"))));
        let mut choices = wanted.filter(|id| lite::is_valid_global_id(id)).map(String::from).into_iter().chain(derived);
        ("GlobalId", text(&choices.find(|id| self.global_ids.insert(id.clone())).expect("the choices never end")))
    }

    /// A record with a GlobalId that depends only on its class and `name`.
    fn rooted(&mut self, class: &str, name: &str, mut fields: Fields) -> Ref {
        fields.push(self.global_id(None, &format!("{class} {name}")));
        self.shapes.step.record(class, &fields)
    }

    fn relate(&mut self, relation: Relation, one: Ref, object: Ref) {
        self.relations.entry((one, relation)).or_default().push(object);
    }

    fn write_relations(&mut self) {
        for ((one, (class, relating, related)), mut objects) in std::mem::take(&mut self.relations) {
            objects.sort_unstable();
            objects.dedup();
            self.rooted(class, &one.to_string(), vec![(relating, one.to_string()), (related, list(objects))]);
        }
    }
}
