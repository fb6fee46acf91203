//! What is wrong or unusual. A click shows the fault, and a button makes the repair.

use egui::{Align, Align2, FontId, Layout, Rect, ScrollArea, Ui, UiBuilder, vec2};
use modeller_editor::desk::Desk;
use modeller_model::Finding;
use modeller_viewport::theme::{colours, measures};
use modeller_viewport::{Order, Picked};

use crate::bench::Bench;
use crate::control::{Control, Tone};
use crate::widgets::{mark_of, note, put, sentence, strip};

const HEIGHT: f32 = 40.0;

impl Bench<'_> {
    pub(super) fn not_checked(&self, ui: &mut Ui) {
        ui.add(
            egui::Label::new(egui::RichText::new("A pass never means safe. What is not checked?").weak())
                .truncate()
                .show_tooltip_when_elided(false),
        )
        .on_hover_ui(|ui| {
            ui.set_max_width(460.0);
            self.open.stage.shown().report().not_checked.iter().for_each(|words| _ = ui.label(sentence(words)));
        });
    }

    pub(super) fn findings(&mut self, ui: &mut Ui) {
        let snapshot = self.open.stage.shown().clone();
        let findings = &snapshot.report().findings;
        if findings.is_empty() {
            ui.add_space(8.0);
            note(ui, "  The checks found nothing.");
        }
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, HEIGHT, findings.len(), |ui, rows| {
            findings[rows].iter().for_each(|finding| self.finding(ui, finding));
        });
    }

    fn finding(&mut self, ui: &mut Ui, finding: &Finding) {
        let (colours, stage) = (colours(ui), &self.open.stage);
        let response = strip(ui, HEIGHT, stage.selection.has_entity(&finding.entity));
        let (rect, (glyph, colour)) = (response.rect.shrink2(vec2(8.0, 4.0)), mark_of(finding, colours));
        let mut right = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center)));
        self.fix(&mut right, finding);
        right.label(egui::RichText::new(format!("{} · line {}", finding.code.name(), finding.line)).small().weak());
        let words = Rect::from_x_y_ranges(rect.left() + 24.0..=right.min_rect().left() - 10.0, rect.y_range());
        let (above, below) = words.split_top_bottom_at_fraction(0.52);
        ui.painter().text(
            egui::pos2(rect.left(), above.center().y),
            Align2::LEFT_CENTER,
            glyph,
            FontId::proportional(15.0),
            colour,
        );
        put(ui, above, &sentence(&finding.message), FontId::proportional(measures().text), colours.text);
        put(ui, below, &sentence(&finding.hint), FontId::proportional(measures().small), colours.weak);
        if response.hovered() {
            self.open.stage.hovered = Some(Picked::entity(finding.entity.clone()));
        }
        if Control::new(Desk::ShowFinding).explained(response.on_hover_text(sentence(&finding.message))) {
            self.open.stage.show_finding(finding);
        }
    }

    /// The button for a finding's repair, if it has one.
    pub fn fix(&mut self, ui: &mut Ui, finding: &Finding) {
        let stage = &mut self.open.stage;
        let obstacle = stage.preview.as_ref().map(|_| "Finish what is being drawn first");
        if let Some(fix) = &finding.fix
            && Control::new(Desk::ApplyFix).unless(obstacle).button(ui, Tone::Plain)
        {
            let put = fix.put.iter().filter_map(|entity| entity.as_object().cloned()).collect();
            stage.ask(Ok(Order::edit(format!("Fix {}", finding.entity), put, fix.remove.clone())));
        }
    }
}
