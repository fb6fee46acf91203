use glam::DVec2;

use crate::Rect;

/// A straight piece of line in plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    #[inline]
    pub fn new(from: DVec2, to: DVec2) -> Self {
        Self { from, to }
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.from.distance(self.to)
    }

    /// A unit vector, or zero if the segment has no length.
    #[inline]
    pub fn direction(self) -> DVec2 {
        (self.to - self.from).normalize_or_zero()
    }

    #[inline]
    pub fn middle(self) -> DVec2 {
        self.from.midpoint(self.to)
    }

    #[inline]
    pub fn reversed(self) -> Self {
        Self::new(self.to, self.from)
    }

    #[inline]
    pub fn bounds(self) -> Rect {
        Rect::of([self.from, self.to])
    }

    /// The point `metres` from `from`, on the line.
    #[inline]
    pub fn at(self, metres: f64) -> DVec2 {
        self.from + self.direction() * metres
    }

    /// Metres from `from` to the foot of `point` on the line.
    #[inline]
    pub fn along(self, point: DVec2) -> f64 {
        (point - self.from).dot(self.direction())
    }

    /// Metres from the line to `point`; positive on the left.
    #[inline]
    pub fn aside(self, point: DVec2) -> f64 {
        self.direction().perp_dot(point - self.from)
    }

    #[inline]
    pub fn nearest(self, point: DVec2) -> DVec2 {
        self.at(self.along(point).clamp(0.0, self.length()))
    }

    #[inline]
    pub fn distance(self, point: DVec2) -> f64 {
        self.nearest(point).distance(point)
    }

    /// Where the two lines cross, as a fraction of each segment. `None` if they are parallel.
    pub fn crossing(self, other: Self) -> Option<(f64, f64)> {
        let (mine, theirs) = (self.to - self.from, other.to - other.from);
        let turn = mine.perp_dot(theirs);
        let gap = other.from - self.from;
        (turn * turn > 1e-18 * mine.length_squared() * theirs.length_squared())
            .then(|| (gap.perp_dot(theirs) / turn, gap.perp_dot(mine) / turn))
    }

    /// The rectangle `width` wide that is centred on the segment, anticlockwise.
    #[inline]
    pub fn thickened(self, width: f64) -> [DVec2; 4] {
        let left = self.direction().perp() * width / 2.0;
        [self.from - left, self.to - left, self.to + left, self.from + left]
    }
}
