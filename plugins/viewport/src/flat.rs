//! The 2D view: a plan, an elevation or a section, redrawn as the building changes.

use std::sync::Arc;

use egui::{Mesh, PointerButton, Response, Shape, Stroke, Ui};
use modeller_draw::{Options, Side, View, draw};
use modeller_editor::Snapshot;
use modeller_geometry::{Aabb, DVec3, Plane, Rect, Region, dvec2};
use modeller_model::{Building, Id, Kind, Section, Storey};

use crate::canvas::Canvas;
use crate::eye::{Eye, Lens, Projection};
use crate::paper::{MILLIMETRE, Paper};
use crate::pointer::Pointer;
use crate::theme::Colours;
use crate::worker::{Same, Worker};

/// What the 2D view draws.
#[derive(Clone, Debug, PartialEq)]
pub enum Sheet {
    Plan,
    Elevation(Side),
    Section(Id),
}

impl Sheet {
    pub const SIDES: [Side; 4] = [Side::South, Side::East, Side::North, Side::West];

    /// The declared sections, or two through the middle if there are none.
    pub fn sections(building: &Building) -> Vec<Section> {
        let section = |view| if let View::Section(section) = view { Some(section) } else { None };
        View::all(building).into_iter().filter_map(section).collect()
    }

    /// A section that is no longer there gives the plan.
    pub fn view(&self, building: &Building, storey: &Id) -> View {
        match self {
            Self::Plan => None,
            Self::Elevation(side) => Some(View::Elevation(*side)),
            Self::Section(id) => {
                Self::sections(building).into_iter().find(|section| section.id == *id).map(View::Section)
            }
        }
        .unwrap_or_else(|| View::Plan(storey.clone()))
    }
}

/// The plane of a section, facing what it leaves out.
pub fn plane_of(view: &View) -> Option<Plane> {
    let View::Section(section) = view else { return None };
    Some(Plane::through(section.line.from.extend(0.0), (-section.line.direction().perp()).extend(0.0)))
}

#[derive(Clone, PartialEq)]
struct Wanted {
    snapshot: Same<Snapshot>,
    view: View,
    scale: f64,
    ghost: bool,
}

struct Drawn {
    view: View,
    paper: Same<Paper>,
    /// The walls of the storey below.
    ghost: Region,
}

