//! The drafter's seven tools. Each rule of the loop is a refusal here, since a prompt's rules get ignored.

use itertools::Itertools;
use modeller_editor::{Refusal, counted, read_arguments};
use modeller_language::Entity;
use modeller_model::Finding;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::draft::Draft;
use crate::ending::Halt;
use crate::hosts::PERSPECTIVES;
use crate::job::Link;
use crate::picture::Image;
use crate::scheme::Evaluation;
use crate::service::{Part, ToolCall, tool};
use crate::session::OpenSession;
use crate::{Event, Hosts, Phase, Reason, Scheme};

const MOST_CALLS: usize = 16;
const MOST_PICTURES: usize = 16;
const MOST_EXTRA_VIEWS: usize = 4;
const MOST_FINDINGS: usize = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Write {
    /// Every entity of the building.
    #[serde(deserialize_with = "entities")]
    #[schemars(with = "Vec<Entity>")]
    entities: Vec<Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Edit {
    /// Entities to add. One whose id is in the draft replaces that line whole.
    #[serde(default, deserialize_with = "entities")]
    #[schemars(with = "Vec<Entity>")]
    put: Vec<Value>,
    /// Ids of entities to remove, as `read` lists them.
    #[serde(default)]
    remove: Vec<String>,
}

/// Some providers refuse a tool with no parameters, so these two each have one of use.
#[derive(Deserialize, JsonSchema)]
struct Read {
    /// Only the lines that hold these characters.
    find: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Inspect {
    /// How many findings to skip.
    #[serde(default)]
    offset: usize,
}

#[derive(Deserialize, JsonSchema)]
struct Look {
    /// Up to four more views, named as in the scheme.
    #[serde(default)]
    also: Vec<String>,
}

/// A list of entities. Models often send the list, or each entity in it, as a string of JSON.
fn entities<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Value>, D::Error> {
    fn gather(given: Value, found: &mut Vec<Value>) -> serde_json::Result<()> {
        match given {
            Value::Array(list) => list.into_iter().try_for_each(|item| gather(item, found))?,
            Value::String(text) => {
                serde_json::Deserializer::from_str(&text).into_iter().try_for_each(|item| gather(item?, found))?;
            }
            Value::Object(mut entity) => {
                entity.retain(|_, value| !value.is_null());
                found.push(entity.into());
            }
            other => return Err(serde::de::Error::custom(format!("{other} is not an entity"))),
        }
        Ok(())
    }
    let mut found = Vec::new();
    gather(Value::deserialize(deserializer)?, &mut found).map_err(serde::de::Error::custom)?;
    Ok(found)
}

/// The same in every request, since changing them would break the prefix cache.
pub(crate) fn definitions() -> Vec<Value> {
    vec![
        tool::<Scheme>("state_scheme", "State the design before drawing it. You will answer for each view and fact."),
        tool::<Write>("write", "Replace the whole draft. Returns its blocking findings."),
        tool::<Edit>("edit", "Put and remove entities, all or nothing. Returns the draft's blocking findings."),
        tool::<Read>("read", "Give the draft's lines with their ids, and its measured areas and quantities."),
        tool::<Inspect>("inspect", "List the findings. Only blocking ones are work."),
        tool::<Look>("look", "See the plans, the promised views and two perspectives of the draft as it stands."),
        tool::<Evaluation>("evaluate", "End your turn with a verdict and an answer for every promise. Look first."),
    ]
}

/// Why a call did nothing, in words for the model.
struct Refused(String);

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(format!("{refusal}; {}", refusal.hint))
    }
}

fn refuse<T>(why: impl Into<String>) -> Result<T, Refused> {
    Err(Refused(why.into()))
}

fn arguments<A: DeserializeOwned>(call: &ToolCall) -> Result<A, Refused> {
    read_arguments(call.arguments.clone().map_err(Refused)?).map_err(|refusal| Refused(refusal.message))
}

/// What a reply came to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    /// It held no call, or only refused ones.
    Idle,
    Worked,
    /// It ended the turn.
    Ended,
}

/// The calls of one reply.
pub(crate) struct Step<'a> {
    session: &'a mut OpenSession,
    hosts: &'a Hosts,
    link: &'a Link,
    phase: Phase,
    /// They follow all the tools' replies, since some models ignore pictures in those.
    pictures: Vec<Image>,
    looked_at: Option<u32>,
    progress: Progress,
    conflict: Option<String>,
}

