//! What doors, windows and plain openings have in common.

use modeller_model::{Id, Kind, Style};

use crate::{Compass, DoorStyle, Entity, Hand, Position, WindowStyle};

/// The wall that an opening is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Host<'a> {
    Room(&'a Id, Compass),
    Between(&'a Id, &'a Id),
    Footprint(&'a Id, Compass),
    /// A `wall` or `curtain` entity.
    Wall(&'a Id),
}

/// A door, window or plain opening, with its defaults applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aperture<'a> {
    pub kind: Kind,
    pub host: Host<'a>,
    /// One opening at each. It is the centre alone when `count` or `per_bay` places them.
    pub at: &'a [Position],
    /// How many share the edge, or each bay of it.
    pub count: u32,
    /// Whether the grid lines that cross the edge divide it first.
    pub per_bay: bool,
    pub width: f64,
    pub height: f64,
    /// Above the floor.
    pub sill: f64,
    /// `None` for a plain opening.
    pub style: Option<Style>,
    /// A room, or `outside`.
    pub into: Option<&'a Id>,
    pub hinge: Option<Hand>,
}

const WINDOW_SILL: f64 = 0.9;

macro_rules! common {
    ($entity:ident, $kind:ident, $sill:expr) => {{
        // A head with no sill hangs the opening from it; with a sill, the two give the height.
        let (sill, height) = match ($entity.sill, $entity.head) {
            (Some(sill), Some(head)) => (sill, head - sill),
            (None, Some(head)) if Kind::$kind == Kind::Window => (head - $entity.height, $entity.height),
            (None, Some(head)) => (0.0, head),
            (sill, None) => (sill.unwrap_or($sill), $entity.height),
        };
        let host = match (&$entity.room, &$entity.between, &$entity.footprint, &$entity.wall, $entity.side) {
            (Some(room), None, None, None, Some(side)) => Host::Room(room, side),
            (None, Some([a, b]), None, None, None) => Host::Between(a, b),
            (None, None, Some(footprint), None, Some(side)) => Host::Footprint(footprint, side),
            (None, None, None, Some(wall), None) => Host::Wall(wall),
            _ => return None,
        };
        let (at, count, per_bay, width) = (&$entity.at[..], $entity.count, $entity.per_bay, $entity.width);
        Aperture {
            kind: Kind::$kind,
            host,
            at,
            count,
            per_bay,
            width,
            height,
            sill,
            style: None,
            into: None,
            hinge: None,
        }
    }};
}

impl Entity {
    /// `Some` for every door, window and opening in a document.
    pub fn aperture(&self) -> Option<Aperture<'_>> {
        Some(match self {
            Self::Door(door) => {
                let style = match door.style {
                    DoorStyle::Single => Style::Single,
                    DoorStyle::Double => Style::Double,
                    DoorStyle::Sliding => Style::Sliding,
                    DoorStyle::Garage => Style::Garage,
                    DoorStyle::Glazed => Style::Glazed,
                };
                Aperture { style: Some(style), into: door.into.as_ref(), hinge: door.hinge, ..common!(door, Door, 0.0) }
            }
            Self::Window(window) => {
                let style = match window.style {
                    WindowStyle::Casement => Style::Casement,
                    WindowStyle::Fixed => Style::Fixed,
                };
                Aperture { style: Some(style), ..common!(window, Window, WINDOW_SILL) }
            }
            Self::Opening(opening) => common!(opening, Opening, 0.0),
            _ => return None,
        })
    }
}
