//! Pixels, and their sizes.

use glam::USizeVec2;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

use crate::Error;

/// A width and height in pixels that can be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    pub const LEAST: u32 = 16;
    pub const MOST: u32 = 8192;

    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        match [width, height].iter().all(|side| (Self::LEAST..=Self::MOST).contains(side)) {
            true => Ok(Self { width, height }),
            false => Err(Error::Size { width, height }),
        }
    }

    pub fn width(self) -> u32 {
        self.width
    }

    pub fn height(self) -> u32 {
        self.height
    }

    /// Width over height.
    pub fn aspect(self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub size: Size,
    /// sRGB, three bytes a pixel, row by row from the top left.
    pub rgb: Vec<u8>,
}

impl Image {
    pub fn png(&self) -> Vec<u8> {
        self.encoded(CompressionType::Default)
    }

    pub(crate) fn encoded(&self, compression: CompressionType) -> Vec<u8> {
        let mut bytes = Vec::new();
        PngEncoder::new_with_quality(&mut bytes, compression, FilterType::Adaptive)
            .write_image(&self.rgb, self.size.width, self.size.height, ExtendedColorType::Rgb8)
            .expect("an image has three bytes for each pixel of its size");
        bytes
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        self.rgb.as_chunks().0[(y * self.size.width + x) as usize]
    }
}

/// A picture as the renderer leaves it: a word a pixel, red in the lowest byte.
pub(crate) struct Frame {
    pub size: USizeVec2,
    pub pixels: Vec<u32>,
}

impl Frame {
    /// Each pixel is the mean of four.
    pub fn halved(&self) -> Self {
        let size = self.size / 2;
        let mut pixels = vec![0; size.element_product()];
        pixels.par_chunks_mut(size.x).zip(self.pixels.par_chunks(2 * self.size.x)).for_each(|(line, rows)| {
            let (upper, lower) = rows.split_at(self.size.x);
            for (pixel, (upper, lower)) in line.iter_mut().zip(upper.as_chunks().0.iter().zip(lower.as_chunks().0)) {
                *pixel = mean(*upper, *lower);
            }
        });
        Self { size, pixels }
    }

    pub fn into_image(self) -> Image {
        let mut rgb = vec![[0; 3]; self.pixels.len()];
        for (bytes, pixel) in rgb.iter_mut().zip(&self.pixels) {
            let [red, green, blue, _] = pixel.to_le_bytes();
            *bytes = [red, green, blue];
        }
        Image { size: Size { width: self.size.x as u32, height: self.size.y as u32 }, rgb: rgb.into_flattened() }
    }
}

/// The mean of two by two pixels.
#[inline(always)]
pub(crate) fn mean([a, b]: [u32; 2], [c, d]: [u32; 2]) -> u32 {
    let of = |mask: u32| ((a & mask) + (b & mask) + (c & mask) + (d & mask) + (0x02_0202 & mask)) >> 2 & mask;
    of(0xff_00ff) | of(0xff00)
}
