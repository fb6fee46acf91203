//! The loop: a scheme, its approval, then rounds of drawing and crit.

use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::crit::Crit;
use crate::ending::Halt;
use crate::job::{Decision, Link};
use crate::service::{Part, Service, Transcript};
use crate::session::OpenSession;
use crate::tally::{Candidate, Tally};
use crate::tools::{self, Progress, Step};
use crate::{Brief, Ending, Event, Hosts, Phase, Point, PointState, Reason, Session, Settings};

/// The most replies in a turn.
const SCHEME_STEPS: usize = 6;
const DRAWING_STEPS: usize = 24;
/// Replies running that may do nothing, having no call or only refused ones.
const IDLE_STEPS: usize = 6;
/// With this many left, the drafter is told so.
const LAST_STEPS: usize = 3;

/// What a job is given.
pub(crate) struct Commission {
    pub brief: Brief,
    pub settings: Settings,
    pub hosts: Hosts,
    pub link: Link,
}

impl Commission {
    /// Runs the job to its end, whatever goes wrong.
    pub fn carry_out(self, session: Session, service: Service) {
        let Self { brief, settings, link, .. } = &self;
        link.emit(Event::Started {
            brief: brief.words.clone(),
            references: brief.references.iter().map(|reference| reference.name.clone()).collect(),
            service: service.name().to_owned(),
            model: settings.model.trim().to_owned(),
            crit_model: settings.crit_model().to_owned(),
            ceiling: settings.ceiling,
        });
        let ending = match session.open(brief.site.as_ref(), link.stop.clone()) {
            Ok(session) => {
                let (tools, tally) = (tools::definitions(), Tally::default());
                Run { given: &self, session, service, tools, amendments: Vec::new(), tally }.end()
            }
            Err(refusal) => Tally::default().ending(refusal.into(), None, settings.bar),
        };
        link.emit(Event::Ended(ending));
    }
}

struct Run<'a> {
    given: &'a Commission,
    session: OpenSession,
    service: Service,
    tools: Vec<Value>,
    /// What the person has said in sending schemes back. The crit holds the building to that too.
    amendments: Vec<String>,
    tally: Tally,
}

