//! The one way in which a building changes: edit the text, compile, check, then keep or stop.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use modeller_check::{Touched, compare};
use modeller_language::{Document, Prefer, limits, merge};
use modeller_model::{Finding, Id, Progress};
use serde::Serialize;

use super::{Saved, Session};
use crate::disk::{self, Lock};
use crate::history::{Change, History, Way};
use crate::out::is_building_name;
use crate::page::counted;
use crate::worker::Asked;
use crate::{Answer, Page, Refusal, Snapshot, Status};

/// What to do about a file that is not there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Missing {
    Refuse,
    Create,
}

/// What an edit did, or would have done.
#[derive(Serialize)]
pub struct EditReply {
    /// Whether it passed, also in a dry run.
    pub applied: bool,
    pub stopped: Option<String>,
    pub dry_run: bool,
    /// The entities whose lines it changes.
    pub changed: Vec<Id>,
    /// Findings by code, without and with the edit.
    pub before: BTreeMap<String, usize>,
    pub after: BTreeMap<String, usize>,
    /// Findings by code once a stopped edit has been undone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recount: Option<BTreeMap<String, usize>>,
    pub new: Vec<Finding>,
    pub deeper: Vec<Finding>,
    pub resolved: Vec<Finding>,
    pub revealed: Vec<Finding>,
    /// Which of the lists above are not whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cut: Vec<String>,
    pub not_checked: Vec<String>,
    /// Of the text that now stands.
    pub revision: String,
    #[serde(skip)]
    pub label: String,
    /// The building with the edit, even if that was stopped or only tried.
    #[serde(skip)]
    pub candidate: Arc<Snapshot>,
}

impl EditReply {
    const MOST_FINDINGS: usize = 50;
    const MOST_IDS: usize = 200;

    fn new(label: &str, before: &Snapshot, after: &Arc<Snapshot>, asked: &Asked) -> Self {
        let changed = after.document().changed_since(before.document());
        let mut verdict =
            compare(before.report(), after.report(), &Touched::between(before.document(), after.document()));
        let stopped = verdict.stopped.filter(|_| asked.origin.is_outside());
        let standing = if stopped.is_some() || asked.common.dry_run { before } else { after };

        if stopped.is_some() || asked.common.dry_run {
            // A fix is applied to the text that stands, which lacks this edit's lines and numbers them otherwise.
            for finding in [&mut verdict.new, &mut verdict.deeper, &mut verdict.revealed].into_iter().flatten() {
                finding.fix.iter_mut().for_each(|fix| fix.remove.retain(|id| before.document().line_of(id).is_some()));
                finding.fix.take_if(|fix| fix.put.is_empty() && fix.remove.is_empty());
            }
        }
        let mut cut = Vec::new();
        Self {
            applied: stopped.is_none(),
            dry_run: asked.common.dry_run,
            changed: first(Self::MOST_IDS, "changed", changed, &mut cut),
            before: before.report().counts(),
            after: after.report().counts(),
            recount: stopped.is_some().then(|| standing.report().counts()),
            stopped,
            new: first(Self::MOST_FINDINGS, "new", verdict.new, &mut cut),
            deeper: first(Self::MOST_FINDINGS, "deeper", verdict.deeper, &mut cut),
            resolved: first(Self::MOST_FINDINGS, "resolved", verdict.resolved, &mut cut),
            revealed: first(Self::MOST_FINDINGS, "revealed", verdict.revealed, &mut cut),
            cut,
            not_checked: after.report().not_checked.clone(),
            revision: standing.revision().to_owned(),
            label: asked.label.clone().unwrap_or_else(|| label.to_owned()),
            candidate: after.clone(),
        }
    }

    fn stands(&self) -> bool {
        self.applied && !self.dry_run
    }
}

fn first<T>(most: usize, name: &str, mut list: Vec<T>, cut: &mut Vec<String>) -> Vec<T> {
    if list.len() > most {
        cut.push(format!("`{name}` lists {most} of {}", list.len()));
        list.truncate(most);
    }
    list
}

impl Answer for EditReply {
    fn status(&self) -> Status {
        if self.applied { Status::Yes } else { Status::No }
    }

    fn tell(&self, page: &mut Page) {
        page.findings(self.new.iter().chain(&self.deeper).chain(&self.revealed), &self.candidate);
        match &self.stopped {
            Some(reason) => {
                page.verdict(false, format!("Stopped: {}. The file is as it was.", self.label));
                page.line(reason);
            }
            None if self.dry_run => page.verdict(true, format!("Would pass: {}. Nothing was written.", self.label)),
            None => page.verdict(true, format!("Done: {}.", self.label)),
        }
        if self.applied {
            page.line(match self.changed.is_empty() {
                true => "The text is the same.".to_owned(),
                false => format!("Changes {}.", self.changed.iter().join(", ")),
            });
            self.resolved.iter().for_each(|finding| page.line(format!("Resolves: {}", finding.message)));
        }
        if !self.revealed.is_empty() {
            page.line(format!("The repair uncovered {}, shown above.", counted(self.revealed.len(), "finding")));
        }
        let count = |counts: &BTreeMap<String, usize>, code: &str| counts.get(code).unwrap_or(&0).to_string();
        let codes = self.before.keys().merge(self.after.keys()).dedup();
        let rows = codes.map(|code| vec![code.clone(), count(&self.before, code), count(&self.after, code)]);
        page.table(&["finding", "before", "with the edit"], rows.filter(|row| row[1] != row[2]));
        self.cut.iter().for_each(|note| page.aside(note));
        page.aside(format!("Revision {}. A pass never means safe: `inspect` says what is not checked.", self.revision));
    }
}

