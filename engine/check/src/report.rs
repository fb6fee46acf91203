//! What the checks have to say about one building.

use std::collections::BTreeMap;

use modeller_language::Document;
use modeller_model::{Building, Code, Finding, Id};
use rustc_hash::FxHashMap;

use crate::Discipline;
use crate::repair::Repair;
use crate::words::counted;

/// Every finding, and what was not looked at. A pass never means safe.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The building's own and the checks', by code (blocking first) and then in building order.
    pub findings: Vec<Finding>,
    /// What this run had to skip, then what is never checked; a sentence each.
    pub not_checked: Vec<String>,
    /// The entities that the checks were blind to.
    pub left_out: Vec<Id>,
    /// By the code and ids of their findings. They become fixes once there is a text to change.
    pub(crate) repairs: FxHashMap<(Code, Vec<Id>), Repair>,
}

impl Report {
    /// Whether nothing blocks.
    pub fn ok(&self) -> bool {
        !self.findings.iter().any(Finding::is_blocking)
    }

    /// How many findings each code has, for the codes that have any.
    pub fn counts(&self) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for run in self.findings.chunk_by(|a, b| a.code == b.code) {
            *counts.entry(run[0].code.name()).or_default() += run.len();
        }
        counts
    }

    /// Gives each finding its line in the building's text, and a `fix` where the checks know one.
    pub fn locate(&mut self, document: &Document) {
        for finding in &mut self.findings {
            document.locate(finding);
            if finding.fix.is_none() && !self.repairs.is_empty() {
                let repair = self.repairs.get(&(finding.code, finding.ids.clone()));
                finding.fix = repair.and_then(|repair| repair.fix(document, &finding.entity));
            }
        }
    }

    /// The findings that touch an element of one of `disciplines`, and those that name no element.
    pub fn only(&self, building: &Building, disciplines: &[Discipline]) -> Self {
        let of: FxHashMap<&Id, Discipline> =
            building.elements().map(|element| (&element.id, Discipline::of(element))).collect();
        let is_wanted = |finding: &Finding| {
            let mut concerned = finding.ids.iter().filter_map(|id| of.get(id)).peekable();
            concerned.peek().is_none() || concerned.any(|discipline| disciplines.contains(discipline))
        };
        let mut report = self.clone();
        report.findings.retain(is_wanted);
        let hidden = self.findings.len() - report.findings.len();
        if hidden > 0 {
            report
                .not_checked
                .insert(0, format!("{} of other disciplines, not shown.", counted(hidden, "finding", "findings")));
        }
        report
    }
}
