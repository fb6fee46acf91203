//! Films: judging, planning, proposing and baking a walkthrough.

use std::ops::Range;

use itertools::Itertools;
use modeller_film::{
    Bake, Baked, Collision, FilmError, Judgement, Plan, PlanReport, Proposals, Sampling, Tally, Verdict, choose_film,
};
use modeller_model::word;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::drawings::{LOOKS_AND_WRITES, sides};
use super::{Made, Paging};
use crate::out::{Out, ending};
use crate::page::{counted, figure};
use crate::{Action, Answer, Call, Effect, Page, Refusal, Row, Status};

const FPS: u32 = 30;
/// Pixels across a sheet of many frames or plans.
const SHEET_WIDTH: u32 = 1600;

impl From<FilmError> for Refusal {
    fn from(error: FilmError) -> Self {
        Self::new(error.code(), error.to_string(), error.hint())
    }
}

fn plan(call: &mut Call, film: Option<&str>) -> Result<Plan, Refusal> {
    let snapshot = call.building()?;
    Ok(Plan::new(snapshot.building(), choose_film(snapshot.building(), film)?))
}

fn tell_collisions(collisions: &[Collision], page: &mut Page) {
    collisions.iter().for_each(|collision| page.verdict(false, format!("Collision: {}", collision.message)));
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Judge {
    /// The film's id, where there are several.
    film: Option<String>,
    /// Camera poses to try, spread over the film (240).
    samples: Option<usize>,
    /// More are tried until every band has this many (20).
    min_band_samples: Option<usize>,
    /// Of the picture, in pixels (1280).
    width: Option<u32>,
    /// Of the picture, in pixels (720).
    height: Option<u32>,
}

impl Action for Judge {
    const ROW: Row = Row::new(
        "film-vis",
        "Judge the film",
        "Say whether the film's bands see the ducts and markers: SEES, BLIND or INCONCLUSIVE. Counts are of distinct \
         items, times in seconds and distances in metres.",
    )
    .example("duplex.ndjson")
    .icon("eye")
    .handler(file!(), "Judge");
    type Reply = Judgement;

    fn run(self, call: &mut Call) -> Result<Judgement, Refusal> {
        let (usual, (width, height)) = (Sampling::default(), sides(self.width, self.height));
        let samples = self.samples.unwrap_or(usual.samples);
        let min_band_samples = self.min_band_samples.unwrap_or(usual.min_band_samples);
        let (plan, snapshot) = (plan(call, self.film.as_deref())?, call.building()?);
        Ok(modeller_film::judge(snapshot.building(), &plan, &Sampling { samples, min_band_samples, width, height })?)
    }
}

impl Answer for Judgement {
    fn status(&self) -> Status {
        match self.verdict {
            Verdict::Sees => Status::Yes,
            Verdict::Blind => Status::No,
            Verdict::Inconclusive => Status::Inconclusive,
        }
    }

    fn tell(&self, page: &mut Page) {
        const NAMED: usize = 12;
        let bands = self.bands.iter().map(|band| {
            let counts =
                [band.samples, band.seen, band.seen_moving, band.seen_still, band.seen_clear].map(|n| n.to_string());
            let short = if band.short { "short of samples" } else { "" };
            [band.id.to_string()].into_iter().chain(counts).chain([figure(band.closest), short.to_owned()]).collect()
        });
        page.table(&["band", "samples", "seen", "moving", "still", "clear", "closest m", ""], bands);
        let tally =
            |of: &Tally| vec![of.name.clone(), of.items.to_string(), of.seen.to_string(), of.seen_clear.to_string()];
        page.table(&["system", "items", "seen", "clear"], self.by_system.iter().map(tally));
        page.table(&["storey", "items", "seen", "clear"], self.by_storey.iter().map(tally));
        if self.unseen_count > 0 {
            let more = if self.unseen_count > NAMED { ", …" } else { "." };
            page.line(format!("No band sees {}{more}", self.unseen.iter().take(NAMED).join(", ")));
        }
        tell_collisions(&self.collisions, page);
        page.not_checked(&self.not_checked);
        page.gap();
        page.verdict(self.verdict == Verdict::Sees, format!("{}: {}", word(&self.verdict), self.reason));
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowPlan {
    /// The film's id, where there are several.
    film: Option<String>,
    /// Poses a second (30). One is enough to follow the route.
    fps: Option<f64>,
    /// The most poses to list (0, which is all).
    #[serde(default)]
    limit: usize,
    /// How many poses to skip.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize)]
pub struct Flight {
    #[serde(flatten)]
    paging: Paging,
    #[serde(flatten)]
    report: PlanReport,
}

impl Action for ShowPlan {
    const ROW: Row = Row::new(
        "film-plan",
        "Plan the flight",
        "Give the camera's pose for each frame, in seconds and metres, and whatever it cannot avoid flying through.",
    )
    .example("duplex.ndjson --fps 10")
    .icon("path")
    .handler(file!(), "ShowPlan");
    type Reply = Flight;

    fn run(self, call: &mut Call) -> Result<Flight, Refusal> {
        let report = plan(call, self.film.as_deref())?.report(self.fps.unwrap_or(FPS.into()))?;
        let (paging, poses) = Paging::of(report.poses, self.limit, self.offset);
        Ok(Flight { paging, report: PlanReport { poses, ..report } })
    }
}

impl Answer for Flight {
    fn tell(&self, page: &mut Page) {
        let PlanReport { film, duration, fps, collisions, poses } = &self.report;
        let phases = poses.chunk_by(|a, b| a.phase == b.phase).map(|run| {
            let times = [run[0].time, run.len() as f64 / fps].map(|seconds| format!("{seconds:.1}"));
            [word(&run[0].phase)].into_iter().chain(times).chain(run[0].eye.to_array().map(figure)).collect()
        });
        page.table(&["phase", "from s", "for s", "x m", "y m", "z m"], phases);
        tell_collisions(collisions, page);
        let (poses, collisions) = (counted(self.paging.total, "pose"), counted(collisions.len(), "collision"));
        page.line(format!("`{film}` lasts {duration:.1} s, with {collisions}. --json lists its {poses}."));
        self.paging.tell(page);
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Propose {
    /// The film's id, where there are several.
    film: Option<String>,
    /// How many candidates to give (5).
    count: Option<usize>,
}

impl Action for Propose {
    const ROW: Row = Row::new(
        "film-propose",
        "Suggest bands",
        "Rank new bands by what they would add to the film. It writes nothing: each is an entity for `edit`.",
    )
    .example("duplex.ndjson --count 3")
    .icon("sparkle")
    .handler(file!(), "Propose");
    type Reply = Proposals;

    fn run(self, call: &mut Call) -> Result<Proposals, Refusal> {
        let snapshot = call.building()?;
        let film = choose_film(snapshot.building(), self.film.as_deref())?;
        Ok(modeller_film::propose(snapshot.building(), film, self.count.unwrap_or(5))?)
    }
}

impl Answer for Proposals {
    fn tell(&self, page: &mut Page) {
        let rows = self.candidates.iter().map(|candidate| {
            let counts = [candidate.seen, candidate.seen_clear, candidate.adds].map(|count| count.to_string());
            counts.into_iter().chain([candidate.band.to_string()]).collect()
        });
        page.table(&["seen", "clear", "adds", "band"], rows);
        page.line(format!("The film's own bands see {} of {}.", self.seen_by_bands, counted(self.items, "item")));
        page.aside(if self.candidates.is_empty() {
            "There is no band to suggest."
        } else {
            "Add one with `edit --put`."
        });
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Coverage {
    /// The film's id, where there are several.
    film: Option<String>,
    /// A .png file. Without one, a connector's reply holds the image.
    out: Option<String>,
}

impl Action for Coverage {
    const ROW: Row =
        Row::new("film-coverage", "Draw the coverage", "Draw in plan what each band of the film sees and misses.")
            .example("duplex.ndjson --out coverage.png")
            .icon("map-trifold")
            .effects(LOOKS_AND_WRITES)
            .handler(file!(), "Coverage");
    type Reply = Made;

    fn run(self, call: &mut Call) -> Result<Made, Refusal> {
        let out = call.picture_out(self.out.as_deref())?;
        let (plan, snapshot) = (plan(call, self.film.as_deref())?, call.building()?);
        let judgement = modeller_film::judge(snapshot.building(), &plan, &Sampling::default())?;
        let sheet = modeller_film::coverage_sheet(snapshot.building(), &plan, &judgement);
        Made::picture(out, "coverage", sheet.png(SHEET_WIDTH))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Contact {
    /// The film's id, where there are several.
    film: Option<String>,
    /// A .png file. Without one, a connector's reply holds the image.
    out: Option<String>,
    /// How many frames to show (24).
    count: Option<usize>,
    /// Of the whole sheet, in pixels (1600).
    width: Option<u32>,
}

impl Action for Contact {
    const ROW: Row =
        Row::new("film-contact", "Contact sheet", "Preview the film as one picture of evenly spaced frames.")
            .example("duplex.ndjson --out contact.png --count 12")
            .icon("squares-four")
            .effects(LOOKS_AND_WRITES)
            .handler(file!(), "Contact");
    type Reply = Made;

    fn run(self, call: &mut Call) -> Result<Made, Refusal> {
        let (out, plan) = (call.picture_out(self.out.as_deref())?, plan(call, self.film.as_deref())?);
        let sheet = modeller_film::contact_sheet(&plan, self.count.unwrap_or(24), self.width.unwrap_or(SHEET_WIDTH))?;
        Made::picture(out, "contact-sheet", sheet.png())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BakeFilm {
    /// An .mp4 file, or a folder for numbered PNG frames.
    out: String,
    /// The film's id, where there are several.
    film: Option<String>,
    /// Frames a second (30).
    fps: Option<u32>,
    /// Pixels (1280).
    width: Option<u32>,
    /// Pixels (720).
    height: Option<u32>,
    /// Only these frames, such as 0..90 or 90.. (the end is not included).
    frames: Option<String>,
}

#[derive(Serialize)]
pub struct Reel {
    #[serde(flatten)]
    baked: Baked,
    out: String,
}

fn range(written: &str) -> Result<Range<usize>, Refusal> {
    let end = |number: &str, open| if number.trim().is_empty() { Some(open) } else { number.trim().parse().ok() };
    let range = written.split_once("..").and_then(|(first, last)| Some(end(first, 0)?..end(last, usize::MAX)?));
    range.ok_or_else(|| {
        Refusal::bad_argument(format!("`frames` is `{written}`, which is not a range"), "write it as 0..90")
    })
}

impl BakeFilm {
    fn place(&self, call: &Call) -> Result<Out, Refusal> {
        if ending(&self.out) == "mp4" {
            let video = call.out(&self.out, &["mp4"])?;
            crate::disk::make_folder_for(&video.path).map_err(|error| Refusal::cannot_write(&self.out, &error))?;
            return Ok(video);
        }
        let folder = call.out_folder(&self.out)?;
        let names = folder
            .path
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        for frame in names.filter(|name| name.starts_with("frame-") && ending(name) == "png") {
            call.out(&folder.child(&frame), &["png"])?;
        }
        Ok(folder)
    }
}

impl Action for BakeFilm {
    const ROW: Row = Row::new(
        "film-bake",
        "Bake the film",
        "Write the film as an H.264 MP4, or as PNG frames. It may take minutes.",
    )
    .example("duplex.ndjson --out frames --frames 0..6 --width 640 --height 360")
    .icon("film-strip")
    .effects(&[Effect::WritesFiles])
    .handler(file!(), "BakeFilm");
    type Reply = Reel;

    fn run(self, call: &mut Call) -> Result<Reel, Refusal> {
        let (frames, (width, height)) =
            (self.frames.as_deref().map(range).transpose()?, sides(self.width, self.height));
        let (out, plan) = (self.place(call)?, plan(call, self.film.as_deref())?);
        let settings = Bake { out: &out.path, fps: self.fps.unwrap_or(FPS), width, height, frames };
        Ok(Reel { baked: modeller_film::bake(&plan, &settings, call.progress())?, out: self.out })
    }
}

impl Answer for Reel {
    fn status(&self) -> Status {
        if self.baked.cancelled { Status::No } else { Status::Yes }
    }

    fn tell(&self, page: &mut Page) {
        let Baked { frames, first, total_frames, bytes, cancelled, ref collisions, .. } = self.baked;
        tell_collisions(collisions, page);
        page.line(format!(
            "Wrote {frames} of {} to {} ({:.1} MB).",
            counted(total_frames, "frame"),
            self.out,
            bytes as f64 / 1e6
        ));
        if cancelled {
            page.verdict(
                false,
                format!("Stopped early. What is written plays, and --frames {}.. bakes the rest.", first + frames),
            );
        }
    }
}
