//! The pointer's state machine. A gesture proposes an order on every frame, sends it when it ends,
//! and sends nothing when it is cancelled.

mod entry;
mod propose;
mod target;
mod tool;

use std::sync::Arc;

use egui::Pos2;
use modeller_editor::desk::Desk;
use modeller_geometry::{DVec2, Segment};
use modeller_model::{Axis, Element, Id};

pub use entry::{Entry, Purpose};
pub use propose::{Mark, Proposal};
pub use target::Target;
pub use tool::{Form, Tool};

use crate::eye::Eye;
use crate::pointer::Touch;
use crate::selection::{Picked, Selection};
use crate::stage::Stage;
use crate::theme::measures;

#[derive(Clone, Debug, Default)]
pub enum Gesture {
    #[default]
    Idle,
    /// The camera follows the pointer, which was last at `from`.
    Looking {
        action: Desk,
        from: Pos2,
    },
    Boxing {
        from: Pos2,
    },
    Grid {
        line: Id,
        axis: Axis,
        from: DVec2,
    },
    Opening {
        element: Arc<Element>,
        from: DVec2,
    },
    Wall {
        element: Arc<Element>,
        from: DVec2,
    },
    Moving {
        from: DVec2,
    },
    Handle {
        entity: Id,
        from: DVec2,
    },
    /// A tool's points so far.
    Drawing {
        points: Vec<DVec2>,
        is_dragged: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    pub eye: Eye,
    pub screen: Pos2,
    pub is_shifted: bool,
    pub is_free: bool,
}

/// What the pointer is doing.
#[derive(Default)]
pub struct Hand {
    pub gesture: Gesture,
    pub cursor: Option<Cursor>,
    pub target: Target,
    /// The height at which a drag took hold, and along which it slides.
    level: Option<f64>,
    /// An exact length, as far as it has been typed.
    pub typed: String,
    pub entry: Option<Entry>,
    /// Where the pointer was when it last drew. A tool shows nothing new until it has left there.
    pub spent: Option<Pos2>,
}

impl Hand {
    /// The table's action that is under way.
    pub fn action(&self, shifts: bool) -> Option<Desk> {
        Some(match self.gesture {
            Gesture::Idle | Gesture::Drawing { .. } => return None,
            Gesture::Looking { action, .. } => action,
            Gesture::Boxing { .. } => Desk::Select,
            Gesture::Grid { .. } if shifts => Desk::GridShift,
            Gesture::Grid { .. } => Desk::GridMove,
            Gesture::Opening { .. } => Desk::SlideOpening,
            Gesture::Wall { .. } => Desk::MoveWall,
            Gesture::Moving { .. } => Desk::MoveSelection,
            Gesture::Handle { .. } => Desk::MoveCorner,
        })
    }

    pub fn takes_length(&self) -> bool {
        matches!(
            self.gesture,
            Gesture::Grid { .. } | Gesture::Wall { .. } | Gesture::Moving { .. } | Gesture::Drawing { .. }
        )
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.gesture, Gesture::Idle)
    }

    pub fn rest(&mut self) {
        (self.gesture, self.level) = (Gesture::Idle, None);
        self.typed.clear();
    }
}

impl Stage {
    /// Where the pointer is in plan, and how many metres it can be trusted to.
    pub(crate) fn pointed(&self) -> Option<(DVec2, f64)> {
        let (cursor, level) = (self.hand.cursor?, self.hand.level.unwrap_or(self.work().floor()));
        let at = cursor.eye.on_level(cursor.screen, level)?;
        Some((at, cursor.eye.grain(at.extend(level)) * f64::from(measures().reach)))
    }

    pub(crate) fn touch(&mut self, touch: Touch, cursor: Cursor) {
        if touch == Touch::Leave {
            if self.hand.cursor.is_some_and(|old| old.eye.is_solid() == cursor.eye.is_solid()) {
                (self.hand.cursor, self.hand.target) = (None, Target::Nothing);
            }
            return;
        }
        self.hand.cursor = Some(cursor);
        self.hand.spent.take_if(|spent| spent.distance(cursor.screen) > 3.0 * measures().reach);
        if self.hand.is_idle() {
            self.hand.target = self.target(cursor);
        }
        if touch != Touch::Move {
            (self.notice, self.hand.entry) = (None, None);
        }
        match (touch, self.tool.form()) {
            (Touch::Move, _) => self.look(cursor),
            (Touch::Grab, Form::Select) => self.hand.gesture = self.grab(cursor),
            (Touch::Release, Form::Select) => self.release(cursor),
            (Touch::Click, Form::Select) => self.click(cursor),
            (_, Form::Select) => self.double_click(),
            (_, form) => self.draw(touch, form),
        }
    }

