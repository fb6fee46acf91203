//! Frames to a video file or a folder of pictures.

#[cfg(feature = "mp4")]
mod mp4;
mod stills;

use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::sync_channel;

use modeller_model::Progress;
use rayon::prelude::*;

use crate::picture::Frame;
use crate::{Camera, Error, Renderer, Size};

/// A run of a film's frames, to be written out.
#[derive(Clone, Debug)]
pub struct Bake<'a> {
    /// A name that ends with `.mp4`, or a folder for numbered PNG files.
    pub out: &'a Path,
    pub frames: Range<u32>,
    pub fps: u32,
    pub size: Size,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Baked {
    pub frames: u32,
    pub bytes: u64,
    /// Whether it was stopped early. What it wrote is whole, and plays.
    pub cancelled: bool,
}

/// Where frames go, in order.
trait Reel: Send {
    /// The part of the work that needs no other frame.
    fn develop(frame: Frame) -> Vec<u8>;

    fn add(&mut self, number: u32, developed: Vec<u8>) -> Result<(), Error>;

    /// Gives the bytes written.
    fn finish(self) -> Result<u64, Error>;
}

impl Bake<'_> {
    /// The most frames a second.
    pub const FASTEST: u32 = 240;
    /// Frames are drawn side by side until they have this many pixels in all.
    const PIXELS_AT_ONCE: usize = 16_000_000;

    /// Draws each frame from `camera(number)`. Only a few frames are held at a time.
    pub fn run(
        &self,
        renderer: &Renderer,
        camera: &(dyn Fn(u32) -> Camera + Sync),
        progress: &dyn Progress,
    ) -> Result<Baked, Error> {
        if !(1..=Self::FASTEST).contains(&self.fps) {
            return Err(Error::Rate(self.fps));
        }
        if self.frames.is_empty() {
            return Err(Error::NoFrames { start: self.frames.start, end: self.frames.end });
        }
        let extension = self.out.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        match extension.as_deref() {
            _ if self.out.is_dir() => self.onto(stills::Stills::new(self.out)?, renderer, camera, progress),
            #[cfg(feature = "mp4")]
            Some("mp4") => self.onto(mp4::Video::new(self.out, self.size, self.fps)?, renderer, camera, progress),
            #[cfg(not(feature = "mp4"))]
            Some("mp4") => Err(Error::NoEncoder),
            Some("avi" | "gif" | "jpg" | "mkv" | "mov" | "png" | "webm") => Err(Error::UnknownFormat(self.out.into())),
            _ => self.onto(stills::Stills::new(self.out)?, renderer, camera, progress),
        }
    }

    /// The reel works on one thread of its own while the pool draws the frames that come next.
    fn onto<R: Reel>(
        &self,
        mut reel: R,
        renderer: &Renderer,
        camera: &(dyn Fn(u32) -> Camera + Sync),
        progress: &dyn Progress,
    ) -> Result<Baked, Error> {
        let total = self.frames.len() as u64;
        let pixels = self.size.width() as usize * self.size.height() as usize;
        let at_once = (Self::PIXELS_AT_ONCE / pixels).clamp(1, rayon::current_num_threads());
        let (sender, receiver) = sync_channel(at_once);
        progress.advance("baking", 0, total);
        std::thread::scope(|scope| {
            let writer = scope.spawn(move || {
                let mut frames = 0;
                for (number, developed) in receiver {
                    reel.add(number, developed)?;
                    frames += 1;
                    progress.advance("baking", frames.into(), total);
                }
                Ok(Baked { frames, bytes: reel.finish()?, cancelled: u64::from(frames) < total })
            });
            for first in self.frames.clone().step_by(at_once) {
                let numbers = (first..first.saturating_add(at_once as u32).min(self.frames.end)).into_par_iter();
                let drawn: Vec<_> = numbers.map(|n| (n, R::develop(renderer.frame(&camera(n), self.size)))).collect();
                // Sending fails once the writer has met an error, which it returns.
                if drawn.into_iter().any(|frame| sender.send(frame).is_err()) || progress.is_cancelled() {
                    break;
                }
            }
            drop(sender);
            writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
