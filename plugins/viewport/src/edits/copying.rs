//! Copying, mirroring and deleting, each with whatever the entities host.

use modeller_geometry::{DVec2, Rect};
use modeller_model::{Element, Id};
use serde_json::{Value, json};

use super::points::{hosts, references};
use super::{Asking, Declared, Order, Work, id_of, kind_of, named, object, set, spec_of};

/// Entities that have been copied, with their ids.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip(Vec<Declared>);

impl Clip {
    /// The entities among some lines of text.
    pub fn parse(text: &str) -> Option<Self> {
        let entities = text.lines().filter_map(|line| serde_json::from_str::<Declared>(line).ok());
        let entities: Vec<_> = entities.filter(|entity| spec_of(entity).is_some()).collect();
        (!entities.is_empty()).then_some(Self(entities))
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|entity| format!("{}\n", Value::from(entity.clone()))).collect()
    }

    /// If it is one door, window or opening: its kind, and all that does not place it.
    pub fn as_opening(&self) -> Option<(&str, Declared)> {
        const KEPT: [&str; 6] = ["width", "height", "sill", "head", "style", "hinge"];
        let [only] = &self.0[..] else { return None };
        let mut options = only.clone();
        options.retain(|field, _| KEPT.contains(&field.as_str()));
        matches!(kind_of(only), "door" | "window" | "opening").then_some((kind_of(only), options))
    }
}

