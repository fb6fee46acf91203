//! The theme, the arrangement of the window, and the recent files.

use std::path::{Path, PathBuf};

use modeller_editor::desk::Desk;
use serde::{Deserialize, Serialize};

const MOST_RECENT: usize = 8;

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variant:ident: $desk:ident),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            /// The actions that choose each.
            pub const DESKS: &[Desk] = &[$(Desk::$desk),*];

            pub fn desk(self) -> Desk {
                Self::DESKS[self as usize]
            }

            pub fn of(desk: Desk) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|choice| choice.desk() == desk)
            }
        }
    };
}

choice!(Layout { Flat: LayoutFlat, Both: LayoutBoth, Solid: LayoutSolid });
choice!(
    /// The panel beside the views.
    Side { Properties: PanelProperties, Outliner: PanelOutliner, History: PanelHistory, Film: PanelFilm, Studio: PanelStudio }
);
choice!(
    /// The panel under the views.
    Dock { Findings: PanelFindings, Source: PanelSource }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub is_dark: bool,
    /// Steps up from the usual size of the interface.
    pub size: i8,
    pub layout: Layout,
    pub side: Option<Side>,
    pub dock: Option<Dock>,
    recent: Vec<PathBuf>,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            is_dark: false,
            size: 0,
            layout: Layout::Both,
            side: Some(Side::Properties),
            dock: None,
            recent: Vec::new(),
        }
    }
}

pub struct Preferences {
    pub choices: Choices,
    written: Choices,
    file: Option<PathBuf>,
}

impl Preferences {
    pub fn read(home: Option<&Path>) -> Self {
        let file = home.map(|home| home.join("preferences.ron"));
        let mut choices: Choices = file.as_deref().and_then(super::read).unwrap_or_default();
        choices.recent.retain(|path| path.is_file());
        Self { written: choices.clone(), choices, file }
    }

    /// If they have changed. They are a convenience, so a failure is not reported.
    pub fn write(&mut self) {
        if self.written != self.choices {
            self.written = self.choices.clone();
            self.file.iter().for_each(|file| _ = super::replace(file, &self.choices));
        }
    }

    pub fn apply(&self, context: &egui::Context) {
        context.set_theme(if self.choices.is_dark { egui::Theme::Dark } else { egui::Theme::Light });
        context.set_zoom_factor(1.0 + 0.125 * f32::from(self.choices.size.clamp(-2, 6)));
    }

    /// Newest first.
    pub fn recent(&self) -> &[PathBuf] {
        &self.choices.recent
    }

    pub fn remember(&mut self, file: &Path) {
        let recent = &mut self.choices.recent;
        recent.retain(|old| old != file);
        recent.insert(0, file.to_owned());
        recent.truncate(MOST_RECENT);
    }
}
