//! Repeats a bay, with what is in it.

use modeller_geometry::tolerance;
use modeller_model::{Axis, Id};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::entities::with_item;
use super::grid::insert_bay;
use super::patch::Patch;
use super::{EditError, Object};
use crate::document::{Row, rename_in, with_field};
use crate::value::{GridRef, Wanted, offset_of, runs_along, written_offset};
use crate::{Document, Entity, Host};

/// An offset this small allows for a wall's thickness, and does not take a point off its line.
const ON_THE_LINE: f64 = 0.25;

/// Where an entity lies along the axis.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Lie {
    Before,
    /// With whether it touches the bay's near line and its far one.
    Within([bool; 2]),
    Across,
    Beyond,
}

struct Bay<'a> {
    document: &'a Document,
    axis: Axis,
    /// Its near line, its far line, and the new one.
    lines: [&'a str; 3],
    near: f64,
    far: f64,
    lies: Vec<Option<Lie>>,
    /// The ids of the copies of named entities.
    copies: FxHashMap<Id, Id>,
}

impl Document {
    /// Repeats the bay that ends at `line`, up to a new line called `name`. What lies within the bay is
    /// copied, what lies beyond it shifts, and what crosses it extends.
    pub fn add_bay(&self, line: &str, name: &str) -> Result<String, EditError> {
        let (mut patch, line, name) = (Patch::new(self)?, self.declared_line(line)?, self.free_line_name(name)?);
        let (width, grid) = (line.bay()?, line.grid);
        if self.rows.iter().any(|row| row.statement.kind == Some("link")) {
            return Err(EditError::bad("a linked building's bays cannot be repeated", "widen one with `grid-shift`"));
        }
        patch.alter(line.row, |tokens| {
            tokens.insert_item("lines", line.index + 1, &Value::from(name.as_str()).to_string());
            insert_bay(tokens, grid, line.index - 1, width);
        });
        let (lines, far) = ([&*grid.lines[line.index - 1], &grid.lines[line.index], &name], line.at(line.index));
        let (lies, copies) = Default::default();
        let mut bay = Bay { document: self, axis: grid.axis, lines, near: far - width, far, lies, copies };
        bay.survey();
        let mut linked = FxHashSet::default();
        for index in (0..self.rows.len()).filter(|&row| row != line.row) {
            bay.repeat(index, &mut patch, &mut linked);
        }
        // A beam that began at the line now begins at the new one.
        let next = grid.lines.get(line.index + 1);
        patch.rename_in_omissions(lines[1], &name, |lines| next.is_some_and(|next| lines.contains(&next.as_str())));
        Ok(patch.finish())
    }
}

