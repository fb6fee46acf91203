//! Noticing that a file has changed on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;
use notify_debouncer_full::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

use crate::Client;
use crate::client::Mail;
use crate::ticket::lock;

/// Long enough for a text editor to finish writing.
const QUIET: Duration = Duration::from_millis(120);

/// Watches folders, because editors replace a file rather than write into it. Where the system
/// cannot watch, a change is still found and merged on saving.
#[derive(Default)]
pub(crate) struct Watcher {
    debouncer: Mutex<Option<Debouncer<RecommendedWatcher, RecommendedCache>>>,
    folders: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn follow<'a>(&mut self, files: impl Iterator<Item = &'a Path>, client: &Client) {
        let folders: BTreeSet<PathBuf> = files.filter_map(Path::parent).map(Path::to_owned).collect();
        if folders == self.folders {
            return;
        }
        let mut debouncer = lock(&self.debouncer);
        if debouncer.is_none() {
            let client = client.clone();
            let report = move |events: DebounceEventResult| {
                // Reading the file is an event too, and would start the next reading.
                let changes = events.iter().flatten().filter(|event| !event.kind.is_access());
                changes
                    .flat_map(|event| &event.paths)
                    .unique()
                    .for_each(|path| client.post(Mail::Disturbed(path.clone())));
            };
            *debouncer = new_debouncer(QUIET, None, report).ok();
        }
        if let Some(debouncer) = debouncer.as_mut() {
            for gone in self.folders.difference(&folders) {
                let _ = debouncer.unwatch(gone);
            }
            for new in folders.difference(&self.folders) {
                let _ = debouncer.watch(new, RecursiveMode::NonRecursive);
            }
        }
        self.folders = folders;
    }
}
