//! The counts on which a job ends, and the best draft so far. The drafter's own verdict is not among them.

use std::cmp::Reverse;

use modeller_editor::counted;
use serde::{Deserialize, Serialize};

use crate::crit::{FULL_MARK, Review};
use crate::ending::Halt;
use crate::scheme::DIMENSIONS;
use crate::{Ending, Mark, Reason, Settings};

pub(crate) const FULL_LIKENESS: u8 = DIMENSIONS as u8 * FULL_MARK;
/// Rechecks running that a finding stands at before it is stuck.
const STUCK_AFTER: usize = 2;

/// A finding of the crit's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub id: u32,
    pub view: String,
    pub fault: String,
    pub remedy: String,
    pub state: PointState,
    /// What the crit saw each time that it still stood.
    pub stood: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PointState {
    Open,
    Closed,
    /// It is not tried again.
    Stuck,
}

impl PointState {
    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Closed => "closed",
            Self::Stuck => "stuck",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub number: u32,
    /// The sum of the marks, from 0 to 10.
    pub likeness: u8,
    pub blocking: usize,
    /// The crit's findings that it closed.
    pub closed: usize,
    pub marks: Vec<Mark>,
}

/// A draft that might be kept.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub text: String,
    pub blocking: usize,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub points: Vec<Point>,
    pub rounds: Vec<Round>,
    /// The draft, with its round's place in `rounds`.
    best: Option<(Candidate, usize)>,
}

/// A draft that can be built beats one that cannot, whatever it looks like.
fn rank(blocking: usize, likeness: Option<u8>) -> impl Ord {
    (blocking == 0, likeness, Reverse(blocking))
}

impl Tally {
    pub fn in_state(&self, state: PointState) -> Vec<&Point> {
        self.points.iter().filter(|point| point.state == state).collect()
    }

    /// Returns the round, and whether its draft is the best so far. Of equals, the later has closed more.
    pub fn record(&mut self, review: Review, draft: Candidate) -> (Round, bool) {
        let mut closed = 0;
        for point in self.points.iter_mut().filter(|point| point.state == PointState::Open) {
            match review.standing.iter().find(|(id, _)| *id == point.id) {
                Some((_, because)) => point.stood.push(because.clone()),
                None => (point.state, closed) = (PointState::Closed, closed + 1),
            }
            if point.stood.len() >= STUCK_AFTER {
                point.state = PointState::Stuck;
            }
        }
        for raised in review.raised {
            let (id, state, stood) = (self.points.len() as u32 + 1, PointState::Open, Vec::new());
            self.points.push(Point { id, view: raised.view, fault: raised.fault, remedy: raised.remedy, state, stood });
        }
        let (place, likeness) = (self.rounds.len(), review.marks.iter().map(|mark| mark.score).sum());
        let round = Round { number: place as u32 + 1, likeness, blocking: draft.blocking, closed, marks: review.marks };
        let is_best = self
            .kept()
            .is_none_or(|(_, best)| rank(round.blocking, Some(likeness)) >= rank(best.blocking, Some(best.likeness)));
        if is_best {
            self.best = Some((draft, place));
        }
        self.rounds.push(round.clone());
        (round, is_best)
    }

    fn kept(&self) -> Option<(&Candidate, &Round)> {
        self.best.as_ref().map(|(draft, place)| (draft, &self.rounds[*place]))
    }

    /// Why no further round should be drawn, if none should.
    pub fn verdict(&self, settings: &Settings) -> Option<Halt> {
        let (last, earlier) = self.rounds.split_last()?;
        let (open, stuck) = (self.in_state(PointState::Open).len(), self.in_state(PointState::Stuck).len());
        let peak = self.rounds.iter().min_by_key(|round| Reverse(round.likeness))?;
        let (reason, why) = if open + last.blocking + self.points.len() == 0 {
            (Reason::Closed, "the crit found nothing to change".into())
        } else if open + last.blocking + stuck == 0 {
            (Reason::Closed, "every finding of the crit's is closed".into())
        } else if open + last.blocking == 0 {
            (Reason::Stuck, format!("nothing is left to try but {}", counted(stuck, "stuck finding")))
        } else if earlier.last().is_some_and(|before| last.closed == 0 && last.blocking >= before.blocking) {
            (Reason::NothingClosed, format!("round {} closed nothing", last.number))
        } else if last.number - peak.number >= settings.patience {
            (Reason::Flat, format!("likeness has not risen since round {}", peak.number))
        } else if last.number >= settings.ceiling {
            (Reason::Ceiling, format!("the ceiling of {} is reached", counted(settings.ceiling as usize, "round")))
        } else {
            return None;
        };
        Some(Halt::new(reason, why))
    }