impl<'a> Bay<'a> {
    fn entity(&self, row: usize) -> Option<&'a Entity> {
        self.document.entry(&self.document.rows[row].id).map(|entry| &*entry.entity).or_else(|| {
            self.document.rows[row].statement.entity.as_deref().filter(|entity| matches!(entity, Entity::Repeat(_)))
        })
    }

    fn object(&self, row: usize) -> Object {
        self.document.declared(&self.document.rows[row].id).unwrap_or_default()
    }

    /// Where a reference on this axis has its line, and where it counts as standing.
    fn locate(&self, line: &str, offset: &str) -> Option<(f64, f64)> {
        let (_, at) = self.document.lines().get(line).filter(|(axis, _)| *axis == self.axis)?;
        let offset = offset_of(offset);
        Some((at, if offset.abs() <= ON_THE_LINE { at } else { at + offset }))
    }

    fn lie_of(&self, low: f64, high: f64) -> Lie {
        let slack = tolerance::LINEAR;
        match (low > self.near - slack, high < self.far + slack) {
            _ if high < self.near + slack => Lie::Before,
            (true, true) => Lie::Within([low < self.near + slack, high > self.far - slack]),
            _ if low > self.far - slack => Lie::Beyond,
            _ => Lie::Across,
        }
    }

    /// Finds where each row lies, and names the copies.
    fn survey(&mut self) {
        let rows = &self.document.rows;
        let lie = |index: usize| {
            let (entity, mut reach) = (self.entity(index)?, None);
            rows[index].map_refs(&mut self.object(index), &mut |line, offset| {
                let (_, at) = self.locate(line, offset)?;
                reach = Some(reach.map_or((at, at), |(low, high): (f64, f64)| (low.min(at), high.max(at))));
                None
            });
            let is_never_copied = matches!(entity.name(), "footprint" | "frame" | "site" | "section" | "band" | "copy");
            Some(match self.lie_of(reach?.0, reach?.1) {
                Lie::Within(_) if is_never_copied => Lie::Across,
                lie => lie,
            })
        };
        let mut lies: Vec<Option<Lie>> = (0..rows.len()).map(lie).collect();
        let is_within = |lie: &Option<Lie>| matches!(lie, Some(Lie::Within(_)));
        // With no wall repeated, a seed room only grows.
        let divides = |row: &Row| matches!(row.statement.kind, Some("wall" | "separator" | "curtain"));
        if !rows.iter().zip(&lies).any(|(row, lie)| divides(row) && matches!(lie, Some(Lie::Within([false, true])))) {
            for (index, lie) in lies.iter_mut().enumerate().filter(|(_, lie)| is_within(lie)) {
                if matches!(self.entity(index), Some(Entity::Room(room)) if room.at.is_some()) {
                    *lie = Some(Lie::Across);
                }
            }
        }
        self.lies = lies;
        for index in (0..rows.len()).filter(|&row| rows[row].statement.is_named) {
            let is_copied = |id: &Id| self.document.declared.get(id).is_some_and(|&row| is_within(&self.lies[row]));
            if is_copied(&rows[index].id) || self.hosts(index).any(is_copied) {
                self.copies.insert(rows[index].id.clone(), self.free_id(&rows[index].id));
            }
        }
    }

    fn free_id(&self, id: &str) -> Id {
        let mut name = format!("{id}-{}", self.lines[2]);
        while self.document.line_of(&name).is_some() {
            name.push('+');
        }
        name.into()
    }

    fn hosts(&self, row: usize) -> impl Iterator<Item = &'a Id> + use<'a> {
        let mentions = self.document.rows[row].statement.mentions.iter();
        mentions.filter(|it| matches!(it.field, "room" | "between" | "wall" | "on")).map(|mention| &mention.name)
    }

    fn lie(&self, id: &Id) -> Option<Lie> {
        self.lies[*self.document.declared.get(id)?]
    }

    /// A reference that ends up one bay further on, or else where it was.
    fn carried(&self, line: &str, offset: &str, is_shifted: bool) -> Option<String> {
        let (at, _) = self.locate(line, offset)?;
        let anchor = match (is_shifted, at > self.far + tolerance::LINEAR) {
            (true, true) | (false, false) => return None,
            (true, false) if line == self.lines[0] => return Some(format!("{}{offset}", self.lines[1])),
            (true, false) if line == self.lines[1] => return Some(format!("{}{offset}", self.lines[2])),
            (true, false) => self.lines[2],
            (false, true) => self.lines[1],
        };
        Some(format!("{anchor}{}", written_offset(at + offset_of(offset) - self.far, self.document.project().units)))
    }

    /// A row's object, with the references shifted that `is_shifted` picks by their line's place and their own.
    fn moved(&self, row: usize, is_shifted: impl Fn(f64, f64) -> bool) -> Object {
        let mut object = self.object(row);
        self.document.rows[row].map_refs(&mut object, &mut |line, offset| {
            let (anchor, at) = self.locate(line, offset)?;
            self.carried(line, offset, is_shifted(anchor, at))
        });
        object
    }

    /// A row one bay further on, in the copies of its hosts.
    fn in_new_bay(&self, row: usize) -> Object {
        let mut object = self.moved(row, |_, _| true);
        for mention in
            self.document.rows[row].statement.mentions.iter().filter(|it| matches!(it.wanted, Wanted::Entity(_)))
        {
            if let Some(copy) = self.copies.get(&mention.name) {
                object[mention.field] = rename_in(&object[mention.field], mention, copy);
            }
        }
        object
    }

    fn repeat(&self, index: usize, patch: &mut Patch<'_>, linked: &mut FxHashSet<[Id; 2]>) {
        let (row, Some(entity)) = (&self.document.rows[index], self.entity(index)) else { return };
        let copy = || with_field(self.in_new_bay(index), "id", self.copies.get(&row.id).map(Id::as_str).into());
        let kept = || self.moved(index, |_, _| false);
        let host = self
            .hosts(index)
            .find_map(|host| Some((host, self.lie(host).filter(|lie| matches!(lie, Lie::Within(_)))?)));
        let mut object = match (host, self.lies[index]) {
            // An opening at an end of the bay stays at that end of the two.
            (Some((room, lie)), _) if let Some(is_far) = self.end_of(entity, lie) => {
                self.link(index, room, is_far, patch, linked);
                if is_far { self.in_new_bay(index) } else { kept() }
            }
            // A neighbour that ends part of the way along the bay lies beside only one of the two.
            (Some(_), _) if let Some(edge @ ([false, true] | [true, false])) = self.reach_of_neighbour(entity) => {
                if edge[1] {
                    self.in_new_bay(index)
                } else {
                    kept()
                }
            }
            (None, Some(Lie::Across | Lie::Within(_))) if entity.aperture().is_some_and(|it| it.at.len() > 1) => {
                self.with_more_places(index)
            }
            (Some(_), _) | (None, Some(Lie::Within(_))) => {
                patch.add_after(index, copy());
                kept()
            }
            (None, Some(Lie::Across)) => {
                let slack = tolerance::LINEAR;
                self.moved(index, |anchor, at| at > self.far - slack || (anchor > self.far - slack && at > self.near))
            }
            (None, Some(Lie::Beyond)) => self.moved(index, |_, _| true),
            (None, _) => kept(),
        };
        if !matches!(self.lies[index], Some(Lie::Within(_) | Lie::Before)) {
            for mention in row.statement.mentions.iter().filter(|it| matches!(it.field, "open_to" | "of")) {
                if let Some(copy) = self.copies.get(&mention.name) {
                    object[mention.field] = with_item(&object[mention.field], copy);
                }
            }
        }
        if object != self.object(index) {
            patch.replace(index, object);
        }
    }

    /// For an opening in a copied room's wall on one of the bay's lines, whether that is the far one.
    fn end_of(&self, entity: &Entity, room: Lie) -> Option<bool> {
        let Lie::Within(touches) = room else { return None };
        match entity.aperture()?.host {
            Host::Room(_, side) => {
                let outward = self.axis.of(side.vector());
                (outward != 0.0 && touches[usize::from(outward > 0.0)]).then_some(outward > 0.0)
            }
            Host::Between(a, b) => match self.neighbouring_edge(entity) {
                Some([low, high]) if high - low > tolerance::LINEAR => None,
                Some([at, _]) if self.near + ON_THE_LINE < at && at < self.far - ON_THE_LINE => None,
                Some([at, _]) => Some(at - self.near > self.far - at),
                None => [a, b].into_iter().find_map(|id| match self.lie(id)? {
                    Lie::Before => Some(false),
                    Lie::Beyond => Some(true),
                    _ => None,
                }),
            },
            _ => None,
        }
    }

    /// For an opening between a copied room and one that is not, the ends along the axis of the latter's edge there.
    fn neighbouring_edge(&self, entity: &Entity) -> Option<[f64; 2]> {
        let Host::Between(a, b) = entity.aperture()?.host else { return None };
        let (room, neighbour) = match [a, b].map(|id| matches!(self.lie(id), Some(Lie::Within(_)))) {
            [true, false] => (a, b),
            [false, true] => (b, a),
            _ => return None,
        };
        let edges = |id: &Id| Some(self.document.entry(id)?.entity.outline()?.edges(self.document.lines()));
        let own = edges(room)?;
        let shared = edges(neighbour)?.into_iter().filter(|edge| own.iter().any(|other| runs_along(*edge, *other)));
        let bounds = shared.max_by(|a, b| a.length().total_cmp(&b.length()))?.bounds();
        Some([bounds.min, bounds.max].map(|corner| self.axis.of(corner)))
    }

    /// Whether that edge reaches the bay's near line, and its far one.
    fn reach_of_neighbour(&self, entity: &Entity) -> Option<[bool; 2]> {
        let [low, high] = self.neighbouring_edge(entity)?;
        Some([low < self.near + ON_THE_LINE, high > self.far - ON_THE_LINE])
    }

    /// Repeats a door at an end of the bay in the wall between the bay and its copy, unless one is there.
    fn link(&self, row: usize, room: &Id, is_far: bool, patch: &mut Patch<'_>, linked: &mut FxHashSet<[Id; 2]>) {
        let (mut object, Some(copy)) = (self.object(row), self.copies.get(room)) else { return };
        let spans = self.lie(room) == Some(Lie::Within([true, true]));
        if !spans || !object.contains_key("between") || !linked.insert([room.clone(), copy.clone()]) {
            return;
        }
        let [own, other] = if is_far { [room, copy] } else { [copy, room] }.map(|id| Value::from(id.as_str()));
        if let Some(into) = object.get_mut("into") {
            *into = if into.as_str() == Some(room) { own.clone() } else { other.clone() };
        }
        object["between"] = vec![own, other].into();
        let row_id = &self.document.rows[row].id;
        let id = self.document.rows[row].statement.is_named.then(|| self.free_id(row_id).to_string());
        patch.add_after(row, with_field(object, "id", id.into()));
    }

    /// An opening with a list of places, which gets those in the bay again.
    fn with_more_places(&self, row: usize) -> Object {
        let mut object = self.moved(row, |_, at| at > self.far + tolerance::LINEAR);
        let again = |place: &Value| {
            let (line, offset) = GridRef::split(place.as_str()?);
            let (_, at) = self.locate(line, offset)?;
            let shifted = self.carried(line, offset, true).map_or_else(|| place.clone(), Value::from);
            matches!(self.lie_of(at, at), Lie::Within(_)).then_some(shifted)
        };
        let more: Vec<Value> = self.object(row)["at"].as_array().into_iter().flatten().filter_map(again).collect();
        object["at"].as_array_mut().into_iter().for_each(|places| places.extend(more.iter().cloned()));
        object
    }
}
