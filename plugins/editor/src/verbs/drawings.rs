//! Schedules, sheets and perspectives.

use modeller_draw::{Format, Schedule};
use modeller_geometry::{DVec3, Degrees};
use modeller_language::limits;
use modeller_model::{Film, Finding};
use modeller_render::{Camera, Size, View};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Made, Paging};
use crate::out::{Out, ending};
use crate::{Action, Answer, Call, Effect, Page, Picture, Refusal, Row, Snapshot};

pub(super) const LOOKS_AND_WRITES: &[Effect] = &[Effect::Looks, Effect::WritesFiles];

impl From<modeller_draw::Error> for Refusal {
    fn from(error: modeller_draw::Error) -> Self {
        match error {
            modeller_draw::Error::UnknownView { name, known } => Self::unknown("view", &name, known),
            modeller_draw::Error::Cancelled => Self::cancelled(),
            other => Self::new("cannot-draw", other.to_string(), "try another format, or one view at a time"),
        }
    }
}

impl From<modeller_render::Error> for Refusal {
    fn from(error: modeller_render::Error) -> Self {
        Self::new(error.code(), error.to_string(), error.hint())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tabulate {
    /// What to list (rooms).
    of: Option<modeller_draw::Subject>,
    /// A .csv file for all the rows.
    out: Option<String>,
    /// The most rows to list in the reply (0, which is all).
    #[serde(default)]
    limit: usize,
    /// How many rows to skip in the reply.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize)]
pub struct Rows {
    #[serde(flatten)]
    paging: Paging,
    rows: Vec<Value>,
    #[serde(flatten)]
    made: Made,
    #[serde(skip)]
    headings: Vec<String>,
    #[serde(skip)]
    cells: Vec<Vec<String>>,
}

impl Action for Tabulate {
    const ROW: Row =
        Row::new("schedule", "Schedule", "Tabulate the rooms, doors, windows or quantities, in metres, m² and m³.")
            .example("duplex.ndjson --of doors --out doors.csv")
            .icon("table")
            .effects(LOOKS_AND_WRITES)
            .handler(file!(), "Tabulate");
    type Reply = Rows;

    fn run(self, call: &mut Call) -> Result<Rows, Refusal> {
        let out = self.out.as_deref().map(|out| call.out(out, &["csv"])).transpose()?;
        let snapshot = call.building()?;
        let schedule = Schedule::of(snapshot.building(), self.of.unwrap_or(modeller_draw::Subject::Rooms));
        let mut made = Made::default();
        out.iter().try_for_each(|out| made.write(out, &schedule.csv()))?;
        let (paging, rows) = Paging::of(schedule.json(), self.limit, self.offset);
        let (_, cells) = Paging::of(schedule.cells(), self.limit, self.offset);
        Ok(Rows { paging, rows, made, headings: schedule.headings(), cells })
    }
}

impl Answer for Rows {
    fn tell(&self, page: &mut Page) {
        page.table(&self.headings, self.cells.iter().cloned());
        if self.cells.is_empty() {
            page.line("There is nothing to list.");
        }
        self.paging.tell(page);
        self.made.tell(page);
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sheets {
    /// A folder for the files, or one file such as set.pdf. Without it, a connector's reply holds the views as images.
    out: Option<String>,
    /// The files' format (svg). A PDF is one file.
    format: Option<Format>,
    /// One view, such as plan-ground, elevation-south, roof or axon, or a family: plan, elevation, section.
    view: Option<String>,
}

/// Sheets, as files or as pictures.
#[derive(Serialize)]
pub struct Reviewed {
    #[serde(flatten)]
    made: Made,
    /// Views for which the reply had no room.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_drawn: Vec<String>,
    /// Where a sheet reads badly.
    advisories: Vec<Finding>,
}

enum Place {
    Folder(Out),
    File(Out),
}

impl Sheets {
    /// A name that ends as a format does is one file in that format.
    fn place(&self, call: &Call, out: &str) -> Result<(Place, Format), Refusal> {
        match Format::deserialize(Value::from(ending(out))) {
            Ok(format) if self.format.is_none_or(|asked| asked == format) && !call.path(out)?.is_dir() => {
                Ok((Place::File(call.out(out, &[&ending(out)])?), format))
            }
            _ => Ok((Place::Folder(call.out_folder(out)?), self.format.unwrap_or(Format::Svg))),
        }
    }
}

impl Action for Sheets {
    const ROW: Row = Row::new("sheets", "Drawings", "Draw plans, elevations, sections, roof, site and axonometric. Dimensions are in millimetres, or feet and inches.")
        .example("duplex.ndjson --out sheets --format pdf")
        .icon("blueprint")
        .effects(LOOKS_AND_WRITES)
        .handler(file!(), "Sheets");
    type Reply = Reviewed;

    fn run(self, call: &mut Call) -> Result<Reviewed, Refusal> {
        let snapshot = call.building()?;
        let Some(out) = &self.out else {
            return match call.origin().takes_pictures() && matches!(self.format, None | Some(Format::Png)) {
                true => review(call, &snapshot, self.view.as_deref(), true, None),
                false => Err(Refusal::bad_argument("missing argument `out`", "name a folder for the files")),
            };
        };
        let (findings, mut made) = (&snapshot.report().findings, Made::default());
        let (place, format) = self.place(call, out)?;
        let sheets = modeller_draw::sheets(snapshot.building(), findings, self.view.as_deref(), call.progress())?;
        let files: Vec<_> = modeller_draw::files(&sheets, format)?.into_iter().map(|it| (it.name, it.bytes)).collect();
        match (place, files.as_slice()) {
            (Place::Folder(folder), _) => made.write_into(call, &folder, &files)?,
            (Place::File(file), [(_, bytes)]) => made.write(&file, bytes)?,
            (Place::File(_), _) => {
                let message = format!("`{out}` is one file, and there are {} sheets", files.len());
                return Err(Refusal::bad_argument(message, "give a folder, a .pdf file, or one `view`"));
            }
        }
        let advisories = sheets.into_iter().flat_map(|sheet| sheet.advisories).collect();
        Ok(Reviewed { made, not_drawn: Vec::new(), advisories })
    }
}

/// Pictures of the views, lettered large enough for a model to read.
pub(super) fn review(
    call: &Call,
    snapshot: &Snapshot,
    only: Option<&str>,
    split: bool,
    folder: Option<Out>,
) -> Result<Reviewed, Refusal> {
    let review = modeller_draw::review(snapshot.building(), &snapshot.report().findings, only, split)?;
    let mut made = Made::default();
    let pictures = review.pictures.into_iter();
    match folder {
        Some(folder) => {
            let files: Vec<_> = pictures.map(|picture| (format!("{}.png", picture.name), picture.png)).collect();
            made.write_into(call, &folder, &files)?;
        }
        None => pictures.for_each(|picture| made.attach(&picture.name, picture.png)),
    }
    Ok(Reviewed { made, not_drawn: review.left_out, advisories: review.advisories })
}

impl Answer for Reviewed {
    fn tell(&self, page: &mut Page) {
        self.made.tell(page);
        if !self.not_drawn.is_empty() {
            page.aside(format!("Not drawn: {}.", self.not_drawn.join(", ")));
        }
        self.advisories.iter().for_each(|advisory| page.aside(format!("Advisory: {}", advisory.message)));
    }

    fn pictures(&self) -> &[Picture] {
        self.made.pictures()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Render {
    /// A .png file. Without one, a connector's reply holds the image.
    out: Option<String>,
    /// A compass word (south-east), aerial, top, cutaway-<storey> or room-<id>.
    view: Option<String>,
    /// Pixels (1280).
    width: Option<u32>,
    /// Pixels (720).
    height: Option<u32>,
    /// Where to look from, in place of view: x, y and z in metres.
    eye: Option<[f64; 3]>,
    /// With eye, the point to look at: x, y and z in metres (the building's centre).
    target: Option<[f64; 3]>,
    /// With eye, the vertical field of view in degrees (60).
    fov: Option<f64>,
    /// Show ducts and markers through the walls, as a film does.
    #[serde(default)]
    overlay: bool,
}

/// The size of a picture or frame, which is 1280 × 720 unless either side says otherwise.
pub(super) fn sides(width: Option<u32>, height: Option<u32>) -> (u32, u32) {
    (width.unwrap_or(1280), height.unwrap_or(720))
}

impl Render {
    fn view(&self, snapshot: &Snapshot) -> Result<View, Refusal> {
        let building = snapshot.building();
        let eye = match self.eye {
            Some(eye) if self.view.is_none() => DVec3::from(eye),
            None if self.target.is_none() && self.fov.is_none() => {
                return Ok(View::named(self.view.as_deref().unwrap_or("south-east"), building)?);
            }
            _ => {
                return Err(Refusal::bad_argument(
                    "`target` and `fov` go with `eye`, and `view` goes alone",
                    "give one or the other",
                ));
            }
        };
        let target = self.target.map_or_else(|| building.built_bounds().centre(), DVec3::from);
        let fov = self.fov.map_or(Film::FOV, Degrees);
        let is_near = |point: DVec3| point.is_finite() && point.abs().max_element() <= limits::LENGTH;
        if !(is_near(eye)
            && is_near(target)
            && eye.distance(target) >= limits::SMALLEST
            && (1.0..=170.0).contains(&fov.0))
        {
            let hint = "`eye` and `target` are two points near the building, and `fov` is from 1 to 170 degrees";
            return Err(Refusal::bad_argument("no camera can stand like that", hint));
        }
        Ok(View::Eye(Camera::new(eye, target, fov)))
    }
}

impl Action for Render {
    const ROW: Row = Row::new(
        "render",
        "Perspective",
        "Draw a perspective from outside, from inside a room, cut away at a storey, or from any eye.",
    )
    .example("duplex.ndjson --out duplex.png --view north-west")
    .icon("image")
    .effects(LOOKS_AND_WRITES)
    .handler(file!(), "Render");
    type Reply = Made;

    fn run(self, call: &mut Call) -> Result<Made, Refusal> {
        let out = call.picture_out(self.out.as_deref())?;
        let (width, height) = sides(self.width, self.height);
        let snapshot = call.building()?;
        let image = modeller_render::render(
            snapshot.building(),
            &self.view(&snapshot)?,
            Size::new(width, height)?,
            self.overlay,
        )?;
        Made::picture(out, self.view.as_deref().unwrap_or("perspective"), image.png())
    }
}
