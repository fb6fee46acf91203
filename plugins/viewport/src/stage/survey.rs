//! What takes a pass over every element to find, remembered for the two buildings that a frame shows.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use modeller_editor::Snapshot;
use modeller_geometry::Aabb;

#[derive(Clone, Copy)]
pub struct Survey {
    pub built: Aabb,
    /// The ground storey's elevation.
    pub ground: f64,
}

#[derive(Default)]
pub struct Surveys(Mutex<Vec<(Weak<Snapshot>, Survey)>>);

impl Surveys {
    pub fn of(&self, snapshot: &Arc<Snapshot>) -> Survey {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, survey)) = known.iter().find(|(old, _)| old.as_ptr() == Arc::as_ptr(snapshot)) {
            return *survey;
        }
        let building = snapshot.building();
        let survey = Survey {
            built: building.built_bounds(),
            ground: building.ground_storey().map_or(0.0, |storey| storey.elevation),
        };
        known.retain(|(old, _)| old.strong_count() > 0);
        known.push((Arc::downgrade(snapshot), survey));
        survey
    }
}
