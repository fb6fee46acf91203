//! One state of a building, and the pipeline that makes it: text, document, solids, links, findings.

use std::mem::take;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use modeller_check::{Checker, Report};
use modeller_compile::Compiler;
use modeller_exchange::{Bytes, Imported, Linker};
use modeller_language::{Document, Entity};
use modeller_model::{Building, Finding, Id, Progress};
use modeller_render::Scene;
use rustc_hash::FxHashMap;

use crate::disk::{self, Stamp};
use crate::ticket::lock;
use crate::{Origin, Refusal, counted};

/// A text with everything derived from it. It never changes, so any thread may read it.
pub struct Snapshot {
    text: Arc<str>,
    document: Document,
    revision: String,
    building: Building,
    links: Vec<Link>,
    linker: Linker,
    checker: Arc<Mutex<Checker>>,
    last_scene: Arc<Mutex<Option<Arc<Scene>>>>,
    report: OnceLock<Report>,
    scene: OnceLock<Arc<Scene>>,
}

/// A `link` entity's file, as it was found.
#[derive(Clone, PartialEq)]
pub(crate) struct Link {
    pub id: Id,
    pub written: String,
    pub path: PathBuf,
    stamp: Option<Stamp>,
}

impl Link {
    fn find(id: &Id, written: &str, folder: &Path, origin: &Origin) -> Result<Self, Refusal> {
        let path = match origin.resolve(&folder.join(written)) {
            Ok(path) => path,
            // Reading it will fail too, and that becomes a finding on the link's line.
            Err(_) if matches!(origin, Origin::Person | Origin::CommandLine) => folder.join(written),
            Err(refusal) => {
                let message = format!("link `{id}` names `{written}`, which is not inside the root");
                return Err(Refusal { message, ..refusal });
            }
        };
        Ok(Self { id: id.clone(), written: written.to_owned(), stamp: Stamp::of(&path), path })
    }
}

impl Snapshot {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn shared_text(&self) -> Arc<str> {
        self.text.clone()
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn revision(&self) -> &str {
        &self.revision
    }

    pub fn building(&self) -> &Building {
        &self.building
    }

    /// Knows the linked elements' property sets.
    pub fn linker(&self) -> &Linker {
        &self.linker
    }

    /// The checks run on the first call.
    pub fn report(&self) -> &Report {
        self.report.get_or_init(|| {
            let mut report = self.checker().check(&self.building);
            report.locate(&self.document);
            report
        })
    }

    /// Built on the first call. It shares its unchanged storeys with the last one that was built.
    pub fn scene(&self) -> &Arc<Scene> {
        self.scene.get_or_init(|| {
            let last = lock(&self.last_scene).clone();
            let scene = Arc::new(last.map_or_else(|| Scene::new(&self.building), |last| last.updated(&self.building)));
            *lock(&self.last_scene) = Some(scene.clone());
            scene
        })
    }

    /// Metres from each room that has a way out.
    pub fn travel(&self) -> FxHashMap<Id, f64> {
        self.checker().travel(&self.building)
    }

    fn checker(&self) -> MutexGuard<'_, Checker> {
        self.checker.lock().unwrap_or_else(|poisoned| {
            // A check that panicked may have left its caches half written.
            self.checker.clear_poison();
            let mut checker = poisoned.into_inner();
            *checker = Checker::default();
            checker
        })
    }

    /// Says so if part of the text could not be built.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let faults = self.building.findings.iter().filter(|finding| finding.is_blocking());
        let (first, count) = (faults.clone().next()?, counted(faults.count(), "blocking finding"));
        let cause = first.message.trim_end_matches('.');
        Some(format!("Part of the building is missing or wrong ({cause}). Its text has {count}: see `inspect`."))
    }

    pub(crate) fn links(&self) -> &[Link] {
        &self.links
    }

    /// Whether its linked files are as they were. Refused if one is out of the caller's reach.
    pub(crate) fn is_fresh(&self, folder: &Path, origin: &Origin) -> Result<bool, Refusal> {
        let now = self.links.iter().map(|link| Link::find(&link.id, &link.written, folder, origin));
        Ok(now.collect::<Result<Vec<_>, _>>()? == self.links)
    }

    /// A finding's line and the bytes at fault in it. A link's line says nothing about its elements.
    pub(crate) fn source_of(&self, finding: &Finding) -> Option<(&str, Range<usize>)> {
        let is_linked = self.links.iter().any(|link| link.id == finding.entity && !finding.ids.contains(&link.id));
        if finding.line == 0 || is_linked {
            return None;
        }
        let line = self.document.line_text(finding.line);
        let span = self.document.span(finding.line, finding.field.as_deref());
        line.get(span.clone()).map(|_| (line, span))
    }
}

