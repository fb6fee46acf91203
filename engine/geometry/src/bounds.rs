use glam::{DVec2, DVec3, dvec2, dvec3};

macro_rules! bounds {
    ($(#[$doc:meta])* $name:ident, $vector:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            pub min: $vector,
            pub max: $vector,
        }

        impl $name {
            /// Holds nothing, meets nothing and leaves any union as it was.
            pub const EMPTY: Self = Self { min: $vector::INFINITY, max: $vector::NEG_INFINITY };

            /// The bounds of some points.
            #[inline]
            pub fn of(points: impl IntoIterator<Item = $vector>) -> Self {
                points.into_iter().fold(Self::EMPTY, |all, p| all.union(Self { min: p, max: p }))
            }

            /// The bounds of some bounds.
            #[inline]
            pub fn around(parts: impl IntoIterator<Item = Self>) -> Self {
                parts.into_iter().fold(Self::EMPTY, Self::union)
            }

            #[inline]
            pub fn is_empty(self) -> bool {
                self.min.cmpgt(self.max).any()
            }

            #[inline]
            pub fn size(self) -> $vector {
                (self.max - self.min).max($vector::ZERO)
            }

            #[inline]
            pub fn centre(self) -> $vector {
                (self.min + self.max) / 2.0
            }

            #[inline]
            pub fn union(self, other: Self) -> Self {
                Self { min: self.min.min(other.min), max: self.max.max(other.max) }
            }

            #[inline]
            pub fn intersection(self, other: Self) -> Self {
                Self { min: self.min.max(other.min), max: self.max.min(other.max) }
            }

            /// Touching counts.
            #[inline]
            pub fn meets(self, other: Self) -> bool {
                !self.intersection(other).is_empty()
            }

            #[inline]
            pub fn contains(self, point: $vector) -> bool {
                self.min.cmple(point).all() && point.cmple(self.max).all()
            }

            /// Larger by `margin` on every side.
            #[inline]
            pub fn grown(self, margin: f64) -> Self {
                Self { min: self.min - margin, max: self.max + margin }
            }

            #[inline]
            pub fn moved(self, by: $vector) -> Self {
                Self { min: self.min + by, max: self.max + by }
            }
        }
    };
}

bounds!(
    /// An axis-aligned rectangle in plan.
    Rect,
    DVec2
);
bounds!(
    /// An axis-aligned box.
    Aabb,
    DVec3
);

impl Rect {
    /// Anticlockwise from the south-west.
    #[inline]
    pub fn corners(self) -> [DVec2; 4] {
        [self.min, dvec2(self.max.x, self.min.y), self.max, dvec2(self.min.x, self.max.y)]
    }
}

impl Aabb {
    #[inline]
    pub fn plan(self) -> Rect {
        Rect { min: self.min.truncate(), max: self.max.truncate() }
    }

    #[inline]
    pub fn corners(self) -> [DVec3; 8] {
        let ends = [self.min, self.max];
        std::array::from_fn(|i| dvec3(ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z))
    }
}
