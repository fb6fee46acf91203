//! Making, opening and saving buildings.

use std::sync::Arc;

use modeller_language::{Document, EXAMPLES, Prefer, STARTER, example};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Action, Answer, Call, Effect, Origin, Page, Refusal, Row, Snapshot, Subject};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct New {
    /// A built-in building; without one, a small starter.
    #[serde(default)]
    #[schemars(schema_with = "example_names")]
    example: Option<String>,
}

fn example_names(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let names: Vec<_> = EXAMPLES.iter().map(|example| example.name).collect();
    schemars::json_schema!({"type": "string", "enum": names})
}

#[derive(Serialize)]
pub struct Created {
    file: String,
    revision: String,
}

impl Action for New {
    const ROW: Row = Row::new(
        "new",
        "New building file",
        "Write a starter or a built-in example to a file that does not exist yet.",
    )
    .example("duplex.ndjson --example duplex")
    .icon("file-plus")
    .subject(Subject::Path)
    .effects(&[Effect::WritesFiles])
    .handler(file!(), "New");
    type Reply = Created;

    fn run(self, call: &mut Call) -> Result<Created, Refusal> {
        let unknown = |name| Refusal::unknown("example", name, EXAMPLES.iter().map(|example| example.name));
        let text = match &self.example {
            Some(name) => example(name).ok_or_else(|| unknown(name))?.text,
            None => STARTER,
        };
        call.new_building(call.file()?)?.write(text)?;
        Ok(Created { file: call.file()?.to_owned(), revision: Document::parse(text).revision() })
    }
}

impl Answer for Created {
    fn tell(&self, page: &mut Page) {
        page.line(format!("Wrote {}", self.file));
    }
}

/// An open building, as it now stands.
#[derive(Serialize)]
pub struct Opened {
    revision: String,
    #[serde(skip)]
    pub snapshot: Arc<Snapshot>,
}

impl From<Arc<Snapshot>> for Opened {
    fn from(snapshot: Arc<Snapshot>) -> Self {
        Self { revision: snapshot.revision().to_owned(), snapshot }
    }
}

impl Answer for Opened {
    fn tell(&self, page: &mut Page) {
        page.line(format!("The building is at revision {}.", self.revision));
    }
}

const fn at_the_desk(row: Row, effects: &'static [Effect]) -> Row {
    row.subject(Subject::Keeping)
        .effects(effects)
        .withheld("agents name a file in every call, and their edits are saved at once")
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Open {}

impl Action for Open {
    const ROW: Row = at_the_desk(
        Row::new("open", "Open", "Keep a building open, and take in what has changed on disk."),
        &[Effect::Looks],
    )
    .handler(file!(), "Open");
    type Reply = Opened;

    fn run(self, call: &mut Call) -> Result<Opened, Refusal> {
        let (session, asked) = call.session()?;
        let snapshot = session.reload(asked)?;
        session.at_desk |= asked.origin == Origin::Person;
        Ok(snapshot.into())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Save {}

impl Action for Save {
    const ROW: Row = at_the_desk(Row::new("save", "Save", "Write the building to its file."), &[Effect::WritesFiles])
        .icon("floppy-disk")
        .handler(file!(), "Save");
    type Reply = Opened;

    fn run(self, call: &mut Call) -> Result<Opened, Refusal> {
        let (session, asked) = call.session()?;
        Ok(session.save(asked)?.into())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveAs {
    /// The new file (.ndjson).
    path: String,
    /// Write over a file that is there.
    #[serde(default)]
    replace: bool,
}

impl Action for SaveAs {
    const ROW: Row =
        at_the_desk(Row::new("save-as", "Save as", "Write the building to another file."), &[Effect::WritesFiles])
            .icon("floppy-disk-back")
            .handler(file!(), "SaveAs");
    type Reply = Opened;

    fn run(self, call: &mut Call) -> Result<Opened, Refusal> {
        let path = call.path(&self.path)?;
        if !crate::out::is_building_name(&path) {
            return Err(crate::out::wrong_ending(&self.path, &["ndjson"]));
        }
        let (session, asked) = call.session()?;
        Ok(session.save_as(asked, &path, self.replace)?.into())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Keep {
    Mine,
    Theirs,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resolve {
    /// Whose version to keep where both have changed one entity.
    keep: Keep,
}

impl Action for Resolve {
    const ROW: Row = at_the_desk(
        Row::new("conflict-resolve", "Settle a conflict", "Choose between unsaved work and a change made outside."),
        &[Effect::Edits],
    )
    .handler(file!(), "Resolve");
    type Reply = Opened;

    fn run(self, call: &mut Call) -> Result<Opened, Refusal> {
        let prefer = match self.keep {
            Keep::Mine => Prefer::Mine,
            Keep::Theirs => Prefer::Theirs,
        };
        let (session, asked) = call.session()?;
        Ok(session.resolve(asked, prefer)?.into())
    }
}
