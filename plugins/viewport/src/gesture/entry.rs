//! A small text field that opens in a view, where the thing that it changes is.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Align2, Area, Context, Frame, Order as Layer, Pos2, TextEdit};
use modeller_editor::desk::Desk;
use modeller_geometry::Segment;
use modeller_model::Id;
use serde_json::json;

use crate::edits::{Order, typed_length};
use crate::selection::Selection;
use crate::stage::Stage;

#[derive(Clone, Debug)]
pub enum Purpose {
    /// The width of the bay that ends at a line.
    Bay(Id),
    Rename(Id),
    /// How long a line across the traced image really is.
    Scale(Segment),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub purpose: Purpose,
    text: String,
    at: Pos2,
    is_new: bool,
}

impl Entry {
    pub fn new(purpose: Purpose, text: String, at: Pos2) -> Self {
        Self { purpose, text, at, is_new: true }
    }

    pub fn show(&mut self, context: &Context) {
        let id = egui::Id::new("entry");
        if std::mem::take(&mut self.is_new) {
            let mut state = TextEdit::load_state(context, id).unwrap_or_default();
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.text.chars().count()))));
            state.store(context, id);
        }
        context.memory_mut(|memory| memory.request_focus(id));
        Area::new(id.with("area")).order(Layer::Foreground).pivot(Align2::CENTER_CENTER).fixed_pos(self.at).show(
            context,
            |ui| {
                Frame::popup(ui.style()).inner_margin(3).show(ui, |ui| {
                    ui.add(
                        TextEdit::singleline(&mut self.text).id(id).desired_width(84.0).horizontal_align(Align::Center),
                    );
                });
            },
        );
    }
}

impl Stage {
    pub(crate) fn begin_renaming(&mut self) {
        let Some(line) = self.selection.line() else { return };
        let eyes = [self.hand.cursor.map(|cursor| cursor.eye), self.flat.eye, self.solid.eye].into_iter().flatten();
        let tab = eyes.flat_map(|eye| self.tabs(eye, &self.current)).find(|tab| tab.name == *line);
        self.hand.entry = tab.map(|tab| Entry::new(Purpose::Rename(line.clone()), line.to_string(), tab.ends[0]));
    }

    /// A length that cannot be read leaves the field open, with the reason.
    pub(super) fn accept_entry(&mut self) {
        let Some(Entry { purpose, text, .. }) = self.hand.entry.clone() else { return };
        let text = text.trim();
        let length = typed_length(text, self.work().units()).and_then(|metres| match metres > 0.0 {
            true => Ok(metres),
            false => Err("Give a length that is more than nothing".into()),
        });
        self.notice = None;
        match (purpose, length) {
            (Purpose::Rename(line), _) if line == text => {}
            (Purpose::Rename(line), _) => self.rename_line(&line, text),
            (_, Err(reason)) => return self.notice = Some(reason),
            (Purpose::Bay(line), Ok(width)) => self.set_bay(&line, width),
            (Purpose::Scale(known), Ok(metres)) => {
                self.underlay.iter_mut().filter(|_| known.length() > 0.0).for_each(|image| image.scale(known, metres))
            }
        }
        self.hand.entry = None;
    }

    pub fn set_bay(&mut self, line: &Id, width: f64) {
        self.orders.push(Order::of(
            Desk::BayWidth,
            json!({"line": line, "width": width}),
            format!("Set the bay that ends at {line}"),
        ));
    }

    pub fn rename_line(&mut self, line: &Id, name: &str) {
        self.orders.push(Order::of(
            Desk::LineRename,
            json!({"line": line, "name": name}),
            format!("Rename line {line} to {name}"),
        ));
        self.selection = Selection::Nothing;
    }
}
