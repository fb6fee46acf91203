//! Pictures as they travel to a model.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Rgb, RgbImage};

/// Pixels on a photograph's longer side. Services scale larger ones down themselves.
const LONGEST_SIDE: u32 = 1568;
const JPEG_QUALITY: u8 = 85;

/// A labelled picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Image {
    pub name: String,
    /// A `data:` URL.
    pub url: String,
}

impl Image {
    /// A line drawing, which goes as it is.
    pub fn sheet(name: &str, png: &[u8]) -> Self {
        Self::encoded(name, "png", png)
    }

    /// A PNG or JPEG in continuous tones: upright, on white, small enough, and without its metadata.
    pub fn photograph(name: &str, bytes: &[u8]) -> ImageResult<Self> {
        let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
        image::Limits::default().reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut picture = DynamicImage::from_decoder(decoder)?;
        if picture.width().max(picture.height()) > LONGEST_SIDE {
            picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
        }
        picture.apply_orientation(orientation);
        let mut jpeg = Vec::new();
        on_white(picture).write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY))?;
        Ok(Self::encoded(name, "jpeg", &jpeg))
    }

    fn encoded(name: &str, format: &str, bytes: &[u8]) -> Self {
        Self { name: name.to_owned(), url: format!("data:image/{format};base64,{}", STANDARD.encode(bytes)) }
    }
}

/// A sketch with a clear background would otherwise be black on black.
fn on_white(picture: DynamicImage) -> RgbImage {
    if !picture.color().has_alpha() {
        return picture.into_rgb8();
    }
    let picture = picture.into_rgba8();
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|channel| (255 - (255 - channel) * alpha / 255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use image::{ImageFormat, RgbaImage};

    use super::*;

    #[test]
    fn a_large_clear_sketch_is_sent_smaller_and_on_white() {
        let mut png = Cursor::new(Vec::new());
        RgbaImage::new(2 * LONGEST_SIDE, 16).write_to(&mut png, ImageFormat::Png).unwrap();
        let url = Image::photograph("sketch", png.get_ref()).unwrap().url;
        let jpeg = STANDARD.decode(url.strip_prefix("data:image/jpeg;base64,").unwrap()).unwrap();
        let sent = image::load_from_memory(&jpeg).unwrap().into_rgb8();
        assert_eq!(sent.dimensions(), (LONGEST_SIDE, 8));
        assert!(sent.iter().all(|&channel| channel > 250));
    }
}
