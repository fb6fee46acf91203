//! `travel-distance`: the walk from a room to an outside door is long.

use modeller_model::{Code, Finding, metres};
use modeller_walk::Travel;

use super::about;
use super::unreachable::Suite;
use crate::tables::{LIMITS, exceeds};
use crate::words::{counted, named};

/// One finding a suite, on its farthest room, since one nearer stair or door would cure them all.
pub fn finding(suite: &Suite, travel: &Travel) -> Option<Finding> {
    let walks = suite.0.iter().filter_map(|room| Some((travel.of(room)?, room)));
    let mut long: Vec<_> = walks.filter(|&(distance, _)| exceeds(distance, LIMITS.travel)).collect();
    long.sort_by(|a, b| b.0.total_cmp(&a.0));
    let &(distance, farthest) = long.first()?;
    let rest = match long.len() - 1 {
        0 => String::new(),
        more => format!(", and {} over it too", counted(more, "more room is", "more rooms are")),
    };
    let message = format!(
        "the walk out from {} is {distance:.1} m; the limit is {}{rest}",
        named(farthest),
        metres(LIMITS.travel)
    );
    let finding = about(farthest, Code::TravelDistance, message, "add a nearer outside door or stair");
    Some(finding.ids(long.iter().map(|(_, room)| room.id.clone())).measured(distance, LIMITS.travel))
}
