//! The 3D view's two cameras: one that turns round the building, and one that walks in it.

use egui::Vec2;
use modeller_geometry::{Aabb, DVec3, Degrees};
use modeller_model::{Building, Element, Kind};
use modeller_render::Camera;

use crate::eye::Ray;
use crate::pick::cast;

/// Degrees for each point that the pointer travels.
const TURN: f64 = 0.35;

fn gaze(bearing: f64, climb: f64) -> DVec3 {
    let slope = Degrees(climb).direction();
    (Degrees(bearing).bearing() * slope.x).extend(slope.y)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub target: DVec3,
    /// Degrees clockwise from north, of the camera as seen from its target.
    pub bearing: f64,
    /// Degrees above level.
    pub height: f64,
    pub distance: f64,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { target: DVec3::ZERO, bearing: 145.0, height: Self::CORNER_HEIGHT, distance: 30.0 }
    }
}

impl Orbit {
    const FOV: Degrees = Degrees(30.0);
    const CORNER_HEIGHT: f64 = 30.0;
    const OVERHEAD: f64 = 89.9;

    pub fn camera(self) -> Camera {
        Camera::new(self.target + gaze(self.bearing, self.height) * self.distance, self.target, Self::FOV)
    }

    /// From the same side, just far enough away to see all of `bounds`.
    pub fn fitting(self, bounds: Aabb, aspect: f64) -> Self {
        let ([right, up, ahead], rise) = (self.camera().axes(), Degrees(Self::FOV.0 / 2.0).tan() / 1.08);
        let needs = |corner: DVec3| {
            let offset = corner - bounds.centre();
            (right.dot(offset).abs() / aspect).max(up.dot(offset).abs()) / rise - ahead.dot(offset)
        };
        Self { target: bounds.centre(), distance: bounds.corners().map(needs).into_iter().fold(6.0, f64::max), ..self }
    }

    pub fn turned(self, by: Vec2) -> Self {
        let height = (self.height + f64::from(by.y) * TURN).clamp(-20.0, Self::OVERHEAD);
        Self { bearing: (self.bearing + f64::from(by.x) * TURN).rem_euclid(360.0), height, ..self }
    }

    /// `grain` is the metres in a point at the target.
    pub fn panned(self, by: Vec2, grain: f64) -> Self {
        let [right, up, _] = self.camera().axes();
        Self { target: self.target + (up * f64::from(by.y) - right * f64::from(by.x)) * grain, ..self }
    }

    /// What is at `towards` stays where it is on the screen.
    pub fn zoomed(self, towards: DVec3, factor: f64) -> Self {
        let distance = (self.distance / factor).clamp(0.3, 50_000.0);
        Self { target: towards.lerp(self.target, distance / self.distance), distance, ..self }
    }

    pub fn next_corner(self) -> Self {
        Self { bearing: self.next(45.0), height: Self::CORNER_HEIGHT, ..self }
    }

    pub fn next_side(self) -> Self {
        Self { bearing: self.next(0.0), height: 2.0, ..self }
    }

    pub fn overhead(self) -> Self {
        Self { bearing: 180.0, height: Self::OVERHEAD, ..self }
    }

    /// The next bearing clockwise that is `offset` past a compass point.
    fn next(self, offset: f64) -> f64 {
        (((self.bearing - offset + 1.0) / 90.0).ceil() * 90.0 + offset).rem_euclid(360.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    pub feet: DVec3,
    /// Degrees clockwise from north, and above level.
    pub heading: f64,
    pub climb: f64,
}

impl Walker {
    const EYE: f64 = 1.6;
    /// Metres: the highest step up, and how near a wall one can stand.
    const STEP: f64 = 0.45;
    const ELBOW: f64 = 0.3;

    pub fn camera(self) -> Camera {
        let eye = self.feet + DVec3::Z * Self::EYE;
        Camera::new(eye, eye + gaze(self.heading, self.climb), Degrees(62.0))
    }

    pub fn turned(self, by: Vec2) -> Self {
        let climb = (self.climb - f64::from(by.y) * TURN / 2.0).clamp(-80.0, 80.0);
        Self { heading: (self.heading + f64::from(by.x) * TURN / 2.0).rem_euclid(360.0), climb, ..self }
    }

    /// Forward, or back, until a wall is in the way; up and down stairs, and through doors.
    pub fn stepped(self, metres: f64, building: &Building) -> Self {
        let way = gaze(self.heading, 0.0) * metres.signum();
        let stops =
            |element: &Element| matches!(element.kind, Kind::Wall | Kind::CurtainWall | Kind::Window | Kind::Column);
        let wall = cast(building, Ray { from: self.feet + DVec3::Z * 1.1, way }, None, &stops);
        let to = self.feet + way * wall.map_or(f64::MAX, |(free, _)| (free - Self::ELBOW).max(0.0)).min(metres.abs());
        let bears = |element: &Element| {
            matches!(element.kind, Kind::Slab | Kind::Stair | Kind::Ramp | Kind::Paving | Kind::Roof)
        };
        let floor = cast(building, Ray { from: to + DVec3::Z * Self::STEP, way: DVec3::NEG_Z }, None, &bears);
        Self { feet: to + DVec3::Z * floor.map_or(0.0, |(drop, _)| Self::STEP - drop), ..self }
    }
}

#[cfg(test)]
mod tests {
    use modeller_geometry::dvec3;

    use super::*;

    #[test]
    fn fitting_shows_every_corner_from_any_side_in_any_pane() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let bounds = Aabb::of([DVec3::ZERO, dvec3(random.f64(), random.f64(), random.f64()) * 80.0]);
            let (orbit, aspect) = (
                Orbit { bearing: random.f64() * 360.0, height: random.f64() * 89.0, ..Orbit::default() },
                0.4 + random.f64() * 2.0,
            );
            let frustum = orbit.fitting(bounds, aspect).camera().frustum(aspect);
            assert!(bounds.corners().iter().all(|&corner| frustum.contains(corner)));
        }
    }

    #[test]
    fn a_walker_goes_through_a_door_but_not_a_wall() {
        let building = modeller_compile::compile(crate::testing::COTTAGE);
        let east_from =
            |y: f64| Walker { feet: dvec3(2.0, y, 0.0), heading: 90.0, climb: 0.0 }.stepped(4.0, &building).feet.x;
        assert!((east_from(3.0) - 6.0).abs() < 1e-6);
        assert!((east_from(1.0) - (4.15 - Walker::ELBOW)).abs() < 1e-6);
    }
}
