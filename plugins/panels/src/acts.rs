//! What each action of the table does in the window, and whether it can be taken now.

use modeller_editor::Request;
use modeller_editor::desk::Desk;
use serde_json::json;

use crate::control::Control;
use crate::desktop::{Desktop, Open, Shell};
use crate::dialogs::{Dialog, Export, Wanted};
use crate::errands::Purpose;
use crate::files::Leaving;
use crate::store::{Dock, Layout, Side};

impl Shell {
    pub fn control(&self, open: Option<&Open>, desk: Desk) -> Control {
        let choices = &self.preferences.choices;
        let is_on = desk == Desk::Theme && self.context.theme() == egui::Theme::Dark
            || open.is_some_and(|open| {
                [Some(choices.layout.desk()), choices.side.map(Side::desk), choices.dock.map(Dock::desk)]
                    .contains(&Some(desk))
                    || open.stage.is_on(desk)
            });
        Control::new(desk).on(is_on).unless(self.obstacle(open, desk))
    }

    fn obstacle(&self, open: Option<&Open>, desk: Desk) -> Option<&'static str> {
        use Desk::*;
        match (desk, open) {
            (New | Open | Quit | Theme | Larger | Smaller | Palette | Shortcuts | Cancel, _) => None,
            (_, None) => Some("Open or start a building first"),
            (Undo, Some(open)) if open.standing.undo.is_empty() => Some("There is nothing to undo"),
            (Redo, Some(open)) if open.standing.redo.is_empty() => Some("There is nothing to redo"),
            (PanelStudio, _) if !cfg!(feature = "drafter") => {
                Some("This copy of modeller was built without the drafter")
            }
            (_, Some(open)) => open.stage.obstacle(desk),
        }
    }

    /// Sends the editor's own row for an action, with no change of its label.
    pub fn forward(&mut self, open: &Open, desk: Desk, arguments: serde_json::Value) {
        self.send(Request::person(open.building, desk.row().id, arguments), Purpose::Edit { made: Vec::new() });
    }
}

impl Desktop {
    pub(crate) fn perform(&mut self, desk: Desk) {
        if let Some(reason) = self.shell.obstacle(self.open.as_ref(), desk) {
            return self.open.iter_mut().for_each(|open| open.stage.notice = Some(reason.into()));
        }
        let shell = &mut self.shell;
        match desk {
            Desk::New => self.leave(Leaving::Text { name: "untitled", text: "" }),
            Desk::Open => self.choose(Wanted::Building),
            Desk::Save => self.save(None),
            Desk::SaveAs => self.choose(Wanted::SaveAs(None)),
            Desk::Trace => self.choose(Wanted::Underlay),
            Desk::Bake => self.choose(Wanted::Export(Export::VIDEO)),
            #[cfg(feature = "drafter")]
            Desk::DraftReference | Desk::DraftReplay => self.choose(Wanted::Studio(desk)),
            Desk::Close => self.leave(Leaving::Start),
            Desk::Quit => self.leave(Leaving::Quit),
            Desk::Export => shell.dialog = Some(Dialog::Export),
            Desk::Palette => shell.dialog = Some(Dialog::Palette(Default::default())),
            Desk::Shortcuts => shell.dialog = Some(Dialog::Shortcuts),
            Desk::Theme | Desk::Larger | Desk::Smaller => {
                let choices = &mut shell.preferences.choices;
                match desk {
                    Desk::Theme => choices.is_dark = !choices.is_dark,
                    _ => choices.size = (choices.size + if desk == Desk::Larger { 1 } else { -1 }).clamp(-2, 6),
                }
                shell.preferences.apply(&shell.context);
            }
            Desk::Cancel
                if shell.notice.take().is_some_and(|notice| matches!(notice, crate::desktop::Notice::Failed(_))) => {}
            _ => self.open.iter_mut().for_each(|open| shell.perform_on(open, desk)),
        }
    }
}

impl Shell {
    fn perform_on(&mut self, open: &mut Open, desk: Desk) {
        let choices = &mut self.preferences.choices;
        if let Some(layout) = Layout::of(desk) {
            choices.layout = layout;
        } else if let Some(side) = Side::of(desk) {
            choices.side = Some(side).filter(|_| choices.side != Some(side));
        } else if let Some(dock) = Dock::of(desk) {
            choices.dock = Some(dock).filter(|_| choices.dock != Some(dock));
        }
        // An action brings up whatever shows its effect.
        match (desk, choices.layout) {
            (Desk::ToolBand | Desk::Play | Desk::Propose | Desk::Viewfinder, _) => choices.side = Some(Side::Film),
            (Desk::ShowPlan | Desk::ShowElevation | Desk::ShowSection, Layout::Solid) => choices.layout = Layout::Both,
            (
                Desk::Walk | Desk::Cutaway | Desk::Xray | Desk::LookCorner | Desk::LookFront | Desk::LookDown,
                Layout::Flat,
            ) => {
                choices.layout = Layout::Both;
            }
            _ => {}
        }
        match desk {
            Desk::Undo | Desk::Redo => {
                open.stage.rest();
                self.notice = None;
                self.forward(open, desk, json!({}));
            }
            Desk::Propose => {
                let film = open.stage.film_named();
                self.send(Request::person(open.building, desk.row().id, json!({"film": film})), Purpose::Propose);
            }
            _ => open.stage.perform(&self.context, desk),
        }
    }
}
