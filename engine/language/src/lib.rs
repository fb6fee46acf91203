//! The building file: one JSON object a line.
//!
//! Text goes in, and a [`Document`] comes out: typed entities whose references are all sound, with
//! a finding for each line that is not. An edit takes a document and gives new text in which only
//! the tokens that it changed differ. The language's reference and schema come from the same
//! declarations as its types.
//!
//! ```
//! use modeller_language::Document;
//!
//! let document = Document::parse(r#"{"t":"grid","axis":"x","lines":["A","B"],"bays":["4200mm"]}"#);
//! assert_eq!(document.grid().x[1].at, 4.2);
//! assert!(document.shift_line("B", 0.6)?.contains(r#"["4800mm"]"#));
//! # Ok::<(), modeller_language::EditError>(())
//! ```

mod aperture;
mod declare;
mod document;
mod edit;
mod encoding;
mod entities;
mod examples;
mod keywords;
pub mod limits;
mod line;
mod reference;
mod schema;
mod suggest;
mod tokens;
mod value;

pub use aperture::{Aperture, Host};
pub use declare::{EntitySpec, FieldSpec};
pub use document::{Document, Entry, Level, point_on_grid};
pub use edit::{EditError, Merged, Prefer, merge};
pub use encoding::{DecodeError, Encoding, decode};
pub use entities::*;
pub use examples::{EXAMPLES, Example, STARTER, example};
pub use keywords::*;
pub use reference::{syntax, vocabulary};
pub use schema::{portable, schema};
pub use suggest::nearest;
pub use value::{
    Compass, GridRef, Lines, Outline, Point, Position, Shape, Storeys, format_area, format_length, parse_length,
    written_length,
};
