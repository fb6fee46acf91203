//! How far the checks can see an edit while lines are left out.

use modeller_language::Document;
use modeller_model::{Axis, Code, Finding, Id};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use crate::Report;

/// What an edit did to the text. The default says nothing, and suits a building with no faulty line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Touched {
    lines: Vec<Line>,
    /// Derived ids hold the names of grid lines, so they may then have changed too.
    pub(crate) renames_grid: bool,
}

/// A line that was added, altered or removed.
#[derive(Clone, Debug, PartialEq)]
struct Line {
    id: Id,
    before: Said,
    after: Said,
}

#[derive(Clone, Debug, PartialEq)]
enum Said {
    Nothing,
    Unreadable,
    Object(Map<String, Value>),
}

impl Touched {
    pub fn between(before: &Document, after: &Document) -> Self {
        let said = |document: &Document, id: &Id| match document.line_of(id) {
            None => Said::Nothing,
            Some(_) => document.declared(id).map_or(Said::Unreadable, Said::Object),
        };
        let line = |id: Id| Line { before: said(before, &id), after: said(after, &id), id };
        let is_renamed = |axis: Axis| {
            let [old, new] = [before, after].map(|document| document.grid().lines(axis).iter().map(|line| &line.name));
            old.ne(new)
        };
        Self {
            lines: after.changed_since(before).into_iter().map(line).collect(),
            renames_grid: Axis::BOTH.into_iter().any(is_renamed),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    /// The comparison is all that there is to say.
    Clear,
    /// It repaired or removed left-out lines and did nothing else.
    PureRepair,
    /// It changed something whose effect on the left-out lines is unknown.
    Blind,
}

impl Sight {
    pub fn of(before: &Report, after: &Report, touched: &Touched, resolved: &[&Finding]) -> Self {
        if before.left_out.is_empty() || touched.lines.is_empty() {
            return Self::Clear;
        }
        let was_out: FxHashSet<&Id> = before.left_out.iter().collect();
        let is_out: FxHashSet<&Id> = after.left_out.iter().collect();
        let mut cured: FxHashMap<&Id, Vec<&Finding>> = FxHashMap::default();
        resolved.iter().for_each(|&finding| cured.entry(&finding.entity).or_default().push(finding));
        let mends = |old: &Line, new: &Line| {
            let faults = cured.get(&old.id).map_or(&[][..], Vec::as_slice);
            was_out.contains(&old.id) && !faults.is_empty() && only_mends(&old.before, &new.after, faults)
        };
        // A line with no id of its own is repaired by removing it and adding its replacement.
        let mut removed: Vec<&Line> = touched.lines.iter().filter(|line| line.after == Said::Nothing).collect();
        let mut others = removed.iter().filter(|line| !was_out.contains(&line.id)).count();
        // What is rewritten and then sound needs no blind eye, so it can be judged as usual.
        let mut rewritten = 0;
        for line in touched.lines.iter().filter(|line| line.after != Said::Nothing) {
            if line.before == Said::Nothing {
                match removed.iter().position(|old| mends(old, line)) {
                    Some(place) => drop(removed.remove(place)),
                    None => others += 1,
                }
            } else if !mends(line, line) {
                let is_now_sound = was_out.contains(&line.id) && !is_out.contains(&line.id);
                *(if is_now_sound { &mut rewritten } else { &mut others }) += 1;
            }
        }
        let touched: FxHashSet<&Id> = touched.lines.iter().map(|line| &line.id).collect();
        let spoils = is_out.iter().any(|id| !was_out.contains(id) && !touched.contains(id));
        // Declaring what a line refers to repairs that line without touching it.
        let supplied = resolved.iter().filter(|f| f.code == Code::UnknownReference && !touched.contains(&f.entity));
        if others + rewritten == 0 && !spoils {
            Self::PureRepair
        } else if is_out.is_empty() || others <= supplied.count() {
            Self::Clear
        } else {
            Self::Blind
        }
    }
}

/// Whether a line keeps every field that was not at fault, and gains no more than one for each fault.
fn only_mends(old: &Said, new: &Said, faults: &[&Finding]) -> bool {
    let (Said::Object(old), Said::Object(new)) = (old, new) else { return *old == Said::Unreadable };
    let is_at_fault = |key: &str| {
        faults.iter().any(|fault| match fault.code {
            Code::LinkChanged => matches!(key, "file" | "hash"),
            Code::UnknownEntity => key == "t",
            _ => fault.field.as_deref() == Some(key),
        })
    };
    let gained = new.keys().filter(|&key| key != "id" && !old.contains_key(key)).count();
    let is_kept = |(key, value): (&String, &Value)| {
        key == "id" || is_at_fault(key) || new.get(key).is_some_and(|now| are_alike(value, now))
    };
    gained <= faults.len() && old.iter().all(is_kept)
}

/// Equal, except that `3` is `3.0`.
fn are_alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| are_alike(a, b)))
        }
        _ => a == b,
    }
}
