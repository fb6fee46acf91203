//! Every step since the building was opened. A click undoes or redoes up to one.

use egui::{ScrollArea, Ui};
use modeller_editor::desk::Desk;
use serde_json::json;

use crate::bench::Bench;
use crate::control::Control;
use crate::widgets::{Line, title};

impl Bench<'_> {
    pub(super) fn history(&mut self, ui: &mut Ui, area: ScrollArea) {
        title(ui, Desk::PanelHistory.row().label);
        let standing = &self.open.standing;
        let steps = standing.undo.iter().chain(standing.redo.iter().rev()).map(String::as_str);
        let (steps, now, mut wanted) =
            (["Opened"].into_iter().chain(steps).collect::<Vec<_>>(), standing.undo.len(), None);
        ui.spacing_mut().item_spacing.y = 0.0;
        area.stick_to_bottom(true).show_rows(ui, Line::HEIGHT, steps.len(), |ui, rows| {
            for step in rows {
                let icon = if step == now { "caret-right" } else { "dot" };
                let line =
                    Line { icon, words: steps[step], is_chosen: step == now, is_faint: step > now, ..Line::default() };
                wanted = Control::new(Desk::GoToStep).explained(line.show(ui)).then_some(step).or(wanted);
            }
        });
        if let Some(step) = wanted.filter(|_| !self.open.stage.is_waiting) {
            let way = if step < now { Desk::Undo } else { Desk::Redo };
            (0..step.abs_diff(now)).for_each(|_| self.shell.forward(self.open, way, json!({})));
        }
    }
}
