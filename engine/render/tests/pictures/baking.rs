use std::fs;
use std::ops::Range;
use std::path::Path;

use modeller_model::Progress;
use modeller_render::{Bake, Baked, Camera, Error, Quality, Renderer, Scene, Size};

use crate::model::*;

fn flight(frame: u32) -> Camera {
    looking([9.0 - 0.1 * f64::from(frame % 100), -6.0, 2.0], [3.0, 2.0, 1.0])
}

fn bake(out: &Path, frames: Range<u32>, [width, height]: [u32; 2], progress: &dyn Progress) -> Result<Baked, Error> {
    let scene = Scene::new(&building(hut()));
    let bake = Bake { out, frames, fps: 24, size: Size::new(width, height)? };
    bake.run(&Renderer::new(&scene, Quality::Film), &flight, progress)
}

#[test]
fn a_split_bake_gives_the_same_files() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, part) = (folder.path().join("whole"), folder.path().join("part"));
    assert_eq!(bake(&whole, 0..5, [97, 55], &()).unwrap().frames, 5);
    bake(&part, 3..5, [97, 55], &()).unwrap();
    assert_eq!(fs::read_dir(&part).unwrap().count(), 2);
    let read = |folder: &Path, number: u32| fs::read(folder.join(format!("frame-00000{number}.png"))).unwrap();
    assert!(
        read(&whole, 3) == read(&part, 3) && read(&whole, 4) == read(&part, 4) && read(&whole, 3) != read(&whole, 4)
    );
}

#[test]
fn a_bake_with_no_frames_or_of_another_format_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(bake(&folder.path().join("frames"), 4..4, [64, 36], &()), Err(Error::NoFrames { .. })));
    assert!(matches!(bake(&folder.path().join("film.mov"), 0..4, [64, 36], &()), Err(Error::UnknownFormat(_))));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[cfg(feature = "mp4")]
mod video {
    use std::sync::atomic::{AtomicU64, Ordering};

    use openh264::decoder::Decoder;
    use openh264::formats::YUVSource;

    use super::*;

    /// The luma of each frame in a file, which must be whole boxes from end to end.
    fn play(path: &Path) -> Vec<Vec<u8>> {
        let file = fs::read(path).unwrap();
        let length = |bytes: &[u8]| u32::from_be_bytes(*bytes.first_chunk().unwrap()) as usize;
        let (mut rest, mut decoder, mut frames) = (&file[..], Decoder::new().unwrap(), Vec::new());
        while !rest.is_empty() {
            let (whole, after) = rest.split_at(length(rest));
            let mut units = if &whole[4..8] == b"mdat" { &whole[8..] } else { &[] };
            while !units.is_empty() {
                let (unit, later) = units[4..].split_at(length(units));
                if let Some(frame) = decoder.decode(&[&[0, 0, 0, 1], unit].concat()).unwrap() {
                    frames.push(
                        frame
                            .y()
                            .chunks(frame.strides().0)
                            .flat_map(|row| &row[..frame.dimensions().0])
                            .copied()
                            .collect(),
                    );
                }
                units = later;
            }
            rest = after;
        }
        frames
    }

    #[test]
    fn the_video_shows_each_frame_as_it_was_drawn() {
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("film.MP4");
        assert_eq!(bake(&out, 10..71, [90, 50], &()).unwrap().bytes, fs::metadata(&out).unwrap().len());
        let frames = play(&out);
        assert_eq!(frames.len(), 61);
        let drawn =
            Renderer::new(&Scene::new(&building(hut())), Quality::Film).draw(&flight(50), Size::new(90, 50).unwrap());
        let luma = |rgb: &[u8]| {
            16.0 + (0.2126 * f64::from(rgb[0]) + 0.7152 * f64::from(rgb[1]) + 0.0722 * f64::from(rgb[2])) * 219.0
                / 255.0
        };
        let error: f64 = drawn.rgb.chunks(3).zip(&frames[40]).map(|(rgb, &y)| (luma(rgb) - f64::from(y)).abs()).sum();
        assert!(error / 4500.0 < 2.0, "{}", error / 4500.0);
    }

    #[test]
    fn a_cancelled_video_plays() {
        struct Impatient(AtomicU64);
        impl Progress for Impatient {
            fn advance(&self, _: &str, done: u64, _: u64) {
                self.0.store(done, Ordering::Relaxed);
            }

            fn is_cancelled(&self) -> bool {
                self.0.load(Ordering::Relaxed) >= 7
            }
        }
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("film.mp4");
        let baked = bake(&out, 0..u32::MAX, [64, 36], &Impatient(0.into())).unwrap();
        assert!(baked.cancelled && baked.frames >= 7);
        assert_eq!(play(&out).len(), baked.frames as usize);
    }

    #[test]
    fn a_size_that_the_encoder_cannot_take_leaves_an_earlier_film_alone() {
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("film.mp4");
        fs::write(&out, "earlier").unwrap();
        assert!(bake(&out, 0..4, [641, 360], &()).unwrap_err().hint().contains("640 × 360"));
        assert!(matches!(bake(&out, 0..4, [4096, 2160], &()), Err(Error::VideoTooLarge { .. })));
        assert_eq!(fs::read(&out).unwrap(), b"earlier");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("film.mp4");
        std::os::unix::fs::symlink("/dev/full", &out).unwrap();
        assert_eq!(bake(&out, 0..100_000, [64, 36], &()).unwrap_err().code(), "disk-full");
    }
}
