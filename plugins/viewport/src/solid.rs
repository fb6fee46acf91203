//! The 3D view: its cameras, and the shots that it asks the adapter for.

use std::sync::Arc;

use egui::{PointerButton, Response, Ui, Vec2};
use modeller_editor::Snapshot;
use modeller_editor::desk::Desk;
use modeller_geometry::{Aabb, DVec3, Plane};
use modeller_model::{Axis, Building, Id};
use modeller_render::Camera;
use rustc_hash::FxHashSet;

use crate::eye::Eye;
use crate::gpu::{Batch, Coat, Look, Model, Modeller, Screen, Shot};
use crate::orbit::{Orbit, Walker};
use crate::pointer::Pointer;
use crate::selection::Picked;
use crate::theme::Colours;
use crate::worker::{Same, Worker};

/// A walker's metres a second, and the pointer's points a second that turning is as fast as.
const PACE: f64 = 2.2;
const TURNING: f32 = 520.0;
/// The most elements that are washed in the selection's colour.
const MOST_TINTED: usize = 5_000;

/// All that the 3D picture shows.
#[derive(Clone, PartialEq)]
pub struct Setting {
    pub snapshot: Same<Snapshot>,
    pub cut: Option<Plane>,
    pub picks: Vec<Picked>,
    /// The height of the grid.
    pub floor: f64,
    pub colours: &'static Colours,
}

struct Built {
    model: Same<Model>,
    marks: Vec<Same<Batch>>,
    cut: Option<Plane>,
}

/// The door leaves that stand open round an eye.
struct Doors {
    made_for: (Same<Model>, DVec3),
    storeys: Vec<usize>,
    batches: Vec<Same<Batch>>,
}

pub struct Solid {
    pub orbit: Orbit,
    pub walker: Option<Walker>,
    /// What it was last fitted to. It goes on holding that while the pane changes, until it is moved.
    pub framed: Option<Aabb>,
    pub pointer: Pointer,
    pub eye: Option<Eye>,
    built: Worker<Setting, Built>,
    doors: Option<Doors>,
    /// When the camera was last moved by the wheel or a key.
    stirred: f64,
}

impl Solid {
    pub fn new(context: &egui::Context) -> Self {
        let (mut modeller, mut last) = (Modeller::default(), None::<(Setting, Same<Model>)>);
        let build = move |setting: Setting| {
            let kept = last.take().filter(|(old, _)| old.snapshot == setting.snapshot && old.cut == setting.cut);
            let model = kept.map_or_else(
                || Same::new(modeller.model(setting.snapshot.scene().clone(), setting.cut)),
                |(_, model)| model,
            );
            let built = Built { marks: marks(&setting, &model), model: model.clone(), cut: setting.cut };
            last = Some((setting, model));
            built
        };
        let (orbit, pointer, built) = (Orbit::default(), Pointer::default(), Worker::new(context, build));
        Self { orbit, walker: None, framed: None, pointer, eye: None, built, doors: None, stirred: f64::MIN }
    }

    pub fn is_busy(&self) -> bool {
        self.built.is_busy()
    }

    pub fn camera(&self) -> Camera {
        self.walker.map_or_else(|| self.orbit.camera(), Walker::camera)
    }

    pub fn turn(&mut self, by: Vec2) {
        match &mut self.walker {
            Some(walker) => *walker = walker.turned(by),
            None => (self.orbit, self.framed) = (self.orbit.turned(by), None),
        }
    }

    pub fn pan(&mut self, by: Vec2) {
        if let Some(eye) = self.eye.filter(|_| self.walker.is_none()) {
            (self.orbit, self.framed) = (self.orbit.panned(by, eye.grain(self.orbit.target)), None);
        }
    }

