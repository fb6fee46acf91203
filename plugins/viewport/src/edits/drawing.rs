//! New entities.

use modeller_geometry::{DVec2, Degrees, Polygon, Rect, Segment, signed_area};
use modeller_language::{Compass, Document, Entity, EntitySpec};
use modeller_model::{Axis, Element, Id};
use serde_json::{Value, json};

use super::{Asking, Declared, Order, Work, id_of, object, set};

/// Metres. Anything smaller is taken for a slip of the hand.
const LEAST: f64 = 0.05;
/// How near a wall a new piece of furniture is put to stand against it.
const AGAINST: f64 = 0.7;

impl Work<'_> {
    /// An entity of a kind on this storey, with a new id, the `options` and then the `fields`.
    pub(super) fn begin(self, kind: &str, options: &Declared, fields: Value) -> Declared {
        let named = ["use", "item"].iter().find_map(|field| options.get(*field)?.as_str());
        let stem: String = named.unwrap_or(kind).chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let mut entity = object(json!({"t": kind, "id": self.fresh_id(&stem, &[])}));
        let fields = object(fields);
        let has_storey = EntitySpec::named(kind).is_some_and(|spec| spec.field("storey").is_some());
        let is_repeated = |host: &Id| self.document.entry(host).is_some_and(|host| host.storeys.len() > 1);
        let mut whole = entity.clone();
        whole.extend(fields.clone());
        let hosts = super::points::hosts(&whole);
        // Hosts that stand on one storey settle it, and so does a footprint's being the first.
        let is_implied = match kind {
            "footprint" => self.document.storeys().len() <= 1,
            _ => !hosts.is_empty() && !hosts.iter().all(is_repeated),
        };
        if has_storey && !is_implied {
            set(&mut entity, "storey", self.storey.map_or(FIRST_STOREY, |storey| &storey.id));
        }
        entity.extend(fields.into_iter().chain(options.clone()).filter(|(_, value)| !value.is_null()));
        entity
    }

    /// Adds an entity, and a first storey if the file has none.
    pub(super) fn add(self, entity: Declared) -> Order {
        let id = id_of(&entity);
        let storey = object(json!({"t": "storey", "id": FIRST_STOREY, "height": self.length(3.0)}));
        let is_bare = self.storey.is_none() && self.document.line_of(FIRST_STOREY).is_none();
        Order::put(format!("Draw {id}"), is_bare.then_some(storey).into_iter().chain([entity]).collect()).making([id])
    }

    /// A footprint, room or slab: a rectangle from two points, or a ring from more.
    pub fn draw_outline(self, kind: &str, options: &Declared, points: &[DVec2]) -> Asking {
        let bounds = Rect::of(points.iter().copied());
        if bounds.size().min_element() < LEAST || (points.len() > 2 && signed_area(points).abs() < LEAST * LEAST) {
            return Err(format!("A {kind} needs some width both ways"));
        }
        let is_corner = |point: &DVec2| bounds.corners().contains(point);
        let is_rect = points.len() == 2 || (points.len() == 4 && points.iter().all(is_corner));
        if kind == "frame" && !is_rect {
            return Err("A frame is a rectangle".into());
        }
        let (field, points) = if is_rect { ("rect", &[bounds.min, bounds.max][..]) } else { ("ring", points) };
        let grid = self.first_grid(points);
        let lines: Vec<String> = grid.iter().map(|axis| Value::from(axis.clone()).to_string()).collect();
        let gridded = (!grid.is_empty()).then(|| Document::parse(lines.join("\n")));
        let on_grid = Work { document: gridded.as_ref().unwrap_or(self.document), ..self };
        let points: Vec<Value> = points.iter().map(|&point| on_grid.point(point)).collect();
        let mut order = self.add(self.begin(kind, options, json!({ field: points })));
        if let Some(put) = order.arguments["put"].as_array_mut() {
            put.splice(0..0, grid.into_iter().map(Value::from));
        }
        Ok(order)
    }

    /// In a file with no grid, lines through the first outline's corners, for it to follow.
    fn first_grid(self, points: &[DVec2]) -> Vec<Declared> {
        if Axis::BOTH.iter().any(|axis| self.document.line_of(&format!("grid-{}", axis.name())).is_some())
            || Axis::BOTH.iter().any(|&axis| !self.document.grid().lines(axis).is_empty())
        {
            return Vec::new();
        }
        let grid = |axis: Axis| {
            let mut places: Vec<f64> = points.iter().map(|&point| axis.of(point)).collect();
            places.sort_by(f64::total_cmp);
            places.dedup_by(|a, b| (*a - *b).abs() < 2.0 * LEAST);
            let lines: Vec<String> = (0..places.len()).map(|index| line_name(axis, index)).collect();
            let bays: Vec<Value> = places.windows(2).map(|pair| self.length(pair[1] - pair[0])).collect();
            let mut grid = object(json!({"t": "grid", "axis": axis, "lines": lines, "bays": bays}));
            set(&mut grid, "origin", (places[0] != 0.0).then(|| self.length(places[0])));
            grid
        };
        Axis::BOTH.map(grid).into()
    }

    /// The first name in an axis's own series that the grid does not have.
    pub fn fresh_line_name(self, axis: Axis) -> String {
        let grid = self.document.grid();
        let is_numbered =
            |axis| grid.lines(axis).first().map(|line| line.name.starts_with(|c: char| c.is_ascii_digit()));
        let is_numbered =
            is_numbered(axis).or(is_numbered(axis.other()).map(|other| !other)).unwrap_or(axis == Axis::Y);
        let series = if is_numbered { Axis::Y } else { Axis::X };
        (0..).map(|index| line_name(series, index)).find(|name| grid.find(name).is_none()).unwrap_or_default()
    }

    /// For a line between two others: A1, A2, … after A, and 1a, 1b, … after 1.
    fn name_after(self, before: &str) -> String {
        let is_numbered = before.starts_with(|c: char| c.is_ascii_digit());
        let stem = before.trim_end_matches(|c: char| c.is_ascii_digit() != is_numbered);
        let names = (0..).map(|index| {
            format!("{stem}{}", line_name(if is_numbered { Axis::X } else { Axis::Y }, index).to_lowercase())
        });
        names.into_iter().find(|name| self.document.grid().find(name).is_none()).unwrap_or_default()
    }

    pub fn draw_grid_line(self, axis: Axis, at: f64) -> Asking {
        if let Some(line) = self.document.grid().nearest(axis, at).filter(|line| (line.at - at).abs() < LEAST) {
            return Err(format!("Line {} is already there", line.name));
        }
        let lines = self.document.grid().lines(axis);
        let before = lines.iter().rfind(|line| line.at < at).filter(|_| lines.iter().any(|line| line.at > at));
        let name = before.map_or_else(|| self.fresh_line_name(axis), |before| self.name_after(&before.name));
        let arguments = json!({"name": name, "axis": axis, "at": modeller_model::rounded(at)});
        Ok(Order { verb: "line-add", arguments, label: format!("Add line {name}"), made: Vec::new() })
    }

    /// A wall, beam, section, band or duct.
    pub fn draw_line(self, kind: &str, options: &Declared, points: &[DVec2]) -> Asking {
        let ([from, to] | [from, .., to]) = *points else { return Err(format!("A {kind} needs two ends")) };
        let line = Segment::new(from, to);
        if points.windows(2).any(|pair| pair[0].distance(pair[1]) < LEAST) {
            return Err(format!("A {kind} needs some length"));
        }
        let fields = match kind {
            "duct" | "pipe" => json!({"path": points.iter().map(|&point| self.point(point)).collect::<Vec<_>>()}),
            "band" => {
                let films: Vec<_> =
                    self.document.entries().iter().filter(|entry| entry.entity.name() == "film").collect();
                let film = (films.len() > 1).then(|| &films[0].id);
                let (centre, length) = (self.point(line.middle()), self.length(line.length()));
                json!({"storey": self.storey.map(|storey| &storey.id), "film": film, "centre": centre,
                    "direction": bearing(line.direction()), "length": length})
            }
            _ => json!({"from": self.point(from), "to": self.point(to)}),
        };
        Ok(self.add(self.begin(kind, options, fields)))
    }

    /// A column or marker, or a room that fills what encloses the point.
    pub fn draw_point(self, kind: &str, options: &Declared, at: DVec2) -> Asking {
        Ok(self.add(self.begin(kind, options, json!({"at": self.point(at)}))))
    }

    /// Covers the slab or footprint at a point. A roof that is already on it takes the options.
    pub fn draw_roof(self, options: &Declared, at: DVec2) -> Asking {
        let covers = |entry: &&modeller_language::Entry| {
            matches!(*entry.entity, Entity::Footprint(_) | Entity::Slab(_))
                && entry
                    .entity
                    .outline()
                    .is_some_and(|outline| Polygon::new(outline.outer(self.document.lines())).contains(at))
        };
        let mut bases = self.entries().chain(self.document.entries()).filter(covers);
        let base = &bases.next().ok_or("Point at a footprint or slab")?.id;
        let is_on_it =
            |entry: &&modeller_language::Entry| matches!(&*entry.entity, Entity::Roof(roof) if roof.on == *base);
        let Some(old) = self.document.entries().iter().find(is_on_it) else {
            return Ok(self.add(self.begin("roof", options, json!({ "on": base }))));
        };
        let mut roof = self.declared(&old.id)?;
        roof.extend(options.clone());
        Ok(Order::put(format!("Change {}", old.id), vec![roof]).making([old.id.clone()]))
    }

    /// A skylight or dormer in the highest roof over a point.
    pub fn draw_in_roof(self, kind: &str, options: &Declared, at: DVec2) -> Asking {
        let is_over = |roof: &&std::sync::Arc<Element>| {
            roof.roof().is_some() && roof.bounds.plan().contains(at) && roof.linked.is_none()
        };
        let roof = self.building.elements().filter(is_over).max_by(|a, b| a.bounds.max.z.total_cmp(&b.bounds.max.z));
        Ok(self.add(self.begin(
            kind,
            options,
            json!({"on": roof.ok_or("Point at a roof")?.entity, "at": self.point(at)}),
        )))
    }

    /// A stair beside the nearest wall. It starts at `at` and climbs towards `towards`, or is centred on `at`.
    pub fn draw_stair(self, options: &Declared, at: DVec2, towards: Option<DVec2>) -> Asking {
        let room = self.room_at(at).ok_or("Point inside a room, beside a wall")?;
        let storey =
            self.storey.filter(|_| self.level().is_some_and(|level| level + 1 < self.document.storeys().len()));
        let storey = storey.ok_or("A stair climbs to the next storey: add one first")?;
        let up = towards.map(|towards| Compass::of(towards - at));
        let runs_up = |edge: &Segment| up.is_none_or(|up| edge.direction().dot(up.vector()).abs() > 0.9);
        let edge = nearest_edge(room, at, runs_up).ok_or("No wall of this room runs that way")?;
        let is_straight = options.get("form").is_none_or(|form| form == "straight");
        let run = if is_straight { ((storey.height / 0.18 - 1e-9).ceil() - 1.0) * 0.26 } else { 0.0 };
        let centre = edge.along(at + up.map_or(DVec2::ZERO, Compass::vector) * run / 2.0);
        let centre = edge.at(centre.min(edge.length() - run / 2.0).max(run / 2.0));
        let position = (run < edge.length()).then(|| self.position(edge, centre));
        let fields =
            json!({"room": room.entity, "side": side_of(edge).name(), "up": up.map(Compass::name), "at": position});
        Ok(self.add(self.begin("stair", options, fields)))
    }

    pub fn draw_furniture(self, options: &Declared, at: DVec2) -> Asking {
        let mut options = options.clone();
        options.entry("item").or_insert("bed".into());
        Ok(self.add(self.begin("furniture", &options, self.furniture_place(at, AGAINST)?)))
    }

    /// The fields that stand a piece at a point, against a wall if one is within `against`.
    pub(super) fn furniture_place(self, at: DVec2, against: f64) -> Result<Value, String> {
        let room = self.room_at(at).ok_or("Furniture stands inside a room")?;
        Ok(match nearest_edge(room, at, |edge| edge.distance(at) < against) {
            Some(edge) => {
                json!({"room": room.entity, "side": side_of(edge).name(), "at": self.position(edge, at), "point": null})
            }
            None => json!({"room": room.entity, "side": null, "at": null, "point": self.point(at)}),
        })
    }
}

const FIRST_STOREY: &str = "ground";

/// A, B, … Z, AA, … on X; 1, 2, … on Y.
fn line_name(axis: Axis, index: usize) -> String {
    match (axis, index / 26) {
        (Axis::Y, _) => (index + 1).to_string(),
        (Axis::X, 0) => char::from(b'A' + index as u8).into(),
        (Axis::X, round) => line_name(axis, round - 1) + &line_name(axis, index % 26),
    }
}

/// A compass word where one fits, else whole degrees.
pub(super) fn bearing(direction: DVec2) -> Value {
    let degrees = Degrees::bearing_of(direction).0.round() as i64 % 360;
    if degrees % 90 == 0 { Compass::of(direction).name().into() } else { degrees.into() }
}

fn nearest_edge(room: &Element, at: DVec2, is_wanted: impl Fn(&Segment) -> bool) -> Option<Segment> {
    let edges = room.room()?.outline.edges().filter(|edge| edge.length() > 0.3 && is_wanted(edge));
    edges.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
}

/// Which side of its room an edge is on. The room is on the edge's left.
fn side_of(edge: Segment) -> Compass {
    Compass::of(-edge.direction().perp())
}
