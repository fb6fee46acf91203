//! Pictures and films of a building, drawn on the CPU.
//!
//! A [`Scene`] is what there is to see, and a [`Renderer`] draws it from any [`Camera`]. [`render`]
//! does both for a [`View`] that frames itself, and a [`Bake`] writes a run of frames as an MP4 or as
//! PNG files. A picture is the same at any thread count.

mod bake;
mod camera;
mod contact;
mod error;
mod paint;
mod picture;
mod raster;
mod renderer;
mod scene;
mod trace;
mod view;

pub use bake::{Bake, Baked};
pub use camera::{Camera, Frustum};
pub use contact::contact_sheet;
pub use error::Error;
pub use picture::{Image, Size};
pub use renderer::{Quality, Renderer};
pub use scene::{Chunk, Ground, Item, Layer, Leaf, Merged, MergedEdge, Piece, Placement, Scene, Vertex};
pub use view::{View, render};
