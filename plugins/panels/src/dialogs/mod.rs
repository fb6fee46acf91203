//! What takes the whole window's attention until it is answered.

mod chooser;
mod export;
mod palette;
mod shortcuts;

use egui::{Align2, Frame, Id, Modal, Ui, vec2};
use modeller_editor::desk::Desk;
use modeller_viewport::theme::colours;

pub use chooser::{Chooser, Wanted};
pub use export::Export;

use crate::control::{Control, Tone};
use crate::desktop::Desktop;
use crate::files::Leaving;
use crate::widgets::at_right;

pub enum Dialog {
    Palette(palette::Palette),
    Shortcuts,
    Export,
    Chooser(Chooser),
    Unsaved(Leaving),
}

/// What becomes of a dialog after a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Stays,
    Closes,
}

impl Desktop {
    /// `keys` are the actions that this frame's keys stand for.
    pub(crate) fn show_dialog(&mut self, ui: &Ui, keys: &[Desk]) {
        let Some(mut dialog) = self.shell.dialog.take() else { return };
        let (id, room) = (Id::new(std::mem::discriminant(&dialog)), ui.content_rect());
        let area = Modal::default_area(id)
            .anchor(Align2::CENTER_TOP, vec2(0.0, (room.height() - 520.0).clamp(24.0, 330.0) / 3.0));
        let modal = Modal::new(id).area(area).frame(Frame::window(ui.style())).backdrop_color(colours(ui).backdrop);
        let shown = modal.show(ui, |ui| match &mut dialog {
            Dialog::Palette(palette) => palette.show(ui, self, keys),
            Dialog::Shortcuts => shortcuts::show(ui),
            Dialog::Export => export::show(ui, self),
            Dialog::Chooser(chooser) => chooser.show(ui, self, keys),
            Dialog::Unsaved(leaving) => self.ask_to_save(ui, leaving, keys),
        });
        if shown.inner == Fate::Stays && !shown.backdrop_response.clicked() && !keys.contains(&Desk::Cancel) {
            self.shell.dialog.get_or_insert(dialog);
        } else {
            ui.memory_mut(|memory| memory.stop_text_input());
            ui.request_repaint();
        }
    }

    fn ask_to_save(&mut self, ui: &mut Ui, leaving: &Leaving, keys: &[Desk]) -> Fate {
        ui.set_width(380.0);
        ui.heading(format!("Save {}?", self.open.as_ref().map(|open| open.name()).unwrap_or_default()));
        ui.weak("It has changes that will be lost otherwise.");
        let choices = [(Desk::Save, Tone::Primary), (Desk::Cancel, Tone::Plain), (Desk::Discard, Tone::Plain)];
        match buttons(ui, &choices).or(keys.contains(&Desk::Confirm).then_some(Desk::Save)) {
            Some(Desk::Save) => self.save(Some(leaving.clone())),
            Some(Desk::Discard) => self.depart(leaving.clone()),
            Some(_) => {}
            None => return Fate::Stays,
        }
        Fate::Closes
    }
}

/// A dialog's last line, from the right. Returns the one that was pressed.
fn buttons(ui: &mut Ui, choices: &[(Desk, Tone)]) -> Option<Desk> {
    ui.add_space(12.0);
    let pressed = |ui: &mut Ui| {
        let pressed = choices
            .iter()
            .filter(|&&(desk, tone)| Control::new(desk).worded(ui, "", desk.row().label.trim_end_matches('…'), tone));
        pressed.map(|(desk, _)| *desk).collect::<Vec<_>>().pop()
    };
    ui.horizontal(|ui| at_right(ui, pressed)).inner
}
