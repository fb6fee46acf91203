//! Where the camera goes, before it is known when.

use modeller_geometry::{DVec2, DVec3, Degrees};
use serde::Serialize;

use crate::smooth::{PINNED, smoothed};

/// Metres between nodes near the building.
pub const SPACING: f64 = 0.25;

/// What the camera is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Dive,
    Spin,
    Band,
    Hold,
    Hop,
    FlyOut,
    Orbit,
}

/// A phase, and the number of the band that it is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg {
    pub phase: Phase,
    pub band: Option<usize>,
}

impl From<Phase> for Leg {
    fn from(phase: Phase) -> Self {
        Self { phase, band: None }
    }
}

/// Where the camera looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    /// Level, and exactly this way.
    Along(DVec2),
    /// Exactly at this point.
    At(DVec3),
    /// Roughly at this point, as the view and an easy turn allow.
    Towards(DVec3),
    /// Roughly where it is going.
    Ahead,
}

/// Time spent on the spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    /// A clockwise turn that ends facing `facing`.
    Spin { turn: Degrees, facing: DVec2 },
    /// Exactly so many seconds with nothing moving.
    Hold { seconds: f64, facing: DVec2 },
    /// A moment in which to come to rest, looking this way.
    Settle(Look),
    /// At least so many seconds in which to look round.
    Glance { seconds: f64 },
}

#[derive(Clone, Debug)]
pub struct Node {
    pub eye: DVec3,
    /// Metres by which smoothing may move it.
    pub leeway: f64,
    /// The most metres a second here.
    pub speed: f64,
    /// Of the stretch that ends here.
    pub leg: Leg,
    pub look: Look,
    pub pauses: Vec<(Pause, Leg)>,
}

impl Node {
    pub fn new(eye: DVec3, leeway: f64, speed: f64) -> Self {
        Self { eye, leeway, speed, leg: Phase::Hop.into(), look: Look::Ahead, pauses: Vec::new() }
    }

    pub fn looking(self, look: Look) -> Self {
        Self { look, ..self }
    }
}

/// Nodes from `from` to `to`, both included.
pub fn straight(from: DVec3, to: DVec3, leeway: f64, speed: f64) -> Vec<Node> {
    let steps = (from.distance(to) / SPACING).round().clamp(1.0, 2000.0);
    (0..=steps as usize).map(|step| Node::new(from.lerp(to, step as f64 / steps), leeway, speed)).collect()
}

#[derive(Default)]
pub struct Course {
    /// No two in a row are at the same place.
    pub nodes: Vec<Node>,
}

impl Course {
    /// Goes on along `nodes`. One that is where the course already ends only pins and aims that end.
    pub fn fly(&mut self, leg: impl Into<Leg>, nodes: impl IntoIterator<Item = Node>) {
        let leg = leg.into();
        for node in nodes {
            match self.nodes.last_mut() {
                Some(last) if last.eye.distance(node.eye) < 1e-6 => {
                    last.leeway = last.leeway.min(node.leeway);
                    if last.look == Look::Ahead {
                        last.look = node.look;
                    }
                }
                _ => self.nodes.push(Node { leg, ..node }),
            }
        }
    }

    /// Goes on from the end of a band along the run that leads from it.
    pub fn leave(&mut self, phase: Phase, lead: Vec<Node>) {
        self.settle(phase, &lead);
        self.fly(phase, lead);
    }

    /// Comes to the start of a band, back along the run that leads from it.
    pub fn arrive(&mut self, phase: Phase, lead: Vec<Node>) {
        self.fly(phase, lead.iter().rev().cloned());
        self.settle(phase, &lead);
    }

    /// Where a band has no room to run on, the camera stops at its end rather than cut the corner.
    fn settle(&mut self, phase: Phase, lead: &[Node]) {
        if lead[0].eye.distance(lead[lead.len() - 1].eye) < 1.5 * SPACING {
            self.pause(Pause::Settle(lead[0].look), phase);
        }
    }

    pub fn pause(&mut self, pause: Pause, leg: impl Into<Leg>) {
        if let Some(last) = self.nodes.last_mut() {
            last.leeway = 0.0;
            last.pauses.push((pause, leg.into()));
        }
    }

    pub fn end(&self) -> DVec3 {
        self.nodes.last().map_or(DVec3::ZERO, |node| node.eye)
    }

    /// Rounds the corners as far as each node's leeway allows. The course may turn sharply at a pause.
    pub fn round_corners(&mut self) {
        let mut start = 0;
        for end in 1..self.nodes.len() {
            if !self.nodes[end].pauses.is_empty() || end + 1 == self.nodes.len() {
                round_corners(&mut self.nodes[start..=end]);
                start = end;
            }
        }
    }
}

fn round_corners(nodes: &mut [Node]) {
    let origin = nodes[0].eye;
    let rough: Vec<DVec3> = nodes.iter().map(|node| node.eye - origin).collect();
    let weight = |node: &Node| if node.leeway > 0.0 { 0.003 / (node.leeway + 0.15).powi(2) } else { PINNED };
    let mut weights: Vec<f64> = nodes.iter().map(weight).collect();
    let mut smooth = smoothed(&rough, &weights);
    for _ in 0..12 {
        let strays: Vec<usize> = (0..nodes.len()).filter(|&i| smooth[i].distance(rough[i]) > nodes[i].leeway).collect();
        if strays.is_empty() {
            break;
        }
        strays.into_iter().for_each(|i| weights[i] *= 2.5);
        smooth = smoothed(&rough, &weights);
    }
    for (node, eye) in nodes.iter_mut().zip(smooth).filter(|(node, _)| node.leeway > 0.0) {
        node.eye = node.eye.move_towards(origin + eye, node.leeway);
    }
}
