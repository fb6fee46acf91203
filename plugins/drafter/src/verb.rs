//! `draft`: the loop from the command line.

use std::fs::File;
use std::io::{self, Write};
use std::time::Duration;

use bevy_app::{App, Plugin};
use crossbeam_channel::{Receiver, RecvTimeoutError, TryRecvError};
use modeller_editor::{Action, AddAction, Answer, Call, Effect, NewFile, Offer, Page, Refusal, Row, Status, Subject};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::job::GLANCE;
use crate::{
    Board, Brief, Event, Hosts, Job, Key, Phase, Point, Reason, Reference, Round, Session, Settings, Spent, log,
};

/// Adds the `draft` action.
pub struct DrafterPlugin;

impl Plugin for DrafterPlugin {
    fn build(&self, app: &mut App) {
        app.add_action::<Draft>();
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    /// What to design, in your own words.
    brief: Option<String>,
    /// A new .ndjson file for the best draft.
    out: Option<String>,
    /// A PNG or JPEG photograph that the building should resemble. Give it up to eight times.
    #[serde(default)]
    reference: Vec<String>,
    /// The lot, in metres: width by depth (20x30), or its corners ("0,0 20,0 20,30 0,24").
    site: Option<String>,
    /// The model that draws (google/gemini-3.5-flash). It must take images and tools.
    model: Option<String>,
    /// The model that reviews (the same).
    crit_model: Option<String>,
    /// An OpenAI-compatible service (OpenRouter, with the key in OPENROUTER_API_KEY).
    base_url: Option<String>,
    /// The environment variable that holds the key for that service. Without it, no key is sent there.
    key_env: Option<String>,
    /// The most rounds (3).
    ceiling: Option<u32>,
    /// How many rounds may pass with no better likeness (2).
    patience: Option<u32>,
    /// The likeness, out of 10, at which a draft passes (8).
    bar: Option<u8>,
    /// US dollars. No request is made once this much is spent.
    cap: Option<f64>,
    /// Seconds that one reply may take (300).
    timeout: Option<u32>,
    /// Pause for you to approve or amend the scheme.
    #[serde(default)]
    approve: bool,
    /// A file to which every event is added, a JSON line each.
    events: Option<String>,
    /// Show a saved log of events, with no network. With out, also write its best draft.
    replay: Option<String>,
}

impl Action for Draft {
    const ROW: Row = Row::new(
        "draft",
        "Draft from a brief",
        "Have a vision model draft a building from a brief. A separate call reviews each round's drawings, and the best \
         draft is kept. The brief, photographs and drawings go to the model's service, which may charge for them.",
    )
    .example(r#"--brief "A garden studio of 20 m² with north light" --out studio.ndjson --cap 1"#)
    .icon("magic-wand")
    .subject(Subject::Nothing)
    .effects(&[Effect::Connects, Effect::WritesFiles])
    .offer(Offer::Command("it spends the user's money at an outside service; an agent draws with the other verbs"))
    .handler(file!(), "Draft");
    type Reply = Drafted;

    fn run(self, call: &mut Call) -> Result<Drafted, Refusal> {
        let out = self.out.as_ref().map(|name| call.new_building(name)).transpose()?;
        let mut follower = Follower { board: Board::default(), out, written: String::new(), log: None };
        match &self.replay {
            Some(_) if self.brief.is_some() || self.events.is_some() => {
                return Err(Refusal::bad_argument("`replay` runs no job", "leave out `brief` and `events`"));
            }
            Some(name) => {
                log::replay(&call.path(name)?)?.iter().for_each(|event| follower.show(event));
                follower.save()?;
            }
            None => self.live(call, &mut follower)?,
        }
        let Board { ending, rounds, findings, departures, spent, blocking, .. } = follower.board;
        let out = self.out.filter(|_| !follower.written.is_empty());
        if let Some(ending) = ending.as_ref().filter(|_| self.replay.is_none())
            && let Reason::NoCredit | Reason::Failed = ending.reason
        {
            let code = if ending.reason == Reason::NoCredit { "no-credit" } else { "draft-failed" };
            let kept = out.map(|out| format!("; the draft is in `{out}`")).unwrap_or_default();
            return Err(Refusal::new(code, &ending.sentence, ending.hint.clone().unwrap_or_default() + &kept));
        }
        Ok(Drafted {
            passed: ending.as_ref().is_some_and(|ending| ending.passed),
            reason: ending.as_ref().map(|ending| ending.reason),
            likeness: ending.as_ref().and_then(|ending| ending.likeness),
            hint: ending.as_ref().and_then(|ending| ending.hint.clone()),
            sentence: ending
                .map_or_else(|| "The log breaks off before the job's end.".into(), |ending| ending.sentence),
            has_draft: !follower.board.best.is_empty(),
            blocking,
            out,
            rounds,
            findings,
            departures,
            spent,
        })
    }
}

impl Draft {
    fn settings(&self) -> Result<Settings, Refusal> {
        let usual = Settings::from_environment();
        // The name is not repeated, in case it is the key itself.
        let unset =
            || Refusal::new("no-key", "the variable that --key-env names is not set", "give its name, without a $");
        let settings = Settings {
            model: self.model.clone().unwrap_or(usual.model),
            crit_model: self.crit_model.clone().unwrap_or(usual.crit_model),
            base_url: self.base_url.clone().unwrap_or(usual.base_url),
            key: self.key_env.as_ref().map(|name| Key::from_variable(name).ok_or_else(unset)).transpose()?,
            ceiling: self.ceiling.unwrap_or(usual.ceiling),
            patience: self.patience.unwrap_or(usual.patience),
            bar: self.bar.unwrap_or(usual.bar),
            cap: self.cap,
            approve: self.approve,
            timeout: self.timeout.map_or(usual.timeout, |seconds| Duration::from_secs(seconds.into())),
            ..usual
        };
        settings.check().map(|()| settings)
    }

