//! Model space at full size, in millimetres or inches, with the sheet's frame scaled up round it.
//!
//! It is written here because the `dxf` crate repeats each block's handle, gives tables none and has
//! no hatches.

mod setup;
mod tags;

use std::collections::BTreeSet;

use modeller_geometry::{DVec2, Degrees, Polygon};
use modeller_model::Units;

use self::tags::{Handle, Tags};
use crate::text::CAP_HEIGHT;
use crate::{Colour, Dash, Dimension, Drawing, Figure, Item, Layer, Pen};

/// The weights that CAD programs accept, in hundredths of a millimetre.
const WEIGHTS: [u8; 10] = [9, 13, 18, 25, 30, 35, 50, 60, 70, 100];

pub(super) fn write(drawing: &Drawing) -> Vec<u8> {
    let mut tags = Tags::new(if drawing.units == Units::Imperial { 1.0 / 0.0254 } else { 1000.0 });
    let plot_style = tags.handle();
    // Each dimension has a block that shows it as the sheet does.
    let spaces = ["*Model_Space", "*Paper_Space"].map(|name| (name.to_owned(), None));
    let pictures = drawing.dimensions.iter().zip(1..).map(|(dimension, n)| (format!("*D{n}"), Some(dimension)));
    let blocks: Vec<(String, Option<&Dimension>)> = spaces.into_iter().chain(pictures).collect();
    let mut handles = Vec::new();
    tags.section("CLASSES", setup::classes);
    tags.section("TABLES", |tags| {
        setup::tables(tags, drawing, plot_style);
        let rows: Vec<_> = blocks.iter().map(|block| (block.0.as_str(), ())).collect();
        handles = tags.table(("BLOCK_RECORD", "Block"), &rows, |_, ()| {});
    });
    tags.section("BLOCKS", |tags| {
        for ((name, dimension), &block) in blocks.iter().zip(&handles) {
            tags.entity("BLOCK", block, "0")
                .tag(100, "AcDbBlockBegin")
                .tag(2, name)
                .tag(70, u8::from(dimension.is_some()));
            tags.point(10, DVec2::ZERO).tag(3, name).tag(1, "");
            dimension.iter().flat_map(|dimension| &dimension.items).for_each(|&i| item(tags, block, &drawing.items[i]));
            tags.entity("ENDBLK", block, "0").tag(100, "AcDbBlockEnd");
        }
    });
    tags.section("ENTITIES", |tags| {
        let in_blocks: BTreeSet<usize> =
            drawing.dimensions.iter().flat_map(|dimension| dimension.items.iter().copied()).collect();
        for i in (0..drawing.items.len()).filter(|i| !in_blocks.contains(i)) {
            item(tags, handles[0], &drawing.items[i]);
        }
        for (name, measure) in blocks.iter().filter_map(|(name, dimension)| Some((name, (*dimension)?))) {
            dimension(tags.entity("DIMENSION", handles[0], Layer::Dimension.name()), name, measure, drawing);
        }
    });
    tags.section("OBJECTS", |tags| setup::objects(tags, plot_style));
    let body = std::mem::take(&mut tags.tag(0, "EOF").text);
    tags.section("HEADER", |tags| setup::header(tags, drawing));
    (tags.text + &body).into_bytes()
}

/// Tints and shadows are left out, since in CAD they would only cover the lines.
fn item(tags: &mut Tags, block: Handle, Item { figure, layer, .. }: &Item) {
    let name = layer.name();
    let mut outline = |pen: Pen| {
        for (points, is_closed) in figure.paths() {
            polyline(tags.entity("LWPOLYLINE", block, name), points, is_closed, pen);
        }
    };
    match figure {
        Figure::Lines(_, pen) => outline(*pen),
        Figure::Fill(..) if *layer == Layer::Room => outline(Pen::FINE),
        Figure::Fill(region, colour) if *layer == Layer::Poche || *colour == Colour::INK => {
            region.polygons.iter().for_each(|polygon| hatch(tags.entity("HATCH", block, name), polygon));
        }
        Figure::Fill(..) => {}
        Figure::Text(text) => {
            tags.entity("TEXT", block, name).tag(100, "AcDbText").point(10, text.at).length(40, text.size * CAP_HEIGHT);
            tags.tag(1, plain(&text.words)).tag(50, degrees(text.along)).tag(7, setup::text_style(text.font));
            tags.tag(100, "AcDbText");
        }
    }
}

fn polyline(tags: &mut Tags, points: &[DVec2], is_closed: bool, pen: Pen) {
    if pen.dash != Dash::Solid {
        tags.tag(6, setup::line_type(pen.dash));
    }
    tags.tag(370, WEIGHTS.into_iter().find(|&weight| f64::from(weight) >= (pen.width * 100.0).round()).unwrap_or(100));
    tags.tag(100, "AcDbPolyline").tag(90, points.len()).tag(70, u8::from(is_closed));
    points.iter().fold(tags, |tags, &point| tags.flat(10, point));
}

fn hatch(tags: &mut Tags, polygon: &Polygon) {
    tags.tag(100, "AcDbHatch").point(10, DVec2::ZERO).numbers(&[(210, 0.0), (220, 0.0), (230, 1.0)]);
    tags.tag(2, "SOLID").tag(70, 1).tag(71, 0).tag(91, 1 + polygon.holes.len());
    for (i, ring) in polygon.rings().enumerate() {
        // A closed polyline with no arcs, of which the first is the outer one.
        tags.tag(92, if i == 0 { 3 } else { 2 }).tag(72, 0).tag(73, 1).tag(93, ring.len());
        ring.iter().fold(&mut *tags, |tags, &point| tags.flat(10, point)).tag(97, 0);
    }
    tags.tag(75, 0).tag(76, 1).tag(98, 0);
}

/// One that CAD can edit: rotated, and the only user of its block.
fn dimension(tags: &mut Tags, block: &str, dimension: &Dimension, drawing: &Drawing) {
    let Dimension { measured, line, items } = dimension;
    let figures = items.iter().map(|&i| &drawing.items[i].figure).find(|figure| matches!(figure, Figure::Text(_)));
    tags.tag(100, "AcDbDimension").tag(2, block).point(10, line.to);
    tags.point(11, figures.map_or(line.middle(), |figures| figures.bounds().centre()));
    tags.tag(70, 32).tag(71, 5).tag(1, "<>").tag(3, setup::DIMENSION_STYLE);
    tags.tag(100, "AcDbAlignedDimension").point(13, measured[0]).point(14, measured[1]);
    tags.tag(50, degrees(line.direction())).tag(100, "AcDbRotatedDimension");
}

fn degrees(direction: DVec2) -> f64 {
    modeller_model::rounded(Degrees::of(direction).0)
}

/// In DXF text `^`, `%%` and `\U+` start control codes. Each sign is written as its own code instead.
fn plain(words: &str) -> String {
    let words = words.replace('^', "^ ").replace("\\U+", "\\U+005CU+").replace("\\M+", "\\U+005CM+");
    if words.contains("%%") { words.replace('%', "%%%") } else { words }
}
