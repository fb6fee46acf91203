//! A copy of unsaved work, written after every edit and removed when it is saved or given up.
//!
//! Each window holds a lock for as long as it runs. A copy whose lock is free was left by a crash.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::desktop::Open;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unsaved {
    pub name: String,
    /// The file that it was opened from or last saved to.
    pub source: Option<PathBuf>,
    pub text: String,
    /// Where this copy was found.
    #[serde(skip)]
    file: PathBuf,
}

enum Task {
    Keep(Unsaved),
    Forget,
    /// Keeps work from an earlier run as this one's, and only then removes its old copy.
    Adopt(Unsaved),
}

pub struct Recovery {
    /// What earlier runs left.
    pub found: Vec<Unsaved>,
    writer: Option<(Sender<Task>, JoinHandle<()>)>,
    trouble: Arc<OnceLock<String>>,
}

impl Recovery {
    pub fn new(home: Option<&Path>) -> Self {
        let trouble = Arc::<OnceLock<String>>::default();
        let Some(folder) = home.map(|home| home.join("recovery")) else {
            return Self { found: Vec::new(), writer: None, trouble };
        };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let (own, (sender, tasks), told) =
            (folder.join(format!("{now}-{}.ron", std::process::id())), channel(), trouble.clone());
        let thread = std::thread::spawn(move || {
            let mut lock = None;
            for task in tasks {
                if let Err(error) = perform(task, &own, &mut lock) {
                    told.get_or_init(|| format!("{}: {error}", own.display()));
                }
            }
        });
        Self { found: left_in(&folder), writer: Some((sender, thread)), trouble }
    }

    /// Why a copy could not be written, if one could not.
    pub fn trouble(&self) -> Option<&String> {
        self.trouble.get()
    }

    pub fn keep(&self, open: &Open) {
        let source = open.standing.path.clone().or(open.source.clone());
        let unsaved =
            || Unsaved { name: open.name(), source, text: open.stage.current().text().into(), file: PathBuf::new() };
        self.send(if open.standing.unsaved { Task::Keep(unsaved()) } else { Task::Forget });
    }

    pub fn forget(&self) {
        self.send(Task::Forget);
    }

    pub fn adopt(&mut self, unsaved: Unsaved) {
        self.found.retain(|other| other.file != unsaved.file);
        self.send(Task::Adopt(unsaved));
    }

    pub fn discard(&mut self, unsaved: &Unsaved) {
        self.found.retain(|other| other.file != unsaved.file);
        remove(&unsaved.file);
    }

    fn send(&self, task: Task) {
        self.writer.iter().zip([task]).for_each(|((sender, _), task)| _ = sender.send(task));
    }

    /// Waits for the last copy to be written or removed.
    pub fn finish(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.finish();
    }
}

fn perform(task: Task, own: &Path, lock: &mut Option<File>) -> std::io::Result<()> {
    let (Task::Keep(unsaved) | Task::Adopt(unsaved)) = &task else {
        lock.take().into_iter().for_each(|_| remove(own));
        return Ok(());
    };
    if lock.is_none() {
        fs::create_dir_all(own.parent().unwrap_or(own))?;
        lock.insert(File::create(own.with_extension("lock"))?).lock()?;
    }
    super::replace(own, unsaved)?;
    if matches!(task, Task::Adopt(_)) {
        remove(&unsaved.file);
    }
    Ok(())
}

fn remove(copy: &Path) {
    _ = (fs::remove_file(copy), fs::remove_file(copy.with_extension("lock")));
}

/// Newest first.
fn left_in(folder: &Path) -> Vec<Unsaved> {
    let is_held = |copy: &Path| File::open(copy.with_extension("lock")).is_ok_and(|lock| lock.try_lock().is_err());
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut copies: Vec<_> = files.filter(|file| crate::files::has_ending(file, &["ron"]) && !is_held(file)).collect();
    copies.sort();
    copies.into_iter().rev().filter_map(|file| Some(Unsaved { file: file.clone(), ..super::read(&file)? })).collect()
}
