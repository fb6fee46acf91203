//! Where pictures of a draft come from.

use modeller_editor::{Picture, Refusal, Scratch};
use serde_json::json;

use crate::draft::Draft;
use crate::picture::Image;

/// Makes PNG pictures of a draft, given the name of a view or of a family of views.
pub type Host = Box<dyn Fn(&Scratch, &str) -> Result<Vec<Picture>, Refusal> + Send>;

#[derive(Default)]
pub struct Hosts {
    /// Flat sheets. A job does not start without it.
    pub rasterize: Option<Host>,
    /// Perspectives. If it is absent or fails, the sheets go on alone.
    pub render_shots: Option<Host>,
}

impl Hosts {
    /// The editor's own `sheets` and `render`.
    pub fn verbs() -> Self {
        let verb = |name: &'static str| -> Option<Host> {
            Some(Box::new(move |draft, view| Ok(draft.call(name, json!({ "view": view }))?.pictures().to_vec())))
        };
        Self { rasterize: verb("sheets"), render_shots: verb("render") }
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        self.rasterize.as_ref().map(drop).ok_or_else(|| no_host("rasterize"))
    }

    /// The views, in order and each once, up to `most` pictures.
    pub(crate) fn draw<'a>(&self, draft: &Draft, views: impl IntoIterator<Item = &'a str>, most: usize) -> Pictures {
        let mut pictures = Pictures::default();
        for view in views {
            let view = view.trim();
            if pictures.has(view) {
                continue;
            }
            match draft.pictures(view, |scratch| self.view(scratch, view)) {
                Ok(images) => images.into_iter().for_each(|image| pictures.add(image, most)),
                Err(refusal) => pictures.lost.push(format!("{view}: {refusal}; {}", refusal.hint)),
            }
        }
        pictures
    }

    fn view(&self, draft: &Scratch, view: &str) -> Result<Vec<Image>, Refusal> {
        let family = view.split('-').next().unwrap_or_default().to_lowercase();
        if SHEETS.contains(&family.as_str()) {
            let sheets = self.rasterize.as_ref().ok_or_else(|| no_host("rasterize"))?(draft, view)?;
            return Ok(sheets.iter().map(|sheet| Image::sheet(&sheet.name, &sheet.png)).collect());
        }
        let shots = self.render_shots.as_ref().ok_or_else(|| no_host("render_shots"))?(draft, view)?;
        let unreadable = |error| Refusal::new("cannot-draw", format!("{error}"), "the host must give PNG pictures");
        shots.iter().map(|shot| Image::photograph(view, &shot.png).map_err(unreadable)).collect()
    }
}

/// The families of flat views. Any other name is a perspective's.
const SHEETS: [&str; 6] = ["plan", "elevation", "section", "roof", "site", "axon"];
/// Between them they show all four sides.
pub(crate) const PERSPECTIVES: [&str; 2] = ["south-east", "north-west"];

fn no_host(name: &str) -> Refusal {
    Refusal::new("no-host", format!("the job has no `{name}` host"), "`Hosts::verbs` gives both hosts")
}

#[derive(Default)]
pub(crate) struct Pictures {
    pub images: Vec<Image>,
    /// The views that are missing, each with the reason.
    pub lost: Vec<String>,
}

impl Pictures {
    pub fn has(&self, name: &str) -> bool {
        self.images.iter().any(|image| image.name == name)
    }

    pub fn has_a_plan(&self) -> bool {
        self.images.iter().any(|image| image.name.starts_with("plan"))
    }

    pub fn names(&self) -> Vec<String> {
        self.images.iter().map(|image| image.name.clone()).collect()
    }

    fn add(&mut self, image: Image, most: usize) {
        match self.has(&image.name) {
            true => {}
            false if self.images.len() < most => self.images.push(image),
            false => self.lost.push(format!("{}: there is room for {most} pictures", image.name)),
        }
    }
}
