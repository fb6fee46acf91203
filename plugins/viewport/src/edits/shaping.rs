//! Moving, reshaping and turning what is there.

use modeller_geometry::{DVec2, Rect, Segment, dvec2, ring_edges};
use modeller_language::{Compass, Entity};
use modeller_model::{Element, Id};
use serde_json::Value;

use super::drawing::bearing;
use super::{Asking, Declared, Order, Work, kind_of, named, object, set};

/// Metres within which two points of the text are taken to be one.
const SAME: f64 = 1e-3;

impl Work<'_> {
    /// The lines that an entity is declared by.
    fn edges_of(self, declared: &Declared) -> Vec<Segment> {
        match self.points_of(declared) {
            points if declared.contains_key("rect") => {
                ring_edges(&Rect::of(points.into_iter().take(2)).corners()).collect()
            }
            points if declared.contains_key("ring") => ring_edges(&points).collect(),
            points => points.windows(2).map(|pair| Segment::new(pair[0], pair[1])).collect(),
        }
    }

    /// The part of its entity's outline that a wall stands on.
    pub fn declared_line(self, wall: &Element) -> Result<Segment, String> {
        let built = wall.wall().ok_or("That is not a wall")?.line;
        let edges = self.edges_of(&self.declared(&wall.entity)?);
        let parallel = edges.into_iter().filter(|edge| edge.direction().perp_dot(built.direction()).abs() < SAME);
        let edge = parallel.min_by(|a, b| a.distance(built.middle()).total_cmp(&b.distance(built.middle())));
        Ok(edge.map_or(built, |edge| Segment::new(edge.nearest(built.from), edge.nearest(built.to))))
    }

    /// Moves a wall sideways, with every outline that runs along it and every wall that ends on it.
    pub fn move_wall(self, wall: &Element, by: DVec2) -> Asking {
        let line = self.declared_line(wall)?;
        let is_fabric = |entity: &Entity| {
            matches!(
                entity,
                Entity::Footprint(_) | Entity::Room(_) | Entity::Wall(_) | Entity::Curtain(_) | Entity::Separator(_)
            )
        };
        let mut fabric: Vec<(Declared, Vec<[f64; 2]>)> = Vec::new();
        let levels = self.document.entry(&wall.entity).map(|entry| entry.storeys.clone()).unwrap_or_default();
        for entry in self.document.entries().iter().filter(|entry| is_fabric(&entry.entity)) {
            if let Some(declared) =
                self.declared(&entry.id).ok().filter(|_| entry.storeys.iter().any(|level| levels.contains(level)))
            {
                let on_line = self
                    .edges_of(&declared)
                    .into_iter()
                    .filter(|edge| line.aside(edge.from).abs().max(line.aside(edge.to).abs()) < SAME);
                let spans = on_line.map(|edge| {
                    [line.along(edge.from).min(line.along(edge.to)), line.along(edge.from).max(line.along(edge.to))]
                });
                fabric.push((declared, spans.collect()));
            }
        }
        // An edge moves whole, and so takes along whatever else shares any of it.
        let overlaps = |[from, to]: [f64; 2], [start, end]: [f64; 2]| from < end - SAME && to > start + SAME;
        let mut moving = [0.0, line.length()];
        while let Some(wider) = fabric
            .iter()
            .flat_map(|(_, spans)| spans)
            .find(|&&span| overlaps(span, moving) && (span[0] < moving[0] - SAME || span[1] > moving[1] + SAME))
        {
            moving = [moving[0].min(wider[0]), moving[1].max(wider[1])];
        }
        let face = wall.wall().map_or(0.0, |wall| wall.thickness / 2.0);
        let moved = fabric.into_iter().filter_map(|(mut declared, spans)| {
            let (is_along, is_line) = (spans.iter().any(|&span| overlaps(span, moving)), declared.contains_key("from"));
            let meets = is_line && spans.is_empty();
            let slack = if meets { face + SAME } else { SAME };
            let goes = |point: DVec2| {
                line.aside(point).abs() < slack && (moving[0] - slack..moving[1] + slack).contains(&line.along(point))
            };
            ((is_along || meets)
                && self.map_points(&mut declared, |point| if goes(point) { point + by } else { point }))
            .then_some(declared)
        });
        changes(format!("Move a wall of {}", wall.entity), moved.collect())
    }

    /// Moves entities whole. What stands against a wall goes as far as that lets it.
    pub fn move_entities(self, ids: &[Id], by: DVec2) -> Asking {
        let mut moved = Vec::new();
        for id in ids {
            let mut declared = self.declared(id)?;
            let is_carried = super::points::hosts(&declared).iter().any(|host| ids.contains(host));
            if self.shift(&mut declared, id, by, is_carried)? {
                moved.push(declared);
            }
        }
        for (id, mut declared) in self.hosted_by(ids) {
            if self.shift(&mut declared, &id, by, true)? {
                moved.push(declared);
            }
        }
        changes(format!("Move {}", named(ids)), moved)
    }

    /// Moves a line that declares the entity `id`, or a copy of one. `is_carried` says that its host moves too.
    pub(super) fn shift(self, declared: &mut Declared, id: &Id, by: DVec2, is_carried: bool) -> Result<bool, String> {
        let before = declared.clone();
        let element = || {
            self.elements()
                .chain(self.building.elements().map(|element| &**element))
                .find(|element| element.entity == *id)
        };
        let is_hosted = declared.contains_key("side") || matches!(kind_of(declared), "door" | "window" | "opening");
        match (kind_of(declared), is_carried) {
            ("furniture", false) => {
                let bounds = element().ok_or("That furniture is not built")?.bounds.plan();
                let place = self.furniture_place(bounds.centre() + by, bounds.size().max_element() / 2.0 + 0.1)?;
                if let Some(side) = declared.get("side").and_then(compass).filter(|_| place["side"].is_null()) {
                    set(declared, "facing", side.opposite().name());
                }
                object(place).into_iter().for_each(|(field, value)| set(declared, &field, value));
            }
            _ if is_hosted && (!is_carried || self.is_placed_on_grid(id)) => {
                let siblings = self
                    .building
                    .elements()
                    .filter(|other| other.entity == *id && Some(&other.storey) == element().map(|first| &first.storey));
                let side = declared.get("side").and_then(compass).map(|side| side.vector().perp());
                let place = |other: &Element| {
                    let (centre, along) =
                        (other.bounds.plan().centre(), other.opening().map(|opening| opening.along).or(side)?);
                    Some(self.position(Segment::new(centre, centre + along), centre + by))
                };
                match siblings.filter_map(|other| place(other)).collect::<Vec<_>>().as_slice() {
                    [] => {}
                    [only] => set(declared, "at", only.clone()),
                    several => {
                        set(declared, "at", several.to_vec());
                        ["count", "per_bay"].iter().for_each(|field| set(declared, field, Value::Null));
                    }
                }
            }
            _ => _ = self.map_points(declared, |point| point + by),
        }
        Ok(*declared != before)
    }

    fn is_placed_on_grid(self, id: &Id) -> bool {
        self.document.entry(id).is_some_and(|entry| match &*entry.entity {
            Entity::Stair(stair) => stair.at.is_on_grid(),
            Entity::Furniture(piece) => piece.at.is_on_grid(),
            other => other.aperture().is_some_and(|aperture| aperture.at.iter().any(|at| at.is_on_grid())),
        })
    }

    /// The points by which an entity can be reshaped.
    pub fn handles(self, id: &Id) -> Vec<DVec2> {
        if let Some(Entity::Band(band)) = self.document.entry(id).map(|entry| &*entry.entity) {
            let (centre, half) = (band.centre.on(self.document.lines()), band.direction.bearing() * band.length / 2.0);
            return vec![centre - half, centre + half];
        }
        match self.declared(id).map(|declared| (declared.contains_key("rect"), self.points_of(&declared))) {
            Ok((true, points)) if points.len() == 2 => Rect::of(points).corners().into(),
            Ok((_, points)) if points.len() > 1 => points,
            _ => Vec::new(),
        }
    }

    /// Takes the handle at `from` to `to`. A rectangle stays one, and a band turns about its middle.
    pub fn move_handle(self, id: &Id, from: DVec2, to: DVec2) -> Asking {
        let mut declared = self.declared(id)?;
        if kind_of(&declared) == "band"
            && let [start, end] = self.handles(id)[..]
        {
            let way = (to - start.midpoint(end)) * if from.distance(start) < SAME { -1.0 } else { 1.0 };
            set(&mut declared, "direction", bearing(way));
            return Ok(Order::put(format!("Turn {id}"), vec![declared]));
        }
        let is_rect = declared.contains_key("rect") && !declared.contains_key("holes");
        let follow = |old: f64, from: f64, to: f64| if (old - from).abs() < SAME { to } else { old };
        let moved = self.map_points(&mut declared, |point| match is_rect {
            true => dvec2(follow(point.x, from.x, to.x), follow(point.y, from.y, to.y)),
            false if point.distance(from) < SAME => to,
            false => point,
        });
        changes(format!("Reshape {id}"), moved.then_some(declared).into_iter().collect())
    }

    /// A quarter turn clockwise, or the next of the ways that the entity can lie.
    pub fn turn(self, id: &Id) -> Asking {
        let mut declared = self.declared(id)?;
        let next = |way: Compass| Compass::of(-way.vector().perp()).name();
        let (field, value): (_, Value) = match self.document.entry(id).map(|entry| &*entry.entity) {
            Some(Entity::Furniture(piece)) => match piece.side {
                Some(side) => {
                    set(&mut declared, "at", Value::Null);
                    ("side", next(side).into())
                }
                None => ("facing", next(piece.facing).into()),
            },
            Some(Entity::Column(column)) => ("rotation", ((column.rotation.0 - 90.0).rem_euclid(360.0)).into()),
            Some(Entity::Block(block)) => ("rotation", ((block.rotation.0 - 90.0).rem_euclid(360.0)).into()),
            Some(Entity::Band(band)) => ("direction", bearing(-band.direction.bearing().perp())),
            Some(Entity::Stair(stair)) => {
                ("up", stair.up.unwrap_or(Compass::of(stair.side.vector().perp().abs())).opposite().name().into())
            }
            Some(Entity::Roof(roof)) if roof.form == modeller_language::RoofForm::Shed => {
                ("high", next(roof.high).into())
            }
            Some(Entity::Roof(roof)) => {
                let size = self
                    .building
                    .elements()
                    .find(|element| element.entity == *id)
                    .map(|roof| roof.bounds.plan().size());
                ("ridge", roof.ridge.unwrap_or(super::main_axis(size.unwrap_or_default())).other().name().into())
            }
            Some(Entity::Section(_)) => {
                let from = declared.get("from").cloned();
                let to = declared.get("to").cloned();
                set(&mut declared, "from", to);
                ("to", from.into())
            }
            _ => return Err(format!("`{id}` cannot be turned")),
        };
        set(&mut declared, field, value);
        Ok(Order::put(format!("Turn {id}"), vec![declared]))
    }

    /// Swaps two entities' places in the text, which is how bands are ordered.
    pub fn swap_lines(self, first: &Id, second: &Id) -> Asking {
        let span = |id: &Id| self.declared(id).and_then(|_| super::bytes_of(self.document, id));
        let (text, mut spans) = (self.document.text(), [span(first)?, span(second)?]);
        spans.sort_by_key(|span| span.start);
        let [early, late] = spans;
        let pieces = [0..early.start, late.clone(), early.end..late.start, early, late.end..text.len()];
        Ok(Order::text(format!("Reorder {first}"), &pieces.map(|piece| &text[piece]).concat()))
    }
}

fn compass(word: &Value) -> Option<Compass> {
    Compass::ALL.into_iter().find(|way| word.as_str().is_some_and(|word| way.name().starts_with(&word.to_lowercase())))
}

fn changes(label: String, put: Vec<Declared>) -> Asking {
    if put.is_empty() { Err("Nothing has moved".into()) } else { Ok(Order::put(label, put)) }
}
