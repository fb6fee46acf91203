//! A frame of the views: take the pointer's events, then draw.

use egui::{Rect, Response, Sense, Stroke, StrokeKind, Ui, vec2};
use modeller_editor::desk::Desk;

use super::{Pane, Stage};
use crate::canvas::Canvas;
use crate::eye::Eye;
use crate::gesture::{Cursor, Form, Proposal};
use crate::gpu::{Look, Screen, Shot};
use crate::input::is_modified_to;
use crate::solid::Setting;
use crate::theme::colours;
use crate::worker::Same;
use crate::{flat, overlay};

/// Seconds that the pointer rests in a gesture before the picture is drawn at its best.
const PAUSE: f32 = 0.4;
/// The shape of a film's frame.
const FILM_ASPECT: f32 = 16.0 / 9.0;

impl Stage {
    /// `has_keys` says that no text field or dialog has the keyboard. Returns each pane's response.
    pub fn show(&mut self, ui: &mut Ui, panes: &[(Pane, Rect)], has_keys: bool) -> Vec<Response> {
        self.solid.framed = self
            .solid
            .framed
            .map(|held| if self.hand.is_idle() && self.preview.is_none() { self.whole_in_3d() } else { held });
        let (eyes, responses): (Vec<Eye>, _) =
            panes.iter().map(|&(pane, rect)| self.listen(ui, pane, rect, has_keys)).unzip();
        while !self.is_waiting
            && self.orders.is_empty()
            && let Some((touch, cursor)) = self.touches.pop_front()
        {
            self.touch(touch, cursor);
        }
        if let Some(cursor) = &mut self.hand.cursor {
            (cursor.is_shifted, cursor.is_free) = modifiers(ui);
            cursor.eye = eyes.iter().copied().find(|eye| eye.is_solid() == cursor.eye.is_solid()).unwrap_or(cursor.eye);
        }
        self.proposal =
            if self.is_waiting || !self.orders.is_empty() || self.hand.spent.is_some() && self.hand.is_idle() {
                Proposal::default()
            } else {
                self.propose(true)
            };
        let (snapshot, picks) = (Same(self.shown().clone()), self.selection.picks().to_vec());
        self.reel.advance(ui, snapshot.clone());
        if self.reel.is_shown || panes.iter().any(|(pane, _)| *pane == Pane::Solid) {
            self.solid.prepare(Setting {
                snapshot,
                cut: self.cut(),
                picks,
                floor: self.grid_level(),
                colours: colours(ui),
            });
        }
        for &eye in &eyes {
            if eye.is_solid() { self.paint_solid(ui, eye) } else { self.paint_flat(ui, eye) }
        }
        if let Some(last) = eyes.last().filter(|last| !(self.reel.is_large && last.is_solid())) {
            let width = (last.rect.width() * 0.5).min(300.0);
            let size = vec2(width, width / FILM_ASPECT);
            self.paint_viewfinder(
                ui,
                Rect::from_min_size(last.rect.max - size - vec2(10.0, 10.0), size),
                Screen::Viewfinder,
            );
        }
        if let Some(entry) = &mut self.hand.entry {
            entry.show(ui);
        }
        responses
    }

    fn listen(&mut self, ui: &mut Ui, pane: Pane, rect: Rect, has_keys: bool) -> (Eye, Response) {
        let response = ui.interact(rect, ui.id().with(pane as u8), Sense::CLICK | Sense::DRAG);
        let (eye, touches) = match pane {
            Pane::Flat => (self.flat.navigate(ui, &response, &self.view()), self.flat.pointer.touches(ui, rect)),
            Pane::Solid => (
                self.solid.navigate(ui, &response, self.current.building(), has_keys),
                self.solid.pointer.touches(ui, rect),
            ),
        };
        let (is_shifted, is_free) = modifiers(ui);
        if !(pane == Pane::Solid && self.reel.is_large) {
            self.touches.extend(
                touches.into_iter().map(|(touch, screen)| (touch, Cursor { eye, screen, is_shifted, is_free })),
            );
        }
        if response.secondary_clicked() {
            self.select_target();
        }
        (eye, response)
    }

