//! Which face shows at each sample of a picture.
//!
//! A [`Stage`] sorts the pieces in view from near to far. Each [`Tile`] then takes those that reach
//! it, skips the ones that are already hidden, and keeps the nearest face at four samples a pixel.
//! A piece is projected when the first tile wants it. No tile depends on another.

mod lanes;
mod lens;
mod sight;
mod stage;
mod tile;

pub(crate) use lanes::each;
pub use lanes::{LANES, Lanes, Mask, floor, one_at_a_time};
pub use lens::{Affine, Lens, Window};
pub use sight::{Facet, Sight, Stroke};
pub use stage::{Cast, Stage};
pub use tile::{SAMPLES, Tile};
