//! Writes a building as IFC4 or glTF, and its findings as BCF.

mod bcf;
mod glb;
mod ifc;

pub use glb::export_glb;
pub use ifc::is_own_export;
use modeller_model::{Building, Element};

use crate::Linker;
use crate::link::{Family, Joined};
use crate::lite;
use crate::read::Frame;

impl Linker {
    fn joined(&self) -> impl Iterator<Item = &Joined> {
        self.families.iter().flat_map(Family::links)
    }

    /// Exports go out in the coordinates of the first linked file, so that they line up with it.
    fn world(&self) -> Frame {
        self.joined().next().map(|first| first.model.frame).unwrap_or_default()
    }
}

/// 128 bits that depend only on the project's name and on a name within it.
fn fingerprint(building: &Building, name: &str) -> u128 {
    let hash = blake3::hash(format!("{}\n{name}", building.project.name).as_bytes());
    let bits = u128::from_be_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"));
    // Marked as a version 8 UUID, for readers that check.
    bits & !(0xf << 76 | 0x3 << 62) | 0x8 << 76 | 0x2 << 62
}

/// An element's id in an exported IFC file.
fn global_id(building: &Building, element: &Element) -> String {
    match element.linked.is_some() && lite::is_valid_global_id(&element.id) {
        true => element.id.to_string(),
        false => lite::global_id(fingerprint(building, &format!("element {}", element.id))),
    }
}
