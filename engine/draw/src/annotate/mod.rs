//! Lettering and symbols, placed where they collide with nothing.

mod board;
pub(crate) mod dimension;
pub(crate) mod faults;
pub(crate) mod grid;
pub(crate) mod levels;
pub(crate) mod marks;
pub(crate) mod rooms;
pub(crate) mod skew;
mod space;
pub(crate) mod stations;

pub(crate) use board::{Board, Hold, Note};
use space::Space;

/// Sizes of lettering: millimetres to the em.
pub(crate) const NAME: f64 = 3.0;
pub(crate) const FIGURES: f64 = 2.5;
pub(crate) const SMALL: f64 = 2.1;
