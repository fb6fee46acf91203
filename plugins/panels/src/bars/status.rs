//! The bottom line: what the pointer can do, the jobs that are running, and the findings' count.

use egui::{Label, Margin, Panel, ProgressBar, RichText, Ui};
use modeller_editor::counted;
use modeller_editor::desk::Desk;
use modeller_viewport::theme::{colours, icon};

use crate::bench::Bench;
use crate::control::{Control, Tone};
use crate::desktop::{Notice, Shell};
use crate::widgets::{at_right, bar, sentence};

/// Seconds. A job that is over sooner is not mentioned.
const NOTICEABLE: f64 = 0.3;

impl Shell {
    /// Right to left.
    pub fn jobs(&self, ui: &mut Ui) {
        for errand in self.errands.iter().filter(|errand| ui.time() - errand.began > NOTICEABLE).collect::<Vec<_>>() {
            if Control::new(Desk::StopJob).icon(ui) {
                errand.ticket.cancel();
            }
            if let Some(step) = errand.ticket.progress().filter(|step| step.total > 0) {
                ui.add(
                    ProgressBar::new(step.done as f32 / step.total as f32)
                        .desired_width(110.0)
                        .desired_height(5.0)
                        .fill(colours(ui).accent),
                );
            }
            ui.label(format!("{}…", errand.label()));
        }
    }
}

impl Bench<'_> {
    pub fn status_bar(&mut self, ui: &mut Ui) {
        Panel::bottom("status").frame(bar(ui, Margin::symmetric(8, 1))).exact_size(29.0).show(ui, |ui| {
            at_right(ui, |ui| {
                if self.control(Desk::PanelSource).button(ui, Tone::Quiet) {
                    self.shell.asked.push(Desk::PanelSource);
                }
                self.finding_count(ui);
                self.shell.jobs(ui);
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| self.hint(ui));
            });
        });
    }

    fn finding_count(&mut self, ui: &mut Ui) {
        let (findings, colours) = (&self.open.stage.shown().report().findings, colours(ui));
        let blocking = findings.iter().filter(|finding| finding.is_blocking()).count();
        let (glyph, colour, words) = match (blocking, findings.len() - blocking) {
            (0, 0) => ("check-circle", colours.good, "No findings".into()),
            (0, advisory) => ("warning", colours.advisory, counted(advisory, "advisory finding")),
            (_, 0) => ("x-circle", colours.blocking, counted(blocking, "blocking finding")),
            (_, advisory) => ("x-circle", colours.blocking, format!("{blocking} blocking, {advisory} advisory")),
        };
        if self.control(Desk::PanelFindings).tinted(colour).worded(ui, icon(glyph), &words, Tone::Quiet) {
            self.shell.asked.push(Desk::PanelFindings);
        }
    }

    fn hint(&mut self, ui: &mut Ui) {
        // Good news lasts until the next thing that a person does.
        if ui.input(|input| {
            input.pointer.any_pressed() || input.events.iter().any(|event| matches!(event, egui::Event::Text(_)))
        }) {
            self.shell.notice.take_if(|notice| matches!(notice, Notice::Done(_)));
        }
        let (colours, stage) = (colours(ui), &self.open.stage);
        let (words, colour) = match (&stage.notice, &self.shell.notice) {
            (Some(reason), _) => (sentence(reason), colours.advisory),
            (_, Some(Notice::Done(words))) => (sentence(words), colours.good),
            _ => (sentence(&stage.hint()), colours.weak),
        };
        ui.add(Label::new(RichText::new(words).color(colour)).truncate());
    }
}
