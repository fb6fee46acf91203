//! Walkthrough films: one camera plan, and what reads it.
//!
//! A compiled building and one of its films go in. [`Plan`] is the flight, a pure function of time.
//! [`judge`] samples it and counts the ducts, pipes and markers that each band sees, [`propose`]
//! looks for bands that would see more, and [`bake`] hands its poses to the renderer.
//!
//! A plan is made in four steps: a course through space, a pace along it, a gaze for each moment,
//! and a spline through the result.

mod air;
mod bake;
mod collision;
mod course;
mod coverage;
mod detour;
mod error;
mod gaze;
mod judge;
mod pace;
mod pilot;
mod plan;
mod propose;
mod sample;
mod smooth;
mod solids;
mod spline;
mod tour;

pub use bake::{Bake, Baked, bake, contact_sheet};
pub use collision::Collision;
pub use course::Phase;
pub use coverage::coverage_sheet;
pub use error::{FilmError, choose_film};
pub use judge::{BandReport, Judgement, Tally, Verdict, judge};
pub use plan::{Plan, PlanReport, Pose};
pub use propose::{Candidate, Proposals, propose};
pub use sample::Sampling;
