//! Everything in the building, by storey and kind.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use egui::{ScrollArea, Ui};
use modeller_editor::Snapshot;
use modeller_editor::desk::Desk;
use modeller_language::format_area;
use modeller_model::{Element, Id, Kind};
use modeller_viewport::{Picked, Same, Selection};

use crate::bench::Bench;
use crate::widgets::{Line, glow, icon_of, sentence, text_field, title};

/// A storey, or one kind on it.
type Branch = (Id, Option<Kind>);

#[derive(Default)]
pub struct Outliner {
    filter: String,
    open: BTreeSet<Branch>,
    /// Dropped whenever the filter or what is open changes.
    rows: Option<(Same<Snapshot>, Vec<Row>)>,
    /// The selection that was last opened up to.
    followed: Selection,
}

enum Row {
    Branch {
        branch: Branch,
        words: String,
        count: usize,
        is_open: bool,
    },
    Element(Arc<Element>),
    /// One that has no place on a storey.
    Entity(Id, &'static str),
}

impl Outliner {
    fn list(&self, snapshot: &Snapshot) -> Vec<Row> {
        let (filter, mut rows) = (self.filter.trim().to_lowercase(), Vec::new());
        let has = |words: &str| filter.is_empty() || words.to_lowercase().contains(&filter);
        let branch = |branch: Branch, words, count| {
            let is_open = !filter.is_empty() || self.open.contains(&branch);
            (Row::Branch { branch, words, count, is_open }, is_open)
        };
        for storey in snapshot.building().storeys.iter().rev() {
            let mut kinds: BTreeMap<Kind, Vec<&Arc<Element>>> = BTreeMap::new();
            for element in
                storey.elements.iter().filter(|element| has(&element.id) || element.name.as_deref().is_some_and(has))
            {
                kinds.entry(element.kind).or_default().push(element);
            }
            let (row, is_open) =
                branch((storey.id.clone(), None), sentence(&storey.name), kinds.values().map(Vec::len).sum());
            rows.push(row);
            for (kind, elements) in kinds.into_iter().filter(|_| is_open) {
                let (row, is_open) =
                    branch((storey.id.clone(), Some(kind)), sentence(&kind.name().replace('-', " ")), elements.len());
                rows.push(row);
                rows.extend(elements.into_iter().filter(|_| is_open).cloned().map(Row::Element));
            }
        }
        let apart = snapshot.document().entries().iter().filter(|entry| entry.storeys.is_empty() && has(&entry.id));
        rows.extend(
            apart
                .filter(|entry| entry.entity.name() != "storey")
                .map(|entry| Row::Entity(entry.id.clone(), entry.entity.name())),
        );
        rows
    }
}

impl Bench<'_> {
    pub(super) fn outliner(&mut self, ui: &mut Ui, mut area: ScrollArea) {
        let (outliner, stage) = (&mut self.open.side.outliner, &mut self.open.stage);
        title(ui, Desk::PanelOutliner.row().label);
        let filter = text_field(&mut outliner.filter, egui::Id::new("filter"), "Filter")
            .desired_width(ui.available_width() - 10.0);
        let is_filtered = ui.add(filter).changed();
        let is_new = outliner.followed != stage.selection || outliner.open.is_empty() && outliner.rows.is_none();
        let revealed = if is_new { stage.selected_element() } else { None };
        if is_new {
            outliner.followed = stage.selection.clone();
            outliner.open.extend(stage.storey().map(|storey| (storey.id.clone(), None)));
            outliner.open.extend(
                revealed
                    .iter()
                    .flat_map(|element| [None, Some(element.kind)].map(|kind| (element.storey.clone(), kind))),
            );
        }
        let snapshot = Same(stage.current().clone());
        let kept = outliner.rows.take().filter(|(old, _)| *old == snapshot && !is_filtered && !is_new);
        let rows = kept.map_or_else(|| outliner.list(&snapshot), |(_, rows)| rows);
        if let Some(place) = revealed.and_then(|wanted| {
            rows.iter().position(|row| matches!(row, Row::Element(element) if element.id == wanted.id))
        }) {
            area = area.vertical_scroll_offset((place as f32 * Line::HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        let mut toggled = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, Line::HEIGHT, rows.len(), |ui, shown| {
            for row in &rows[shown] {
                toggled = self.outline_row(ui, row).or(toggled.take());
            }
        });
        let outliner = &mut self.open.side.outliner;
        outliner.followed = self.open.stage.selection.clone();
        outliner.rows = Some((snapshot, rows));
        if let Some(branch) = toggled {
            if !outliner.open.remove(&branch) {
                outliner.open.insert(branch);
            }
            outliner.rows = outliner.rows.take().map(|(snapshot, _)| (snapshot.clone(), outliner.list(&snapshot)));
        }
    }

    /// Returns a branch that was clicked.
    fn outline_row(&mut self, ui: &mut Ui, row: &Row) -> Option<Branch> {
        let stage = &mut self.open.stage;
        let (response, picked) = match row {
            Row::Branch { branch, words, count, is_open } => {
                let (icon, depth) = (if *is_open { "caret-down" } else { "caret-right" }, u8::from(branch.1.is_some()));
                return Line { icon, words, aside: &count.to_string(), depth, ..Line::default() }
                    .show(ui)
                    .clicked()
                    .then(|| branch.clone());
            }
            Row::Element(element) => {
                if stage.pointed_at().is_some_and(|pick| pick.covers(element)) {
                    glow(ui, Line::HEIGHT);
                }
                let aside = &element
                    .room()
                    .map(|room| format_area(room.outline.area(), stage.work().units()))
                    .unwrap_or_default();
                let (words, is_chosen) = (
                    element.name.as_deref().unwrap_or(&element.id),
                    stage.selection.picks().iter().any(|pick| pick.covers(element)),
                );
                let response =
                    Line { icon: icon_of(element.kind), words, aside, depth: 2, is_chosen, ..Line::default() }.show(ui);
                if response.clicked() {
                    stage.go_to_storey(&element.storey);
                }
                (response, Picked::element(element))
            }
            Row::Entity(id, kind) => {
                let line = Line {
                    icon: "brackets-curly",
                    words: id,
                    aside: kind,
                    is_chosen: stage.selection.has_entity(id),
                    ..Line::default()
                };
                (line.show(ui), Picked::entity(id.clone()))
            }
        };
        if response.double_clicked() {
            self.shell.asked.push(Desk::FitSelection);
        } else if response.clicked() {
            stage.selection.choose(picked, ui.input(|input| input.modifiers.shift));
        } else if response.hovered() {
            stage.hovered = Some(picked);
        }
        None
    }
}
