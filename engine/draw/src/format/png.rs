use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use modeller_geometry::{DVec2, dvec2};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

use super::Page;
use crate::{Colour, Drawing, Figure, Text};

/// Pixels on a side.
const LARGEST: f64 = 12_000.0;

impl Drawing {
    /// Its bounds on white, `width` pixels wide unless that would pass 12,000 pixels either way.
    pub fn png(&self, width: u32) -> Vec<u8> {
        let page = Page::of(self);
        let zoom = (f64::from(width) / page.size.x).min(LARGEST / page.size.max_element());
        let [width, height] = (page.size * zoom).round().max(DVec2::ONE).as_uvec2().to_array();
        let mut pixmap = Pixmap::new(width, height).expect("the size is between 1 and the largest");
        pixmap.fill(Color::WHITE);
        for item in &self.items {
            paint(&mut pixmap, &item.figure, page, Transform::from_scale(zoom as f32, zoom as f32));
        }
        let mut pixels = pixmap.take();
        let count = pixels.len() / 4;
        (0..count).for_each(|i| pixels.copy_within(4 * i..4 * i + 3, 3 * i));
        let mut png = Vec::new();
        PngEncoder::new_with_quality(&mut png, CompressionType::Level(2), FilterType::Up)
            .write_image(&pixels[..3 * count], width, height, ExtendedColorType::Rgb8)
            .expect("the pixels match the size");
        png
    }
}

fn paint(pixmap: &mut Pixmap, figure: &Figure, page: Page, zoom: Transform) {
    let mut builder = PathBuilder::new();
    for (points, is_closed) in figure.paths() {
        for (i, [x, y]) in points.iter().map(|&point| page.single(point)).enumerate() {
            if i == 0 { builder.move_to(x, y) } else { builder.line_to(x, y) }
        }
        if is_closed {
            builder.close();
        }
    }
    if let Figure::Text(text) = figure {
        Letters { builder: &mut builder, page, text, advance: 0.0 }.write();
    }
    let Some(path) = builder.finish() else { return };
    let ink = |Colour([red, green, blue, opacity]): Colour| {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, opacity);
        paint
    };
    match figure {
        Figure::Fill(_, colour) | Figure::Text(Text { colour, .. }) => {
            pixmap.fill_path(&path, &ink(*colour), FillRule::Winding, zoom, None);
        }
        Figure::Lines(_, pen) => {
            let dash = StrokeDash::new(pen.dash.pattern().iter().map(|&length| length as f32).collect(), 0.0);
            let stroke = Stroke {
                width: pen.width as f32,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                dash,
                ..Stroke::default()
            };
            pixmap.stroke_path(&path, &ink(pen.colour), &stroke, zoom, None);
        }
    }
}

/// Adds the outlines of a text's letters to a path.
struct Letters<'a> {
    builder: &'a mut PathBuilder,
    page: Page,
    text: &'a Text,
    /// Ems from the start of the text to the letter in hand.
    advance: f64,
}

impl Letters<'_> {
    fn write(mut self) {
        let Text { words, font, .. } = self.text;
        for (glyph, advance) in words.chars().map(|letter| font.glyph(letter)) {
            font.face().outline_glyph(glyph, &mut self);
            self.advance += advance;
        }
    }

    fn place(&self, x: f32, y: f32) -> [f32; 2] {
        let ems = dvec2(x.into(), y.into()) / f64::from(self.text.font.face().units_per_em()) + DVec2::X * self.advance;
        self.page.single(self.text.at + self.text.along.rotate(ems * self.text.size))
    }
}

impl ttf_parser::OutlineBuilder for Letters<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        let [x, y] = self.place(x, y);
        self.builder.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let [x, y] = self.place(x, y);
        self.builder.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let ([x1, y1], [x, y]) = (self.place(x1, y1), self.place(x, y));
        self.builder.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let ([x1, y1], [x2, y2], [x, y]) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.builder.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.builder.close();
    }
}
