//! What each gesture asks the editor for, as pure functions of the building and some points.

mod bands;
mod copying;
mod drawing;
mod openings;
mod points;
mod shaping;
mod storeys;

pub use copying::Clip;
pub use openings::Seat;

use modeller_editor::desk::Desk;
use modeller_geometry::{DVec2, Segment};
use modeller_language::{Document, EntitySpec, Entry, parse_length, written_length};
use modeller_model::{Axis, Building, Element, Id, Storey, Units};
use serde_json::{Map, Value, json};

/// An entity as its line gives it.
pub type Declared = Map<String, Value>;

/// A request for the editor.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub verb: &'static str,
    pub arguments: Value,
    /// What the history calls it.
    pub label: String,
    /// The entities to select once it stands.
    pub made: Vec<Id>,
}

/// An order, or a sentence that says why there is none.
pub type Asking = Result<Order, String>;

impl Order {
    /// For an action that is an entry point to the editor's row of the same id.
    pub fn of(desk: Desk, arguments: Value, label: impl Into<String>) -> Self {
        Self { verb: desk.row().id, arguments, label: label.into(), made: Vec::new() }
    }

    pub fn edit(label: impl Into<String>, put: Vec<Declared>, remove: Vec<String>) -> Self {
        Self { verb: "edit", arguments: json!({"put": put, "remove": remove}), label: label.into(), made: Vec::new() }
    }

    pub fn put(label: impl Into<String>, put: Vec<Declared>) -> Self {
        Self::edit(label, put, Vec::new())
    }

    /// Replaces the whole text.
    pub fn text(label: impl Into<String>, text: &str) -> Self {
        Self { verb: "text-replace", arguments: json!({"text": text}), label: label.into(), made: Vec::new() }
    }

    fn making(self, made: impl IntoIterator<Item = Id>) -> Self {
        Self { made: made.into_iter().collect(), ..self }
    }
}

/// A building, and the storey that is being worked on.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub document: &'a Document,
    pub building: &'a Building,
    /// `None` only when there is no storey.
    pub storey: Option<&'a Storey>,
}

impl<'a> Work<'a> {
    pub fn units(self) -> Units {
        self.building.project.units
    }

    pub fn floor(self) -> f64 {
        self.storey.map_or(0.0, |storey| storey.elevation)
    }

