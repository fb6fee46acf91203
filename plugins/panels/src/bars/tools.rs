//! The rail of tools, and the options of the one in hand.

use crate::control::{Control, Tone};
use egui::scroll_area::ScrollBarVisibility;
use egui::{Align2, Id, Margin, Panel, Rect, ScrollArea, Ui};
use modeller_editor::desk::Desk;
use modeller_language::EntitySpec;
use modeller_viewport::Tool;
use modeller_viewport::edits::set;
use modeller_viewport::theme::measures;

use crate::bench::Bench;
use crate::field::Field;
use crate::widgets::{bar, sentence, tablet};

const RAIL: &[&[Desk]] = &[
    &[Desk::ToolSelect, Desk::ToolGridLine],
    &[Desk::ToolFootprint, Desk::ToolRoom, Desk::ToolWall, Desk::ToolDoor, Desk::ToolWindow, Desk::ToolOpening],
    &[Desk::ToolStair, Desk::ToolColumn, Desk::ToolBeam, Desk::ToolSlab, Desk::ToolRoof],
    &[Desk::ToolFurniture, Desk::ToolDuct, Desk::ToolMarker],
    &[Desk::ToolSection, Desk::ToolBand, Desk::ToolMeasure],
];

impl Bench<'_> {
    pub fn tool_rail(&mut self, ui: &mut Ui) {
        Panel::left("tools").frame(bar(ui, Margin::same(6))).exact_size(41.0).resizable(false).show(ui, |ui| {
            ScrollArea::vertical().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (index, group) in RAIL.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    self.icons(ui, group);
                }
            });
        });
    }

    pub fn tool_options(&mut self, ui: &mut Ui, views: Rect) {
        let stage = &mut self.open.stage;
        let kinds = stage.tool.kinds();
        let Some(spec) =
            EntitySpec::named(stage.tool.kind()).filter(|_| !stage.tool.offered().is_empty() || kinds.len() > 1)
        else {
            return;
        };
        tablet(ui, spec.name, views.shrink(4.0), Align2::CENTER_BOTTOM, |ui| {
            for &kind in &kinds {
                if Control::new(stage.tool.desk).on(kind == spec.name).worded(ui, "", &sentence(kind), Tone::Quiet) {
                    stage.take_tool(Tool::drawing(kind));
                }
            }
            ui.spacing_mut().item_spacing.x = measures().gap;
            ui.spacing_mut().interact_size.y = measures().row;
            for spec in stage.tool.offered().iter().filter_map(|name| spec.field(name)) {
                ui.add_space(6.0);
                ui.weak(sentence(spec.name)).on_hover_text(sentence(spec.about));
                let field = Field { spec, value: stage.tool.options.get(spec.name), work: stage.work() };
                match field.show(
                    ui,
                    Id::new(("option", spec.name)),
                    if spec.form.contains("length") { 92.0 } else { 104.0 },
                ) {
                    Some(Ok(value)) => set(&mut stage.tool.options, spec.name, value),
                    Some(Err(reason)) => stage.notice = Some(reason),
                    None => {}
                }
            }
            ui.add_space(0.0);
        });
    }
}
