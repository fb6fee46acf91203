//! The film of a building that has no bands: in at the entrance, through the main rooms of each
//! storey, out, and round.

use std::cmp::Reverse;

use modeller_geometry::{DVec2, DVec3, Degrees, Region};
use modeller_model::{Building, Element, Kind, Storey};
use rayon::prelude::*;

use crate::course::{Course, Look, Node, Pause, Phase};
use crate::pilot::{Pilot, description};

/// Metres above the floor.
const EYE: f64 = 1.6;

/// The best rooms of a storey that are tried, in case some cannot be reached.
const SHORTLIST: usize = 16;

/// Words for the rooms that a visitor comes to see, and for those that they only pass or never enter.
const CHIEF: [&str; 8] = ["living", "lounge", "dining", "kitchen", "family", "lobby", "reception", "studio"];
const MINOR: [&str; 20] = [
    "bath", "wc", "toilet", "shower", "suite", "closet", "wardrobe", "stor", "pantry", "utility", "laundry", "plant",
    "garage", "stair", "corridor", "hall", "landing", "lift", "shaft", "mech",
];

/// Somewhere worth going.
#[derive(Clone)]
struct Sight<'a> {
    /// In the middle of its free floor.
    eye: DVec3,
    interest: f64,
    /// The middle of its furniture, where it has any.
    focus: Option<DVec2>,
    room: Option<&'a Element>,
}

pub fn tour(building: &Building, pilot: &Pilot) -> Course {
    let mut course = Course::default();
    let stairs = building.elements().filter_map(|element| element.stair());
    let ends = stairs.flat_map(|stair| stair.walk.first().into_iter().chain(stair.walk.last()).copied());
    let ways_on: Vec<DVec3> =
        pilot.entrances.iter().take(1).map(|entrance| entrance.threshold.eye).chain(ends).collect();
    // A storey's sights are worked out only if some stair or door could lead to it.
    let joined = building.storeys.par_iter().filter(|storey| pilot.router.is_joined(storey.elevation));
    let shortlists: Vec<Vec<Sight>> = joined.map(|storey| sights(storey, &ways_on, pilot)).collect();
    let mut tried = pilot
        .entrances
        .iter()
        .take(4)
        .map(|entrance| (entrance.threshold, choose(&shortlists, entrance.threshold.eye, pilot)));
    let Some((threshold, mut sights)) = tried.find(|(_, sights)| !sights.is_empty()) else {
        course.fly(Phase::Orbit, pilot.orbit.arc(Degrees(-135.0), Degrees(360.0)));
        return course;
    };
    pilot.land(&mut course, threshold);
    while let Some((nearest, mut nodes)) =
        pilot.walk(course.end(), &sights.iter().map(|sight| sight.eye).collect::<Vec<_>>())
    {
        look_in(&mut nodes, &sights.remove(nearest));
        course.fly(Phase::Hop, nodes);
        course.pause(Pause::Glance { seconds: 1.6 }, Phase::Hold);
    }
    pilot.fly_out(&mut course, threshold.outwards);
    course
}

/// A storey's most interesting places, best first.
fn sights<'a>(storey: &'a Storey, ways_on: &[DVec3], pilot: &Pilot) -> Vec<Sight<'a>> {
    let mut rooms: Vec<(f64, &Element)> =
        storey.elements.iter().filter(|e| e.kind == Kind::Room).map(|e| (interest(e), &**e)).collect();
    if rooms.is_empty() {
        return open_spaces(storey, pilot);
    }
    // Where a visitor comes onto the storey: at an entrance, or at the end of a stair.
    let is_on_it = |point: &DVec3| (-0.5..2.0).contains(&(point.z - storey.elevation));
    let arrivals: Vec<DVec3> = ways_on.iter().copied().filter(is_on_it).take(64).collect();
    let appeal = |&(interest, room): &(f64, &Element)| {
        let distance = arrivals.iter().map(|way| way.distance(room.bounds.centre())).reduce(f64::min);
        Reverse(discounted(interest, distance.unwrap_or(0.0)).to_bits())
    };
    rooms.sort_by_cached_key(appeal);
    let sight = |&(interest, room): &(f64, &'a Element)| {
        let (outline, z) = (&room.room()?.outline, room.bounds.min.z);
        let middle = outline.bounds().centre();
        let merit = |&(point, room): &(DVec2, f64)| room.min(1.0) - 0.25 * point.distance(middle);
        let mut points = pilot.router.standpoints(outline, z);
        points.extend(
            pilot
                .router
                .room_at(middle.extend(z + EYE), 1.0)
                .filter(|_| outline.contains(middle))
                .map(|room| (middle, room)),
        );
        let best = points.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        Some(Sight { eye: best.0.extend(z + EYE), interest, focus: furnished(storey, room), room: Some(room) })
    };
    rooms.iter().take(SHORTLIST).filter_map(sight).collect()
}

