use modeller_geometry::{DVec2, Degrees};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Id;

/// A direction in plan. `x` lines stand at increasing X, so they run north and south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    pub fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
        }
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn unit(self) -> DVec2 {
        DVec2::AXES[self as usize]
    }

    /// A point's coordinate on this axis.
    pub fn of(self, point: DVec2) -> f64 {
        point[self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GridLine {
    pub name: Id,
    pub at: f64,
}

/// Where the grid came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GridSource {
    #[default]
    Declared,
    IfcGrid,
    Columns,
    Walls,
    /// The linked file's bounds, for want of anything better.
    Extent,
}

/// The lines on each axis, in increasing order.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Grid {
    pub x: Vec<GridLine>,
    pub y: Vec<GridLine>,
    /// How far a linked building's own frame is turned, anticlockwise, in its file's coordinates.
    pub rotation: Degrees,
    pub source: GridSource,
}

impl Grid {
    pub fn lines(&self, axis: Axis) -> &[GridLine] {
        match axis {
            Axis::X => &self.x,
            Axis::Y => &self.y,
        }
    }

    /// A line's axis, and its place among that axis's lines.
    pub fn find(&self, name: &str) -> Option<(Axis, usize)> {
        Axis::BOTH
            .into_iter()
            .find_map(|axis| Some((axis, self.lines(axis).iter().position(|line| line.name == name)?)))
    }

    /// The line on `axis` that is closest to a coordinate.
    pub fn nearest(&self, axis: Axis, at: f64) -> Option<&GridLine> {
        self.lines(axis).iter().min_by(|a, b| (a.at - at).abs().total_cmp(&(b.at - at).abs()))
    }
}
