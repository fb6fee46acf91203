//! One rule a file. Each judges one element in its [`Scene`]; those that need the whole building
//! leave notes in [`Findings`] and finish from all the storeys' notes.

pub mod clash;
mod corridor_width;
pub mod daylight;
mod door_blocked;
mod door_width;
mod floating;
mod headroom;
mod joint;
pub mod outside_site;
pub mod span;
mod stair_proportion;
pub mod travel;
pub mod unreachable;

use std::sync::Arc;

use itertools::Itertools;
use modeller_model::{Code, Element, Finding, Id, Kind};

use crate::not_checked::Skip;
use crate::repair::Repair;
use crate::scene::Scene;
use crate::tables::Use;

/// What the rules made of one element.
#[derive(Default)]
pub struct Findings {
    pub clashes: Vec<clash::Clash>,
    pub advisories: Vec<Finding>,
    pub repairs: Vec<((Code, Vec<Id>), Repair)>,
    pub skipped: Vec<(Skip, Id)>,
    /// Those that columns and walls alone do not settle.
    pub beams: Vec<span::Beam>,
    pub trespasses: Vec<outside_site::Trespass>,
    pub room: Option<RoomNote>,
}

/// What the rules that go from room to room need to know. A closed room that needs no light has none.
pub struct RoomNote {
    pub element: Arc<Element>,
    /// The rooms that it shares an edge with, with no wall on it.
    pub open_to: Vec<Id>,
    pub is_dark: bool,
}

impl RoomNote {
    fn of(scene: &Scene, room: &Arc<Element>) -> Option<Self> {
        let open_to: Vec<Id> = scene.open_to(room).map(|other| other.id.clone()).sorted_unstable().collect();
        let matters = !open_to.is_empty() || Use::of(room) == Use::Habitable;
        matters.then(|| Self { element: room.clone(), open_to, is_dark: daylight::is_dark(scene, room) })
    }
}

impl Findings {
    pub fn of(scene: &Scene, element: &Arc<Element>) -> Self {
        let mut found = Self::default();
        found.judge(scene, element);
        found
    }

    pub fn is_empty(&self) -> bool {
        // A repair comes only with a finding.
        let Self { clashes, advisories, repairs: _, skipped, beams, trespasses, room } = self;
        clashes.len() + advisories.len() + skipped.len() + beams.len() + trespasses.len() == 0 && room.is_none()
    }

    fn judge(&mut self, scene: &Scene, element: &Arc<Element>) {
        clash::check(scene, element, self);
        floating::check(scene, element, self);
        self.trespasses.extend(outside_site::check(scene, element));
        self.advisories.extend(headroom::check(scene, element));
        match element.kind {
            Kind::Beam => span::check(scene, element, self),
            Kind::Room => {
                self.advisories.extend(corridor_width::check(element));
                self.room = RoomNote::of(scene, element);
            }
            Kind::Door => {
                door_blocked::check(scene, element, self);
                self.advisories.extend(door_width::check(scene, element));
            }
            Kind::Stair | Kind::Ramp => self.advisories.extend(stair_proportion::check(element)),
            _ => {}
        }
    }

    fn offer(&mut self, finding: &Finding, repair: Option<Repair>) {
        self.repairs.extend(repair.map(|repair| ((finding.code, finding.ids.clone()), repair)));
    }
}

/// A finding about one element, on its entity's line.
fn about(element: &Element, code: Code, message: String, hint: impl Into<String>) -> Finding {
    Finding::new(code, &element.entity, message, hint).ids([element.id.clone()]).at(element.bounds.centre())
}
