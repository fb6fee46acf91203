//! Places in plan, relative to the grid or fixed.

use modeller_geometry::{DVec2, Rect, Segment, dvec2, ring_edges, tolerance};
use modeller_model::{Axis, Grid, Id};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{Fault, Field, Length, Placement, Reader, Target, Wanted, parse_length};

/// Where each grid line stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lines(FxHashMap<Id, (Axis, f64)>);

impl Lines {
    pub fn new(grid: &Grid) -> Self {
        let on = |axis| grid.lines(axis).iter().map(move |line| (line.name.clone(), (axis, line.at)));
        Self(Axis::BOTH.into_iter().flat_map(on).collect())
    }

    pub fn get(&self, name: &str) -> Option<(Axis, f64)> {
        self.0.get(name).copied()
    }
}

/// A grid line, or a parallel to one: `B`, `B+1.2`.
#[derive(Clone, Debug, PartialEq)]
pub struct GridRef {
    pub line: Id,
    pub offset: f64,
}

impl GridRef {
    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        let (name, offset) = Self::split(text);
        if name.is_empty() || name.contains(|c: char| c == '/' || c.is_whitespace()) {
            return Err(Fault::bad(
                format!("`{text}` does not start with a grid line's name"),
                "write it as `B` or `B+1.2`",
            ));
        }
        Ok(Self { line: name.into(), offset: if offset.is_empty() { 0.0 } else { super::length_of(offset)? } })
    }

    /// The line's name, and the offset with its sign.
    pub(crate) fn split(text: &str) -> (&str, &str) {
        let (name, offset) = text.split_at(text.find(['+', '-', '−', '–']).unwrap_or(text.len()));
        (name.trim(), offset.trim())
    }

    /// The axis and the coordinate on it. A document's own entities name only lines that it has.
    pub fn on(&self, lines: &Lines) -> (Axis, f64) {
        let (axis, at) = lines.get(&self.line).expect("entities with unknown grid lines are left out");
        (axis, at + self.offset)
    }
}

impl Field for GridRef {
    type Value = Self;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self, Fault> {
        let reference = Self::parse(&super::name_of(value).ok_or_else(|| Fault::expected::<Self>(value))?)?;
        reader.mention(&reference.line, Wanted::Line);
        Ok(reference)
    }

    fn form() -> String {
        "grid reference".into()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Point {
    /// Where two lines cross. They may be given in either order.
    Crossing([GridRef; 2]),
    Fixed(DVec2),
}

impl Point {
    pub fn on(&self, lines: &Lines) -> DVec2 {
        match self {
            Self::Fixed(point) => *point,
            Self::Crossing(pair) => pair.iter().map(|line| line.on(lines)).map(|(axis, at)| axis.unit() * at).sum(),
        }
    }

    /// The two references of a crossing. A slash may also be part of a fraction of an inch.
    pub(crate) fn halves(text: &str) -> Option<[&str; 2]> {
        let splits = || text.match_indices('/').take(4).map(|(at, _)| [&text[..at], &text[at + 1..]]);
        let is_sound =
            |half: &&str| matches!(GridRef::split(half).1, offset if offset.is_empty() || parse_length(offset).is_ok());
        splits().find(|halves| halves.iter().all(is_sound)).or_else(|| splits().next())
    }
}

impl Field for Point {
    type Value = Self;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self, Fault> {
        const HINT: &str = "write `\"B/2\"` for a grid crossing, or `[4.2, 6]` for a fixed point in metres";
        match value {
            Value::String(text) => {
                let halves = Self::halves(text).ok_or_else(|| Fault::bad(format!("{value} is not a point"), HINT))?;
                let [first, second] = halves.map(GridRef::parse);
                let pair = [first?, second?];
                reader.mention(&pair[0].line, Wanted::Line);
                reader.mention(&pair[1].line, Wanted::CrossingLine);
                Ok(Self::Crossing(pair))
            }
            Value::Array(pair) if pair.len() == 2 => {
                // A bare word or quoted number could as well be a grid line's name.
                let is_name = |item: &Value| item.as_str().is_some_and(|text| !super::has_unit(text));
                if pair.iter().any(is_name) {
                    return Err(Fault::bad(format!("{value} is ambiguous: it could mean grid lines or metres"), HINT));
                }
                Ok(Self::Fixed(dvec2(Length::read(&pair[0], reader)?, Length::read(&pair[1], reader)?)))
            }
            _ => Err(Fault::bad(format!("{} is not a point", super::quoted(value)), HINT)),
        }
    }

    fn form() -> String {
        "point".into()
    }

    fn schema() -> Value {
        json!({"type": ["string", "array"], "items": Length::schema(), "minItems": 2, "maxItems": 2})
    }

    fn place(point: &mut Self, placement: &Placement<'_>) {
        *point = Self::Fixed(placement.point(point.on(placement.lines)));
    }
}

/// A hole in an outline.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Rect([Point; 2]),
    Ring(Vec<Point>),
}

impl Field for Shape {
    type Value = Self;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self, Fault> {
        match value.as_object().filter(|object| object.len() == 1).and_then(|object| object.iter().next()) {
            Some((key, corners)) if key.eq_ignore_ascii_case("rect") => {
                <[Point; 2]>::read(corners, reader).map(Self::Rect)
            }
            Some((key, points)) if key.eq_ignore_ascii_case("ring") => {
                Vec::<Point>::read(points, reader).map(Self::Ring)
            }
            _ => Err(Fault::expected::<Self>(value)),
        }
    }

