//! The editor's system: it hands each request to its building, and brings results into the world.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use bevy_ecs::prelude::*;
use crossbeam_channel::Sender;
use modeller_language::limits;
use serde_json::Value;

use crate::arguments::Common;
use crate::call::no_building;
use crate::client::Mail;
use crate::session::Source;
use crate::table::Prepared;
use crate::ticket::Promise;
use crate::worker::{self, Asked, Job};
use crate::{
    Actions, AtDesk, Current, EditReply, Editor, Finished, Origin, Outcome, Preview, Refusal, Request, Snapshot,
    Standing, Subject, Ticket,
};

/// How many files stay compiled for callers from outside.
const MOST_KEPT: usize = 8;

/// The editor's side of an open building.
#[derive(Component)]
struct Open {
    jobs: Sender<Job>,
    file: Option<PathBuf>,
    /// The id of the last ticket that it was given.
    used: u64,
    drag: Drag,
}

#[derive(Default)]
struct Drag {
    is_shown: bool,
    waiting: Option<Request>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Asked,
    Preview,
    /// The file has changed on disk.
    Reload,
}

/// A request that has not been answered yet.
pub(crate) struct Flight {
    pub ticket: Ticket,
    origin: Origin,
    building: Option<Entity>,
    subject: Subject,
    purpose: Purpose,
}

impl Flight {
    pub fn is_announced(&self) -> bool {
        self.purpose == Purpose::Asked
    }
}

pub(crate) fn dispatch(world: &mut World) {
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        if editor.mail.is_empty() {
            return;
        }
        let mut dispatcher = Dispatcher { world, editor: &mut editor };
        while let Ok(mail) = dispatcher.editor.mail.try_recv() {
            match mail {
                Mail::Asked(request, promise) => dispatcher.start(request, promise, Purpose::Asked),
                Mail::Preview(building, request) => dispatcher.preview(building, request),
                Mail::Close(building) => dispatcher.close(building),
                Mail::Disturbed(path) => dispatcher.reload(&path),
                Mail::Updated(building, snapshot, standing) => dispatcher.update(building, snapshot, standing),
                Mail::Answered(promise, outcome) => dispatcher.finish(promise, outcome),
            }
        }
    });
}

fn closed() -> Refusal {
    Refusal::new("closed", "that building has been closed", "open it again")
}

struct Dispatcher<'a> {
    world: &'a mut World,
    editor: &'a mut Editor,
}