    fn look(&mut self, cursor: Cursor) {
        if let Gesture::Looking { action, from } = &mut self.hand.gesture {
            let by = cursor.screen - std::mem::replace(from, cursor.screen);
            if *action == Desk::Pan { self.solid.pan(by) } else { self.solid.turn(by) }
        }
    }

    fn grab(&mut self, cursor: Cursor) -> Gesture {
        let (target, is_solid) = (self.hand.target.clone(), cursor.eye.is_solid());
        let is_selected = |element: &Element| self.selection.picks().iter().any(|pick| pick.covers(element));
        // A drag turns the 3D view, and over a floor selects a box, unless what it is on is already selected.
        let is_held = match &target {
            Target::Element(element, _) if is_solid || target::is_floor(element) => is_selected(element),
            Target::Element(..) => cursor.eye.is_plan(),
            other => !matches!(other, Target::Nothing | Target::Bay(..)),
        };
        self.hand.level = if let Target::Element(_, z) = target { Some(z).filter(|_| is_solid) } else { None };
        let (Some((from, _)), true) = (self.pointed(), is_held) else {
            let action = if cursor.is_shifted { Desk::Pan } else { Desk::Orbit };
            return if is_solid {
                Gesture::Looking { action, from: cursor.screen }
            } else {
                Gesture::Boxing { from: cursor.screen }
            };
        };
        let picks = self.selection.picks();
        let is_part = target.picked().is_some_and(|picked| {
            picks.contains(&picked) && picks.len() > 1
                || picks.contains(&Picked::entity(picked.entity)) && !target.is_opening()
        });
        if !is_part && let Some(picked) = target.picked() {
            self.selection.choose(picked, false);
        }
        match target {
            Target::Line(line, axis) => {
                self.selection = Selection::Line(line.clone());
                Gesture::Grid { line, axis, from }
            }
            Target::Handle(entity, from) => Gesture::Handle { entity, from },
            Target::Element(element, _) if !is_part && element.opening().is_some() => {
                Gesture::Opening { element, from }
            }
            Target::Element(element, _) if !is_part && element.wall().is_some() => Gesture::Wall { element, from },
            _ => Gesture::Moving { from },
        }
    }

    fn release(&mut self, cursor: Cursor) {
        if let Gesture::Boxing { from } = self.hand.gesture {
            let kept = if cursor.is_shifted { self.selection.picks().to_vec() } else { Vec::new() };
            self.selection = Selection::of(
                kept.into_iter().chain(self.boxed(cursor.eye, egui::Rect::from_two_pos(from, cursor.screen))),
            );
        }
        self.commit(true);
    }

    fn click(&mut self, cursor: Cursor) {
        match (self.hand.target.clone(), self.hand.target.picked()) {
            (Target::Line(line, _), _) => self.selection = Selection::Line(line),
            (Target::Bay(line, width, at), _) => {
                let text = modeller_language::format_length(width, self.work().units());
                self.hand.entry = Some(Entry::new(Purpose::Bay(line), text, at));
            }
            (_, Some(picked)) => self.selection.choose(picked, cursor.is_shifted),
            (Target::Nothing, _) if !cursor.is_shifted => self.selection = Selection::Nothing,
            _ => {}
        }
    }

    /// What a right click does before its menu opens. It keeps a selection that it falls on.
    pub(crate) fn select_target(&mut self) {
        match (&self.hand.target, self.hand.target.picked()) {
            (Target::Line(line, _), _) => self.selection = Selection::Line(line.clone()),
            (_, Some(picked)) if !self.selection.has_entity(&picked.entity) => self.selection.choose(picked, false),
            _ => {}
        }
    }

    /// Renames a grid line, or widens the selection from an element to its whole entity.
    fn double_click(&mut self) {
        match (&self.hand.target, self.hand.target.picked(), self.hand.cursor) {
            (Target::Line(..), ..) => self.begin_renaming(),
            (_, Some(picked), _) => self.selection.choose(Picked::entity(picked.entity), false),
            (.., Some(cursor)) => self.click(cursor),
            _ => {}
        }
    }

