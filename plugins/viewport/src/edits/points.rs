//! The points and the references in an entity's line, whatever its kind.

use modeller_geometry::DVec2;
use modeller_model::Id;
use serde_json::Value;

use super::{Declared, Work, spec_of};

impl Work<'_> {
    /// In the order of the line.
    pub fn points_of(self, declared: &Declared) -> Vec<DVec2> {
        let mut points = Vec::new();
        self.map_points(&mut declared.clone(), |point| {
            points.push(point);
            point
        });
        points
    }

    /// Moves each point, and says whether any moved. One that stays is left as it was typed.
    pub(super) fn map_points(self, declared: &mut Declared, mut to: impl FnMut(DVec2) -> DVec2) -> bool {
        let mut moved = false;
        for value in fields_where(declared, |form| form.contains("point") || form.contains("{rect}")) {
            self.visit(value, &mut |value, from| {
                let to = to(from);
                if to.distance(from) > 1e-5 {
                    (*value, moved) = (self.document.moved_point(value, to), true);
                }
            });
        }
        moved
    }

    fn visit(self, value: &mut Value, change: &mut dyn FnMut(&mut Value, DVec2)) {
        match (self.document.point(value), value) {
            (Some(point), value) => change(value, point),
            (None, Value::Array(items)) => items.iter_mut().for_each(|item| self.visit(item, change)),
            (None, Value::Object(shape)) => shape.values_mut().for_each(|item| self.visit(item, change)),
            _ => {}
        }
    }
}

fn fields_where(declared: &mut Declared, has_form: impl Fn(&str) -> bool) -> impl Iterator<Item = &mut Value> {
    let spec = spec_of(declared);
    let is_wanted = move |name: &str| spec.and_then(|spec| spec.field(name)).is_some_and(|field| has_form(&field.form));
    declared.iter_mut().filter(move |(name, _)| is_wanted(name)).map(|(_, value)| value)
}

/// Every name of another entity.
pub(super) fn references(declared: &mut Declared) -> Vec<&mut Value> {
    let names_one = |form: &str| form.split(|c: char| !c.is_alphabetic()).any(|word| word == "id");
    fn each(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Array(items) => items.iter_mut().collect(),
            value => vec![value],
        }
    }
    fields_where(declared, names_one).flat_map(each).collect()
}

/// The entities that it cannot be without.
pub(super) fn hosts(declared: &Declared) -> Vec<Id> {
    const LOOSE: [&str; 2] = ["open_to", "into"];
    let mut bound = declared.clone();
    bound.retain(|field, _| !LOOSE.contains(&field.as_str()));
    references(&mut bound).into_iter().filter_map(|name| name.as_str().map(Id::from)).collect()
}
