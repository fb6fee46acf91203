//! The drafter: a brief goes in, and a building comes out, judged by other eyes than drew it.
//!
//! A model states a scheme, then draws on a scratch building through the editor's verbs. After each
//! drawing turn a separate call, which has none of that history, reviews the sheets. The loop ends
//! on counts and keeps the best draft. Everything that happens is an [`Event`], and a [`Board`]
//! folds the events into what there is to show.
//!
//! ```no_run
//! use bevy_app::App;
//! use modeller_drafter::{Brief, Hosts, Job, Session, Settings};
//! use modeller_editor::{Editor, EditorPlugin};
//!
//! let mut app = App::new();
//! app.add_plugins(EditorPlugin);
//! let session = Session::new(&app.world().resource::<Editor>().client());
//! let brief = Brief { words: "A garden studio of 20 m².".into(), site: Some("12x20".parse()?), ..Brief::default() };
//! let settings = Settings { cap: Some(0.50), ..Settings::from_environment() };
//!
//! let job = Job::start(session, Hosts::verbs(), brief, settings, || {})?;
//! let board = job.follow(&mut app, |event| event.lines().iter().for_each(|line| eprintln!("{line}")));
//! print!("{}", board.text);
//! # Ok::<(), modeller_editor::Refusal>(())
//! ```

mod board;
mod brief;
mod crit;
mod draft;
mod ending;
mod event;
mod hosts;
mod job;
mod log;
mod picture;
mod relapse;
mod rounds;
mod scheme;
mod service;
mod session;
mod settings;
mod tally;
mod tools;
mod verb;

pub use board::Board;
pub use brief::{Brief, Lot, Reference};
pub use crit::Mark;
pub use ending::{Ending, Reason};
pub use event::{Event, Phase};
pub use hosts::{Host, Hosts};
pub use job::Job;
pub use log::replay;
pub use scheme::{Dimension, Promise, Scheme};
pub use service::{Spent, Usage};
pub use session::Session;
pub use settings::{Key, Settings};
pub use tally::{Point, PointState, Round};
pub use verb::DrafterPlugin;
