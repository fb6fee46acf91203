//! The handle through which any thread sends requests to the editor.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bevy_ecs::entity::Entity;
use crossbeam_channel::Sender;
use serde_json::{Value, json};

use crate::ticket::{Promise, lock};
use crate::verbs::keeping::Opened;
use crate::{Origin, Outcome, Refusal, Request, Snapshot, Standing, Ticket};

/// Everything that reaches the editor's systems.
pub(crate) enum Mail {
    Asked(Request, Promise),
    /// The latest state of a drag; `None` ends it.
    Preview(Entity, Option<Request>),
    Close(Entity),
    /// Something happened to this file on disk.
    Disturbed(PathBuf),
    Updated(Entity, Arc<Snapshot>, Standing),
    Answered(Promise, Outcome),
}

type Waker = Box<dyn Fn() + Send + Sync>;

/// Cheap to clone. Its blocking calls need another thread to be updating the app.
#[derive(Clone)]
pub struct Client {
    mail: Sender<Mail>,
    waker: Arc<Mutex<Option<Waker>>>,
}

impl Client {
    pub(crate) fn new(mail: Sender<Mail>) -> Self {
        Self { mail, waker: Arc::default() }
    }

    pub fn send(&self, request: Request) -> Ticket {
        let promise = Promise::new(&request.action);
        let ticket = promise.0.clone();
        self.post(Mail::Asked(request, promise));
        ticket
    }

    pub fn call(&self, request: Request) -> Outcome {
        self.send(request).wait()
    }

    /// Opens a building that lives in memory alone.
    pub fn scratch(&self, text: &str) -> Result<Scratch, Refusal> {
        let opened = self.call(Request::new("open", json!({ "text": text }), Origin::Draft))?;
        Ok(Scratch { client: self.clone(), building: opened.building().expect("`open` works on a building") })
    }

    pub(crate) fn post(&self, mail: Mail) {
        // Once the app has gone, the mail is dropped, which refuses any request in it.
        if self.mail.send(mail).is_ok()
            && let Some(wake) = &*lock(&self.waker)
        {
            wake();
        }
    }

    pub(crate) fn set_waker(&self, waker: Waker) {
        *lock(&self.waker) = Some(waker);
    }
}

/// A draft, where faults are allowed and edits stand. Dropping it closes it.
pub struct Scratch {
    client: Client,
    building: Entity,
}

impl Scratch {
    pub fn send(&self, action: &str, arguments: Value) -> Ticket {
        self.client.send(Request::new(action, arguments, Origin::Draft).on(self.building))
    }

    pub fn call(&self, action: &str, arguments: Value) -> Outcome {
        self.send(action, arguments).wait()
    }

    pub fn snapshot(&self) -> Result<Arc<Snapshot>, Refusal> {
        let opened = self.call("open", Value::Null)?;
        Ok(opened.get::<Opened>().expect("`open` answers with the building").snapshot.clone())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.client.post(Mail::Close(self.building));
    }
}
