use std::sync::Arc;

use modeller_geometry::{Aabb, DVec3, Solid, Triangle};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Detail, Id, Material};

/// What an element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Wall,
    CurtainWall,
    Slab,
    Roof,
    Ceiling,
    Foundation,
    Room,
    Door,
    Window,
    Opening,
    Stair,
    Ramp,
    Railing,
    Column,
    Beam,
    Member,
    Box,
    Furniture,
    Duct,
    Pipe,
    Marker,
    Paving,
    Planting,
    Other,
}

impl Kind {
    /// The word that replies use.
    pub fn name(self) -> String {
        crate::word(&self)
    }

    pub fn is_landscape(self) -> bool {
        matches!(self, Self::Paving | Self::Planting)
    }

    /// Whether films draw it over everything else, and the judge counts it.
    pub fn is_overlay(self) -> bool {
        matches!(self, Self::Duct | Self::Pipe | Self::Marker)
    }
}

/// One thing in the building.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    /// Unique in the building, and unchanged by a grid edit.
    pub id: Id,
    /// The entity that made it, which is how a finding or a click gets back to a line of the text.
    pub entity: Id,
    pub kind: Kind,
    pub storey: Id,
    pub name: Option<String>,
    /// Its material. Rooms, plain openings and declared markers have none.
    pub parts: Vec<Part>,
    /// Round the parts; for an element with none, round the space that it stands for.
    pub bounds: Aabb,
    pub detail: Detail,
    pub linked: Option<Arc<Linked>>,
}

impl Element {
    /// An element whose bounds are those of its parts.
    pub fn new(id: Id, entity: Id, kind: Kind, storey: Id, parts: Vec<Part>) -> Self {
        let bounds = Aabb::around(parts.iter().map(|part| part.solid.bounds()));
        Self { id, entity, kind, storey, name: None, parts, bounds, detail: Detail::None, linked: None }
    }

    pub fn solids(&self) -> impl Iterator<Item = &Solid> + Clone {
        self.parts.iter().map(|part| &part.solid)
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + Clone {
        self.solids().flat_map(Solid::triangles)
    }

    /// Cubic metres of material, or of air for a room.
    pub fn volume(&self) -> f64 {
        match self.room() {
            Some(room) => room.space.volume(),
            None => self.solids().map(Solid::volume).sum::<f64>() + 0.0,
        }
    }

    /// The same element somewhere else, sharing its shapes.
    pub fn moved(&self, by: DVec3) -> Self {
        let parts = self.parts.iter().map(|part| Part { solid: part.solid.moved(by), ..part.clone() }).collect();
        Self { parts, bounds: self.bounds.moved(by), detail: self.detail.moved(by), ..self.clone() }
    }
}

/// A piece of an element in one material. An element's parts do not overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub solid: Solid,
    pub material: Arc<Material>,
    pub role: Role,
}

impl Part {
    pub fn body(solid: Solid, material: Arc<Material>) -> Self {
        Self { solid, material, role: Role::Body }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Body,
    /// The fixed surround of a door or window.
    Frame,
    /// Fixed glass.
    Glass,
    /// What moves when a door opens, its glass and handle included. A pair's leaves are 0, at the
    /// hinge side, and 1.
    Leaf(u8),
    Railing,
}

/// What a linked element keeps from its IFC file. Its GlobalId is the element's id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Linked {
    /// As the schema spells it: `IfcWallStandardCase`.
    pub class: String,
    /// The GlobalId of the assembly that it is part of, such as a stair or a curtain wall.
    pub assembly: Option<Id>,
    /// The name of its material in the file.
    pub material: Option<String>,
}
