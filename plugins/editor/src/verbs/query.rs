//! Reading a building: its elements as built, its lines as written, and a linked element's properties.

use std::sync::Arc;

use itertools::Itertools;
use modeller_geometry::DVec3;
use modeller_model::{Element, Id, Kind, rounded};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Paging;
use crate::page::{counted, figure};
use crate::{Action, Answer, Call, Page, Refusal, Row, Snapshot};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// Only elements of this kind.
    kind: Option<Kind>,
    /// Only elements on this storey.
    storey: Option<String>,
    /// One element, or all that one entity makes.
    id: Option<String>,
    /// The most elements to list (100; 0 is all).
    limit: Option<usize>,
    /// How many elements to skip.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize)]
pub struct Elements {
    #[serde(flatten)]
    paging: Paging,
    elements: Vec<Measured>,
}

#[derive(Serialize)]
struct Measured {
    id: Id,
    kind: Kind,
    storey: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    entity: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    min: DVec3,
    max: DVec3,
    volume: f64,
    #[serde(flatten)]
    particulars: Option<Particulars>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Particulars {
    Opening { centre: DVec3, width: f64, height: f64 },
    Room { area: Option<f64>, travel: Option<f64> },
    Roof { area: f64, rise: f64 },
    Stair { risers: u32, riser: f64 },
}

impl Action for Query {
    const ROW: Row = Row::new(
        "query",
        "Measure elements",
        "List elements as built: bounds in metres and volume in m³; a room's net area in m² and its walk to the exit; \
         an opening's centre and size.",
    )
    .example("duplex.ndjson --kind room")
    .icon("ruler")
    .handler(file!(), "Query");
    type Reply = Elements;

    fn run(self, call: &mut Call) -> Result<Elements, Refusal> {
        let snapshot = call.building()?;
        let building = snapshot.building();
        if let Some(storey) = self.storey.as_deref().filter(|storey| building.storey(storey).is_none()) {
            return Err(Refusal::unknown("storey", storey, building.storeys.iter().map(|storey| storey.id.as_str())));
        }
        let is_element = self.id.as_deref().is_some_and(|id| building.element(id).is_some());
        let is_wanted = |element: &&Arc<Element>| {
            self.kind.is_none_or(|kind| element.kind == kind)
                && self.storey.as_deref().is_none_or(|storey| element.storey == storey)
                && self.id.as_deref().is_none_or(|id| if is_element { element.id == id } else { element.entity == id })
        };
        let found = building.elements().filter(is_wanted).collect();
        let (paging, listed) = Paging::of(found, self.limit.unwrap_or(100), self.offset);
        let has_rooms = listed.iter().any(|element| element.kind == Kind::Room);
        let travel = if has_rooms { snapshot.travel() } else { FxHashMap::default() };
        let elements = listed.par_iter().with_min_len(64).map(|element| Measured::of(element, &travel)).collect();
        Ok(Elements { paging, elements })
    }
}

impl Measured {
    fn of(element: &Element, travel: &FxHashMap<Id, f64>) -> Self {
        Self {
            id: element.id.clone(),
            kind: element.kind,
            storey: element.storey.clone(),
            entity: (element.entity != element.id).then(|| element.entity.clone()),
            class: element.linked.as_ref().map(|linked| linked.class.clone()),
            name: element.name.clone().or_else(|| element.linked.as_ref().map(|_| String::new())),
            min: element.bounds.min.map(rounded),
            max: element.bounds.max.map(rounded),
            volume: rounded(element.volume()),
            particulars: Particulars::of(element, travel),
        }
    }
}

impl Particulars {
    fn of(element: &Element, travel: &FxHashMap<Id, f64>) -> Option<Self> {
        match element.kind {
            Kind::Door | Kind::Window | Kind::Opening => {
                let size = element.bounds.size();
                let of_bounds = (element.bounds.centre(), size.x.max(size.y), size.z);
                let (centre, width, height) = element.opening().map_or(of_bounds, |o| (o.centre, o.width, o.height));
                Some(Self::Opening { centre: centre.map(rounded), width: rounded(width), height: rounded(height) })
            }
            Kind::Room => Some(Self::Room {
                area: element.room().map(|room| rounded(room.outline.area())),
                travel: travel.get(&element.id).copied().map(rounded),
            }),
            Kind::Roof => element.roof().map(|roof| Self::Roof { area: rounded(roof.area), rise: rounded(roof.rise) }),
            Kind::Stair => {
                element.stair().map(|stair| Self::Stair { risers: stair.risers, riser: rounded(stair.riser) })
            }
            _ => None,
        }
    }