/// What a mesh of the paper was made for.
type Pressing = (Same<Paper>, Lens, egui::Rect, f32, &'static Colours);

pub struct Flat {
    /// `None` until it has been fitted.
    lens: Option<Lens>,
    /// What it was last fitted to. It goes on holding that while the pane changes, until it is moved.
    framed: Option<Rect>,
    pub pointer: Pointer,
    pub eye: Option<Eye>,
    drawn: Worker<Wanted, Drawn>,
    pressed: Option<(Pressing, Arc<Mesh>)>,
}

impl Flat {
    pub fn new(context: &egui::Context) -> Self {
        Self {
            lens: None,
            framed: None,
            pointer: Pointer::default(),
            eye: None,
            drawn: Worker::new(context, drawn),
            pressed: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.drawn.is_busy()
    }

    pub fn frame(&mut self, bounds: Aabb, view: &View) {
        let mut framed = Rect::of(bounds.corners().map(|corner| view.project(corner)));
        // The levels are lettered on the right.
        framed.max.x += if matches!(view, View::Plan(_)) { 0.0 } else { 0.22 * framed.size().max_element() };
        self.framed = Some(framed);
    }

    /// Whether it is still as it was fitted, and `bounds` are all in view.
    pub fn holds(&self, bounds: Aabb) -> bool {
        let is_seen = |eye: Eye| {
            bounds.corners().iter().all(|&corner| eye.screen(corner).is_some_and(|at| eye.rect.contains(at)))
        };
        self.framed.is_some() && self.eye.is_some_and(is_seen)
    }

    /// Pans and zooms, and gives the eye that results.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, view: &View) -> Eye {
        let rect = response.rect;
        let fitted = self.framed.map(|bounds| {
            let below = egui::Rect { min: rect.min + egui::vec2(30.0, crate::grid::HEADER + 30.0), ..rect };
            Lens::fitting(bounds, below, 38.0).panned(below.center() - rect.center())
        });
        let before = fitted.or(self.lens).unwrap_or(Lens { centre: dvec2(0.0, 0.0), zoom: 40.0 });
        let mut lens = before;
        if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            lens = lens.panned(response.drag_delta());
        }
        if let Some((at, factor)) = crate::pointer::zoom(ui, response) {
            lens = lens.zoomed(rect, at, factor);
        }
        (self.lens, self.framed) = (Some(lens), self.framed.filter(|_| lens == before));
        *self.eye.insert(Eye { rect, projection: Projection::Flat(lens, view.axes()) })
    }

    pub fn paint(&mut self, canvas: &Canvas, snapshot: &Arc<Snapshot>, view: View, ghost: bool) {
        let (Some(lens), rect, colours) = (self.lens, canvas.eye.rect, canvas.colours) else { return };
        // In steps of a quarter octave, so that zooming seldom draws again.
        let scale = 100.0 * (((MILLIMETRE * 10.0 / lens.zoom).log2() * 4.0).round() / 4.0).exp2();
        let wanted = Wanted { snapshot: Same(snapshot.clone()), view: view.clone(), scale, ghost };
        let Some(drawn) = self.drawn.ask(wanted).filter(|drawn| drawn.view.axes() == view.axes()) else { return };
        let pressing = (drawn.paper.clone(), lens, rect, canvas.painter.pixels_per_point(), colours);
        let mesh = match self.pressed.take() {
            Some((made_for, mesh)) if made_for == pressing => mesh,
            _ => drawn.paper.mesh(lens, rect, pressing.3, colours),
        };
        canvas.painter.add(Shape::Mesh(mesh.clone()));
        self.pressed = Some((pressing, mesh));
        canvas.fill(&drawn.ghost, colours.grid.gamma_multiply(0.2));
        drawn.ghost.edges().for_each(|edge| canvas.edge(edge, Stroke::new(0.6, colours.grid.gamma_multiply(0.6))));
        drawn.paper.letter(&canvas.painter, lens, rect, colours);
    }
}

fn drawn(Wanted { snapshot, view, scale, ghost }: Wanted) -> Drawn {
    let building = snapshot.building();
    let paper = Same::new(Paper::new(
        draw(building, &[], &view, Options { scale, ..Options::default() }),
        matches!(view, View::Plan(_)),
    ));
    let storey = if let View::Plan(id) = &view { building.storey(id).filter(|_| ghost) } else { None };
    let lower = building.storeys.iter().filter(|lower| storey.is_some_and(|storey| lower.elevation < storey.elevation));
    let walls = |storey: &Storey| {
        let walls = storey.elements.iter().filter(|element| matches!(element.kind, Kind::Wall | Kind::Column));
        let cut = walls.flat_map(|wall| wall.solids()).map(|solid| solid.slice(storey.elevation + 0.5));
        Region::unite(&cut.collect::<Vec<_>>())
    };
    let below = lower.max_by(|a, b| a.elevation.total_cmp(&b.elevation));
    let ghost = below.zip(storey).map(|(below, own)| walls(below).difference(&walls(own)));
    Drawn { view, paper, ghost: ghost.unwrap_or_default() }
}

/// Points at round distances, for paper that has nothing on it yet.
pub fn paint_dots(canvas: &Canvas) {
    let (eye, colour) = (canvas.eye, canvas.colours.grid.gamma_multiply(0.55));
    let step = crate::snap::Snap::new(eye.grain(DVec3::ZERO) * 90.0, canvas.units, false).step;
    let corners = [eye.rect.left_bottom(), eye.rect.right_top()].map(|corner| eye.on_level(corner, 0.0));
    let [Some(low), Some(high)] = corners.map(|corner| corner.map(|corner| (corner / step).round().as_i64vec2()))
    else {
        return;
    };
    if (high - low).max_element() < 120 {
        for at in (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).filter_map(move |y| canvas.screen(dvec2(x as f64, y as f64) * step)))
        {
            canvas.painter.circle_filled(at.round() + egui::Vec2::splat(0.5), 0.9, colour);
        }
    }
}
