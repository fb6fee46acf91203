//! Points as a file gives them, for whoever draws with a pointer.

use modeller_geometry::DVec2;
use modeller_model::{Axis, Grid, GridLine, Units};
use serde_json::Value;

use super::Document;
use crate::value::{Field, GridRef, Reader, number, written_offset};
use crate::{Point, written_length};

/// Half of the 0.1 mm that drawn points are rounded to.
const UNMOVED: f64 = 5e-5;

fn reference_from(line: &GridLine, at: f64, units: Units) -> String {
    format!("{}{}", line.name, written_offset(((at - line.at) * 1e4).round() / 1e4, units))
}

/// A point from the nearest grid lines, so that it follows them, to 0.1 mm. With no grid it is fixed.
pub fn point_on_grid(grid: &Grid, point: DVec2) -> Value {
    crossing(grid, point, Units::Metric)
        .unwrap_or_else(|| point.to_array().map(|at| number((at * 1e4).round() / 1e4)).into())
}

fn crossing(grid: &Grid, point: DVec2, units: Units) -> Option<Value> {
    let [x, y] =
        Axis::BOTH.map(|axis| Some(reference_from(grid.nearest(axis, axis.of(point))?, axis.of(point), units)));
    Some(format!("{}/{}", x?, y?).into())
}

impl Document {
    /// Where a value stands, if it is a point of this document.
    pub fn point(&self, value: &Value) -> Option<DVec2> {
        let point = Point::read(value, &mut Reader::new(&[])).ok()?;
        if let Point::Crossing([first, second]) = &point
            && self.lines().get(&first.line)?.0 == self.lines().get(&second.line)?.0
        {
            return None;
        }
        Some(point.on(self.lines()))
    }

    /// A coordinate as an offset from the nearest grid line, in the file's units.
    pub fn reference(&self, axis: Axis, at: f64) -> Option<String> {
        Some(reference_from(self.grid().nearest(axis, at)?, at, self.project().units))
    }

    /// A point written anew. A half that has not moved stays as typed, and a fixed point stays
    /// fixed. With null for `old` it is a new point, which follows the grid.
    pub fn moved_point(&self, old: &Value, to: DVec2) -> Value {
        let (units, from) = (self.project().units, self.point(old));
        let stays = |axis: Axis| from.is_some_and(|from| axis.of(from - to).abs() < UNMOVED);
        let fixed = |axis: Axis| match old.get(axis as usize).filter(|_| stays(axis)) {
            Some(typed) => typed.clone(),
            None => written_length((axis.of(to) * 1e4).round() / 1e4, units),
        };
        let half = |typed: &str| {
            let (axis, _) = self.lines().get(GridRef::split(typed).0)?;
            if stays(axis) { Some(typed.to_owned()) } else { self.reference(axis, axis.of(to)) }
        };
        let on_grid = match old {
            Value::Array(_) => None,
            Value::String(text) if from.is_some() => Point::halves(text)
                .and_then(|[first, second]| Some(format!("{}/{}", half(first)?, half(second)?).into())),
            _ => crossing(self.grid(), to, units),
        };
        on_grid.unwrap_or_else(|| Axis::BOTH.map(fixed).into())
    }
}
