//! How a thin overlap lies in its two bodies: a graze, or one passing through the other.

use modeller_geometry::DVec3;

use super::TOUCH;
use super::body::Body;
use super::cell::Cell;
use super::partition::Partition;

/// Metres that a body must go on past the overlap to count as coming out of it.
const BEYOND: f64 = 2.0 * TOUCH;

/// A line across the overlap.
#[derive(Clone, Copy)]
struct Chord {
    length: f64,
    /// The body that goes on past each end, if either does.
    onward: [Option<usize>; 2],
}

impl Chord {
    fn is_within(self, body: usize) -> bool {
        self.onward == [Some(body); 2]
    }

    /// Whether it takes in one body's whole thickness, or both's.
    fn is_whole(self) -> bool {
        self.onward[0] == self.onward[1]
    }
}

/// Three square chords through one cell of an overlap.
pub struct Passage([Chord; 3]);

impl Passage {
    /// The chords follow the cell's largest face and that face's longest edge.
    pub fn new(cell: &Cell, partition: &Partition, bodies: [&Body; 2]) -> Option<Self> {
        let face = cell.faces.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?;
        let edges = face.edges().map(|(from, to)| to - from);
        let along = edges.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()?;
        let middle = cell.middle();
        let end = |direction: DVec3| {
            let entries = partition.outside.iter().filter_map(|cell| cell.crossing(middle, direction));
            let rim = partition.whole.crossing(middle, direction).map_or(0.0, |(_, leaves)| leaves);
            let reach = entries.map(|(enters, _)| enters).filter(|&enters| enters >= 0.0).fold(rim, f64::min);
            (reach, bodies.iter().position(|body| body.contains(middle + direction * (reach + BEYOND))))
        };
        let chord = |axis: DVec3| {
            let (ahead, behind) = (end(axis), end(-axis));
            Chord { length: ahead.0 + behind.0, onward: [ahead.1, behind.1] }
        };
        Some(Self([face.plane.normal, along, face.plane.normal.cross(along)].map(chord)))
    }

    /// Each body comes out on both sides of the other, and they cross by more than a graze: by a
    /// whole thickness, or with a sheet no thicker than `limit` slotted in further than that.
    pub fn is_through(&self, limit: f64) -> bool {
        (0..3).any(|i| {
            let [a, b, third] = [0, 1, 2].map(|k| self.0[(i + k) % 3]);
            let crosses = (a.is_within(0) && b.is_within(1)) || (a.is_within(1) && b.is_within(0));
            crosses && (third.is_whole() || (third.length > limit && a.length.min(b.length) <= limit))
        })
    }

    /// A sheet's whole thickness is shared, over more than `limit` both ways.
    pub fn shares_a_sheet(&self, limit: f64) -> bool {
        (0..3).any(|i| self.0[i].is_whole() && (1..3).all(|k| self.0[(i + k) % 3].length > limit))
    }
}
