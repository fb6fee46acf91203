//! What a film's bands see.

use std::collections::BTreeMap;

use modeller_geometry::{DVec3, Degrees, dvec2};
use modeller_model::{Building, Element, Id, Part};
use modeller_render::{Frustum, Item};
use rayon::prelude::*;
use serde::Serialize;

use crate::collision::Collision;
use crate::error::FilmError;
use crate::plan::{Plan, tidy};
use crate::sample::{CAP, Samples, Sampling, distance_to_line};
use crate::solids::Facet;

/// The most unseen items that a judgement names.
const NAMED: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Sees,
    Blind,
    Inconclusive,
}

/// Every `seen…` counts distinct items.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judgement {
    pub film: Id,
    pub verdict: Verdict,
    /// The verdict in a sentence.
    pub reason: String,
    pub items: usize,
    #[serde(serialize_with = "tidy")]
    pub duration: f64,
    pub samples: usize,
    pub seen_by_bands: usize,
    /// By the bands, with nothing in the way.
    pub seen_clear: usize,
    /// At any time, the orbit included.
    pub seen_total: usize,
    pub bands: Vec<BandReport>,
    pub by_system: Vec<Tally>,
    pub by_storey: Vec<Tally>,
    /// The first of the items that no band sees.
    pub unseen: Vec<String>,
    pub unseen_count: usize,
    pub collisions: Vec<Collision>,
    pub not_checked: Vec<String>,
    /// For each band, how it sees each item.
    #[serde(skip)]
    pub(crate) sightings: Vec<Vec<Sighting>>,
    /// From the middle of the picture to its side.
    #[serde(skip)]
    pub(crate) half_width: Degrees,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BandReport {
    pub id: Id,
    pub samples: usize,
    pub still_samples: usize,
    pub seen: usize,
    pub seen_moving: usize,
    pub seen_still: usize,
    /// Also unhidden by other solids.
    pub seen_clear: usize,
    /// Metres from the flown path to the band's centre.
    #[serde(serialize_with = "tidy")]
    pub closest: f64,
    /// Whether the cap on samples left it with fewer than its minimum.
    pub short: bool,
}

/// The items of one system or storey, and how many of them the bands see.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub name: String,
    pub items: usize,
    pub seen: usize,
    pub seen_clear: usize,
}

/// How an item is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sighting {
    pub moving: bool,
    pub still: bool,
    pub clear: bool,
}

impl Sighting {
    pub fn is_seen(self) -> bool {
        self.moving || self.still
    }

    fn or(self, other: Self) -> Self {
        Self { moving: self.moving | other.moving, still: self.still | other.still, clear: self.clear | other.clear }
    }
}

/// An item, and the element that cannot hide it because it is that element.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub item: &'a Item,
    element: &'a Element,
}

impl<'a> Subject<'a> {
    pub fn all(plan: &'a Plan) -> Vec<Self> {
        let chunks = plan.stage.scene.chunks.iter();
        chunks
            .flat_map(|chunk| {
                chunk.items.iter().map(|item| Self { item, element: &chunk.elements[item.element as usize] })
            })
            .collect()
    }

    pub fn is_in(self, frustum: &Frustum) -> bool {
        self.item.points.iter().any(|&point| frustum.contains(point))
    }

    /// Whether any of its points is in the frustum with nothing in front. `screen` is whatever last
    /// hid it, which most likely still does.
    pub fn is_clear(self, frustum: &Frustum, plan: &Plan, screen: &mut Option<Facet>) -> bool {
        let solids = &plan.stage.solids;
        // Stopping short lets a marker on a wall's face be seen.
        let short_of = |point: DVec3| point.move_towards(frustum.eye, 0.02);
        let is_behind = |screen: Option<Facet>, point: DVec3| {
            screen.is_some_and(|facet| solids.meets(facet, frustum.eye, short_of(point)).is_some())
        };
        let hides = |element: &Element, part: &Part| !std::ptr::eq(element, self.element) && plan.hides(element, part);
        self.item.points.iter().filter(|&&point| frustum.contains(point)).any(|&point| {
            if !is_behind(*screen, point) {
                *screen = solids.first(frustum.eye, short_of(point), hides).map(|hit| hit.0);
            }
            screen.is_none()
        })
    }
}

/// Samples a plan and counts the ducts, pipes and markers in the picture.
pub fn judge(building: &Building, plan: &Plan, sampling: &Sampling) -> Result<Judgement, FilmError> {
    let samples = Samples::take(plan, sampling)?;
    let subjects = Subject::all(plan);
    let sightings: Vec<Vec<Sighting>> =
        samples.on_band.iter().map(|own| sight(plan, &subjects, &samples, own)).collect();
    let overall = overall(&sightings, subjects.len());
    // The orbit comes last and sees the most.
    let is_ever_seen = |subject: &&Subject| {
        samples.all[..sampling.samples]
            .iter()
            .rev()
            .chain(&samples.all[sampling.samples..])
            .any(|s| subject.is_in(&s.frustum))
    };
    let unseen: Vec<&Item> =
        subjects.iter().zip(&overall).filter(|pair| !pair.1.is_seen()).map(|pair| pair.0.item).collect();
    let bands = band_reports(plan, &samples, &sightings, sampling);
    let seen_by_bands = subjects.len() - unseen.len();
    let (verdict, reason) = verdict(subjects.len(), seen_by_bands, &bands);
    let mut by_storey = tallies(&subjects, &overall, |item| &item.storey);
    by_storey.sort_by_cached_key(|tally| building.storeys.iter().position(|storey| storey.id == tally.name.as_str()));
    Ok(Judgement {
        film: plan.film().id.clone(),
        verdict,
        reason,
        items: subjects.len(),
        duration: plan.duration(),
        samples: samples.all.len(),
        seen_by_bands,
        seen_clear: overall.iter().filter(|sighting| sighting.clear).count(),
        seen_total: subjects.par_iter().with_min_len(256).filter(is_ever_seen).count(),
        by_system: tallies(
            &subjects,
            &overall,
            |item| if item.system.is_empty() { "unassigned" } else { &item.system },
        ),
        by_storey,
        unseen: unseen.iter().take(NAMED).map(|item| item.id.to_string()).collect(),
        unseen_count: unseen.len(),
        collisions: plan.collisions().to_vec(),
        not_checked: not_checked(building, &bands),
        bands,
        sightings,
        half_width: Degrees::of(dvec2(1.0, sampling.aspect() * Degrees(plan.film().fov.0 / 2.0).tan())),
    })
}

