//! One open building: what its file holds, and what a person has changed and not yet saved.
//!
//! Callers from outside see and edit the file. A person sees their own work, into which every change
//! to the file is merged.

mod editing;
mod saving;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modeller_exchange::is_ifc_name;
use modeller_language::{Encoding, Prefer, decode, limits, merge};
use modeller_model::{Id, Progress};
use xxhash_rust::xxh3::xxh3_128;

pub use self::editing::EditReply;
pub(crate) use self::editing::Missing;
pub(crate) use self::saving::{relative, relinked};
use crate::disk::{self, Stamp};
use crate::history::{Change, History, Way};
use crate::out::{is_building_name, looks_like_building, looks_like_ifc};
use crate::snapshot::{Pipeline, Setting};
use crate::worker::Asked;
use crate::{Origin, Refusal, Snapshot, Standing};

pub(crate) enum Source {
    /// A building file or an IFC file, with no symbolic link in its path.
    File(PathBuf),
    Text(Arc<str>),
}

/// What the source held when it was last read or written.
struct Saved {
    snapshot: Arc<Snapshot>,
    found: Found,
}

/// How to tell that a source has not changed, and how to write it back.
#[derive(Clone, Copy, Default)]
struct Found {
    stamp: Option<Stamp>,
    /// Of a building file's bytes. Two writes can fall within one tick of the file's clock.
    hash: u128,
    encoding: Encoding,
}

struct Unsaved {
    snapshot: Arc<Snapshot>,
    /// The state of the file that this work descends from.
    base: Arc<str>,
    /// What both the person and the file have changed since then.
    conflict: Vec<Id>,
}

pub(crate) struct Session {
    source: Source,
    pipeline: Pipeline,
    saved: Option<Saved>,
    unsaved: Option<Unsaved>,
    own_history: History,
    outside_history: History,
    /// Whether a person has it open.
    pub at_desk: bool,
    /// Why the file could not be read the last time.
    trouble: Option<Refusal>,
}

