//! An area's edges, indexed, so that a question about one place does not read them all.

use modeller_geometry::{DVec2, Rect, Segment};

use crate::index::Indexed;

#[derive(Clone, Debug)]
pub struct Fence {
    edges: Indexed<Segment>,
    pub bounds: Rect,
}

impl Fence {
    pub fn new(edges: impl Iterator<Item = Segment>) -> Self {
        let edges = Indexed::new(edges, |edge| edge.bounds());
        Self { bounds: Rect::of(edges.all.iter().map(|edge| edge.from)), edges }
    }

    pub fn near(&self, rect: Rect) -> impl Iterator<Item = Segment> {
        self.edges.near(rect).copied()
    }

    /// Counts the edges on the shortest straight way out. A point on an edge may fall either way.
    pub fn encloses(&self, point: DVec2) -> bool {
        let (way, across) = if self.bounds.size().x < self.bounds.size().y { (0, 1) } else { (1, 0) };
        let mut ray = Rect::of([point]);
        ray.max[way] = self.bounds.max[way];
        let crosses = |&Segment { from, to }: &Segment| {
            (from[across] > point[across]) != (to[across] > point[across])
                && point[way] < from.lerp(to, (point[across] - from[across]) / (to[across] - from[across]))[way]
        };
        self.bounds.contains(point) && self.near(ray).filter(crosses).count() % 2 == 1
    }
}