/// How the samples of one band see each item.
fn sight(plan: &Plan, subjects: &[Subject], samples: &Samples, own: &[usize]) -> Vec<Sighting> {
    let sighting = |screen: &mut Option<Facet>, subject: &Subject| {
        let mut sighting = Sighting::default();
        for sample in own.iter().map(|&sample| &samples.all[sample]) {
            let seen = if sample.is_still { &mut sighting.still } else { &mut sighting.moving };
            if !(*seen && sighting.clear) && subject.is_in(&sample.frustum) {
                *seen = true;
                sighting.clear = sighting.clear || subject.is_clear(&sample.frustum, plan, screen);
            }
        }
        sighting
    };
    subjects.par_iter().with_min_len(64).map(|subject| sighting(&mut None, subject)).collect()
}

/// How the bands together see each item.
pub(crate) fn overall(sightings: &[Vec<Sighting>], items: usize) -> Vec<Sighting> {
    (0..items).map(|item| sightings.iter().fold(Sighting::default(), |all, band| all.or(band[item]))).collect()
}

fn band_reports(plan: &Plan, samples: &Samples, sightings: &[Vec<Sighting>], sampling: &Sampling) -> Vec<BandReport> {
    let bands = &plan.film().bands;
    let mut closest = vec![f64::INFINITY; bands.len()];
    for (band, span) in plan.spans().filter_map(|(leg, span)| Some((leg.band?, span))) {
        let eyes: Vec<DVec3> =
            (0..=16).map(|step| plan.pose(span.start + (span.end - span.start) * f64::from(step) / 16.0).eye).collect();
        closest[band] = eyes
            .windows(2)
            .map(|pair| distance_to_line(pair[0], pair[1], bands[band].centre))
            .fold(closest[band], f64::min);
    }
    let report = |number: usize| {
        let count = |is: fn(&Sighting) -> bool| sightings[number].iter().filter(|sighting| is(sighting)).count();
        let own = &samples.on_band[number];
        BandReport {
            id: bands[number].id.clone(),
            samples: own.len(),
            still_samples: own.iter().filter(|&&sample| samples.all[sample].is_still).count(),
            seen: count(|sighting| sighting.is_seen()),
            seen_moving: count(|sighting| sighting.moving),
            seen_still: count(|sighting| sighting.still),
            seen_clear: count(|sighting| sighting.clear),
            closest: closest[number],
            short: own.len() < sampling.min_band_samples,
        }
    };
    (0..bands.len()).map(report).collect()
}

fn verdict(items: usize, seen: usize, bands: &[BandReport]) -> (Verdict, String) {
    if items == 0 {
        (Verdict::Inconclusive, "The building has no ducts, pipes or markers to see.".into())
    } else if bands.is_empty() {
        (Verdict::Inconclusive, "The film has no bands to judge; `film-propose` suggests some.".into())
    } else if bands.iter().all(|band| band.samples == 0) {
        (Verdict::Inconclusive, "No sample fell on a band.".into())
    } else if seen == 0 {
        (Verdict::Blind, format!("The bands see none of the {items} items; `film-propose` suggests bands that would."))
    } else {
        (Verdict::Sees, format!("The bands see {seen} of {items} items."))
    }
}

fn tallies<'a>(subjects: &[Subject<'a>], overall: &[Sighting], name: impl Fn(&'a Item) -> &'a str) -> Vec<Tally> {
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    for (subject, sighting) in subjects.iter().zip(overall) {
        let tally = tallies.entry(name(subject.item)).or_default();
        tally.items += 1;
        tally.seen += usize::from(sighting.is_seen());
        tally.seen_clear += usize::from(sighting.clear);
    }
    tallies.into_iter().map(|(name, tally)| Tally { name: name.into(), ..tally }).collect()
}

fn not_checked(building: &Building, bands: &[BandReport]) -> Vec<String> {
    let mut notes = vec![
        "Whether an item is large enough, or in view for long enough, to be made out.".to_owned(),
        "What is in view only between samples, or only between the nine points of a duct piece.".to_owned(),
    ];
    let short = bands.iter().filter(|band| band.short).count();
    if short > 0 {
        notes.push(format!("Bands left short of their minimum by the cap of {CAP} samples: {short}."));
    }
    if !building.left_out.is_empty() {
        notes.push(format!(
            "Entities left out because of a fault, which `inspect` explains: {}.",
            building.left_out.len()
        ));
    }
    notes.extend(building.not_checked.iter().cloned());
    notes
}