    /// Follows the other buttons, the wheel and, if `has_keys`, the arrows, and gives the eye that results.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, building: &Building, has_keys: bool) -> Eye {
        if let Some(bounds) = self.framed {
            self.orbit = self.orbit.fitting(bounds, response.rect.aspect_ratio().into());
        }
        if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            // With Shift they turn the view, which the first button cannot while a tool is in hand.
            match self.walker.is_some() || ui.input(|input| input.modifiers.shift) {
                true => self.turn(response.drag_delta()),
                false => self.pan(response.drag_delta()),
            }
        }
        let (now, seconds) = ui.input(|input| (input.time, input.stable_dt.min(0.15)));
        let before = self.camera();
        if let Some((at, factor)) = crate::pointer::zoom(ui, response) {
            let ray = Eye::through(before, response.rect).ray(at);
            match &mut self.walker {
                Some(walker) => *walker = walker.stepped(factor.ln() * 2.5, building),
                None => (self.orbit, self.framed) = (self.orbit.zoomed(ray.at(self.orbit.distance), factor), None),
            }
        }
        if let Some(walker) = self.walker.as_mut().filter(|_| has_keys) {
            let held = |desk| f32::from(u8::from(crate::input::is_held(ui, desk))) * seconds;
            let (ahead, aside) =
                (held(Desk::StepUp) - held(Desk::StepDown), held(Desk::StepRight) - held(Desk::StepLeft));
            *walker = walker.turned(Vec2::X * aside * TURNING);
            if ahead != 0.0 {
                *walker = walker.stepped(f64::from(ahead) * PACE, building);
            }
        }
        if self.camera() != before {
            self.stirred = now;
        }
        *self.eye.insert(Eye::through(self.camera(), response.rect))
    }

    /// Whether the camera has just moved and may again. It asks for the frame that finds it still.
    pub fn is_stirring(&self, ui: &Ui) -> bool {
        let is_stirring = ui.input(|input| input.time) - self.stirred < 0.2;
        if is_stirring {
            ui.request_repaint();
        }
        is_stirring
    }

    pub fn prepare(&mut self, setting: Setting) {
        self.built.ask(setting);
    }

    /// `passed` are the only doors that open as the camera nears them; with `None`, all do.
    pub fn shot(
        &mut self,
        camera: Camera,
        look: Look,
        passed: Option<&FxHashSet<Id>>,
        colours: &'static Colours,
    ) -> Option<Shot> {
        let Built { model, marks, cut, .. } = self.built.answer()?;
        let (extras, opened) = (marks.clone(), Vec::new());
        let mut shot = Shot {
            screen: Screen::Main,
            model: model.clone(),
            extras,
            opened,
            camera,
            look,
            cut: *cut,
            colours,
            is_passing: false,
        };
        if matches!(look, Look::Walk | Look::Film) {
            let kept = self.doors.take().filter(|doors| doors.made_for == (model.clone(), camera.eye));
            let doors = self.doors.insert(kept.unwrap_or_else(|| Doors::round(model, camera.eye, passed)));
            shot.extras.extend(doors.batches.iter().cloned());
            (shot.opened, shot.cut) = (doors.storeys.clone(), None);
        }
        Some(shot)
    }
}

impl Doors {
    fn round(model: &Same<Model>, eye: DVec3, passed: Option<&FxHashSet<Id>>) -> Self {
        let mut doors = Self { made_for: (model.clone(), eye), storeys: Vec::new(), batches: Vec::new() };
        for (storey, chunk) in model.scene.chunks.iter().enumerate() {
            let opens =
                |element: u32| passed.is_none_or(|passed| passed.contains(&chunk.elements[element as usize].id));
            let openness: Vec<f64> =
                chunk.leaves.iter().map(|leaf| if opens(leaf.element) { leaf.openness(eye) } else { 0.0 }).collect();
            if openness.iter().any(|&open| open > 0.0) {
                doors.storeys.push(storey);
                doors.batches.extend(Batch::of_leaves(chunk, &openness, model.origin).map(Same::new));
            }
        }
        doors
    }
}

/// The grid's lines and the selection's wash.
fn marks(setting: &Setting, model: &Model) -> Vec<Same<Batch>> {
    let (building, colours): (&Building, _) = (setting.snapshot.building(), setting.colours);
    let (mut guide, mut tint) = (Batch::new(Coat::Guide, model.origin), Batch::new(Coat::Tint, model.origin));
    let extent = crate::grid::extent(building, model.scene.built_bounds);
    for (axis, line) in
        Axis::BOTH.into_iter().flat_map(|axis| building.grid.lines(axis).iter().map(move |line| (axis, line)))
    {
        guide.add_line(crate::grid::in_space(axis, line.at, extent, setting.floor), colours.grid.gamma_multiply(0.7));
    }
    let selected: Vec<&Arc<_>> = Picked::elements(&setting.picks, &building.storeys);
    selected.iter().take(MOST_TINTED).for_each(|element| tint.add_tint(element, colours.accent));
    vec![Same::new(guide), Same::new(tint)]
}