fn furnished(storey: &Storey, room: &Element) -> Option<DVec2> {
    let things =
        storey.elements.iter().filter(|e| e.kind == Kind::Furniture && room.bounds.contains(e.bounds.centre()));
    let weighed = things.map(|thing| thing.bounds.plan().centre().extend(1.0) * thing.bounds.size().length());
    let sum: DVec3 = weighed.sum();
    (sum.z > 0.0).then(|| sum.truncate() / sum.z)
}

/// A room that is a long way off must be the more interesting to be worth the walk.
fn discounted(interest: f64, metres: f64) -> f64 {
    interest / (1.0 + metres / 40.0)
}

fn area(room: &Element) -> f64 {
    room.room().map_or(0.0, |room| room.outline.area())
}

fn interest(room: &Element) -> f64 {
    let words = description(room);
    let has = |list: &[&str]| list.iter().any(|word| words.contains(word));
    let weight = match (has(&CHIEF), has(&MINOR) && !words.contains("bed")) {
        (true, _) => 1.5,
        (_, true) => 0.3,
        _ => 1.0,
    };
    weight * area(room).sqrt()
}

/// The roomiest places indoors, for a storey that has no rooms.
fn open_spaces(storey: &Storey, pilot: &Pilot) -> Vec<Sight<'static>> {
    if pilot.entrances.is_empty() {
        return Vec::new();
    }
    let mut points = pilot.router.standpoints(&Region::from(pilot.solids.bounds.plan()), storey.elevation);
    points.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut sights: Vec<Sight> = Vec::new();
    for (point, room) in points.into_iter().take_while(|point| point.1 > 0.7) {
        let eye = point.extend(storey.elevation + EYE);
        let is_new = |sight: &Sight| sight.eye.distance(eye) > 8.0 || !pilot.solids.is_clear(sight.eye, eye, 0.0);
        if sights.len() < SHORTLIST && sights.iter().all(is_new) && pilot.solids.ways_out(eye).is_empty() {
            sights.push(Sight { eye, interest: room, focus: None, room: None });
        }
    }
    sights
}

/// A few sights from each storey that can be reached from `entrance`. The more storeys there are,
/// the fewer each gets, and of rooms that are alike only the nearest is shown.
fn choose<'a>(shortlists: &[Vec<Sight<'a>>], entrance: DVec3, pilot: &Pilot) -> Vec<Sight<'a>> {
    let eyes: Vec<DVec3> = shortlists.iter().flatten().map(|sight| sight.eye).collect();
    let mut distances = pilot.router.distances(entrance, &eyes).into_iter();
    let mut storeys: Vec<Vec<(f64, &Sight)>> = Vec::new();
    for shortlist in shortlists {
        storeys.push(shortlist.iter().filter_map(|sight| Some((distances.next()??, sight))).collect());
    }
    storeys.retain(|sights| !sights.is_empty());
    let quota = (6 / storeys.len().max(1)).clamp(1, 4);
    let mut chosen = Vec::new();
    for mut sights in storeys {
        let nearest = sights.iter().map(|sight| sight.0).fold(f64::INFINITY, f64::min);
        sights.sort_by_key(|(distance, sight)| Reverse(discounted(sight.interest, distance - nearest).to_bits()));
        let is_shown = |&(i, &(distance, sight)): &(usize, &(f64, &Sight))| {
            let has_nearer_twin =
                sights.iter().enumerate().any(|(j, other)| (other.0, j) < (distance, i) && are_alike(sight, other.1));
            sight.interest >= 0.35 * sights[0].1.interest && !has_nearer_twin
        };
        chosen.extend(sights.iter().enumerate().filter(is_shown).take(quota).map(|(_, sight)| sight.1.clone()));
    }
    chosen
}

fn are_alike(one: &Sight, other: &Sight) -> bool {
    one.room.is_some() && (one.interest - other.interest).abs() < 0.02 * one.interest
}

/// Ends a walk a few steps into the room, looking across it: from the very middle, every wall is near.
fn look_in(nodes: &mut Vec<Node>, sight: &Sight) {
    let is_inside = |node: &Node| match sight.room.and_then(Element::room) {
        Some(room) => room.outline.contains(node.eye.truncate()) && (node.eye.z - sight.eye.z).abs() < 0.5,
        None => node.eye.distance(sight.eye) < 2.0,
    };
    let entry = nodes.iter().rposition(|node| !is_inside(node)).unwrap_or(0);
    let inside = nodes.len() - entry;
    nodes.truncate(entry + (inside / 2).max(6));
    let (across, end) = (sight.eye + (sight.eye - nodes[entry].eye).with_z(0.0), nodes[nodes.len() - 1].eye);
    let furniture = sight.focus.map(|focus| focus.extend(sight.eye.z - 0.6)).filter(|focus| focus.distance(end) > 1.2);
    let focus = furniture.unwrap_or(across);
    nodes.iter_mut().skip(entry).for_each(|node| node.look = Look::Towards(focus));
}
