//! The film's bands, what the judge says that each sees, and the proposer's candidates.

use egui::{Label, RichText, Ui};
use modeller_editor::desk::Desk;
use modeller_film::{Judgement, Verdict};
use modeller_language::EntitySpec;
use modeller_model::{Film, word};
use modeller_viewport::theme::{colours, measures, strong};
use modeller_viewport::{Picked, Selection};

use crate::bench::Bench;
use crate::widgets::{Line, at_right, note, section, sentence, title};

impl Bench<'_> {
    pub(super) fn film(&mut self, ui: &mut Ui) {
        let snapshot = self.open.stage.shown().clone();
        let (films, reel) = (&snapshot.building().films, &mut self.open.stage.reel);
        title(ui, Desk::PanelFilm.row().label);
        if films.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                films
                    .iter()
                    .enumerate()
                    .for_each(|(index, film)| _ = ui.selectable_value(&mut reel.film, index, film.id.as_str()))
            });
        }
        let Some(film) = reel.film(snapshot.building()) else { return };
        let judgement = reel.flight().and_then(|flight| flight.judgement.clone());
        judgement.iter().for_each(|judgement| verdict(ui, judgement));
        self.bands(ui, film, judgement.as_ref());
        self.candidates(ui);
        section(ui, "Camera");
        self.settings(ui, "film", snapshot.document().entry(&film.id).map(|entry| &entry.id));
        ui.add_space(8.0);
        self.buttons(ui, &[Desk::Bake]);
    }

    fn bands(&mut self, ui: &mut Ui, film: &Film, judgement: Option<&Judgement>) {
        section(ui, "Bands");
        if film.bands.is_empty() {
            note(ui, "With no bands, the film tours every storey.");
        }
        for (index, band) in film.bands.iter().enumerate() {
            let stage = &mut self.open.stage;
            let report = judgement.and_then(|judgement| judgement.bands.iter().find(|report| report.id == band.id));
            let aside =
                &report.map(|report| format!("sees {}, {} clear", report.seen, report.seen_clear)).unwrap_or_default();
            let (words, is_chosen) = (&format!("{}  {}", index + 1, band.id), stage.selection.has_entity(&band.id));
            let response =
                Line { icon: Desk::ToolBand.row().icon, words, aside, is_chosen, ..Line::default() }.show(ui);
            if response.clicked() {
                stage.selection = Selection::of([Picked::entity(band.id.clone())]);
                stage.go_to_storey(&band.storey);
                stage.reel.go_to(band);
            } else if response.hovered() {
                stage.hovered = Some(Picked::entity(band.id.clone()));
            }
            if let Some(declared) = stage.work().declared(&band.id).ok().filter(|_| is_chosen) {
                let fields = ["length", "hold", "z"].iter().filter_map(|name| EntitySpec::named("band")?.field(name));
                fields.for_each(|field| self.field(ui, field, std::slice::from_ref(&declared)));
                ui.horizontal(|ui| {
                    self.icons(ui, &[Desk::BandEarlier, Desk::BandLater, Desk::Turn]);
                    at_right(ui, |ui| self.icons(ui, &[Desk::Delete]));
                });
            }
        }
        self.buttons(ui, &[Desk::ToolBand, Desk::Propose]);
    }

    fn candidates(&mut self, ui: &mut Ui) {
        let (stage, Some(candidates)) = (&mut self.open.stage, &mut self.open.side.candidates) else { return };
        section(ui, "Suggested");
        if candidates.is_empty() {
            note(ui, "There is no band to suggest.");
        }
        let mut taken = None;
        for (index, candidate) in candidates.iter().enumerate() {
            let storey = candidate.band["storey"].as_str().unwrap_or("band");
            let (words, aside) =
                (&format!("{}, {} new", sentence(storey), candidate.adds), &format!("sees {}", candidate.seen));
            let response = Line { icon: Desk::TakeCandidate.row().icon, words, aside, ..Line::default() }.show(ui);
            if response.hovered() {
                stage.reel.candidate = stage.work().ends_of_band(&candidate.band);
            }
            taken = response.on_hover_text(Desk::TakeCandidate.row().about).clicked().then_some(index).or(taken);
        }
        if let Some(index) = taken {
            stage.ask(stage.work().add_band(&candidates.remove(index).band));
        }
    }
}

fn verdict(ui: &mut Ui, judgement: &Judgement) {
    let colours = colours(ui);
    let colour = match judgement.verdict {
        Verdict::Sees => colours.good,
        Verdict::Blind => colours.blocking,
        Verdict::Inconclusive => colours.advisory,
    };
    ui.label(RichText::new(word(&judgement.verdict)).font(strong(measures().text)).color(colour));
    note(ui, &sentence(&judgement.reason));
    for collision in judgement.collisions.iter().take(3) {
        ui.add(Label::new(RichText::new(sentence(&collision.message)).small().color(colours.blocking)).wrap());
    }
}
