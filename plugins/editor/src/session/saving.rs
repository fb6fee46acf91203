//! Writing a building's text to its file, and settling what both a person and others have changed.

use std::path::{Component, Path};
use std::sync::Arc;

use itertools::Itertools;
use modeller_language::{Prefer, merge};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use super::editing::changed_by_both;
use super::{Found, Missing, Saved, Session, Source};
use crate::disk::{self, Lock, Replacement, Stamp};
use crate::history::Change;
use crate::snapshot::Setting;
use crate::worker::Asked;
use crate::{Refusal, Snapshot};

impl Session {
    /// Replaces the file that was last read, in its own encoding. The caller holds the lock.
    pub(super) fn write(&self, asked: &Asked, path: &Path, text: &str) -> Result<Found, Refusal> {
        let found = self.saved.as_ref().map(|saved| saved.found).unwrap_or_default();
        let bytes = found.encoding.encode(text);
        let failed = |error| Refusal::cannot_write(asked.name_of(path), &error);
        let replacement = Replacement::new(path, &bytes).map_err(failed)?;
        // A text editor takes no lock.
        if Stamp::of(path) != found.stamp {
            let message = format!("another program changed `{}` during the edit", asked.name_of(path));
            return Err(Refusal::new("stale-revision", message, "its change is kept; ask again"));
        }
        replacement.commit().map_err(failed)?;
        Ok(Found { stamp: Stamp::of(path), hash: xxh3_128(&bytes), ..found })
    }

    pub fn save(&mut self, asked: &Asked) -> Result<Arc<Snapshot>, Refusal> {
        let untitled = || Refusal::new("untitled", "this building has no file yet", "save it under a name");
        let path = self.home().ok_or_else(untitled)?.to_owned();
        let lock = disk::make_folder_for(&path).and_then(|()| Lock::take(&path, &asked.ticket));
        let _lock = lock.map_err(|error| Refusal::cannot_write(asked.name_of(&path), &error))?;
        match &mut self.saved {
            Some(saved) if !path.exists() => saved.found.stamp = None,
            _ => {
                let theirs = self.refresh(asked, Missing::Refuse)?;
                if let Some(work) = self.unsaved.as_ref().filter(|work| *work.base != *theirs.text()) {
                    return Err(changed_by_both(&work.conflict, "choose whose version to keep, then save"));
                }
            }
        }
        let snapshot = self.current(asked)?;
        if self.unsaved.is_some() || !path.exists() {
            let found = self.write(asked, &path, snapshot.text())?;
            (self.saved, self.unsaved, self.trouble) = (Some(Saved { snapshot: snapshot.clone(), found }), None, None);
        }
        Ok(snapshot)
    }

    /// Moves the work to another file, which is replaced only if `replace` says so.
    pub fn save_as(&mut self, asked: &Asked, path: &Path, replace: bool) -> Result<Arc<Snapshot>, Refusal> {
        if self.home() == Some(path) {
            return self.save(asked);
        }
        let failed = |error| Refusal::cannot_write(path.display(), &error);
        let _lock = disk::make_folder_for(path).and_then(|()| Lock::take(path, &asked.ticket)).map_err(failed)?;
        if path.exists() && !replace {
            return Err(crate::out::exists(path.display()));
        }
        let (old, folder) = (self.current(asked)?, path.parent().unwrap_or(path));
        let text = relinked(&old, folder)?;
        let setting = Setting { folder, origin: &asked.origin, progress: &asked.ticket };
        let snapshot = self.pipeline.build(text, Some(&old), setting)?;
        let encoding = self.saved.as_ref().map(|saved| saved.found.encoding).unwrap_or_default();
        let bytes = encoding.encode(snapshot.text());
        disk::replace(path, &bytes).map_err(failed)?;
        if snapshot.text() != old.text() {
            // Earlier texts name their links from the old folder.
            self.own_history = crate::history::History::of_a_person();
        }
        self.outside_history = crate::history::History::of_an_agent();
        let found = Found { stamp: Stamp::of(path), hash: xxh3_128(&bytes), encoding };
        self.source = Source::File(path.to_owned());
        (self.saved, self.unsaved, self.trouble) = (Some(Saved { snapshot: snapshot.clone(), found }), None, None);
        Ok(snapshot)
    }

    /// Finishes a merge that needed a choice.
    pub fn resolve(&mut self, asked: &Asked, prefer: Prefer) -> Result<Arc<Snapshot>, Refusal> {
        let theirs = self.refresh(asked, Missing::Refuse)?;
        if let Some(work) = &self.unsaved {
            let before = work.snapshot.shared_text();
            let after: Arc<str> = merge(&work.base, &before, theirs.text(), prefer).text.into();
            let snapshot = self.build(after.clone(), &asked.origin, &asked.ticket)?;
            self.unsaved = None;
            self.show(snapshot);
            if before != after {
                self.own_history.record(Change { label: "Merge the outside changes".to_owned(), before, after });
            }
        }
        self.current(asked)
    }
}

/// A building's text with its links named from `folder`.
pub(crate) fn relinked(building: &Snapshot, folder: &Path) -> Result<Arc<str>, Refusal> {
    let moved = building.links().iter().filter(|link| folder.join(&link.written) != link.path).filter_map(|link| {
        let mut entity = building.document().declared(&link.id)?;
        entity.insert("id".into(), link.id.as_str().into());
        entity.insert("file".into(), relative(&link.path, folder).into());
        Some(Value::Object(entity))
    });
    match moved.collect::<Vec<_>>() {
        moved if moved.is_empty() => Ok(building.shared_text()),
        moved => Ok(building.document().edit(&moved, &[])?.into()),
    }
}

/// The way from `folder` to `path`, written with `/` so that it holds on every system.
pub(crate) fn relative(path: &Path, folder: &Path) -> String {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().into_owned();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).join("/")
}
