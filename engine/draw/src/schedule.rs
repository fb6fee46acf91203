//! Tables of rooms, doors, windows and quantities.

use std::collections::BTreeMap;

use modeller_geometry::{Plane, Polygon, Region, Solid};
use modeller_language::format_length;
use modeller_model::{Building, Detail, Element, Id, Kind, Role, Storey, Units, rounded, word};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::survey::{Survey, room_name};
use crate::view::spoken;

/// What a schedule lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Rooms,
    Doors,
    Windows,
    Quantities,
}

impl Subject {
    pub const ALL: [Self; 4] = [Self::Rooms, Self::Doors, Self::Windows, Self::Quantities];

    fn columns(self) -> &'static [(&'static str, Measure)] {
        use Measure::*;
        match self {
            Self::Rooms => &[
                ("number", Words),
                ("id", Words),
                ("name", Words),
                ("storey", Words),
                ("use", Words),
                ("area", Area),
                ("perimeter", Run),
                ("height", Size),
                ("volume", Volume),
            ],
            Self::Doors => &[
                ("number", Words),
                ("id", Words),
                ("name", Words),
                ("storey", Words),
                ("style", Words),
                ("width", Size),
                ("height", Size),
                ("from", Words),
                ("into", Words),
            ],
            Self::Windows => &[
                ("number", Words),
                ("id", Words),
                ("name", Words),
                ("storey", Words),
                ("style", Words),
                ("width", Size),
                ("height", Size),
                ("sill", Size),
                ("area", Area),
                ("room", Words),
            ],
            Self::Quantities => &[
                ("kind", Words),
                ("material", Words),
                ("count", Count),
                ("length", Run),
                ("area", Area),
                ("volume", Volume),
            ],
        }
    }
}

/// What a column holds, which decides its unit for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Measure {
    Words,
    Count,
    /// A length that is built to: millimetres, or feet and inches.
    Size,
    /// A length that is bought by: metres or feet.
    Run,
    Area,
    Volume,
}

/// A table. Doors, windows and rooms have the numbers that the plans give them.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    pub subject: Subject,
    units: Units,
    /// In metres; null where the building does not say.
    rows: Vec<Vec<Value>>,
}

impl Schedule {
    pub fn of(building: &Building, subject: Subject) -> Self {
        let survey = Survey::new(building, &[]);
        let rooms: FxHashMap<&Id, &Element> = building.of_kind(Kind::Room).map(|room| (&room.id, &**room)).collect();
        let listed = |kind: Kind, rest: &dyn Fn(&Element, &Storey) -> Vec<Value>| {
            let mut rows = Vec::new();
            for (i, storey) in building.storeys.iter().enumerate() {
                for (number, element) in survey.numbered(i, kind) {
                    let name = if kind == Kind::Room { Some(room_name(element)) } else { element.name.clone() };
                    let first = [number.into(), element.id.as_str().into(), name.into(), storey.name.as_str().into()];
                    rows.push(first.into_iter().chain(rest(element, storey)).collect());
                }
            }
            rows
        };
        let rows = match subject {
            Subject::Rooms => listed(Kind::Room, &|element, _| room(element)),
            Subject::Doors => listed(Kind::Door, &|element, _| [&sized(element)[..], &sides(element, &rooms)].concat()),
            Subject::Windows => listed(Kind::Window, &|element, storey| window(element, storey, &rooms)),
            Subject::Quantities => quantities(building),
        };
        Self { subject, units: building.project.units, rows }
    }

    /// One object a row, in metres, square metres and cubic metres.
    pub fn json(&self) -> Vec<Value> {
        let keys = || self.subject.columns().iter().map(|column| column.0.to_owned());
        self.rows.iter().map(|row| Value::Object(keys().zip(row.iter().cloned()).collect())).collect()
    }

    /// For people, each with its unit: `Area (m²)`.
    pub fn headings(&self) -> Vec<String> {
        let heading = |&(key, measure): &(&str, Measure)| {
            let unit = match measure {
                Measure::Words | Measure::Count => ["", ""],
                Measure::Size => [" (mm)", ""],
                Measure::Run => [" (m)", " (ft)"],
                Measure::Area => [" (m²)", " (ft²)"],
                Measure::Volume => [" (m³)", " (ft³)"],
            };
            spoken(key) + unit[usize::from(self.units == Units::Imperial)]
        };
        self.subject.columns().iter().map(heading).collect()
    }

    /// The rows for people, in the units of the headings.
    pub fn cells(&self) -> Vec<Vec<String>> {
        let (unit, places) = if self.units == Units::Imperial { (0.3048, 1) } else { (1.0, 2) };
        let cell = |(value, column): (&Value, &(&str, Measure))| match (value.as_f64(), column.1) {
            (None, _) => value.as_str().unwrap_or_default().to_owned(),
            (Some(number), Measure::Size) => format_length(number, self.units),
            (Some(number), Measure::Run) => format!("{:.places$}", number / unit),
            (Some(number), Measure::Area) => format!("{:.places$}", number / (unit * unit)),
            (Some(number), Measure::Volume) => format!("{:.places$}", number / (unit * unit * unit)),
            (Some(number), _) => number.to_string(),
        };
        self.rows.iter().map(|row| row.iter().zip(self.subject.columns()).map(cell).collect()).collect()
    }

