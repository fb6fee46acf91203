//! The desktop window: bars, panels and dialogs round the viewport.
//!
//! Input events go in, and requests for the editor and egui's shapes come out. A panel draws what
//! the editor last said and queues actions from its table. Only [`run`] needs a display and an
//! adapter: a [`Desktop`] runs in any app that has the editor, which is how the tests drive it.

mod acts;
mod bars;
mod bench;
mod control;
mod desktop;
mod dialogs;
mod dock;
mod errands;
mod field;
mod files;
mod inbox;
mod side;
mod start;
mod store;
mod widgets;
mod window;

pub use desktop::Desktop;
pub use window::{NoWindow, run};
