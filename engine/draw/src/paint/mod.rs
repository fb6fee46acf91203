//! Turns solids into figures: what a plane cuts, and the surfaces, shadows and lines beyond it.

mod cut;
mod hatch;
mod linework;
mod seen;

pub(crate) use cut::Cut;
pub(crate) use linework::Linework;
pub(crate) use seen::{Finish, Seen};

use modeller_geometry::{DVec2, DVec3, Plane, Segment, dvec2};

use crate::hidden::Line;

/// From the building to the drawing.
#[derive(Clone, Copy)]
pub(crate) struct Projection([DVec3; 2]);

impl Projection {
    pub fn onto(plane: Plane) -> Self {
        Self(plane.axes())
    }

    pub fn point(self, point: DVec3) -> DVec2 {
        dvec2(point.dot(self.0[0]), point.dot(self.0[1]))
    }

    pub fn line(self, [from, to]: Line) -> Segment {
        Segment::new(self.point(from), self.point(to))
    }

    pub fn ring(self, ring: &[DVec3]) -> Vec<DVec2> {
        ring.iter().map(|&point| self.point(point)).collect()
    }
}
