//! The window's views of a building, and the gestures that edit it.
//!
//! A snapshot and egui's input go in. Out come a drawing, a 3D picture, and [`Order`]s for the
//! editor: one that is tried while a drag goes on, and one that is sent when it ends. Only
//! [`gpu`] needs an adapter, so everything else runs on an `egui::Context` with no display.

mod canvas;
pub mod edits;
mod eye;
mod flat;
mod gesture;
pub mod gpu;
mod grid;
pub mod input;
mod orbit;
mod overlay;
mod paper;
mod pick;
mod pointer;
mod reel;
mod selection;
mod snap;
mod solid;
mod stage;
pub mod theme;
mod underlay;
mod worker;

pub use edits::Order;
pub use flat::Sheet;
pub use gesture::Tool;
pub use reel::{Flight, Reel};
pub use selection::{Picked, Selection};
pub use stage::{Pane, Stage};
pub use worker::{Same, Worker};

#[cfg(test)]
mod testing {
    pub const COTTAGE: &str = concat!(
        include_str!("../../../tests/fixtures/two-rooms.ndjson"),
        r#"{"t":"door","id":"front","room":"living","side":"south"}
{"t":"door","id":"inner","between":["living","bed"]}
{"t":"window","id":"east","room":"bed","side":"east","width":1.8}
"#
    );
}