impl Session {
    /// `change` gives the new text.
    pub fn edit(
        &mut self,
        asked: &Asked,
        label: &str,
        missing: Missing,
        change: impl FnOnce(&Document) -> Result<String, Refusal>,
    ) -> Result<EditReply, Refusal> {
        let (reply, before) = self.apply(asked, label, missing, |before| Ok(change(before.document())?.into()))?;
        let after = reply.candidate.shared_text();
        if reply.stands() && before != after {
            self.history(asked).record(Change { label: reply.label.clone(), before, after });
        }
        Ok(reply)
    }

    /// Undoes or redoes the caller's own edit, and keeps what others have changed since.
    pub fn retrace(&mut self, asked: &Asked, way: Way) -> Result<EditReply, Refusal> {
        let (verb, code) = if way == Way::Undo { ("Undo", "nothing-to-undo") } else { ("Redo", "nothing-to-redo") };
        let step = self.history(asked).next(way).ok_or_else(|| {
            let message = format!("there is no edit to {}", verb.to_lowercase());
            Refusal::new(code, message, "only your own edits since the building was opened are remembered")
        })?;
        let (reply, _) = self.apply(asked, &format!("{verb}: {}", step.label), Missing::Refuse, |now| {
            if now.text() == &*step.before {
                return Ok(step.after.clone());
            }
            let merged = merge(&step.before, now.text(), &step.after, Prefer::Mine);
            match merged.conflicts.is_empty() {
                true => Ok(merged.text.into()),
                false => Err(changed_by_both(&merged.conflicts, "query the building and make a new edit")),
            }
        })?;
        if reply.stands() {
            self.history(asked).step(way);
        }
        Ok(reply)
    }

    fn history(&mut self, asked: &Asked) -> &mut History {
        if asked.origin.is_outside() { &mut self.outside_history } else { &mut self.own_history }
    }

    /// Also returns the text that the edit started from.
    fn apply(
        &mut self,
        asked: &Asked,
        label: &str,
        missing: Missing,
        change: impl FnOnce(&Snapshot) -> Result<Arc<str>, Refusal>,
    ) -> Result<(EditReply, Arc<str>), Refusal> {
        let is_outside = asked.origin.is_outside();
        let held = if is_outside { self.hold(asked, missing)? } else { None };
        let before = if is_outside { self.refresh(asked, missing)? } else { self.current(asked)? };
        if let Some(expected) = asked.common.revision.as_ref().filter(|&expected| expected != before.revision()) {
            let message = format!("the building has changed: it is at revision {}, not {expected}", before.revision());
            return Err(Refusal::new("stale-revision", message, "read it again, and send the new revision"));
        }
        let text = change(&before)?;
        if text.len() > limits::FILE_BYTES {
            let message = format!("the file would hold more than {} MB", limits::FILE_BYTES >> 20);
            return Err(Refusal::new("too-large", message, "repeat storeys and copies in place of writing each out"));
        }
        // In this order, the checks of the edit can build on those of the state before it.
        before.report();
        let after =
            if *text == *before.text() { before.clone() } else { self.build(text, &asked.origin, &asked.ticket)? };
        let reply = EditReply::new(label, &before, &after, asked);
        if asked.ticket.is_cancelled() {
            return Err(Refusal::cancelled());
        }
        match held {
            _ if !reply.stands() => {}
            Some((path, _lock)) if !Arc::ptr_eq(&before, &after) || !path.exists() => {
                let found = self.write(asked, &path, after.text())?;
                self.absorb(Saved { snapshot: after, found }, &format!("Agent: {}", reply.label));
            }
            Some(_) => {}
            None => self.show(after),
        }
        Ok((reply, before.shared_text()))
    }

    /// Locks the file for an edit from outside. A dry run needs no lock.
    fn hold(&self, asked: &Asked, missing: Missing) -> Result<Option<(PathBuf, Lock)>, Refusal> {
        let path = self.home().ok_or_else(|| {
            Refusal::new(
                "not-editable",
                "an IFC file is never rewritten",
                "`import` it, and edit the building that links it",
            )
        })?;
        let name = asked.name_of(path);
        asked.origin.may_write()?;
        match path.metadata() {
            Err(error) if missing == Missing::Refuse => return Err(Refusal::cannot_read(&name, &error)),
            Err(_) if !is_building_name(path) => return Err(crate::out::wrong_ending(&name, &["ndjson"])),
            _ if asked.common.dry_run => return Ok(None),
            _ => {}
        }
        let lock = disk::make_folder_for(path).and_then(|()| Lock::take(path, &asked.ticket));
        Ok(Some((path.to_owned(), lock.map_err(|error| Refusal::cannot_write(&name, &error))?)))
    }
}

pub(super) fn changed_by_both(ids: &[Id], hint: &str) -> Refusal {
    Refusal::new("conflict", format!("someone else has also changed {}", ids.iter().take(10).join(", ")), hint)
}
