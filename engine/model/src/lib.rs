//! The compiled building: storeys of elements with solids, a grid, films and findings.
//!
//! The compiler and the IFC linker make these values; checks, drawings, films and exports only read
//! them. Coordinates are metres in the building's frame, with X east, Y north and Z up.

mod building;
mod detail;
mod element;
mod film;
mod finding;
mod grid;
mod id;
mod material;

mod progress;
mod spelling;

pub use building::*;
pub use detail::*;
pub use element::*;
pub use film::*;
pub use finding::*;
pub use grid::*;
pub use id::*;
pub use material::*;

pub use progress::*;
pub use spelling::*;
