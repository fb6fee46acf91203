use modeller_geometry::{DVec2, DVec3, Degrees};

use crate::Id;

/// A walkthrough. One with no bands gets a derived tour.
#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    pub id: Id,
    /// The turn on the spot at the first band's start.
    pub spin: Degrees,
    /// The vertical field of view.
    pub fov: Degrees,
    /// Metres a second along a band.
    pub speed: f64,
    /// Seconds, where the film fixes them.
    pub duration: Option<f64>,
    /// In playing order.
    pub bands: Vec<Band>,
}

impl Film {
    pub const SPIN: Degrees = Degrees(360.0);
    pub const FOV: Degrees = Degrees(60.0);
    pub const SPEED: f64 = 1.4;
}

/// The film of a file that declares none.
impl Default for Film {
    fn default() -> Self {
        Self {
            id: "film".into(),
            spin: Self::SPIN,
            fov: Self::FOV,
            speed: Self::SPEED,
            duration: None,
            bands: Vec::new(),
        }
    }
}

/// A rigid, level, straight piece of camera path.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub id: Id,
    pub storey: Id,
    pub centre: DVec3,
    /// A unit vector.
    pub direction: DVec2,
    pub length: f64,
    /// Seconds that the camera stands still on it.
    pub hold: f64,
}

impl Band {
    /// Metres above the floor, unless the band says otherwise.
    pub const EYE_HEIGHT: f64 = 1.7;

    pub fn start(&self) -> DVec3 {
        self.centre - self.direction.extend(0.0) * self.length / 2.0
    }

    pub fn end(&self) -> DVec3 {
        self.centre + self.direction.extend(0.0) * self.length / 2.0
    }
}