impl<'a> Step<'a> {
    pub fn new(session: &'a mut OpenSession, hosts: &'a Hosts, link: &'a Link, phase: Phase) -> Self {
        let looked_at = session.looked_at;
        Self { session, hosts, link, phase, pictures: Vec::new(), looked_at, progress: Progress::Idle, conflict: None }
    }

    /// Answers every call, in order.
    pub fn run(mut self, calls: &[ToolCall]) -> Result<Progress, Halt> {
        for (place, call) in calls.iter().enumerate() {
            let outcome = if self.progress == Progress::Ended {
                refuse("an earlier call in this reply has ended the turn")
            } else if place >= MOST_CALLS {
                refuse(format!("one reply may hold {MOST_CALLS} calls"))
            } else {
                self.call(call)
            };
            self.link.go_on()?;
            if outcome.is_ok() && self.progress == Progress::Idle {
                self.progress = Progress::Worked;
            }
            let refused = outcome.as_ref().err().map(|Refused(why)| why.clone());
            self.link.emit(Event::Tool { name: call.name.clone(), refused });
            self.session.transcript.answer(call, &outcome.unwrap_or_else(|Refused(why)| format!("Refused: {why}")));
            if let Some(conflict) = self.conflict {
                return Err(Halt::new(Reason::Conflict, conflict));
            }
        }
        if !self.pictures.is_empty() {
            self.session.transcript.user(self.pictures.into_iter().map(Part::Image));
        }
        // Only now, so that a `look` cannot vouch for an `evaluate` that was sent with it.
        self.session.looked_at = self.looked_at;
        Ok(self.progress)
    }

    fn call(&mut self, call: &ToolCall) -> Result<String, Refused> {
        match (call.name.as_str(), self.phase) {
            ("state_scheme", Phase::Scheme) => self.state_scheme(arguments(call)?),
            ("state_scheme", _) => {
                refuse("the scheme is fixed once drawing has begun; record departures in `evaluate`")
            }
            ("write" | "edit" | "look" | "evaluate", Phase::Scheme) => {
                refuse("nothing can be drawn before a scheme. Call `state_scheme` first.")
            }
            ("write", _) => match arguments(call)? {
                Write { entities } if entities.is_empty() => refuse("`entities` is empty"),
                Write { entities } => self.change(|draft| draft.write(&entities)),
            },
            ("edit", _) => {
                arguments(call).and_then(|Edit { put, remove }| self.change(|draft| draft.edit(&put, &remove)))
            }
            ("read", _) => self.read(arguments(call)?),
            ("inspect", _) => Ok(self.inspect(arguments(call)?)),
            ("look", _) => self.look(arguments(call)?),
            ("evaluate", _) => self.evaluate(arguments(call)?),
            (name, _) => {
                let tools = definitions();
                Err(Refusal::unknown("tool", name, tools.iter().filter_map(|tool| tool["function"]["name"].as_str()))
                    .into())
            }
        }
    }

    fn scheme(&self) -> &Scheme {
        self.session.scheme.as_ref().expect("drawing begins only once there is a scheme")
    }

    fn state_scheme(&mut self, scheme: Scheme) -> Result<String, Refused> {
        scheme.check().map_err(Refused)?;
        let promises = scheme.promises().iter().map(|(id, words)| format!("{id}: {words}")).join("\n");
        self.link.emit(Event::Scheme { scheme: scheme.clone() });
        (self.session.scheme, self.progress) = (Some(scheme), Progress::Ended);
        Ok(format!("The scheme is recorded. `evaluate` must answer these promises by id:\n{promises}"))
    }

    fn change(&mut self, change: impl FnOnce(&mut Draft) -> Result<(), Refusal>) -> Result<String, Refused> {
        let draft = &mut self.session.draft;
        let (before, revision) = (draft.snapshot.clone(), draft.revision);
        change(draft)?;
        if draft.revision == revision {
            return Ok(format!("That changed nothing. {}", work(draft)));
        }
        let (revision, text, blocking) = (draft.revision, draft.snapshot.text().to_owned(), draft.blocking());
        self.link.emit(Event::Drafted { revision, text, blocking: blocking.len() });
        self.conflict =
            self.session.relapses.observe(&blocking, &draft.snapshot.document().changed_since(before.document()));
        Ok(format!("The draft is at revision {revision}. {}", work(draft)))
    }

