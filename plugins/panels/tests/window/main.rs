//! The window's real systems, driven by input events with no display.

mod journey;
mod keeping;
mod person;
#[cfg(feature = "drafter")]
mod studio;
mod views;
