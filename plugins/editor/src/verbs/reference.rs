//! The program's accounts of itself: the language, and the actions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Action, Answer, Call, Inventory, Page, Refusal, Row, Subject};

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reference {
    Syntax(String),
    Vocabulary(String),
    Schema(Value),
}

impl Answer for Reference {
    fn tell(&self, page: &mut Page) {
        match self {
            Self::Syntax(text) | Self::Vocabulary(text) => page.line(text),
            Self::Schema(schema) => page.line(format!("{schema:#}")),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Syntax {}

impl Action for Syntax {
    const ROW: Row =
        Row::new("syntax", "Syntax", "Explain the building language in one prompt. Read it before writing entities.")
            .subject(Subject::Nothing)
            .handler(file!(), "Syntax");
    type Reply = Reference;

    fn run(self, _: &mut Call) -> Result<Reference, Refusal> {
        Ok(Reference::Syntax(modeller_language::syntax()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {}

impl Action for Vocabulary {
    const ROW: Row =
        Row::new("vocabulary", "Vocabulary", "List every entity with its fields and their defaults, as tables.")
            .subject(Subject::Nothing)
            .handler(file!(), "Vocabulary");
    type Reply = Reference;

    fn run(self, _: &mut Call) -> Result<Reference, Refusal> {
        Ok(Reference::Vocabulary(modeller_language::vocabulary()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Schema {}

impl Action for Schema {
    const ROW: Row = Row::new("schema", "JSON Schema", "Give the JSON Schema of one line of a building file.")
        .subject(Subject::Nothing)
        .handler(file!(), "Schema");
    type Reply = Reference;

    fn run(self, _: &mut Call) -> Result<Reference, Refusal> {
        Ok(Reference::Schema(modeller_language::schema()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TakeInventory {
    /// A checkout of this program, to search for input handling outside the table.
    source: Option<String>,
}

impl Action for TakeInventory {
    const ROW: Row = Row::new(
        "actions",
        "Action inventory",
        "List every action with its keys, buttons and gestures, its harm class, and its tool or the reason why it has none.",
    )
    .subject(Subject::Nothing)
    .handler(file!(), "TakeInventory");
    type Reply = Inventory;

    fn run(self, call: &mut Call) -> Result<Inventory, Refusal> {
        let source = self.source.map(|source| call.path(source)).transpose()?;
        Inventory::take(call.actions(), source.as_deref())
    }
}
