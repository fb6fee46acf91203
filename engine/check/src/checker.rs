//! Runs the rules over what has changed, and gathers a report.

use std::sync::Arc;

use modeller_model::{Building, Code, Finding, Id, Storey};
use modeller_walk::{Travel, Walker};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::judged::{Change, Disturbance, Judged};
use crate::overlap::Surveyor;
use crate::rules::clash::Causes;
use crate::rules::{outside_site, span, travel, unreachable};
use crate::scene::{Level, Setting, World};
use crate::{Report, not_checked};

/// Checks buildings, and is quick at one that shares elements or shapes with the last.
#[derive(Default)]
pub struct Checker {
    storeys: Storeys,
    walker: Walker,
}

#[derive(Default)]
struct Storeys {
    /// By storey. They hold for `setting` only.
    last: FxHashMap<Id, Arc<Judged>>,
    setting: Setting,
    surveyor: Surveyor,
}

impl Checker {
    /// The same report as a new checker would give, at any number of threads.
    pub fn check(&mut self, building: &Building) -> Report {
        let (storeys, travel) = rayon::join(|| self.storeys.check(building), || self.walker.travel(building));
        gather(building, &storeys, &travel)
    }

    /// Metres from each room's farthest point to the nearest outside door, for the rooms that have a way out.
    pub fn travel(&mut self, building: &Building) -> FxHashMap<Id, f64> {
        let travel = self.walker.travel(building);
        let rooms = building.elements().filter(|element| element.room().is_some());
        rooms.filter_map(|room| Some((room.id.clone(), travel.of(room)?))).collect()
    }

    #[cfg(test)]
    pub(crate) fn remembered(&self) -> usize {
        self.storeys.surveyor.remembered()
    }
}

impl Storeys {
    fn check(&mut self, building: &Building) -> Vec<Arc<Judged>> {
        let level = |storey: &Storey| match self.last.get(&storey.id).map(|judged| &judged.level) {
            Some(level) if Arc::ptr_eq(&level.elements, &storey.elements) => level.clone(),
            _ => Arc::new(Level::new(storey.elements.clone())),
        };
        let levels: Vec<Arc<Level>> = building.storeys.par_iter().map(level).collect();
        let setting = Setting::of(building, &levels);
        if setting != self.setting {
            (self.setting, self.last) = (setting, FxHashMap::default());
        }
        let before: Vec<Option<Arc<Judged>>> =
            building.storeys.iter().map(|storey| self.last.remove(&storey.id)).collect();
        let change = |(before, level): (&Option<Arc<Judged>>, &Arc<Level>)| {
            let old = &before.as_ref()?.level;
            (!Arc::ptr_eq(old, level)).then(|| Change::between(&old.elements, &level.elements))
        };
        let changes: Vec<Option<Change>> = before.par_iter().zip(&levels).map(change).collect();
        let added = before.iter().zip(&levels).filter(|(before, _)| before.is_none()).map(|(_, level)| level.bounds);
        let removed = self.last.values().map(|judged| judged.level.bounds);
        let altered = changes.iter().flatten().flat_map(|change| change.bounds.iter().copied());
        let disturbance = Disturbance::new(added.chain(removed).chain(altered));

        let world = World::new(&levels, &self.setting, &self.surveyor);
        let judge = |storey: usize| match &before[storey] {
            Some(before) => before.revised(&world, &levels[storey], changes[storey].as_ref(), &disturbance),
            None => Judged::new(&world, &levels[storey]),
        };
        let judged: Vec<Arc<Judged>> = (0..levels.len()).into_par_iter().map(judge).collect();
        self.last = building.storeys.iter().map(|storey| storey.id.clone()).zip(judged.iter().cloned()).collect();
        self.surveyor.sweep();
        judged
    }
}

fn gather(building: &Building, storeys: &[Arc<Judged>], travel: &Travel) -> Report {
    let found = || storeys.iter().flat_map(|storey| &storey.found);
    let causes = Causes::new(&building.findings);
    let clashes = found().flat_map(|found| &found.clashes).filter(|clash| !causes.explain(clash));
    let clashing: FxHashSet<[&Id; 2]> =
        clashes.clone().flat_map(|clash| [0, 1].map(|i| [&clash.pair[i].id, &clash.pair[1 - i].id])).collect();
    let culprits = clashes.clone().map(|clash| &clash.pair[0]).filter(|culprit| culprit.linked.is_none());
    let misplaced: FxHashSet<&Id> = culprits.map(|culprit| &culprit.id).collect();

    let suites = storeys.iter().flat_map(|storey| &storey.suites);
    let mut advisories: Vec<Finding> = found().flat_map(|found| &found.advisories).cloned().collect();
    advisories.extend(storeys.iter().flat_map(|storey| &storey.unlit).cloned());
    let (unreachable, distant) = rayon::join(
        || unreachable::findings(suites.clone(), travel),
        || Vec::from_iter(suites.clone().filter_map(|suite| travel::finding(suite, travel))),
    );
    advisories.extend(unreachable.into_iter().chain(distant));
    advisories.extend(outside_site::finding(&Vec::from_iter(found().flat_map(|found| &found.trespasses))));
    // One cause gives one finding: what follows from a blocking fault waits until that is repaired.
    let is_incomplete = !building.left_out.is_empty() || building.findings.iter().any(loses_an_element);
    advisories.retain(|finding| match (finding.code, &finding.ids[..]) {
        (Code::RoomUnreachable | Code::TravelDistance | Code::NoDaylight | Code::Floating, _) if is_incomplete => false,
        (_, [a, b]) if clashing.contains(&[a, b]) => false,
        (Code::Headroom | Code::DoorBlocked, ids) if ids.iter().any(|id| misplaced.contains(id)) => false,
        (_, ids) => !causes.name(&ids[0]) && !causes.name(&finding.entity),
    });

    let mut findings = building.findings.clone();
    findings.extend(clashes.map(|clash| clash.finding.clone()));
    findings.extend(span::settle(&Vec::from_iter(found().flat_map(|found| &found.beams))));
    findings.extend(advisories);
    findings.sort_by_cached_key(|finding| finding.code);
    Report {
        findings,
        not_checked: not_checked::sentences(building, is_incomplete, found().flat_map(|found| &found.skipped)),
        left_out: building.left_out.clone(),
        repairs: found().flat_map(|found| &found.repairs).cloned().collect(),
    }
}

/// Whether a door, window, stair or room may be missing or misplaced because of it.
fn loses_an_element(finding: &Finding) -> bool {
    finding.is_blocking() && !matches!(finding.code, Code::OpeningOverlap | Code::Clash)
}
