//! Findings that keep coming back, which means that two requirements are in conflict.

use std::collections::BTreeMap;

use itertools::Itertools;
use modeller_model::{Code, Finding, Id};

/// A finding, whatever its line and its measurements.
type Identity = (Code, Vec<Id>, Option<Id>, Id);

#[derive(Default)]
pub(crate) struct Relapses {
    /// With their messages.
    standing: BTreeMap<Identity, String>,
    /// Those that have been fixed once, each with what it was traded for.
    fixed: BTreeMap<Identity, Option<String>>,
}

/// Slips of the pen. They are no requirement, and they hide the findings of the lines that they spoil.
fn is_slip(finding: &Finding) -> bool {
    use Code::*;
    let slips = [Syntax, UnknownEntity, UnknownField, MissingField, BadValue, TooLarge, DuplicateId, UnknownReference];
    slips.contains(&finding.code)
}

fn identity(finding: &Finding) -> Identity {
    // A building off its lot is one fault, whichever elements are over the line.
    let ids = finding.ids.iter().filter(|_| finding.code != Code::OutsideSite).cloned().sorted();
    (finding.code, ids.collect(), finding.field.clone(), finding.instance.clone())
}

impl Relapses {
    /// Takes each revision's blocking findings, and the entities that it changed. Once a finding has
    /// been fixed for the second time, says what conflicts.
    pub fn observe(&mut self, blocking: &[&Finding], changed: &[Id]) -> Option<String> {
        if blocking.iter().any(|finding| is_slip(finding)) {
            return None;
        }
        let now: BTreeMap<_, _> = blocking.iter().map(|finding| (identity(finding), finding.message.clone())).collect();
        let before = std::mem::replace(&mut self.standing, now);
        let gone: Vec<_> = before.iter().filter(|(identity, _)| !self.standing.contains_key(identity)).collect();
        let come: Vec<_> = self.standing.iter().filter(|(identity, _)| !before.contains_key(identity)).collect();
        let quoted = |other: Option<&(&Identity, &String)>| other.map(|(_, message)| format!("curing “{message}”"));
        for (identity, _) in &come {
            if let Some(rival) = self.fixed.get_mut(identity) {
                let change =
                    || format!("what is wanted of {}", changed.iter().take(3).map(|id| format!("`{id}`")).join(", "));
                *rival = quoted(gone.first()).or(rival.take()).or_else(|| Some(change()));
            }
        }
        for (identity, message) in gone {
            if let Some(Some(rival)) = self.fixed.insert(identity.clone(), quoted(come.first())) {
                return Some(format!(
                    "“{message}” was fixed, came back and was fixed again: it conflicts with {rival}"
                ));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_word(revisions: &[&[(Code, &str)]]) -> Option<String> {
        let mut relapses = Relapses::default();
        revisions.iter().find_map(|faults| {
            let findings: Vec<_> = faults.iter().map(|&(code, id)| Finding::new(code, &id.into(), id, "")).collect();
            relapses.observe(&findings.iter().collect::<Vec<_>>(), &["hall".into()])
        })
    }

    const STAIR: (Code, &str) = (Code::StairDoesNotFit, "stair");
    const DOOR: (Code, &str) = (Code::OpeningOutsideWall, "door");
    const TYPO: (Code, &str) = (Code::UnknownField, "window");

    #[test]
    fn two_findings_that_trade_places_are_both_named() {
        assert_eq!(last_word(&[&[STAIR], &[DOOR], &[STAIR]]), None);
        let conflict = last_word(&[&[STAIR], &[DOOR], &[STAIR], &[]]).unwrap();
        assert_eq!(conflict, "“stair” was fixed, came back and was fixed again: it conflicts with curing “door”");
    }

    #[test]
    fn with_no_rival_the_change_that_brought_it_back_is_named() {
        assert!(last_word(&[&[STAIR], &[], &[STAIR], &[]]).unwrap().ends_with("what is wanted of `hall`"));
    }

    #[test]
    fn a_slip_neither_relapses_nor_counts_as_a_fix() {
        assert_eq!(last_word(&[&[TYPO], &[], &[TYPO], &[]]), None);
        assert_eq!(last_word(&[&[STAIR], &[TYPO], &[STAIR], &[]]), None);
    }
}
