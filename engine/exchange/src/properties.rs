//! Property sets, read only when they are asked for.

use modeller_model::rounded;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::Linker;
use crate::link::Family;
use crate::lite::{Record, RecordId, Units, Value};
use crate::read::{Model, pairs};

/// How deep properties may be nested in each other.
const DEEPEST: usize = 8;

/// A named group of an element's properties or quantities, as its file has them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PropertySet {
    pub name: String,
    /// Lengths, areas and volumes are in metres.
    pub properties: Vec<(String, Json)>,
}

impl Linker {
    /// The property sets of a linked element and of its type. The element's own values win.
    pub fn properties(&self, id: &str) -> Vec<PropertySet> {
        let mut items = self.families.iter().flat_map(Family::items);
        let Some((link, item, _)) = items.find(|(_, item, _)| item.element.id == id) else { return Vec::new() };
        let (model, record) = (&*link.model, item.origin.1);
        let of_type = model.relations.type_of.get(&record).and_then(|&id| model.step.record(id));
        let inherited = of_type.iter().flat_map(|record| record.references("HasPropertySets"));
        let units = model.step.units();
        let mut sets: Vec<PropertySet> = Vec::new();
        for record in inherited.chain(model.sets_of(record).iter().copied()).filter_map(|id| model.step.record(id)) {
            let name = record.text("Name").unwrap_or(record.class.name());
            let mut properties = Vec::new();
            gather(&record, "", &units, &mut properties);
            match sets.iter_mut().find(|set| set.name == name) {
                Some(set) => {
                    set.properties.retain(|(old, _)| properties.iter().all(|(new, _)| new != old));
                    set.properties.extend(properties);
                }
                None => sets.extend((!properties.is_empty()).then(|| PropertySet { name: name.into(), properties })),
            }
        }
        sets
    }
}

impl Model {
    /// An object's own property and quantity sets.
    pub fn sets_of(&self, object: RecordId) -> &[RecordId] {
        let index = self.property_sets.get_or_init(|| {
            let mut index: FxHashMap<RecordId, Vec<RecordId>> = FxHashMap::default();
            for (object, set) in
                pairs(&self.step, "IfcRelDefinesByProperties", "RelatedObjects", "RelatingPropertyDefinition")
            {
                index.entry(object).or_default().push(set);
            }
            index
        });
        index.get(&object).map_or(&[], Vec::as_slice)
    }
}

/// The measure of an attribute whose value does not state one.
pub fn implied_measure(attribute: &str) -> Option<&'static str> {
    const LENGTHS: [&str; 4] = ["Thickness", "Depth", "Width", "Height"];
    match attribute {
        "AreaValue" => Some("IfcAreaMeasure"),
        "VolumeValue" => Some("IfcVolumeMeasure"),
        "WeightValue" => Some("IfcMassMeasure"),
        "LengthValue" | "TreadLength" | "LiningOffset" | "ThresholdOffset" => Some("IfcLengthMeasure"),
        "PanelWidth" => None,
        _ => LENGTHS.iter().any(|end| attribute.ends_with(end)).then_some("IfcLengthMeasure"),
    }
}

fn gather(set: &Record<'_>, prefix: &str, units: &Units, into: &mut Vec<(String, Json)>) {
    const LISTS: [&str; 3] = ["HasProperties", "Quantities", "HasQuantities"];
    for property in LISTS.iter().flat_map(|list| set.many(list)) {
        let name = format!("{prefix}{}", property.text("Name").unwrap_or_default());
        if LISTS.iter().any(|list| property.get(list).is_some()) {
            if name.matches('.').count() < DEEPEST {
                gather(&property, &format!("{name}."), units, into);
            }
            continue;
        }
        let own_unit = property.one("Unit").and_then(|unit| unit.unit_scale());
        let is_value = |(field, value): &(&str, &Value)| field.contains("Value") && !matches!(value, Value::Null);
        let mut values: Vec<Json> = property
            .attributes()
            .filter(is_value)
            .map(|(field, value)| plain(value, implied_measure(field), own_unit, units))
            .collect();
        into.push((name, if values.len() > 1 { values.into() } else { values.pop().unwrap_or_default() }));
    }
}

fn plain(value: &Value, measure: Option<&str>, own_unit: Option<f64>, units: &Units) -> Json {
    match value {
        Value::Typed { name, value } => plain(value, Some(name), own_unit, units),
        Value::List(items) => items.iter().map(|item| plain(item, measure, own_unit, units)).collect(),
        Value::String(text) => text.as_str().into(),
        Value::Enum(word) => value.as_bool().map_or_else(|| word.as_str().into(), Json::from),
        Value::Integer(number) if measure.is_none_or(|measure| !is_size(measure)) => json!(number),
        Value::Float(_) | Value::Integer(_) => {
            let scale = measure.filter(|measure| is_size(measure)).map(|m| own_unit.unwrap_or_else(|| units.scale(m)));
            let number = value.as_float().unwrap_or_default();
            json!(scale.map_or(number, |scale| rounded(number * scale)))
        }
        _ => Json::Null,
    }
}

fn is_size(measure: &str) -> bool {
    let measure = measure.to_ascii_uppercase();
    ["LENGTHMEASURE", "IFCAREAMEASURE", "IFCVOLUMEMEASURE"].iter().any(|end| measure.ends_with(end))
        && !measure.contains("PER")
}
