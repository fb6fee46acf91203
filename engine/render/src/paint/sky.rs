//! A fair-weather sky.

use glam::{Vec3, vec3};

use super::Tint;
use crate::raster::Lanes;

/// What the land fades to.
pub const DISTANCE: Vec3 = vec3(0.745, 0.805, 0.79);
const HORIZON: Vec3 = vec3(0.895, 0.925, 0.945);
const ZENITH: Vec3 = vec3(0.47, 0.66, 0.89);
const CLOUD: Vec3 = vec3(0.975, 0.975, 0.98);

/// The sky along a unit vector, with far woods and hills along the horizon.
#[inline(always)]
pub fn landscape(way @ [east, north, rise]: [Lanes; 3]) -> Tint {
    if !rise.below(0.035).any() {
        return sky(way);
    }
    let hills = 0.019 + 0.014 * billows(east * 2.6 + 5.0, north * 2.6);
    let woods = 0.006 + 0.005 * billows(east * 7.0, north * 7.0) + 0.0016 * billows(east * 50.0, north * 50.0);
    let under = |line: Lanes| ((line - rise) * 700.0).clamp(0.0, 1.0);
    sky(way).mix(Tint::flat(vec3(0.76, 0.83, 0.88)), under(hills) * 0.6).mix(Tint::flat(DISTANCE - 0.035), under(woods))
}

/// What shows along a unit vector: east, north and up.
#[inline(always)]
pub fn sky([east, north, rise]: [Lanes; 3]) -> Tint {
    let rise = rise.max(0.0);
    let clear = Tint::flat(HORIZON).mix(Tint::flat(ZENITH), rise / (rise * 0.82 + 0.24));
    let reach = 1.1 / (rise + 0.16);
    let cloud = (billows(east * reach, north * reach) * 1.5 + 0.05).clamp(0.0, 1.0);
    clear.mix(Tint::flat(CLOUD), cloud * cloud * (3.0 - 2.0 * cloud) * (rise * 9.0 - 0.1).clamp(0.0, 0.75))
}

/// Smooth and irregular, from about -1 to 1, in shapes a unit or two across. Each wave bends the finer ones.
#[inline(always)]
pub fn billows(x: Lanes, y: Lanes) -> Lanes {
    let first = wave(x * 0.31 + y * 0.17 + 0.2);
    let second = wave(y * 0.27 - x * 0.13 + first * 0.16 + 0.6);
    let third = wave(x * 0.53 - y * 0.41 + second * 0.19);
    let fourth = wave(x * 0.71 + y * 0.89 - first * 0.22);
    let fifth = wave(y * 1.93 - x * 1.17 + fourth * 0.21 + second * 0.3);
    let sixth = wave(x * 2.9 + y * 2.3 + fourth * 0.2 - third * 0.35);
    (first + second) * 0.26 + (third + fourth) * 0.17 + fifth * 0.09 + sixth * 0.055
}

/// Much like the sine of so many turns.
#[inline(always)]
fn wave(turns: Lanes) -> Lanes {
    let part = turns - turns.round();
    part * (8.0 - part.abs() * 16.0)
}