impl Session {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            pipeline: Pipeline::default(),
            saved: None,
            unsaved: None,
            own_history: History::of_a_person(),
            outside_history: History::of_an_agent(),
            at_desk: false,
            trouble: None,
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.source {
            Source::File(path) => Some(path),
            Source::Text(_) => None,
        }
    }

    /// The file that its text is saved in. An IFC file is only ever read.
    fn home(&self) -> Option<&Path> {
        self.file().filter(|path| !is_ifc_name(path))
    }

    pub fn folder(&self) -> PathBuf {
        self.file().and_then(Path::parent).unwrap_or(Path::new(".")).to_owned()
    }

    /// What a person sees.
    pub fn shown(&self) -> Option<&Arc<Snapshot>> {
        self.unsaved.as_ref().map(|work| &work.snapshot).or(self.saved.as_ref().map(|saved| &saved.snapshot))
    }

    pub fn standing(&self) -> Standing {
        Standing {
            path: self.home().map(Path::to_owned),
            unsaved: self.unsaved.is_some(),
            undo: self.own_history.labels(Way::Undo),
            redo: self.own_history.labels(Way::Redo),
            conflict: self.unsaved.as_ref().map(|work| work.conflict.clone()).unwrap_or_default(),
            trouble: self.trouble.clone(),
        }
    }

    /// The building as this caller should see it now.
    pub fn current(&mut self, asked: &Asked) -> Result<Arc<Snapshot>, Refusal> {
        match self.shown() {
            Some(shown) if !asked.origin.is_outside() => Ok(shown.clone()),
            _ => self.refresh(asked, Missing::Refuse),
        }
    }

    /// Takes in what has changed on disk, in the building's file and in those that it links.
    pub fn reload(&mut self, asked: &Asked) -> Result<Arc<Snapshot>, Refusal> {
        self.refresh(asked, Missing::Refuse)?;
        let shown = self.current(asked)?;
        if !shown.is_fresh(&self.folder(), &asked.origin)? {
            let relinked = self.build(shown.shared_text(), &asked.origin, &asked.ticket)?;
            self.show(relinked);
        }
        self.current(asked)
    }

    /// After a panic, when a stage's memory may be half written.
    pub fn forget_caches(&mut self) {
        self.pipeline = Pipeline::default();
    }

    /// Reads the source again, and returns what it holds.
    pub fn refresh(&mut self, asked: &Asked, missing: Missing) -> Result<Arc<Snapshot>, Refusal> {
        let read = self.read(asked, missing);
        self.trouble = read.as_ref().err().cloned();
        let (text, found) = read?;
        let folder = self.folder();
        if let Some(saved) = &mut self.saved
            && (Arc::ptr_eq(&saved.snapshot.shared_text(), &text) || saved.snapshot.text() == &*text)
            && saved.snapshot.is_fresh(&folder, &asked.origin)?
        {
            saved.found = found;
            return Ok(saved.snapshot.clone());
        }
        let snapshot = self.build(text, &asked.origin, &asked.ticket)?;
        self.absorb(Saved { snapshot: snapshot.clone(), found }, "Changed outside");
        Ok(snapshot)
    }

    fn read(&mut self, asked: &Asked, missing: Missing) -> Result<(Arc<str>, Found), Refusal> {
        let path = match &self.source {
            Source::Text(text) => return Ok((text.clone(), Found::default())),
            Source::File(path) => path,
        };
        let (name, stamp) = (asked.name_of(path), Stamp::of(path));
        let known = |same: &dyn Fn(&Found) -> bool| self.saved.as_ref().filter(|saved| same(&saved.found));
        if is_ifc_name(path) {
            let text = match known(&|found| stamp.is_some() && found.stamp == stamp) {
                Some(saved) => saved.snapshot.shared_text(),
                None => {
                    let written = path.file_name().unwrap_or_default().to_string_lossy();
                    self.pipeline.import(path, &written, None, &asked.ticket)?.text.into()
                }
            };
            return Ok((text, Found { stamp, ..Found::default() }));
        }
        if stamp.is_none() && missing == Missing::Create {
            return Ok(("".into(), Found::default()));
        }
        let bytes = disk::read(path, limits::FILE_BYTES as u64).map_err(|error| Refusal::cannot_read(&name, &error))?;
        let hash = xxh3_128(&bytes);
        if let Some(saved) = known(&|found| found.hash == hash) {
            return Ok((saved.snapshot.shared_text(), Found { stamp, ..saved.found }));
        }
        if looks_like_ifc(&bytes) || !(is_building_name(path) || looks_like_building(&bytes)) {
            let hint = "a building's file ends in .ndjson, and an IFC file in .ifc or .ifczip";
            return Err(Refusal::new("not-a-building", format!("`{name}` is not a building"), hint));
        }
        let (text, encoding) = decode(&bytes).map_err(|error| {
            Refusal::new("cannot-read", format!("cannot read `{name}`: {error}"), "save it as UTF-8")
        })?;
        Ok((text.into(), Found { stamp, hash, encoding }))
    }

    fn build(&mut self, text: Arc<str>, origin: &Origin, progress: &dyn Progress) -> Result<Arc<Snapshot>, Refusal> {
        let (like, folder) = (self.shown().cloned(), self.folder());
        self.pipeline.build(text, like.as_deref(), Setting { folder: &folder, origin, progress })
    }

    /// Takes a new state of the file. For a person it is one more step that they can undo.
    fn absorb(&mut self, saved: Saved, label: &str) {
        let (before, theirs) = (self.shown().map(|shown| shown.shared_text()), saved.snapshot.shared_text());
        self.saved = Some(saved);
        if let Some(work) = &mut self.unsaved {
            let merged = merge(&work.base, work.snapshot.text(), &theirs, Prefer::Mine);
            work.conflict = merged.conflicts;
            // Unless this succeeds the work keeps its old base, and the merge is tried again on saving.
            if work.conflict.is_empty()
                && let Ok(snapshot) = self.build(merged.text.into(), &Origin::Person, &())
            {
                self.unsaved = None;
                self.show(snapshot);
            }
        }
        if self.at_desk
            && let (Some(before), Some(after)) = (before, self.shown().map(|shown| shown.shared_text()))
            && before != after
        {
            self.own_history.record(Change { label: label.to_owned(), before, after });
        }
    }

    /// Makes `snapshot` the person's work.
    fn show(&mut self, snapshot: Arc<Snapshot>) {
        let saved = self.saved.as_mut().expect("a building is read before it is changed");
        self.unsaved = match self.unsaved.take() {
            _ if saved.snapshot.text() == snapshot.text() => {
                saved.snapshot = snapshot;
                None
            }
            Some(work) => Some(Unsaved { snapshot, ..work }),
            None => Some(Unsaved { snapshot, base: saved.snapshot.shared_text(), conflict: Vec::new() }),
        };
    }
}
