//! Edits by entity, and taking edits back.

use modeller_language::Entity;
use modeller_model::{Code, Fix, Id};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::history::Way;
use crate::page::counted;
use crate::session::Missing;
use crate::{Action, Call, EditReply, Offer, Refusal, Row};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    /// Entities to add. One whose id is in the file replaces that line whole.
    #[serde(default)]
    #[schemars(with = "Vec<Entity>")]
    put: Vec<Value>,
    /// Ids of entities to remove, or line:7 for a line.
    #[serde(default)]
    remove: Vec<String>,
}

impl Action for Edit {
    const ROW: Row = Row::new(
        "edit",
        "Edit entities",
        "Add, replace and remove entities, all or nothing: a stopped edit keeps none of them. It creates a missing file. Lengths are metres and angles \
         degrees; `syntax` explains the entities.",
    )
    .example(r#"duplex.ndjson --put '[{"t":"section","from":"A-1/3","to":"E+1/3"}]'"#)
    .icon("pencil-simple")
    .edits()
    .handler(file!(), "Edit");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let label = match (self.put.as_slice(), self.remove.as_slice()) {
            ([], []) => {
                return Err(Refusal::bad_argument("there is nothing to put or remove", "give `put` or `remove`"));
            }
            ([one], []) => format!("Put {}", one["id"].as_str().or(one["t"].as_str()).unwrap_or("a line")),
            ([], [one]) => format!("Remove {one}"),
            (put, []) => format!("Put {}", counted(put.len(), "line")),
            ([], remove) => format!("Remove {}", counted(remove.len(), "line")),
            (put, remove) => format!("Put {} and remove {}", counted(put.len(), "line"), remove.len()),
        };
        let (session, asked) = call.session()?;
        let mut was_whole = false;
        let mut reply = session.edit(asked, &label, Missing::Create, |document| {
            was_whole = document.left_out().is_empty();
            Ok(document.edit(&self.put, &self.remove)?)
        })?;
        if was_whole && self.put.is_empty() && !reply.applied {
            offer_to_remove_dependents(&mut reply, self.remove);
        }
        Ok(reply)
    }
}

/// A name that a removal has left dangling is no misspelling: what refers to it must go too.
fn offer_to_remove_dependents(reply: &mut EditReply, mut remove: Vec<String>) {
    let dependents = reply.candidate.document().left_out();
    remove.extend(dependents.iter().map(Id::to_string));
    let hint = format!(
        "point it at something else in the same edit, or also remove the {} affected",
        counted(dependents.len(), "line")
    );
    let mut fix = Some(Fix { put: Vec::new(), remove });
    for finding in reply.new.iter_mut().filter(|finding| finding.code == Code::UnknownReference) {
        (finding.hint, finding.fix) = (hint.clone(), fix.take());
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {}

impl Action for Undo {
    const ROW: Row = Row::new(
        "undo",
        "Undo",
        "Take back your last accepted edit of this building, keeping what others have changed since. It is checked like \
         any edit.",
    )
    .icon("arrow-u-up-left")
    .edits()
    .offer(Offer::Tool)
    .handler(file!(), "Undo");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let (session, asked) = call.session()?;
        session.retrace(asked, Way::Undo)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Redo {}

impl Action for Redo {
    const ROW: Row = Row::new("redo", "Redo", "Make again the edit of this building that you last took back.")
        .icon("arrow-u-up-right")
        .edits()
        .offer(Offer::Tool)
        .handler(file!(), "Redo");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let (session, asked) = call.session()?;
        session.retrace(asked, Way::Redo)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReplaceText {
    /// The whole new text.
    text: String,
}

impl Action for ReplaceText {
    const ROW: Row = Row::new("text-replace", "Replace the text", "Replace the building's whole text in one step.")
        .icon("code")
        .edits()
        .withheld("it serves typing in the source panel; agents change lines with `edit`")
        .handler(file!(), "ReplaceText");
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        call.edit("Change the text", |_| Ok::<_, Refusal>(self.text))
    }
}
