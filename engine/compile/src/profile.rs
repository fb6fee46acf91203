//! Cross-sections, for columns that stand and for beams and runs that are swept along a line.

use modeller_geometry::{DVec2, DVec3, Degrees, Prism, Rect, Segment, Slope, dvec2};
use modeller_language::Profile;

use crate::carve::Ring;
use crate::outline::shifted;

/// Enough that the facets of a round thing count as one smooth surface.
pub const SIDES: usize = 16;

pub fn circle(centre: DVec2, radius: f64) -> Ring {
    (0..SIDES).map(|i| centre + Degrees(360.0 * i as f64 / SIDES as f64).direction() * radius).collect()
}

/// A cross-section, centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    pub profile: Profile,
    /// Width and depth. An I's web runs the way of its depth.
    pub size: DVec2,
}

impl Section {
    pub fn new(profile: Profile, size: DVec2) -> Self {
        Self { profile, size: if profile == Profile::Round { DVec2::splat(size.x) } else { size } }
    }

    /// The same with an I's hollows filled.
    pub fn envelope(self) -> Self {
        Self { profile: if self.profile == Profile::I { Profile::Rectangle } else { self.profile }, ..self }
    }

    /// Rectangles that make it up, if it is not round.
    fn plates(self) -> Vec<Rect> {
        let half = self.size / 2.0;
        if self.profile != Profile::I {
            return vec![Rect { min: -half, max: half }];
        }
        let web = dvec2(half.x / 14.0, half.y - (half.y / 10.0).min(half.x / 5.0));
        [[-half, dvec2(half.x, -web.y)], [-web, web], [dvec2(-half.x, web.y), half]].map(Rect::of).into()
    }

    /// In plan, with its width along `across`.
    pub fn rings(self, centre: DVec2, across: DVec2) -> Vec<Ring> {
        match self.profile {
            Profile::Round => vec![circle(centre, self.size.x / 2.0)],
            _ => self
                .plates()
                .iter()
                .map(|plate| plate.corners().map(|corner| centre + across.rotate(corner)).into())
                .collect(),
        }
    }

    /// The centre line of a beam whose upper face runs along `top`.
    pub fn under(self, top: [DVec3; 2]) -> [DVec3; 2] {
        let stretch = top[0].distance(top[1]) / top[0].truncate().distance(top[1].truncate());
        top.map(|end| end - DVec3::Z * stretch * self.size.y / 2.0)
    }

    /// Along a centre line that is not plumb, with plumb ends.
    pub fn swept(self, [from, to]: [DVec3; 2]) -> Vec<Prism> {
        let line = Segment::new(from.truncate(), to.truncate());
        let (climb, left) = (line.direction() * (to.z - from.z) / line.length(), line.direction().perp());
        let stretch = from.distance(to) / line.length();
        // The plane through two points of the section.
        let plane = |a: DVec2, b: DVec2| {
            Slope::through(
                from + (left * a.x).extend(a.y * stretch),
                climb + left * stretch * (b.y - a.y) / (b.x - a.x),
            )
        };
        let strip = |bottom: [DVec2; 2], top: [DVec2; 2]| {
            let ring = shifted(line, top[0].x.midpoint(top[1].x)).thickened((top[1].x - top[0].x).abs());
            Prism::new(&ring, plane(bottom[0], bottom[1]), plane(top[0], top[1]))
        };
        if self.profile == Profile::Round {
            let arc = &circle(DVec2::ZERO, self.size.x / 2.0)[..=SIDES / 2];
            let under = |point: DVec2| dvec2(point.x, -point.y);
            return arc.windows(2).filter_map(|top| strip([under(top[0]), under(top[1])], [top[0], top[1]])).collect();
        }
        self.plates().iter().map(|plate| plate.corners()).filter_map(|[a, b, c, d]| strip([a, b], [d, c])).collect()
    }
}
