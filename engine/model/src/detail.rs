//! What an element knows about itself besides its solids.

use modeller_geometry::{DVec2, DVec3, Region, Segment, Solid};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Element, Id};

/// A linked element has whatever detail could be recovered, which may be none.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Detail {
    #[default]
    None,
    Wall(Wall),
    Room(Box<Room>),
    /// Of a door, window or plain opening in a wall. A skylight has none.
    Opening(Box<Opening>),
    /// Of a stair or ramp.
    Stair(Box<Stair>),
    Roof(Roof),
    /// Of a beam or column.
    Member(Member),
    /// Of a duct or pipe.
    Run(Box<Run>),
    Marker(Box<Marker>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// The centre line, before its ends are joined.
    pub line: Segment,
    pub thickness: f64,
    /// Whether one face is out of doors.
    pub external: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    /// Inside the wall faces. Its area is the room's net area.
    pub outline: Region,
    /// The air in it, from floor to soffit.
    pub space: Solid,
    /// The `use` that the file gives, in lower case; may be empty.
    pub usage: String,
}

/// How a door or window opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Single,
    Double,
    Sliding,
    Garage,
    Glazed,
    Casement,
    Fixed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    /// The wall element that it is cut into.
    pub host: Option<Id>,
    /// The middle of the void, on the wall's centre line.
    pub centre: DVec3,
    /// A unit vector along the wall, from a door's hinge jamb to the other.
    pub along: DVec2,
    /// A unit vector through the wall, the way that a door opens.
    pub facing: DVec2,
    pub width: f64,
    pub height: f64,
    /// The wall's thickness.
    pub depth: f64,
    /// `None` for a plain opening.
    pub style: Option<Style>,
    /// The room elements behind it and on the side that it faces.
    pub rooms: [Option<Id>; 2],
    /// Whether one side is out of doors.
    pub external: bool,
}

impl Opening {
    /// Jamb to jamb on the wall's centre line, starting at a door's hinge.
    pub fn span(&self) -> Segment {
        let half = self.along * self.width / 2.0;
        Segment::new(self.centre.truncate() - half, self.centre.truncate() + half)
    }

    /// The height of the void's underside.
    pub fn sill(&self) -> f64 {
        self.centre.z - self.height / 2.0
    }

    /// Each hinged leaf when closed, from its hinge on the wall face that it opens towards, in the
    /// order of [`crate::Role::Leaf`]. Open, it points along `facing`.
    pub fn leaves(&self) -> Vec<Segment> {
        let face = self.facing * self.depth / 2.0;
        let span = Segment::new(self.span().from + face, self.span().to + face);
        match self.style {
            Some(Style::Single | Style::Glazed) => vec![span],
            Some(Style::Double) => vec![Segment::new(span.from, span.middle()), Segment::new(span.to, span.middle())],
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stair {
    /// Zero for a ramp.
    pub risers: u32,
    pub riser: f64,
    pub going: f64,
    pub width: f64,
    /// The walking line along the nosings: from the floor at the first riser to the floor above at
    /// the last.
    pub walk: Vec<DVec3>,
    /// Each tread and landing from the lowest up, as a plan ring and the height of its top.
    pub treads: Vec<(Vec<DVec2>, f64)>,
    /// The storey that it arrives at.
    pub to: Option<Id>,
}

/// Of the top surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Roof {
    pub area: f64,
    pub rise: f64,
}

/// What a beam or column is made of, as far as spans go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Structural {
    #[default]
    Concrete,
    Steel,
    Timber,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// The centre line as declared, before its ends are trimmed. A column's runs upwards.
    pub axis: [DVec3; 2],
    /// Width and depth.
    pub size: DVec2,
    /// `None` where a linked file does not say.
    pub material: Option<Structural>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// The centre line. Each straight piece is one overlay item; a linked fitting has no path.
    pub path: Vec<DVec3>,
    /// Width and depth.
    pub size: DVec2,
    /// May be empty.
    pub system: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub at: DVec3,
    /// Free text: `fan`, `valve`.
    pub kind: String,
}

impl Detail {
    pub fn moved(&self, by: DVec3) -> Self {
        let mut moved = self.clone();
        let level = by.truncate();
        match &mut moved {
            Self::None | Self::Roof(_) => {}
            Self::Wall(wall) => wall.line = Segment::new(wall.line.from + level, wall.line.to + level),
            Self::Room(room) => (room.outline, room.space) = (room.outline.mapped(|p| p + level), room.space.moved(by)),
            Self::Opening(opening) => opening.centre += by,
            Self::Stair(stair) => {
                stair.walk.iter_mut().for_each(|point| *point += by);
                for (ring, top) in &mut stair.treads {
                    ring.iter_mut().for_each(|point| *point += level);
                    *top += by.z;
                }
            }
            Self::Member(member) => member.axis = member.axis.map(|point| point + by),
            Self::Run(run) => run.path.iter_mut().for_each(|point| *point += by),
            Self::Marker(marker) => marker.at += by,
        }
        moved
    }
}

macro_rules! accessors {
    ($($name:ident: $variant:ident),*) => {
        impl Element {
            $(pub fn $name(&self) -> Option<&$variant> {
                match &self.detail {
                    Detail::$variant(detail) => Some(detail),
                    _ => None,
                }
            })*
        }
    };
}

accessors!(wall: Wall, room: Room, opening: Opening, stair: Stair, roof: Roof, member: Member, run: Run, marker: Marker);
