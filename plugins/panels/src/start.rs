//! The screen with no building open: examples and recent files.

use egui::{
    CentralPanel, Color32, FontId, Margin, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, TextureHandle, Ui,
    pos2, vec2,
};
use modeller_editor::desk::Desk;
use modeller_editor::{Origin, Request, Ticket};
use modeller_language::{EXAMPLES, Example};
use modeller_viewport::theme::{colours, measures, strong};
use serde_json::json;

use crate::control::{Control, Tone};
use crate::desktop::Shell;
use crate::files::{Leaving, pixels};
use crate::widgets::{Line, at_right, bar, note, put, section, sentence};

/// An example's picture, in points.
const PICTURE: egui::Vec2 = vec2(216.0, 135.0);
const GAP: f32 = 14.0;

enum Picture {
    Drawing(Ticket),
    Drawn(Option<TextureHandle>),
}

#[derive(Default)]
pub struct Start {
    /// The examples', drawn one after another.
    pictures: Vec<Picture>,
}

impl Start {
    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        CentralPanel::default().frame(bar(ui, Margin::same(16))).show(ui, |ui| {
            if !shell.errands.is_empty() || shell.leaving.is_some() || shell.has_quit {
                ui.add_space(ui.available_height() * 0.45);
                ui.allocate_ui(vec2(ui.available_width() / 2.0 + 120.0, 30.0), |ui| at_right(ui, |ui| shell.jobs(ui)));
                return;
            }
            self.draw_next(ui, shell);
            let columns = ((ui.available_width() + GAP) / (PICTURE.x + GAP)).floor().clamp(1.0, 4.0);
            let width = columns * (PICTURE.x + GAP) - GAP;
            let (margin, top) = ((ui.available_width() - width) / 2.0, (ui.available_height() - 720.0).max(0.0) / 3.0);
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.add_space(margin);
                    ui.vertical(|ui| {
                        ui.set_width(width + 1.0);
                        ui.add_space(top);
                        self.contents(ui, shell);
                    });
                });
            });
        });
    }

    fn contents(&self, ui: &mut Ui, shell: &mut Shell) {
        ui.label(RichText::new("modeller").font(strong(28.0)));
        ui.weak("Draw a building against a grid. Its plans, checks and films follow.");
        ui.add_space(14.0);
        ui.horizontal(|ui| {
            for (desk, tone) in [(Desk::New, Tone::Primary), (Desk::Open, Tone::Plain)] {
                if Control::new(desk).button(ui, tone) {
                    shell.asked.push(desk);
                }
            }
            note(ui, "or drop a building or IFC file here");
        });
        if !shell.preferences.recent().is_empty() {
            section(ui, "Recent");
        }
        for path in shell.preferences.recent().iter().take(5) {
            let (words, aside) = (
                &path.file_name().unwrap_or_default().to_string_lossy(),
                &path.parent().unwrap_or(path).to_string_lossy(),
            );
            if (Line { icon: Desk::OpenRecent.row().icon, words, aside, ..Line::default() }).show(ui).clicked() {
                shell.leaving = Some(Leaving::File(path.clone()));
            }
        }
        ui.add_space(8.0);
        section(ui, "Examples");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            for (index, example) in EXAMPLES.iter().enumerate() {
                let picture =
                    if let Some(Picture::Drawn(picture)) = self.pictures.get(index) { picture.as_ref() } else { None };
                if card(ui, example, picture) {
                    shell.leaving = Some(Leaving::Text { name: example.name, text: example.text });
                }
            }
        });
    }

    fn draw_next(&mut self, ui: &Ui, shell: &Shell) {
        if let Some(last) = self.pictures.last_mut()
            && let Picture::Drawing(ticket) = last
        {
            let Some(outcome) = ticket.outcome() else { return };
            let image = outcome.ok().and_then(|reply| image::load_from_memory(&reply.pictures().first()?.png).ok());
            *last = Picture::Drawn(
                image.map(|image| ui.load_texture("example", pixels(&image), egui::TextureOptions::LINEAR)),
            );
        }
        if let Some(example) = EXAMPLES.get(self.pictures.len()) {
            let size = PICTURE * 2.0;
            let arguments = json!({"text": example.text, "width": size.x as u32, "height": size.y as u32});
            self.pictures.push(Picture::Drawing(shell.client.send(Request::new("render", arguments, Origin::Person))));
        }
    }
}

fn card(ui: &mut Ui, example: &Example, picture: Option<&TextureHandle>) -> bool {
    let ((rect, response), colours) = (ui.allocate_exact_size(PICTURE + vec2(0.0, 48.0), Sense::CLICK), colours(ui));
    let top = Rect::from_min_size(rect.min, PICTURE);
    ui.painter().rect_filled(rect, 0, colours.raised);
    match picture {
        Some(picture) => {
            ui.painter().image(picture.id(), top, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE)
        }
        None => ui.painter().rect_filled(top, 0, colours.sky),
    };
    let line = |down: f32| Rect::from_min_size(top.left_bottom() + vec2(10.0, down), vec2(PICTURE.x - 20.0, 16.0));
    put(ui, line(8.0), &sentence(&example.name.replace('-', " ")), strong(measures().text), colours.text);
    put(ui, line(25.0), example.about, FontId::proportional(measures().small), colours.weak);
    ui.painter().rect_stroke(
        rect,
        2,
        Stroke::new(1.0, if response.hovered() { colours.accent } else { colours.rule }),
        StrokeKind::Outside,
    );
    Control::new(Desk::OpenExample).explained(response.on_hover_text(example.about))
}
