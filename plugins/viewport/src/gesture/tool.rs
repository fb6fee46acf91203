//! The tools, and how each takes its points.

use modeller_editor::desk::Desk;
use modeller_model::Axis;

use crate::edits::{Clip, Declared};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Select,
    /// One click.
    Point,
    /// One click, or a drag that also gives a direction.
    Aimed,
    /// Two clicks or a drag.
    Line,
    /// A drag for a rectangle, or a click at each corner.
    Outline,
    Path,
}

impl Form {
    pub fn can_be_dragged(self) -> bool {
        !matches!(self, Self::Select | Self::Point)
    }
}

#[derive(Clone, Debug)]
pub struct Tool {
    pub desk: Desk,
    /// Fields that the next entity is given.
    pub options: Declared,
    /// What is being pasted.
    pub clip: Clip,
    /// Of the next grid line; `None` lets the pointer's place choose.
    pub axis: Option<Axis>,
}

impl Default for Tool {
    fn default() -> Self {
        Self::new(Desk::ToolSelect)
    }
}

/// Each tool, how it takes points, the entity that it draws, and the fields that it offers.
const TOOLS: &[(Desk, Form, &str, &[&str])] = &[
    (Desk::ToolSelect, Form::Select, "", &[]),
    (Desk::ToolFootprint, Form::Outline, "footprint", &["wall", "material"]),
    (Desk::ToolRoom, Form::Outline, "room", &["use"]),
    (Desk::ToolWall, Form::Line, "wall", &["thickness"]),
    (Desk::ToolDoor, Form::Point, "door", &["style", "width"]),
    (Desk::ToolWindow, Form::Point, "window", &["width", "height", "sill"]),
    (Desk::ToolOpening, Form::Point, "opening", &["width", "height"]),
    (Desk::ToolStair, Form::Aimed, "stair", &["form", "width"]),
    (Desk::ToolColumn, Form::Point, "column", &["profile", "material"]),
    (Desk::ToolBeam, Form::Line, "beam", &["profile", "material"]),
    (Desk::ToolSlab, Form::Outline, "slab", &["railing"]),
    (Desk::ToolRoof, Form::Point, "roof", &["form", "pitch"]),
    (Desk::ToolFurniture, Form::Point, "furniture", &["item"]),
    (Desk::ToolDuct, Form::Path, "duct", &["system", "z"]),
    (Desk::ToolMarker, Form::Point, "marker", &["kind"]),
    (Desk::ToolSection, Form::Line, "section", &[]),
    (Desk::ToolBand, Form::Line, "band", &["hold"]),
    (Desk::ToolMeasure, Form::Line, "", &[]),
    (Desk::ToolGridLine, Form::Point, "", &[]),
    (Desk::TraceScale, Form::Line, "", &[]),
    (Desk::TraceMove, Form::Line, "", &[]),
    (Desk::Mirror, Form::Point, "", &[]),
    (Desk::Paste, Form::Point, "", &[]),
];

impl Tool {
    pub fn new(desk: Desk) -> Self {
        let mut options = Declared::new();
        if desk == Desk::ToolFurniture {
            options.insert("item".into(), "bed".into());
        }
        Self { desk, options, clip: Clip::default(), axis: None }
    }

    pub fn is_one(desk: Desk) -> bool {
        TOOLS.iter().any(|tool| tool.0 == desk)
    }

    /// The tool that draws a kind of entity.
    pub fn drawing(kind: &str) -> Self {
        TOOLS.iter().find(|tool| tool.2 == kind).map_or_else(Self::default, |tool| Self::new(tool.0))
    }

    fn row(&self) -> &'static (Desk, Form, &'static str, &'static [&'static str]) {
        TOOLS.iter().find(|tool| tool.0 == self.desk).unwrap_or(&TOOLS[0])
    }

    pub fn form(&self) -> Form {
        self.row().1
    }

    /// The `t` of what it draws; empty if it draws no entity.
    pub fn kind(&self) -> &'static str {
        self.row().2
    }

    pub fn offered(&self) -> &'static [&'static str] {
        self.row().3
    }

    /// Whether the selecting tool comes back after one use.
    pub fn is_used_once(&self) -> bool {
        matches!(
            self.desk,
            Desk::Paste | Desk::Mirror | Desk::TraceScale | Desk::TraceMove | Desk::ToolStair | Desk::ToolRoof
        )
    }
}
