//! Lets equal bodies share one shape, so that each is stored, meshed and checked once.

use std::hash::Hasher;
use std::sync::{Arc, Mutex, PoisonError};

use modeller_geometry::{DVec3, Prism, Slope, Solid};
use rustc_hash::{FxHashMap, FxHasher};

use crate::carve::has_area;

const SHARDS: usize = 32;

#[derive(Default)]
pub struct Shapes([Mutex<FxHashMap<u64, Solid>>; SHARDS]);

impl Shapes {
    /// The result depends on the prisms alone, and not on which equal body came first.
    pub fn solid(&self, mut prisms: Vec<Prism>) -> Solid {
        // Slivers are what rounding leaves of nothing.
        prisms.retain(|prism| has_area(&prism.ring));
        let origin = prisms.first().map_or(DVec3::ZERO, |first| first.bottom.over(first.ring[0]).map(settled));
        let mut hasher = FxHasher::default();
        let mut keep = |value: f64| {
            let value = settled(value);
            hasher.write_u64(value.to_bits().rotate_left(17));
            value
        };
        for prism in &mut prisms {
            for point in &mut prism.ring {
                (point.x, point.y) = (keep(point.x - origin.x), keep(point.y - origin.y));
            }
            for slope in [&mut prism.bottom, &mut prism.top] {
                let z = keep(slope.moved(-origin).z);
                *slope = Slope { gradient: (keep(slope.gradient.x), keep(slope.gradient.y)).into(), z };
            }
        }
        let hash = hasher.finish();
        let mut shard = self.0[(hash >> 32) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = shard.get(&hash).filter(|known| known.shape().prisms() == prisms) {
            return known.moved(origin);
        }
        prisms.shrink_to_fit();
        shard.entry(hash).insert_entry(Solid::from_prisms(prisms)).get().moved(origin)
    }

    /// Forgets the shapes that no element has any more.
    pub fn sweep(&mut self) {
        for shard in &mut self.0 {
            let shard = shard.get_mut().unwrap_or_else(PoisonError::into_inner);
            shard.retain(|_, solid| Arc::strong_count(solid.shape()) > 1);
        }
    }
}

/// To the nanometre, which removes the float noise that would tell equal bodies apart.
fn settled(value: f64) -> f64 {
    // Adding 1.5 × 2^52 rounds to a whole number, on processors with no instruction for that too.
    const WHOLE: f64 = 6_755_399_441_055_744.0;
    (value * 1e9 + WHOLE - WHOLE) / 1e9
}
