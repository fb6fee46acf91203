//! The box that a label takes, at any angle.

use modeller_geometry::{DVec2, Rect, Segment, dvec2};

use crate::Text;
use crate::flat::{Stretch, stretch_inside};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    pub centre: DVec2,
    /// A unit vector along its first side.
    pub along: DVec2,
    pub size: DVec2,
}

impl From<Rect> for Space {
    fn from(rect: Rect) -> Self {
        Self { centre: rect.centre(), along: DVec2::X, size: rect.size() }
    }
}

impl From<&Text> for Space {
    fn from(text: &Text) -> Self {
        let [a, b, c, _] = text.corners(0.0);
        Self { centre: a.midpoint(c), along: text.along, size: dvec2(a.distance(b), b.distance(c)) }
    }
}

impl Space {
    pub fn grown(self, margin: f64) -> Self {
        Self { size: self.size + 2.0 * margin, ..self }
    }

    /// Half its width, measured along a unit vector.
    pub fn reach(self, direction: DVec2) -> f64 {
        (self.size.x * self.along.dot(direction).abs() + self.size.y * self.along.perp_dot(direction).abs()) / 2.0
    }

    pub fn bounds(self) -> Rect {
        let half = dvec2(self.reach(DVec2::X), self.reach(DVec2::Y));
        Rect { min: self.centre - half, max: self.centre + half }
    }

    pub fn meets(self, other: Self) -> bool {
        let overlap =
            |axis: DVec2| (self.centre - other.centre).dot(axis).abs() <= self.reach(axis) + other.reach(axis);
        [self.along, self.along.perp(), other.along, other.along.perp()].into_iter().all(overlap)
    }

    /// The part of a line that is inside it.
    pub fn holds(self, line: Segment) -> Option<Stretch> {
        let corners = Rect { min: -self.size / 2.0, max: self.size / 2.0 }.corners();
        stretch_inside(line, &corners.map(|corner| self.centre + self.along.rotate(corner)))
    }
}
