//! The plugin, and what it puts in the world for others to read.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use crossbeam_channel::{Receiver, Select};
use modeller_model::{Finding, Id};
use serde_json::{Value, json};

use crate::client::Mail;
use crate::dispatch::{Flight, dispatch};
use crate::watch::Watcher;
use crate::{Actions, Client, Origin, Outcome, Refusal, Request, Snapshot, Ticket, desk, verbs};

pub struct EditorPlugin;

/// Takes requests and brings in results, once in `PreUpdate` and once in `PostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EditorSystems;

impl Plugin for EditorPlugin {
    fn build(&self, app: &mut App) {
        let mut actions = app.world_mut().get_resource_or_init::<Actions>();
        verbs::add_all(&mut actions);
        for row in desk::ROWS.iter() {
            actions.declare(*row);
        }
        for binding in desk::BINDINGS.iter() {
            actions.bind(*binding);
        }
        let (sender, mail) = crossbeam_channel::unbounded();
        app.insert_resource(Editor {
            client: Client::new(sender),
            mail,
            flights: Vec::new(),
            watcher: Watcher::default(),
        })
        .add_message::<Finished>()
        .add_systems(PreUpdate, dispatch.in_set(EditorSystems))
        .add_systems(PostUpdate, dispatch.in_set(EditorSystems));
    }
}

/// An open building as a person sees it, unsaved work included.
#[derive(Component, Clone)]
pub struct Current(pub Arc<Snapshot>);

impl Deref for Current {
    type Target = Arc<Snapshot>;

    fn deref(&self) -> &Arc<Snapshot> {
        &self.0
    }
}

/// How an open building stands with its file.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// `None` while it is untitled.
    pub path: Option<PathBuf>,
    pub unsaved: bool,
    /// The steps' labels. The next one is last.
    pub undo: Vec<String>,
    pub redo: Vec<String>,
    /// The entities that both the person and someone else have changed. Saving waits for a choice.
    pub conflict: Vec<Id>,
    /// Why the file could not be read the last time.
    pub trouble: Option<Refusal>,
}

/// What a drag would do if it ended now.
#[derive(Component, Clone)]
pub struct Preview {
    pub snapshot: Arc<Snapshot>,
    /// The guarded findings that it would add or deepen.
    pub new: Vec<Finding>,
}

/// A person has this building open, so its file is watched.
#[derive(Component, Clone, Copy)]
pub struct AtDesk;

/// A request has been answered, whoever made it.
#[derive(Message, Clone)]
pub struct Finished {
    pub ticket: Ticket,
    pub origin: Origin,
    pub building: Option<Entity>,
    pub outcome: Outcome,
}

#[derive(Resource)]
pub struct Editor {
    pub(crate) client: Client,
    pub(crate) mail: Receiver<Mail>,
    pub(crate) flights: Vec<Flight>,
    pub(crate) watcher: Watcher,
}

impl Editor {
    pub fn client(&self) -> Client {
        self.client.clone()
    }

    pub fn send(&self, request: Request) -> Ticket {
        self.client.send(request)
    }

    /// Opens a building file for a person. An IFC file gives an untitled building that links it.
    pub fn open(&self, path: impl AsRef<Path>) -> Ticket {
        self.send(Request::new("open", json!({"file": path.as_ref().to_string_lossy()}), Origin::Person))
    }

    /// Gives up whatever is unsaved.
    pub fn close(&self, building: Entity) {
        self.client.post(Mail::Close(building));
    }

    /// Tries an edit and shows it as a [`Preview`]. While one is being made, only the latest waits.
    pub fn preview(&self, building: Entity, action: &str, arguments: Value) {
        self.client.post(Mail::Preview(building, Some(Request::person(building, action, arguments))));
    }

    /// Sending an edit also ends the preview, once that edit has been made.
    pub fn end_preview(&self, building: Entity) {
        self.client.post(Mail::Preview(building, None));
    }

    /// `wake` is called, from any thread, whenever the app needs an update.
    pub fn on_wake(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.client.set_waker(Box::new(wake));
    }

    /// The requests that are being worked on, oldest first.
    pub fn running(&self) -> Vec<Ticket> {
        self.flights.iter().filter(|flight| flight.is_announced()).map(|flight| flight.ticket.clone()).collect()
    }

    pub fn is_idle(&self) -> bool {
        self.flights.is_empty() && self.mail.is_empty()
    }
}

/// Sleeps until the app needs an update, or `patience` runs out.
pub fn wait_for_work(app: &App, patience: Duration) {
    let mut select = Select::new();
    select.recv(&app.world().resource::<Editor>().mail);
    // Running out of patience is one of the two expected ends.
    let _ = select.ready_timeout(patience);
}

fn update_until(app: &mut App, is_done: impl Fn(&App) -> bool) {
    app.update();
    while !is_done(app) {
        wait_for_work(app, Duration::from_millis(100));
        app.update();
    }
}

/// Updates the app until every request has been answered.
pub fn settle(app: &mut App) {
    update_until(app, |app| app.world().resource::<Editor>().is_idle());
}

/// Sends one request and updates the app until it is answered.
pub fn perform(app: &mut App, request: Request) -> Outcome {
    let ticket = app.world().resource::<Editor>().send(request);
    update_until(app, |_| ticket.outcome().is_some());
    ticket.wait()
}
