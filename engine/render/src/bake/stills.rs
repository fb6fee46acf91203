//! Numbered PNG files.

use std::fs;
use std::path::Path;

use image::codecs::png::CompressionType;

use super::Reel;
use crate::Error;
use crate::picture::Frame;

pub struct Stills<'a> {
    folder: &'a Path,
    frames: u32,
    bytes: u64,
}

impl<'a> Stills<'a> {
    pub fn new(folder: &'a Path) -> Result<Self, Error> {
        if folder.is_file() {
            return Err(Error::UnknownFormat(folder.into()));
        }
        fs::create_dir_all(folder).map_err(|error| Error::writing(folder, 0, error))?;
        Ok(Self { folder, frames: 0, bytes: 0 })
    }
}

impl Reel for Stills<'_> {
    fn develop(frame: Frame) -> Vec<u8> {
        frame.into_image().encoded(CompressionType::Fast)
    }

    /// A frame gets its name only once it is whole, so a bake can be resumed after the last one there.
    fn add(&mut self, number: u32, png: Vec<u8>) -> Result<(), Error> {
        let path = self.folder.join(format!("frame-{number:06}.png"));
        let partial = path.with_extension(format!("{}.part", std::process::id()));
        let written = fs::File::create_new(&partial).and_then(|mut file| std::io::Write::write_all(&mut file, &png));
        if let Err(error) = written.and_then(|()| fs::rename(&partial, &path)) {
            fs::remove_file(&partial).ok();
            return Err(Error::writing(self.folder, self.frames, error));
        }
        self.frames += 1;
        self.bytes += png.len() as u64;
        Ok(())
    }

    fn finish(self) -> Result<u64, Error> {
        Ok(self.bytes)
    }
}
