//! The review. It is a conversation of its own, which sees the drawings and nothing of how they were made.

use itertools::Itertools;
use modeller_editor::read_arguments;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::draft::Draft;
use crate::ending::Halt;
use crate::hosts::PERSPECTIVES;
use crate::job::Link;
use crate::scheme::is_blank;
use crate::service::{Completion, Part, Service, Transcript, tool};
use crate::{Brief, Dimension, Event, Hosts, Point};

const MOST_FINDINGS: usize = 5;
const MOST_PICTURES: usize = 32;
/// Replies that the crit has to give a report that can be used.
const ATTEMPTS: usize = 3;
pub(crate) const FULL_MARK: u8 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mark {
    /// The dimension's name.
    pub dimension: String,
    /// What you see, and in which view.
    pub because: String,
    /// 0, 1 or 2.
    pub score: u8,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Raised {
    /// The picture that shows it, or `schedule`.
    pub view: String,
    /// What is wrong.
    pub fault: String,
    /// A change that would cure it.
    pub remedy: String,
}

#[derive(Deserialize, JsonSchema)]
struct Recheck {
    /// The finding's number.
    finding: u32,
    /// What you see, and in which view.
    because: String,
    /// Whether the fault is still there.
    stands: bool,
}

#[derive(Deserialize, JsonSchema)]
struct First {
    marks: Vec<Mark>,
    findings: Vec<Raised>,
}

#[derive(Deserialize, JsonSchema)]
struct Again {
    marks: Vec<Mark>,
    #[serde(default)]
    rechecks: Vec<Recheck>,
}

/// A report that has been checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Review {
    /// In the rubric's order.
    pub marks: Vec<Mark>,
    pub raised: Vec<Raised>,
    /// The findings that were to be rechecked and still stand, each with what the crit sees now.
    pub standing: Vec<(u32, String)>,
}

pub(crate) struct Crit<'a> {
    pub model: &'a str,
    pub brief: &'a Brief,
    pub amendments: &'a [String],
    pub rubric: &'a [Dimension],
    /// The findings to recheck. None at the first review, which alone raises any.
    pub earlier: Option<Vec<&'a Point>>,
}

