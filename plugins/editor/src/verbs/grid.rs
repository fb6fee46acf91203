//! The grid, and the edits that change it. Everything drawn against it follows.

use modeller_geometry::Degrees;
use modeller_model::{Axis, Grid, GridLine, GridSource, metres, rounded, word};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::page::figure;
use crate::{Action, Answer, Call, EditReply, Length, Page, Refusal, Row};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowGrid {}

#[derive(Serialize)]
pub struct GridReply {
    #[serde(flatten)]
    grid: Grid,
    revision: String,
}

impl Action for ShowGrid {
    const ROW: Row =
        Row::new("grid", "List the grid", "List the grid lines of both axes, with their places in metres.")
            .example("duplex.ndjson")
            .icon("grid-four")
            .handler(file!(), "ShowGrid");
    type Reply = GridReply;

    fn run(self, call: &mut Call) -> Result<GridReply, Refusal> {
        let snapshot = call.building()?;
        let mut grid = snapshot.building().grid.clone();
        grid.x.iter_mut().chain(&mut grid.y).for_each(|line| line.at = rounded(line.at));
        grid.rotation = Degrees(rounded(grid.rotation.0));
        Ok(GridReply { grid, revision: snapshot.revision().to_owned() })
    }
}

impl Answer for GridReply {
    fn tell(&self, page: &mut Page) {
        for axis in Axis::BOTH {
            let lines = self.grid.lines(axis);
            let bays = [String::new()].into_iter().chain(lines.windows(2).map(|pair| figure(pair[1].at - pair[0].at)));
            let row = |(line, bay): (&GridLine, String)| vec![line.name.to_string(), figure(line.at), bay];
            page.table(&[axis.name(), "at m", "bay m"], lines.iter().zip(bays).map(row));
        }
        match self.grid.source {
            _ if self.grid.x.is_empty() && self.grid.y.is_empty() => page.line("There is no grid."),
            GridSource::Declared => page.aside("The grid is declared."),
            source => page.aside(format!("Taken from {}, in a frame turned {}°.", word(&source), self.grid.rotation.0)),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The grid line's name.
    line: String,
    /// Metres towards +X or +Y; negative goes back. A unit may follow, as in 600mm.
    by: Length,
}

impl Action for Move {
    const ROW: Row = Row::new(
        "grid-move",
        "Move a grid line",
        "Move one grid line alone, so that the bays on both sides of it change.",
    )
    .example("duplex.ndjson --line B --by 50mm")
    .icon("arrows-out-line-horizontal")
    .edits()
    .handler(file!(), "Move");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let Self { line, by } = self;
        call.edit(&format!("Move {line} by {}", metres(by.0)), |document| document.move_line(&line, by.0))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shift {
    /// The grid line's name.
    line: String,
    /// Metres towards +X or +Y; negative goes back. A unit may follow, as in 600mm.
    by: Length,
}

impl Action for Shift {
    const ROW: Row = Row::new(
        "grid-shift",
        "Shift grid lines",
        "Move a grid line and all later ones, so that only the bay before it changes.",
    )
    .example("duplex.ndjson --line B --by 600mm")
    .icon("arrow-line-right")
    .edits()
    .handler(file!(), "Shift");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let Self { line, by } = self;
        call.edit(&format!("Shift {line} by {}", metres(by.0)), |document| document.shift_line(&line, by.0))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetBay {
    /// The grid line at which the bay ends.
    line: String,
    /// Metres. A unit may follow, as in 4200mm.
    width: Length,
}

impl Action for SetBay {
    const ROW: Row = Row::new(
        "bay-width",
        "Set a bay's width",
        "Give the bay that ends at a line an exact width. Later lines shift.",
    )
    .example("duplex.ndjson --line B --width 4.2 --dry-run")
    .icon("arrows-horizontal")
    .edits()
    .handler(file!(), "SetBay");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let Self { line, width } = self;
        call.edit(&format!("Make the bay before {line} {} wide", metres(width.0)), |document| {
            document.set_bay(&line, width.0)
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddBay {
    /// The grid line at which the bay to repeat ends.
    line: String,
    /// The new line's name.
    name: String,
}

impl Action for AddBay {
    const ROW: Row = Row::new(
        "bay-add",
        "Add a bay",
        "Repeat the bay that ends at a line, with everything in it. Later lines shift.",
    )
    .example("duplex.ndjson --line B --name B2 --dry-run")
    .icon("columns-plus-right")
    .edits()
    .handler(file!(), "AddBay");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let Self { line, name } = self;
        call.edit(&format!("Repeat the bay before {line}"), |document| document.add_bay(&line, &name))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RenameLine {
    /// The grid line's name.
    line: String,
    /// Its new name.
    name: String,
}

impl Action for RenameLine {
    const ROW: Row =
        Row::new("line-rename", "Rename a grid line", "Rename a grid line, and every reference to it. Nothing moves.")
            .example("duplex.ndjson --line A1 --name A2")
            .icon("textbox")
            .edits()
            .handler(file!(), "RenameLine");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let Self { line, name } = self;
        call.edit(&format!("Rename {line} to {name}"), |document| document.rename_line(&line, &name))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveLine {
    /// The grid line's name.
    line: String,
}

impl Action for RemoveLine {
    const ROW: Row = Row::new(
        "line-remove",
        "Remove a grid line",
        "Remove a grid line, so that the bays on both sides of it become one.",
    )
    .example("duplex.ndjson --line A2")
    .icon("minus")
    .edits()
    .handler(file!(), "RemoveLine");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let Self { line } = self;
        call.edit(&format!("Remove line {line}"), |document| document.remove_line(&line))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddLine {
    /// The new line's name.
    name: String,
    /// An offset from another line, such as B+1.2, or with axis a coordinate in metres.
    #[schemars(with = "String")]
    at: Place,
    /// Needed when at is a coordinate.
    axis: Option<Axis>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a place is an offset from a line, such as \"B+1.2\", or a coordinate")]
enum Place {
    Written(String),
    Metres(Length),
}

impl AddLine {
    fn place(&self, grid: &Grid) -> Result<(Axis, f64), Refusal> {
        let length = |text: &str| Length::deserialize(serde_json::Value::from(text)).map(|length| length.0);
        let from_line = |text: &str| {
            let (name, offset) = text.split_at(text.find(['+', '-'])?);
            let (axis, index) = grid.find(name.trim())?;
            let distance = length(&offset[1..]).ok()?;
            Some((axis, grid.lines(axis)[index].at + if offset.starts_with('-') { -distance } else { distance }))
        };
        let found = match &self.at {
            Place::Written(text) => from_line(text).or_else(|| self.axis.zip(length(text).ok())),
            Place::Metres(at) => self.axis.map(|axis| (axis, at.0)),
        };
        found.filter(|&(axis, _)| self.axis.is_none_or(|asked| asked == axis)).ok_or_else(|| {
            let hint = "give an offset from a line that exists, such as B+1.2, or `axis` and a coordinate";
            Refusal::bad_argument("`at` is not a place for a line", hint)
        })
    }
}

impl Action for AddLine {
    const ROW: Row = Row::new("line-add", "Add a grid line", "Add a grid line. No other line moves.")
        .example("duplex.ndjson --name A1 --at A+1.2")
        .icon("plus")
        .edits()
        .handler(file!(), "AddLine");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        call.edit(&format!("Add line {}", self.name), |document| {
            let (axis, at) = self.place(document.grid())?;
            Ok::<_, Refusal>(document.add_line(axis, &self.name, at)?)
        })
    }
}
