//! The selection's fields, from the language's description of its entity.

use egui::{Id as Widget, Ui};
use itertools::Itertools;
use modeller_editor::counted;
use modeller_editor::desk::Desk;
use modeller_language::{EntitySpec, FieldSpec, format_area};
use modeller_model::{Element, Id};
use modeller_viewport::edits::{Declared, kind_of, set, spec_of, typed_length};
use modeller_viewport::{Order, Selection};
use serde_json::Value;

use super::facts::measurements;
use crate::bench::Bench;
use crate::control::{Control, Tone};
use crate::field::{Field, length, typed};
use crate::widgets::{at_right, fact, named, note, section, sentence, title};

/// Points beside a field, for the button that resets it.
const RESET: f32 = 28.0;
/// The fields that say where an entity is. The pointer sets them, so they come last.
const PLACING: &[&str] = &[
    "rect",
    "ring",
    "holes",
    "at",
    "from",
    "to",
    "path",
    "point",
    "centre",
    "room",
    "footprint",
    "side",
    "between",
    "on",
    "storey",
    "count",
    "per_bay",
];
/// The most entities whose fields are shown together.
const MOST: usize = 200;

impl Bench<'_> {
    pub(super) fn properties(&mut self, ui: &mut Ui) {
        match self.open.stage.selection.clone() {
            Selection::Nothing => self.overview(ui),
            Selection::Line(line) => self.grid_line(ui, &line),
            selection @ Selection::Picks(_) => self.picks(ui, &selection.entities()),
        }
    }

    fn overview(&mut self, ui: &mut Ui) {
        let snapshot = self.open.stage.current().clone();
        title(ui, "Project");
        let project = snapshot.document().entries().iter().find(|entry| entry.entity.name() == "project");
        self.settings(ui, "project", project.map(|entry| &entry.id));
        if let Some(storey) = self.open.stage.work().storey.cloned() {
            ui.add_space(12.0);
            title(ui, &format!("Storey: {}", storey.name));
            if snapshot.document().declared(&storey.id).is_some() {
                self.settings(ui, "storey", Some(&storey.id));
            }
            let rooms = storey
                .elements
                .iter()
                .filter_map(|element| element.room())
                .map(|room| room.outline.area())
                .collect_vec();
            let area = format_area(rooms.iter().sum::<f64>() + 0.0, snapshot.building().project.units);
            fact(ui, "Net area", &format!("{area} in {}", counted(rooms.len(), "room")));
        }
        ui.add_space(6.0);
        self.buttons(ui, &[Desk::StoreyAdd, Desk::StoreyDuplicate]);
        if self.open.stage.work().storey.is_some_and(|storey| snapshot.document().declared(&storey.id).is_some())
            && Control::new(Desk::Delete).worded(
                ui,
                modeller_viewport::theme::icon("trash"),
                "Delete this storey",
                Tone::Plain,
            )
        {
            let work = self.open.stage.work();
            self.open.stage.ask(work.delete(work.storey.map(|storey| storey.id.clone()).as_slice()));
        }
    }

    /// The fields of an entity that the file may not have yet.
    pub(super) fn settings(&mut self, ui: &mut Ui, kind: &str, id: Option<&Id>) {
        let Some(spec) = EntitySpec::named(kind) else { return };
        let declared = id.and_then(|id| self.open.stage.work().declared(id).ok());
        let declared = declared.unwrap_or_else(|| Declared::from_iter([("t".into(), kind.into())]));
        spec.fields
            .iter()
            .filter(|field| !["format", "count"].contains(&field.name))
            .for_each(|field| self.field(ui, field, std::slice::from_ref(&declared)));
    }

    fn grid_line(&mut self, ui: &mut Ui, name: &Id) {
        let snapshot = self.open.stage.shown().clone();
        let (grid, units) = (&snapshot.building().grid, snapshot.building().project.units);
        let Some((axis, index)) = grid.find(name) else { return };
        let (lines, stage) = (grid.lines(axis), &mut self.open.stage);
        title(ui, &format!("Grid line {name}"));
        if let Some(new) =
            named(ui, "Name", "", |ui| typed(ui, Widget::new(("line", name)), name, "", ui.available_width()))
        {
            stage.rename_line(name, new.trim());
        }
        fact(ui, &axis.name().to_uppercase(), &length(lines[index].at, units));
        section(ui, "Bays");
        for pair in lines.windows(2).skip(index.saturating_sub(6)).take(12) {
            let (shown, id) = (length(pair[1].at - pair[0].at, units), Widget::new(("bay", &pair[1].name)));
            let label = format!("{} to {}", pair[0].name, pair[1].name);
            match named(ui, &label, "Later lines shift.", |ui| typed(ui, id, &shown, "", ui.available_width()))
                .map(|text| typed_length(&text, units))
            {
                Some(Ok(width)) => stage.set_bay(&pair[1].name, width),
                Some(Err(reason)) => stage.notice = Some(reason),
                None => {}
            }
        }
        ui.add_space(6.0);
        self.buttons(ui, &[Desk::BayAdd, Desk::Delete]);
    }

    fn picks(&mut self, ui: &mut Ui, ids: &[Id]) {
        let (work, element) = (self.open.stage.work(), self.open.stage.selected_element().cloned());
        let declared: Result<Vec<_>, _> = ids.iter().take(MOST).map(|id| work.declared(id)).collect();
        let (units, count) = (work.units(), self.open.stage.selection.picks().len());
        let element = element.filter(|_| count == 1);
        title(ui, &heading(ids, count, declared.as_deref().unwrap_or_default(), element.as_ref()));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let offered = [Desk::FlipSwing, Desk::FlipHinge, Desk::Turn, Desk::Duplicate, Desk::Mirror];
            self.icons(
                ui,
                &offered
                    .into_iter()
                    .filter(|&desk| declared.is_ok() && self.control(desk).obstacle.is_none())
                    .collect_vec(),
            );
            self.icons(ui, &[Desk::FitSelection]);
            if element.as_ref().is_none_or(|element| element.linked.is_none()) {
                at_right(ui, |ui| self.icons(ui, &[Desk::Delete]));
            }
        });
        match (&declared, &element) {
            (Ok(declared), _) if ids.len() <= MOST && declared.iter().map(kind_of).all_equal() => {
                self.fields(ui, ids, declared)
            }
            (_, Some(element)) if element.linked.is_some() => self.linked(ui, element),
            (Err(reason), _) => note(ui, &sentence(reason)),
            _ => {}
        }
        if count == 1 {
            self.findings_of(ui, &ids[0], element.as_ref());
        }
        element.iter().for_each(|element| measurements(ui, element, units));
    }

    fn fields(&mut self, ui: &mut Ui, ids: &[Id], declared: &[Declared]) {
        let Some(spec) = spec_of(&declared[0]) else { return };
        ui.add_space(4.0);
        if let [id] = ids
            && let Some(new) = named(ui, "Id", "What other lines call it.", |ui| {
                typed(ui, Widget::new(("id", id)), id, "", ui.available_width() - RESET)
            })
        {
            self.open.stage.ask(self.open.stage.work().rename(id, new.trim()));
        }
        let is_placing =
            |field: &&FieldSpec| PLACING.contains(&field.name) || field.name == "wall" && field.form.ends_with(" id");
        let own = spec.fields.iter().filter(|field| !is_placing(field)).sorted_by_key(|field| field.name == "head");
        own.for_each(|field| self.field(ui, field, declared));
        let is_used = |field: &&FieldSpec| {
            declared[0].contains_key(field.name) || field.default.as_ref().is_some_and(Value::is_string)
        };
        let placing = spec
            .fields
            .iter()
            .filter(is_placing)
            .filter(|field| ["storey", "count", "per_bay"].contains(&field.name) || is_used(field))
            .collect_vec();
        if ids.len() == 1 && !placing.is_empty() {
            section(ui, "Place");
            placing.into_iter().for_each(|field| self.field(ui, field, declared));
        }
    }

    /// One field of some entities of one kind. It is empty where they differ.
    pub(super) fn field(&mut self, ui: &mut Ui, spec: &FieldSpec, entities: &[Declared]) {
        let value = entities.iter().map(|entity| entity.get(spec.name)).all_equal_value().ok().flatten();
        let whose = entities[0].get("id").and_then(Value::as_str).unwrap_or(kind_of(&entities[0]));
        let changed = named(ui, &sentence(&spec.name.replace('_', " ")), spec.about, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let changed = Field { spec, value, work: self.open.stage.work() }.show(
                ui,
                Widget::new((whose, spec.name)),
                ui.available_width() - RESET,
            );
            let is_set = !spec.required
                && !PLACING.contains(&spec.name)
                && entities.iter().any(|entity| entity.contains_key(spec.name));
            if is_set && Control::new(Desk::ResetField).small(ui) { Some(Ok(Value::Null)) } else { changed }
        });
        let order = |value: Value| {
            let mut put = entities.to_vec();
            put.iter_mut().for_each(|entity| set(entity, spec.name, value.clone()));
            Order::put(format!("Set {} of {whose}{}", spec.name, if put.len() > 1 { " and others" } else { "" }), put)
        };
        if let Some(changed) = changed {
            self.open.stage.ask(changed.map(order));
        }
    }
}

fn heading(ids: &[Id], count: usize, declared: &[Declared], element: Option<&Element>) -> String {
    match (declared, element) {
        _ if count > 1 => format!("{count} selected"),
        ([only], Some(element)) if element.wall().is_some() && kind_of(only) != "wall" => {
            format!("Wall of {} {}", kind_of(only), ids[0])
        }
        ([only], _) => sentence(kind_of(only)),
        (_, Some(element)) => {
            element.name.clone().unwrap_or_else(|| format!("{} {}", sentence(&element.kind.name()), element.id))
        }
        _ => ids[0].to_string(),
    }
}
