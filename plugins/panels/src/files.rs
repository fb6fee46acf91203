//! Opening, saving and leaving, with no way past unsaved work but a person's choice.

use std::path::{Path, PathBuf};

use egui::{ColorImage, Context};
use modeller_editor::{Origin, Request};
use serde_json::{Value, json};

use crate::desktop::{Desktop, Notice, Open};
use crate::dialogs::{Chooser, Dialog, Wanted};
use crate::errands::Purpose;
use crate::store::Unsaved;

pub const IMAGES: &[&str] = &["png", "jpg", "jpeg"];

/// What takes the open building's place.
#[derive(Clone, Debug)]
pub enum Leaving {
    Text { name: &'static str, text: &'static str },
    File(PathBuf),
    Recovered(Unsaved),
    Start,
    Quit,
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted)))
}

impl Desktop {
    pub(crate) fn leave(&mut self, leaving: Leaving) {
        match &self.open {
            Some(open) if open.standing.unsaved => self.shell.dialog = Some(Dialog::Unsaved(leaving)),
            _ => self.depart(leaving),
        }
    }

    /// Leaves, whether or not the work is saved.
    pub(crate) fn depart(&mut self, leaving: Leaving) {
        // Saved work stays in view until the next building has opened, since that may fail.
        let closes = |open: &mut Open| open.standing.unsaved || matches!(leaving, Leaving::Start | Leaving::Quit);
        if let Some(open) = self.open.take_if(closes) {
            self.shell.closed.push(open.building);
            self.shell.recovery.forget();
            // The next may be the same file, which the editor must close first.
            self.shell.leaving = Some(leaving);
            return;
        }
        let (source, untitled, text, recovered) = match leaving {
            Leaving::Start => return,
            Leaving::Quit => {
                self.shell.recovery.finish();
                self.shell.has_quit = true;
                return;
            }
            Leaving::Text { name, text } => (None, name.to_owned(), text, None),
            Leaving::File(path) => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                (Some(std::path::absolute(&path).unwrap_or(path)), stem, "", None)
            }
            Leaving::Recovered(unsaved) => {
                (unsaved.source.clone().filter(|path| path.exists()), unsaved.name.clone(), "", Some(unsaved))
            }
        };
        let arguments =
            source.as_ref().map_or_else(|| json!({"text": text}), |path| json!({"file": path.to_string_lossy()}));
        self.shell.send(Request::new("open", arguments, Origin::Person), Purpose::Open { source, untitled, recovered });
    }

    pub(crate) fn save(&mut self, then: Option<Leaving>) {
        match &self.open {
            Some(open) if open.standing.path.is_some() => {
                self.shell.send(Request::person(open.building, "save", Value::Null), Purpose::Save { then });
            }
            _ => self.choose(Wanted::SaveAs(then)),
        }
    }

    /// Asks for a file, starting beside the building or the last one that was open.
    pub(crate) fn choose(&mut self, wanted: Wanted) {
        let own = self.open.as_ref().and_then(|open| open.standing.path.as_ref().or(open.source.as_ref()));
        let folder = own
            .or(self.shell.preferences.recent().first())
            .and_then(|file| file.parent())
            .filter(|folder| folder.is_dir());
        let folder = folder.map(Path::to_owned).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let name = self.open.as_ref().map(|open| open.name()).unwrap_or_default();
        self.shell.dialog = Some(Dialog::Chooser(Chooser::new(wanted, folder, &name)));
    }

    /// Does what a file was chosen for.
    pub(crate) fn take_file(&mut self, wanted: Wanted, path: PathBuf) {
        match (wanted, &mut self.open) {
            (Wanted::Building, _) => self.leave(Leaving::File(path)),
            (_, None) => self.shell.notice = Some(Notice::Failed("Open or start a building first.".into())),
            (Wanted::SaveAs(then), Some(open)) => {
                let arguments = json!({"path": path.to_string_lossy(), "replace": true});
                self.shell.send(Request::person(open.building, "save-as", arguments), Purpose::Save { then });
            }
            (Wanted::Export(export), Some(open)) => {
                self.shell.send(export.request(open, &path), Purpose::Write { out: path })
            }
            (Wanted::Underlay, Some(open)) => match read_image(&path) {
                Ok(image) => open.stage.trace_over(&self.shell.context, image),
                Err(error) => {
                    self.shell.notice = Some(Notice::Failed(format!("Cannot read {}: {error}", path.display())))
                }
            },
            #[cfg(feature = "drafter")]
            (Wanted::Studio(file), Some(open)) => {
                self.shell.notice = open.side.studio.read(file, &path).as_ref().err().map(Notice::from)
            }
        }
    }

    pub(crate) fn take_dropped_files(&mut self, context: &Context) {
        if let Some(path) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.take_file(if has_ending(&path, IMAGES) { Wanted::Underlay } else { Wanted::Building }, path);
        }
    }
}

fn read_image(path: &Path) -> image::ImageResult<ColorImage> {
    /// Pixels. Every adapter takes a texture of this side.
    const LARGEST: u32 = 2048;
    let image = image::ImageReader::open(path)?.with_guessed_format()?.decode()?;
    Ok(pixels(&if image.width().max(image.height()) > LARGEST { image.thumbnail(LARGEST, LARGEST) } else { image }))
}

/// On white, since the interface draws pictures opaque.
pub fn pixels(image: &image::DynamicImage) -> ColorImage {
    let on_white = |pixel: &image::Rgba<u8>| {
        let [red, green, blue, opacity] = pixel.0;
        egui::Color32::WHITE.blend(egui::Color32::from_rgba_unmultiplied(red, green, blue, opacity))
    };
    ColorImage::new(
        [image.width() as usize, image.height() as usize],
        image.to_rgba8().pixels().map(on_white).collect(),
    )
}
