//! Links that were found on the same grid lines, and so stretch together.

use std::sync::Arc;

use modeller_model::{Axis, Building, Code, Detail, Element, Finding, Grid, Id, metres};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Joined;
use super::homes::{self, Home};
use crate::stretch::{Fold, Item, Placed, Stretcher};

#[derive(Clone)]
pub struct Family {
    found: Arc<Found>,
    now: Arc<Now>,
}

/// What does not depend on where the grid lines now are.
struct Found {
    links: Vec<Joined>,
    homes: Vec<Home>,
    stretcher: Stretcher,
    /// Each item's storey.
    home_of: Vec<usize>,
}

#[derive(Default)]
struct Now {
    lines: [Vec<(Id, f64)>; 2],
    placed: Vec<Placed>,
    storeys: Vec<Arc<[Arc<Element>]>>,
    findings: Vec<Finding>,
}

/// The families of some links, reusing what is unchanged since `before`.
pub fn families(links: Vec<Joined>, building: &Building, before: &[Family]) -> Vec<Family> {
    let mut groups: Vec<Vec<Joined>> = Vec::new();
    for joined in links {
        match groups.iter_mut().find(|group| group[0].link.x == joined.link.x && group[0].link.y == joined.link.y) {
            Some(group) => group.push(joined),
            None => groups.push(vec![joined]),
        }
    }
    let homes = homes::homes(building);
    let is_same =
        |old: &Joined, new: &Joined| old.id == new.id && old.link == new.link && Arc::ptr_eq(&old.model, &new.model);
    let is_unchanged = before.len() == groups.len()
        && before.iter().zip(&groups).all(|(old, new)| {
            let old = &old.found;
            old.homes == homes && old.links.len() == new.len() && old.links.iter().zip(new).all(|(a, b)| is_same(a, b))
        });
    let families = if is_unchanged {
        before.to_vec()
    } else {
        let mut taken = FxHashSet::default();
        groups.into_iter().map(|links| Family::new(links, &homes, &mut taken)).collect()
    };
    families.into_iter().map(|family| family.on(&building.grid)).collect()
}

/// A link's lines on one axis, in the order that they were found.
fn found_lines(joined: &Joined, axis: Axis) -> Vec<(Id, f64)> {
    let mut lines = [&joined.link.x, &joined.link.y][axis as usize].clone();
    lines.sort_by(|a, b| a.1.total_cmp(&b.1));
    lines
}

impl Family {
    fn new(links: Vec<Joined>, homes: &[Home], taken: &mut FxHashSet<Id>) -> Self {
        let (mut items, mut home_of) = (Vec::new(), Vec::new());
        for (place, Joined { id, model, .. }) in links.iter().enumerate() {
            let of_floor: Vec<usize> =
                model.setting.floors.iter().map(|floor| homes::home_of_floor(homes, floor)).collect();
            let own: FxHashSet<&Id> = model.pieces.iter().map(|piece| &piece.element.id).collect();
            let shared: FxHashMap<&Id, Id> = own
                .into_iter()
                .filter(|own| taken.contains(*own))
                .map(|own| (own, format!("{own}@{id}").into()))
                .collect();
            for piece in &model.pieces {
                let (mut element, home) = homes::house(piece, id, homes, &of_floor);
                rename(&mut element, &shared);
                if piece.void.is_none() && !taken.insert(element.id.clone()) {
                    element.id = format!("{}#{}", element.id, piece.record).into();
                }
                let (tie, host) = (piece.tie.map(|tie| (place, tie)), piece.void.map(|void| (place, void.host)));
                items.push(Item {
                    element: Arc::new(element),
                    origin: (place, piece.record),
                    give: piece.give,
                    tie,
                    host,
                });
                home_of.push(home);
            }
        }
        let lines = Axis::BOTH.map(|axis| found_lines(&links[0], axis).into_iter().map(|line| line.1).collect());
        let found = Found { stretcher: Stretcher::new(items, lines), links, homes: homes.to_vec(), home_of };
        Self { found: Arc::new(found), now: Arc::default() }
    }

    /// The family with its lines where `grid` has them.
    fn on(self, grid: &Grid) -> Self {
        let lines = Axis::BOTH.map(|axis| {
            let at: FxHashMap<&Id, f64> = grid.lines(axis).iter().map(|line| (&line.name, line.at)).collect();
            let mut lines = found_lines(&self.found.links[0], axis);
            lines.iter_mut().for_each(|(name, found)| *found = at.get(name).copied().unwrap_or(*found));
            lines
        });
        if lines == self.now.lines && !self.now.placed.is_empty() {
            return self;
        }
        let positions = lines.each_ref().map(|lines| lines.iter().map(|line| line.1).collect());
        let (placed, folds) = self.found.stretcher.place(&positions, &self.now.placed);
        let mut storeys = vec![Vec::new(); self.found.homes.len()];
        for ((item, placed), &home) in self.found.stretcher.items.iter().zip(&placed).zip(&self.found.home_of) {
            storeys[home].extend(item.host.is_none().then(|| placed.element.clone()));
        }
        let storeys =
            storeys.into_iter().enumerate().map(|(i, list)| homes::shared(list, self.now.storeys.get(i))).collect();
        let findings = folds.iter().map(|fold| folded(fold, &placed[fold.item].element, &lines)).collect();
        Self { found: self.found, now: Arc::new(Now { lines, placed, storeys, findings }) }
    }

    pub(crate) fn links(&self) -> &[Joined] {
        &self.found.links
    }

    /// Each element and void, as found and as it now stands, with its link.
    pub(crate) fn items(&self) -> impl Iterator<Item = (&Joined, &Item, &Placed)> {
        let items = self.found.stretcher.items.iter().zip(&self.now.placed);
        items.map(|(item, placed)| (&self.found.links[item.origin.0], item, placed))
    }

    pub(super) fn storey(&self, place: usize) -> &Arc<[Arc<Element>]> {
        &self.now.storeys[place]
    }

    pub(super) fn findings(&self) -> &[Finding] {
        &self.now.findings
    }
}

/// Gives new ids to an element and to what it refers to, where an earlier link has the same GlobalIds.
fn rename(element: &mut Element, names: &FxHashMap<&Id, Id>) {
    let referred = match &mut element.detail {
        Detail::Opening(opening) => opening.rooms.iter_mut().chain([&mut opening.host]).flatten().collect(),
        _ => Vec::new(),
    };
    for id in referred.into_iter().chain([&mut element.id]) {
        if let Some(name) = names.get(id) {
            *id = name.clone();
        }
    }
}

fn folded(fold: &Fold, element: &Element, lines: &[Vec<(Id, f64)>; 2]) -> Finding {
    let lines = &lines[fold.axis as usize];
    let bay = format!("{}–{}", lines[fold.bay].0, lines[fold.bay + 1].0);
    let (narrowed, slack) = (metres(fold.narrowed), metres(fold.slack));
    let message = format!(
        "bay {bay} is {narrowed} narrower than in the linked file, and {} `{}` has only {slack} to give",
        element.kind.name(),
        element.id
    );
    Finding::new(Code::BadOutline, &element.entity, message, format!("narrow the bay by less than {slack}"))
        .ids([element.id.clone()])
        .instance(bay)
        .measured(fold.narrowed, fold.slack)
        .at(element.bounds.centre())
}
