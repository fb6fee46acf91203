//! The smooth flight through the keys.

use std::ops::{Add, Mul, Sub};

use modeller_geometry::{DVec2, DVec3, Degrees};

use crate::pace::Key;

/// Degrees a second. The camera slows down rather than turn faster.
const FASTEST_TURN: f64 = 50.0;

/// A cubic B-spline over the keys' numbers, and a clock that says which number it is at each time.
#[derive(Clone, Debug)]
pub struct Spline {
    eyes: Vec<DVec3>,
    aims: Vec<DVec2>,
    times: Vec<f64>,
}

impl Spline {
    /// `stretch` gets the seconds of movement and of holds, and returns the factor for each.
    pub fn new(keys: &[Key], aims: Vec<DVec2>, stretch: impl Fn(f64, f64) -> [f64; 2]) -> Self {
        let seconds = slowed_for_turns(keys, &aims);
        let sum = |is_held: bool| {
            keys.iter().zip(&seconds).filter(|(key, _)| key.is_held == is_held).map(|pair| pair.1).sum()
        };
        let factors = stretch(sum(false), sum(true));
        let times = keys.iter().zip(&seconds).scan(0.0, |time, (key, seconds)| {
            *time += seconds * factors[usize::from(key.is_held)];
            Some(*time)
        });
        Self { eyes: keys.iter().map(|key| key.eye).collect(), times: times.collect(), aims }
    }

    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// The fractional key at a time. Its rate is continuous, so the camera's speed is too.
    pub fn key_at(&self, time: f64) -> f64 {
        let last = self.times.len() - 1;
        let from = self.times.partition_point(|&passed| passed <= time).clamp(1, last) - 1;
        let seconds = self.times[from + 1] - self.times[from];
        let rate = |key: usize| {
            let (before, after) = (key.saturating_sub(1), last.min(key + 1));
            seconds * (after - before) as f64 / (self.times[after] - self.times[before])
        };
        let share = ((time - self.times[from]) / seconds).clamp(0.0, 1.0);
        let bulge = share * (1.0 - share) * ((rate(from) - 1.0) * (1.0 - share) - (rate(from + 1) - 1.0) * share);
        from as f64 + share + bulge
    }

    /// The time at a fractional key.
    pub fn time_of(&self, key: f64) -> f64 {
        let from = (key as usize).min(self.times.len() - 2);
        let (mut early, mut late) = (self.times[from], self.times[from + 1]);
        if key == from as f64 {
            return early;
        }
        for _ in 0..40 {
            let middle = early.midpoint(late);
            *(if self.key_at(middle) < key { &mut early } else { &mut late }) = middle;
        }
        late
    }

    pub fn eye(&self, key: f64) -> DVec3 {
        blend(&self.eyes, key)
    }

    /// A unit vector.
    pub fn gaze(&self, key: f64) -> DVec3 {
        let aim = blend(&self.aims, key);
        let tilt = Degrees(aim.y).direction();
        (Degrees(aim.x).direction() * tilt.x).extend(tilt.y)
    }
}

fn blend<T>(values: &[T], key: f64) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    let from = (key as usize).min(values.len() - 2);
    let (t, near) = (key - from as f64, values[from]);
    // Differences keep equal keys exactly still.
    let [before, next, after] =
        [from.saturating_sub(1), from + 1, (from + 2).min(values.len() - 1)].map(|i| values[i] - near);
    near + (before * (1.0 - t).powi(3) + next * (1.0 + 3.0 * t * (1.0 + t * (1.0 - t))) + after * t.powi(3))
        * (1.0 / 6.0)
}

/// Each key's seconds, lengthened where the gaze would turn too fast, and a little on either side.
fn slowed_for_turns(keys: &[Key], aims: &[DVec2]) -> Vec<f64> {
    let need = |i: usize| {
        if i == 0 { 1.0 } else { (aims[i].distance(aims[i - 1]) / (FASTEST_TURN * keys[i].seconds)).max(1.0) }
    };
    let mut factors: Vec<f64> = (0..keys.len()).map(need).collect();
    let forwards = (1..keys.len()).map(|i| (i - 1, i));
    for (from, to) in forwards.clone().chain(forwards.rev().map(|(a, b)| (b, a))) {
        factors[to] = factors[to].max(0.88 * factors[from]);
    }
    let blurred =
        |i: usize| (factors[i.saturating_sub(1)] + 2.0 * factors[i] + factors[(i + 1).min(keys.len() - 1)]) / 4.0;
    keys.iter().enumerate().map(|(i, key)| if key.is_held { key.seconds } else { key.seconds * blurred(i) }).collect()
}
