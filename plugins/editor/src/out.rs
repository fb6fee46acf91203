//! Files that a verb writes. None of them ever takes the place of somebody's work.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use modeller_exchange::{LARGEST_FILE, is_ifc_name, is_own_export};

use crate::call::Held;
use crate::disk::{self, Lock, Stamp};
use crate::{Call, Refusal};

const BUILDING_ENDINGS: [&str; 2] = ["ndjson", "jsonl"];

/// In lower case, and empty if there is none.
pub(crate) fn ending(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_building_name(path: &Path) -> bool {
    BUILDING_ENDINGS.contains(&ending(path).as_str())
}

/// How much of a file is looked at to tell what it is.
const SNIFFED: usize = 1 << 16;

/// Whether a line near the start is an entity, in any encoding that a building may have.
pub(crate) fn looks_like_building(bytes: &[u8]) -> bool {
    let ascii: Vec<u8> = bytes.iter().take(SNIFFED).copied().filter(|b| b.is_ascii() && *b != 0).collect();
    ascii.split(|&b| b == b'\n').any(|line| {
        let entity = serde_json::from_slice::<serde_json::Map<String, serde_json::Value>>(line);
        entity.is_ok_and(|entity| entity.keys().any(|key| key.eq_ignore_ascii_case("t") || key == "type"))
    })
}

pub(crate) fn looks_like_ifc(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"ISO-10303-21")
}

pub(crate) fn wrong_ending(name: impl Display, endings: &[&str]) -> Refusal {
    let hint = if endings.len() > 1 { "the ending chooses the format" } else { "give the name that ending" };
    let endings = endings.iter().map(|ending| format!(".{ending}")).join(" or ");
    Refusal::bad_argument(format!("`{name}` does not end in {endings}"), hint)
}

pub(crate) fn exists(name: impl Display) -> Refusal {
    Refusal::new("exists", format!("`{name}` already exists"), "choose another name, or remove it first")
}

/// A place that a verb has been allowed to write to.
pub(crate) struct Out {
    /// As the caller gave it.
    pub name: String,
    pub path: PathBuf,
}

impl Out {
    /// The name of a file in this folder.
    pub fn child(&self, name: &str) -> String {
        Path::new(&self.name).join(name).to_string_lossy().into_owned()
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Refusal> {
        disk::make_folder_for(&self.path)
            .and_then(|()| disk::replace(&self.path, bytes))
            .map_err(|error| Refusal::cannot_write(&self.name, &error))
    }
}

impl Call<'_> {
    /// Checks `name` as a file to write, with one of `endings`.
    pub(crate) fn out(&self, name: &str, endings: &[&str]) -> Result<Out, Refusal> {
        self.origin().may_write()?;
        if !endings.contains(&ending(name).as_str()) {
            return Err(wrong_ending(name, endings));
        }
        let path = self.path(name)?;
        let is_linked =
            matches!(&self.held, Held::Snapshot(building) if building.links().iter().any(|l| l.path == path));
        let work = if is_linked { Some("an IFC file that this building is made from") } else { work_in(&path) };
        if let Some(work) = work {
            return Err(Refusal::new("protected", format!("`{name}` is {work}"), "choose another name"));
        }
        disk::may_replace(&path).map_err(|error| Refusal::cannot_write(name, &error))?;
        Ok(Out { name: name.to_owned(), path })
    }

    /// Checks `name` as a folder to write into.
    pub(crate) fn out_folder(&self, name: &str) -> Result<Out, Refusal> {
        self.origin().may_write()?;
        let path = self.path(name)?;
        if path.exists() && !path.is_dir() {
            return Err(Refusal::new("protected", format!("`{name}` is a file"), "give a folder"));
        }
        Ok(Out { name: name.to_owned(), path })
    }

    /// Opens a log to add lines to, unless it is somebody's work.
    pub fn log_file(&self, name: &str) -> Result<File, Refusal> {
        let path = self.path(name)?;
        if path.is_file() && (is_ifc_name(&path) || start_of(&path).is_ok_and(|start| looks_like_building(&start))) {
            return Err(Refusal::new("protected", format!("`{name}` is not a log"), "choose another name"));
        }
        File::options().append(true).create(true).open(path).map_err(|error| Refusal::cannot_write(name, &error))
    }

    /// Checks `name` as a building file that does not exist yet.
    pub fn new_building(&self, name: impl AsRef<Path>) -> Result<NewFile, Refusal> {
        self.origin().may_write()?;
        let (path, name) = (self.path(&name)?, name.as_ref().display().to_string());
        match path {
            path if path.exists() => Err(exists(name)),
            path if !is_building_name(&path) => Err(wrong_ending(name, &BUILDING_ENDINGS[..1])),
            path => Ok(NewFile { out: Out { name, path }, written: None }),
        }
    }
}

fn start_of(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(SNIFFED as u64).read_to_end(&mut start)?;
    Ok(start)
}

/// What would be lost by replacing the file, if anything.
fn work_in(path: &Path) -> Option<&'static str> {
    fs::metadata(path).ok().filter(|about| about.is_file())?;
    let Ok(start) = start_of(path) else { return Some("a file that cannot be read") };
    // A glTF file holds JSON too, after a header that is not text.
    if is_building_name(path) || (!start.starts_with(b"glTF") && looks_like_building(&start)) {
        return Some("a building");
    }
    let is_ifc = (is_ifc_name(path) && !start.is_empty()) || looks_like_ifc(&start);
    let is_ours = || disk::read(path, LARGEST_FILE).is_ok_and(|bytes| is_own_export(&bytes));
    (is_ifc && !is_ours()).then_some("an IFC file that this program did not write")
}

/// A building file that did not exist. It can be written again for as long as nobody else has.
pub struct NewFile {
    out: Out,
    written: Option<Stamp>,
}

impl NewFile {
    pub fn path(&self) -> &Path {
        &self.out.path
    }

    pub fn write(&mut self, text: &str) -> Result<(), Refusal> {
        let lock = disk::make_folder_for(self.path()).and_then(|()| Lock::take(self.path(), &()));
        let _lock = lock.map_err(|error| Refusal::cannot_write(&self.out.name, &error))?;
        if Stamp::of(self.path()).is_some_and(|now| Some(now) != self.written) {
            return Err(exists(&self.out.name));
        }
        self.out.write(text.as_bytes())?;
        self.written = Stamp::of(self.path());
        Ok(())
    }
}
