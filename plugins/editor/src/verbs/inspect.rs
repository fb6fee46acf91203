//! `inspect`: everything that is wrong with a building.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use modeller_check::Discipline;
use modeller_model::{Code, Finding};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::drawings::{Reviewed, review};
use crate::page::counted;
use crate::{Action, Answer, Call, Effect, Page, Picture, Refusal, Row, Snapshot, Status};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inspect {
    /// The most findings to list for each code (50; 0 is all).
    limit: Option<usize>,
    /// How many findings of each code to skip.
    #[serde(default)]
    offset: usize,
    /// List only the findings with this code, such as clash.
    code: Option<String>,
    /// Keep only the findings that concern these disciplines.
    #[serde(default)]
    discipline: Vec<Discipline>,
    /// Also draw the labelled sheets.
    #[serde(default)]
    review: bool,
    /// With review, one picture for each view.
    #[serde(default)]
    split: bool,
    /// With review, a folder for the pictures.
    out: Option<String>,
}

#[derive(Serialize)]
pub struct Inspection {
    ok: bool,
    revision: String,
    counts: BTreeMap<String, usize>,
    findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<String>,
    not_checked: Vec<String>,
    #[serde(flatten)]
    review: Option<Reviewed>,
    #[serde(skip)]
    blocking: usize,
    #[serde(skip)]
    building: Arc<Snapshot>,
}

impl Action for Inspect {
    const ROW: Row = Row::new(
        "inspect",
        "Inspect",
        "Check a building and list its findings, each with its line, measurements in metres and a hint. Only blocking \
         findings are work.",
    )
    .example("duplex.ndjson")
    .icon("warning")
    .effects(&[Effect::Looks, Effect::WritesFiles])
    .read_only_tool()
    .handler(file!(), "Inspect");
    type Reply = Inspection;

    fn run(self, call: &mut Call) -> Result<Inspection, Refusal> {
        if !self.review && (self.split || self.out.is_some()) {
            return Err(Refusal::bad_argument("`split` and `out` belong to `review`", "ask for `review` too"));
        }
        let code = self.code.as_deref().map(code_named).transpose()?;
        let folder = self.out.as_deref().map(|out| call.out_folder(out)).transpose()?;
        let building = call.building()?;
        let only = (!self.discipline.is_empty()).then(|| building.report().only(building.building(), &self.discipline));
        let report = only.as_ref().unwrap_or(building.report());
        let limit = Some(self.limit.unwrap_or(50)).filter(|&limit| limit > 0).unwrap_or(usize::MAX);
        let codes =
            report.findings.chunk_by(|a, b| a.code == b.code).filter(|run| code.is_none_or(|c| c == run[0].code));
        let end = self.offset.saturating_add(limit);
        let longer = codes.clone().filter(|run| run.len() > end).map(|run| run[0].code.name()).join(", ");
        Ok(Inspection {
            ok: report.ok(),
            revision: building.revision().to_owned(),
            counts: report.counts(),
            findings: codes.flat_map(|run| run.iter().skip(self.offset).take(limit)).cloned().collect(),
            cut: (!longer.is_empty()).then(|| {
                format!("not every {longer} is listed; the next `offset` is {end}, and a `limit` of 0 lists all")
            }),
            not_checked: report.not_checked.clone(),
            review: self.review.then(|| review(call, &building, None, self.split, folder)).transpose()?,
            blocking: report.findings.iter().filter(|finding| finding.is_blocking()).count(),
            building: building.clone(),
        })
    }
}

fn code_named(name: &str) -> Result<Code, Refusal> {
    let mut codes = Code::ALL.iter().copied();
    codes
        .find(|code| code.name() == name)
        .ok_or_else(|| Refusal::unknown("code", name, Code::ALL.iter().map(|c| c.name())))
}

impl Answer for Inspection {
    const NEEDS_SOLIDS: bool = false;

    fn status(&self) -> Status {
        if self.ok { Status::Yes } else { Status::No }
    }

    fn tell(&self, page: &mut Page) {
        page.findings(&self.findings, &self.building);
        self.cut.iter().for_each(|cut| page.aside(cut));
        page.table(
            &["finding", "count"],
            self.counts.iter().map(|(code, count)| vec![code.clone(), count.to_string()]),
        );
        self.review.iter().for_each(|review| review.tell(page));
        page.not_checked(&self.not_checked);
        page.gap();
        let building = self.building.building();
        let blocking = if self.ok { "Nothing blocks".to_owned() } else { counted(self.blocking, "blocking finding") };
        let advisory = self.counts.values().sum::<usize>() - self.blocking;
        let (elements, storeys) =
            (counted(building.elements().count(), "element"), counted(building.storeys.len(), "storey"));
        page.verdict(self.ok, format!("{blocking}; {advisory} advisory. {elements} on {storeys}."));
    }

    fn pictures(&self) -> &[Picture] {
        self.review.as_ref().map_or(&[], Answer::pictures)
    }
}
