//! Everything that happens in a job, and how each happening reads.

use itertools::Itertools;
use modeller_editor::{counted, printable};
use serde::{Deserialize, Serialize};

use crate::tally::FULL_LIKENESS;
use crate::{Ending, Point, Round, Scheme, Spent, Usage};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    #[default]
    Idle,
    Scheme,
    /// The job waits for a person.
    Approval,
    Drawing,
    Crit,
    Ended,
}

impl Phase {
    pub fn label(self) -> &'static str {
        match self {
            Self::Idle => "Not started",
            Self::Scheme => "Stating a scheme",
            Self::Approval => "Waiting for approval",
            Self::Drawing => "Drawing",
            Self::Crit => "Crit",
            Self::Ended => "Ended",
        }
    }
}

/// One line of the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    Started {
        brief: String,
        references: Vec<String>,
        service: String,
        model: String,
        crit_model: String,
        ceiling: u32,
    },
    /// `round` is 0 until drawing begins.
    Turn {
        phase: Phase,
        round: u32,
    },
    /// A reply that was paid for. `spent` is the job's total with it.
    Step {
        model: String,
        usage: Usage,
        spent: Spent,
        said: String,
    },
    Retry {
        why: String,
        seconds: f64,
    },
    /// A call that the drafter made, with the reason if it was refused.
    Tool {
        name: String,
        refused: Option<String>,
    },
    Scheme {
        scheme: Scheme,
    },
    Approved,
    Amended {
        words: String,
    },
    Drafted {
        revision: u32,
        text: String,
        blocking: usize,
    },
    /// The pictures that a model was shown, and those that could not be made.
    Looked {
        revision: u32,
        views: Vec<String>,
        lost: Vec<String>,
    },
    Evaluated {
        satisfied: bool,
        departures: Vec<String>,
    },
    /// `findings` is all of the crit's so far.
    Judged {
        round: Round,
        findings: Vec<Point>,
        is_best: bool,
        spent: Spent,
    },
    Ended(Ending),
}

impl Event {
    /// What a person is shown of it, which may be nothing. No line holds a control character.
    pub fn lines(&self) -> Vec<String> {
        let one = |line: String| vec![line];
        let lines = match self {
            Self::Started { service, model, crit_model, .. } if model == crit_model => {
                one(format!("Drafting with {model} at {service}"))
            }
            Self::Started { service, model, crit_model, .. } => {
                one(format!("Drafting with {model} at {service}, and {crit_model} as the crit"))
            }
            Self::Turn { phase, round: 0 } => one(phase.label().to_owned()),
            Self::Turn { phase, round } => one(format!("Round {round}: {}", phase.label().to_lowercase())),
            Self::Retry { why, seconds } => one(format!("  Trying again in {seconds:.0} s: {why}")),
            Self::Step { said, .. } if !said.is_empty() => one(format!("  “{}”", opening(said))),
            Self::Tool { name, refused: Some(why) } => one(format!("  Refused {name}: {}", opening(why))),
            Self::Scheme { scheme } => scheme.lines().iter().map(|line| format!("  {line}")).collect(),
            Self::Approved => one("  Approved".into()),
            Self::Amended { words } => one(format!("  Sent back: {words}")),
            Self::Drafted { revision, text, blocking } => {
                one(format!("  Revision {revision}: {}, {blocking} blocking", counted(text.lines().count(), "line")))
            }
            Self::Looked { views, lost, .. } => {
                let seen = (!views.is_empty()).then(|| format!("  Looked at {}", views.join(", ")));
                seen.into_iter().chain(lost.iter().map(|why| format!("  Not drawn: {why}"))).collect()
            }
            Self::Evaluated { satisfied, departures } => {
                let verdict = format!("  The drafter is {}satisfied", if *satisfied { "" } else { "not " });
                [verdict].into_iter().chain(departures.iter().map(|why| format!("  Departs from {why}"))).collect()
            }
            Self::Judged { round, findings, spent, .. } => {
                let marks =
                    round.marks.iter().map(|mark| format!("  {}/2 {}: {}", mark.score, mark.dimension, mark.because));
                let point =
                    |it: &Point| format!("  Finding {}, {}: {} ({})", it.id, it.state.label(), it.fault, it.view);
                let total = format!("  Likeness {} of {FULL_LIKENESS}; so far {spent}", round.likeness);
                marks.chain(findings.iter().map(point)).chain([total]).collect()
            }
            Self::Ended(ending) => one(ending.sentence.clone()),
            Self::Step { .. } | Self::Tool { .. } => Vec::new(),
        };
        lines.iter().map(|line| printable(line).replace('\n', " ")).collect()
    }
}

/// The first line of some words, short enough for one line of a terminal or two.
pub(crate) fn opening(words: &str) -> String {
    shortened(&words.lines().next().unwrap_or_default().split_whitespace().join(" "), 160)
}

/// At most `most` characters and an ellipsis.
pub(crate) fn shortened(words: &str, most: usize) -> String {
    words.char_indices().nth(most).map_or_else(|| words.to_owned(), |(end, _)| format!("{}…", &words[..end]))
}
