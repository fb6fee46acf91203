use std::sync::Arc;

use ifc_lite_core::{
    EntityDecoder, EntityIndex, EntityScanner, ProjectUnits, SchemaVersion, declared_schema_bounded, parse_entity,
    resolve_unit_by_ref,
};

use rustc_hash::FxHashMap;

use super::{Class, Value};
use crate::{Bytes, Error};

/// The number after `#`.
pub type RecordId = u32;

/// An IFC file's text, with an index of its records. A record is parsed when it is asked for.
pub struct Step {
    bytes: Bytes,
    index: Arc<EntityIndex>,
    classes: Vec<(Class, Vec<RecordId>)>,
    schema: SchemaVersion,
    project: RecordId,
    /// In one of the file's length units.
    pub metres: f64,
    /// In one of its units of angle.
    pub(super) radians: f64,
}

impl Step {
    pub fn scan(bytes: Bytes) -> Result<Self, Error> {
        let schema = schema_of(&bytes)?;
        let mut index = EntityIndex::with_capacity_and_hasher(bytes.len() / 64, Default::default());
        let mut by_keyword: FxHashMap<&str, Vec<RecordId>> = FxHashMap::default();
        let mut scanner = EntityScanner::new(bytes.as_slice());
        let line_at = |offset: usize| 1 + memchr::memchr_iter(b'\n', &bytes[..offset]).count();
        while let Some((id, keyword, start, end)) = scanner.next_entity() {
            match index.insert(id, (start, end)) {
                None => by_keyword.entry(keyword).or_default().push(id),
                Some((from, to)) if bytes[from..to] == bytes[start..end] => {}
                Some(_) => return Err(Error::Damaged(format!("line {} defines #{id} a second time", line_at(start)))),
            }
        }
        if let Some(at) = scanner.malformed_record_start().or(scanner.skipped_oversized_id_starts().first().copied()) {
            return Err(Error::Damaged(format!("the record on line {} cannot be read", line_at(at))));
        }
        let classes = by_keyword.into_iter().map(|(keyword, ids)| (Class::named(keyword), ids)).collect();
        let mut step = Self { bytes, index: Arc::new(index), classes, schema, project: 0, metres: 1.0, radians: 1.0 };
        step.project = *step.ids("IfcProject").first().ok_or(Error::Damaged("it has no IfcProject".into()))?;
        (step.metres, step.radians) = super::mesher::scales(&step.bytes, step.project, &mut step.decoder())?;
        Ok(step)
    }

    /// Of a class and its subtypes, in increasing order.
    pub fn ids(&self, class: &str) -> Vec<RecordId> {
        let groups = self.classes.iter().filter(|(found, _)| found.is_a(class));
        let mut ids: Vec<RecordId> = groups.flat_map(|(_, ids)| ids).copied().collect();
        ids.sort_unstable();
        ids
    }

    /// Of every element, in increasing order. An `IfcProxy` stands for one, though the schema sets it apart.
    pub fn elements(&self) -> Vec<RecordId> {
        itertools::merge(self.ids("IfcElement"), self.ids("IfcProxy")).collect()
    }

    pub fn all(&self, class: &str) -> impl Iterator<Item = Record<'_>> + use<'_> {
        self.ids(class).into_iter().filter_map(|id| self.record(id))
    }

