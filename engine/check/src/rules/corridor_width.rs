//! `corridor-width`: a corridor, hall or landing is narrow.

use modeller_geometry::Region;
use modeller_model::{Code, Element, Finding, metres};

use super::about;
use crate::overlap::TOUCH;
use crate::tables::{LIMITS, Use};
use crate::words::named;

/// Square metres. A narrow part smaller than this is a recess, unless it is the only way through.
const RECESS: f64 = 1.2;

pub fn check(element: &Element) -> Option<Finding> {
    let room = element.room().filter(|room| Use::of(element) == Use::Corridor && !room.outline.is_empty())?;
    let (mut fits, mut jams) = (0.0, LIMITS.corridor - TOUCH);
    if admits(&room.outline, jams) {
        return None;
    }
    while jams - fits > TOUCH / 4.0 {
        let width = f64::midpoint(fits, jams);
        *(if admits(&room.outline, width) { &mut fits } else { &mut jams }) = width;
    }
    let width = (jams / TOUCH).round() * TOUCH;
    let message = format!("{} narrows to {}; the least is {}", named(element), metres(width), metres(LIMITS.corridor));
    Some(about(element, Code::CorridorWidth, message, "move one of its walls").measured(width, LIMITS.corridor))
}

/// Whether a square of this width can slide to every part but the recesses.
fn admits(outline: &Region, width: f64) -> bool {
    let centres = outline.offset(-width / 2.0);
    let unreached = || outline.difference(&centres.offset(width / 2.0 + TOUCH));
    !centres.is_empty()
        && centres.polygons.len() <= outline.polygons.len()
        && unreached().polygons.iter().all(|part| part.area() < RECESS)
}
