//! When the camera is where: it speeds up and slows down gently, and slows for bends.

use modeller_geometry::{DVec3, Degrees};

use crate::course::{Leg, Look, Node, Pause};

/// Seconds between keys, before the gaze slows any of them.
pub const BEAT: f64 = 0.2;

/// Degrees a second in the middle of the spin, and the seconds that it takes to get there.
const SPIN_RATE: f64 = 45.0;
const SPIN_UP: f64 = 1.2;

/// The camera at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub eye: DVec3,
    pub look: Look,
    /// Since the key before.
    pub seconds: f64,
    /// Whether those seconds are a band's hold, which nothing may stretch.
    pub is_held: bool,
}

/// Keys about a beat apart, and the legs with the (fractional) key at which each begins.
pub struct Draft {
    pub keys: Vec<Key>,
    pub legs: Vec<(f64, Leg)>,
}

impl Draft {
    pub fn new(nodes: &[Node]) -> Self {
        let first = Key { eye: nodes[0].eye, look: nodes[0].look, seconds: 0.0, is_held: false };
        let mut draft = Self { keys: vec![first], legs: vec![(0.0, nodes[0].leg)] };
        draft.stand(first.look, BEAT, false);
        let mut start = 0;
        for (end, node) in nodes.iter().enumerate() {
            if end > start && (!node.pauses.is_empty() || end + 1 == nodes.len()) {
                draft.glide(&nodes[start..=end]);
                start = end;
            }
            node.pauses.iter().for_each(|&(pause, leg)| draft.pause(pause, leg));
        }
        draft.stand(nodes[nodes.len() - 1].look, BEAT, false);
        draft
    }

    fn begin(&mut self, leg: Leg, keys_on: f64) {
        if self.legs.last().is_none_or(|last| last.1 != leg) {
            self.legs.push(((self.keys.len() - 1) as f64 + keys_on, leg));
        }
    }

    fn stand(&mut self, look: Look, seconds: f64, is_held: bool) {
        self.keys.push(Key { eye: self.keys[self.keys.len() - 1].eye, look, seconds, is_held });
    }

    /// The spline is at rest only between equal keys that have equal neighbours, so a key to settle
    /// comes before and after.
    fn pause(&mut self, pause: Pause, leg: Leg) {
        self.stand(self.keys[self.keys.len() - 1].look, BEAT, false);
        self.begin(leg, 0.0);
        match pause {
            Pause::Hold { seconds, facing } => self.stand(Look::Along(facing), seconds, true),
            Pause::Glance { seconds } => {
                (0..(seconds / BEAT) as usize).for_each(|_| self.stand(Look::Ahead, BEAT, false))
            }
            Pause::Settle(look) => self.stand(look, BEAT, false),
            Pause::Spin { turn, facing } => {
                let beats = ((turn.0.abs() / SPIN_RATE + SPIN_UP) / BEAT).ceil();
                let rate = |beat: usize| ((beat as f64 + 0.5).min(beats - beat as f64 - 0.5) * BEAT).min(SPIN_UP);
                let whole: f64 = (0..beats as usize).map(rate).sum();
                let mut left = whole;
                for beat in 0..beats as usize {
                    left -= rate(beat);
                    self.stand(Look::Along(Degrees(turn.0 * left / whole).direction().rotate(facing)), BEAT, false);
                }
            }
        }
        self.begin(if leg.band.is_some() { Leg { phase: crate::Phase::Band, ..leg } } else { leg }, 0.0);
        self.stand(self.keys[self.keys.len() - 1].look, BEAT, false);
    }

    /// From rest to rest.
    fn glide(&mut self, nodes: &[Node]) {
        // A spin may have left the camera facing another way than it came.
        let leaving = self.keys[self.keys.len() - 1].look;
        let speeds = speeds(nodes);
        let mut times = vec![0.0];
        for (pair, speeds) in nodes.windows(2).zip(speeds.windows(2)) {
            times.push(
                times[times.len() - 1] + 2.0 * pair[0].eye.distance(pair[1].eye) / (speeds[0] + speeds[1]).max(0.05),
            );
        }
        let beats = (times[times.len() - 1] / BEAT).round().max(1.0);
        let seconds = (times[times.len() - 1] / beats).max(1e-3);
        nodes[1..].iter().zip(&times).for_each(|(node, time)| self.begin(node.leg, (time / seconds).min(beats)));
        for beat in 1..=beats as usize {
            let time = beat as f64 * seconds;
            let to = times.partition_point(|&passed| passed < time).clamp(1, nodes.len() - 1);
            let (from, [first, second]) = (to - 1, [speeds[to - 1], speeds[to]]);
            let spent = if beat == beats as usize { 1.0 } else { (time - times[from]) / (times[to] - times[from]) };
            let share = if first + second > 0.0 {
                spent * (2.0 * first + (second - first) * spent) / (first + second)
            } else {
                spent
            };
            let look = match (if from == 0 { leaving } else { nodes[from].look }, nodes[to].look) {
                (Look::At(one), Look::At(other)) => Look::At(one.lerp(other, share)),
                (one, other) => {
                    if share < 0.5 {
                        one
                    } else {
                        other
                    }
                }
            };
            self.keys.push(Key { eye: nodes[from].eye.lerp(nodes[to].eye, share), look, seconds, is_held: false });
        }
    }
}

/// Metres a second at each node.
fn speeds(nodes: &[Node]) -> Vec<f64> {
    let round_the_bend = |three: &[Node]| {
        let (into, out) = (three[1].eye - three[0].eye, three[2].eye - three[1].eye);
        let curvature =
            2.0 * into.normalize_or_zero().distance(out.normalize_or_zero()) / (into.length() + out.length());
        // Turning right back is a stop, however far apart the nodes are.
        let straightness = (into.normalize_or_zero() + out.normalize_or_zero()).length() / 2.0;
        ((0.6 * three[1].speed / curvature).sqrt() * straightness).max(0.05).min(three[1].speed)
    };
    let mut speeds: Vec<f64> = [0.0].into_iter().chain(nodes.windows(3).map(round_the_bend)).chain([0.0]).collect();
    let forwards = (1..nodes.len()).map(|i| (i - 1, i));
    for (from, to) in forwards.clone().chain(forwards.rev().map(|(a, b)| (b, a))) {
        let acceleration = 0.6 + 0.45 * speeds[from];
        let reached = (speeds[from].powi(2) + 2.0 * acceleration * nodes[from].eye.distance(nodes[to].eye)).sqrt();
        speeds[to] = speeds[to].min(reached);
    }
    speeds
}