    fn canvas(&self, ui: &Ui, eye: Eye) -> Canvas {
        let floor = self.storey().map_or(0.0, |storey| storey.elevation);
        Canvas { painter: ui.painter_at(eye.rect), eye, colours: colours(ui), floor, units: self.work().units() }
    }

    fn paint_flat(&mut self, ui: &Ui, eye: Eye) {
        let (canvas, snapshot) = (self.canvas(ui, eye), self.shown().clone());
        canvas.painter.rect_filled(eye.rect, 0, canvas.colours.paper);
        if eye.is_plan() && (self.tool.form() != Form::Select || self.work().elements().next().is_none()) {
            flat::paint_dots(&canvas);
        }
        self.flat.paint(&canvas, &snapshot, self.view(), self.is_on(Desk::Ghost));
        self.underlay.iter().filter(|_| eye.is_plan()).for_each(|underlay| underlay.paint(&canvas));
        self.paint_over(&canvas);
    }

    fn is_passing(&self, ui: &Ui) -> bool {
        let is_dragging =
            self.flat.pointer.is_dragging() || self.solid.pointer.is_dragging() || ui.dragged_id().is_some();
        let is_moving = (is_dragging || self.trial().is_some())
            && ui.input(|input| input.pointer.time_since_last_movement()) < PAUSE;
        if is_moving {
            // For the frame that finds the pointer still.
            ui.request_repaint();
        }
        self.solid.is_stirring(ui) || is_moving || self.reel.is_playing
    }

    fn paint_solid(&mut self, ui: &Ui, eye: Eye) {
        let canvas = self.canvas(ui, eye);
        if self.reel.is_large {
            canvas.painter.rect_filled(eye.rect, 0, canvas.colours.cut);
            let width = eye.rect.width().min(eye.rect.height() * FILM_ASPECT);
            return self.paint_viewfinder(
                ui,
                Rect::from_center_size(eye.rect.center(), vec2(width, width / FILM_ASPECT)),
                Screen::Main,
            );
        }
        let look = match (self.solid.walker, self.is_on(Desk::Xray)) {
            (Some(_), _) => Look::Walk,
            (None, true) => Look::Xray,
            (None, false) => Look::Model,
        };
        match self.solid.shot(self.solid.camera(), look, None, canvas.colours) {
            Some(shot) => Shot { is_passing: self.is_passing(ui), ..shot }.paint(&canvas.painter, eye.rect),
            None => _ = canvas.painter.rect_filled(eye.rect, 0, canvas.colours.sky),
        }
        self.paint_over(&canvas);
    }

    fn paint_viewfinder(&mut self, ui: &Ui, rect: Rect, screen: Screen) {
        let Some(flight) = self.reel.flight() else { return };
        let camera = flight.plan.camera(self.reel.time);
        let canvas = self.canvas(ui, Eye::through(camera, rect));
        let Some(shot) = self.solid.shot(camera, Look::Film, Some(&flight.doors), canvas.colours) else { return };
        let markers: Vec<_> =
            shot.model.scene.items().filter(|item| item.points.len() == 1).map(|item| item.points[0]).collect();
        Shot { screen, is_passing: self.is_passing(ui), ..shot }.paint(&canvas.painter, rect);
        markers.into_iter().for_each(|at| overlay::pin(&canvas, at));
        ui.painter().rect_stroke(rect, 0, Stroke::new(1.5, canvas.colours.film), StrokeKind::Inside);
    }
}

/// Whether the keys for shifting, and for not snapping, are down.
fn modifiers(ui: &Ui) -> (bool, bool) {
    (is_modified_to(ui, Desk::GridShift), is_modified_to(ui, Desk::Unsnapped))
}
