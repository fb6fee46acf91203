//! Walks through a building: round walls and columns, through doorways, along stairs and ramps.
//!
//! A [`Building`](modeller_model::Building) goes in. [`Walker`] gives each room's travel distance,
//! and [`Router`] gives paths with room for a camera. Both read solids rather than declarations, so
//! a linked building is walked in the same way as a declared one.
//!
//! Each level's floor, less whatever stands on it, is triangulated. Shortest paths over those
//! triangles are exact, and flights of stairs join the levels.

mod farthest;
mod flood;
mod floor;
mod index;
mod layout;
mod navmesh;
mod obstacle;
mod ring;
mod router;
mod spread;
mod travel;

pub use index::Index;
pub use router::{Router, Waypoint};
pub use travel::{Travel, Walker};
