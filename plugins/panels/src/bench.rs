//! The window with a building open: panels round the edge, and the views in what is left.

use egui::{CentralPanel, CursorIcon, Rect, Sense, Stroke, Ui};
use modeller_editor::desk::Desk;
use modeller_viewport::Pane;
use modeller_viewport::theme::colours;

use crate::control::{Control, Tone};
use crate::desktop::{Open, Shell};
use crate::store::{Layout, Side};

/// What a right click offers, of those that can be taken.
const AT_HAND: &[Desk] = &[
    Desk::FlipSwing,
    Desk::FlipHinge,
    Desk::Turn,
    Desk::BayAdd,
    Desk::LineRename,
    Desk::Copy,
    Desk::Paste,
    Desk::Duplicate,
    Desk::Mirror,
    Desk::Delete,
    Desk::FitSelection,
    Desk::Fit,
];

pub struct Bench<'a> {
    pub shell: &'a mut Shell,
    pub open: &'a mut Open,
}

impl Bench<'_> {
    pub fn control(&self, desk: Desk) -> Control {
        self.shell.control(Some(self.open), desk)
    }

    pub fn icons(&mut self, ui: &mut Ui, desks: &[Desk]) {
        for &desk in desks {
            if self.control(desk).icon(ui) {
                self.shell.asked.push(desk);
            }
        }
    }

    pub fn buttons(&mut self, ui: &mut Ui, desks: &[Desk]) {
        ui.horizontal_wrapped(|ui| {
            for &desk in desks {
                if self.control(desk).button(ui, Tone::Plain) {
                    self.shell.asked.push(desk);
                }
            }
        });
    }

    /// Lines of a menu.
    pub fn items(&mut self, ui: &mut Ui, desks: &[Desk]) {
        for &desk in desks {
            if self.control(desk).item(ui) {
                self.shell.asked.push(desk);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, has_keys: bool) {
        let stage = &mut self.open.stage;
        (stage.hovered, stage.reel.candidate) = (None, None);
        stage.reel.is_shown = self.shell.preferences.choices.side == Some(Side::Film);
        self.status_bar(ui);
        self.tool_rail(ui);
        self.side_panel(ui);
        self.dock_panel(ui);
        self.timeline(ui);
        CentralPanel::no_frame().show(ui, |ui| self.views(ui, has_keys));
    }

    fn views(&mut self, ui: &mut Ui, has_keys: bool) {
        let (whole, divider) = (ui.max_rect(), egui::Id::new("divider"));
        let share = ui.data(|data| data.get_temp(divider)).unwrap_or(0.5_f32);
        let (left, right) = whole.split_left_right_at_x(whole.lerp_inside([share, 0.0]).x.round());
        let panes = match self.shell.preferences.choices.layout {
            Layout::Flat => vec![(Pane::Flat, whole)],
            Layout::Both => vec![(Pane::Flat, left), (Pane::Solid, right)],
            Layout::Solid => vec![(Pane::Solid, whole)],
        };
        for response in self.open.stage.show(ui, &panes, has_keys) {
            response.context_menu(|ui| {
                let offered: Vec<_> =
                    AT_HAND.iter().copied().filter(|&desk| self.control(desk).obstacle.is_none()).collect();
                self.items(ui, &offered);
            });
        }
        if panes.len() == 2 {
            let handle = ui.interact(
                Rect::from_x_y_ranges(left.right() - 3.0..=left.right() + 3.0, whole.y_range()),
                divider,
                Sense::DRAG,
            );
            if let Some(at) = handle.interact_pointer_pos() {
                ui.data_mut(|data| {
                    data.insert_temp(divider, ((at.x - whole.left()) / whole.width()).clamp(0.25, 0.75))
                });
            }
            handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
            ui.painter().vline(left.right(), whole.y_range(), Stroke::new(1.0, colours(ui).rule));
        }
        panes.iter().for_each(|&(pane, rect)| self.view_controls(ui, pane, rect));
        self.tool_options(ui, whole);
    }
}