    /// `latest` is the draft as it stands, which the crit may not have seen.
    pub fn ending(&self, halt: Halt, latest: Option<Candidate>, bar: u8) -> Ending {
        let unseen = latest.as_ref().filter(|latest| {
            self.kept().is_none_or(|(_, best)| rank(latest.blocking, None) > rank(best.blocking, Some(best.likeness)))
        });
        let (draft, round) = match (unseen, self.kept()) {
            (None, Some((draft, round))) => (Some(draft), Some(round)),
            (latest, _) => (latest, None),
        };
        let blocking = draft.map_or(0, |draft| draft.blocking);
        let blocks = if blocking == 0 { "nothing blocking".into() } else { counted(blocking, "blocking finding") };
        let kept = match (draft, round) {
            (None, _) => "there is no draft".into(),
            (_, None) => format!("the latest draft is kept, with {blocks}, but the crit has not seen it"),
            (_, Some(Round { number, likeness, .. })) => {
                let closed: usize = self.rounds.iter().take(*number as usize).map(|round| round.closed).sum();
                let left = match self.points.len() - closed {
                    0 => String::new(),
                    left => format!(", {} of the crit's unmet", counted(left, "finding")),
                };
                let short = if *likeness < bar { format!(", which is below the bar of {bar}") } else { String::new() };
                format!("round {number} is kept, with {blocks}{left} and likeness {likeness} of {FULL_LIKENESS}{short}")
            }
        };
        let mut letters = halt.why.trim_end_matches('.').chars();
        let why: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        Ending {
            reason: halt.reason,
            sentence: format!("{why}; {kept}."),
            hint: halt.hint,
            passed: blocking == 0 && round.is_some_and(|round| round.likeness >= bar),
            likeness: round.map(|round| round.likeness),
            blocking,
            text: draft.map(|draft| draft.text.clone()).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crit::Raised;

    /// Whatever the crit says, a job ends by its ceiling and keeps a draft that no round has beaten.
    #[test]
    fn any_run_of_reviews_ends_in_time_with_the_best_draft() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let settings = Settings { ceiling: random.u32(1..7), patience: random.u32(1..4), ..Settings::default() };
            let mut tally = Tally::default();
            let raised = Raised { view: "plan".into(), fault: "fault".into(), remedy: "remedy".into() };
            let halt = loop {
                let mark =
                    Mark { dimension: String::new(), because: String::new(), score: random.u8(..=FULL_LIKENESS) };
                let review = Review {
                    marks: vec![mark],
                    raised: vec![raised.clone(); if tally.rounds.is_empty() { random.usize(..6) } else { 0 }],
                    standing: (1..6).filter(|_| random.bool()).map(|id| (id, String::new())).collect(),
                };
                tally.record(review, Candidate { text: tally.rounds.len().to_string(), blocking: random.usize(..3) });
                if let Some(halt) = tally.verdict(&settings) {
                    break halt;
                }
                assert!(tally.rounds.len() < settings.ceiling as usize, "seed {seed}");
            };
            let ending = tally.ending(halt, None, settings.bar);
            let kept = &tally.rounds[ending.text.parse::<usize>().unwrap()];
            let worth = |round: &Round| (round.blocking == 0, round.likeness);
            assert!(tally.rounds.iter().all(|round| worth(round) <= worth(kept)), "seed {seed}");
            assert_eq!(ending.passed, kept.blocking == 0 && kept.likeness >= 8, "seed {seed}");
        }
    }
}
