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
    /// Its row of the table.
    pub(crate) row: usize,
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
/// A tool with several rows starts with its first.
const TOOLS: &[(Desk, Form, &str, &[&str])] = &[
    (Desk::ToolSelect, Form::Select, "", &[]),
    (Desk::ToolFootprint, Form::Outline, "footprint", &["wall", "material"]),
    (Desk::ToolFootprint, Form::Outline, "frame", &["profile", "material"]),
    (Desk::ToolFootprint, Form::Outline, "site", &["setback"]),
    (Desk::ToolRoom, Form::Outline, "room", &["use"]),
    (Desk::ToolWall, Form::Line, "wall", &["thickness"]),
    (Desk::ToolWall, Form::Line, "curtain", &["spacing"]),
    (Desk::ToolWall, Form::Line, "separator", &[]),
    (Desk::ToolDoor, Form::Point, "door", &["style", "width"]),
    (Desk::ToolWindow, Form::Point, "window", &["width", "height", "sill"]),
    (Desk::ToolOpening, Form::Point, "opening", &["width", "height"]),
    (Desk::ToolStair, Form::Aimed, "stair", &["form", "width"]),
    (Desk::ToolColumn, Form::Point, "column", &["profile", "material"]),
    (Desk::ToolColumn, Form::Point, "box", &["size"]),
    (Desk::ToolColumn, Form::Point, "planting", &["height"]),
    (Desk::ToolBeam, Form::Line, "beam", &["profile", "material"]),
    (Desk::ToolBeam, Form::Line, "ramp", &["rise", "width"]),
    (Desk::ToolSlab, Form::Outline, "slab", &["railing"]),
    (Desk::ToolSlab, Form::Outline, "void", &["railing"]),
    (Desk::ToolSlab, Form::Outline, "paving", &["material"]),
    (Desk::ToolRoof, Form::Point, "roof", &["form", "pitch"]),
    (Desk::ToolRoof, Form::Point, "skylight", &["size"]),
    (Desk::ToolRoof, Form::Point, "dormer", &["width"]),
    (Desk::ToolFurniture, Form::Point, "furniture", &["item"]),
    (Desk::ToolDuct, Form::Path, "duct", &["system", "z"]),
    (Desk::ToolDuct, Form::Path, "pipe", &["system", "z"]),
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
        Self::of_row(TOOLS.iter().position(|tool| tool.0 == desk).unwrap_or_default())
    }

    fn of_row(row: usize) -> Self {
        let required = match TOOLS[row].2 {
            "furniture" => Some(("item".into(), "bed".into())),
            "box" => Some(("size".into(), [1, 1, 1].into())),
            _ => None,
        };
        Self { desk: TOOLS[row].0, row, options: required.into_iter().collect(), clip: Clip::default(), axis: None }
    }

    pub fn is_one(desk: Desk) -> bool {
        TOOLS.iter().any(|tool| tool.0 == desk)
    }

    /// The tool that draws a kind of entity.
    pub fn drawing(kind: &str) -> Self {
        Self::of_row(TOOLS.iter().position(|tool| tool.2 == kind).unwrap_or_default())
    }

    /// The kinds of entity that it can draw.
    pub fn kinds(&self) -> Vec<&'static str> {
        TOOLS.iter().filter(|tool| tool.0 == self.desk).map(|tool| tool.2).collect()
    }

    pub fn form(&self) -> Form {
        TOOLS[self.row].1
    }

    /// The `t` of what it draws; empty if it draws no entity.
    pub fn kind(&self) -> &'static str {
        TOOLS[self.row].2
    }

    pub fn offered(&self) -> &'static [&'static str] {
        TOOLS[self.row].3
    }

    /// Whether the selecting tool comes back after one use.
    pub fn is_used_once(&self) -> bool {
        matches!(self.desk, Desk::Paste | Desk::Mirror | Desk::TraceScale | Desk::TraceMove | Desk::ToolStair)
            || self.kind() == "roof"
    }
}
