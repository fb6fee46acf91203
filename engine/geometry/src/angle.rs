use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

/// An angle. Its trigonometry gives the same bits on every machine, and is exact at right angles.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Degrees(pub f64);

impl Degrees {
    /// The angle from +X to `vector`, anticlockwise, in (-180, 180].
    #[inline]
    pub fn of(vector: DVec2) -> Self {
        Self(libm::atan2(vector.y, vector.x).to_degrees())
    }

    /// The angle from +Y to `vector`, clockwise, in [0, 360).
    #[inline]
    pub fn bearing_of(vector: DVec2) -> Self {
        Self(libm::atan2(vector.x, vector.y).to_degrees().rem_euclid(360.0))
    }

    /// The unit vector this far anticlockwise from +X. `direction().rotate(v)` turns `v` by it.
    pub fn direction(self) -> DVec2 {
        match self.0.rem_euclid(360.0) {
            0.0 => DVec2::X,
            90.0 => DVec2::Y,
            180.0 => DVec2::NEG_X,
            270.0 => DVec2::NEG_Y,
            other => dvec2(libm::cos(other.to_radians()), libm::sin(other.to_radians())),
        }
    }

    /// The unit vector this far clockwise from +Y.
    #[inline]
    pub fn bearing(self) -> DVec2 {
        let direction = self.direction();
        dvec2(direction.y, direction.x)
    }

    /// Rise over run.
    #[inline]
    pub fn tan(self) -> f64 {
        libm::tan(self.0.to_radians())
    }
}
