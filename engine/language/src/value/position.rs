//! A place along an edge.

use modeller_geometry::{DVec2, Segment, tolerance};
use serde_json::{Value, json};

use super::{Fault, Field, GridRef, Length, Lines, Placement, Reader, has_unit};

/// Where an opening, stair or piece of furniture stands along an edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    spot: Spot,
    /// Where a `copy` has turned east and north to, so that "from the west end" turns with it.
    axes: [DVec2; 2],
}

#[derive(Clone, Debug, PartialEq)]
enum Spot {
    Centre,
    Start,
    End,
    Fraction(f64),
    /// From the far end if negative.
    Metres(f64),
    Grid(GridRef),
    /// A copied grid reference.
    Line(Segment),
}

impl Position {
    /// A room's or footprint's edge, directed from the end that fractions and lengths start at: its
    /// west end, or the south end of one that runs more north than east. A `wall` is taken as it is.
    pub fn oriented(&self, edge: Segment) -> Segment {
        let [east, north] = self.axes.map(|axis| axis.dot(edge.direction()));
        let onward = if east.abs() + tolerance::SNAP >= north.abs() { east } else { north };
        if onward < 0.0 { edge.reversed() } else { edge }
    }

    /// Metres from `edge.from` to the centre of a thing `width` wide. `start` and `end` put it flush
    /// in `clear`: the metres along the edge to the faces of the walls at its two ends. `None` if
    /// the position is a grid line that runs parallel to the edge.
    pub fn along(&self, edge: Segment, clear: [f64; 2], width: f64, lines: &Lines) -> Option<f64> {
        let crossing = |line: Segment| Some(edge.crossing(line)?.0 * edge.length());
        match &self.spot {
            Spot::Centre => Some(edge.length() / 2.0),
            Spot::Start => Some(clear[0] + width / 2.0),
            Spot::End => Some(clear[1] - width / 2.0),
            Spot::Fraction(fraction) => Some(edge.length() * fraction),
            Spot::Metres(metres) => Some(if *metres < 0.0 { edge.length() + metres } else { *metres }),
            Spot::Grid(reference) => crossing(line_of(reference, lines)),
            Spot::Line(line) => crossing(*line),
        }
    }

    /// Whether it is a grid reference, which chooses among several edges by falling on one.
    pub fn is_on_grid(&self) -> bool {
        matches!(self.spot, Spot::Grid(_) | Spot::Line(_))
    }

    pub fn is_centre(&self) -> bool {
        self.spot == Spot::Centre
    }
}

fn line_of(reference: &GridRef, lines: &Lines) -> Segment {
    let (axis, at) = reference.on(lines);
    Segment::new(axis.unit() * at, axis.unit() * at + axis.other().unit())
}

impl Field for Position {
    type Value = Self;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self, Fault> {
        const HINT: &str = "write `\"centre\"`, `\"start\"`, `\"end\"`, `\"40%\"`, `\"B+1.2\"` or a length";
        let unusable = || Fault::bad(format!("{} is not a position along a wall", super::quoted(value)), HINT);
        let spot = match value {
            Value::Number(_) => Spot::Metres(Length::read(value, reader)?),
            Value::String(text) => match text.trim().to_lowercase().as_str() {
                "centre" | "center" | "middle" => Spot::Centre,
                "start" => Spot::Start,
                "end" => Spot::End,
                text if text.ends_with('%') => {
                    let percent = text.trim_end_matches('%').trim().parse::<f64>().ok();
                    Spot::Fraction(percent.filter(|percent| percent.abs() <= 1e4).ok_or_else(unusable)? / 100.0)
                }
                text if has_unit(text) || text.starts_with(['-', '−']) => Spot::Metres(Length::read(value, reader)?),
                _ => Spot::Grid(GridRef::read(value, reader).map_err(|_| unusable())?),
            },
            _ => return Err(unusable()),
        };
        Ok(Self { spot, axes: DVec2::AXES })
    }

    fn form() -> String {
        "position".into()
    }

    fn schema() -> Value {
        json!({"type": ["string", "number"]})
    }

    fn place(position: &mut Self, placement: &Placement<'_>) {
        let carried = |line: Segment| Spot::Line(Segment::new(placement.point(line.from), placement.point(line.to)));
        match &position.spot {
            Spot::Grid(reference) => position.spot = carried(line_of(reference, placement.lines)),
            Spot::Line(line) => position.spot = carried(*line),
            _ => {}
        }
        position.axes = position.axes.map(|axis| placement.vector(axis));
    }
}
