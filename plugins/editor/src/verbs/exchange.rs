//! IFC in; IFC, glTF and BCF out.

use std::path::Path;

use modeller_exchange::{export_glb, is_ifc_name};
use modeller_model::{GridSource, word};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Made;
use crate::out::{ending, wrong_ending};
use crate::page::counted;
use crate::session::{relative, relinked};
use crate::snapshot::Pipeline;
use crate::{Action, Answer, Call, EditReply, Effect, Look, Page, Refusal, Reply, Request, Row, Status, Subject};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Import {
    /// The building to write (.ndjson), which must not exist.
    out: Option<String>,
    /// A building to link the file into, lined up with its other links. With out, that one is copied and left as it is.
    into: Option<String>,
}

#[derive(Serialize)]
pub struct Imported {
    file: String,
    elements: usize,
    source: GridSource,
    notes: Vec<String>,
    /// What adding the link to an existing building did.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "edit_of")]
    edit: Option<Reply>,
}

fn edit_of<S: serde::Serializer>(reply: &Option<Reply>, serializer: S) -> Result<S::Ok, S::Error> {
    reply.as_ref().and_then(Reply::get::<EditReply>).serialize(serializer)
}

impl Action for Import {
    const ROW: Row = Row::new(
        "import",
        "Import IFC",
        "Write a building that links an IFC file, with its storeys and grid, so that it can be edited. The IFC file is \
         never changed.",
    )
    .example("office.ifc --out office.ndjson")
    .icon("download-simple")
    .subject(Subject::Path)
    .effects(&[Effect::WritesFiles])
    .handler(file!(), "Import");
    type Reply = Imported;

    fn run(self, call: &mut Call) -> Result<Imported, Refusal> {
        let ifc = call.path(call.file()?)?;
        if !is_ifc_name(&ifc) {
            return Err(wrong_ending(call.file()?, &["ifc", "ifczip"]));
        }
        ifc.metadata().map_err(|error| Refusal::cannot_read(call.file().unwrap_or_default(), &error))?;
        let from = |building: &Path| relative(&ifc, building.parent().unwrap_or(building));
        let (file, found, edit) = match (self.out, self.into) {
            (Some(out), None) => {
                let mut new = call.new_building(&out)?;
                let found = Pipeline::default().import(&ifc, &from(new.path()), None, call.progress())?;
                new.write(&found.text)?;
                (out, found, None)
            }
            (out, Some(into)) => {
                let new = out.as_ref().map(|out| call.new_building(out)).transpose()?;
                let ask = |verb, arguments| call.client().call(Request::new(verb, arguments, call.origin().clone()));
                let read = ask("read", json!({"file": into, "limit": 1}))?;
                let host = &read.get::<super::query::Lines>().expect("`read` answers with lines").building;
                let home = new.as_ref().map_or_else(|| call.path(&into), |new| Ok(new.path().to_owned()))?;
                let found =
                    Pipeline::beside(host).import(&ifc, &from(&home), Some(host.document()), call.progress())?;
                let put: Vec<Value> = found.text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
                let edit = match new {
                    Some(mut new) => {
                        let copy = host.document().reparse(relinked(host, home.parent().unwrap_or(&home))?);
                        new.write(&copy.edit(&put, &[])?)?;
                        None
                    }
                    None => Some(ask("edit", json!({"file": into, "put": put, "revision": host.revision()}))?),
                };
                (out.unwrap_or(into), found, edit)
            }
            (None, None) => return Err(Refusal::bad_argument("missing argument `out`", "name the new .ndjson file")),
        };
        let mut notes = found.notes;
        if edit.as_ref().is_some_and(|edit| edit.status() == Status::No) {
            notes.push(
                "To see the two together with their findings, also give `out`, which writes a new building.".into(),
            );
        }
        Ok(Imported { file, elements: found.elements, source: found.source, notes, edit })
    }
}

impl Answer for Imported {
    fn status(&self) -> Status {
        self.edit.as_ref().map_or(Status::Yes, Reply::status)
    }

    fn tell(&self, page: &mut Page) {
        let elements = counted(self.elements, "element");
        match &self.edit {
            Some(edit) => page.line(edit.text(Look::Plain)),
            None => {
                page.line(format!("Wrote {}, which links {elements}. Grid from: {}.", self.file, word(&self.source)))
            }
        }
        self.notes.iter().for_each(|note| page.aside(note));
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// The file: .ifc (IFC4), .glb (glTF), or .bcf for the findings.
    out: String,
}

#[derive(Serialize)]
pub struct Exported {
    #[serde(flatten)]
    made: Made,
    bytes: usize,
}

impl Action for Export {
    const ROW: Row =
        Row::new("export", "Export", "Write the model as IFC4 or as glTF in metres, or its findings as BCF.")
            .example("duplex.ndjson --out duplex.ifc")
            .icon("export")
            .effects(&[Effect::WritesFiles])
            .handler(file!(), "Export");
    type Reply = Exported;

    fn run(self, call: &mut Call) -> Result<Exported, Refusal> {
        let out = call.out(&self.out, &["ifc", "glb", "bcf", "bcfzip"])?;
        let snapshot = call.building()?;
        let building = snapshot.building();
        let bytes = match ending(&self.out).as_str() {
            "ifc" => snapshot.linker().export_ifc(building),
            "glb" => export_glb(building),
            _ => snapshot.linker().export_bcf(building, &snapshot.report().findings),
        };
        let mut made = Made::default();
        made.write(&out, &bytes)?;
        Ok(Exported { made, bytes: bytes.len() })
    }
}

impl Answer for Exported {
    fn tell(&self, page: &mut Page) {
        self.made.tell(page);
    }
}
