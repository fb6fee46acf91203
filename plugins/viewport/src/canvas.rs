//! Draws over a view, in the building's own coordinates.

use egui::epaint::TextShape;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use modeller_geometry::{DVec2, DVec3, Region, Segment};
use modeller_language::format_length;
use modeller_model::Units;

use crate::eye::Eye;
use crate::theme::{Colours, measures, strong};

pub struct Canvas {
    pub painter: Painter,
    pub eye: Eye,
    pub colours: &'static Colours,
    /// The height that points in plan are drawn at.
    pub floor: f64,
    pub units: Units,
}

impl Canvas {
    pub fn screen(&self, point: DVec2) -> Option<Pos2> {
        self.eye.screen(point.extend(self.floor))
    }

    pub fn line(&self, ends: [DVec3; 2], stroke: Stroke) {
        if let Some(ends) = self.eye.segment(ends) {
            self.painter.line_segment(ends, stroke);
        }
    }

    pub fn edge(&self, edge: Segment, stroke: Stroke) {
        self.line([edge.from, edge.to].map(|end| end.extend(self.floor)), stroke);
    }

    pub fn fill(&self, region: &Region, colour: Color32) {
        let mut mesh = egui::Mesh::default();
        for corners in region.polygons.iter().flat_map(|polygon| polygon.triangles()) {
            if let [Some(a), Some(b), Some(c)] = corners.map(|corner| self.screen(corner)) {
                let first = mesh.vertices.len() as u32;
                [a, b, c].into_iter().for_each(|corner| mesh.colored_vertex(corner, colour));
                mesh.add_triangle(first, first + 1, first + 2);
            }
        }
        self.painter.add(mesh);
    }

    pub fn arrow(&self, ends: [DVec3; 2], stroke: Stroke) {
        let Some([from, tip]) = self.eye.segment(ends) else { return };
        let back = (from - tip).normalized() * (5.0 + 2.0 * stroke.width);
        self.painter.line_segment([from, tip + back / 2.0], stroke);
        let head = vec![tip, tip + back - back.rot90() * 0.45, tip + back + back.rot90() * 0.45];
        self.painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
    }

    pub fn handle(&self, at: Pos2, colour: Color32) {
        self.painter.circle(at, 4.0, self.colours.raised, Stroke::new(1.5, colour));
    }

    /// Words on a tablet, kept inside the view.
    pub fn label(&self, at: Pos2, anchor: Align2, words: &str, fill: Color32) -> Rect {
        let galley = self.painter.layout(
            words.into(),
            strong(measures().small),
            self.colours.on_accent,
            self.eye.rect.width().min(560.0) - 26.0,
        );
        let wanted = anchor.anchor_size(at, galley.size() + vec2(10.0, 4.0));
        let room = self.eye.rect.shrink(4.0);
        let rect = Rect::from_min_size(wanted.min.min(room.max - wanted.size()).max(room.min), wanted.size());
        self.painter.rect(rect, 4, fill, Stroke::NONE, StrokeKind::Inside);
        self.painter.galley(rect.min + vec2(5.0, 2.0), galley, fill);
        rect
    }

    /// Centred, and turned clockwise by `angle` radians.
    pub fn lettering(&self, at: Pos2, angle: f32, words: &str, font: FontId, colour: Color32) {
        self.painter.add(centred(self.painter.layout_no_wrap(words.into(), font, colour), at, angle));
    }

    /// A length, drawn beside the line that it measures.
    pub fn dimension(&self, measured: Segment, colour: Color32) {
        let ends = self.eye.segment([measured.from, measured.to].map(|end| end.extend(self.floor)));
        let Some([from, to]) = ends.filter(|_| measured.length() > 1e-4) else { return };
        let (aside, stroke) = ((to - from).normalized().rot90(), Stroke::new(1.0, colour));
        self.painter.line_segment([from + aside * 18.0, to + aside * 18.0], stroke);
        for end in [from, to] {
            self.painter.line_segment([end + aside * 7.0, end + aside * 23.0], stroke);
        }
        self.label(
            from.lerp(to, 0.5) + aside * 18.0,
            Align2::CENTER_CENTER,
            &format_length(measured.length(), self.units),
            colour,
        );
    }
}

/// Lettering with its middle at `at`, turned clockwise by `angle` radians.
pub fn centred(galley: std::sync::Arc<egui::Galley>, at: Pos2, angle: f32) -> TextShape {
    let corner = at - egui::emath::Rot2::from_angle(angle) * (galley.size() / 2.0);
    TextShape::new(corner, galley, Color32::PLACEHOLDER).with_angle(angle)
}
