use std::ops::Range;
use std::sync::Arc;

use modeller_geometry::DVec3;
use modeller_model::{Building, Element, Film, Id, Kind, Part, Role, rounded};
use modeller_render::{Camera, Scene};
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};

use crate::collision::{self, Collision};
use crate::course::{Leg, Phase};
use crate::error::FilmError;
use crate::pace::Draft;
use crate::pilot::Pilot;
use crate::solids::Solids;
use crate::spline::Spline;
use crate::{detour, gaze, tour};

/// Metres a second. A film that is slower or faster is flown at the nearer of these, and then
/// played slower or faster as a whole.
const PACES: [f64; 2] = [0.4, 4.0];

/// The most poses that a report lists.
const MOST_POSES: usize = 1_000_000;

/// The flight of one film through one building. The judge, the preview and the bake all read it.
#[derive(Clone)]
pub struct Plan {
    film: Film,
    spline: Spline,
    /// With the time at which each begins.
    legs: Vec<(f64, Leg)>,
    collisions: Vec<Collision>,
    pub(crate) stage: Arc<Stage>,
    /// The doors that the flight goes through. The rest stay shut.
    opened: FxHashSet<Id>,
}

/// The building, as the camera meets it.
pub(crate) struct Stage {
    pub scene: Scene,
    pub solids: Solids,
}

/// The camera at one time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pose {
    #[serde(serialize_with = "tidy")]
    pub time: f64,
    #[serde(serialize_with = "tidy_point")]
    pub eye: DVec3,
    /// A point on the line of sight.
    #[serde(serialize_with = "tidy_point")]
    pub target: DVec3,
    pub phase: Phase,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlanReport {
    pub film: Id,
    #[serde(serialize_with = "tidy")]
    pub duration: f64,
    pub fps: f64,
    pub collisions: Vec<Collision>,
    /// One for each frame.
    pub poses: Vec<Pose>,
}

impl Plan {
    pub fn new(building: &Building, film: &Film) -> Self {
        let (scene, solids) = rayon::join(|| Scene::new(building), || Solids::new(building));
        let pace = film.speed.clamp(PACES[0], PACES[1]);
        let pilot = Pilot::new(building, film, &solids, pace);
        let mut course = if film.bands.is_empty() { tour::tour(building, &pilot) } else { pilot.fly_bands(film) };
        detour::avoid(&mut course.nodes, &solids, 0.08);
        course.round_corners();
        detour::avoid(&mut course.nodes, &solids, 0.03);
        let draft = Draft::new(&course.nodes);
        let spline = Spline::new(&draft.keys, gaze::aim(&draft.keys, &solids), |moving, held| match film.duration {
            None => [pace / film.speed, 1.0],
            Some(duration) if held < 0.9 * duration => [(duration - held) / moving, 1.0],
            Some(duration) => [duration / (moving + held); 2],
        });
        let legs = draft.legs.iter().map(|&(key, leg)| (spline.time_of(key), leg)).collect();
        let stage = Arc::new(Stage { scene, solids });
        let mut plan =
            Self { film: film.clone(), spline, legs, collisions: Vec::new(), stage, opened: FxHashSet::default() };
        plan.collisions = collision::find(&plan, &plan.path());
        plan.opened = plan.stage.scene.doors_passed(&plan.route());
        plan
    }

    pub fn film(&self) -> &Film {
        &self.film
    }

    /// Seconds.
    pub fn duration(&self) -> f64 {
        self.film.duration.or(self.spline.times().last().copied()).unwrap_or_default()
    }

    /// Before the start and after the end, the camera waits there.
    pub fn pose(&self, time: f64) -> Pose {
        let key = self.spline.key_at(time);
        let eye = self.spline.eye(key);
        Pose { time, eye, target: eye + self.spline.gaze(key) * 5.0, phase: self.leg(time).phase }
    }

    pub fn camera(&self, time: f64) -> Camera {
        let pose = self.pose(time);
        Camera::new(pose.eye, pose.target, self.film.fov)
    }

    /// In order of time.
    pub fn collisions(&self) -> &[Collision] {
        &self.collisions
    }

    /// Poses so close together that straight lines between them follow the flight.
    pub fn path(&self) -> Vec<Pose> {
        let halves = self.spline.times().windows(2).flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])]);
        halves.chain([self.duration()]).map(|time| self.pose(time)).collect()
    }

    /// The eyes of [`Self::path`].
    pub fn route(&self) -> Vec<DVec3> {
        self.path().iter().map(|pose| pose.eye).collect()
    }

    /// How many frames the film has. Frame `n` shows the time `n / fps`.
    pub fn frames(&self, fps: f64) -> usize {
        ((self.duration() * fps - 1e-6).ceil() as usize).max(1)
    }

    pub fn report(&self, fps: f64) -> Result<PlanReport, FilmError> {
        let fastest = (MOST_POSES as f64 / self.duration()).min(1000.0);
        FilmError::unless_within("fps", fps, fastest.min(0.01), rounded(fastest))?;
        let poses = (0..self.frames(fps)).map(|frame| self.pose(frame as f64 / fps)).collect();
        Ok(PlanReport {
            film: self.film.id.clone(),
            duration: self.duration(),
            fps,
            collisions: self.collisions.clone(),
            poses,
        })
    }

    pub(crate) fn leg(&self, time: f64) -> Leg {
        self.legs[self.legs.partition_point(|leg| leg.0 <= time).saturating_sub(1)].1
    }

    /// Each leg, and the seconds that it runs between.
    pub(crate) fn spans(&self) -> impl Iterator<Item = (Leg, Range<f64>)> + '_ {
        let ends = self.legs.iter().skip(1).map(|leg| leg.0).chain([self.duration()]);
        self.legs.iter().zip(ends).map(|(&(start, leg), end)| (leg, start..end))
    }

    /// Whether a part blocks the view. Glass does not, nor the leaf of a door that the flight opens.
    pub(crate) fn hides(&self, element: &Element, part: &Part) -> bool {
        let is_open = || element.kind == Kind::Door && part.role != Role::Frame && self.opened.contains(&element.id);
        !part.material.is_transparent() && element.kind != Kind::Marker && !is_open()
    }
}

pub(crate) fn tidy<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    rounded(*value).serialize(serializer)
}

pub(crate) fn tidy_point<S: Serializer>(point: &DVec3, serializer: S) -> Result<S::Ok, S::Error> {
    point.to_array().map(rounded).serialize(serializer)
}
