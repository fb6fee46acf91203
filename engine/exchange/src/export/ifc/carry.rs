//! Copies records from a linked file of any schema into IFC4, matching attributes by name.

use rustc_hash::FxHashSet;

use super::step::{Fields, Ref, list, real, text};
use super::{CLASSIFIES, Export, GROUPS, MADE_OF, Source};
use crate::link::Joined;
use crate::lite::{Class, Record, RecordId, Slot, SlotKind, Value};
use crate::properties::implied_measure;
use crate::read::pairs;

/// Attributes that hold shapes, which are written afresh, or history, which no longer applies.
const LEFT_BEHIND: [&str; 5] =
    ["OwnerHistory", "ObjectPlacement", "Representation", "RepresentationMaps", "ShapeAspectStyle"];
/// An IFC4 attribute, and what IFC2x3 calls it.
const RENAMED: [(&str, &str); 4] = [
    ("Identification", "ItemReference"),
    ("PredefinedType", "ShapeType"),
    ("PredefinedType", "InteriorOrExteriorSpace"),
    ("NumberOfRisers", "NumberOfRiser"),
];
/// Predefined types that say what an element is, and that IFC4 has wherever IFC4x3 has them.
const LASTING: [&str; 8] =
    ["FLOOR", "ROOF", "BASESLAB", "CEILING", "FLOORING", "ROOFING", "CURTAIN_PANEL", "USERDEFINED"];

/// The IFC4 class for an element. A standard case promises a kind of shape that may no longer hold.
pub fn element_class(class: &Class) -> Class {
    let fits = |class: &Class| class.is_in_ifc4() && class.name() != "IfcProxy" && !class.name().ends_with("Case");
    class.lineage().find(fits).unwrap_or_else(|| Class::named("IfcBuildingElementProxy"))
}

fn may_have_material(class: Class) -> bool {
    ["IfcElement", "IfcElementType", "IfcDoorStyle", "IfcWindowStyle", "IfcProxy"].iter().any(|name| class.is_a(name))
        && !["IfcFeatureElementSubtraction", "IfcVirtualElement", "IfcSpaceType"].iter().any(|name| class.is_a(name))
}

impl<'a> Export<'a> {
    /// A record and all that it refers to, once.
    pub(super) fn carry(&mut self, source: Source<'a>) -> Option<Ref> {
        if let Some(&known) = self.carried.get(&source.key()) {
            return known;
        }
        let record = source.read()?;
        // A usage places layers by the element's old axes.
        if let Some(set) = ["ForLayerSet", "ForProfileSet"].iter().find_map(|name| record.one(name)) {
            return Some(source.with(set.id))
                .filter(|_| set.class.name().ends_with("Set"))
                .and_then(|set| self.carry(set));
        }
        let is_carried = record.class.is_in_ifc4() && !record.class.is_a("IfcProduct");
        is_carried.then(|| self.carry_as(source, record.class.name(), Vec::new()))?
    }

    /// A record as one of `class`, with `fields` in place of its own. `None` if that needs something it lacks.
    pub(super) fn carry_as(&mut self, source: Source<'a>, class: &str, mut fields: Fields) -> Option<Ref> {
        // This also stops records that refer to each other in a ring.
        self.carried.insert(source.key(), None);
        let record = source.read()?;
        for slot in self.shapes.step.slots(class).iter() {
            if LEFT_BEHIND.contains(&slot.name) || fields.iter().any(|(name, _)| *name == slot.name) {
                continue;
            } else if slot.name == "GlobalId" {
                fields.push(self.global_id(record.text("GlobalId"), &format!("{} #{}", source.link.id, source.record)));
                continue;
            }
            match self.attribute(source, &record, slot) {
                Some(value) => fields.push((slot.name, value)),
                None if slot.optional || slot.kind != SlotKind::Other => {}
                None => return None,
            }
        }
        repair(&record, &mut fields);
        let written = self.shapes.step.record(class, &fields);
        self.carried.insert(source.key(), Some(written));
        // IFC4 requires a time series to say where it came from.
        if record.class.is_a("IfcTimeSeries") {
            let file = self.shapes.step.shared(format!("IFCDOCUMENTREFERENCE($,$,{},$,$)", text(&source.link.id)));
            self.shapes.step.add(format_args!("IFCEXTERNALREFERENCERELATIONSHIP($,$,{file},({written}))"));
        }
        Some(written)
    }

