//! An action of the table as something to press. Its words, icon and key all come from its row.

use egui::{Align2, Button, Color32, FontId, Response, RichText, Sense, Stroke, StrokeKind, Ui, vec2};
use modeller_editor::desk::Desk;
use modeller_viewport::input::Chord;
use modeller_viewport::theme::{colours, icon, measures, strong};

#[derive(Clone, Copy)]
pub struct Control {
    pub desk: Desk,
    pub is_on: bool,
    /// Why it cannot be pressed.
    pub obstacle: Option<&'static str>,
    tint: Option<Color32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// No outline until the pointer is on it.
    Quiet,
    Plain,
    /// The one thing to do next.
    Primary,
}

impl Control {
    pub fn new(desk: Desk) -> Self {
        Self { desk, is_on: false, obstacle: None, tint: None }
    }

    pub fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    pub fn unless(self, obstacle: Option<&'static str>) -> Self {
        Self { obstacle, ..self }
    }

    pub fn tinted(self, colour: Color32) -> Self {
        Self { tint: Some(colour), ..self }
    }

    pub fn key(self) -> String {
        Chord::of(self.desk).next().map(Chord::label).unwrap_or_default()
    }

    /// Its icon alone. Like the others, it says whether it was pressed.
    pub fn icon(self, ui: &mut Ui) -> bool {
        self.worded(ui, icon(self.desk.row().icon), "", Tone::Quiet)
    }

    /// A faint icon no taller than a field.
    pub fn small(self, ui: &mut Ui) -> bool {
        let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(measures().row), Sense::CLICK);
        let ink = if response.hovered() { colours(ui).text } else { colours(ui).weak };
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            icon(self.desk.row().icon),
            FontId::proportional(13.0),
            ink,
        );
        self.explained(response)
    }

    pub fn button(self, ui: &mut Ui, tone: Tone) -> bool {
        self.worded(ui, icon(self.desk.row().icon), self.desk.row().label, tone)
    }

    pub fn worded(self, ui: &mut Ui, glyph: &str, words: &str, tone: Tone) -> bool {
        let colours = colours(ui);
        let lettering =
            ui.painter().layout_no_wrap(words.into(), FontId::proportional(measures().text), Color32::PLACEHOLDER);
        let (side, lead) = (measures().row + 5.0, if glyph.is_empty() { 9.0 } else { 27.0 });
        let size =
            if words.is_empty() { vec2(side + 1.0, side) } else { vec2(lead + lettering.size().x + 9.0, side - 2.0) };
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        let is_hovered = response.hovered() && self.obstacle.is_none();
        let (fill, ink) = match tone {
            Tone::Primary if self.obstacle.is_none() => {
                (colours.accent.gamma_multiply(if is_hovered { 0.88 } else { 1.0 }), colours.on_accent)
            }
            _ if self.is_on => (colours.accent_soft, colours.accent),
            _ if is_hovered => {
                (if response.is_pointer_button_down_on() { colours.pressed } else { colours.hover }, colours.text)
            }
            Tone::Quiet => (Color32::TRANSPARENT, colours.text),
            _ => (colours.raised, colours.text),
        };
        let ink = if self.obstacle.is_some() { ink.gamma_multiply(0.35) } else { self.tint.unwrap_or(ink) };
        let outline =
            if tone == Tone::Quiet || fill == colours.accent { Stroke::NONE } else { Stroke::new(1.0, colours.rule) };
        ui.painter().rect(rect, measures().radius, fill, outline, StrokeKind::Inside);
        let (at, size) = if words.is_empty() {
            (rect.center(), measures().icon)
        } else {
            (rect.left_center() + vec2(15.0, 0.0), 15.0)
        };
        ui.painter().text(at, Align2::CENTER_CENTER, glyph, FontId::proportional(size), ink);
        ui.painter().galley(rect.left_center() + vec2(lead, -lettering.size().y / 2.0), lettering, ink);
        self.explained(response)
    }

    /// A line of a menu.
    pub fn item(self, ui: &mut Ui) -> bool {
        let (row, colours) = (self.desk.row(), colours(ui));
        let glyph =
            RichText::new(icon(row.icon)).size(15.0).color(if self.is_on { colours.accent } else { colours.weak });
        let label = RichText::new(row.label).color(if self.is_on { colours.accent } else { colours.text });
        let response =
            ui.add_enabled(self.obstacle.is_none(), Button::new((glyph, label)).gap(8.0).shortcut_text(self.key()));
        response.on_disabled_hover_text(self.obstacle.unwrap_or_default()).clicked()
    }

    /// For a control that is drawn elsewhere: gives it the row's tooltip, and says whether it was pressed.
    pub fn explained(self, response: Response) -> bool {
        let row = self.desk.row();
        let response = response.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(row.label).font(strong(measures().text)));
                ui.weak(self.key());
            });
            ui.weak(self.obstacle.unwrap_or(row.about));
        });
        response.clicked() && self.obstacle.is_none()
    }
}