impl Crit<'_> {
    pub fn review(&self, draft: &Draft, hosts: &Hosts, service: &mut Service, link: &Link) -> Result<Review, Halt> {
        const ABOUT: &str = "Hand in the review.";
        let (task, tools) = match self.earlier {
            None => (include_str!("../../../assets/drafter/crit-first.md"), [tool::<First>("report", ABOUT)]),
            Some(_) => (include_str!("../../../assets/drafter/crit-again.md"), [tool::<Again>("report", ABOUT)]),
        };
        let mut transcript =
            Transcript::new(format!(include_str!("../../../assets/drafter/crit.md"), task = task.trim()));
        transcript.user(self.material(draft, hosts, link)?);
        let mut fault = String::new();
        for _ in 0..ATTEMPTS {
            let completion = service.complete(self.model, &transcript, &tools, link)?;
            fault = match report_in(&completion).and_then(|report| self.read(report)) {
                Ok(review) => return Ok(review),
                Err(fault) => fault,
            };
            transcript.assistant(&completion);
            let again = format!("Refused: {fault}. Call `report` again, with the whole review.");
            completion.calls.iter().for_each(|call| transcript.answer(call, &again));
            if completion.calls.is_empty() {
                transcript.user([Part::Text(again)]);
            }
            link.emit(Event::Tool { name: "report".into(), refused: Some(fault.clone()) });
        }
        let why = format!("the crit gave no usable report in {ATTEMPTS} replies: {fault}");
        Err(Halt::failed(why, "choose a crit model that takes images and tools"))
    }

    fn material(&self, draft: &Draft, hosts: &Hosts, link: &Link) -> Result<Vec<Part>, Halt> {
        let site = self.brief.site.as_ref().map(|_| "site");
        let mut pictures = hosts.draw(draft, PERSPECTIVES.into_iter().chain(site).chain(["plan"]), MOST_PICTURES);
        if !PERSPECTIVES.iter().all(|view| pictures.has(view)) {
            pictures.images.extend(hosts.draw(draft, ["elevation"], MOST_PICTURES).images);
        }
        link.go_on()?;
        if !pictures.has_a_plan() {
            let why = format!("no plan could be drawn for the crit ({})", pictures.lost.join("; "));
            return Err(Halt::failed(why, "try `sheets` on the draft"));
        }
        link.emit(Event::Looked { revision: draft.revision, views: pictures.names(), lost: pictures.lost.clone() });
        let rubric = self.rubric.iter().map(|it| json!({"dimension": it.name, "describes": it.two})).join("\n");
        let mut parts = self.brief.parts();
        parts.extend(self.amendments.iter().map(|words| Part::Text(format!("The client has added: {}", json!(words)))));
        parts.extend([Part::Text(format!("The rubric:\n{rubric}")), Part::Text(draft.measures()?)]);
        parts.extend(pictures.images.into_iter().map(Part::Image));
        parts.extend(self.earlier.iter().map(|points| {
            let listed =
                points.iter().map(|it| json!({"finding": it.id, "view": it.view, "fault": it.fault})).join("\n");
            Part::Text(format!("The findings to recheck ({}):\n{listed}", points.len()))
        }));
        Ok(parts)
    }

    fn read(&self, report: Map<String, Value>) -> Result<Review, String> {
        let Some(earlier) = &self.earlier else {
            let First { marks, mut findings } = typed(report)?;
            findings.truncate(MOST_FINDINGS);
            if findings.iter().any(|finding| is_blank(&finding.fault)) {
                return Err("a finding names no fault".into());
            }
            return Ok(Review { marks: self.marked(marks)?, raised: findings, standing: Vec::new() });
        };
        let Again { marks, rechecks } = typed(report)?;
        let mut standing = Vec::new();
        for Point { id, .. } in earlier {
            let recheck = rechecks.iter().find(|recheck| recheck.finding == *id && !is_blank(&recheck.because));
            let recheck = recheck.ok_or_else(|| format!("finding {id} has no recheck that says what you see"))?;
            standing.extend(recheck.stands.then(|| (*id, recheck.because.clone())));
        }
        Ok(Review { marks: self.marked(marks)?, raised: Vec::new(), standing })
    }

    /// One mark for each dimension, by its name.
    fn marked(&self, marks: Vec<Mark>) -> Result<Vec<Mark>, String> {
        let of = |Dimension { name, .. }: &Dimension| match marks
            .iter()
            .find(|mark| mark.dimension.trim().to_lowercase() == name.trim().to_lowercase())
        {
            None => Err(format!("there is no mark for `{name}`")),
            Some(mark) if mark.score > FULL_MARK => Err(format!("the mark for `{name}` is not 0, 1 or 2")),
            Some(mark) if is_blank(&mark.because) => Err(format!("the mark for `{name}` does not say what you see")),
            Some(mark) => Ok(Mark { dimension: name.clone(), ..mark.clone() }),
        };
        self.rubric.iter().map(of).collect()
    }
}

fn typed<R: DeserializeOwned>(report: Map<String, Value>) -> Result<R, String> {
    read_arguments(report).map_err(|refusal| refusal.message)
}

/// The arguments of the call, or the object that a model has written in its place.
fn report_in(completion: &Completion) -> Result<Map<String, Value>, String> {
    if let Some(call) = completion.calls.first() {
        return call.arguments.clone();
    }
    let object = completion.said.find('{').map(|start| &completion.said[start..]);
    let written = object.and_then(|text| serde_json::Deserializer::from_str(text).into_iter().next()?.ok());
    written.ok_or_else(|| "the reply holds no call to `report`".into())
}
