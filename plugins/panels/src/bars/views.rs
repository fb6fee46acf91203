//! The controls that float over each view.

use egui::containers::menu::MenuButton;
use egui::{Align2, Button, FontId, Rect, RichText, ScrollArea, Ui, vec2};
use modeller_editor::desk::Desk;
use modeller_viewport::theme::{colours, icon, measures};
use modeller_viewport::{Pane, Sheet};

use crate::bench::Bench;
use crate::control::Tone;
use crate::field::length;
use crate::widgets::{Line, sentence, tablet};

/// Points. A narrower view leaves out the controls that are also in the menus.
const WIDE: f32 = 480.0;

impl Bench<'_> {
    pub fn view_controls(&mut self, ui: &mut Ui, pane: Pane, view: Rect) {
        if pane == Pane::Solid {
            return tablet(ui, "looks", view, Align2::RIGHT_TOP, |ui| {
                if self.shell.preferences.choices.layout == crate::store::Layout::Solid {
                    self.storey_menu(ui);
                    ui.separator();
                }
                self.icons(ui, &[Desk::Cutaway, Desk::Xray, Desk::Walk]);
                ui.separator();
                self.icons(ui, &[Desk::LookCorner, Desk::LookDown, Desk::Fit]);
            });
        }
        tablet(ui, "sheets", view, Align2::LEFT_TOP, |ui| {
            self.storey_menu(ui);
            self.sheet_menu(ui);
        });
        if view.width() > WIDE {
            tablet(ui, "drags", view, Align2::RIGHT_TOP, |ui| {
                self.grid_mode(ui);
                ui.separator();
                self.icons(ui, &[Desk::Ghost, Desk::Fit]);
            });
        }
        if self.open.stage.shown().text().is_empty() {
            let words = "Drag the outline of the house.\nIt brings a storey and a grid.";
            ui.painter_at(view).text(
                view.center_top() + vec2(0.0, 76.0),
                Align2::CENTER_CENTER,
                words,
                FontId::proportional(14.0),
                colours(ui).weak,
            );
        }
    }

    fn grid_mode(&mut self, ui: &mut Ui) {
        let (mode, colours) = (self.control(Desk::GridMode), colours(ui));
        let (desk, words, colour) = if mode.is_on {
            (Desk::GridShift, "Shift", colours.shift)
        } else {
            (Desk::GridMove, "Move", colours.accent)
        };
        if mode.on(false).tinted(colour).worded(ui, icon(desk.row().icon), words, Tone::Quiet) {
            self.shell.asked.push(Desk::GridMode);
        }
    }

    fn storey_menu(&mut self, ui: &mut Ui) {
        let name = self.open.stage.storey().map_or_else(|| "No storey".into(), |storey| sentence(&storey.name));
        drop_down(ui, &name, |ui| {
            let (stage, mut chosen) = (&mut self.open.stage, None);
            ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                for storey in stage.storeys().into_iter().rev() {
                    let (words, aside) = (&sentence(&storey.name), &length(storey.elevation, stage.work().units()));
                    let is_chosen = stage.storey().is_some_and(|own| own.id == storey.id);
                    let icon = Desk::ChooseStorey.row().icon;
                    if (Line { icon, words, aside, is_chosen, ..Line::default() }).show(ui).clicked() {
                        chosen = Some(storey.id.clone());
                    }
                }
            });
            chosen.iter().for_each(|id| stage.go_to_storey(id));
            ui.separator();
            self.items(ui, &[Desk::StoreyAdd, Desk::StoreyDuplicate]);
        });
    }

    fn sheet_menu(&mut self, ui: &mut Ui) {
        let stage = &mut self.open.stage;
        drop_down(ui, &name_of(stage.sheet()).1, |ui| {
            let sections = Sheet::sections(stage.work().building).into_iter().map(|section| Sheet::Section(section.id));
            for sheet in [Sheet::Plan].into_iter().chain(Sheet::SIDES.map(Sheet::Elevation)).chain(sections) {
                let (desk, words) = name_of(&sheet);
                if (Line {
                    icon: desk.row().icon,
                    words: &words,
                    is_chosen: *stage.sheet() == sheet,
                    ..Line::default()
                })
                .show(ui)
                .clicked()
                {
                    stage.show_sheet(sheet);
                }
            }
        });
    }
}

fn name_of(sheet: &Sheet) -> (Desk, String) {
    match sheet {
        Sheet::Plan => (Desk::ShowPlan, "Plan".into()),
        Sheet::Elevation(side) => (Desk::ShowElevation, format!("{} elevation", sentence(side.name()))),
        Sheet::Section(id) => (Desk::ShowSection, format!("Section {id}")),
    }
}

fn drop_down(ui: &mut Ui, words: &str, contents: impl FnOnce(&mut Ui)) {
    let words: String = words.chars().take(22).collect();
    let caret = RichText::new(icon("caret-down")).size(measures().small).weak();
    MenuButton::from_button(Button::new((words, caret)).frame_when_inactive(false)).ui(ui, |ui| {
        ui.set_width(220.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        contents(ui);
    });
}
