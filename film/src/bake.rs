//! A plan's poses, as pictures.

use std::ops::Range;
use std::path::Path;

use modeller_model::Progress;
use modeller_render::{Image, Quality, Renderer, Size};
use serde::Serialize;

use crate::collision::Collision;
use crate::error::FilmError;
use crate::plan::{Plan, tidy};

/// What to bake, and where.
#[derive(Clone, Debug)]
pub struct Bake<'a> {
    /// A name that ends with `.mp4`, or a folder for numbered PNG files.
    pub out: &'a Path,
    pub fps: u32,
    pub width: u32,
    pub height: u32,
    /// The whole film if `None`. A range that runs past the end stops there.
    pub frames: Option<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Baked {
    /// How many were written.
    pub frames: usize,
    /// The number of the first.
    pub first: usize,
    /// How many the whole film has.
    pub total_frames: usize,
    /// Of the whole film.
    #[serde(serialize_with = "tidy")]
    pub duration: f64,
    pub bytes: u64,
    /// Whether it was stopped early. What it wrote still plays.
    pub cancelled: bool,
    pub collisions: Vec<Collision>,
}

impl Plan {
    /// The renderer for this flight: the doors that it passes open as the camera comes near.
    pub fn renderer(&self) -> Renderer<'_> {
        Renderer::new(&self.stage.scene, Quality::Film).along(&self.route())
    }
}

/// A frame depends on the plan and its number alone, so a film can be baked in parts.
pub fn bake(plan: &Plan, settings: &Bake, progress: &dyn Progress) -> Result<Baked, FilmError> {
    let fps = FilmError::unless_within("fps", settings.fps, 1, modeller_render::Bake::FASTEST)?;
    let size = Size::new(settings.width, settings.height)?;
    let total_frames = plan.frames(f64::from(fps)).min(u32::MAX as usize);
    let Range { start, end } = settings.frames.clone().unwrap_or(0..total_frames);
    if start >= end.min(total_frames) {
        let allowed = format!("frames within 0..{total_frames}, where the end is not included");
        return Err(FilmError::OutOfRange { argument: "frames", value: format!("{start}..{end}"), allowed });
    }
    let job =
        modeller_render::Bake { out: settings.out, frames: start as u32..end.min(total_frames) as u32, fps, size };
    let baked = job.run(&plan.renderer(), &|frame| plan.camera(f64::from(frame) / f64::from(fps)), progress)?;
    Ok(Baked {
        frames: baked.frames as usize,
        first: start,
        total_frames,
        duration: plan.duration(),
        bytes: baked.bytes,
        cancelled: baked.cancelled,
        collisions: plan.collisions().to_vec(),
    })
}

/// `count` frames from evenly through the film, in one picture about `width` pixels wide.
pub fn contact_sheet(plan: &Plan, count: usize, width: u32) -> Result<Image, FilmError> {
    FilmError::unless_within("count", count, 1, 400)?;
    let columns = (count as f64).sqrt().ceil() as u32;
    let across = FilmError::unless_within("width", width, 64 * columns, 8000)? / columns;
    let times = (0..count).map(|shot| plan.duration() * (shot as f64 + 0.5) / count as f64);
    let shots: Vec<_> = times.map(|time| (plan.camera(time), time)).collect();
    Ok(modeller_render::contact_sheet(&plan.renderer(), &shots, columns, Size::new(across, across * 9 / 16)?)?)
}
