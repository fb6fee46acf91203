//! What is on each side of an opening, and the way that a door swings.

use modeller_geometry::DVec2;
use modeller_language::{Entity, Hand, Host};
use modeller_model::{Code, Id};

use super::Spot;
use super::place::about;
use crate::fault::Fault;
use crate::outline::MEET;
use crate::plan::Plan;
use crate::storey::Context;

/// Metres past a wall's face at which to look for the room there.
const PROBE: f64 = 0.12;

/// Doors open out of rooms with these uses, and not into them.
const CIRCULATION: [&str; 7] = ["corridor", "hall", "hallway", "landing", "lobby", "passage", "stair"];

pub struct Swing {
    /// From the hinge jamb to the other.
    pub along: DVec2,
    pub facing: DVec2,
    /// By place: the room behind, and the one that it faces.
    pub rooms: [Option<usize>; 2],
    pub is_external: bool,
}

#[derive(Clone, Copy)]
struct Side {
    way: DVec2,
    room: Option<usize>,
    is_outdoors: bool,
}

pub fn of(context: Context<'_>, spot: &Spot<'_>) -> Result<Swing, Fault> {
    let (plan, wall) = (context.plan, spot.host.1);
    let normal = wall.line.direction().perp();
    let inward = normal * normal.dot(spot.inward).signum() + 0.0;
    let sides = [inward, -inward + 0.0].map(|way| {
        let point = spot.centre() + way * (wall.thickness / 2.0 + PROBE);
        let room = plan.layout.room_at(point);
        Side { way, room, is_outdoors: room.is_none() && plan.layout.is_outdoors(point) }
    });
    let into = match spot.aperture.into {
        Some(into) => asked(context, spot, into, sides)?,
        None => None,
    };
    let into = into.unwrap_or_else(|| usual(plan, spot.aperture.host, sides));
    let (front, behind) = (sides[into], sides[1 - into]);
    // With no `hinge`, it opens back against the nearer wall.
    let to_middle = spot.edge.line.direction() * (spot.clear[0].midpoint(spot.clear[1]) - spot.along);
    let rightward = -front.way.perp();
    let hinge = spot.aperture.hinge.unwrap_or(if rightward.dot(to_middle) < -MEET { Hand::Right } else { Hand::Left });
    Ok(Swing {
        along: if hinge == Hand::Left { rightward } else { -rightward } + 0.0,
        facing: front.way,
        rooms: [behind.room, front.room],
        is_external: front.is_outdoors || behind.is_outdoors,
    })
}

/// The side that `into` names. `None` if that room is not built.
fn asked(
    Context { maker, plan, .. }: Context<'_>,
    spot: &Spot<'_>,
    into: &Id,
    sides: [Side; 2],
) -> Result<Option<usize>, Fault> {
    let name = |side: Side| side.room.map_or("outside", |room| plan.rooms[room].id.as_str());
    let named = |side: &usize| name(sides[*side]) == into.as_str();
    let found = [1, 0].into_iter().filter(named).min_by_key(|&side| !sides[side].is_outdoors);
    let is_away = *into == "outside" && !matches!(spot.aperture.host, Host::Between(..));
    if found.is_some() || is_away || !plan.faults.is_empty() {
        return Ok(found.or(is_away.then_some(1)));
    }
    let [near, far] = sides.map(name);
    let message = format!("opens into `{into}`, which is on neither side of it");
    let finding = about(spot.item, Code::BadValue, message, format!("set `into` to `{near}` or `{far}`")).field("into");
    Err(finding.at(spot.centre().extend(maker.floor())).into())
}

/// Indoors; else out of a corridor; else into the room that it names, or the second of two.
fn usual(plan: &Plan, host: Host<'_>, sides: [Side; 2]) -> usize {
    let is_circulation = |room: usize| match &*plan.rooms[room].entity {
        Entity::Room(room) => room
            .usage
            .as_deref()
            .is_some_and(|usage| CIRCULATION.iter().any(|word| usage.trim().eq_ignore_ascii_case(word))),
        _ => false,
    };
    let named = usize::from(matches!(host, Host::Between(..)));
    let rank = |&side: &usize| (sides[side].is_outdoors, sides[side].room.is_none_or(is_circulation), side != named);
    [0, 1].into_iter().min_by_key(rank).unwrap_or(named)
}
