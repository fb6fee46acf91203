//! Expands each `copy` into the entities that it makes.

use std::sync::Arc;

use modeller_geometry::{DVec2, Degrees, Segment};
use modeller_model::{Axis, Code, Id};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use super::references::Failure;
use super::resolve::{Resolver, State, too_many_entities};
use super::storeys::Standing;
use crate::value::{Fault, Placement, runs_along};
use crate::{Entity, Hand, Lines, Repeat, limits};

impl Resolver<'_> {
    pub fn settle_copy(&mut self, row: usize) {
        let Some(Entity::Repeat(copy)) = self.entity(row).map(|entity| &**entity) else { return };
        if self.settle(row) {
            match self.expand(row, copy) {
                Ok(entries) => {
                    self.copy_index.extend(entries.iter().map(|entry| entry.id.clone()).zip(self.copies.len()..));
                    self.copies.extend(entries);
                }
                Err(failure) => self.fail(row, failure),
            }
        }
    }

    fn expand(&mut self, row: usize, copy: &Repeat) -> Result<Vec<Entry>, Failure> {
        let originals = self.originals(row, copy)?;
        let doors = self.doors_out_of(&originals);
        let (id, count) = (&self.rows[row].id, copy.count.unwrap_or(1));
        if self.copies.len() + (originals.len() + doors.len()) * count as usize > limits::ENTITIES {
            return Err(too_many_entities().in_field("count").into());
        }
        let storeys = copy.storey.as_ref().map(|storeys| self.select(storeys));
        let mut entries = Vec::new();
        for step in 1..=count {
            let prefix = copy.count.map_or_else(|| id.to_string(), |_| format!("{id}{step}"));
            let names: FxHashMap<Id, Id> =
                originals.iter().map(|entry| (entry.id.clone(), format!("{prefix}/{}", entry.id).into())).collect();
            if let Some(name) = names
                .values()
                .filter(|name| self.declared.contains_key(*name) || self.copy_index.contains_key(*name))
                .min()
            {
                let message = format!("it makes `{name}`, and that id is taken");
                return Err(Fault::new(Code::DuplicateId, message, "give one of them another id").into());
            }
            let placement = placement(copy, step, &self.lines, &names);
            let first = entries.len();
            entries.extend(
                originals.iter().map(|original| Entry {
                    id: names[&original.id].clone(),
                    line: self.rows[row].number,
                    entity: Arc::new(placed(&original.entity, &placement)),
                    storeys: storeys
                        .clone()
                        .filter(|_| !original.storeys.is_empty())
                        .unwrap_or_else(|| original.storeys.clone()),
                }),
            );
            let doors = doors.iter().filter_map(|door| self.door_to_neighbour(door, &entries[first..], &placement));
            let id = |door: &Entry| Id::from(format!("{prefix}/{}", door.id));
            let doors: Vec<Entry> =
                doors.map(|door| Entry { id: id(&door), line: self.rows[row].number, ..door }).collect();
            entries.extend(doors);
        }
        Ok(entries)
    }

    /// What `of` names, and then whatever stands in those alone.
    fn originals(&mut self, row: usize, copy: &Repeat) -> Result<Vec<Entry>, Failure> {
        let mut chosen: Vec<Entry> = Vec::new();
        for id in &copy.of {
            let refused = |why: &str| {
                Fault::bad(
                    format!("`{id}` {why}"),
                    "copy rooms, walls and other things that stand in plan, and put a copy after any that it copies",
                )
                .in_field("of")
            };
            match self.declared.get(id).map(|&original| (original, self.rows[original].statement.kind)) {
                Some((original, Some("copy"))) if original >= row => return Err(refused("is not copied yet").into()),
                Some((original, Some("copy"))) => {
                    chosen.extend(self.copies.iter().filter(|entry| entry.line == self.rows[original].number).cloned());
                }
                Some((original, _)) => chosen.push(self.sound_entry(original).ok_or(Failure::Quiet)?),
                None => chosen.push(self.copies[self.copy_index[id]].clone()),
            }
            if chosen.last().is_some_and(|entry| entry.storeys.is_empty()) {
                return Err(refused("cannot be copied").into());
            }
        }
        let mut ids: FxHashSet<Id> = FxHashSet::default();
        chosen.retain(|entry| ids.insert(entry.id.clone()));
        // Twice, since a skylight stands in a roof, which stands on a footprint.
        for _ in 0..2 {
            let is_guest = |id: &Id, entity: &Entity| {
                !ids.contains(id)
                    && matches!(entity.standing().1, Standing::With(hosts) if hosts.iter().flatten().all(|host| ids.contains(*host)))
            };
            let rows: Vec<usize> = (0..self.rows.len())
                .filter(|&row| self.entity(row).is_some_and(|entity| is_guest(&self.rows[row].id, entity)))
                .collect();
            let mut guests: Vec<Entry> =
                self.copies.iter().filter(|entry| is_guest(&entry.id, &entry.entity)).cloned().collect();
            guests.extend(rows.into_iter().filter_map(|row| self.sound_entry(row)));
            ids.extend(guests.iter().map(|entry| entry.id.clone()));
            chosen.extend(guests);
        }
        // A piece of furniture or a roof light has a point of its own, so it can be repeated in the same host.
        let is_stray = |entry: &&Entry| match (&*entry.entity, entry.entity.standing().1) {
            (Entity::Skylight(_) | Entity::Dormer(_), _) => false,
            (Entity::Furniture(piece), _) if piece.point.is_some() => false,
            (_, Standing::With(hosts)) => !hosts.iter().flatten().all(|host| ids.contains(*host)),
            _ => false,
        };
        if let Some(stray) = chosen.iter().find(is_stray) {
            let hint = "copy the host instead, which brings it along";
            return Err(Fault::bad(format!("`{}` is copied without its host", stray.id), hint).in_field("of").into());
        }
        Ok(chosen)
    }

    /// The openings between one of these rooms and a room that is not among them.
    fn doors_out_of(&mut self, originals: &[Entry]) -> Vec<Entry> {
        let rooms: FxHashSet<&Id> = originals.iter().filter(|it| it.entity.name() == "room").map(|it| &it.id).collect();
        let leads_out = |entity: &Entity| matches!(entity.standing().1, Standing::With([Some(a), Some(b)]) if rooms.contains(a) != rooms.contains(b));
        // One that names what a copy makes is not copied, and cannot be settled before that copy is.
        let is_declared = |row: usize| {
            let mut mentions = self.rows[row].statement.mentions.iter().filter(|it| it.field == "between");
            mentions.all(|room| self.declared.contains_key(&room.name))
        };
        let rows =
            (0..self.rows.len()).filter(|&row| self.entity(row).is_some_and(|it| leads_out(it)) && is_declared(row));
        let rows: Vec<usize> = rows.collect();
        let mut doors: Vec<Entry> = self.copies.iter().filter(|entry| leads_out(&entry.entity)).cloned().collect();
        doors.extend(rows.into_iter().filter_map(|row| self.sound_entry(row)));
        doors
    }

    /// Such an opening again, if the room's copy has its wall against the same neighbour, as along a corridor.
    fn door_to_neighbour(&self, door: &Entry, made: &[Entry], placement: &Placement<'_>) -> Option<Entry> {
        let Standing::With([Some(a), Some(b)]) = door.entity.standing().1 else { return None };
        let (room, neighbour) = if placement.names.contains_key(a) { (a, b) } else { (b, a) };
        let copy = made.iter().find(|entry| entry.id == placement.names[room])?;
        let edges = |id: &Id| {
            let entity = match self.declared.get(id) {
                Some(&row) => self.entity(row)?,
                None => &self.copies[*self.copy_index.get(id)?].entity,
            };
            Some(entity.outline()?.edges(&self.lines))
        };
        let (own, theirs) = (edges(room)?, edges(neighbour)?);
        let is_shared = |edge: Segment| theirs.iter().any(|other| runs_along(edge, *other));
        let carried = |edge: &Segment| Segment::new(placement.point(edge.from), placement.point(edge.to));
        own.iter().find(|edge| is_shared(**edge) && is_shared(carried(edge)))?;
        let beside = self.storeys_of_sound(neighbour)?;
        let is_moved_up = self.storeys_of_sound(room) != Some(&copy.storeys);
        let stands = |level: &usize| beside.contains(level) && (is_moved_up || door.storeys.contains(level));
        let storeys: Arc<[usize]> = copy.storeys.iter().copied().filter(stands).collect();
        (!storeys.is_empty()).then(|| Entry {
            entity: Arc::new(placed(&door.entity, placement)),
            storeys,
            ..door.clone()
        })
    }

    fn sound_entry(&mut self, row: usize) -> Option<Entry> {
        self.settle(row);
        let State::Sound(storeys) = &self.states[row] else { return None };
        let (id, line) = (self.rows[row].id.clone(), self.rows[row].number);
        Some(Entry { id, line, entity: self.entity(row)?.clone(), storeys: storeys.clone() })
    }
}

