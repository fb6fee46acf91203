//! The primary button's events in one view, in order, however many fall in one frame.

use egui::{Event, PointerButton, Pos2, Ui};

/// Points that the pointer travels before a press becomes a drag.
const SLACK: f32 = 4.0;
/// Seconds.
const DOUBLE_CLICK: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    Move,
    Click,
    /// It follows a [`Self::Click`] at the same place.
    DoubleClick,
    /// At the place where the button went down.
    Grab,
    Release,
    Leave,
}

#[derive(Default)]
pub struct Pointer {
    pressed: Option<Pos2>,
    is_dragging: bool,
    is_inside: bool,
    clicked: Option<(Pos2, f64)>,
}

impl Pointer {
    pub fn touches(&mut self, ui: &Ui, rect: egui::Rect) -> Vec<(Touch, Pos2)> {
        // The border belongs to the handles that resize the panes.
        let is_inside = |at: Pos2| {
            rect.shrink(3.0).contains(at) && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
        };
        let (events, now) = ui.input(|input| (input.events.clone(), input.time));
        let mut touches = Vec::new();
        for event in events {
            match event {
                Event::PointerMoved(at) => self.travel(at, is_inside(at), &mut touches),
                Event::PointerGone if self.pressed.is_none() => self.travel(Pos2::ZERO, false, &mut touches),
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                    // A press that closes a menu does nothing else.
                    self.pressed = (is_inside(pos) && !egui::Popup::is_any_open(ui)).then_some(pos);
                }
                Event::PointerButton { pos, button: PointerButton::Primary, .. } if self.pressed.take().is_some() => {
                    touches.push((self.lift(pos, now), pos));
                }
                _ => {}
            }
        }
        touches
    }

    pub fn is_dragging(&self) -> bool {
        self.is_dragging
    }

    fn travel(&mut self, to: Pos2, is_inside: bool, touches: &mut Vec<(Touch, Pos2)>) {
        if let Some(from) = self.pressed.filter(|from| !self.is_dragging && from.distance(to) > SLACK) {
            self.is_dragging = true;
            touches.push((Touch::Grab, from));
        }
        if is_inside || self.is_dragging {
            touches.pop_if(|(touch, _)| *touch == Touch::Move);
            touches.push((Touch::Move, to));
        } else if self.is_inside {
            touches.push((Touch::Leave, to));
        }
        self.is_inside = is_inside || self.is_dragging;
    }

    fn lift(&mut self, at: Pos2, now: f64) -> Touch {
        let is_second =
            self.clicked.take().is_some_and(|(first, then)| first.distance(at) < SLACK && now - then < DOUBLE_CLICK);
        match (std::mem::take(&mut self.is_dragging), is_second) {
            (true, _) => Touch::Release,
            (false, true) => Touch::DoubleClick,
            (false, false) => {
                self.clicked = Some((at, now));
                Touch::Click
            }
        }
    }
}

/// Where the wheel or a pinch is zooming, and by what factor.
pub fn zoom(ui: &Ui, response: &egui::Response) -> Option<(Pos2, f64)> {
    let factor = |event: &Event| match event {
        Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => (delta.y / 250.0).exp(),
        Event::MouseWheel { delta, .. } => 1.2_f32.powf(delta.y),
        Event::Zoom(factor) => *factor,
        _ => 1.0,
    };
    let factor: f32 = ui.input(|input| input.events.iter().map(factor).product());
    Some((response.hover_pos().filter(|_| factor != 1.0)?, factor.into()))
}
