//! What must not be missed: a failure, a conflict, and work that a crash left.

use egui::{Color32, Frame, Label, Margin, Panel, RichText, Sides, Ui};
use itertools::Itertools;
use modeller_editor::desk::Desk;
use modeller_viewport::theme::{colours, icon};
use serde_json::json;

use crate::control::{Control, Tone};
use crate::desktop::{Desktop, Notice};
use crate::files::Leaving;
use crate::widgets::sentence;

impl Desktop {
    pub(crate) fn banners(&mut self, ui: &mut Ui) {
        let (colours, shell) = (colours(ui), &mut self.shell);
        if let Some(unsaved) = shell.recovery.found.first().cloned() {
            let words = format!("Changes to {} were not saved when modeller last stopped.", unsaved.name);
            match banner(ui, "recovery", colours.accent, &words, &[Desk::Recover, Desk::Discard]) {
                Some(Desk::Recover) => shell.leaving = Some(Leaving::Recovered(unsaved)),
                Some(_) => shell.recovery.discard(&unsaved),
                None => {}
            }
        }
        if let Some(open) = &self.open {
            if !open.standing.conflict.is_empty() {
                let words = format!(
                    "Both you and another program have changed {}.",
                    open.standing.conflict.iter().take(6).join(", ")
                );
                if let Some(desk) =
                    banner(ui, "conflict", colours.advisory, &words, &[Desk::KeepMine, Desk::TakeTheirs])
                {
                    shell.forward(open, desk, json!({"keep": if desk == Desk::KeepMine { "mine" } else { "theirs" }}));
                    shell.notice = None;
                }
            }
            if let Some(trouble) = &open.standing.trouble {
                let words = format!("{}. The building is still here, and can be saved.", sentence(&trouble.message));
                shell.asked.extend(banner(ui, "trouble", colours.advisory, &words, &[Desk::SaveAs]));
            }
            if let Some(trouble) = shell.recovery.trouble().filter(|_| open.standing.unsaved) {
                let words = format!("Unsaved work would not outlive a crash. Cannot write {trouble}.");
                shell.asked.extend(banner(ui, "copy", colours.advisory, &words, &[Desk::Save]));
            }
        }
        if let Some(Notice::Failed(words)) = &shell.notice {
            shell.asked.extend(banner(ui, "failed", colours.blocking, words, &[Desk::Cancel]));
        }
    }
}

/// Returns the choice that was pressed.
fn banner(ui: &mut Ui, name: &'static str, colour: Color32, words: &str, choices: &[Desk]) -> Option<Desk> {
    let frame = Frame::new().fill(colours(ui).panel.lerp_to_gamma(colour, 0.13)).inner_margin(Margin::symmetric(12, 6));
    let shown = Panel::top(name).frame(frame).show(ui, |ui| {
        let said = |ui: &mut Ui| {
            ui.label(RichText::new(icon("warning-circle")).size(16.0).color(colour));
            ui.add(Label::new(words).truncate());
        };
        let pressed = |ui: &mut Ui, desk: Desk| match desk {
            Desk::Cancel => Control::new(desk).worded(ui, icon("x"), "", Tone::Quiet),
            _ => Control::new(desk).button(ui, Tone::Plain),
        };
        Sides::new()
            .height(27.0)
            .shrink_left()
            .show(ui, said, |ui| choices.iter().rev().copied().filter(|&desk| pressed(ui, desk)).last())
            .1
    });
    shown.inner
}