    /// Whether a column holds figures, which are set to the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.subject.columns().get(column).is_some_and(|column| column.1 != Measure::Words)
    }

    /// The headings and cells in UTF-8, with the byte-order mark that spreadsheets need to see that.
    /// Words that a spreadsheet would run as a formula get an apostrophe in front.
    pub fn csv(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
        for row in [self.headings()].into_iter().chain(self.cells()) {
            let inert = row.into_iter().enumerate().map(|(column, cell)| {
                let is_figure = self.is_numeric(column) && cell.parse::<f64>().is_ok();
                if !is_figure && cell.trim_start().starts_with(['=', '+', '-', '@']) {
                    format!("'{cell}")
                } else {
                    cell
                }
            });
            writer.write_record(inert).expect("every row has the same columns");
        }
        writer.into_inner().expect("writing to memory cannot fail")
    }

    /// The sum of a column of figures.
    pub(crate) fn total(&self, key: &str) -> f64 {
        let column = self.subject.columns().iter().position(|column| column.0 == key);
        self.rows.iter().filter_map(|row| row[column?].as_f64()).sum()
    }
}

fn figure(number: impl Into<Option<f64>>) -> Value {
    number.into().map(rounded).into()
}

fn room(element: &Element) -> Vec<Value> {
    let room = element.room();
    vec![
        room.map(|room| room.usage.as_str()).into(),
        figure(room.map(|room| room.outline.area())),
        figure(room.map(|room| room.outline.polygons.iter().map(Polygon::perimeter).sum::<f64>())),
        figure(element.bounds.size().z),
        figure(element.volume()),
    ]
}

/// Style, width and height.
fn sized(element: &Element) -> [Value; 3] {
    let [width, height] = width_and_height(element);
    [
        element.opening().and_then(|opening| opening.style).map(|style| word(&style)).into(),
        figure(width),
        figure(height),
    ]
}

/// With no detail, it is measured across and up the plane of its largest triangle.
fn width_and_height(element: &Element) -> [f64; 2] {
    if let Some(opening) = element.opening() {
        return [opening.width, opening.height];
    }
    let normals = element.triangles().map(|[a, b, c]| (b - a).cross(c - a));
    let Some(normal) = normals.max_by(|a, b| a.length().total_cmp(&b.length())) else { return [0.0; 2] };
    let axes = Plane { normal: normal.normalize_or_zero(), distance: 0.0 }.axes();
    axes.map(|axis| {
        let along = element.triangles().flatten().map(|point| point.dot(axis));
        along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)
    })
}

fn sides(element: &Element, rooms: &FxHashMap<&Id, &Element>) -> [Value; 2] {
    [0, 1].map(|side| {
        let name = element.opening().and_then(|opening| match &opening.rooms[side] {
            Some(id) => rooms.get(id).map(|room| room_name(room)),
            None => (opening.external && opening.rooms[1 - side].is_some()).then(|| "Outside".into()),
        });
        name.into()
    })
}

fn window(element: &Element, storey: &Storey, rooms: &FxHashMap<&Id, &Element>) -> Vec<Value> {
    let [width, height] = width_and_height(element);
    let sill = element.opening().map_or(element.bounds.min.z, |opening| opening.sill()) - storey.elevation;
    let room = element.opening().and_then(|opening| rooms.get(opening.rooms.iter().flatten().next()?));
    [&sized(element)[..], &[figure(sill), figure(width * height), room.map(|room| room_name(room)).into()]].concat()
}

/// How many, and their length, area and volume.
type Totals = (u64, [Option<f64>; 3]);

/// Counts and sums, by kind and by the material of each element's main part.
fn quantities(building: &Building) -> Vec<Vec<Value>> {
    let mut totals: BTreeMap<(Kind, &str), Totals> = BTreeMap::new();
    for element in building.elements().filter(|element| !matches!(element.kind, Kind::Room | Kind::Opening)) {
        use Kind::*;
        let is_bought_whole = matches!(element.kind, Door | Window | Furniture | Planting | Marker);
        let main = element.parts.iter().find(|part| part.role == Role::Body).or(element.parts.first());
        let material = match &element.linked {
            _ if is_bought_whole => None,
            Some(linked) => linked.material.as_deref(),
            None => main.map(|part| part.material.name.as_str()),
        };
        let solids =
            element.parts.iter().filter(|part| Some(part.role) == main.map(|main| main.role)).map(|part| &part.solid);
        let volume =
            (!is_bought_whole && solids.clone().all(Solid::is_closed)).then(|| solids.map(Solid::volume).sum());
        let (count, sums) = totals.entry((element.kind, material.unwrap_or_default())).or_default();
        *count += 1;
        for (sum, more) in sums.iter_mut().zip([length(element), area(element, volume), volume]) {
            *sum = more.map(|more| more + sum.unwrap_or(0.0)).or(*sum);
        }
    }
    let row = |((kind, material), (count, sums)): ((Kind, &str), Totals)| {
        [kind.name().into(), material.into(), count.into()].into_iter().chain(sums.map(figure)).collect()
    };
    totals.into_iter().map(row).collect()
}

/// Along its centre line.
fn length(element: &Element) -> Option<f64> {
    match &element.detail {
        Detail::Wall(wall) => Some(wall.line.length()),
        Detail::Member(member) => Some(member.axis[0].distance(member.axis[1])),
        Detail::Run(run) => Some(run.path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()),
        _ => None,
    }
}

/// One face of a wall, less its openings; the top of a roof; the plan of a floor.
fn area(element: &Element, volume: Option<f64>) -> Option<f64> {
    match (&element.detail, element.kind) {
        (Detail::Wall(wall), _) if wall.thickness > 0.0 => volume.map(|volume| volume / wall.thickness),
        (Detail::Roof(roof), _) => Some(roof.area),
        (_, Kind::Door | Kind::Window) => Some(width_and_height(element).iter().product()),
        (_, Kind::Slab | Kind::Ceiling | Kind::Paving) => {
            Some(Region::unite(&element.solids().map(Solid::shadow).collect::<Vec<_>>()).area())
        }
        _ => None,
    }
}
