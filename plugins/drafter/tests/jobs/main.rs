//! Whole jobs, against a scripted service on loopback.

mod command;
mod crit;
mod endings;
mod refusals;
mod rig;
#[path = "../script/mod.rs"]
mod script;
mod wire;
