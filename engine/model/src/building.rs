use std::sync::Arc;

use modeller_geometry::{Aabb, Degrees, Region, Segment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Element, Film, Finding, Grid, Id, Kind};

/// Everything derived from one text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Building {
    pub project: Project,
    pub grid: Grid,
    /// In file order, which is usually but not always lowest first.
    pub storeys: Vec<Storey>,
    /// Never empty once compiled: a file that declares no film has the default one.
    pub films: Vec<Film>,
    pub sections: Vec<Section>,
    pub site: Option<Site>,
    /// What reading, compiling and linking found. The checks add theirs to a report, not here.
    pub findings: Vec<Finding>,
    /// The entities that are left out because of a fault, their own or another's.
    pub left_out: Vec<Id>,
    /// What this build had to skip apart from those, a sentence each.
    pub not_checked: Vec<String>,
}

impl Building {
    /// Storey by storey, in an order that depends on the text alone.
    pub fn elements(&self) -> impl Iterator<Item = &Arc<Element>> + Clone {
        self.storeys.iter().flat_map(|storey| storey.elements.iter())
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Arc<Element>> + Clone {
        self.elements().filter(move |element| element.kind == kind)
    }

    /// A linear search: index the elements yourself before looking up many.
    pub fn element(&self, id: &str) -> Option<&Arc<Element>> {
        self.elements().find(|element| element.id == id)
    }

    pub fn storey(&self, id: &str) -> Option<&Storey> {
        self.storeys.iter().find(|storey| storey.id == id)
    }

    /// The storey with rooms 1 m high or more, or failing that any storey, whose floor is nearest Z = 0.
    pub fn ground_storey(&self) -> Option<&Storey> {
        let mut storeys: Vec<&Storey> = self.storeys.iter().collect();
        storeys.sort_by(|a, b| a.elevation.abs().total_cmp(&b.elevation.abs()));
        let has_rooms =
            |storey: &&&Storey| storey.elements.iter().any(|e| e.kind == Kind::Room && e.bounds.size().z >= 1.0);
        storeys.iter().find(has_rooms).or(storeys.first()).copied()
    }

    /// Of every element, paving and planting included.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.elements().map(|element| element.bounds))
    }

    /// Of the building itself: without paving and planting, unless there is nothing else.
    pub fn built_bounds(&self) -> Aabb {
        let built = Aabb::around(self.elements().filter(|e| !e.kind.is_landscape()).map(|element| element.bounds));
        if built.is_empty() { self.bounds() } else { built }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub name: String,
    /// Where true north lies, clockwise from +Y. It turns the north arrow and the sun only.
    pub north: Degrees,
    pub units: Units,
}

/// How lengths and areas are shown to people. Replies and coordinates are always in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Units {
    #[default]
    Metric,
    Imperial,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Storey {
    pub id: Id,
    /// For people; the id unless the file gives a name.
    pub name: String,
    /// Of the floor's top face.
    pub elevation: f64,
    /// Floor to floor.
    pub height: f64,
    /// Every element belongs to one storey. An edit that leaves a storey or an element as it was
    /// keeps its `Arc`, so later stages can skip it by comparing pointers.
    pub elements: Arc<[Arc<Element>]>,
}

impl Storey {
    pub fn top(&self) -> f64 {
        self.elevation + self.height
    }
}

/// A vertical cut that looks to the left of its line.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub id: Id,
    pub line: Segment,
}

/// The lot.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub id: Id,
    pub outline: Region,
    /// The outline less its setbacks.
    pub buildable: Region,
}