impl Work<'_> {
    /// The other entities whose hosts pass `test` against `ids`, then theirs, and so on.
    fn following(self, ids: &[Id], test: impl Fn(&[Id], &[Id]) -> bool) -> Vec<(Id, Declared)> {
        let (mut reached, mut found) = (ids.to_vec(), Vec::new());
        let mut next = 0;
        while let Some(host) = reached.get(next).cloned() {
            for id in self.document.dependents(&host) {
                let declared = self
                    .declared(&id)
                    .ok()
                    .filter(|declared| !reached.contains(&id) && test(&hosts(declared), &reached));
                if let Some(declared) = declared {
                    reached.push(id.clone());
                    found.push((id, declared));
                }
            }
            next += 1;
        }
        found
    }

    /// The other entities that have all their hosts among `ids`.
    pub(super) fn hosted_by(self, ids: &[Id]) -> Vec<(Id, Declared)> {
        let mut hosted =
            self.following(ids, |hosts, reached| !hosts.is_empty() && hosts.iter().all(|host| reached.contains(host)));
        hosted.retain(|(_, declared)| kind_of(declared) != "copy");
        hosted
    }

    pub fn clip(self, ids: &[Id]) -> Result<Clip, String> {
        let chosen: Vec<_> = ids.iter().map(|id| self.declared(id)).collect::<Result<_, _>>()?;
        Ok(Clip(chosen.into_iter().chain(self.hosted_by(ids).into_iter().map(|(_, declared)| declared)).collect()))
    }

    /// The point that a clip is held by: the corner of its outline, or its middle.
    pub fn anchor(self, clip: &Clip) -> DVec2 {
        let points = Rect::of(clip.0.iter().flat_map(|entity| self.points_of(entity)));
        let built =
            || self.building.elements().find(|element| clip.0.iter().any(|entity| id_of(entity) == element.entity));
        if points.is_empty() {
            built().map_or(DVec2::ZERO, |element| element.bounds.plan().centre())
        } else {
            points.min
        }
    }

    /// New entities on a storey, moved by `by`, that name each other as the originals did.
    pub(super) fn copies(
        self,
        originals: &[Declared],
        storey: Option<&Id>,
        by: DVec2,
    ) -> Result<Vec<Declared>, String> {
        let old: Vec<Id> = originals.iter().map(id_of).collect();
        let mut new: Vec<Id> = Vec::new();
        for (id, original) in old.iter().zip(originals) {
            new.push(self.fresh_id(if id.is_empty() || id.contains('/') { kind_of(original) } else { id }, &new));
        }
        let copy = |(index, original): (usize, &Declared)| {
            let mut copy = original.clone();
            let own_hosts = hosts(original);
            let is_carried = own_hosts.iter().any(|host| old.contains(host));
            if by != DVec2::ZERO {
                self.shift(&mut copy, &old[index], by, is_carried)?;
            }
            for name in references(&mut copy) {
                if let Some(place) = old.iter().position(|id| name.as_str() == Some(id.as_str())) {
                    *name = new[place].as_str().into();
                }
            }
            set(&mut copy, "id", new[index].as_str());
            if spec_of(original).is_some_and(|spec| spec.field("storey").is_some()) {
                set(&mut copy, "storey", storey.filter(|_| !is_carried).map(Id::as_str));
            }
            Ok(copy)
        };
        originals.iter().enumerate().map(copy).collect()
    }

    pub fn paste(self, clip: &Clip, by: DVec2) -> Asking {
        let copies = self.copies(&clip.0, self.storey.map(|storey| &storey.id), by)?;
        let made: Vec<Id> = copies.iter().map(id_of).collect();
        Ok(Order::put(format!("Paste {}", named(&made)), copies).making(made))
    }

    /// A mirrored copy that goes on following its originals. `line` is a grid reference.
    pub fn mirror(self, ids: &[Id], line: &str) -> Asking {
        let originals: Vec<_> = ids.iter().map(|id| self.declared(id)).collect::<Result<_, _>>()?;
        let roots =
            originals.iter().filter(|original| !hosts(original).iter().any(|host| ids.contains(host))).map(id_of);
        let copy =
            json!({"t": "copy", "id": self.fresh_id("mirrored", &[]), "of": roots.collect::<Vec<_>>(), "mirror": line});
        Ok(Order::put(format!("Mirror {} in {line}", named(ids)), vec![object(copy)]))
    }

    /// Removes entities and what stands on them, and takes their names out of the rest.
    pub fn delete(self, ids: &[Id]) -> Asking {
        let makers = ids.iter().filter_map(|id| self.document.id_on(self.document.line_of(id)?).cloned());
        let mut gone: Vec<Id> = makers.collect();
        gone.extend(gone.clone().iter().flat_map(|id| self.only_on_storey(id)));
        let hosted = self.following(&gone, |hosts, reached| hosts.iter().any(|host| reached.contains(host)));
        gone.extend(hosted.into_iter().map(|(id, _)| id));
        gone.sort();
        gone.dedup();
        let mut touched: Vec<Id> =
            gone.iter().flat_map(|id| self.document.dependents(id)).filter(|id| !gone.contains(id)).collect();
        touched.sort();
        touched.dedup();
        let is_gone = |name: &Value| name.as_str().is_some_and(|name| gone.iter().any(|id| *id == name));
        let forget = |mut declared: Declared| {
            declared.retain(|field, value| {
                if let Value::Array(names) = value {
                    names.retain(|name| !(["open_to", "storey"].contains(&field.as_str()) && is_gone(name)));
                }
                !(["open_to", "into"].contains(&field.as_str()) && is_gone(value))
            });
            declared
        };
        let put = touched.iter().filter_map(|id| self.declared(id).ok()).map(forget).collect();
        Ok(Order::edit(format!("Delete {}", named(ids)), put, gone.iter().map(Id::to_string).collect()))
    }

    /// A wall that an outline makes has no line of its own. A partition goes when its rooms are opened to each other.
    pub fn delete_wall(self, element: &Element) -> Asking {
        let (mut declared, line) = (self.declared(&element.entity)?, element.wall().ok_or("That is not a wall")?);
        let beside = |side: f64| {
            self.room_at(line.line.middle() + line.line.direction().perp() * side * (line.thickness / 2.0 + 0.05))
        };
        let mut rooms = [1.0, -1.0].into_iter().filter_map(beside).map(|room| room.entity.as_str());
        let other = match (kind_of(&declared), rooms.find(|room| element.entity != *room)) {
            ("room", Some(other)) => other,
            ("room" | "footprint", _) => {
                return Err(format!(
                    "This wall is part of `{}`: double-click it to select all of that",
                    element.entity
                ));
            }
            _ => return self.delete(std::slice::from_ref(&element.entity)),
        };
        let mut open_to = match declared.get("open_to") {
            Some(Value::Array(rooms)) => rooms.clone(),
            one => one.into_iter().cloned().collect(),
        };
        open_to.push(other.into());
        set(&mut declared, "open_to", open_to);
        let hosted =
            self.elements().filter(|door| door.opening().is_some_and(|door| door.host.as_ref() == Some(&element.id)));
        let gone: std::collections::BTreeSet<String> = hosted.map(|door| door.entity.to_string()).collect();
        Ok(Order::edit(format!("Open {} to {other}", element.entity), vec![declared], gone.into_iter().collect()))
    }

    /// If `id` is a storey, the entities that name it and stand on no other.
    fn only_on_storey(self, id: &Id) -> Vec<Id> {
        let Some(level) = self.document.storeys().iter().position(|level| level.id == *id) else { return Vec::new() };
        let is_alone = |id: &Id| self.document.entry(id).is_some_and(|entry| *entry.storeys == [level]);
        self.document.dependents(id).into_iter().filter(is_alone).collect()
    }
}
