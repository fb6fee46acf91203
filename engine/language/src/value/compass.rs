//! Directions in plan. `project.north` never turns them.

use modeller_geometry::{DVec2, Degrees};
use serde_json::{Map, Value, json};

use super::{Angle, Fault, Field, Pitch, Placement, Reader, choose};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Compass {
    North,
    East,
    South,
    West,
}

impl Compass {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];
    const WORDS: [&'static str; 4] = ["north", "east", "south", "west"];

    pub fn name(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    /// A unit vector.
    pub fn vector(self) -> DVec2 {
        [DVec2::Y, DVec2::X, DVec2::NEG_Y, DVec2::NEG_X][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The one closest to a vector.
    pub fn of(vector: DVec2) -> Self {
        match (vector.x.abs() > vector.y.abs(), vector.x > 0.0, vector.y > 0.0) {
            (true, true, _) => Self::East,
            (true, false, _) => Self::West,
            (false, _, true) => Self::North,
            (false, _, false) => Self::South,
        }
    }
}

impl Field for Compass {
    type Value = Self;

    fn read(value: &Value, _: &mut Reader<'_>) -> Result<Self, Fault> {
        let initial = |letter: &str| Self::WORDS.iter().position(|word| word[..1].eq_ignore_ascii_case(letter));
        value.as_str().and_then(initial).map_or_else(|| choose(value, &Self::WORDS), Ok).map(|chosen| Self::ALL[chosen])
    }

    fn form() -> String {
        "compass".into()
    }

    fn words() -> Vec<&'static str> {
        Self::WORDS.into()
    }

    fn place(compass: &mut Self, placement: &Placement<'_>) {
        *compass = Self::of(placement.vector(compass.vector()));
    }
}

/// Degrees clockwise from +Y, or a word for one of the eight points.
#[derive(Debug)]
pub struct Bearing;

impl Field for Bearing {
    type Value = Degrees;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Degrees, Fault> {
        const POINTS: [&str; 8] =
            ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
        let run_together =
            |word: &str| POINTS.iter().position(|point| point.replace('-', "").eq_ignore_ascii_case(word));
        let point = || value.as_str().and_then(run_together).map_or_else(|| choose(value, &POINTS), Ok);
        Angle::read(value, reader).or_else(|_| point().map(|point| Degrees(45.0 * point as f64)))
    }

    fn form() -> String {
        "compass or degrees clockwise from +Y".into()
    }

    fn schema() -> Value {
        json!({"type": ["string", "number"]})
    }

    fn place(bearing: &mut Degrees, placement: &Placement<'_>) {
        *bearing = Degrees::bearing_of(placement.vector(bearing.bearing()));
    }
}

/// A pitch for the slopes that face each of some ways.
#[derive(Debug)]
pub struct Pitches;

impl Field for Pitches {
    type Value = Vec<(Compass, Degrees)>;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self::Value, Fault> {
        let sides = value.as_object().ok_or_else(|| Fault::expected::<Self>(value))?;
        let side = |(side, pitch): (&String, &Value)| {
            let side = Compass::read(&side.as_str().into(), reader).map_err(|fault| fault.repair(None))?;
            Ok((side, Pitch::read(pitch, reader)?))
        };
        sides.iter().map(side).collect()
    }

    fn form() -> String {
        "{compass: pitch}".into()
    }

    fn schema() -> Value {
        let sides: Map<String, Value> = Compass::WORDS.iter().map(|side| (side.to_string(), Pitch::schema())).collect();
        json!({"type": "object", "properties": sides})
    }

    fn place(pitches: &mut Self::Value, placement: &Placement<'_>) {
        pitches.iter_mut().for_each(|(side, _)| Compass::place(side, placement));
    }
}
