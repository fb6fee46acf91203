//! Attaches a document's links to its compiled building.

mod family;
mod homes;

use std::sync::Arc;

pub use family::Family;
use modeller_language::{Document, Entity, Link};
use modeller_model::{Building, Code, Element, Finding, Id, Progress};

use crate::read::{Frame, Framing, Model};
use crate::{Bytes, Error};

/// Opens IFC files, and keeps what it has read and stretched for the next call. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Linker {
    files: Vec<Opened>,
    /// As they stood after the last [`Self::link`].
    pub(crate) families: Vec<Family>,
}

#[derive(Clone)]
pub(crate) struct Opened {
    bytes: Bytes,
    pub hash: String,
    pub model: Arc<Model>,
}

/// A link whose file has been read.
#[derive(Clone)]
pub(crate) struct Joined {
    pub id: Id,
    pub link: Link,
    pub model: Arc<Model>,
}

impl Linker {
    /// Adds each link's elements to the building, where the document's grid now puts them. `read` is
    /// given a link's `file` as written; a file that is missing, changed or bad becomes a finding.
    pub fn link(
        &mut self,
        mut building: Building,
        document: &Document,
        read: &dyn Fn(&str) -> Result<Bytes, String>,
        progress: &dyn Progress,
    ) -> Building {
        let mut joined = Vec::new();
        for (id, link) in links(document) {
            match self.join(id, link, document, read, progress) {
                Ok(model) => joined.push(Joined { id: id.clone(), link: link.clone(), model }),
                Err(finding) => {
                    building.findings.push(*finding);
                    building.left_out.push(id.clone());
                }
            }
        }
        self.files.retain(|file| joined.iter().any(|link| Arc::ptr_eq(&link.model, &file.model)));
        if let Some(first) = joined.first() {
            (building.grid.rotation, building.grid.source) = (first.link.rotation, first.link.source);
            homes::ensure_storeys(&mut building, &first.model);
        }
        for Joined { link, model, .. } in &joined {
            building.not_checked.extend(model.notes.iter().map(|note| format!("In {}, {note}.", link.file)));
        }
        self.families = family::families(joined, &building, &self.families);
        self.furnish(&mut building);
        building
    }

    fn join(
        &mut self,
        id: &Id,
        link: &Link,
        document: &Document,
        read: &dyn Fn(&str) -> Result<Bytes, String>,
        progress: &dyn Progress,
    ) -> Result<Arc<Model>, Box<Finding>> {
        let file = &link.file;
        let fault = |message: String, hint: &str| Finding::new(Code::LinkChanged, id, message, hint).field("file");
        let bytes = read(file).map_err(|cause| {
            fault(format!("the linked file `{file}` cannot be read: {cause}"), "put the file back, or correct `file`")
        })?;
        let hash = self.hash(&bytes);
        if link.hash.as_ref().is_some_and(|recorded| *recorded != hash) {
            let message = format!("`{file}` is not the file that was imported");
            let hint = format!("put the original back, import again, or set `hash` to {hash} to accept this revision");
            return Err(fault(message, &hint).field("hash").fix(document.fix_field(id, "hash", hash.into())).into());
        }
        let frame = frame_of(link);
        let opened = self.open(bytes, hash, Some(frame), &|_| Some(frame), progress);
        Ok(opened.map_err(|error| fault(format!("`{file}` cannot be linked: {error}"), error.hint()))?.model)
    }

    pub(crate) fn hash(&self, bytes: &Bytes) -> String {
        let known = self.files.iter().find(|file| Arc::ptr_eq(&file.bytes, bytes) || file.bytes == *bytes);
        known.map_or_else(|| blake3::hash(bytes).to_hex()[..16].into(), |file| file.hash.clone())
    }

    /// Reads a file, unless it has already been read in the `wanted` frame.
    pub(crate) fn open(
        &mut self,
        bytes: Bytes,
        hash: String,
        wanted: Option<Frame>,
        framing: Framing<'_>,
        progress: &dyn Progress,
    ) -> Result<Opened, Error> {
        if let Some(file) = self.files.iter().find(|file| file.hash == hash && Some(file.model.frame) == wanted) {
            return Ok(file.clone());
        }
        let opened = Opened { model: Arc::new(Model::read(&bytes, framing, progress)?), bytes, hash };
        self.files.push(opened.clone());
        Ok(opened)
    }

    /// The file that a link stood for when it was last linked.
    pub(crate) fn model_of(&self, id: &Id) -> Option<Arc<Model>> {
        self.families.iter().flat_map(Family::links).find(|link| link.id == *id).map(|link| link.model.clone())
    }

    /// Adds the families' elements and findings to the building.
    fn furnish(&self, building: &mut Building) {
        for (place, storey) in building.storeys.iter_mut().enumerate() {
            let mut linked = self.families.iter().map(|family| family.storey(place)).filter(|list| !list.is_empty());
            storey.elements = match (linked.next(), linked.clone().next()) {
                (None, _) => continue,
                (Some(only), None) if storey.elements.is_empty() => only.clone(),
                (Some(first), _) => {
                    let lists = [&storey.elements, first].into_iter().chain(linked);
                    lists.flat_map(|list| list.iter().cloned()).collect::<Arc<[Arc<Element>]>>()
                }
            };
        }
        building.findings.extend(self.families.iter().flat_map(|family| family.findings().iter().cloned()));
    }
}

pub(crate) fn links(document: &Document) -> impl Iterator<Item = (&Id, &Link)> {
    document.unplaced().filter_map(|entry| match &*entry.entity {
        Entity::Link(link) => Some((&entry.id, &**link)),
        _ => None,
    })
}

pub(crate) fn frame_of(link: &Link) -> Frame {
    Frame { rotation: link.rotation, origin: link.origin.into() }
}
