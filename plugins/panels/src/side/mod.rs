//! The panel beside the views.

mod facts;
mod film;
mod history;
mod outliner;
mod properties;
#[cfg(feature = "drafter")]
mod studio;

use egui::{Context, Margin, Panel, ScrollArea, Ui};
use modeller_film::Candidate;
use modeller_viewport::Order;

use crate::bench::Bench;
use crate::store::Side;
use crate::widgets::bar;

/// What the panels remember about the open building.
pub struct State {
    outliner: outliner::Outliner,
    sets: facts::Sets,
    /// The proposer's, once it has been asked.
    pub candidates: Option<Vec<Candidate>>,
    #[cfg(feature = "drafter")]
    pub studio: studio::Studio,
}

impl State {
    pub fn new(context: &Context) -> Self {
        Self {
            outliner: Default::default(),
            sets: facts::sets(context),
            candidates: None,
            #[cfg(feature = "drafter")]
            studio: Default::default(),
        }
    }

    /// What the views show in place of the building while the studio has a draft.
    pub fn draft(&self) -> Option<&Order> {
        cfg_select! {
            feature = "drafter" => self.studio.draft(),
            _ => None,
        }
    }
}

impl Bench<'_> {
    pub fn side_panel(&mut self, ui: &mut Ui) {
        #[cfg(feature = "drafter")]
        self.follow_job();
        let Some(side) = self.shell.preferences.choices.side else { return };
        let frame = bar(ui, Margin { left: 12, right: 2, top: 10, bottom: 0 });
        Panel::right("side").frame(frame).resizable(true).default_size(292.0).size_range(250.0..=520.0).show(
            ui,
            |ui| {
                let scrolled = ScrollArea::vertical().id_salt(side.desk()).auto_shrink(false).content_margin(Margin {
                    right: 10,
                    bottom: 12,
                    ..Margin::ZERO
                });
                match side {
                    Side::Properties => _ = scrolled.show(ui, |ui| self.properties(ui)),
                    Side::Film => _ = scrolled.show(ui, |ui| self.film(ui)),
                    Side::Outliner => self.outliner(ui, scrolled),
                    Side::History => self.history(ui, scrolled),
                    #[cfg(feature = "drafter")]
                    Side::Studio => _ = scrolled.show(ui, |ui| self.studio(ui)),
                    #[cfg(not(feature = "drafter"))]
                    Side::Studio => self.shell.preferences.choices.side = None,
                }
            },
        );
    }
}
