//! Draws the pointer to grid lines, to what is built, and to round lengths.

use modeller_geometry::{DVec2, dvec2};
use modeller_model::{Axis, Element, Units, Wall};

use crate::edits::Work;

const INCH: f64 = 0.0254;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    /// Lengths are whole numbers of this.
    pub step: f64,
    /// Metres within which a line takes hold.
    pub reach: f64,
    pub walls: Walls,
}

/// How a wall takes hold of a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Walls {
    /// Only near the line that it stands on.
    Lines,
    /// Anywhere in or against it, so that what is drawn up to it joins it.
    Middles,
    /// At its faces too.
    Faces,
}

impl Snap {
    /// For a pointer that is good to `reach` metres. A free one takes hold of nothing.
    pub fn new(reach: f64, units: Units, is_free: bool) -> Self {
        let steps: &[f64] = match units {
            Units::Metric => &[0.001, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0],
            Units::Imperial => &[INCH / 16.0, INCH / 2.0, INCH, 3.0 * INCH, 12.0 * INCH, 48.0 * INCH],
        };
        let fits = steps[1..].iter().find(|&&step| step >= reach * 0.25).unwrap_or(&steps[steps.len() - 1]);
        let (step, reach) = if is_free { (steps[0], 0.0) } else { (*fits, reach) };
        Self { step, reach, walls: Walls::Lines }
    }

    pub fn rounded(self, metres: f64) -> f64 {
        modeller_model::rounded((metres / self.step).round() * self.step)
    }

    /// `others` are further points to line up with.
    pub fn point(self, work: Work<'_>, at: DVec2, others: &[DVec2]) -> DVec2 {
        let [x, y] = Axis::BOTH.map(|axis| {
            let is_met = |wall: &&Wall| {
                axis.of(wall.line.direction()).abs() < 1e-6
                    && wall.line.distance(at) < wall.thickness / 2.0 + self.reach
            };
            let wall = work.elements().filter_map(Element::wall).find(is_met).filter(|_| self.reach > 0.0);
            let aside = wall.map_or(0.0, |wall| axis.of(at - wall.line.from));
            match (self.walls, wall) {
                (Walls::Middles, Some(wall)) => {
                    Self { reach: self.reach + wall.thickness / 2.0, ..self }.coordinate(work, axis, axis.of(at), &[])
                }
                (Walls::Faces, Some(wall)) if aside.abs() > wall.thickness / 4.0 => {
                    axis.of(wall.line.from) + (wall.thickness / 2.0).copysign(aside)
                }
                _ => self.coordinate(work, axis, axis.of(at), others),
            }
        });
        dvec2(x, y)
    }

    pub fn coordinate(self, work: Work<'_>, axis: Axis, at: f64, others: &[DVec2]) -> f64 {
        let line = work.document.grid().nearest(axis, at).map(|line| line.at);
        let ends = work.elements().filter_map(Element::wall).flat_map(|wall| [wall.line.from, wall.line.to]);
        let corners = work
            .entries()
            .filter_map(|entry| entry.entity.outline())
            .flat_map(|outline| outline.outer(work.document.lines()));
        let nearest = |places: &mut dyn Iterator<Item = f64>| {
            places
                .filter(|place| (place - at).abs() < self.reach)
                .min_by(|a, b| (a - at).abs().total_cmp(&(b - at).abs()))
        };
        nearest(&mut others.iter().map(|&point| axis.of(point)))
            .or_else(|| nearest(&mut line.into_iter()))
            .or_else(|| nearest(&mut ends.chain(corners).map(|point| axis.of(point))))
            .unwrap_or_else(|| line.unwrap_or(0.0) + self.rounded(at - line.unwrap_or(0.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_against_a_wall_goes_to_its_middle_or_its_face_as_the_tool_needs() {
        let (document, building) = (
            modeller_language::Document::parse(crate::testing::COTTAGE),
            modeller_compile::compile(crate::testing::COTTAGE),
        );
        let work = Work { document: &document, building: &building, storey: building.storeys.first() };
        let x = |walls| Snap { walls, ..Snap::new(0.1, Units::Metric, false) }.point(work, dvec2(0.21, 2.0), &[]).x;
        assert_eq!([Walls::Lines, Walls::Middles, Walls::Faces].map(x), [0.2, 0.0, 0.15]);
    }
}
