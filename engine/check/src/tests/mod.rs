//! Whole buildings, compiled from text and checked.

mod incremental;
mod linked;
mod manual;
mod planted;
mod spans;
mod stop;

use modeller_compile::Compiler;
use modeller_language::Document;
use modeller_model::{Code, Finding};
use serde_json::Value;

use crate::{Checker, Comparison, Report, Touched, compare};

const GROUND: &str = r#"{"t":"storey","id":"ground","height":3}"#;

const COTTAGE: &str = concat!(
    "\n",
    include_str!("../../../../tests/fixtures/two-rooms.ndjson"),
    r#"{"t":"door","id":"front","room":"living","side":"south","into":"living"}
{"t":"door","id":"inner","between":["living","bed"],"into":"bed"}
{"t":"window","id":"east","room":"bed","side":"east","width":1.8}
{"t":"window","id":"north","room":"living","side":"north","width":1.8}
{"t":"roof","id":"top","on":"house","form":"gable","pitch":35}"#
);

const TWO_STOREYS: &str = concat!(
    "\n",
    include_str!("../../../../tests/fixtures/two-storeys.ndjson"),
    r#"{"t":"stair","id":"stair","room":"hall","side":"east","up":"north"}
{"t":"door","id":"front","room":"hall","side":"south","at":"B+1"}
{"t":"door","id":"to-living","between":["hall","living"],"into":"living"}
{"t":"door","id":"to-bed","between":["landing","bed"],"into":"bed"}
{"t":"window","id":"living-window","room":"living","side":"south","width":1.8}
{"t":"window","id":"bed-window","room":"bed","side":"north","width":1.8}
{"t":"roof","id":"top","on":"house","form":"gable","pitch":35}"#
);

const FRAME: &str = r#"
{"t":"grid","axis":"x","lines":["A","B","C"],"bays":[6,6]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}
{"t":"storey","id":"ground","height":3}
{"t":"frame","id":"frame","rect":["A/1","C/2"]}"#;

/// A building's text, changed without any of the checks that an edit makes.
#[derive(Clone)]
struct Text(Vec<String>);

fn text(base: &str) -> Text {
    Text(base.trim().lines().map(|line| line.trim().to_owned()).collect())
}

impl Text {
    fn add(mut self, lines: &str) -> Self {
        self.0.extend(text(lines).0);
        self
    }

    /// `id` may also be a grid's axis.
    fn place(&self, id: &str) -> usize {
        let is_it = |line: &String| {
            serde_json::from_str::<Value>(line).is_ok_and(|entity| entity["id"] == id || entity["axis"] == id)
        };
        self.0.iter().position(is_it).unwrap()
    }

    fn set(mut self, id: &str, fields: &str) -> Self {
        let place = self.place(id);
        let mut entity: serde_json::Map<String, Value> = serde_json::from_str(&self.0[place]).unwrap();
        entity.extend(serde_json::from_str::<serde_json::Map<_, _>>(&format!("{{{fields}}}")).unwrap());
        entity.retain(|_, value| !value.is_null());
        self.0[place] = Value::Object(entity).to_string();
        self
    }

    fn remove(mut self, id: &str) -> Self {
        self.0.remove(self.place(id));
        self
    }

    fn document(&self) -> Document {
        Document::parse(self.0.join("\n"))
    }

    fn report(&self) -> Report {
        let document = self.document();
        let mut report = Checker::default().check(&Compiler::default().compile(&document));
        report.locate(&document);
        report
    }

    fn findings(&self, code: Code) -> Vec<Finding> {
        self.report().findings.into_iter().filter(|finding| finding.code == code).collect()
    }

    fn measured(&self, code: Code) -> Vec<f64> {
        self.findings(code).iter().map(|finding| finding.measured.unwrap()).collect()
    }

    /// The stop's verdict on changing this text into `after`.
    fn edited(&self, after: &Self) -> Comparison {
        compare(&self.report(), &after.report(), &Touched::between(&self.document(), &after.document()))
    }
}
