//! Every key and gesture in the table.

use egui::{FontId, Rect, ScrollArea, Sense, Ui, vec2};
use itertools::Itertools;
use modeller_editor::Entry;
use modeller_editor::desk::Desk;
use modeller_viewport::input::Chord;
use modeller_viewport::theme::{colours, measures};

use super::Fate;
use crate::bars::menu_of;
use crate::widgets::{put, section};

pub(super) fn show(ui: &mut Ui) -> Fate {
    let room = ui.content_rect().size();
    let count = ((room.x - 80.0) / 290.0).clamp(1.0, 4.0) as usize;
    ui.set_width(count as f32 * 290.0);
    ui.heading(Desk::Shortcuts.row().label);
    let lines = Desk::ALL.iter().filter_map(|&desk| Some((menu_of(desk), desk, way_to(desk)?))).collect_vec();
    ScrollArea::vertical().max_height(room.y - 200.0).min_scrolled_height(room.y - 200.0).show(ui, |ui| {
        ui.columns(count, |columns| {
            for (ui, lines) in columns.iter_mut().zip(lines.chunks(lines.len().div_ceil(count))) {
                ui.spacing_mut().item_spacing.y = 1.0;
                for group in lines.chunk_by(|a, b| a.0 == b.0) {
                    section(ui, &group[0].0.map_or("Pointer and keys".into(), |menu| format!("{menu:?}")));
                    group.iter().for_each(|(_, desk, way)| line(ui, *desk, way));
                }
            }
        });
    });
    Fate::Stays
}

fn way_to(desk: Desk) -> Option<String> {
    desk.row().entries.iter().find_map(|entry| match entry {
        Entry::Key(text) => Chord::parse(text).map(Chord::label),
        Entry::Gesture(words) | Entry::Modifier(words) => Some(words.to_string()),
        _ => None,
    })
}

fn line(ui: &mut Ui, desk: Desk, way: &str) {
    let ((rect, response), colours) =
        (ui.allocate_exact_size(vec2(ui.available_width() - 18.0, 19.0), Sense::hover()), colours(ui));
    let key = ui.painter().text(
        rect.right_center(),
        egui::Align2::RIGHT_CENTER,
        way,
        FontId::proportional(measures().small),
        colours.accent,
    );
    let name = Rect::from_x_y_ranges(rect.left()..=key.left() - 6.0, rect.y_range());
    put(ui, name, desk.row().label, FontId::proportional(measures().text), colours.text);
    response.on_hover_text(desk.row().about);
}
