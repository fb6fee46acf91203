//! A film at a glance.

use rayon::prelude::*;

use crate::{Camera, Error, Image, Renderer, Size};

/// Pixels between pictures.
const GUTTER: u32 = 4;

/// The figures 0 to 9 and a colon: five rows of three dots each, from the top left.
const FIGURES: [u16; 11] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717, 0o02020];

/// Small pictures in rows of `columns`, each with its time in the film as minutes and seconds.
pub fn contact_sheet(renderer: &Renderer, shots: &[(Camera, f64)], columns: u32, cell: Size) -> Result<Image, Error> {
    let count = u32::try_from(shots.len()).unwrap_or(u32::MAX);
    let columns = columns.clamp(1, count.max(1));
    let side = |cells: u32, pixels: u32| cells.saturating_mul(pixels + GUTTER).saturating_sub(GUTTER);
    let size = Size::new(side(columns, cell.width()), side(count.div_ceil(columns), cell.height()))?;
    let pictures: Vec<Image> =
        shots.par_iter().map(|(camera, time)| stamped(renderer.draw(camera, cell), *time)).collect();
    let mut rgb = vec![u8::MAX; 3 * size.width() as usize * size.height() as usize];
    for (place, picture) in (0..).zip(&pictures) {
        let (left, top) = (place % columns * (cell.width() + GUTTER), place / columns * (cell.height() + GUTTER));
        for (y, line) in (top..).zip(picture.rgb.chunks(3 * cell.width() as usize)) {
            rgb[3 * (y * size.width() + left) as usize..][..line.len()].copy_from_slice(line);
        }
    }
    Ok(Image { size, rgb })
}

/// Writes a time, white on a dark label, in the bottom left corner.
fn stamped(mut picture: Image, seconds: f64) -> Image {
    let (width, height) = (picture.size.width() as usize, picture.size.height() as usize);
    let (text, dot) = (format!("{}:{:02}", seconds as u32 / 60, seconds as u32 % 60), (height / 90).max(1));
    let is_set = |column: usize, row: usize| {
        let figure = FIGURES[usize::from(text.as_bytes().get(column / 4)? - b'0')];
        Some(column % 4 < 3 && row < 5 && figure >> (14 - 3 * row - column % 4) & 1 == 1)
    };
    for (y, line) in picture.rgb.as_chunks_mut::<3>().0.chunks_mut(width).skip(height - 9 * dot).enumerate() {
        for (x, pixel) in line.iter_mut().take((4 * text.len() + 3) * dot).enumerate() {
            let dots = (x / dot).checked_sub(2).zip((y / dot).checked_sub(2));
            let is_lit = dots.and_then(|(column, row)| is_set(column, row)).unwrap_or(false);
            *pixel = pixel.map(|channel| if is_lit { u8::MAX } else { channel / 3 });
        }
    }
    picture
}
