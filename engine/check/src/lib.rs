//! The rules that judge a building, and the stop.
//!
//! A [`Checker`] takes a compiled building and gives a [`Report`]: the findings that reading and
//! compiling made, then clashes, spans and advisories, and what was not checked. [`compare`] takes the
//! reports from before and after an edit and says whether the edit may stand. Thresholds, and the
//! table of which elements may overlap, are in `assets/rules`.
//!
//! ```
//! use modeller_check::{Checker, Touched, compare};
//!
//! let shed = |bay: f64| {
//!     modeller_compile::compile(&format!(
//!         r#"{{"t":"storey","id":"ground","height":3}}
//!            {{"t":"grid","axis":"x","lines":["A","B"],"bays":[{bay}]}}
//!            {{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}}
//!            {{"t":"frame","rect":["A/1","B/2"]}}"#
//!     ))
//! };
//! let mut checker = Checker::default();
//! let (before, after) = (checker.check(&shed(11.0)), checker.check(&shed(13.0)));
//! let verdict = compare(&before, &after, &Touched::default());
//! assert!(verdict.stopped.unwrap().contains("spans 13 m"));
//! ```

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
mod sight;
mod stop;
mod tables;
mod words;

#[cfg(test)]
mod tests;

pub use checker::Checker;
pub use discipline::Discipline;
pub use report::Report;
pub use sight::Touched;
pub use stop::{Comparison, compare};