    fn attribute(&mut self, source: Source<'a>, record: &Record<'_>, slot: &Slot) -> Option<String> {
        let mut old_names = RENAMED.iter().filter(|(new, _)| *new == slot.name);
        let value = record.get(slot.name).or_else(|| old_names.find_map(|(_, old)| record.get(old)))?;
        let may_be_new = slot.name == "PredefinedType" && source.link.model.step.is_newer_than_ifc4();
        match (slot.kind, value) {
            (SlotKind::Text, Value::Enum(word)) => Some(text(word)),
            (SlotKind::Text, Value::EntityRef(_)) => None,
            (_, Value::Enum(word)) if may_be_new && !LASTING.contains(&word.as_str()) => None,
            _ => self.value(source, value, implied_measure(slot.name), record.get("Unit").is_some()),
        }
    }

    /// Numbers are brought into the export's units, unless the record names its own.
    fn value(&mut self, source: Source<'a>, value: &Value, measure: Option<&str>, has_unit: bool) -> Option<String> {
        match value {
            Value::EntityRef(id) => self.carry(source.with(*id)).map(|carried| carried.to_string()),
            Value::String(string) => Some(text(string)),
            Value::Integer(number) => Some(number.to_string()),
            Value::Float(number) => {
                let ratio = |measure: &str| self.link_units[&source.link.id].scale(measure) / self.units.scale(measure);
                Some(number * measure.filter(|_| !has_unit).map_or(1.0, ratio)).filter(|n| n.is_finite()).map(real)
            }
            Value::Binary(hex) => Some(format!("\"{hex}\"")),
            Value::Enum(word) => Some(format!(".{}.", word.to_ascii_uppercase())),
            Value::List(items) => {
                let items: Vec<String> =
                    items.iter().filter_map(|item| self.value(source, item, measure, has_unit)).collect();
                (!items.is_empty()).then(|| list(items))
            }
            Value::Typed { name, value } => {
                Some(format!("{name}({})", self.value(source, value, Some(name), has_unit)?))
            }
            Value::Derived => Some("*".into()),
            Value::Null => None,
        }
    }

    /// An element's type, as the class that IFC4 requires for an element of `class`.
    pub(super) fn carry_type(&mut self, source: Source<'a>, class: &Class) -> Option<Ref> {
        let own = source.read()?.class;
        let instance = Class::named(own.name().trim_end_matches("Type").trim_end_matches("Style"));
        if let Some(&known) = self.carried.get(&source.key()) {
            // A type that elements of two classes share can be of only one.
            return known.filter(|known| self.typed_classes.get(known).is_none_or(|first| first == class));
        }
        let required = Class::named(&format!("{}Type", class.name()));
        let written = if own.is_in_ifc4() && own.name().ends_with("Type") && instance.is_a(class.name()) {
            self.carry_as(source, own.name(), Vec::new())?
        } else {
            let mut fields = vec![("PredefinedType", ".NOTDEFINED.".into())];
            fields.extend((!instance.is_a(class.name())).then(|| ("OperationType", ".NOTDEFINED.".into())));
            self.carry_as(source, if required.is_in_ifc4() { required.name() } else { "IfcTypeProduct" }, fields)?
        };
        self.typed_classes.insert(written, class.clone());
        Some(written)
    }

    /// The materials, classifications, systems and zones of whatever has been carried from a link,
    /// and the properties of what is not an element.
    pub(super) fn carry_associations(&mut self, link: &'a Joined) {
        let step = &link.model.step;
        let source = |record: RecordId| Source { link, record };
        for relation in [GROUPS, MADE_OF, CLASSIFIES] {
            let mut seen = FxHashSet::default();
            for (object, one) in pairs(step, relation.0, relation.2, relation.1) {
                if let Some(&Some(written)) = self.carried.get(&source(object).key())
                    && (relation != MADE_OF
                        || step.class_of(object).is_some_and(may_have_material) && seen.insert(object))
                    && let Some(one) = self.carry(source(one))
                {
                    self.relate(relation, one, written);
                }
            }
        }
        for class in ["IfcProject", "IfcSite", "IfcBuilding", "IfcBuildingStorey", "IfcGroup"] {
            for record in step.ids(class) {
                if let Some(&Some(written)) = self.carried.get(&source(record).key()) {
                    self.carry_sets(source(record), written, &|_| true);
                }
            }
        }
    }
}

/// Meets the rules that IFC4 adds.
fn repair(record: &Record<'_>, fields: &mut Fields) {
    let says = |name: &str, value: &str| fields.iter().any(|field| field.0 == name && field.1 == value);
    let is_named =
        ["IfcTypeObject", "IfcPropertySet", "IfcBuildingElementProxy"].iter().any(|class| record.class.is_a(class));
    let label = text(record.text("Name").unwrap_or(record.class.name()));
    if says("PredefinedType", ".USERDEFINED.") {
        fields.extend([("ObjectType", label.clone()), ("ElementType", label.clone())]);
    }
    if is_named {
        fields.push(("Name", label));
    }
}
