//! The editor's own actions. Each is an argument struct, a row and a handler, side by side.

mod drawings;
mod editing;
mod exchange;
mod film;
mod grid;
mod inspect;
pub(crate) mod keeping;
mod query;
mod reference;

use rayon::prelude::*;
use serde::Serialize;

use crate::out::Out;
use crate::{Actions, Answer, Call, Page, Picture, Refusal};

/// In the order that help and the tool list give them.
pub(crate) fn add_all(actions: &mut Actions) {
    actions.add::<keeping::New>().add::<inspect::Inspect>();
    actions.add::<query::Query>().add::<query::Read>().add::<query::Properties>().add::<grid::ShowGrid>();
    actions.add::<grid::Move>().add::<grid::Shift>().add::<grid::SetBay>().add::<grid::AddBay>();
    actions.add::<grid::AddLine>().add::<grid::RenameLine>().add::<grid::RemoveLine>();
    actions.add::<editing::Edit>().add::<editing::Undo>().add::<editing::Redo>();
    actions.add::<drawings::Tabulate>().add::<drawings::Sheets>().add::<drawings::Render>();
    actions.add::<exchange::Import>().add::<exchange::Export>();
    actions.add::<film::Judge>().add::<film::ShowPlan>().add::<film::Propose>();
    actions.add::<film::Coverage>().add::<film::Contact>().add::<film::BakeFilm>();
    actions.add::<reference::Syntax>().add::<reference::Vocabulary>().add::<reference::Schema>();
    actions.add::<reference::TakeInventory>();
    actions.add::<keeping::Open>().add::<keeping::Save>().add::<keeping::SaveAs>();
    actions.add::<keeping::Resolve>().add::<editing::ReplaceText>();
}

/// The part of a list that a reply holds.
#[derive(Serialize)]
struct Paging {
    total: usize,
    /// Says so when that is not all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<String>,
}

impl Paging {
    /// A `limit` of 0 is no limit.
    fn of<T>(mut list: Vec<T>, limit: usize, offset: usize) -> (Self, Vec<T>) {
        let total = list.len();
        let end = if limit == 0 { total } else { offset.saturating_add(limit).min(total) };
        list.truncate(end);
        list.drain(..offset.min(end));
        let cut = (end < total).then(|| format!("{} of {total} are listed; the next `offset` is {end}", list.len()));
        (Self { total, cut }, list)
    }

    fn tell(&self, page: &mut Page) {
        self.cut.iter().for_each(|cut| page.aside(cut));
    }
}

/// What a verb has made: files on disk or, with no `out`, pictures in the reply.
#[derive(Default, Serialize)]
pub struct Made {
    files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    images: Vec<String>,
    #[serde(skip)]
    pictures: Vec<Picture>,
}

impl Made {
    fn write(&mut self, out: &Out, bytes: &[u8]) -> Result<(), Refusal> {
        out.write(bytes)?;
        self.files.push(out.name.clone());
        Ok(())
    }

    /// Writes nothing unless every one of the files may be written.
    fn write_into(&mut self, call: &Call, folder: &Out, files: &[(String, Vec<u8>)]) -> Result<(), Refusal> {
        let place = |name: &str| call.out(&folder.child(name), &[&crate::out::ending(name)]);
        let outs = files.iter().map(|(name, _)| place(name)).collect::<Result<Vec<_>, _>>()?;
        // Most of a write is waiting for the disk.
        let written: Vec<_> = outs.par_iter().zip(files).map(|(out, (_, bytes))| out.write(bytes)).collect();
        written.into_iter().collect::<Result<(), _>>()?;
        self.files.extend(outs.into_iter().map(|out| out.name));
        Ok(())
    }

    fn picture(out: Option<Out>, name: &str, png: Vec<u8>) -> Result<Self, Refusal> {
        let mut made = Self::default();
        match out {
            Some(out) => made.write(&out, &png)?,
            None => made.attach(name, png),
        }
        Ok(made)
    }

    fn attach(&mut self, name: &str, png: Vec<u8>) {
        self.images.push(name.to_owned());
        self.pictures.push(Picture { name: name.to_owned(), png });
    }
}

impl Answer for Made {
    fn tell(&self, page: &mut Page) {
        self.files.iter().for_each(|file| page.line(format!("Wrote {file}")));
        if !self.images.is_empty() {
            page.aside(format!("Drew {}. Give --out to keep the pictures.", self.images.join(", ")));
        }
    }

    fn pictures(&self) -> &[Picture] {
        &self.pictures
    }
}

impl Call<'_> {
    /// Where a verb's one picture goes. With no `out` it goes in the reply, if the caller can see it.
    fn picture_out(&self, out: Option<&str>) -> Result<Option<Out>, Refusal> {
        match out {
            Some(name) => self.out(name, &["png"]).map(Some),
            None if self.origin().takes_pictures() => Ok(None),
            None => Err(Refusal::bad_argument("missing argument `out`", "name a .png file to write")),
        }
    }
}
