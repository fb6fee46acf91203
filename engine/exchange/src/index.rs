use modeller_geometry::Aabb;
use parry3d_f64::bounding_volume;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};

/// Finds which of many boxes meet another.
pub struct BoxIndex(Bvh);

impl BoxIndex {
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let leaves: Vec<_> = boxes.into_iter().map(converted).collect();
        Self(Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves))
    }

    /// The places, in increasing order, of the boxes that touch or overlap `bounds`.
    pub fn meeting(&self, bounds: Aabb) -> Vec<usize> {
        let mut found: Vec<usize> = self.0.intersect_aabb(&converted(bounds)).map(|i| i as usize).collect();
        found.sort_unstable();
        found
    }
}

fn converted(bounds: Aabb) -> bounding_volume::Aabb {
    bounding_volume::Aabb::new(bounds.min, bounds.max)
}
