//! Adding a storey on top.

use modeller_geometry::DVec2;
use modeller_language::{Entity, Entry};
use modeller_model::Id;
use serde_json::{Value, json};

use super::points::hosts;
use super::{Asking, Declared, Order, Work, id_of, object, set, spec_of};

impl Work<'_> {
    /// The outer walls rise to the new storey. `duplicate` also repeats what is on this one.
    pub fn add_storey(self, duplicate: bool) -> Asking {
        let levels = self.document.storeys();
        let names = ["ground", "first", "second", "third"];
        let id = self.fresh_id(names.get(levels.len()).unwrap_or(&"level"), &[]);
        let height = self.length(self.storey.map_or(3.0, |storey| storey.height));
        let mut put = vec![object(json!({"t": "storey", "id": id, "height": height}))];
        let source = if duplicate { self.level() } else { levels.len().checked_sub(1) };
        for entry in
            self.document.entries().iter().filter(|entry| source.is_some_and(|level| entry.storeys.contains(&level)))
        {
            put.extend(
                self.declared(&entry.id).ok().and_then(|declared| self.restacked(entry, declared, &id, duplicate)),
            );
        }
        if duplicate {
            put.extend(self.copies(&self.contents(), Some(&id), DVec2::ZERO)?);
        }
        Ok(Order::put(format!("Add storey {id}"), put).making([id]))
    }

    /// The change, if any, that keeps an entity where it belongs once there is another storey.
    fn restacked(self, entry: &Entry, mut declared: Declared, new: &Id, duplicate: bool) -> Option<Declared> {
        let own = entry.storeys.iter().map(|&level| &self.document.storeys()[level].id);
        let rises = matches!(*entry.entity, Entity::Footprint(_) | Entity::Frame(_));
        let is_on_shell =
            |host: &Id| self.document.entry(host).is_some_and(|host| matches!(*host.entity, Entity::Footprint(_)));
        let stays = match (hosts(&declared).as_slice(), &*entry.entity) {
            (_, Entity::Band(_)) | ([], _) => !matches!(*entry.entity, Entity::Paving(_) | Entity::Planting(_)),
            ([host], entity) => is_on_shell(host) && !(duplicate && matches!(entity, Entity::Window(_))),
            _ => false,
        };
        let storeys: Vec<&Id> =
            match (spec_of(&declared)?.field("storey").and(Some(declared.contains_key("storey")))?, rises) {
                (true, true) => own.chain([new]).collect(),
                (false, false) if stays => own.collect(),
                _ => return None,
            };
        set(&mut declared, "storey", if let [only] = storeys[..] { json!(only) } else { json!(storeys) });
        Some(declared)
    }

    /// What a duplicate repeats: not the shell, which rises, nor stairs, the film or ways outside.
    fn contents(self) -> Vec<Declared> {
        let leads_out = |id: &Id| {
            self.elements().any(|element| element.entity == *id && element.opening().is_some_and(|door| door.external))
        };
        let is_repeated = |entry: &&Entry| match &*entry.entity {
            Entity::Footprint(_) | Entity::Frame(_) | Entity::Roof(_) | Entity::Skylight(_) | Entity::Dormer(_) => {
                false
            }
            Entity::Stair(_)
            | Entity::Ramp(_)
            | Entity::Band(_)
            | Entity::Paving(_)
            | Entity::Planting(_)
            | Entity::Slab(_) => false,
            Entity::Door(_) | Entity::Opening(_) => !leads_out(&entry.id),
            Entity::Window(window) => window.footprint.is_none() || window.storey.is_some(),
            _ => true,
        };
        let mut contents: Vec<Declared> =
            self.entries().filter(is_repeated).filter_map(|entry| self.declared(&entry.id).ok()).collect();
        let ids: Vec<Id> = contents.iter().map(id_of).collect();
        let is_on_shell = |declared: &Declared| declared.get("footprint").is_some_and(Value::is_string);
        contents.retain(|declared| is_on_shell(declared) || hosts(declared).iter().all(|host| ids.contains(host)));
        contents
    }
}
