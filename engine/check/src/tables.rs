//! The thresholds and room uses in `assets/rules`.

use std::sync::LazyLock;

use modeller_geometry::{DVec3, Degrees};
use modeller_model::{Element, Structural};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::stop::RESOLUTION;

/// Metres along X, Y and Z.
const SMALLEST_SPACE: DVec3 = DVec3::new(0.5, 0.5, 1.2);

pub static LIMITS: LazyLock<Limits> = LazyLock::new(|| {
    ron::from_str(include_str!("../../../assets/rules/limits.ron")).expect("assets/rules/limits.ron is valid")
});

/// Each word of a use, with its list's place in the file.
static USES: LazyLock<FxHashMap<String, (usize, Use)>> = LazyLock::new(|| {
    let lists: Vec<(Use, Vec<String>)> =
        ron::from_str(include_str!("../../../assets/rules/uses.ron")).expect("assets/rules/uses.ron is valid");
    let ranked = lists.into_iter().enumerate();
    ranked.flat_map(|(rank, (usage, words))| words.into_iter().map(move |word| (word, (rank, usage)))).collect()
});

/// Whether `measured` is more than `limit`, at the resolution of the stop.
pub fn exceeds(measured: f64, limit: f64) -> bool {
    measured > limit + RESOLUTION / 2.0
}

/// The file explains each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub clash: ClashLimits,
    pub span: SpanLimits,
    pub travel: f64,
    pub headroom: f64,
    pub stair: StairLimits,
    pub door: DoorLimits,
    pub corridor: f64,
    pub bearing: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClashLimits {
    pub depth: f64,
    pub lap: f64,
}

impl ClashLimits {
    /// The greatest depth that does not exceed the limit.
    pub fn deepest_allowed(&self) -> f64 {
        self.depth + RESOLUTION / 2.0
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpanLimits {
    concrete: f64,
    steel: f64,
    timber: f64,
    pub gap: f64,
}

impl SpanLimits {
    pub fn of(&self, material: Structural) -> f64 {
        match material {
            Structural::Concrete => self.concrete,
            Structural::Steel => self.steel,
            Structural::Timber => self.timber,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StairLimits {
    pub riser: f64,
    pub going: f64,
    pub pitch: Degrees,
    pub stride: (f64, f64),
    pub width: f64,
    pub ramp: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DoorLimits {
    pub width: f64,
    pub hatch: f64,
    pub approach: f64,
    pub intrusion: f64,
    pub drop: f64,
}

/// What a room is for, as far as the checks care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Use {
    Unoccupied,
    Cupboard,
    Corridor,
    Habitable,
    Ordinary,
}

impl Use {
    /// An IFC space that nobody could enter stands for something else, whatever it is called.
    pub fn of(element: &Element) -> Self {
        let is_token = element.linked.is_some() && element.bounds.size().cmplt(SMALLEST_SPACE).any();
        let Some(room) = element.room().filter(|_| !is_token) else { return Self::Unoccupied };
        let listed = room.usage.split(|c: char| !c.is_alphabetic()).filter_map(|word| USES.get(word));
        listed.min_by_key(|(rank, _)| rank).map_or(Self::Ordinary, |&(_, usage)| usage)
    }

    /// Whether people stand and walk in it.
    pub fn is_walked_in(self) -> bool {
        !matches!(self, Self::Unoccupied | Self::Cupboard)
    }
}