impl Run<'_> {
    fn end(mut self) -> Ending {
        let halt = catch_unwind(AssertUnwindSafe(|| self.rounds().unwrap_or_else(|halt| halt))).unwrap_or_else(|_| {
            Halt::failed(
                "the program failed",
                "this is a fault in modeller or in a host; please report it with the log",
            )
        });
        let latest = (self.session.draft.revision > 0).then(|| self.candidate());
        self.tally.ending(halt, latest, self.given.settings.bar)
    }

    fn candidate(&self) -> Candidate {
        let draft = &self.session.draft;
        Candidate { text: draft.snapshot.text().to_owned(), blocking: draft.blocking().len() }
    }

    fn say(&mut self, words: impl Into<String>) {
        self.session.transcript.user([Part::Text(words.into())]);
    }

    /// `Ok` is an end by the counts, and `Err` one that cuts a round short.
    fn rounds(&mut self) -> Result<Halt, Halt> {
        let Commission { brief, settings, link, .. } = self.given;
        let reply = self.session.draft.ask("syntax", Value::Null)?.value();
        let syntax = reply["syntax"].as_str().unwrap_or_default();
        let rules = format!(include_str!("../../../assets/drafter/drafter.md"), steps = DRAWING_STEPS, syntax = syntax);
        self.session.transcript = Transcript::new(rules);
        self.session.transcript.user(brief.parts().into_iter().chain([Part::Text("State your scheme.".into())]));
        self.scheme()?;
        self.say(match brief.site {
            Some(_) => "Draw the scheme. The lot stays in the draft as `lot`. Stand the building on it with each grid's `origin`.",
            None => "Draw the scheme.",
        });
        loop {
            let (round, before) = (self.tally.rounds.len() as u32 + 1, self.session.draft.snapshot.clone());
            self.turn(Phase::Drawing, round)?;
            let draft = &self.session.draft;
            if !draft.is_built() {
                let why = format!("the drafter's turn in round {round} left nothing that can be built");
                return Ok(Halt::new(Reason::NoDraft, why).hint(ABLER));
            }
            if draft.snapshot.text() == before.text() {
                return Ok(Halt::new(
                    Reason::NothingClosed,
                    format!("round {round} changed nothing, and so closed nothing"),
                ));
            }
            link.emit(Event::Turn { phase: Phase::Crit, round });
            self.crit()?;
            if let Some(halt) = self.tally.verdict(settings) {
                return Ok(halt);
            }
            self.say(self.work_order());
        }
    }

    fn scheme(&mut self) -> Result<(), Halt> {
        let Commission { settings, link, .. } = self.given;
        loop {
            if !self.turn(Phase::Scheme, 0)? {
                let why = format!("the drafter stated no scheme in {SCHEME_STEPS} replies");
                return Err(Halt::new(Reason::NoScheme, why).hint(ABLER));
            }
            if !settings.approve {
                return Ok(());
            }
            match link.ask_the_person()? {
                Decision::Approve => {
                    link.emit(Event::Approved);
                    return Ok(());
                }
                Decision::Amend(words) => {
                    self.say(format!("The client sends the scheme back, saying: {}\nState it again.", json!(words)));
                    self.amendments.push(words.clone());
                    link.emit(Event::Amended { words });
                }
            }
        }
    }

    /// Returns whether the drafter ended the turn itself, before its steps ran out.
    fn turn(&mut self, phase: Phase, round: u32) -> Result<bool, Halt> {
        let Commission { settings, hosts, link, .. } = self.given;
        let (steps, closing) =
            if phase == Phase::Scheme { (SCHEME_STEPS, "state_scheme") } else { (DRAWING_STEPS, "evaluate") };
        link.emit(Event::Turn { phase, round });
        let mut idle = 0;
        for left in (0..steps).rev() {
            let completion =
                self.service.complete(settings.model.trim(), &self.session.transcript, &self.tools, link)?;
            self.session.transcript.assistant(&completion);
            match Step::new(&mut self.session, hosts, link, phase).run(&completion.calls)? {
                Progress::Ended => return Ok(true),
                Progress::Worked => idle = 0,
                Progress::Idle => idle += 1,
            }
            if left == 0 || idle == IDLE_STEPS {
                break;
            } else if completion.calls.is_empty() {
                self.say(format!("Only tool calls have any effect. The turn ends with `{closing}`."));
            } else if left == LAST_STEPS && phase == Phase::Drawing {
                self.say(format!("{left} replies are left in this turn."));
            }
        }
        Ok(false)
    }

    fn crit(&mut self) -> Result<(), Halt> {
        let Commission { brief, settings, hosts, link } = self.given;
        let crit = Crit {
            model: settings.crit_model(),
            brief,
            amendments: &self.amendments,
            rubric: &self.session.scheme.as_ref().expect("drawing begins only once there is a scheme").rubric,
            earlier: (!self.tally.rounds.is_empty()).then(|| self.tally.in_state(PointState::Open)),
        };
        let review = crit.review(&self.session.draft, hosts, &mut self.service, link)?;
        let (round, is_best) = self.tally.record(review, self.candidate());
        link.emit(Event::Judged { round, findings: self.tally.points.clone(), is_best, spent: self.service.spent() });
        Ok(())
    }

    /// The findings that survive, and nothing of the marks.
    fn work_order(&self) -> String {
        let entry =
            |it: &&Point| json!({"view": it.view, "fault": it.fault, "remedy": it.remedy, "still_seen": it.stood});
        let open = self.tally.in_state(PointState::Open);
        let findings = if open.is_empty() { "none".into() } else { open.iter().map(entry).join("\n") };
        format!(
            "The review's findings that are open:\n{findings}\n{}\nThis turn's work is to cure these and nothing else. \
             Then look, and evaluate.",
            tools::work(&self.session.draft),
        )
    }
}

const ABLER: &str = "choose a model that takes images and follows tool schemas";
