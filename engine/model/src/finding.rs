use modeller_geometry::DVec3;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Id, rounded};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It cannot be built.
    Blocking,
    /// It is unusual, and never work for an agent.
    Advisory,
}

macro_rules! codes {
    ($($severity:ident { $($code:ident: $meaning:literal,)* })*) => {
        /// A kind of fault.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Code {
            $($(#[doc = $meaning] $code,)*)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$code,)*)*];

            pub fn severity(self) -> Severity {
                match self {
                    $($(Self::$code)|* => Severity::$severity,)*
                }
            }

            /// One sentence, for the manual.
            pub fn meaning(self) -> &'static str {
                match self {
                    $($(Self::$code => $meaning,)*)*
                }
            }
        }
    };
}

codes! {
    Blocking {
        Syntax: "The line is not one JSON object.",
        UnknownEntity: "`t` names no entity.",
        UnknownField: "The entity has no such field.",
        MissingField: "A field that the entity needs is absent.",
        BadValue: "A field's value cannot be used.",
        TooLarge: "A count, length or file is past a stated limit.",
        DuplicateId: "Two entities or grid lines have one name.",
        UnknownReference: "A name refers to nothing.",
        GridOrder: "Grid lines meet or cross.",
        BadOutline: "An outline crosses itself or has no area.",
        FootprintsOverlap: "Two footprints cover the same ground on one storey.",
        RoomsOverlap: "Two rooms cover the same floor.",
        RoomsNotAdjacent: "An opening is between rooms that share no wall.",
        RoomUnbounded: "No walls enclose a room's seed point.",
        OpeningOutsideWall: "An opening does not fit in its wall.",
        OpeningOverlap: "Two openings overlap.",
        OpeningObstructed: "A wall or column stands in an opening.",
        StairDoesNotFit: "A stair or ramp does not fit in its room.",
        Clash: "Two solids overlap by more than 20 mm, or one passes right through the other.",
        LinkChanged: "A linked IFC file is missing, or is not the one that was imported.",
    }
    Advisory {
        SpanOverLimit: "A beam spans further than its material usually does.",
        RoomUnreachable: "No walk leads from a room to an outside door.",
        TravelDistance: "The walk from a room to an outside door is long.",
        NoDaylight: "A room that people stay in has no window to the outside.",
        Headroom: "A stair or room has too little height.",
        DoorBlocked: "Something stands in a door's way or in its swing.",
        Floating: "An element rests on nothing.",
        OutsideSite: "Part of the building is outside the lot or its setbacks.",
        StairProportion: "A stair is steep, shallow or narrow.",
        DoorWidth: "A door is narrow.",
        CorridorWidth: "A corridor is narrow.",
        Presentation: "A sheet reads badly: its view is mostly empty or paving, or a label does not fit.",
        Spelling: "The file says `type` where the language says `t`.",
    }
}

impl Code {
    pub fn name(self) -> String {
        crate::word(&self)
    }

    /// Whether an outside edit that adds or deepens it is stopped.
    pub fn is_guarded(self) -> bool {
        self.severity() == Severity::Blocking || self == Self::SpanOverLimit
    }
}

/// The arguments of an `edit` call that repairs a finding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub put: Vec<Value>,
    pub remove: Vec<String>,
}

/// One fault, with what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    /// Counted from 1. It is 0 until the document has located `entity`.
    pub line: u32,
    /// The elements at fault, or the entities where none were made.
    pub ids: Vec<Id>,
    pub message: String,
    pub hint: String,
    /// The field at fault. The caret points at it, and it is part of the finding's identity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    /// Where in the building it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<DVec3>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// The entity whose line it is reported on.
    #[serde(skip)]
    pub entity: Id,
    /// Tells apart findings of one code on the same elements, such as a beam's spans.
    #[serde(skip)]
    pub instance: Id,
    /// How bad it is, in the unit of `measured`; larger is worse. The stop compares this.
    #[serde(skip)]
    pub excess: f64,
}

impl Finding {
    /// A finding about `entity`, which is also its only id until [`Self::ids`] says otherwise.
    pub fn new(code: Code, entity: &Id, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity(),
            line: 0,
            ids: vec![entity.clone()],
            message: message.into(),
            hint: hint.into(),
            field: None,
            measured: None,
            limit: None,
            at: None,
            fix: None,
            entity: entity.clone(),
            instance: Id::default(),
            excess: 0.0,
        }
    }

    pub fn ids(self, ids: impl IntoIterator<Item = Id>) -> Self {
        Self { ids: ids.into_iter().collect(), ..self }
    }

    pub fn field(self, field: impl Into<Id>) -> Self {
        Self { field: Some(field.into()), ..self }
    }

    pub fn instance(self, instance: impl Into<Id>) -> Self {
        Self { instance: instance.into(), ..self }
    }

    /// A measurement that is past `limit`, on either side.
    pub fn measured(self, measured: f64, limit: f64) -> Self {
        Self {
            measured: Some(rounded(measured)),
            limit: Some(rounded(limit)),
            excess: (measured - limit).abs(),
            ..self
        }
    }

    pub fn at(self, point: DVec3) -> Self {
        Self { at: Some(point.map(rounded)), ..self }
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn is_blocking(&self) -> bool {
        self.severity == Severity::Blocking
    }
}
