//! Findings on their way out: one for each cause, with its repair.

use modeller_language::Document;
use modeller_model::{Finding, Fix};
use rustc_hash::FxHashMap;
use serde_json::Value;

/// A finding on one storey.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub finding: Box<Finding>,
    /// The changes to its entity that together cure it.
    pub repairs: Vec<Repair>,
}

/// A new value for a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    pub field: &'static str,
    /// The place in the field's list, if only one item changes.
    pub item: Option<usize>,
    pub value: Value,
}

impl Repair {
    pub fn set(field: &'static str, value: impl Into<Value>) -> Self {
        Self { field, item: None, value: value.into() }
    }
}

impl From<Finding> for Fault {
    fn from(finding: Finding) -> Self {
        Self { finding: Box::new(finding), repairs: Vec::new() }
    }
}

/// One located finding for each fault, however often its line repeats it. The faults come with
/// their storeys, in order.
pub fn findings<'a>(document: &Document, faults: impl Iterator<Item = (usize, &'a Fault)>) -> Vec<Finding> {
    let mut causes: Vec<Vec<(usize, &Fault)>> = Vec::new();
    let mut known = FxHashMap::default();
    for (storey, fault) in faults {
        let finding = &fault.finding;
        let cause =
            *known.entry((finding.code, &finding.ids, &finding.field, &finding.instance)).or_insert(causes.len());
        if cause == causes.len() {
            causes.push(Vec::new());
        }
        causes[cause].push((storey, fault));
    }
    causes.iter().map(|repeats| finding(document, repeats)).collect()
}

fn finding(document: &Document, repeats: &[(usize, &Fault)]) -> Finding {
    let faults = repeats.iter().map(|repeat| repeat.1);
    let worst = faults
        .clone()
        .fold(repeats[0].1, |worst, other| if other.finding.excess > worst.finding.excess { other } else { worst });
    let mut finding = (*worst.finding).clone();
    // Spreading to another storey makes a fault deeper.
    finding.excess = faults.map(|fault| fault.finding.excess).sum();
    let storeys = repeats.chunk_by(|a, b| a.0 == b.0).count();
    if storeys > 1 {
        finding.message += &format!(" (on {storeys} storeys)");
    }
    finding.fix = fix(document, &finding.entity, &worst.repairs).or(finding.fix);
    document.locate(&mut finding);
    finding
}

fn fix(document: &Document, entity: &str, repairs: &[Repair]) -> Option<Fix> {
    let value = |repair: &Repair| {
        let Some(item) = repair.item else { return Some(repair.value.clone()) };
        let mut list = document.declared(entity)?.remove(repair.field)?;
        *list.get_mut(item)? = repair.value.clone();
        Some(list)
    };
    let (first, rest) = repairs.split_first()?;
    let mut fix = document.fix_field(entity, first.field, value(first)?)?;
    for repair in rest {
        fix.put.first_mut()?.as_object_mut()?.insert(repair.field.into(), value(repair)?);
    }
    Some(fix)
}
