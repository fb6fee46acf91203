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
    pub const COTTAGE: &str = r#"{"t":"grid","axis":"x","lines":["A","B","C"],"bays":[4.2,3.6]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}
{"t":"storey","id":"ground","height":3}
{"t":"footprint","id":"house","rect":["A/1","C/2"]}
{"t":"room","id":"living","rect":["A/1","B/2"],"use":"living"}
{"t":"room","id":"bed","rect":["B/1","C/2"],"use":"bedroom"}
{"t":"door","id":"front","room":"living","side":"south"}
{"t":"door","id":"inner","between":["living","bed"]}
{"t":"window","id":"east","room":"bed","side":"east","width":1.8}
"#;
}
