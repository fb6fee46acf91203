//! Sorts a document's entries by storey, and by the stage that reads them.

use std::sync::Arc;

use modeller_language::{Document, Entity, Entry};

use crate::maker::Item;
use crate::rising::{Rising, rising};

/// Each list has an entry for each storey.
#[derive(Clone, Default)]
pub struct Items {
    pub plan: Vec<Arc<Vec<Item>>>,
    pub rising: Vec<Vec<Rising>>,
    pub shell: Vec<Arc<Vec<Item>>>,
    pub rest: Vec<Arc<Vec<Item>>>,
    /// The lowest and highest that their own `z` and `height` fields go, from the floor.
    pub reaches: Vec<[f64; 2]>,
}

impl Items {
    pub fn of(document: &Document, entries: &[Entry]) -> Self {
        use Entity::*;
        let count = document.storeys().len();
        let [mut plan, mut shell, mut rest] = [(); 3].map(|()| vec![Vec::new(); count]);
        let mut reaches = vec![[0.0f64; 2]; count];
        for entry in entries {
            let [low, high] = reach(&entry.entity);
            for (storey, item) in Item::all(document, entry) {
                match &*entry.entity {
                    Footprint(_) | Room(_) | Wall(_) | Curtain(_) | Separator(_) => plan[storey].push(item),
                    Slab(_) | Void(_) | Stair(_) | Ramp(_) | Roof(_) | Skylight(_) | Dormer(_) => {
                        shell[storey].push(item)
                    }
                    // Floors and roofs make way for it.
                    Beam(beam) if beam.z.is_some() => {
                        shell[storey].push(item.clone());
                        rest[storey].push(item);
                    }
                    Band(_) => {}
                    _ => rest[storey].push(item),
                }
                reaches[storey] = [reaches[storey][0].min(low), reaches[storey][1].max(high)];
            }
        }
        let rising = rising(document, &plan, &shell);
        let [plan, shell, rest] = [plan, shell, rest].map(|lists| lists.into_iter().map(Arc::new).collect());
        Self { plan, rising, shell, rest, reaches }
    }

    /// These items of the entries `before`, as `now` has them, if all that differs is where some
    /// openings are and how large. That cannot bring a building nearer to any limit.
    pub fn revised(&self, before: &[Entry], now: &[Entry]) -> Option<Self> {
        let is_in_place = |(old, new): (&Entry, &Entry)| old.id == new.id && Arc::ptr_eq(&old.storeys, &new.storeys);
        if before.len() != now.len() || !before.iter().zip(now).all(is_in_place) {
            return None;
        }
        let mut items = self.clone();
        for (old, new) in before.iter().zip(now).filter(|(old, new)| !Arc::ptr_eq(&old.entity, &new.entity)) {
            let [was, is] = [old, new].map(|entry| entry.entity.aperture().map(|it| (it.at.len(), it.count)));
            if was? != is? {
                return None;
            }
            for &storey in new.storeys.iter() {
                let list = Arc::make_mut(items.rest.get_mut(storey)?);
                list.iter_mut().find(|item| item.id == new.id)?.entity = new.entity.clone();
            }
        }
        Some(items)
    }
}

/// The heights above its floor that an entity asks for itself.
fn reach(entity: &Entity) -> [f64; 2] {
    match entity {
        Entity::Wall(wall) => [wall.z, wall.z + wall.height.unwrap_or(0.0)],
        Entity::Curtain(curtain) => [0.0, curtain.height.unwrap_or(0.0)],
        Entity::Column(column) => [0.0, column.height.unwrap_or(0.0)],
        _ => [0.0; 2],
    }
}
