//! Choosing a file, here or in the desktop's own dialog.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use egui::{Frame, Id, Label, RichText, ScrollArea, Ui};
use modeller_editor::desk::Desk;
use modeller_viewport::theme::{colours, icon, measures};

use super::{Export, Fate};
use crate::control::{Control, Tone};
use crate::desktop::Desktop;
use crate::files::{IMAGES, Leaving, has_ending};
use crate::widgets::{Line, at_right, focus, text_field};

/// What a file is chosen for.
#[derive(Clone, Debug)]
pub enum Wanted {
    Building,
    /// With what to do once it is saved.
    SaveAs(Option<Leaving>),
    Underlay,
    Export(Export),
    /// For one of the studio's actions.
    #[cfg(feature = "drafter")]
    Studio(Desk),
}

impl Wanted {
    /// The dialog's title, its button, and the endings that it lists, of which a folder has none.
    fn terms(&self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Building => ("Open a building", "Open", &["ndjson", "ifc", "ifczip"]),
            Self::SaveAs(_) => ("Save the building", "Save", &["ndjson"]),
            Self::Underlay => ("Trace over an image", "Open", IMAGES),
            Self::Export(export) if export.ending.is_empty() => ("Export to a folder", "Export", &[]),
            Self::Export(export) => ("Export", "Export", export.ending),
            #[cfg(feature = "drafter")]
            Self::Studio(Desk::DraftReplay) => ("Replay a log", "Open", &["ndjson", "jsonl"]),
            #[cfg(feature = "drafter")]
            Self::Studio(_) => ("Add a photograph", "Open", IMAGES),
        }
    }

    fn writes(&self) -> bool {
        matches!(self, Self::SaveAs(_) | Self::Export(_))
    }
}

pub struct Chooser {
    wanted: Wanted,
    folder: PathBuf,
    /// Folders first, as whether each is a file and its name.
    listed: Vec<(bool, String)>,
    /// A name in the folder, or any path.
    name: String,
    is_new: bool,
    trouble: Option<String>,
    /// A file that is there, and will be replaced if the person says so again.
    in_the_way: Option<PathBuf>,
    /// What the desktop's dialog answers.
    answer: Arc<OnceLock<Option<PathBuf>>>,
}

impl Chooser {
    pub fn new(wanted: Wanted, folder: PathBuf, building: &str) -> Self {
        let ending = wanted.terms().2.first().map(|ending| format!(".{ending}")).unwrap_or_default();
        let name = match &wanted {
            Wanted::SaveAs(_) => format!("{building}{ending}"),
            Wanted::Export(export) => format!("{building}{}{ending}", export.suffix),
            _ => String::new(),
        };
        let (listed, trouble, in_the_way, answer) = Default::default();
        let mut chooser =
            Self { wanted, folder: PathBuf::new(), listed, name, is_new: true, trouble, in_the_way, answer };
        chooser.browse(folder);
        chooser
    }

    fn browse(&mut self, folder: PathBuf) {
        let entries = match folder.read_dir() {
            Ok(entries) => entries.flatten().map(|entry| entry.path()),
            Err(error) => return self.trouble = Some(format!("Cannot read {}: {error}", folder.display())),
        };
        let listed = entries.filter(|path| path.is_dir() || has_ending(path, self.wanted.terms().2));
        let named =
            listed.map(|path| (!path.is_dir(), path.file_name().unwrap_or_default().to_string_lossy().into_owned()));
        self.listed = named.filter(|(_, name)| !name.starts_with('.')).collect();
        self.listed.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        (self.folder, self.trouble, self.in_the_way) = (folder.canonicalize().unwrap_or(folder), None, None);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desktop: &mut Desktop, keys: &[Desk]) -> Fate {
        ui.set_width(520.0);
        let (title, verb, _) = self.wanted.terms();
        ui.heading(title);
        self.place(ui);
        let mut is_confirmed = self.list(ui) || keys.contains(&Desk::Confirm);
        let id = Id::new("file name");
        if std::mem::take(&mut self.is_new) || ui.memory(|memory| memory.focused().is_none()) {
            focus(ui, id, Path::new(&self.name).file_stem().map_or(0, |stem| stem.to_string_lossy().chars().count()));
        }
        if ui.add(text_field(&mut self.name, id, "A name, or a whole path").desired_width(f32::INFINITY)).changed() {
            (self.trouble, self.in_the_way) = (None, None);
        }
        ui.add(
            Label::new(RichText::new(self.trouble.as_deref().unwrap_or(" ")).color(colours(ui).advisory)).truncate(),
        );
        let is_cancelled = ui.horizontal(|ui| {
            if Control::new(Desk::SystemDialog).button(ui, Tone::Quiet) {
                self.ask_the_desktop(ui.ctx().clone());
            }
            at_right(ui, |ui| {
                is_confirmed |= match self.in_the_way {
                    Some(_) => Control::new(Desk::Replace).button(ui, Tone::Primary),
                    None => Control::new(Desk::Confirm).worded(ui, "", verb, Tone::Primary),
                };
                Control::new(Desk::Cancel).button(ui, Tone::Plain)
            })
        });
        let answered = self.answer.get().cloned().flatten().map(|path| self.ended(path));
        match answered.or_else(|| is_confirmed.then(|| self.confirm()).flatten()) {
            Some(path) => desktop.take_file(self.wanted.clone(), path),
            None if is_cancelled.inner => {}
            None => return Fate::Stays,
        }
        Fate::Closes
    }