    fn form() -> String {
        "{rect} or {ring}".into()
    }

    fn schema() -> Value {
        json!({"type": "object", "properties": {"rect": <[Point; 2]>::schema(), "ring": Vec::<Point>::schema()}})
    }

    fn place(shape: &mut Self, placement: &Placement<'_>) {
        match shape {
            Self::Rect(corners) => <[Point; 2]>::place(corners, placement),
            Self::Ring(points) => Vec::<Point>::place(points, placement),
        }
    }
}

/// An entity's `rect` or `ring`, and its `holes`.
#[derive(Clone, Copy, Debug)]
pub struct Outline<'a> {
    points: &'a [Point],
    is_rect: bool,
    holes: &'a [Shape],
}

impl<'a> Outline<'a> {
    pub(crate) fn new(rect: &'a Option<[Point; 2]>, ring: &'a Option<Vec<Point>>, holes: &'a [Shape]) -> Option<Self> {
        let points = rect.as_ref().map(|corners| &corners[..]).or(ring.as_deref())?;
        Some(Self { points, is_rect: rect.is_some(), holes })
    }

    /// `rect` or `ring`.
    pub fn field(self) -> &'static str {
        if self.is_rect { "rect" } else { "ring" }
    }

    /// The outer ring as declared, with no point repeated. It may wind either way, cross itself or
    /// have no area.
    pub fn outer(self, lines: &Lines) -> Vec<DVec2> {
        let mut ring: Vec<DVec2> = self.points.iter().map(|point| point.on(lines)).collect();
        if self.is_rect {
            ring = Rect::of(ring).corners().into();
        }
        let same = |a: DVec2, b: DVec2| Segment::new(a, b).length() < tolerance::LINEAR;
        ring.dedup_by(|a, b| same(*a, *b));
        if ring.len() > 1 && same(ring[0], ring[ring.len() - 1]) {
            ring.pop();
        }
        ring
    }

    /// The edges of the outer ring and of the holes.
    pub(crate) fn edges(self, lines: &Lines) -> Vec<Segment> {
        let rings = [self.outer(lines)].into_iter().chain(self.holes(lines));
        rings.flat_map(|ring| ring_edges(&ring).collect::<Vec<_>>()).collect()
    }

    /// Each as [`Self::outer`] gives it.
    pub fn holes(self, lines: &Lines) -> Vec<Vec<DVec2>> {
        let outline = |shape: &'a Shape| match shape {
            Shape::Rect(corners) => Self { points: corners, is_rect: true, holes: &[] },
            Shape::Ring(points) => Self { points, is_rect: false, holes: &[] },
        };
        self.holes.iter().map(|shape| outline(shape).outer(lines)).collect()
    }
}

/// Whether two edges have a stretch in common.
pub(crate) fn runs_along(edge: Segment, other: Segment) -> bool {
    let [from, to] = [other.from, other.to].map(|end| edge.along(end).clamp(0.0, edge.length()));
    [other.from, other.to].iter().all(|&end| edge.aside(end).abs() < tolerance::LINEAR)
        && (to - from).abs() > tolerance::LINEAR
}

/// What a roof can stand on.
#[derive(Debug)]
pub struct RoofBase;

impl Target for RoofBase {
    const KINDS: &'static [&'static str] = &["footprint", "slab"];
}

/// What an opening's `wall` can name.
#[derive(Debug)]
pub struct WallHost;

impl Target for WallHost {
    const KINDS: &'static [&'static str] = &["wall", "curtain"];
}
