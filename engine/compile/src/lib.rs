//! Turns a building's text into solids.
//!
//! A [`Document`] goes in, and a [`Building`] comes out: walls joined and voided, rooms net, roofs
//! formed and trimmed, and a finding for each thing that cannot be built. Designed joints are
//! trimmed, so two solids overlap only where the text is at fault.
//!
//! The work has three stages. Each storey is laid out in *plan*. The *shell* of floors, roofs and
//! stairs then ties the storeys together. Last, each *storey* is built under what covers it. A
//! [`Compiler`] keeps every stage's results, and redoes only those whose input has changed.
//!
//! ```
//! let building = modeller_compile::compile(
//!     r#"{"t":"storey","id":"ground","height":3}
//!        {"t":"footprint","rect":[[0,0],[4.3,5.3]]}
//!        {"t":"room","id":"studio","at":[2,2]}"#,
//! );
//! let studio = building.element("studio").and_then(|element| element.room()).unwrap();
//! assert!((studio.outline.area() - 4.0 * 5.0).abs() < 1e-6);
//! ```

mod budget;
mod carve;
mod compiler;
mod cover;
mod curtain;
mod fault;
mod fence;
mod film;
mod floor;
mod foundation;
mod furniture;
mod index;
mod items;
mod layout;
mod maker;
mod omit;
mod opening;
mod outline;
mod plan;
mod profile;
mod railing;
mod rising;
mod roof;
mod room;
mod services;
mod shapes;
mod shell;
mod site;
mod stair;
mod storey;
mod structure;
#[cfg(test)]
mod tests;
mod wall;

pub use compiler::Compiler;
use modeller_language::Document;
use modeller_model::Building;

/// Reads and compiles a text once. To follow edits, keep a [`Compiler`].
pub fn compile(text: &str) -> Building {
    Compiler::default().compile(&Document::parse(text))
}
