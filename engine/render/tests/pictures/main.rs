//! The renderer's claims, checked against pixels and against files.

mod baking;
mod light;
mod model;
mod overlay;
mod views;
mod visibility;
