//! The scratch building that a model works on. It is all that the model can change.

use std::cell::RefCell;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use modeller_editor::{Client, EditReply, Outcome, Refusal, Scratch, Snapshot};
use modeller_model::{Code, Finding};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::Lot;
use crate::picture::Image;

/// Bytes in a draft: some 3,000 lines.
const MOST_BYTES: usize = 256 << 10;
/// Rows of a schedule that a model is given.
const MOST_ROWS: usize = 200;

pub(crate) struct Draft {
    scratch: Scratch,
    stop: CancellationToken,
    /// The line that declares the client's lot.
    lot: Option<String>,
    /// 0 until the model has written something.
    pub revision: u32,
    pub snapshot: Arc<Snapshot>,
    /// By view, for this revision.
    drawn: RefCell<BTreeMap<String, Vec<Image>>>,
}

impl Draft {
    pub fn open(client: &Client, lot: Option<&Lot>, stop: CancellationToken) -> Result<Self, Refusal> {
        let lot = lot.map(Lot::line);
        let scratch = client.scratch(&lines(lot.iter().cloned()))?;
        Ok(Self { snapshot: scratch.snapshot()?, scratch, stop, lot, revision: 0, drawn: RefCell::default() })
    }

    /// One view of this revision. It is drawn once, though the drafter and the crit both ask for it.
    pub fn pictures(
        &self,
        view: &str,
        draw: impl FnOnce(&Scratch) -> Result<Vec<Image>, Refusal>,
    ) -> Result<Vec<Image>, Refusal> {
        match self.drawn.borrow_mut().entry(view.to_owned()) {
            _ if self.stop.is_cancelled() => Err(Refusal::cancelled()),
            Entry::Occupied(drawn) => Ok(drawn.get().clone()),
            Entry::Vacant(place) => Ok(place.insert(draw(&self.scratch)?).clone()),
        }
    }

    /// Calls a verb, and cancels it if the job is stopped meanwhile.
    pub fn ask(&self, verb: &str, arguments: Value) -> Outcome {
        let ticket = self.scratch.send(verb, arguments);
        loop {
            if let Some(outcome) = ticket.wait_for(Duration::from_millis(50)) {
                return outcome;
            }
            if self.stop.is_cancelled() {
                ticket.cancel();
                return Err(Refusal::cancelled());
            }
        }
    }

    /// Whether anything stands in it.
    pub fn is_built(&self) -> bool {
        self.snapshot.building().elements().next().is_some()
    }

    /// What is work. Leaving the lot is only unusual in a file, but here the client has fixed the lot.
    pub fn blocking(&self) -> Vec<&Finding> {
        self.snapshot.report().findings.iter().filter(|finding| self.blocks(finding)).collect()
    }

    pub fn blocks(&self, finding: &Finding) -> bool {
        finding.is_blocking() || (self.lot.is_some() && finding.code == Code::OutsideSite)
    }

    /// Replaces everything but the lot.
    pub fn write(&mut self, entities: &[Value]) -> Result<(), Refusal> {
        let own = entities.iter().filter(|entity| self.lot.is_none() || entity["t"] != "site");
        let text = lines(self.lot.iter().cloned().chain(own.map(Value::to_string)));
        if text.len() > MOST_BYTES {
            return Err(too_large());
        }
        self.change("text-replace", json!({ "text": text }))
    }

    pub fn edit(&mut self, put: &[Value], remove: &[String]) -> Result<(), Refusal> {
        self.change("edit", json!({"put": put, "remove": remove}))
    }

    /// Tries an edit, and lets it stand unless it is too large or touches the lot. The editor itself
    /// keeps a draft from every file.
    fn change(&mut self, verb: &str, mut arguments: Value) -> Result<(), Refusal> {
        let candidate = |reply: modeller_editor::Reply| reply.get::<EditReply>().map(|edit| edit.candidate.clone());
        arguments["dry_run"] = true.into();
        let tried = candidate(self.ask(verb, arguments)?).expect("an edit answers with its candidate");
        self.admit(&tried)?;
        if tried.text() != self.snapshot.text() {
            let made = candidate(self.ask("text-replace", json!({"text": tried.text()}))?);
            (self.snapshot, self.revision) = (made.unwrap_or(tried), self.revision + 1);
            self.drawn.get_mut().clear();
        }
        Ok(())
    }

    fn admit(&self, candidate: &Snapshot) -> Result<(), Refusal> {
        let sites = candidate.document().entries().iter().filter(|entry| entry.entity.name() == "site").count();
        let keeps = |lot: &String| sites <= 1 && candidate.text().lines().any(|line| line == lot);
        if candidate.text().len() > MOST_BYTES {
            Err(too_large())
        } else if !self.lot.iter().all(keeps) {
            Err(Refusal::bad_argument("the lot is the client's, and cannot be changed", "move the building instead"))
        } else {
            Ok(())
        }
    }

    /// Its size, storeys and room areas as built.
    pub fn measures(&self) -> Result<String, Refusal> {
        if !self.is_built() {
            return Ok("Nothing is built yet.".into());
        }
        let building = self.snapshot.building();
        let (bounds, storeys) = (building.built_bounds(), building.storeys.iter().take(MOST_ROWS));
        let storeys = storeys.map(|storey| format!("{} at {:.2} m", json!(storey.id), storey.elevation)).join(", ");
        let area =
            building.elements().filter_map(|element| element.room()).fold(0.0, |sum, room| sum + room.outline.area());
        Ok(format!(
            "Overall, with eaves: {:.2} m east to west, {:.2} m north to south, top at {:.2} m.\nStoreys: {storeys}.\n\
             Net area of all rooms: {area:.2} m².\n{}",
            bounds.size().x,
            bounds.size().y,
            bounds.max.z,
            self.schedule("rooms")?,
        ))
    }

    /// One JSON object a row.
    pub fn schedule(&self, of: &str) -> Result<String, Refusal> {
        let reply = self.ask("schedule", json!({"of": of, "limit": MOST_ROWS}))?.value();
        let rows = reply["rows"].as_array().map_or(&[][..], Vec::as_slice);
        let listed = lines(rows.iter().map(Value::to_string));
        Ok(format!("Schedule of {of} in metres, m² and m³ ({} of {} rows):\n{listed}", rows.len(), reply["total"]))
    }
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.map(|line| line + "\n").collect()
}

fn too_large() -> Refusal {
    let message = format!("the draft would hold more than {} kB", MOST_BYTES >> 10);
    Refusal::new("too-large", message, "repeat storeys and use `count` in place of writing each out")
}