    /// `None` if it is missing or cannot be parsed.
    pub fn record(&self, id: RecordId) -> Option<Record<'_>> {
        let &(start, end) = self.index.get(&id)?;
        let (_, class, tokens) = parse_entity(&self.bytes[start..end]).ok()?;
        let names = self.schema.attribute_names(class.as_str()).unwrap_or_else(|| class.attribute_names());
        let values = tokens.iter().map(Value::from_token).collect();
        Some(Record { step: self, id, class: Class(class), names, values })
    }

    /// A record's class, without parsing the rest of it.
    pub fn class_of(&self, id: RecordId) -> Option<Class> {
        let &(start, end) = self.index.get(&id)?;
        let keyword = self.bytes[start..end].split(|&byte| byte == b'=' || byte == b'(').nth(1)?.trim_ascii();
        match keyword.iter().all(u8::is_ascii_alphanumeric) {
            true => str::from_utf8(keyword).ok().map(Class::named),
            false => Some(self.record(id)?.class),
        }
    }

    pub fn project(&self) -> Option<Record<'_>> {
        self.record(self.project)
    }

    /// Whether it may use keywords that IFC4 lacks.
    pub fn is_newer_than_ifc4(&self) -> bool {
        !matches!(self.schema, SchemaVersion::Ifc2x3 | SchemaVersion::Ifc4)
    }

    pub fn units(&self) -> Units {
        Units(ProjectUnits::resolve(&mut self.decoder(), self.project))
    }

    pub(super) fn decoder(&self) -> EntityDecoder<'_> {
        EntityDecoder::with_arc_index(self.bytes.as_slice(), self.index.clone())
    }
}

fn schema_of(bytes: &[u8]) -> Result<SchemaVersion, Error> {
    let label = declared_schema_bounded(bytes).ok_or(Error::Damaged("its header names no schema".into()))?;
    let families = [("IFC2X", SchemaVersion::Ifc2x3), ("IFC4X3", SchemaVersion::Ifc4x3), ("IFC4", SchemaVersion::Ifc4)];
    let family = families.into_iter().find(|(start, _)| label.to_ascii_uppercase().starts_with(start));
    SchemaVersion::from_file_schema(&label).or(family.map(|(_, schema)| schema)).ok_or(Error::Schema(label))
}

/// One parsed record. Attributes go by their schema names, and one that it lacks reads as absent.
pub struct Record<'a> {
    step: &'a Step,
    pub id: RecordId,
    pub class: Class,
    names: &'static [&'static str],
    values: Vec<Value>,
}

impl<'a> Record<'a> {
    /// Each attribute's name and value.
    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.names.iter().copied().zip(&self.values)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.attributes()
            .find(|(found, _)| *found == name)
            .map(|(_, value)| value)
            .filter(|v| !matches!(v, Value::Null))
    }

    /// Trimmed, and `None` if that leaves nothing.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_string().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn keyword(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_enum()
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_float().filter(|number| number.is_finite())
    }

    pub fn numbers(&self, name: &str) -> Vec<f64> {
        let list = self.get(name).and_then(Value::as_list).unwrap_or_default();
        list.iter().filter_map(Value::as_float).collect()
    }

    /// What an attribute refers to, be it one record or a list.
    pub fn references(&self, name: &str) -> Vec<RecordId> {
        self.get(name).map(references).unwrap_or_default()
    }

    /// How many SI units it stands for, if it is a unit.
    pub fn unit_scale(&self) -> Option<f64> {
        resolve_unit_by_ref(&mut self.step.decoder(), self.id).map(|(_, unit, _)| unit.si_scale)
    }

    pub fn one(&self, name: &str) -> Option<Record<'a>> {
        self.step.record(self.get(name)?.as_entity_ref()?)
    }

    pub fn many(&self, name: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let step = self.step;
        self.references(name).into_iter().filter_map(move |id| step.record(id))
    }
}

fn references(value: &Value) -> Vec<RecordId> {
    match value.unwrap_typed() {
        Value::List(items) => items.iter().filter_map(Value::as_entity_ref).collect(),
        single => single.as_entity_ref().into_iter().collect(),
    }
}

/// The units that a file's values are in.
#[derive(Default)]
pub struct Units(ProjectUnits);

impl Units {
    /// How many SI units a 1 of a measure such as `IfcAreaMeasure` stands for.
    pub fn scale(&self, measure: &str) -> f64 {
        self.0.unit_for_measure(measure).map_or(1.0, |unit| unit.si_scale)
    }
}
