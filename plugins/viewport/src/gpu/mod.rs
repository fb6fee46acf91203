//! The 3D picture. A [`Shot`] says what to show; the render world draws it into a texture when it
//! differs from the last one, and egui copies that texture to the screen.

mod batch;
mod pipelines;
mod plugin;
mod renderer;

pub use batch::{Batch, Coat, Model, Modeller};
pub use plugin::{ViewportPlugin, camera};

use modeller_geometry::Plane;
use modeller_render::Camera;

use crate::theme::Colours;
use crate::worker::Same;

/// Each has its own texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Screen {
    Main,
    Viewfinder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// A model on a table.
    Model,
    Xray,
    /// Standing in it, with land and sky.
    Walk,
    /// As a walk, with the services drawn over everything.
    Film,
}

#[derive(Clone, PartialEq)]
pub struct Shot {
    pub screen: Screen,
    pub model: Same<Model>,
    /// Drawn with the model: grid lines, the selection, and doors that stand open.
    pub extras: Vec<Same<Batch>>,
    /// The storeys whose doors are among the extras instead.
    pub opened: Vec<usize>,
    pub camera: Camera,
    pub look: Look,
    /// What lies on the side of its normal is left out.
    pub cut: Option<Plane>,
    pub colours: &'static Colours,
    /// Whether another is about to follow, so that a software adapter may skip the smoothing.
    pub is_passing: bool,
}

impl Shot {
    pub fn paint(self, painter: &egui::Painter, rect: egui::Rect) {
        painter.add(bevy_egui::render::EguiBevyPaintCallback::new_paint_callback(rect, self));
    }
}