    fn brief(&self, call: &Call) -> Result<Brief, Refusal> {
        let missing =
            || Refusal::bad_argument("missing argument `brief`", "say what to design, or give a log to `replay`");
        // One too many is enough to be refused.
        let references = self.reference.iter().take(Brief::MOST_REFERENCES + 1);
        let brief = Brief {
            words: self.brief.clone().ok_or_else(missing)?,
            site: self.site.as_deref().map(str::parse).transpose()?,
            references: references.map(|name| Reference::read(&call.path(name)?)).collect::<Result<_, _>>()?,
        };
        brief.check().map(|()| brief)
    }

    fn live(&self, call: &Call, follower: &mut Follower) -> Result<(), Refusal> {
        let brief = self.brief(call)?;
        let out = follower
            .out
            .as_ref()
            .ok_or_else(|| Refusal::bad_argument("missing argument `out`", "name a new .ndjson file"))?;
        let settings = self.settings()?;
        if let Some(name) = &self.events {
            if call.path(name)? == out.path() {
                return Err(Refusal::bad_argument("`events` and `out` are one file", "give each its own"));
            }
            follower.log = Some((name.clone(), call.log_file(name)?));
        }
        let job = Job::start(Session::new(&call.client()), Hosts::verbs(), brief, settings, || {})?;
        let answers = if self.approve { typed_lines() } else { crossbeam_channel::never() };
        let (mut trouble, mut is_asking) = (None, false);
        while follower.board.ending.is_none() {
            match job.events().recv_timeout(GLANCE) {
                Ok(event) => {
                    trouble = trouble.or(follower.take(&event).err());
                    is_asking = follower.board.phase == Phase::Approval && matches!(event, Event::Turn { .. });
                    if is_asking {
                        say("Press Enter to approve it, type what to change, or type `stop`.");
                    }
                }
                Err(RecvTimeoutError::Timeout) => is_asking = is_asking && !decide(&job, &answers),
                Err(RecvTimeoutError::Disconnected) => break,
            }
            // Work that cannot be kept is not paid for.
            if call.progress().is_cancelled() || trouble.is_some() {
                job.stop();
            }
        }
        trouble.map_or(Ok(()), Err)
    }
}

/// Standard input, on a thread of its own so that Ctrl-C is not kept waiting.
fn typed_lines() -> Receiver<String> {
    let (sender, lines) = crossbeam_channel::bounded(0);
    std::thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    lines
}

/// Passes on the person's answer, if there is one yet. With nobody there, nothing is approved.
fn decide(job: &Job, answers: &Receiver<String>) -> bool {
    match answers.try_recv() {
        Err(TryRecvError::Empty) => return false,
        Err(TryRecvError::Disconnected) => job.stop(),
        Ok(line) => match line.trim().to_lowercase().as_str() {
            "" | "y" | "yes" | "ok" | "approve" => job.approve(),
            "stop" | "n" | "no" | "q" | "quit" => job.stop(),
            _ => job.amend(&line),
        },
    }
    true
}

fn say(line: &str) {
    // With nobody to tell, the job still goes on.
    let _ = writeln!(io::stderr(), "{line}");
}

/// The terminal, the log and the draft's file, which all follow the one stream.
struct Follower {
    board: Board,
    out: Option<NewFile>,
    /// What is in `out`.
    written: String,
    log: Option<(String, File)>,
}

impl Follower {
    fn show(&mut self, event: &Event) {
        self.board.apply(event);
        // The ending is the verb's reply.
        if !matches!(event, Event::Ended(_)) {
            event.lines().iter().for_each(|line| say(line));
        }
    }

    /// A failure of either file does not keep the event from the other.
    fn take(&mut self, event: &Event) -> Result<(), Refusal> {
        self.show(event);
        let logged = self
            .log
            .iter_mut()
            .try_for_each(|(name, file)| log::append(file, event).map_err(|error| Refusal::cannot_write(name, &error)));
        self.save().and(logged)
    }

    fn save(&mut self) -> Result<(), Refusal> {
        if let Some(out) = self.out.as_mut().filter(|_| self.board.best != self.written) {
            out.write(&self.board.best)?;
            self.written.clone_from(&self.board.best);
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct Drafted {
    passed: bool,
    /// None for a log that breaks off.
    reason: Option<Reason>,
    sentence: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    /// None if nothing was written.
    out: Option<String>,
    likeness: Option<u8>,
    blocking: usize,
    rounds: Vec<Round>,
    findings: Vec<Point>,
    departures: Vec<String>,
    spent: Spent,
    #[serde(skip)]
    has_draft: bool,
}

impl Answer for Drafted {
    fn status(&self) -> Status {
        match self.likeness {
            _ if self.passed => Status::Yes,
            None if self.has_draft && self.blocking == 0 => Status::Inconclusive,
            _ => Status::No,
        }
    }

    fn tell(&self, page: &mut Page) {
        let row = |it: &Round| {
            [it.number as usize, it.likeness.into(), it.closed, it.blocking].map(|n| n.to_string()).to_vec()
        };
        page.table(&["round", "likeness", "closed", "blocking"], self.rounds.iter().map(row));
        page.verdict(self.passed, &self.sentence);
        self.hint.iter().for_each(|hint| page.line(format!("To do better, {hint}.")));
        self.out.iter().for_each(|out| page.line(format!("Wrote {out}")));
        let caution = self.likeness.map_or("", |_| " Likeness is a model's opinion, and a pass never means safe.");
        page.aside(format!("Used {}.{caution}", self.spent));
    }
}
