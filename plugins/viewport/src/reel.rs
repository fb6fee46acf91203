//! The film as the window plays it.

use modeller_editor::Snapshot;
use modeller_film::{Judgement, Plan, Pose, Sampling, judge};
use modeller_geometry::DVec3;
use modeller_model::{Building, Film, Id};
use rustc_hash::FxHashSet;

use crate::worker::{Same, Worker};

/// A film's camera plan, and what the judge makes of it.
pub struct Flight {
    pub plan: Plan,
    pub path: Vec<Pose>,
    pub judgement: Option<Judgement>,
    /// The middle of each item that no band sees, with its storey.
    pub missed: Vec<(Id, DVec3)>,
    /// The doors that open for the camera.
    pub doors: FxHashSet<Id>,
}

pub struct Reel {
    /// Whether the film is worked out and drawn at all.
    pub is_shown: bool,
    /// Whether it fills the 3D view.
    pub is_large: bool,
    pub is_playing: bool,
    /// Seconds.
    pub time: f64,
    /// Which of the building's films.
    pub film: usize,
    /// A band that the proposer suggests, to show in the views.
    pub candidate: Option<[DVec3; 2]>,
    flight: Worker<(Same<Snapshot>, usize), Flight>,
}

impl Reel {
    pub(crate) fn new(context: &egui::Context) -> Self {
        let flight = Worker::new(context, |(snapshot, film): (Same<Snapshot>, usize)| fly(&snapshot, film));
        Self { is_shown: false, is_large: false, is_playing: false, time: 0.0, film: 0, candidate: None, flight }
    }

    pub fn film<'a>(&self, building: &'a Building) -> Option<&'a Film> {
        building.films.get(self.film).or(building.films.first())
    }

    pub fn flight(&self) -> Option<&Flight> {
        self.flight.answer().filter(|_| self.is_shown)
    }

    /// Goes to the moment when the camera is nearest a band's middle.
    pub fn go_to(&mut self, band: &modeller_model::Band) {
        let poses = self
            .flight()
            .into_iter()
            .flat_map(|flight| &flight.path)
            .filter(|pose| pose.phase == modeller_film::Phase::Band);
        let nearest = poses.min_by(|a, b| a.eye.distance(band.centre).total_cmp(&b.eye.distance(band.centre)));
        self.time = nearest.map_or(self.time, |pose| pose.time);
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_shown && self.flight.is_busy()
    }

    pub(crate) fn play_or_pause(&mut self) {
        if self.flight().is_some_and(|flight| self.time >= flight.plan.duration()) {
            self.time = 0.0;
        }
        self.is_playing = !self.is_playing;
    }

    pub(crate) fn advance(&mut self, context: &egui::Context, snapshot: Same<Snapshot>) {
        self.is_playing &= self.is_shown;
        self.is_large &= self.is_shown;
        let flight = if self.is_shown { self.flight.ask((snapshot, self.film)) } else { None };
        let Some(duration) = flight.map(|flight| flight.plan.duration()) else { return };
        if self.is_playing {
            self.time += f64::from(context.input(|input| input.stable_dt.min(0.5)));
            context.request_repaint();
        }
        (self.time, self.is_playing) = (self.time.min(duration), self.is_playing && self.time < duration);
    }
}

fn fly(snapshot: &Snapshot, film: usize) -> Flight {
    let (building, scene) = (snapshot.building(), snapshot.scene());
    let plan = Plan::new(building, &building.films.get(film).or(building.films.first()).cloned().unwrap_or_default());
    let (path, judgement) = (plan.path(), judge(building, &plan, &Sampling::default()).ok());
    let unseen: FxHashSet<&str> =
        judgement.iter().flat_map(|judgement| &judgement.unseen).map(|id| id.as_str()).collect();
    let missed = scene.items().filter(|item| unseen.contains(item.id.as_str()));
    let missed = missed.map(|item| (item.storey.clone(), item.points[item.points.len() / 2])).collect();
    let doors = scene.doors_passed(&path.iter().map(|pose| pose.eye).collect::<Vec<_>>());
    Flight { plan, path, judgement, missed, doors }
}