    /// Its cells under area, travel and notes.
    fn cells(&self) -> [Option<String>; 3] {
        match *self {
            Self::Opening { width, height, .. } => [None, None, Some(format!("{width} × {height} m"))],
            Self::Room { area, travel } => [area.map(figure), travel.map(figure), None],
            Self::Roof { area, rise } => [Some(figure(area)), None, Some(format!("rises {} m", figure(rise)))],
            Self::Stair { risers, riser } => [None, None, Some(format!("{risers} risers of {} m", figure(riser)))],
        }
    }
}

impl Answer for Elements {
    fn tell(&self, page: &mut Page) {
        let row = |element: &Measured| {
            let words = [element.id.to_string(), element.kind.name(), element.storey.to_string()];
            let size = (element.max - element.min).to_array().map(figure);
            let particulars = element.particulars.as_ref().map(Particulars::cells).unwrap_or_default();
            let rest = particulars.into_iter().chain([element.name.clone()]).map(Option::unwrap_or_default);
            words.into_iter().chain(size).chain([figure(element.volume)]).chain(rest).collect()
        };
        let headings = ["id", "kind", "storey", "x m", "y m", "z m", "m³", "m²", "travel m", "", "name"];
        page.table(&headings, self.elements.iter().map(row));
        page.line(format!("{}.", counted(self.paging.total, "element")));
        self.paging.tell(page);
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// Only the line of this entity, or of the entity that makes this element.
    id: Option<String>,
    /// Only lines that hold these characters, in any letter case.
    find: Option<String>,
    /// The most lines to list (200; 0 is all).
    limit: Option<usize>,
    /// How many lines to skip.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize)]
pub struct Lines {
    revision: String,
    #[serde(flatten)]
    paging: Paging,
    lines: Vec<Line>,
    #[serde(skip)]
    pub building: Arc<Snapshot>,
}

#[derive(Serialize)]
struct Line {
    line: u32,
    id: Id,
    text: String,
}

impl Action for Read {
    const ROW: Row = Row::new(
        "read",
        "Read the text",
        "List the building's entities as they are written, each with its line number and the id that `edit` knows it by.",
    )
    .example("duplex.ndjson --find stair")
    .icon("code")
    .handler(file!(), "Read");
    type Reply = Lines;

    fn run(self, call: &mut Call) -> Result<Lines, Refusal> {
        let snapshot = call.building()?;
        let document = snapshot.document();
        let numbers: Vec<u32> = match &self.id {
            Some(id) => {
                let made_by = || document.line_of(&snapshot.building().element(id)?.entity);
                let ids = document.entries().iter().map(|entry| entry.id.as_str());
                vec![document.line_of(id).or_else(made_by).ok_or_else(|| Refusal::unknown("entity", id, ids))?]
            }
            None => (1..).zip(snapshot.text().lines()).map(|(number, _)| number).collect(),
        };
        let sought = self.find.map(|words| words.to_lowercase());
        let holds =
            |&line: &u32| sought.as_ref().is_none_or(|words| document.line_text(line).to_lowercase().contains(words));
        let found = numbers.into_iter().filter(holds).filter_map(|line| Some((line, document.id_on(line)?))).collect();
        let (paging, listed) = Paging::of(found, self.limit.unwrap_or(200), self.offset);
        let written = |(line, id): (u32, &Id)| Line { line, id: id.clone(), text: document.line_text(line).to_owned() };
        let lines = listed.into_iter().map(written).collect();
        Ok(Lines { revision: snapshot.revision().to_owned(), paging, lines, building: snapshot.clone() })
    }
}

impl Answer for Lines {
    const NEEDS_SOLIDS: bool = false;

    fn tell(&self, page: &mut Page) {
        let row = |line: &Line| vec![line.line.to_string(), line.id.to_string(), line.text.clone()];
        page.table(&["line", "id", "text"], self.lines.iter().map(row));
        page.line(format!("{} at revision {}.", counted(self.paging.total, "line"), self.revision));
        self.paging.tell(page);
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Properties {
    /// A linked element's GlobalId.
    id: String,
}

#[derive(Serialize)]
pub struct PropertySets {
    id: Id,
    class: String,
    name: Option<String>,
    material: Option<String>,
    sets: Vec<PropertySet>,
}

#[derive(Serialize)]
struct PropertySet {
    name: String,
    properties: Map<String, Value>,
}

impl Action for Properties {
    const ROW: Row = Row::new(
        "properties",
        "Linked properties",
        "List the class, material and property sets that a linked element has in its IFC file.",
    )
    .example("office.ifc --id '2O2Fr$t4X7Zf8NOew3FLOH'")
    .icon("list-bullets")
    .handler(file!(), "Properties");
    type Reply = PropertySets;

    fn run(self, call: &mut Call) -> Result<PropertySets, Refusal> {
        let snapshot = call.building()?;
        let found = snapshot.building().element(&self.id).and_then(|element| Some((element, element.linked.as_ref()?)));
        let (element, linked) = found.ok_or_else(|| {
            let hint = "`query` lists the GlobalIds; `read` shows the fields of a declared element";
            Refusal::new("unknown-name", format!("there is no linked element `{}`", self.id), hint)
        })?;
        let sets = snapshot.linker().properties(&self.id).into_iter();
        Ok(PropertySets {
            id: element.id.clone(),
            class: linked.class.clone(),
            name: element.name.clone(),
            material: linked.material.clone(),
            sets: sets
                .map(|set| PropertySet { name: set.name, properties: set.properties.into_iter().collect() })
                .collect(),
        })
    }
}

impl Answer for PropertySets {
    fn tell(&self, page: &mut Page) {
        page.line([Some(&self.class), self.name.as_ref(), self.material.as_ref()].into_iter().flatten().join(", "));
        for set in &self.sets {
            let shown = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            page.table(
                &[set.name.as_str(), ""],
                set.properties.iter().map(|(name, value)| vec![name.clone(), shown(value)]),
            );
        }
    }
}
