//! Every geometric tolerance, in one place.

/// Metres. Plan booleans round to this grid, whatever the extent of their input.
pub const SNAP: f64 = 1e-6;

/// Metres. Points, lines and planes closer than this are the same.
pub const LINEAR: f64 = 2e-5;

/// Square metres. A piece of plan smaller than this is rounding, not building.
pub const AREA: f64 = 1e-9;

/// Unit vectors whose difference is shorter than this point the same way.
pub const PARALLEL: f64 = 1e-3;

/// The cosine of 25°. Faces that meet at a shallower angle are one curved surface.
pub const SMOOTH: f64 = 0.906;
