//! Any action, storey or element, by a few letters of its name.

use egui::{FontId, Id, Ui};
use modeller_editor::Entry;
use modeller_editor::desk::Desk;
use modeller_viewport::{Picked, Selection, Stage};

use super::Fate;
use crate::desktop::Desktop;
use crate::widgets::{Line, icon_of, note, sentence, text_field};

const SHOWN: usize = 12;

#[derive(Default)]
pub struct Palette {
    query: String,
    /// `None` until they have been searched for.
    hits: Option<Vec<Hit>>,
    chosen: usize,
}

struct Hit {
    target: Target,
    icon: &'static str,
    words: String,
    aside: String,
}

enum Target {
    Action(Desk),
    Storey(modeller_model::Id),
    Element(Picked),
}

/// How well some words answer a query; less is better.
fn rank(query: &str, name: &str, about: &str) -> Option<u8> {
    let (name, about) = (name.to_lowercase(), about.to_lowercase());
    let has_all = |text: &str| query.split_whitespace().all(|word| text.contains(word));
    [name == query, name.starts_with(query), has_all(&name), has_all(&format!("{name} {about}"))]
        .iter()
        .position(|&is| is)
        .map(|rank| rank as u8)
}

fn search(desktop: &Desktop, query: &str) -> Vec<Hit> {
    let offered =
        Desk::ALL.iter().filter(|&&desk| desk.row().entries.contains(&Entry::Palette) && desk != Desk::Palette);
    let action = |&desk: &Desk| {
        let (row, control) = (desk.row(), desktop.shell.control(desktop.open.as_ref(), desk));
        let hit = Hit {
            target: Target::Action(desk),
            icon: row.icon,
            words: row.label.into(),
            aside: control.obstacle.map_or(control.key(), String::from),
        };
        Some((rank(query, row.label, row.about)? + if control.obstacle.is_some() { 2 } else { 0 }, hit))
    };
    let mut hits: Vec<_> = offered.filter_map(action).collect();
    hits.extend(
        desktop.stage().filter(|_| !query.is_empty()).map(|stage| in_building(stage, query)).unwrap_or_default(),
    );
    hits.sort_by_key(|(rank, _)| *rank);
    hits.into_iter().map(|(_, hit)| hit).take(SHOWN).collect()
}

fn in_building(stage: &Stage, query: &str) -> Vec<(u8, Hit)> {
    let building = stage.work().building;
    let storeys = building.storeys.iter().filter_map(|storey| {
        let hit = Hit {
            target: Target::Storey(storey.id.clone()),
            icon: "stack-simple",
            words: sentence(&storey.name),
            aside: "storey".into(),
        };
        Some((rank(query, &storey.name, "storey")?, hit))
    });
    let elements = building.elements().filter_map(|element| {
        let words = element.name.as_deref().unwrap_or(&element.id);
        let rank = rank(query, words, &element.id)?;
        let aside = format!("{}, {}", element.kind.name(), element.storey);
        Some((
            rank,
            Hit {
                target: Target::Element(Picked::element(element)),
                icon: icon_of(element.kind),
                words: words.into(),
                aside,
            },
        ))
    });
    storeys.take(SHOWN).chain(elements.take(20 * SHOWN)).collect()
}

impl Palette {
    pub(super) fn show(&mut self, ui: &mut Ui, desktop: &mut Desktop, keys: &[Desk]) -> Fate {
        ui.set_width(480.0);
        let field = text_field(&mut self.query, Id::new("palette"), "An action, storey or element")
            .font(FontId::proportional(15.0));
        let response = ui.add(field.desired_width(f32::INFINITY).frame(egui::Frame::NONE));
        response.request_focus();
        ui.separator();
        if response.changed() {
            (self.hits, self.chosen) = (None, 0);
        }
        let hits = self.hits.get_or_insert_with(|| search(desktop, &self.query.trim().to_lowercase()));
        let step = isize::from(keys.contains(&Desk::StepDown)) - isize::from(keys.contains(&Desk::StepUp));
        self.chosen = self.chosen.saturating_add_signed(step).min(hits.len().saturating_sub(1));
        let mut taken = hits.get(self.chosen).filter(|_| keys.contains(&Desk::Confirm));
        ui.spacing_mut().item_spacing.y = 1.0;
        for (index, hit) in hits.iter().enumerate() {
            let line = Line {
                icon: hit.icon,
                words: &hit.words,
                aside: &hit.aside,
                is_chosen: index == self.chosen,
                ..Line::default()
            };
            taken = line.show(ui).clicked().then_some(hit).or(taken);
        }
        if hits.is_empty() {
            note(ui, "Nothing has that name.");
        }
        match (taken.map(|hit| &hit.target), &mut desktop.open) {
            (Some(Target::Action(desk)), _) => desktop.ask(*desk),
            (Some(Target::Storey(id)), Some(open)) => open.stage.go_to_storey(id),
            (Some(Target::Element(pick)), Some(open)) => {
                open.stage.selection = Selection::of([pick.clone()]);
                desktop.ask(Desk::FitSelection);
            }
            _ => return Fate::Stays,
        }
        Fate::Closes
    }
}
