//! Everything that can be written from a building.

use std::path::Path;

use egui::{RichText, Ui};
use modeller_editor::Request;
use modeller_editor::desk::Desk;
use modeller_viewport::theme::icon;
use serde_json::json;

use super::{Fate, Wanted};
use crate::control::{Control, Tone};
use crate::desktop::{Desktop, Open};
use crate::widgets::{note, title};

#[derive(Clone, Copy, Debug)]
pub struct Export {
    desk: Desk,
    label: &'static str,
    /// What follows the building's name.
    pub suffix: &'static str,
    /// Empty for a folder.
    pub ending: &'static [&'static str],
    /// The argument that tells it from the others of its action.
    argument: Option<(&'static str, &'static str)>,
}

const fn file(desk: Desk, label: &'static str, ending: &'static [&'static str]) -> Export {
    Export { desk, label, suffix: "", ending, argument: None }
}

const fn sheets(label: &'static str, format: &'static str) -> Export {
    Export { desk: Desk::WriteDrawings, label, suffix: "-drawings", ending: &[], argument: Some(("format", format)) }
}

const fn schedule(label: &'static str, suffix: &'static str) -> Export {
    Export { desk: Desk::WriteSchedule, label, suffix, ending: &["csv"], argument: Some(("of", suffix.split_at(1).1)) }
}

/// Each group's name, what it holds, and its choices.
const GROUPS: &[(&str, &str, &[Export])] = &[
    (
        "Drawings",
        "Plans, elevations, sections, roof and site, in a folder.",
        &[sheets("PDF", "pdf"), sheets("SVG", "svg"), sheets("PNG", "png"), sheets("DXF", "dxf")],
    ),
    (
        "Model",
        "For other programs. BCF holds the findings.",
        &[
            file(Desk::WriteModel, "IFC", &["ifc"]),
            file(Desk::WriteModel, "glTF", &["glb"]),
            file(Desk::WriteModel, "BCF", &["bcf"]),
        ],
    ),
    (
        "Schedules",
        "Tables, as CSV.",
        &[
            schedule("Rooms", "-rooms"),
            schedule("Doors", "-doors"),
            schedule("Windows", "-windows"),
            schedule("Quantities", "-quantities"),
        ],
    ),
    ("Picture", "Rendered from where the 3D view looks.", &[file(Desk::WritePicture, "Perspective", &["png"])]),
    (
        "Film",
        "Baked in the background.",
        &[Export::VIDEO, Export { suffix: "-frames", ..file(Desk::Bake, "Frames", &[]) }],
    ),
];

impl Export {
    pub const VIDEO: Self = file(Desk::Bake, "MP4", &["mp4"]);

    pub fn request(self, open: &Open, out: &Path) -> Request {
        let (stage, camera) = (&open.stage, open.stage.camera());
        let mut arguments =
            match (self.desk, stage.storey().filter(|_| stage.is_on(Desk::Cutaway) && !stage.is_on(Desk::Walk))) {
                (Desk::WritePicture, Some(storey)) => json!({"view": format!("cutaway-{}", storey.id)}),
                (Desk::WritePicture, None) => {
                    json!({"eye": camera.eye, "target": camera.target, "fov": camera.fov})
                }
                (Desk::Bake, _) => json!({"film": stage.film_named()}),
                _ => json!({}),
            };
        if self.desk == Desk::WritePicture {
            (arguments["width"], arguments["height"]) = (1920.into(), 1200.into());
        }
        for (name, value) in self.argument.into_iter().chain([("out", &*out.to_string_lossy())]) {
            arguments[name] = value.into();
        }
        Request::person(open.building, self.desk.row().id, arguments)
    }
}

pub(super) fn show(ui: &mut Ui, desktop: &mut Desktop) -> Fate {
    ui.set_width(420.0);
    ui.heading("Export");
    let mut chosen = None;
    for (name, about, choices) in GROUPS {
        ui.add_space(10.0);
        ui.horizontal(|ui| {
            ui.label(RichText::new(icon(choices[0].desk.row().icon)).size(17.0));
            title(ui, name);
            note(ui, about);
        });
        ui.horizontal(|ui| {
            ui.add_space(23.0);
            for choice in *choices {
                chosen =
                    Control::new(choice.desk).worded(ui, "", choice.label, Tone::Plain).then_some(*choice).or(chosen);
            }
        });
    }
    chosen.into_iter().for_each(|export| desktop.choose(Wanted::Export(export)));
    if chosen.is_some() { Fate::Closes } else { Fate::Stays }
}
