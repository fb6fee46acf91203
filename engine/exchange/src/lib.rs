//! IFC in; IFC, glTF and BCF out.
//!
//! A [`Linker`] reads IFC files, writes the building file that links one, and adds linked elements
//! to a compiled building where its grid now puts them. The exports take a building and give bytes.
//! Nothing here touches the disk: the caller supplies each file's bytes.

mod detail;
mod error;
mod export;
mod import;
mod index;
mod link;
mod lite;
mod properties;
mod read;
mod shape;
mod stretch;

use std::path::Path;
use std::sync::Arc;

pub use error::Error;
pub use export::{export_glb, is_own_export};
pub use import::Imported;
pub use link::Linker;
pub use properties::PropertySet;

/// A file's contents.
pub type Bytes = Arc<Vec<u8>>;

/// Bytes in an IFC file, zipped or not.
pub const LARGEST_FILE: u64 = 1 << 30;

/// Whether a path ends in `.ifc` or `.ifczip`, in any letter case.
pub fn is_ifc_name(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ifc") || end.eq_ignore_ascii_case("ifczip"))
}
