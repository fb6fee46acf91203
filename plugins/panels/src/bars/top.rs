//! The menus, and the few actions that are always in reach.

use egui::{Align2, FontId, Margin, MenuBar, Panel, Ui};
use itertools::Itertools;
use modeller_editor::desk::Desk;
use modeller_editor::{Entry, Menu};
use modeller_viewport::theme::{colours, icon, measures};

use crate::control::{Control, Tone};
use crate::desktop::Desktop;
use crate::store::{Layout, Side};
use crate::widgets::{at_right, bar};

/// The actions that start a group within their menu.
const BREAKS: &[Desk] = &[
    Desk::Save,
    Desk::Trace,
    Desk::Close,
    Desk::Cut,
    Desk::Mirror,
    Desk::Delete,
    Desk::ToolFootprint,
    Desk::ToolDoor,
    Desk::ToolStair,
    Desk::ToolFurniture,
    Desk::ToolSection,
    Desk::StoreyAdd,
    Desk::ShowPlan,
    Desk::Fit,
    Desk::LookCorner,
    Desk::Walk,
    Desk::Theme,
    Desk::BandEarlier,
    Desk::Propose,
    Desk::PanelFindings,
];

pub fn menu_of(desk: Desk) -> Option<Menu> {
    desk.row().entries.iter().find_map(|entry| if let Entry::Menu(menu) = entry { Some(*menu) } else { None })
}

impl Desktop {
    pub(crate) fn top_bar(&mut self, ui: &mut Ui) {
        Panel::top("top").frame(bar(ui, Margin::symmetric(6, 4))).exact_size(36.0).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.spacing_mut().interact_size.y = measures().row + 5.0;
                MenuBar::new().ui(ui, |ui| {
                    ui.spacing_mut().button_padding.x = 7.0;
                    self.menus(ui);
                    ui.separator();
                    self.icons(ui, [Desk::Save, Desk::Undo, Desk::Redo, Desk::Export]);
                    at_right(ui, |ui| self.arrangement(ui));
                });
            });
        });
    }

    fn control(&self, desk: Desk) -> Control {
        self.shell.control(self.open.as_ref(), desk)
    }

    fn icons(&mut self, ui: &mut Ui, desks: impl IntoIterator<Item = Desk>) {
        let pressed = desks.into_iter().filter(|&desk| self.control(desk).icon(ui)).collect_vec();
        self.shell.asked.extend(pressed);
    }

    fn menus(&mut self, ui: &mut Ui) {
        for menu in Desk::ALL.iter().filter_map(|&desk| menu_of(desk)).sorted().dedup() {
            ui.menu_button(format!("{menu:?}"), |ui| {
                ui.set_min_width(230.0);
                (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.x) = (1.0, 6.0);
                for desk in Desk::ALL.iter().copied().filter(|&desk| menu_of(desk) == Some(menu)) {
                    if BREAKS.contains(&desk) {
                        ui.separator();
                    }
                    if self.control(desk).item(ui) {
                        self.ask(desk);
                    }
                }
            });
        }
    }

    /// From the right: the panels, the layouts, the palette, and the building's name in what is left.
    fn arrangement(&mut self, ui: &mut Ui) {
        if self.open.is_some() {
            for desks in [Side::DESKS, Layout::DESKS] {
                self.icons(ui, desks.iter().rev().copied());
                ui.separator();
            }
        }
        let palette = self.control(Desk::Palette);
        let words = if ui.available_width() > 320.0 { format!("Search    {}", palette.key()) } else { String::new() };
        if palette.worded(ui, icon(Desk::Palette.row().icon), &words, Tone::Quiet) {
            self.ask(Desk::Palette);
        }
        if let Some(open) = self.open.as_ref().filter(|_| ui.available_width() > 160.0) {
            let (room, font) = (ui.available_rect_before_wrap(), FontId::proportional(measures().text));
            let name = format!("{}{}", open.name(), if open.standing.unsaved { "  ·  not saved" } else { "" });
            ui.painter_at(room).text(room.center(), Align2::CENTER_CENTER, name, font, colours(ui).weak);
        }
    }
}
