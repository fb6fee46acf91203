use modeller_geometry::DVec2;
use modeller_model::Id;
use rustc_hash::FxHashMap;

use super::Lines;

/// Where a `copy` puts things, and what it calls them.
#[derive(Debug)]
pub struct Placement<'a> {
    /// What east and north become.
    pub(crate) axes: [DVec2; 2],
    pub(crate) origin: DVec2,
    pub(crate) lines: &'a Lines,
    pub(crate) names: &'a FxHashMap<Id, Id>,
}

impl Placement<'_> {
    pub(crate) fn vector(&self, vector: DVec2) -> DVec2 {
        self.axes[0] * vector.x + self.axes[1] * vector.y + 0.0
    }

    pub(crate) fn point(&self, point: DVec2) -> DVec2 {
        (self.origin + self.vector(point)).map(|metres| (metres * 1e9).round() / 1e9 + 0.0)
    }

    pub(crate) fn swaps_axes(&self) -> bool {
        self.axes[0].x == 0.0
    }

    pub(crate) fn mirrors(&self) -> bool {
        self.axes[0].perp_dot(self.axes[1]) < 0.0
    }

    /// A reference to something that is copied too follows the copy.
    pub(crate) fn rename(&self, id: &mut Id) {
        if let Some(copy) = self.names.get(id) {
            *id = copy.clone();
        }
    }
}
