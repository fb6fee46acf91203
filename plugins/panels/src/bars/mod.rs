//! The strips of controls round and over the views.

mod banners;
mod status;
mod timeline;
mod tools;
mod top;
mod views;

pub use top::menu_of;
