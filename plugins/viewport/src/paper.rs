//! A drawing made ready for the screen.

use std::sync::Arc;

use egui::epaint::{TessellationOptions, Tessellator};
use egui::{Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke};
use modeller_draw::{Colour, Drawing, Figure, Font, Layer, Pen, Text};
use modeller_geometry::{DVec2, Rect};

use crate::eye::Lens;
use crate::theme::{Colours, strong};

/// Points on the screen for a millimetre of paper. The drawing's scale is chosen to keep near it.
pub const MILLIMETRE: f64 = 4.0;

enum Ink {
    Fill(Vec<[DVec2; 3]>, Colour),
    Lines(Vec<Vec<DVec2>>, Pen),
}

pub struct Paper {
    inks: Vec<(Rect, Ink)>,
    texts: Vec<Text>,
    scale: f64,
}

impl Paper {
    /// Leaves out the grid and its dimensions, which the view draws as controls, and a plan's cross-references.
    pub fn new(drawing: Drawing, is_plan: bool) -> Self {
        let mut paper = Self { inks: Vec::new(), texts: Vec::new(), scale: drawing.scale };
        let is_shown = |item: &modeller_draw::Item| match item.layer {
            Layer::Grid | Layer::GridLabel | Layer::Dimension | Layer::Tag => false,
            Layer::Symbol | Layer::Datum => !is_plan,
            // Each cut piece has its own fill, and on a screen no seam shows between them.
            Layer::Poche => !matches!(item.figure, Figure::Fill(..)),
            _ => true,
        };
        for item in drawing.items.into_iter().filter(is_shown) {
            let bounds = item.figure.bounds();
            match item.figure {
                Figure::Lines(paths, pen) => paper.inks.push((bounds, Ink::Lines(paths, pen))),
                Figure::Fill(region, colour) => {
                    let triangles = region.polygons.iter().flat_map(|polygon| polygon.triangles());
                    paper.inks.push((bounds, Ink::Fill(triangles.collect(), colour)));
                }
                Figure::Text(text) => paper.texts.push(text),
            }
        }
        paper
    }

    /// Everything but the lettering, as it falls in `rect`.
    pub fn mesh(&self, lens: Lens, rect: egui::Rect, density: f32, colours: &Colours) -> Arc<Mesh> {
        let view = in_view(lens, rect);
        let millimetre = (lens.zoom * self.scale / 1000.0).clamp(MILLIMETRE * 0.7, MILLIMETRE * 1.3) as f32;
        let mut tessellator = Tessellator::new(density, TessellationOptions::default(), [1, 1], Vec::new());
        let mut mesh = Mesh::default();
        let shows = |bounds: Rect| bounds.meets(view) && bounds.size().max_element() * lens.zoom > 1.5;
        for (_, ink) in self.inks.iter().filter(|(bounds, _)| shows(*bounds)) {
            match ink {
                Ink::Fill(triangles, colour) => {
                    let colour = themed(*colour, colours);
                    for &corner in triangles.iter().filter(|corners| Rect::of(**corners).meets(view)).flatten() {
                        mesh.indices.push(mesh.vertices.len() as u32);
                        mesh.colored_vertex(lens.screen(rect, corner), colour);
                    }
                }
                Ink::Lines(paths, pen) => {
                    let stroke =
                        Stroke::new((pen.width as f32 * millimetre * 0.8).max(0.55), themed(pen.colour, colours));
                    for path in paths.iter().filter(|path| shows(Rect::of(path.iter().copied()))) {
                        let points: Vec<Pos2> = path.iter().map(|&point| lens.screen(rect, point)).collect();
                        stroked(points, *pen, stroke, millimetre)
                            .into_iter()
                            .for_each(|shape| tessellator.tessellate_shape(shape, &mut mesh));
                    }
                }
            }
        }
        Arc::new(mesh)
    }

    pub fn letter(&self, painter: &Painter, lens: Lens, rect: egui::Rect, colours: &Colours) {
        let view = in_view(lens, rect);
        for text in self
            .texts
            .iter()
            .filter(|text| text.size * lens.zoom > 5.0 && view.grown(text.size * 20.0).contains(text.at))
        {
            // Few sizes, so that zooming does not fill the font atlas.
            let size = ((text.size * lens.zoom * 0.94).min(18.0) * 2.0).round() as f32 / 2.0;
            let font = if text.font == Font::Bold { strong(size) } else { FontId::proportional(size) };
            let galley = painter.layout_no_wrap(text.words.clone(), font, themed(text.colour, colours));
            let middle = text.at + text.along * text.width() / 2.0 + text.along.perp() * text.size * 0.36;
            painter.add(crate::canvas::centred(galley, lens.screen(rect, middle), -text.along.to_angle() as f32));
        }
    }
}

fn in_view(lens: Lens, rect: egui::Rect) -> Rect {
    Rect::of([lens.point(rect, rect.min), lens.point(rect, rect.max)])
}

fn stroked(mut points: Vec<Pos2>, pen: Pen, stroke: Stroke, millimetre: f32) -> Vec<Shape> {
    /// Points. A longer line is mostly out of view, and its dashes would cost a frame.
    const LONGEST_DASHED: f32 = 20_000.0;
    let lengths = |first: usize| {
        pen.dash.pattern().iter().skip(first).step_by(2).map(|&mm| mm as f32 * millimetre).collect::<Vec<_>>()
    };
    if !pen.dash.pattern().is_empty() && egui::Rect::from_points(&points).size().max_elem() < LONGEST_DASHED {
        return Shape::dashed_line_with_offset(&points, stroke, &lengths(0), &lengths(1), 0.0);
    }
    let is_closed = points.len() > 3 && points.first() == points.last();
    points.truncate(points.len() - usize::from(is_closed));
    vec![if is_closed { Shape::closed_line(points, stroke) } else { Shape::line(points, stroke) }]
}

/// White becomes the theme's paper and black its ink; a colour keeps its hue.
fn themed(Colour([red, green, blue, opacity]): Colour, colours: &Colours) -> Color32 {
    if colours.paper == Color32::WHITE {
        return Color32::from_rgba_unmultiplied(red, green, blue, opacity);
    }
    let grey = 0.3 * f32::from(red) + 0.59 * f32::from(green) + 0.11 * f32::from(blue);
    // A shadow stays a shadow.
    let base = if opacity < u8::MAX {
        Color32::BLACK
    } else {
        colours.ink.lerp_to_gamma(colours.paper, (grey / 255.0).powf(0.8))
    };
    let tinted = |base: u8, own: u8| (f32::from(base) + (f32::from(own) - grey) * 0.7) as u8;
    Color32::from_rgba_unmultiplied(tinted(base.r(), red), tinted(base.g(), green), tinted(base.b(), blue), opacity)
}
