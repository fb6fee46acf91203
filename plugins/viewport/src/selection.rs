//! What is selected, by the names in the text, so that it outlasts every recompile.

use std::sync::Arc;

use modeller_language::Document;
use modeller_model::{Building, Element, Id, Storey};
use rustc_hash::FxHashSet;

/// An entity, and the one of its elements that was pointed at, if one was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picked {
    pub entity: Id,
    pub element: Option<Id>,
}

impl Picked {
    pub fn entity(id: Id) -> Self {
        Self { entity: id, element: None }
    }

    pub fn element(element: &Element) -> Self {
        Self { entity: element.entity.clone(), element: Some(element.id.clone()) }
    }

    pub fn covers(&self, element: &Element) -> bool {
        self.element.as_ref().map_or(self.entity == element.entity, |id| *id == element.id)
    }

    /// The elements that some picks stand for.
    pub fn elements<'a>(picks: &[Self], storeys: impl IntoIterator<Item = &'a Storey>) -> Vec<&'a Arc<Element>> {
        if picks.is_empty() {
            return Vec::new();
        }
        let elements: FxHashSet<&Id> = picks.iter().filter_map(|pick| pick.element.as_ref()).collect();
        let entities: FxHashSet<&Id> =
            picks.iter().filter(|pick| pick.element.is_none()).map(|pick| &pick.entity).collect();
        storeys
            .into_iter()
            .flat_map(|storey| storey.elements.iter())
            .filter(|element| elements.contains(&element.id) || entities.contains(&element.entity))
            .collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    Line(Id),
    /// Never empty.
    Picks(Vec<Picked>),
}

impl Selection {
    pub fn of(picks: impl IntoIterator<Item = Picked>) -> Self {
        let picks: Vec<_> = picks.into_iter().collect();
        if picks.is_empty() { Self::Nothing } else { Self::Picks(picks) }
    }

    pub fn picks(&self) -> &[Picked] {
        if let Self::Picks(picks) = self { picks } else { &[] }
    }

    pub fn line(&self) -> Option<&Id> {
        if let Self::Line(line) = self { Some(line) } else { None }
    }

    /// Each once.
    pub fn entities(&self) -> Vec<Id> {
        let mut seen = FxHashSet::default();
        self.picks().iter().map(|pick| &pick.entity).filter(|id| seen.insert(*id)).cloned().collect()
    }

    pub fn has_entity(&self, id: &str) -> bool {
        self.picks().iter().any(|pick| pick.entity == id)
    }

    /// Selects one thing alone or, if `adds`, puts it in or takes it out.
    pub fn choose(&mut self, pick: Picked, adds: bool) {
        let had = adds && self.picks().contains(&pick);
        let kept = self.picks().iter().filter(|old| adds && **old != pick).cloned();
        *self = Self::of(kept.chain((!had).then(|| pick.clone())));
    }

    /// Follows an edit. An entity with no `id` is renamed by moving, and is found again on its line.
    pub fn follow(&mut self, before: &Document, after: &Document, building: &Building) {
        let elements: FxHashSet<&Id> = match self.picks().iter().any(|pick| pick.element.is_some()) {
            true => building.elements().map(|element| &element.id).collect(),
            false => FxHashSet::default(),
        };
        let followed = |pick: &Picked| match after.line_of(&pick.entity) {
            Some(_) => Some(Picked {
                entity: pick.entity.clone(),
                element: pick.element.clone().filter(|id| elements.contains(id)),
            }),
            None => after
                .id_on(before.line_of(&pick.entity)?)
                .filter(|id| before.line_of(id).is_none())
                .cloned()
                .map(Picked::entity),
        };
        *self = match &*self {
            Self::Line(line) if after.grid().find(line).is_some() => return,
            _ => Self::of(self.picks().iter().filter_map(followed)),
        };
    }
}
