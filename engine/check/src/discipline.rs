//! Whose work an element is, so that each trade can read its own findings.

use modeller_model::{Element, Kind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A trade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Discipline {
    Architecture,
    Structure,
    Services,
    Furniture,
    Site,
}

impl Discipline {
    pub const ALL: [Self; 5] = [Self::Architecture, Self::Structure, Self::Services, Self::Furniture, Self::Site];

    pub fn of(element: &Element) -> Self {
        const STEELWORK: [&str; 4] = ["IfcReinforcing", "IfcTendon", "IfcMechanicalFastener", "IfcDiscreteAccessory"];
        let class = element.linked.as_ref().map_or("", |linked| &linked.class);
        match element.kind {
            Kind::Column | Kind::Beam | Kind::Member | Kind::Foundation | Kind::Slab => Self::Structure,
            Kind::Duct | Kind::Pipe | Kind::Marker => Self::Services,
            Kind::Furniture | Kind::Box => Self::Furniture,
            Kind::Paving | Kind::Planting => Self::Site,
            _ if STEELWORK.iter().any(|prefix| class.starts_with(prefix)) => Self::Structure,
            _ => Self::Architecture,
        }
    }
}