/// The mirroring, the rotation, and `step` times the move.
fn placement<'a>(copy: &Repeat, step: u32, lines: &'a Lines, names: &'a FxHashMap<Id, Id>) -> Placement<'a> {
    let mirror = copy.mirror.as_ref().map(|line| line.on(lines));
    let centre = copy.about.iter().map(|point| point.on(lines)).sum::<DVec2>() / copy.about.len().max(1) as f64;
    let by_grid = copy.from.iter().zip(&copy.to).map(|(from, to)| to.on(lines) - from.on(lines)).sum::<DVec2>();
    let turn = copy.rotation.direction();
    let flip = |vector: DVec2| mirror.map_or(vector, |(axis, _)| vector - 2.0 * axis.unit() * axis.of(vector));
    let mirrored_origin = mirror.map_or(DVec2::ZERO, |(axis, at)| 2.0 * at * axis.unit());
    let moved = (by_grid + copy.offset.map_or(DVec2::ZERO, DVec2::from)) * f64::from(step);
    let origin = centre + turn.rotate(mirrored_origin - centre) + moved;
    Placement { axes: DVec2::AXES.map(|axis| turn.rotate(flip(axis))), origin, lines, names }
}

/// Beyond what each field does by itself: what has a hand, an axis or a bearing of its own.
fn placed(original: &Entity, placement: &Placement<'_>) -> Entity {
    let mut entity = original.clone();
    entity.place_fields(placement);
    let hand = |hand: Hand| if placement.mirrors() { hand.other() } else { hand };
    let axis = |axis: Axis| if placement.swaps_axes() { axis.other() } else { axis };
    let turned = |rotation: Degrees| Degrees::of(placement.vector(rotation.direction()));
    match (&mut entity, original) {
        (Entity::Door(door), _) => door.hinge = door.hinge.map(hand),
        (Entity::Roof(roof), _) => roof.ridge = roof.ridge.map(axis),
        (Entity::Frame(frame), _) => frame.portal = frame.portal.map(axis),
        (Entity::Block(block), _) => block.rotation = turned(block.rotation),
        (Entity::Column(column), Entity::Column(original)) => {
            (column.size, column.rotation) = (original.size, turned(original.rotation));
        }
        (Entity::Stair(stair), Entity::Stair(original)) => {
            stair.turn = stair.turn.map(hand);
            stair.up = Some(crate::Compass::of(placement.vector(original.climbs().vector())));
        }
        _ => {}
    }
    entity
}
