//! H.264 in a fragmented MP4, which is written as it goes and plays up to its last whole fragment.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use multiversion::multiversion;
use muxide::codec::h264::{annexb_to_avcc, extract_avc_config};
use muxide::fragmented::{FragmentConfig, FragmentedMuxer};
use openh264::OpenH264API;
use openh264::encoder::{
    BitRate, Complexity, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, QpRange, RateControlMode,
    VuiConfig,
};
use openh264::formats::YUVSlices;

use super::Reel;
use crate::picture::{Frame, mean};
use crate::{Error, Size};

/// Frames from one key frame to the next. Each starts a fragment.
const GROUP: u32 = 60;
/// H.264's quantiser, where lower is finer. This keeps lines one pixel wide.
const QUANTISER: u8 = 23;
/// Clock ticks a frame.
const TICKS: u32 = 600;

pub struct Video<'a> {
    path: &'a Path,
    file: File,
    size: Size,
    fps: u32,
    encoder: Encoder,
    /// Made from the first frame, which carries the stream's parameters.
    muxer: Option<FragmentedMuxer>,
    encoded: u32,
    /// The frames and bytes that are in the file.
    kept: (u32, u64),
}

impl<'a> Video<'a> {
    pub fn new(path: &'a Path, size: Size, fps: u32) -> Result<Self, Error> {
        let (width, height) = (size.width(), size.height());
        if width.max(height) > 3840 || width.min(height) > 2160 {
            return Err(Error::VideoTooLarge { width, height });
        }
        if width % 2 == 1 || height % 2 == 1 {
            return Err(Error::OddSize { width, height });
        }
        // The quantiser is pinned, so the rate and the frames a second steer nothing.
        let config = EncoderConfig::new()
            .rate_control_mode(RateControlMode::Bufferbased)
            .qp(QpRange::new(QUANTISER, QUANTISER))
            .bitrate(BitRate::from_bps((width * height * 8).max(500_000)))
            .max_frame_rate(FrameRate::from_hz(fps.min(60) as f32))
            .skip_frames(false)
            .intra_frame_period(IntraFramePeriod::from_num_frames(GROUP))
            .scene_change_detect(false)
            .adaptive_quantization(false)
            .background_detection(false)
            .complexity(Complexity::Low)
            .num_threads(1)
            .vui(VuiConfig::bt709());
        let encoder = Encoder::with_api_config(OpenH264API::from_source(), config).map_err(failed)?;
        let file = File::create(path).map_err(|error| Error::writing(path, 0, error))?;
        Ok(Self { path, file, size, fps, encoder, muxer: None, encoded: 0, kept: (0, 0) })
    }

    /// A write that fails is taken back, which leaves the fragments before it playable.
    fn append(&mut self, bytes: &[u8], frames: u32) -> Result<(), Error> {
        if let Err(error) = self.file.write_all(bytes) {
            self.file.set_len(self.kept.1).ok();
            return Err(Error::writing(self.path, self.kept.0, error));
        }
        self.kept = (frames, self.kept.1 + bytes.len() as u64);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        match self.muxer.as_mut().and_then(FragmentedMuxer::flush_segment) {
            Some(fragment) => self.append(&fragment, self.encoded),
            None => Ok(()),
        }
    }

    fn start(&mut self, first: &[u8]) -> Result<FragmentedMuxer, Error> {
        let stream = extract_avc_config(first).ok_or_else(|| failed("its first frame has no parameter sets"))?;
        let mut config = FragmentConfig::new(self.size.width(), self.size.height(), self.fps * TICKS);
        (config.sps, config.pps) = (stream.sps, stream.pps);
        let mut muxer = FragmentedMuxer::new(config).map_err(failed)?;
        self.append(&muxer.init_segment(), 0)?;
        Ok(muxer)
    }
}

fn failed(error: impl ToString) -> Error {
    Error::Encoder(error.to_string())
}

impl Reel for Video<'_> {
    fn develop(frame: Frame) -> Vec<u8> {
        planes(&frame.pixels, frame.size.x)
    }

    fn add(&mut self, _: u32, planes: Vec<u8>) -> Result<(), Error> {
        let (width, height) = (self.size.width() as usize, self.size.height() as usize);
        let (luma, chroma) = planes.split_at(width * height);
        let (blue, red) = chroma.split_at(width * height / 4);
        let source = YUVSlices::new((luma, blue, red), (width, height), (width, width / 2, width / 2));
        let stream = self.encoder.encode(&source).map_err(failed)?;
        let (is_key, bytes) = (stream.frame_type() == FrameType::IDR, stream.to_vec());
        if is_key {
            self.flush()?;
        }
        let muxer = match self.muxer.take() {
            Some(muxer) => muxer,
            None => self.start(&bytes)?,
        };
        let time = u64::from(self.encoded) * u64::from(TICKS);
        self.muxer.insert(muxer).write_video(time, time, &annexb_to_avcc(&bytes), is_key).map_err(failed)?;
        self.encoded += 1;
        Ok(())
    }

    fn finish(mut self) -> Result<u64, Error> {
        self.flush()?;
        Ok(self.kept.1)
    }
}

/// Y, Cb and Cr by BT.709 in the limited range, with one Cb and Cr for two by two pixels.
#[multiversion(targets("x86_64+avx2"))]
fn planes(pixels: &[u32], width: usize) -> Vec<u8> {
    #[inline(always)]
    fn weigh(pixel: u32, [red, green, blue]: [i32; 3], zero: i32) -> u8 {
        let sum = (pixel & 255) as i32 * red + (pixel >> 8 & 255) as i32 * green + (pixel >> 16 & 255) as i32 * blue;
        ((sum + (zero << 15) + (1 << 14)) >> 15) as u8
    }
    let mut planes = vec![0; pixels.len() * 3 / 2];
    let (luma, chroma) = planes.split_at_mut(pixels.len());
    let (blue, red) = chroma.split_at_mut(pixels.len() / 4);
    let chroma = blue.chunks_mut(width / 2).zip(red.chunks_mut(width / 2));
    for ((rows, luma), (blue, red)) in pixels.chunks(2 * width).zip(luma.chunks_mut(2 * width)).zip(chroma) {
        for (luma, &pixel) in luma.iter_mut().zip(rows) {
            *luma = weigh(pixel, [5983, 20127, 2032], 16);
        }
        let (upper, lower) = rows.split_at(width);
        for ((blue, red), (upper, lower)) in
            blue.iter_mut().zip(red).zip(upper.as_chunks().0.iter().zip(lower.as_chunks().0))
        {
            let pixel = mean(*upper, *lower);
            (*blue, *red) = (weigh(pixel, [-3298, -11094, 14392], 128), weigh(pixel, [14392, -13072, -1320], 128));
        }
    }
    planes
}
