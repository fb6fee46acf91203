//! Open buildings, and the one table of actions that every caller goes through.
//!
//! A [`Request`] goes in, from a key, the command line, an agent or the drafter, and an [`Outcome`]
//! comes out. Each open building is an entity with a thread of its own, which edits its text,
//! compiles it, checks it, and keeps or stops the edit. Nothing here draws, so the window and
//! `--headless` run the same systems.
//!
//! ```
//! use bevy_app::App;
//! use modeller_editor::{EditorPlugin, Origin, Request, perform};
//! use serde_json::json;
//!
//! let mut app = App::new();
//! app.add_plugins(EditorPlugin);
//! let text = r#"{"t":"grid","axis":"x","lines":["A","B"],"bays":["4200mm"]}"#;
//! let reply = perform(&mut app, Request::new("grid", json!({ "text": text }), Origin::CommandLine))?;
//! assert_eq!(reply.value()["x"][1]["at"], 4.2);
//! # Ok::<(), modeller_editor::Refusal>(())
//! ```

mod arguments;
mod call;
mod client;
pub mod desk;
mod disk;
mod dispatch;
mod history;
mod inventory;
mod out;
mod page;
mod plugin;
mod reply;
mod request;
mod row;
mod session;
mod snapshot;
mod table;
mod ticket;
mod verbs;
mod watch;
mod worker;

pub use arguments::{Length, read as read_arguments, schema_of};
pub use call::Call;
pub use client::{Client, Scratch};
pub use inventory::{Harm, Inventory};
pub use out::NewFile;
pub use page::{Look, Page, counted, printable};
pub use plugin::{
    AtDesk, Current, Editor, EditorPlugin, EditorSystems, Finished, Preview, Standing, perform, settle, wait_for_work,
};
pub use reply::{Answer, Outcome, Picture, Refusal, Reply, Status};
pub use request::{Origin, Request};
pub use row::{Binding, Effect, Entry, Handler, Menu, Offer, Row, Subject};
pub use session::EditReply;
pub use snapshot::Snapshot;
pub use table::{Action, Actions, AddAction};
pub use ticket::{Step, Ticket};
