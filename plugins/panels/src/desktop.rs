//! All that the window holds, and one frame of it.

use std::path::PathBuf;

use bevy::ecs::message::{MessageCursor, Messages};
use bevy::prelude::{Entity, Mut, Resource, World};
use egui::{Context, Event, FullOutput, RawInput, Ui};
use modeller_editor::desk::Desk;
use modeller_editor::{Client, Current, Editor, Finished, Preview, Refusal, Request, Standing};
use modeller_viewport::input::{self, Typing};
use modeller_viewport::{Order, Stage, theme};

use crate::bench::Bench;
use crate::dialogs::Dialog;
use crate::errands::{Errand, Purpose};
use crate::files::Leaving;
use crate::inbox::Inbox;
use crate::start::Start;
use crate::store::{Preferences, Recovery};
use crate::{dock, side};

/// Seconds for which keys and clicks wait for an edit, so that they act on its result.
const PATIENCE: f64 = 0.6;

/// The window's state. [`Self::frame`] runs it in a world that has the editor.
#[derive(Resource)]
pub struct Desktop {
    pub(crate) shell: Shell,
    pub(crate) open: Option<Open>,
    start: Start,
    inbox: Inbox,
    /// Whether a text field or a menu had the keyboard when the last frame ended.
    is_typing: bool,
    is_in_menu: bool,
    /// Frames for which input waits, while a new dialog or field is laid out and takes the keyboard.
    pause: u8,
    finished: MessageCursor<Finished>,
}

/// What outlasts a building.
pub(crate) struct Shell {
    pub context: Context,
    pub client: Client,
    pub preferences: Preferences,
    pub recovery: Recovery,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub errands: Vec<Errand>,
    /// To perform at the end of the frame.
    pub asked: Vec<Desk>,
    pub leaving: Option<Leaving>,
    /// The buildings that the editor is to close.
    pub closed: Vec<Entity>,
    pub has_quit: bool,
}

/// The building in the window.
pub(crate) struct Open {
    pub building: Entity,
    /// The file that was opened, which for an IFC file is not where it will be saved.
    pub source: Option<PathBuf>,
    /// What it is called until it has a file.
    pub untitled: String,
    pub standing: Standing,
    pub stage: Stage,
    /// The order that the editor is showing the effect of.
    pub tried: Option<Order>,
    pub side: side::State,
    pub source_panel: dock::Source,
}

#[derive(Clone, Debug)]
pub(crate) enum Notice {
    Done(String),
    /// It stays until it is dismissed.
    Failed(String),
}

impl From<&Refusal> for Notice {
    fn from(refusal: &Refusal) -> Self {
        Self::Failed(format!(
            "{}. {}",
            crate::widgets::sentence(&refusal.message),
            crate::widgets::sentence(&refusal.hint)
        ))
    }
}

impl Open {
    pub fn name(&self) -> String {
        let stem = self.standing.path.as_ref().and_then(|path| path.file_stem());
        stem.map_or_else(|| self.untitled.clone(), |stem| stem.to_string_lossy().into_owned())
    }
}

impl Desktop {
    /// Preferences and unsaved work are kept in `home`.
    pub fn new(context: Context, client: Client, home: Option<PathBuf>, file: Option<PathBuf>) -> Self {
        theme::install(&context);
        let preferences = Preferences::read(home.as_deref());
        preferences.apply(&context);
        let mut shell = Shell {
            context,
            client,
            preferences,
            recovery: Recovery::new(home.as_deref()),
            dialog: None,
            notice: None,
            errands: Vec::new(),
            asked: Vec::new(),
            leaving: None,
            closed: Vec::new(),
            has_quit: false,
        };
        shell.leaving = file.map(Leaving::File);
        let (start, inbox, finished) = Default::default();
        Self { shell, open: None, start, inbox, is_typing: false, is_in_menu: false, pause: 0, finished }
    }

    pub fn context(&self) -> &Context {
        &self.shell.context
    }

    /// Queues input for the frames to come.
    pub fn hear(&mut self, events: impl IntoIterator<Item = Event>) {
        self.inbox.extend(events);
    }

    pub fn ask(&mut self, desk: Desk) {
        self.shell.asked.push(desk);
    }

    pub fn stage(&self) -> Option<&Stage> {
        self.open.as_ref().map(|open| &open.stage)
    }

    pub fn title(&self) -> String {
        let named =
            |open: &Open| format!("{}{} — modeller", open.name(), if open.standing.unsaved { " •" } else { "" });
        self.open.as_ref().map_or_else(|| "modeller".into(), named)
    }

    /// The window stays until whatever it is writing is finished or stopped.
    pub fn has_quit(&self) -> bool {
        self.shell.has_quit && !self.has_errands()
    }

    pub fn has_errands(&self) -> bool {
        !self.shell.errands.is_empty()
    }

    /// Whether input, a request or a view is still being dealt with.
    pub fn is_busy(&self) -> bool {
        !self.inbox.is_empty()
            || self.shell.leaving.is_some()
            || self.has_errands()
            || self.stage().is_some_and(Stage::is_busy)
    }

