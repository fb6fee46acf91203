//! `door-width`: a door that people walk through is narrow.

use modeller_model::{Code, Element, Finding, metres};

use super::about;
use crate::scene::Scene;
use crate::tables::{LIMITS, Use, exceeds};
use crate::words::named;

pub fn check(scene: &Scene, element: &Element) -> Option<Finding> {
    let limit = LIMITS.door.width;
    let door = element.opening().filter(|door| exceeds(limit, door.width) && door.height >= LIMITS.door.hatch)?;
    let mut rooms = [-1.0, 1.0].into_iter().filter_map(|side| scene.room_beside(door, side));
    rooms.all(|room| Use::of(room).is_walked_in()).then(|| {
        let message = format!("{} is {} wide; the least is {}", named(element), metres(door.width), metres(limit));
        about(element, Code::DoorWidth, message, "widen it; 0.8 to 0.9 m is usual")
            .field("width")
            .measured(door.width, limit)
    })
}