    fn read(&self, Read { find }: Read) -> Result<String, Refused> {
        let draft = &self.session.draft;
        let reply = draft.ask("read", json!({"find": find, "limit": 0}))?.value();
        let line =
            |line: &Value| format!("{} {} {}", line["line"], line["id"], line["text"].as_str().unwrap_or_default());
        let lines = reply["lines"].as_array().into_iter().flatten().map(line).join("\n");
        let (revision, measures, quantities) = (draft.revision, draft.measures()?, draft.schedule("quantities")?);
        Ok(format!("Revision {revision}, as line, id and entity:\n{lines}\n\n{measures}\n{quantities}"))
    }

    fn inspect(&self, Inspect { offset }: Inspect) -> String {
        let draft = &self.session.draft;
        let report = draft.snapshot.report();
        let (blocking, advisory): (Vec<_>, Vec<_>) = report.findings.iter().partition(|finding| draft.blocks(finding));
        format!(
            "Only blocking findings are work. Advisories say what is unusual, and need no change.\n\
             Blocking: {}\nAdvisory: {}\nNot checked: {}",
            listed(&blocking, offset),
            listed(&advisory, offset),
            report.not_checked.join(" "),
        )
    }

    fn look(&mut self, Look { also }: Look) -> Result<String, Refused> {
        let draft = &self.session.draft;
        if !draft.is_built() {
            return refuse(format!("nothing is built, so there is nothing to see. {}", work(draft)));
        }
        if also.len() > MOST_EXTRA_VIEWS {
            return refuse(format!("`also` takes up to {MOST_EXTRA_VIEWS} views"));
        }
        let named = also.iter().chain(self.scheme().views.iter().map(|promise| &promise.view)).map(String::as_str);
        let pictures = self.hosts.draw(draft, named.chain(PERSPECTIVES).chain(["plan"]).unique(), MOST_PICTURES);
        if pictures.images.is_empty() {
            return refuse(format!("no view could be drawn.\n{}", pictures.lost.join("\n")));
        }
        let revision = draft.revision;
        self.link.emit(Event::Looked { revision, views: pictures.names(), lost: pictures.lost.clone() });
        let mut reply = format!("Pictures of revision {revision}:");
        for image in pictures.images {
            let hash = blake3::hash(image.url.as_bytes());
            if self.session.seen.insert(image.name.clone(), hash) == Some(hash) {
                reply += &format!("\n{}: exactly as you last saw it", image.name);
            } else {
                reply += &format!("\n{}: follows", image.name);
                self.pictures.push(Image { name: format!("{}, revision {revision}", image.name), ..image });
            }
        }
        self.looked_at = Some(revision);
        Ok([reply].into_iter().chain(pictures.lost).join("\n"))
    }

    fn evaluate(&mut self, evaluation: Evaluation) -> Result<String, Refused> {
        let draft = &self.session.draft;
        if self.session.looked_at != Some(draft.revision) {
            return refuse("you have not seen the draft as it stands. Call `look`, and `evaluate` in a later reply.");
        }
        if evaluation.satisfied && !draft.blocking().is_empty() {
            return refuse(format!("a blocking finding overrules `satisfied`. {}", work(draft)));
        }
        let departures = evaluation.departures(self.scheme()).map_err(Refused)?;
        self.link.emit(Event::Evaluated { satisfied: evaluation.satisfied, departures });
        self.progress = Progress::Ended;
        Ok("Your turn is over, and the draft goes to review.".into())
    }
}

/// The blocking findings, for the drafter.
pub(crate) fn work(draft: &Draft) -> String {
    match draft.blocking().as_slice() {
        [] => "Nothing blocks.".into(),
        blocking => format!("Blocking: {}", listed(blocking, 0)),
    }
}

fn listed(findings: &[&Finding], offset: usize) -> String {
    let line = |finding: &&Finding| {
        let Finding { code, line, message, hint, fix, .. } = finding;
        let fix = fix.as_ref().map(|fix| format!(" Fix: {}", json!(fix))).unwrap_or_default();
        format!("\n- {}, line {line}: {message}. Hint: {hint}.{fix}", code.name())
    };
    let end = offset.saturating_add(MOST_FINDINGS);
    let more =
        if findings.len() > end { format!("\n`inspect` with `offset` {end} lists more.") } else { String::new() };
    let lines: String = findings.iter().skip(offset).take(MOST_FINDINGS).map(line).collect();
    format!("{}.{lines}{more}", counted(findings.len(), "finding"))
}
