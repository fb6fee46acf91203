//! Drawings and schedules of a building.
//!
//! A [`Building`] goes in, with its findings. [`draw`] gives one [`View`] of it as a [`Drawing`]:
//! lines, fills and lettering in the building's own metres, each with the element that it shows.
//! [`sheets`] puts every view on paper, [`files`] writes those as SVG, PNG, PDF or DXF, and [`review`]
//! makes pictures for a model to look at. Every view comes from the solids, by exact hidden-line
//! removal, so any triangles will do and no two views can disagree.

mod annotate;
mod drawing;
mod flat;
mod format;
mod hidden;
mod paint;
mod schedule;
mod sheet;
mod style;
mod survey;
mod text;
mod view;
mod views;

pub use drawing::{Dimension, Drawing, Figure, Item, arc, circle};
pub use format::{File, Format, files};
pub use modeller_language::Compass as Side;
use modeller_model::{Building, Finding};
pub use schedule::{Schedule, Subject};
pub use sheet::{Picture, Review, Sheet, review, sheets};
pub use style::{Colour, Dash, Layer, Pen};
pub use text::{Font, Text};
pub use view::{Options, View};

/// One view with no sheet round it. Blocking findings are ringed.
pub fn draw(building: &Building, findings: &[Finding], view: &View, options: Options) -> Drawing {
    views::draft(&survey::Survey::new(building, findings), view, options).finish()
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no view `{name}`")]
    UnknownView { name: String, known: Vec<String> },
    #[error("drawing was cancelled")]
    Cancelled,
    #[error("the sheets could not be written: {0}")]
    Format(String),
}
