//! Who asks for what, and which paths they may touch.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use bevy_ecs::entity::Entity;
use serde_json::{Map, Value};

use crate::Refusal;

/// Where a request comes from. That alone decides what happens to an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// At the window. An edit stands, and is not saved until they save.
    Person,
    /// An edit is under the stop, and is saved at once.
    CommandLine,
    /// As the command line, and every path stays inside `root`, which holds no symbolic link.
    Agent { root: Arc<Path>, read_only: bool },
    /// On a scratch building in memory. An edit stands, and no file is read or written.
    Draft,
}

impl Origin {
    pub fn agent(root: &Path, read_only: bool) -> Result<Self, Refusal> {
        match fs::canonicalize(root) {
            Ok(real) if real.is_dir() => Ok(Self::Agent { root: real.into(), read_only }),
            _ => Err(Refusal::bad_argument(
                format!("the root `{}` is not a folder", root.display()),
                "give the folder that holds the buildings",
            )),
        }
    }

    /// Whether its edits are under the stop, and go straight to the file.
    pub fn is_outside(&self) -> bool {
        matches!(self, Self::CommandLine | Self::Agent { .. })
    }

    /// Whether a picture with no `out` can be handed back in the reply.
    pub(crate) fn takes_pictures(&self) -> bool {
        *self != Self::CommandLine
    }

    pub(crate) fn may_write(&self) -> Result<(), Refusal> {
        match self {
            Self::Agent { read_only: true, .. } => Err(Refusal::new(
                "read-only",
                "this connector is read-only",
                "leave out `out`, or ask its owner to start it without --read-only",
            )),
            _ => Ok(()),
        }
    }

    /// Where a path really leads, whether or not its end exists yet.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf, Refusal> {
        let shown = path.display();
        match self {
            Self::Person | Self::CommandLine => {
                std::path::absolute(path).and_then(|path| real(&path)).map_err(|e| Refusal::cannot_read(shown, &e))
            }
            // One answer for every failure, so that nothing is learnt about what lies outside.
            Self::Agent { root, .. } => {
                real(&root.join(path)).ok().filter(|real| real.starts_with(root)).ok_or_else(|| {
                    let message = format!("`{shown}` does not lead to a place inside the connector's root");
                    Refusal::new("outside-root", message, "give a path relative to the root")
                })
            }
            Self::Draft => {
                Err(Refusal::new("outside-root", format!("a draft cannot use the file `{shown}`"), "leave it out"))
            }
        }
    }
}

/// `path` with every symbolic link followed, one that dangles included.
fn real(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), path.parent(), path.file_name()) {
        (Err(error), Some(parent), Some(name)) if error.kind() == io::ErrorKind::NotFound => {
            let parent = real(parent)?;
            fs::read_link(parent.join(name)).map_or_else(|_| Ok(parent.join(name)), |target| real(&parent.join(target)))
        }
        (found, ..) => found,
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    /// The id of a row in the action table.
    pub action: String,
    pub arguments: Map<String, Value>,
    pub origin: Origin,
    /// An open building, in place of a `file` or `text` among the arguments.
    pub building: Option<Entity>,
    /// What the history calls this edit, in place of the action's own words.
    pub label: Option<String>,
}

impl Request {
    /// `arguments` is a JSON object; anything else stands for none.
    pub fn new(action: &str, arguments: Value, origin: Origin) -> Self {
        let arguments = if let Value::Object(arguments) = arguments { arguments } else { Map::new() };
        Self { action: action.to_owned(), arguments, origin, building: None, label: None }
    }

    pub fn person(building: Entity, action: &str, arguments: Value) -> Self {
        Self::new(action, arguments, Origin::Person).on(building)
    }

    pub fn on(self, building: Entity) -> Self {
        Self { building: Some(building), ..self }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }
}