    /// Runs one frame of the world's `Desktop`.
    pub fn frame(world: &mut World, mut input: RawInput) -> FullOutput {
        world.resource_scope(|world, mut desktop: Mut<Self>| {
            desktop.follow(world);
            let now = input.time.unwrap_or_default();
            let holds = desktop.shell.errands.iter().any(|errand| errand.is_awaited() && now - errand.began < PATIENCE);
            let (is_typing, context) = (desktop.is_typing, desktop.context().clone());
            let (before, is_paused) = (desktop.asking(), desktop.pause > 0);
            input.events.extend(desktop.inbox.take(is_typing && !is_paused, holds || is_paused));
            let output = context.run_ui(input, |ui| desktop.show(ui));
            // The adapter has new lettering and pictures only a frame later.
            if !output.textures_delta.is_empty() {
                context.request_repaint();
            }
            desktop.pause = if desktop.asking() == before { desktop.pause.saturating_sub(1) } else { 2 };
            desktop.send(world.resource::<Editor>());
            output
        })
    }

    /// Which dialog is open, and whether a field is open in a view.
    fn asking(&self) -> (Option<std::mem::Discriminant<Dialog>>, bool) {
        (self.shell.dialog.as_ref().map(std::mem::discriminant), self.stage().is_some_and(Stage::has_entry))
    }

    /// Takes in what the editor has done.
    fn follow(&mut self, world: &World) {
        if let Some(open) = &mut self.open {
            if let (Some(current), Some(standing)) =
                (world.get::<Current>(open.building), world.get::<Standing>(open.building))
            {
                let is_new = open.stage.follow(current);
                if is_new || open.standing != *standing {
                    open.standing = standing.clone();
                    self.shell.recovery.keep(open);
                    open.tried.take_if(|_| is_new);
                }
            }
            open.stage.preview = world.get::<Preview>(open.building).cloned();
        }
        self.finish_errands(world);
        let finished: Vec<_> = self.finished.read(world.resource::<Messages<Finished>>()).cloned().collect();
        finished.iter().filter(|finished| finished.origin.is_outside()).for_each(|finished| self.watch_agent(finished));
        if let Some(open) = &mut self.open {
            open.stage.is_waiting =
                self.shell.errands.iter().any(|errand| matches!(errand.purpose, Purpose::Edit { .. }));
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        if let Some(leaving) = self.shell.leaving.take() {
            self.leave(leaving);
        }
        let keys = self.keys(ui);
        self.take_dropped_files(ui);
        self.top_bar(ui);
        self.banners(ui);
        match &mut self.open {
            Some(open) => {
                let has_keys = !self.is_typing && self.shell.dialog.is_none();
                Bench { shell: &mut self.shell, open }.show(ui, has_keys);
            }
            None => self.start.show(ui, &mut self.shell),
        }
        self.show_dialog(ui, &keys);
        let is_changed = !self.shell.asked.is_empty();
        for desk in std::mem::take(&mut self.shell.asked) {
            self.perform(desk);
        }
        (self.is_typing, self.is_in_menu) = (ui.egui_wants_keyboard_input(), egui::Popup::is_any_open(ui));
        if is_changed || self.shell.leaving.is_some() || self.pause > 0 || !self.inbox.is_empty() {
            ui.request_repaint();
        }
    }

    /// Performs this frame's keys, and returns those that are for the dialog.
    fn keys(&mut self, ui: &Ui) -> Vec<Desk> {
        let typing = match &mut self.open {
            _ if self.is_typing => Typing::Field,
            Some(open) => open.stage.typing(),
            None => Typing::Nobody,
        };
        let keys = input::pressed(ui, typing);
        if self.shell.dialog.is_some() {
            return keys;
        }
        // A panel's field and a menu take their own Enter, Escape and arrows.
        let is_taken = self.is_in_menu || (self.is_typing && !self.stage().is_some_and(Stage::has_entry));
        let steers = |desk: &Desk| matches!(desk, Desk::Confirm | Desk::Cancel | Desk::StepUp | Desk::StepDown);
        self.shell.asked.extend(keys.into_iter().filter(|desk| !(is_taken && steers(desk))));
        Vec::new()
    }

    /// Hands the editor what the frame has asked for.
    fn send(&mut self, editor: &Editor) {
        self.shell.closed.drain(..).for_each(|building| editor.close(building));
        self.shell.preferences.write();
        let Some(open) = &mut self.open else { return };
        for Order { verb, arguments, label, made } in std::mem::take(&mut open.stage.orders) {
            let request = Request::person(open.building, verb, arguments).labelled(label);
            self.shell.send(request, Purpose::Edit { made });
            (open.tried, open.stage.is_waiting) = (None, true);
            self.shell.notice = None;
        }
        let wanted = open.side.draft().or(open.stage.trial());
        if !open.stage.is_waiting && (wanted != open.tried.as_ref() || wanted.is_none() && open.stage.preview.is_some())
        {
            match wanted {
                Some(order) => editor.preview(open.building, order.verb, order.arguments.clone()),
                None => editor.end_preview(open.building),
            }
            open.tried = wanted.cloned();
        }
    }
}
