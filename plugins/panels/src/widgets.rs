//! The few pieces that every panel is made of.

use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Area, Color32, FontId, Frame, Galley, Id, Layout, Margin, Order, Pos2, Rect, Response, RichText,
    Sense, Stroke, TextEdit, Ui, vec2,
};
use modeller_model::{Finding, Kind};
use modeller_viewport::theme::{Colours, colours, icon, measures, strong};

pub use modeller_viewport::theme::sentence;

/// The width of the names in a form.
const NAMES: f32 = 86.0;

pub fn title(ui: &mut Ui, words: &str) {
    ui.add(egui::Label::new(RichText::new(words).font(strong(measures().text + 1.5))).truncate());
}

pub fn section(ui: &mut Ui, words: &str) {
    ui.add_space(12.0);
    ui.label(RichText::new(words.to_uppercase()).font(strong(measures().small - 1.0)).extra_letter_spacing(0.6).weak());
}

pub fn note(ui: &mut Ui, words: &str) {
    ui.add(egui::Label::new(RichText::new(words).small().weak()).wrap());
}

/// A line of a form: a name, and what `value` draws beside it.
pub fn named<R>(ui: &mut Ui, name: &str, about: &str, value: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(NAMES, measures().row), Sense::hover());
        put(ui, rect, name, FontId::proportional(measures().text), colours(ui).weak);
        if !about.is_empty() {
            response.on_hover_text(sentence(about));
        }
        value(ui)
    });
    line.inner
}

pub fn fact(ui: &mut Ui, name: &str, value: &str) {
    named(ui, name, "", |ui| ui.add(egui::Label::new(value).truncate().selectable(true)));
}

pub fn one_line(ui: &Ui, mut job: LayoutJob, width: f32) -> Arc<Galley> {
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    ui.painter().layout_job(job)
}

/// Words at the left of `rect`, cut short if they do not fit.
pub fn put(ui: &Ui, rect: Rect, words: &str, font: FontId, colour: Color32) {
    let galley = one_line(ui, LayoutJob::simple_singleline(words.into(), font, colour), rect.width());
    ui.painter().galley(rect.left_center() - vec2(0.0, galley.size().y / 2.0), galley, colour);
}

/// The ground of one line of a list.
pub fn strip(ui: &mut Ui, height: f32, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    if is_chosen || response.hovered() {
        ui.painter().rect_filled(
            rect,
            measures().radius,
            if is_chosen { colours(ui).accent_soft } else { colours(ui).hover },
        );
    }
    response
}

/// Lights the next line of a list as if the pointer were on it.
pub fn glow(ui: &Ui, height: f32) {
    let rect = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), height));
    ui.painter().rect_filled(rect, measures().radius, colours(ui).hover);
}

/// One line of a list.
#[derive(Default)]
pub struct Line<'a> {
    pub icon: &'a str,
    pub words: &'a str,
    /// At the right, fainter.
    pub aside: &'a str,
    pub depth: u8,
    pub is_chosen: bool,
    pub is_faint: bool,
}

impl Line<'_> {
    pub const HEIGHT: f32 = 24.0;

    pub fn show(self, ui: &mut Ui) -> Response {
        let (response, colours) = (strip(ui, Self::HEIGHT, self.is_chosen), colours(ui));
        let inner = response.rect.shrink2(vec2(7.0, 0.0));
        let left = inner.left() + 14.0 * f32::from(self.depth);
        let glyph = if self.is_chosen { colours.accent } else { colours.weak };
        ui.painter().text(
            Pos2::new(left, inner.center().y),
            Align2::LEFT_CENTER,
            icon(self.icon),
            FontId::proportional(14.0),
            glyph,
        );
        let aside =
            LayoutJob::simple_singleline(self.aside.into(), FontId::proportional(measures().small), colours.weak);
        let aside = one_line(ui, aside, inner.width() * 0.62);
        let place = Align2::RIGHT_CENTER.align_size_within_rect(aside.size(), inner);
        ui.painter().galley(place.min, aside, colours.weak);
        let words = Rect::from_x_y_ranges(left + 21.0..=place.left() - 6.0, inner.y_range());
        put(
            ui,
            words,
            self.words,
            FontId::proportional(measures().text),
            if self.is_faint { colours.weak } else { colours.text },
        );
        response
    }
}

/// A row of controls that floats over a view.
pub fn tablet(ui: &Ui, name: &str, view: Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let colours = colours(ui);
    let area =
        Area::new(Id::new(name)).order(Order::Middle).pivot(corner).fixed_pos(corner.pos_in_rect(&view.shrink(8.0)));
    area.constrain(false).show(ui, |ui| {
        let frame = Frame::new()
            .fill(colours.raised)
            .stroke(Stroke::new(1.0, colours.rule))
            .corner_radius(measures().radius + 2);
        frame.inner_margin(2).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().interact_size.y = measures().row + 5.0;
            ui.horizontal(contents);
        });
    });
}

pub fn bar(ui: &Ui, margin: Margin) -> Frame {
    Frame::new().fill(colours(ui).panel).inner_margin(margin)
}

pub fn at_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

pub fn text_field<'a>(text: &'a mut String, id: Id, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text)
        .id(id)
        .hint_text(hint.to_owned())
        .margin(Margin::symmetric(6, 3))
        .vertical_align(Align::Center)
}

/// Gives a text field the keyboard, with its first `count` characters selected.
pub fn focus(ui: &Ui, id: Id, count: usize) {
    let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(count))));
    state.store(ui, id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// A finding's icon and colour.
pub fn mark_of(finding: &Finding, colours: &Colours) -> (&'static str, Color32) {
    if finding.is_blocking() { (icon("x-circle"), colours.blocking) } else { (icon("warning"), colours.advisory) }
}

pub fn icon_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Wall | Kind::CurtainWall => "wall",
        Kind::Slab | Kind::Ceiling | Kind::Foundation | Kind::Paving => "parallelogram",
        Kind::Roof => "house-line",
        Kind::Room => "square-half",
        Kind::Door => "door",
        Kind::Window => "square-split-horizontal",
        Kind::Opening => "brackets-square",
        Kind::Stair | Kind::Ramp | Kind::Railing => "steps",
        Kind::Column => "cylinder",
        Kind::Beam | Kind::Member => "line-segment",
        Kind::Furniture => "armchair",
        Kind::Duct | Kind::Pipe => "pipe",
        Kind::Marker => "map-pin",
        Kind::Planting => "tree",
        Kind::Box | Kind::Other => "cube",
    }
}