impl Dispatcher<'_> {
    fn start(&mut self, request: Request, promise: Promise, purpose: Purpose) {
        let Request { action, arguments, origin, building, label } = request;
        let (began, ticket) = (Instant::now(), promise.0.clone());
        let mut flight =
            Flight { ticket: ticket.clone(), origin: origin.clone(), building, subject: Subject::Nothing, purpose };
        let actions = self.world.resource::<Actions>().clone();
        let routed = actions.prepare(&action, arguments, &origin).and_then(|mut prepared| {
            flight.subject = prepared.row.subject;
            let jobs = self.route(&mut flight, &mut prepared.common)?;
            Ok((prepared, jobs))
        });
        self.editor.flights.push(flight);
        match routed {
            Err(refusal) => self.finish(promise, Err(refusal)),
            Ok((Prepared { row, mut common, task }, jobs)) => {
                common.dry_run |= purpose == Purpose::Preview;
                let asked = Asked { origin, common, label, ticket, client: self.editor.client(), actions };
                let job = Job { subject: row.subject, asked, task, promise, began };
                match jobs {
                    None => job.launch(None),
                    Some(jobs) => {
                        if let Err(unsent) = jobs.send(job) {
                            self.finish(unsent.0.promise, Err(closed()));
                        }
                    }
                }
            }
        }
    }

    /// Finds or opens the building that a request is about, and returns its thread's queue.
    fn route(&mut self, flight: &mut Flight, common: &mut Common) -> Result<Option<Sender<Job>>, Refusal> {
        let building = match (flight.building, &common.file, common.text.take()) {
            _ if matches!(flight.subject, Subject::Nothing | Subject::Path) => return Ok(None),
            (Some(building), ..) => building,
            (None, Some(file), None) => self.open_file(flight.origin.resolve(Path::new(file))?),
            (None, None, Some(text)) if text.len() > limits::FILE_BYTES => {
                let message = format!("the text holds more than {} MB", limits::FILE_BYTES >> 20);
                return Err(Refusal::new("too-large", message, "split the building"));
            }
            (None, None, Some(text)) => {
                let source = Source::Text(text.trim_start_matches('\u{feff}').into());
                match flight.subject {
                    Subject::Keeping => self.open(source, None),
                    _ => return Ok(Some(worker::start(source, None))),
                }
            }
            (None, Some(_), Some(_)) => {
                return Err(Refusal::bad_argument("both a file and `text` were given", "give one"));
            }
            (None, None, None) => return Err(no_building()),
        };
        let mut open = self.world.get_mut::<Open>(building).ok_or_else(closed)?;
        (open.used, flight.building) = (flight.ticket.id(), Some(building));
        if flight.is_announced() && flight.origin == Origin::Person && flight.subject == Subject::Editing {
            open.drag.waiting = None;
        }
        Ok(Some(open.jobs.clone()))
    }

    fn open_file(&mut self, path: PathBuf) -> Entity {
        let mut all = self.world.query::<(Entity, &Open, Has<AtDesk>)>();
        let same = all.iter(self.world).filter(|(_, open, _)| open.file.as_ref() == Some(&path));
        if let Some((building, ..)) = same.max_by_key(|(_, open, at_desk)| (*at_desk, open.used)) {
            return building;
        }
        let mut kept: Vec<_> = all
            .iter(self.world)
            .filter(|&(building, open, at_desk)| open.file.is_some() && !at_desk && !self.is_busy(building))
            .map(|(building, open, _)| (open.used, building))
            .collect();
        kept.sort_unstable();
        kept.iter().rev().skip(MOST_KEPT - 1).for_each(|&(_, building)| self.close(building));
        self.open(Source::File(path.clone()), Some(path))
    }

    fn open(&mut self, source: Source, file: Option<PathBuf>) -> Entity {
        let mut entity = self.world.spawn_empty();
        let jobs = worker::start(source, Some(entity.id()));
        entity.insert(Open { jobs, file, used: 0, drag: Drag::default() }).id()
    }

    fn is_busy(&self, building: Entity) -> bool {
        self.editor.flights.iter().any(|flight| flight.building == Some(building))
    }

    fn close(&mut self, building: Entity) {
        if self.world.get::<Open>(building).is_some() {
            self.world.despawn(building);
            self.watch();
        }
    }

    fn preview(&mut self, building: Entity, request: Option<Request>) {
        let Some(mut open) = self.world.get_mut::<Open>(building) else { return };
        open.drag = Drag { is_shown: request.is_some(), waiting: request };
        if !open.drag.is_shown {
            self.world.entity_mut(building).remove::<Preview>();
        }
        self.next_preview(building);
    }

    fn next_preview(&mut self, building: Entity) {
        let is_drawing = |flight: &Flight| flight.building == Some(building) && flight.purpose == Purpose::Preview;
        if !self.editor.flights.iter().any(is_drawing)
            && let Some(request) = self.world.get_mut::<Open>(building).and_then(|mut open| open.drag.waiting.take())
        {
            let promise = Promise::new(&request.action);
            self.start(request, promise, Purpose::Preview);
        }
    }

    /// The files that each of a person's buildings is made from.
    fn watched(&mut self) -> Vec<(Entity, PathBuf)> {
        let mut at_desk = self.world.query_filtered::<(Entity, &Open, &Current), With<AtDesk>>();
        let files = at_desk.iter(self.world).flat_map(|(building, open, current)| {
            let links = current.links().iter().map(|link| &link.path);
            open.file.iter().chain(links).map(move |path| (building, path.clone()))
        });
        files.collect()
    }

    fn watch(&mut self) {
        let files = self.watched();
        self.editor.watcher.follow(files.iter().map(|(_, path)| path.as_path()), &self.editor.client);
    }

    fn reload(&mut self, path: &Path) {
        for (building, _) in self.watched().into_iter().filter(|(_, file)| file == path) {
            self.start(Request::person(building, "open", Value::Null), Promise::new("open"), Purpose::Reload);
        }
    }

    fn update(&mut self, building: Entity, snapshot: Arc<Snapshot>, standing: Standing) {
        let Ok(mut entity) = self.world.get_entity_mut(building) else { return };
        let is_new = entity.get::<Current>().is_none_or(|current| !Arc::ptr_eq(current, &snapshot));
        if is_new {
            entity.insert(Current(snapshot));
        }
        if entity.get::<Standing>() != Some(&standing) {
            if let (Some(mut open), Some(path)) = (entity.get_mut::<Open>(), &standing.path) {
                open.file = Some(path.clone());
            }
            entity.insert(standing);
        }
        if is_new && entity.contains::<AtDesk>() {
            self.watch();
        }
    }

    fn finish(&mut self, promise: Promise, mut outcome: Outcome) {
        let Some(place) = self.editor.flights.iter().position(|flight| flight.ticket == promise.0) else { return };
        let flight = self.editor.flights.remove(place);
        if let Ok(reply) = &mut outcome {
            reply.building = flight.building;
        }
        if let Some(building) = flight.building.filter(|&building| self.world.get::<Open>(building).is_some()) {
            self.conclude(building, &flight, &outcome);
        }
        promise.keep(outcome.clone());
        if flight.is_announced() {
            let Flight { ticket, origin, building, .. } = flight;
            self.world.write_message(Finished { ticket, origin, building, outcome });
        }
    }

    /// What an answer means for its building.
    fn conclude(&mut self, building: Entity, flight: &Flight, outcome: &Outcome) {
        let is_busy = self.is_busy(building);
        let mut entity = self.world.entity_mut(building);
        let is_shown = entity.get::<Open>().is_some_and(|open| open.drag.is_shown);
        match (flight.purpose, flight.subject) {
            _ if !entity.contains::<Current>() && !is_busy => self.close(building),
            (Purpose::Preview, _) => {
                if let Some(edit) =
                    outcome.as_ref().ok().and_then(|reply| reply.get::<EditReply>()).filter(|_| is_shown)
                {
                    let new = edit.new.iter().chain(&edit.deeper).cloned().collect();
                    entity.insert(Preview { snapshot: edit.candidate.clone(), new });
                }
                self.next_preview(building);
            }
            _ if flight.origin != Origin::Person => {}
            (Purpose::Asked, Subject::Editing) => {
                entity.remove::<Preview>();
            }
            (Purpose::Asked, Subject::Keeping) if outcome.is_ok() => {
                entity.insert_if_new(AtDesk);
                self.watch();
            }
            _ => {}
        }
    }
}
