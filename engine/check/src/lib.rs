//! The rules that judge a building, and the stop.
//!
//! A [`Checker`] takes a compiled building and gives a [`Report`]: the findings that reading and
//! compiling made, then clashes, spans and advisories, and what was not checked. [`compare`] takes the
//! reports from before and after an edit and says whether the edit may stand. Thresholds, and the
//! table of which elements may overlap, are in `assets/rules`.

mod checker;
mod discipline;
mod joins;
mod judged;
mod memo;
mod not_checked;
mod overlap;
mod repair;
mod report;
mod rules;
mod scene;
mod stop;
mod tables;
mod words;

#[cfg(test)]
mod tests;

pub use checker::Checker;
pub use discipline::Discipline;
pub use report::Report;
pub use stop::{Comparison, Touched, compare};
