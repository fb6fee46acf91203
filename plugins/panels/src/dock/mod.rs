//! The panel under the views.

mod findings;
mod source;

use egui::{Margin, Panel, Ui};
use modeller_viewport::theme::icon;

pub use source::Source;

use crate::bench::Bench;
use crate::control::{Control, Tone};
use crate::store::Dock;
use crate::widgets::{at_right, bar};

impl Bench<'_> {
    pub fn dock_panel(&mut self, ui: &mut Ui) {
        let Some(dock) = self.shell.preferences.choices.dock else { return };
        let most = ui.available_height() * 0.7;
        Panel::bottom("dock")
            .frame(bar(ui, Margin::symmetric(8, 5)))
            .resizable(true)
            .default_size(190.0)
            .size_range(90.0..=most)
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    for &desk in Dock::DESKS {
                        if self.control(desk).button(ui, Tone::Quiet) && desk != dock.desk() {
                            self.shell.asked.push(desk);
                        }
                    }
                    at_right(ui, |ui| {
                        if Control::new(dock.desk()).worded(ui, icon("x"), "", Tone::Quiet) {
                            self.shell.asked.push(dock.desk());
                        }
                        match dock {
                            Dock::Findings => self.not_checked(ui),
                            Dock::Source => {
                                _ = ui.add(
                                    egui::Label::new(egui::RichText::new("Double-click a line to change it").weak())
                                        .truncate(),
                                )
                            }
                        }
                    });
                });
                ui.spacing_mut().item_spacing.y = 0.0;
                match dock {
                    Dock::Findings => self.findings(ui),
                    Dock::Source => self.source(ui),
                }
            });
    }
}