    fn draw(&mut self, touch: Touch, form: Form) {
        let Some(at) = self.next_point() else { return };
        let is_dragged = matches!(self.hand.gesture, Gesture::Drawing { is_dragged: true, .. });
        match (touch, &mut self.hand.gesture) {
            (Touch::Grab, Gesture::Idle) if form.can_be_dragged() => {
                self.hand.gesture = Gesture::Drawing { points: vec![at], is_dragged: true };
            }
            (Touch::Grab, _) => {}
            (Touch::Release, _) if is_dragged => self.finish(),
            // The drag was cancelled.
            (Touch::Release, Gesture::Idle) if form.can_be_dragged() => {}
            (Touch::DoubleClick, Gesture::Drawing { .. }) if form != Form::Line || self.tool.desk == Desk::ToolWall => {
                self.finish_early()
            }
            (Touch::DoubleClick, _) => {}
            _ => self.place(at, form),
        }
    }

    /// Takes the next point of whatever is being drawn.
    fn place(&mut self, at: DVec2, form: Form) {
        let ends_pair = self.hand.typed.contains(',');
        match (&mut self.hand.gesture, form) {
            (Gesture::Idle, Form::Line | Form::Outline | Form::Path) => {
                self.measured = None;
                self.hand.gesture = Gesture::Drawing { points: vec![at], is_dragged: false };
            }
            (Gesture::Drawing { points, .. }, _) if points.last() == Some(&at) => self.finish_early(),
            (Gesture::Drawing { points, .. }, Form::Outline) if points[0] == at => self.finish_early(),
            (Gesture::Drawing { points, .. }, Form::Outline | Form::Path) if !ends_pair => points.push(at),
            _ => {
                self.finish();
                if self.tool.desk == Desk::ToolWall {
                    self.hand.gesture = Gesture::Drawing { points: vec![at], is_dragged: false };
                }
            }
        }
        self.hand.typed.clear();
    }

    /// Ends the drawing at the pointer.
    fn finish(&mut self) {
        if let (Gesture::Drawing { points, .. }, Some(to)) = (&self.hand.gesture, self.next_point()) {
            let (line, screen) =
                (Segment::new(points[0], to), self.hand.cursor.map_or(Pos2::ZERO, |cursor| cursor.screen));
            match (self.tool.desk, &mut self.underlay) {
                (Desk::ToolMeasure, _) => self.measured = Some(line),
                (Desk::TraceMove, Some(underlay)) => underlay.shift(line.to - line.from),
                (Desk::TraceScale, _) => {
                    self.hand.entry = Some(Entry::new(Purpose::Scale(line), String::new(), screen))
                }
                _ => {}
            }
        }
        self.commit(true);
    }

    /// Ends the drawing at the last point that was placed.
    fn finish_early(&mut self) {
        self.commit(false);
    }

    /// Sends what the gesture proposes.
    fn commit(&mut self, with_pointer: bool) {
        let Proposal { order, refusal, .. } = self.propose(with_pointer);
        if self.tool.is_used_once() && refusal.is_none() {
            self.tool = Tool::default();
        }
        self.hand.spent = self.hand.cursor.map(|cursor| cursor.screen).filter(|_| order.is_some());
        self.orders.extend(order);
        self.notice = refusal.or(self.notice.take());
        self.hand.rest();
    }

    pub(crate) fn confirm(&mut self) {
        let form = self.tool.form();
        match (&self.hand.gesture, self.next_point()) {
            _ if self.hand.entry.is_some() => self.accept_entry(),
            (Gesture::Drawing { is_dragged: true, .. }, _) => self.finish(),
            (Gesture::Drawing { .. }, Some(at)) if !self.hand.typed.is_empty() => self.place(at, form),
            (Gesture::Drawing { .. }, _) if self.hand.typed.is_empty() => self.finish_early(),
            (Gesture::Idle | Gesture::Drawing { .. }, _) => {}
            _ => self.commit(true),
        }
    }

    /// Gives up the innermost thing that is under way.
    pub(crate) fn cancel(&mut self) {
        if self.hand.entry.take().is_some() {
            return;
        }
        if !self.hand.is_idle() {
            self.hand.rest();
        } else if self.tool.desk != Desk::ToolSelect {
            (self.tool, self.measured) = (Tool::default(), None);
        } else if self.selection != Selection::Nothing {
            self.selection = Selection::Nothing;
        } else {
            (self.solid.walker, self.reel.is_large) = (None, false);
        }
        self.notice = None;
    }
}