    /// This storey's.
    pub fn elements(self) -> impl Iterator<Item = &'a Element> + Clone {
        self.storey.into_iter().flat_map(|storey| storey.elements.iter().map(|element| &**element))
    }

    /// The entities that stand on this storey.
    pub fn entries(self) -> impl Iterator<Item = &'a Entry> + Clone {
        let level = self.level();
        self.document.entries().iter().filter(move |entry| level.is_some_and(|level| entry.storeys.contains(&level)))
    }

    fn level(self) -> Option<usize> {
        self.document.storeys().iter().position(|level| self.storey.is_some_and(|storey| storey.id == level.id))
    }

    pub fn room_at(self, point: DVec2) -> Option<&'a Element> {
        let holds = |element: &&Element| {
            element.bounds.plan().contains(point) && element.room().is_some_and(|room| room.outline.contains(point))
        };
        self.elements().find(holds)
    }

    /// An entity's line with its id, ready to be changed and put back.
    pub fn declared(self, id: &Id) -> Result<Declared, String> {
        let Some(mut declared) = self.document.declared(id) else {
            let maker = self.document.line_of(id).and_then(|line| self.document.id_on(line));
            return Err(match maker {
                Some(maker) if maker == id => "This line cannot be read: change it in the source, or delete it".into(),
                Some(maker) => format!("`{id}` is made by `{maker}`: change the original, and it follows"),
                None => format!("`{id}` is no longer in the building"),
            });
        };
        if kind_of(&declared) == "link" {
            return Err("A linked element follows the grid, and cannot be changed alone".into());
        }
        declared.entry("id").or_insert_with(|| id.as_str().into());
        Ok(declared)
    }

    /// Gives an entity another id, in its own line and in every line that names it.
    pub fn rename(self, id: &Id, name: &str) -> Asking {
        let mut own = self.declared(id)?;
        if name.is_empty() || self.document.line_of(name).is_some() || kind_of(&own) == "storey" {
            return Err(format!("`{id}` cannot be called `{name}`"));
        }
        let renamed = |mut declared: Declared| {
            points::references(&mut declared)
                .into_iter()
                .filter(|old| *old == id.as_str())
                .for_each(|old| *old = name.into());
            Value::from(declared)
        };
        let others: Vec<Value> =
            self.document.dependents(id).iter().filter_map(|other| self.declared(other).ok()).map(renamed).collect();
        let edited = (!others.is_empty())
            .then(|| self.document.edit(&others, &[]))
            .transpose()
            .map_err(|error| error.to_string())?;
        let edited = edited.map(Document::parse);
        let document = edited.as_ref().unwrap_or(self.document);
        set(&mut own, "id", name);
        let mut text = document.text().to_owned();
        text.replace_range(bytes_of(document, id)?, &Value::from(own).to_string());
        Ok(Order::text(format!("Rename {id} to {name}"), &text).making([name.into()]))
    }

    /// `stem`, or the first of `stem2`, `stem3`, … that neither the file nor `taken` has.
    fn fresh_id(self, stem: &str, taken: &[Id]) -> Id {
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_free = |id: &Id| {
            let is_storey = self.document.storeys().iter().any(|level| level.id == *id);
            self.document.line_of(id).is_none() && !is_storey && !taken.contains(id)
        };
        let names = (1..).map(|number| Id::from(if number == 1 { stem.to_owned() } else { format!("{stem}{number}") }));
        names.into_iter().find(is_free).unwrap_or_default()
    }

    fn point(self, at: DVec2) -> Value {
        self.document.moved_point(&Value::Null, at)
    }

    fn length(self, metres: f64) -> Value {
        written_length((metres * 1e4).round() / 1e4, self.units())
    }

    /// Where `point` lies along an edge, as a position that follows the grid.
    fn position(self, edge: Segment, point: DVec2) -> Value {
        let axis = main_axis(edge.direction());
        self.document.reference(axis, axis.of(point)).map_or_else(|| self.length(edge.along(point)), Value::from)
    }
}

/// Metres from what a person typed. A bare number is in feet in an imperial file; in a metric one
/// it is metres, or from 100 up the millimetres that dimensions show.
pub fn typed_length(text: &str, units: Units) -> Result<f64, String> {
    match (text.trim().parse::<f64>(), units) {
        (Ok(_), Units::Imperial) => parse_length(&format!("{}'", text.trim())),
        (Ok(number), Units::Metric) if number.abs() >= 100.0 => parse_length(&format!("{}mm", text.trim())),
        _ => parse_length(text),
    }
}

/// The axis that a direction runs most along.
pub fn main_axis(direction: DVec2) -> Axis {
    if direction.x.abs() >= direction.y.abs() { Axis::X } else { Axis::Y }
}

/// An entity's `t`.
pub fn kind_of(declared: &Declared) -> &str {
    declared.get("t").and_then(Value::as_str).unwrap_or_default()
}

pub fn spec_of(declared: &Declared) -> Option<&'static EntitySpec> {
    EntitySpec::named(&kind_of(declared).to_lowercase())
}

/// Where in the text an entity is declared.
fn bytes_of(document: &Document, id: &Id) -> Result<std::ops::Range<usize>, String> {
    let own = document.line_text(document.line_of(id).ok_or_else(|| format!("`{id}` is no longer in the building"))?);
    let start = own.as_ptr().addr() - document.text().as_ptr().addr();
    Ok(start..start + own.len())
}

fn id_of(declared: &Declared) -> Id {
    declared.get("id").and_then(Value::as_str).unwrap_or_default().into()
}

pub fn set(declared: &mut Declared, field: &str, value: impl Into<Value>) {
    match value.into() {
        Value::Null => declared.shift_remove(field),
        value => declared.insert(field.into(), value),
    };
}

fn object(value: Value) -> Declared {
    if let Value::Object(declared) = value { declared } else { Declared::new() }
}

fn named(ids: &[Id]) -> String {
    match ids {
        [only] => only.to_string(),
        _ => format!("{} entities", ids.len()),
    }
}

#[cfg(test)]
mod tests;
