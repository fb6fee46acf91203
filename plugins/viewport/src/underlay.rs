//! An image under the plan, to trace over. It is no part of the building, and is not saved.

use egui::{Color32, ColorImage, Context, Rect, TextureHandle, TextureOptions, pos2};
use modeller_geometry::{DVec2, Segment, dvec2};

use crate::canvas::Canvas;

pub struct Underlay {
    texture: TextureHandle,
    /// Its south-west corner, and its size in metres.
    corner: DVec2,
    size: DVec2,
}

impl Underlay {
    /// As large as fits in `room`.
    pub fn new(context: &Context, image: ColorImage, room: modeller_geometry::Rect) -> Self {
        let pixels = dvec2(image.width() as f64, image.height() as f64);
        let size = pixels * (room.size() / pixels).min_element();
        Self {
            texture: context.load_texture("underlay", image, TextureOptions::LINEAR),
            corner: room.centre() - size / 2.0,
            size,
        }
    }

    /// Scales it about the start of `known`, so that this comes to be `metres` long.
    pub fn scale(&mut self, known: Segment, metres: f64) {
        let factor = metres / known.length();
        (self.corner, self.size) = (known.from + (self.corner - known.from) * factor, self.size * factor);
    }

    pub fn shift(&mut self, by: DVec2) {
        self.corner += by;
    }

    /// Faintly, over the drawing, whose floors would hide it.
    pub fn paint(&self, canvas: &Canvas) {
        if let (Some(low), Some(high)) = (canvas.screen(self.corner), canvas.screen(self.corner + self.size)) {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            canvas.painter.image(
                self.texture.id(),
                Rect::from_two_pos(low, high),
                whole,
                Color32::from_white_alpha(120),
            );
        }
    }
}
