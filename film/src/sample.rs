//! The moments that the judge looks at, and the bands that they belong to.

use std::ops::Range;

use modeller_geometry::{Aabb, DVec3};
use modeller_model::Band;
use modeller_render::Frustum;
use modeller_walk::Index;

use crate::course::Phase;
use crate::error::FilmError;
use crate::pilot::BAND_REACH;
use crate::plan::Plan;

/// The most samples that one judgement takes.
pub const CAP: usize = 50_000;

/// The cosine of 20°: a camera that moves closer than this to a band's direction travels in it.
const ALONG: f64 = 0.94;

/// Degrees of spin between samples, at most.
const SPIN_STEP: f64 = 20.0;

/// How a film is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// Spread evenly over the film.
    pub samples: usize,
    /// More are taken on any band that has fewer.
    pub min_band_samples: usize,
    /// Of the picture. Only their ratio matters.
    pub width: u32,
    pub height: u32,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { samples: 240, min_band_samples: 20, width: 1280, height: 720 }
    }
}

impl Sampling {
    pub(crate) fn aspect(&self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }
}

pub struct Sample {
    pub frustum: Frustum,
    pub is_still: bool,
}

pub struct Samples {
    pub all: Vec<Sample>,
    /// For each band, the places of those that belong to it.
    pub on_band: Vec<Vec<usize>>,
}

impl Samples {
    pub fn take(plan: &Plan, sampling: &Sampling) -> Result<Self, FilmError> {
        FilmError::unless_within("samples", sampling.samples, 1, CAP)?;
        FilmError::unless_within("width", sampling.width, 1, 100_000)?;
        FilmError::unless_within("height", sampling.height, 1, 100_000)?;
        let bands = &plan.film().bands;
        let index = Index::new(bands.iter().map(|band| Aabb::of([band.start(), band.end()]).grown(BAND_REACH)));
        let mut samples = Self { all: Vec::new(), on_band: vec![Vec::new(); bands.len()] };
        let add = |samples: &mut Self, span: &Range<f64>, count: usize| {
            for step in 0..count {
                let time = span.start + (span.end - span.start) * (step as f64 + 0.5) / count as f64;
                samples.add(plan, time, sampling.aspect(), &index);
            }
        };
        add(&mut samples, &(0.0..plan.duration()), sampling.samples);

        let mut spans = vec![Vec::new(); bands.len()];
        for (leg, span) in plan.spans().filter(|(_, span)| span.end > span.start) {
            if let Some(band) = leg.band {
                spans[band].push((leg.phase, span));
            }
        }
        for (band, spans) in spans.iter().enumerate() {
            let cap = samples.all.len() + (CAP - samples.all.len()) / (bands.len() - band);
            // However long the film, no stretch of a band and no side of the spin goes unsampled.
            for (phase, span) in spans {
                let wanted = if *phase == Phase::Spin { (plan.film().spin.0.abs() / SPIN_STEP).ceil() } else { 1.0 };
                if (span.end - span.start) * (sampling.samples as f64) < wanted * plan.duration() {
                    let count = (wanted as usize).min(cap - samples.all.len());
                    add(&mut samples, span, count);
                }
            }
            let moving: Vec<&Range<f64>> =
                spans.iter().filter(|span| span.0 == Phase::Band).map(|span| &span.1).collect();
            for (done, span) in moving.iter().enumerate() {
                let lacking = sampling.min_band_samples.saturating_sub(samples.on_band[band].len());
                let count = lacking.min(cap - samples.all.len()).div_ceil(moving.len() - done);
                add(&mut samples, span, count);
            }
        }
        Ok(samples)
    }

    fn add(&mut self, plan: &Plan, time: f64, aspect: f64, index: &Index) {
        let (leg, camera) = (plan.leg(time), plan.camera(time));
        let is_still = matches!(leg.phase, Phase::Spin | Phase::Hold);
        let instant = 1e-6 * plan.duration();
        let heading = (plan.pose(time + instant).eye - plan.pose(time - instant).eye).normalize_or_zero();
        for number in index.within(Aabb::of([camera.eye])) {
            let band = &plan.film().bands[number];
            let follows = is_still || leg.band == Some(number) || heading.truncate().dot(band.direction) >= ALONG;
            if follows && distance(band, camera.eye) <= BAND_REACH {
                self.on_band[number].push(self.all.len());
            }
        }
        self.all.push(Sample { frustum: camera.frustum(aspect), is_still });
    }
}

fn distance(band: &Band, point: DVec3) -> f64 {
    distance_to_line(band.start(), band.end(), point)
}

/// Metres from `point` to the straight piece between two others.
pub fn distance_to_line(from: DVec3, to: DVec3, point: DVec3) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0)).distance(point)
}
