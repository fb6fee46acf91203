//! What was built for the selection: measurements, findings, and a linked element's property sets.

use egui::{CollapsingHeader, Context, Label, RichText, Ui};
use modeller_editor::Snapshot;
use modeller_language::format_area;
use modeller_model::{Detail, Element, Id, Units};
use modeller_viewport::theme::colours;
use modeller_viewport::{Same, Worker};

use crate::bench::Bench;
use crate::field::length;
use crate::widgets::{fact, mark_of, note, section, sentence};

/// Each set's name, and its properties' names and values.
type Listed = Vec<(String, Vec<(String, String)>)>;

/// Reads a linked element's property sets, which the first time means reading its file.
pub type Sets = Worker<(Same<Snapshot>, Id), (Id, Listed)>;

pub fn sets(context: &Context) -> Sets {
    Worker::new(context, |(snapshot, id): (Same<Snapshot>, Id)| {
        let shown = |(name, value): (String, serde_json::Value)| {
            (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        let sets = snapshot
            .linker()
            .properties(&id)
            .into_iter()
            .map(|set| (set.name, set.properties.into_iter().map(shown).collect()));
        (id.clone(), sets.collect())
    })
}

pub fn measurements(ui: &mut Ui, element: &Element, units: Units) {
    let (size, shown) = (element.bounds.size(), |metres: f64| length((metres * 1e3).round() / 1e3, units));
    section(ui, "As built");
    match &element.detail {
        Detail::Room(room) => fact(ui, "Net area", &format_area(room.outline.area(), units)),
        Detail::Wall(wall) => fact(ui, "Length", &shown(wall.line.length())),
        Detail::Roof(roof) => fact(ui, "Area", &format_area(roof.area, units)),
        Detail::Stair(stair) if stair.risers > 0 => {
            fact(ui, "Risers", &format!("{} of {}", stair.risers, shown(stair.riser)))
        }
        Detail::Member(member) => fact(ui, "Length", &shown(member.axis[0].distance(member.axis[1]))),
        _ => {}
    }
    fact(ui, "In plan", &format!("{} × {}", shown(size.x), shown(size.y)));
    fact(ui, "Height", &shown(size.z));
}

impl Bench<'_> {
    pub(super) fn findings_of(&mut self, ui: &mut Ui, entity: &Id, element: Option<&Element>) {
        const MOST: usize = 4;
        let snapshot = self.open.stage.current().clone();
        let is_linked = element.is_some_and(|element| element.linked.is_some());
        let concerns = |finding: &&modeller_model::Finding| {
            (finding.entity == *entity && !is_linked)
                || element.is_some_and(|element| finding.ids.contains(&element.id))
        };
        for finding in snapshot.report().findings.iter().filter(concerns).take(MOST) {
            let (glyph, colour) = mark_of(finding, colours(ui));
            ui.add_space(10.0);
            ui.add(Label::new(RichText::new(format!("{glyph} {}", sentence(&finding.message))).color(colour)).wrap());
            note(ui, &sentence(&finding.hint));
            self.fix(ui, finding);
        }
    }

    pub(super) fn linked(&mut self, ui: &mut Ui, element: &Element) {
        let Some(linked) = &element.linked else { return };
        section(ui, "Linked");
        fact(ui, "Class", &linked.class);
        fact(ui, "GlobalId", &element.id);
        linked.material.iter().for_each(|material| fact(ui, "Material", material));
        note(ui, "It follows the grid. Its file is never changed.");
        let answer = self.open.side.sets.ask((Same(self.open.stage.current().clone()), element.id.clone()));
        for (index, (name, properties)) in
            answer.filter(|(id, _)| *id == element.id).into_iter().flat_map(|(_, sets)| sets).enumerate()
        {
            CollapsingHeader::new(name).id_salt((index, name)).show_unindented(ui, |ui| {
                properties.iter().for_each(|(name, value)| fact(ui, name, value));
            });
        }
    }
}