    fn place(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (glyph, folder) in [("arrow-up", self.folder.parent().map(Path::to_owned)), ("house", dirs::home_dir())]
            {
                if Control::new(Desk::Browse).worded(ui, icon(glyph), "", Tone::Quiet) {
                    folder.into_iter().for_each(|folder| self.browse(folder));
                }
            }
            ui.add(Label::new(self.folder.to_string_lossy()).truncate());
        });
    }

    /// Says whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let mut clicked = None;
        Frame::new().fill(colours(ui).panel).corner_radius(measures().radius).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical()
                .id_salt(&self.folder)
                .max_height(264.0)
                .min_scrolled_height(264.0)
                .auto_shrink(false);
            area.show_rows(ui, Line::HEIGHT, self.listed.len(), |ui, rows| {
                for (is_file, name) in &self.listed[rows] {
                    let line = Line {
                        icon: if *is_file { "file" } else { "folder" },
                        words: name,
                        is_chosen: *name == self.name,
                        ..Line::default()
                    };
                    let response = line.show(ui);
                    clicked = response
                        .clicked()
                        .then(|| (*is_file, name.clone(), response.double_clicked()))
                        .or(clicked.take());
                }
            });
        });
        match clicked {
            Some((true, name, is_double)) => {
                self.in_the_way.take_if(|_| name != self.name);
                self.name = name;
                return is_double;
            }
            Some((false, name, false)) => self.browse(self.folder.join(name)),
            _ => {}
        }
        false
    }

    /// With the ending that it must have.
    fn ended(&self, mut path: PathBuf) -> PathBuf {
        let endings = self.wanted.terms().2;
        if let Some(ending) = endings.first().filter(|_| self.wanted.writes() && !has_ending(&path, endings)) {
            path.add_extension(ending);
        }
        path
    }

    /// The file that the name stands for, once nothing is in its way.
    fn confirm(&mut self) -> Option<PathBuf> {
        let name = self.name.trim();
        let home = name.strip_prefix("~/").zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
        let path = home.unwrap_or_else(|| self.folder.join(name));
        if path.is_dir() && !self.wanted.terms().2.is_empty() {
            self.name.clear();
            self.browse(path);
            return None;
        }
        let path = self.ended(path);
        let is_taken = path.is_file() || path.read_dir().is_ok_and(|mut files| files.next().is_some());
        let shown = path.file_name().unwrap_or_default().display();
        match (self.wanted.writes(), is_taken) {
            (false, false) => self.trouble = Some(format!("There is no file {shown} here.")),
            (true, true) if self.in_the_way.as_ref() != Some(&path) => {
                let what = if path.is_dir() {
                    "Files of the same names in it will be replaced."
                } else {
                    "It will be replaced."
                };
                (self.trouble, self.in_the_way) =
                    (Some(format!("{shown} is already there. {what}")), Some(path.clone()));
            }
            _ => return Some(path),
        }
        None
    }

    /// On a thread of its own, so that the window goes on drawing.
    fn ask_the_desktop(&mut self, context: egui::Context) {
        let ((title, _, endings), writes) = (self.wanted.terms(), self.wanted.writes());
        let (folder, name) = (self.folder.clone(), self.name.clone());
        self.answer = Arc::default();
        let answer = self.answer.clone();
        std::thread::spawn(move || {
            let dialog = rfd::FileDialog::new().set_title(title).set_directory(folder);
            answer.get_or_init(|| match endings {
                [] => dialog.pick_folder(),
                _ if writes => dialog.add_filter(endings.join(", "), endings).set_file_name(name).save_file(),
                _ => dialog.add_filter(endings.join(", "), endings).pick_file(),
            });
            context.request_repaint();
        });
    }
}
