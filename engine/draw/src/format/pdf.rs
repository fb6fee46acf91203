use krilla::Document;
use krilla::color::rgb;
use krilla::destination::XyzDestination;
use krilla::geom::{PathBuilder, Point, Transform};
use krilla::num::NormalizedF32;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LineCap, LineJoin, Paint, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{GlyphId, KrillaGlyph};

use super::Page;
use crate::{Colour, Dash, Error, Figure, Font, Sheet, Text};

const POINTS_A_MILLIMETRE: f32 = 72.0 / 25.4;

/// A page and a bookmark for each sheet, with the letters that are used embedded.
pub(super) fn write(sheets: &[Sheet]) -> Result<Vec<u8>, Error> {
    let fonts = [Font::Regular, Font::Bold]
        .map(|font| krilla::text::Font::new(font.bytes().into(), 0).expect("the built-in font is valid"));
    let (mut document, mut outline) = (Document::new(), Outline::new());
    for (index, sheet) in sheets.iter().enumerate() {
        let page = Page::of(&sheet.drawing);
        let size = page.size.as_vec2() * POINTS_A_MILLIMETRE;
        let settings = PageSettings::from_wh(size.x, size.y)
            .ok_or_else(|| Error::Format(format!("`{}` has no size", sheet.name)))?;
        let mut leaf = document.start_page_with(settings);
        let mut surface = leaf.surface();
        surface.push_transform(&Transform::from_scale(POINTS_A_MILLIMETRE, POINTS_A_MILLIMETRE));
        for item in &sheet.drawing.items {
            match &item.figure {
                Figure::Text(text) => letter(&mut surface, text, page, &fonts[text.font as usize]),
                figure => paint(&mut surface, figure, page),
            }
        }
        surface.pop();
        surface.finish();
        leaf.finish();
        let top = XyzDestination::new(index, Point::from_xy(0.0, 0.0));
        outline.push_child(OutlineNode::new(format!("{} {}", sheet.number, sheet.title), top));
    }
    document.set_outline(outline);
    document.finish().map_err(|error| Error::Format(format!("{error:?}")))
}

fn ink(Colour([red, green, blue, opacity]): Colour) -> (Paint, NormalizedF32) {
    (
        rgb::Color::new(red, green, blue).into(),
        NormalizedF32::new(f32::from(opacity) / 255.0).unwrap_or(NormalizedF32::ONE),
    )
}

fn fill_with(surface: &mut Surface, colour: Colour) {
    let (paint, opacity) = ink(colour);
    surface.set_stroke(None);
    surface.set_fill(Some(Fill { paint, opacity, rule: FillRule::NonZero }));
}

fn paint(surface: &mut Surface, figure: &Figure, page: Page) {
    let mut builder = PathBuilder::new();
    for (points, is_closed) in figure.paths() {
        for (i, [x, y]) in points.iter().map(|&point| page.single(point)).enumerate() {
            if i == 0 { builder.move_to(x, y) } else { builder.line_to(x, y) }
        }
        if is_closed {
            builder.close();
        }
    }
    let Some(path) = builder.finish() else { return };
    match figure {
        Figure::Fill(_, colour) | Figure::Text(Text { colour, .. }) => fill_with(surface, *colour),
        Figure::Lines(_, pen) => {
            let ((paint, opacity), array) =
                (ink(pen.colour), pen.dash.pattern().iter().map(|&length| length as f32).collect());
            let dash = (pen.dash != Dash::Solid).then_some(StrokeDash { array, offset: 0.0 });
            let (width, line_cap, line_join) = (pen.width as f32, LineCap::Round, LineJoin::Round);
            surface.set_fill(None);
            surface.set_stroke(Some(Stroke { paint, opacity, width, line_cap, line_join, dash, ..Stroke::default() }));
        }
    }
    surface.draw_path(&path);
}

/// The letters are spaced as they were measured, and each keeps its text for searching.
fn letter(surface: &mut Surface, text: &Text, page: Page, font: &krilla::text::Font) {
    let mut glyphs = Vec::new();
    for (start, letter) in text.words.char_indices() {
        let (id, advance) = text.font.glyph(letter);
        // Letters that the font lacks share one box. A second glyph makes the library record the letter itself.
        let blank = (!text.font.has(letter)).then(|| (text.font.glyph(' ').0, 0.0));
        glyphs.extend([(id, advance)].into_iter().chain(blank).map(|(id, advance)| {
            let letters = start..start + letter.len_utf8();
            KrillaGlyph::new(GlyphId::new(id.0.into()), advance as f32, 0.0, 0.0, 0.0, letters, None)
        }));
    }
    let ([x, y], along) = (page.single(text.at), text.along.as_vec2());
    fill_with(surface, text.colour);
    surface.push_transform(&Transform::from_row(along.x, -along.y, along.y, along.x, x, y));
    surface.draw_glyphs(
        Point::from_xy(0.0, 0.0),
        &glyphs,
        font.clone(),
        &text.words,
        (text.size * page.per_metre) as f32,
        false,
    );
    surface.pop();
}
