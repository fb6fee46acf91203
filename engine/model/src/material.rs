use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use crate::Id;

/// How a surface looks, in pictures and on sheets.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    pub name: Id,
    /// sRGB and opacity. Anything below 255 can be seen through.
    pub colour: [u8; 4],
    #[serde(default)]
    pub pattern: Pattern,
}

/// The lines that a face of a material shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum Pattern {
    #[default]
    Plain,
    Brick,
    Stone,
    /// Level boards.
    Boards,
    /// Upright boards, or standing seams down a slope.
    Seams,
    /// Courses of roof tiles or slates.
    Tiles,
    /// Square flags.
    Flags,
}

static CATALOGUE: LazyLock<Vec<Arc<Material>>> = LazyLock::new(|| {
    ron::from_str(include_str!("../../../assets/materials.ron")).expect("assets/materials.ron is valid")
});

impl Material {
    /// The built-in materials.
    pub fn catalogue() -> &'static [Arc<Self>] {
        &CATALOGUE
    }

    pub fn named(name: &str) -> Option<Arc<Self>> {
        CATALOGUE.iter().find(|material| material.name == name).cloned()
    }

    /// A built-in material that the program itself names.
    pub fn stock(name: &'static str) -> Arc<Self> {
        Self::named(name).unwrap_or_else(|| panic!("assets/materials.ron has `{name}`"))
    }

    pub fn is_transparent(&self) -> bool {
        self.colour[3] < u8::MAX
    }
}
