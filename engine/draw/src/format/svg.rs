use std::fmt::{self, Write};

use modeller_geometry::Degrees;
use quick_xml::escape::escape;

use super::Page;
use crate::{Colour, Dash, Drawing, Figure, Font, Item, Text};

impl Drawing {
    /// At its size on paper. What an element draws has its id in `data-id`, and each run of items
    /// is grouped under its layer's name as `class`.
    pub fn svg(&self, title: &str) -> String {
        let mut svg = String::new();
        write(&mut svg, self, title).expect("writing to a string cannot fail");
        svg
    }
}

fn write(svg: &mut String, drawing: &Drawing, title: &str) -> fmt::Result {
    let page = Page::of(drawing);
    let [width, height] = page.size.to_array().map(Figures);
    writeln!(svg, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}""#
    )?;
    write!(svg, r#" fill="none" stroke-linecap="round" stroke-linejoin="round" xml:space="preserve""#)?;
    writeln!(svg, r#" font-family="'DejaVu Sans Condensed', Arial, Helvetica, sans-serif">"#)?;
    writeln!(svg, "<title>{}</title>", escape(&Text::new(title, 1.0).words))?;
    writeln!(svg, r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)?;
    for run in drawing.items.chunk_by(|a, b| a.layer == b.layer) {
        writeln!(svg, r#"<g class="{}">"#, run[0].layer.name())?;
        run.iter().try_for_each(|item| write_item(svg, item, page))?;
        writeln!(svg, "</g>")?;
    }
    writeln!(svg, "</svg>")
}

fn write_item(svg: &mut String, item: &Item, page: Page) -> fmt::Result {
    svg.push_str(if let Figure::Text(_) = item.figure { "<text" } else { "<path" });
    if let Some(id) = &item.element {
        write!(svg, r#" data-id="{}""#, escape(&Text::new(id, 1.0).words))?;
    }
    match &item.figure {
        Figure::Text(text) => return write_text(svg, text, page),
        Figure::Fill(_, colour) => paint(svg, "fill", *colour)?,
        Figure::Lines(_, pen) => {
            paint(svg, "stroke", pen.colour)?;
            write!(svg, r#" stroke-width="{}""#, Figures(pen.width))?;
            if pen.dash != Dash::Solid {
                let lengths: Vec<String> = pen.dash.pattern().iter().map(f64::to_string).collect();
                write!(svg, r#" stroke-dasharray="{}""#, lengths.join(" "))?;
            }
        }
    }
    svg.push_str(" d=\"");
    for (points, is_closed) in item.figure.paths() {
        for (i, point) in points.iter().map(|&point| page.point(point)).enumerate() {
            svg.push(if i == 0 { 'M' } else { ' ' });
            Figures(point.x).write(svg)?;
            svg.push(' ');
            Figures(point.y).write(svg)?;
        }
        svg.extend(is_closed.then_some('Z'));
    }
    writeln!(svg, "\"/>")
}

/// Its length is fixed, so that a viewer with another font still keeps it in its place.
fn write_text(svg: &mut String, text: &Text, page: Page) -> fmt::Result {
    let [x, y] = page.point(text.at).to_array().map(Figures);
    let [size, length] = [text.size, text.width()].map(|metres| Figures(metres * page.per_metre));
    write!(svg, r#" x="{x}" y="{y}" font-size="{size}" textLength="{length}" lengthAdjust="spacingAndGlyphs""#)?;
    paint(svg, "fill", text.colour)?;
    if text.font == Font::Bold {
        svg.push_str(r#" font-weight="bold""#);
    }
    if text.along.x < 1.0 - 1e-9 {
        write!(svg, r#" transform="rotate({} {x} {y})""#, Figures(-Degrees::of(text.along).0))?;
    }
    writeln!(svg, ">{}</text>", escape(&text.words))
}

fn paint(svg: &mut String, what: &str, Colour([red, green, blue, opacity]): Colour) -> fmt::Result {
    write!(svg, r##" {what}="#{:06x}""##, u32::from_be_bytes([0, red, green, blue]))?;
    if opacity < u8::MAX {
        write!(svg, r#" {what}-opacity="{}""#, Figures(f64::from(opacity) / 255.0))?;
    }
    Ok(())
}

/// A number to two places at most. Most of a file is these, and float formatting is several times slower.
#[derive(Clone, Copy)]
struct Figures(f64);

impl Figures {
    fn write(self, out: &mut impl Write) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as i64;
        if hundredths < 0 {
            out.write_char('-')?;
        }
        let (whole, part) = (hundredths.unsigned_abs() / 100, (hundredths.unsigned_abs() % 100) as u8);
        write!(out, "{whole}")?;
        let places = [b'.', b'0' + part / 10, b'0' + part % 10];
        let count = if part == 0 { 0 } else { 2 + usize::from(part % 10 != 0) };
        places[..count].iter().try_for_each(|&digit| out.write_char(digit.into()))
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f)
    }
}
