//! The built program, as a person, a script and an agent use it.

mod command_line;
mod connector;
mod files;
#[cfg(target_os = "linux")]
mod limits;
mod mangling;
mod manual;
mod support;
mod trials;
