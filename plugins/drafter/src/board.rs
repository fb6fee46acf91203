//! The state of a job, as a fold over its events.

use crate::{Ending, Event, Phase, Point, Round, Scheme, Spent};

/// What there is to show. A live job and its saved log give the same board.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board {
    pub phase: Phase,
    pub brief: String,
    pub model: String,
    pub round: u32,
    pub ceiling: u32,
    pub scheme: Option<Scheme>,
    /// The draft as it stands, and at the end the best one. Empty if there is none.
    pub text: String,
    /// Rises whenever `text` changes.
    pub revision: u32,
    /// How many findings block `text`.
    pub blocking: usize,
    /// The draft to keep if nothing more were heard.
    pub best: String,
    pub rounds: Vec<Round>,
    pub findings: Vec<Point>,
    /// The promises that the drafter last said it had departed from, each with its reason.
    pub departures: Vec<String>,
    pub spent: Spent,
    pub feed: Vec<String>,
    pub ending: Option<Ending>,
}

impl Board {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Started { brief, model, ceiling, .. } => {
                *self = Self { brief: brief.clone(), model: model.clone(), ceiling: *ceiling, ..Self::default() };
            }
            Event::Turn { phase, round } => (self.phase, self.round) = (*phase, *round),
            Event::Step { spent, .. } => self.spent = *spent,
            Event::Scheme { scheme } => self.scheme = Some(scheme.clone()),
            Event::Drafted { text, blocking, .. } => {
                self.show(text, *blocking);
                if self.rounds.is_empty() {
                    self.best.clone_from(text);
                }
            }
            Event::Evaluated { departures, .. } => self.departures.clone_from(departures),
            Event::Judged { round, findings, is_best, .. } => {
                self.rounds.push(round.clone());
                self.findings.clone_from(findings);
                if *is_best {
                    self.best.clone_from(&self.text);
                }
            }
            Event::Ended(ending) => {
                self.show(&ending.text, ending.blocking);
                self.best.clone_from(&ending.text);
                (self.phase, self.ending) = (Phase::Ended, Some(ending.clone()));
            }
            Event::Retry { .. }
            | Event::Tool { .. }
            | Event::Approved
            | Event::Amended { .. }
            | Event::Looked { .. } => {}
        }
        self.feed.extend(event.lines());
    }

    fn show(&mut self, text: &str, blocking: usize) {
        self.blocking = blocking;
        if self.text != text {
            (self.text, self.revision) = (text.to_owned(), self.revision + 1);
        }
    }
}