impl Drop for Snapshot {
    /// Freeing a large building takes longer than a frame, and nobody needs to wait for it.
    fn drop(&mut self) {
        let heavy = (take(&mut self.document), take(&mut self.building), self.report.take(), self.scene.take());
        rayon::spawn(move || drop(heavy));
    }
}

/// The stages, with what each remembers of the last building to make the next one quickly.
#[derive(Default)]
pub(crate) struct Pipeline {
    compiler: Compiler,
    linker: Linker,
    checker: Arc<Mutex<Checker>>,
    last_scene: Arc<Mutex<Option<Arc<Scene>>>>,
    files: FxHashMap<PathBuf, (Option<Stamp>, Bytes)>,
}

/// Where a building stands, and who is asking for it.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    /// What its links are relative to.
    pub folder: &'a Path,
    pub origin: &'a Origin,
    pub progress: &'a dyn Progress,
}

impl Pipeline {
    /// One that knows where a building's links stand, so that another file can be lined up with them.
    pub fn beside(host: &Snapshot) -> Self {
        Self { linker: host.linker.clone(), ..Self::default() }
    }

    /// `like` is an earlier state, whose unchanged lines are not read again.
    pub fn build(
        &mut self,
        text: Arc<str>,
        like: Option<&Snapshot>,
        setting: Setting,
    ) -> Result<Arc<Snapshot>, Refusal> {
        let document = like.map_or_else(|| Document::parse(text.clone()), |like| like.document.reparse(text.clone()));
        let links = document.unplaced().filter_map(|entry| match &*entry.entity {
            Entity::Link(link) => Some(Link::find(&entry.id, &link.file, setting.folder, setting.origin)),
            _ => None,
        });
        let links = links.collect::<Result<Vec<_>, _>>()?;
        self.files.retain(|path, _| links.iter().any(|link| link.path == *path));
        let files: FxHashMap<&str, Result<Bytes, String>> =
            links.iter().map(|link| (link.written.as_str(), self.ifc(&link.path).map_err(|e| e.to_string()))).collect();
        let read = |file: &str| files.get(file).cloned().unwrap_or_else(|| Err("it is not linked".to_owned()));
        let building = self.linker.link(self.compiler.compile(&document), &document, &read, setting.progress);
        if setting.progress.is_cancelled() {
            return Err(Refusal::cancelled());
        }
        Ok(Arc::new(Snapshot {
            text,
            revision: document.revision(),
            document,
            building,
            links,
            linker: self.linker.clone(),
            checker: self.checker.clone(),
            last_scene: self.last_scene.clone(),
            report: OnceLock::new(),
            scene: OnceLock::new(),
        }))
    }

    /// The lines that link the IFC file at `path`, which they call `written`.
    pub fn import(
        &mut self,
        path: &Path,
        written: &str,
        into: Option<&Document>,
        progress: &dyn Progress,
    ) -> Result<Imported, Refusal> {
        let bytes = self.ifc(path).map_err(|error| Refusal::cannot_read(written, &error))?;
        let imported = self.linker.import(bytes, written, into, progress);
        imported.map_err(|error| Refusal::new(error.code(), format!("`{written}`: {error}"), error.hint()))
    }

    fn ifc(&mut self, path: &Path) -> std::io::Result<Bytes> {
        let stamp = Stamp::of(path);
        if let Some((_, bytes)) = self.files.get(path).filter(|(known, _)| *known == stamp) {
            return Ok(bytes.clone());
        }
        let bytes = Arc::new(disk::read(path, modeller_exchange::LARGEST_FILE)?);
        self.files.insert(path.to_owned(), (stamp, bytes.clone()));
        Ok(bytes)
    }
}
