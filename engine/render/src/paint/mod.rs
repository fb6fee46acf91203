//! From faces to colours.
//!
//! Colours are sRGB from 0 to 1 throughout. Light is mixed once for each face; what is left for
//! each pixel is its shadow, its material's pattern, its share of a line and its ambient occlusion.

mod bounce;
mod crown;
mod glow;
mod ink;
mod light;
mod occlusion;
mod overlay;
mod pattern;
mod shadow;
mod sky;
mod surface;
mod surroundings;

use glam::Vec3;

pub use bounce::Bounce;
pub use glow::Lattice;
pub use ink::Ink;
pub use light::{Daylight, Light};
pub use occlusion::Relief;
pub use overlay::Marks;
pub use surface::{paint_glass, paint_overlay, paint_solids};
pub use surroundings::Surroundings;

use crate::raster::{LANES, Lanes, Tile, each};

/// Eight pixels' red, green and blue, and how much ambient occlusion may darken them.
#[derive(Clone, Copy, Default)]
pub struct Tint(pub [Lanes; 4]);

/// A tile's pixels, laid out as its blocks are.
pub type Canvas = [[Tint; Tile::BLOCKS]; Tile::ROWS];

impl Tint {
    /// A colour that nothing darkens.
    #[inline(always)]
    fn flat(colour: Vec3) -> Self {
        Self([colour.x.into(), colour.y.into(), colour.z.into(), Lanes::ZERO])
    }

    #[inline(always)]
    fn mix(self, other: Self, share: Lanes) -> Self {
        Self(each!(i => self.0[i].mix(other.0[i], share); 0 1 2 3))
    }

    #[inline(always)]
    fn dimmed(self, by: Lanes) -> Self {
        let [red, green, blue, open] = self.0;
        Self([red * by, green * by, blue * by, open])
    }

    /// A byte each, red lowest.
    #[inline(always)]
    pub fn packed(self) -> [u32; LANES] {
        let [red, green, blue, open] = each!(i => (self.0[i].clamp(0.0, 1.0) * 255.0).whole(); 0 1 2 3);
        each!(i => red[i] | green[i] << 8 | blue[i] << 16 | open[i] << 24)
    }
}

fn colour(bytes: &[u8]) -> Vec3 {
    Vec3::new(bytes[0].into(), bytes[1].into(), bytes[2].into()) / 255.0
}
