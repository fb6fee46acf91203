//! Joins a film's bands to each other and to the orbit.

use modeller_geometry::{Aabb, DVec2, DVec3, Degrees};
use modeller_model::{Band, Building, Element, Film, Id, Kind, Style};
use modeller_walk::{Router, Waypoint};
use rustc_hash::FxHashMap;

use crate::air::{Bound, Orbit, Threshold};
use crate::course::{Course, Leg, Look, Node, Pause, Phase, SPACING, straight};
use crate::smooth::eased;
use crate::solids::{Solids, stops_camera};

/// Metres above the floor between which the camera is carried from place to place.
const CARRIED: [f64; 2] = [1.45, 1.7];

/// Metres before and after a band over which the camera looks along it. The judge counts as far.
pub const BAND_REACH: f64 = 0.5;

/// A door to the outside.
pub struct Entrance {
    /// Just outside it, at eye height.
    pub threshold: Threshold,
    /// How much it is like a front door. It is negative for a garage door or one on another storey.
    pub merit: f64,
}

pub struct Pilot<'a> {
    pub solids: &'a Solids,
    pub router: Router,
    pub orbit: Orbit,
    /// The most like a front door first.
    pub entrances: Vec<Entrance>,
    /// Metres a second on foot.
    pub pace: f64,
    built: Aabb,
}

impl<'a> Pilot<'a> {
    pub fn new(building: &Building, film: &Film, solids: &'a Solids, pace: f64) -> Self {
        let built = building.built_bounds();
        let framed = if built.is_empty() { Aabb::of(film.bands.iter().map(|band| band.centre)) } else { built };
        // Piles and basements are under the ground.
        let ground = building.ground_storey().map_or(f64::MIN, |storey| storey.elevation - 1.0);
        let is_buried = building.of_kind(Kind::Room).next().is_some() && (framed.min.z..framed.max.z).contains(&ground);
        let framed = if is_buried { Aabb { min: framed.min.with_z(ground), ..framed } } else { framed };
        let orbit = Orbit::new(framed, film.fov, solids);
        Self { solids, router: Router::new(building), orbit, entrances: entrances(building, solids), pace, built }
    }

    /// The dive, the spin, each band with the hop to the next, the fly-out and the orbit.
    pub fn fly_bands(&self, film: &Film) -> Course {
        let mut course = Course::default();
        let mut before: Option<&Band> = None;
        for (number, band) in film.bands.iter().enumerate() {
            let leg = |phase: Phase| Leg { phase, band: Some(number) };
            match before.replace(band) {
                Some(before) => self.hop_between(&mut course, before, band),
                None => {
                    let facing = film.spin.direction().rotate(band.direction);
                    let lead = self.lead(band.start(), -band.direction, facing, f64::INFINITY);
                    self.dive(&mut course, lead[lead.len() - 1].eye, -band.direction);
                    course.arrive(Phase::Dive, lead);
                    if film.spin.0 != 0.0 {
                        course.pause(Pause::Spin { turn: film.spin, facing: band.direction }, leg(Phase::Spin));
                    }
                }
            }
            let along = |from, to| {
                straight(from, to, 0.0, self.pace).into_iter().map(|node| node.looking(Look::Along(band.direction)))
            };
            course.fly(leg(Phase::Band), along(band.start(), band.centre));
            if band.hold > 0.0 {
                course.pause(Pause::Hold { seconds: band.hold, facing: band.direction }, leg(Phase::Hold));
            }
            course.fly(leg(Phase::Band), along(band.centre, band.end()));
        }
        if let Some(last) = before {
            course.leave(Phase::FlyOut, self.lead(last.end(), last.direction, last.direction, 0.75));
            self.fly_out(&mut course, last.direction);
        }
        course
    }

    fn hop_between(&self, course: &mut Course, from: &Band, to: &Band) {
        let gap = to.start() - from.end();
        let runs_on = from.direction.dot(to.direction) > 0.95 && gap.truncate().dot(from.direction) > -0.01;
        // A long run is wasted where the camera must turn back.
        let most = |band: &Band| match gap.truncate().dot(band.direction) > -0.01 {
            _ if runs_on => gap.length() / 3.0,
            true => f64::INFINITY,
            false => BAND_REACH,
        };
        let leaving = self.lead(from.end(), from.direction, from.direction, most(from));
        let arriving = self.lead(to.start(), -to.direction, to.direction, most(to));
        let goal = arriving[arriving.len() - 1].eye;
        let is_in_line = gap.reject_from(from.direction.extend(0.0)).length() < 0.01 + 0.1 * gap.length();
        if runs_on && is_in_line && self.solids.is_clear(from.end(), to.start(), 0.25) {
            course.fly(Phase::Hop, leaving);
            course.fly(Phase::Hop, straight(course.end(), goal, 0.1, self.pace));
            return course.fly(Phase::Hop, arriving.into_iter().rev());
        }
        course.leave(Phase::Hop, leaving);
        if !runs_on && goal.distance(course.end()) < BAND_REACH {
            course.pause(Pause::Glance { seconds: 2.0 }, Phase::Hop);
        }
        course.fly(Phase::Hop, self.hop(course.end(), goal, from.direction, -to.direction));
        course.arrive(Phase::Hop, arriving);
    }

    /// A straight run on from one end of a band, as far as there is room and no more than `most` metres.
    fn lead(&self, end: DVec3, onwards: DVec2, facing: DVec2, most: f64) -> Vec<Node> {
        let at = |metres: f64| end + onwards.extend(0.0) * metres;
        let on_floor = self.router.room_at(end, 1.0).is_some();
        let fits = |&metres: &f64| {
            self.solids.is_clear(end, at(metres + 0.5), 0.15)
                && (!on_floor || self.router.room_at(at(metres), 1.0).is_some())
        };
        let length =
            [1.25, 1.0, 0.75, 0.5, 0.25].into_iter().map(|metres: f64| metres.min(most)).find(fits).unwrap_or(0.0);
        let mut nodes = straight(end, at(length), 0.0, self.pace);
        for node in &mut nodes {
            let out = node.eye.distance(end);
            node.leeway = (0.3 * (out - 0.3)).clamp(0.0, 0.2);
            if out <= BAND_REACH + 1e-6 {
                node.look = Look::Along(facing);
            }
        }
        nodes
    }

    /// On foot if possible, then straight through the air, then out and round. If there is no way
    /// at all it goes straight, and the plan lists what it hits.
    fn hop(&self, from: DVec3, to: DVec3, leaving: DVec2, backing: DVec2) -> Vec<Node> {
        let route =
            (from.distance(to) > BAND_REACH).then(|| self.router.route(from, &[to])).flatten().map(|found| found.1);
        let is_carried = |eye: DVec3, under: &Waypoint| (0.9..2.1).contains(&(eye.z - under.at.z));
        let is_on_foot =
            route.as_ref().is_some_and(|route| is_carried(from, &route[0]) && is_carried(to, &route[route.len() - 1]));
        let is_direct = !is_on_foot && self.solids.is_clear(from, to, if route.is_some() { 0.25 } else { 0.0 });
        if let Some(route) = route.filter(|_| !is_direct) {
            return self.carried(from, &route, to);
        }
        let round = || {
            let ((mut nodes, up), (mut back, down)) = (self.leave(from, leaving)?, self.leave(to, backing)?);
            let (rise, joins) = self.orbit.flight(up, Bound::Up, self.pace, self.solids);
            let (fall, leaves) = self.orbit.flight(down, Bound::Down, self.pace, self.solids);
            back.reverse();
            nodes.extend(
                [rise, self.orbit.arc(joins, Degrees((leaves.0 - joins.0).rem_euclid(360.0))), fall, back].concat(),
            );
            Some(nodes)
        };
        (!is_direct).then(round).flatten().unwrap_or_else(|| straight(from, to, 0.15, self.pace))
    }

    /// The walk to whichever goal is nearest, and that goal's number.
    pub fn walk(&self, from: DVec3, goals: &[DVec3]) -> Option<(usize, Vec<Node>)> {
        self.router.route(from, goals).map(|(goal, route)| (goal, self.carried(from, &route, goals[goal])))
    }

    /// The eye's path over a route: at a walker's height, rising or sinking to meet each end, and
    /// ducking under whatever is low.
    fn carried(&self, from: DVec3, route: &[Waypoint], to: DVec3) -> Vec<Node> {
        let ends = [(from, route[0]), (to, route[route.len() - 1])];
        let [first, last] = ends.map(|(eye, near)| Waypoint { at: eye.with_z(near.at.z), ..near });
        let mut floor = vec![Node::new(first.at, first.leeway, self.pace)];
        for point in route.iter().chain([&last]) {
            let Node { eye, leeway, .. } = floor[floor.len() - 1];
            if eye.distance(point.at) > 0.05 {
                let speed = self.pace * (1.0 - 0.45 * (point.at - eye).normalize().z.abs());
                floor.extend(straight(eye, point.at, leeway.min(point.leeway), speed).into_iter().skip(1));
            }
        }
        let heights = ends.map(|(eye, near)| eye.z - near.at.z);
        let usual = heights[0].midpoint(heights[1]).clamp(CARRIED[0], CARRIED[1]);
        let steps = (floor.len() - 1).max(1) as f64;
        for (step, node) in floor.iter_mut().enumerate() {
            let near = |height: f64, steps_off: f64| {
                (height - usual) * (1.0 - eased(steps_off / (4.0 + 4.0 * (height - usual).abs()).min(steps)))
            };
            let height = usual + near(heights[0], step as f64) + near(heights[1], steps - step as f64);
            node.eye.z += self.headroom(node.eye, height);
            // Far from both ends of a long walk there is nothing to linger over.
            let from_ends = (step as f64).min(steps - step as f64) * SPACING;
            node.speed *= 1.0 + 0.7 * eased((from_ends - 5.0) / 8.0);
            if from_ends > 2.5 && !self.built.is_empty() && !self.built.plan().contains(node.eye.truncate()) {
                node.look = Look::Towards(self.built.centre().with_z(node.eye.z));
            }
        }
        floor.truncate(steps as usize);
        floor[0].eye = from;
        floor.push(Node::new(to, last.leeway, self.pace));
        floor
    }

    /// The highest that an eye may be over a point of the floor, up to `wanted`.
    fn headroom(&self, floor: DVec3, wanted: f64) -> f64 {
        const LOWEST: f64 = 1.1;
        const SPARE: f64 = 0.25;
        let (low, high) = (floor + DVec3::Z * LOWEST, floor + DVec3::Z * (wanted + SPARE));
        let soffit = (wanted > LOWEST).then(|| self.solids.first(low, high, stops_camera)).flatten();
        soffit.map_or(wanted, |(_, share)| (LOWEST + share * (high.z - low.z) - SPARE).max(LOWEST))
    }

    /// The way from an eye to the open air: none if it is there already, else through the nearest
    /// outside door, else straight up or through any gap.
    fn leave(&self, eye: DVec3, heading: DVec2) -> Option<(Vec<Node>, Threshold)> {
        let gap = self.solids.ways_out(eye).into_iter().max_by(|a, b| a.dot(heading).total_cmp(&b.dot(heading)));
        let on_the_spot = || {
            let sky = eye.with_z(self.solids.bounds.max.z.max(eye.z) + 1.0);
            let outwards = gap.or_else(|| self.solids.is_clear(eye, sky, 0.0).then_some(heading))?;
            Some((Vec::new(), Threshold { eye, outwards }))
        };
        let through = |is_usual: bool| {
            let doors: Vec<Threshold> =
                self.entrances.iter().filter(|e| (e.merit >= 0.0) == is_usual).map(|e| e.threshold).collect();
            let (door, nodes) = self.walk(eye, &doors.iter().map(|door| door.eye).collect::<Vec<_>>())?;
            Some((nodes, doors[door]))
        };
        let in_the_open = self.solids.is_in_the_open(eye).then(on_the_spot).flatten();
        in_the_open.or_else(|| through(true)).or_else(|| through(false)).or_else(on_the_spot)
    }

    fn leave_anyhow(&self, eye: DVec3, outwards: DVec2) -> (Vec<Node>, Threshold) {
        self.leave(eye, outwards).unwrap_or((Vec::new(), Threshold { eye, outwards }))
    }

    /// Starts a course: down from the orbit and in to `eye`.
    fn dive(&self, course: &mut Course, eye: DVec3, backwards: DVec2) {
        let (nodes, threshold) = self.leave_anyhow(eye, backwards);
        self.land(course, threshold);
        course.fly(Phase::Dive, nodes.into_iter().rev());
    }

    /// Starts a course: down from the orbit to a threshold.
    pub fn land(&self, course: &mut Course, threshold: Threshold) {
        course.fly(Phase::Dive, self.orbit.flight(threshold, Bound::Down, self.pace, self.solids).0);
    }

    /// Ends a course: out, up and once round.
    pub fn fly_out(&self, course: &mut Course, heading: DVec2) {
        let (nodes, threshold) = self.leave_anyhow(course.end(), heading);
        let (rise, joins) = self.orbit.flight(threshold, Bound::Up, self.pace, self.solids);
        course.fly(Phase::FlyOut, nodes.into_iter().chain(rise));
        course.fly(Phase::Orbit, self.orbit.arc(joins, Degrees(360.0)));
    }
}

/// What a room is called or used for, in lower case.
pub fn description(room: &Element) -> String {
    let usage = room.room().map_or("", |room| &room.usage);
    let id = if room.linked.is_some() { "" } else { room.entity.as_str() };
    format!("{usage} {} {id}", room.name.as_deref().unwrap_or("")).to_lowercase()
}

fn entrances(building: &Building, solids: &Solids) -> Vec<Entrance> {
    const FRONT: [&str; 6] = ["front", "entr", "main", "hall", "foyer", "lobby"];
    let Some(ground) = building.ground_storey() else { return Vec::new() };
    let rooms: FxHashMap<&Id, &Element> =
        ground.elements.iter().filter(|e| e.kind == Kind::Room).map(|e| (&e.id, &**e)).collect();
    let entrance = |element: &Element| {
        let door =
            element.opening().filter(|door| door.external && door.height > 1.55 && element.kind != Kind::Window)?;
        let beside = |side: f64| Threshold {
            eye: (door.centre.truncate() + door.facing * side * (door.depth / 2.0 + 1.0))
                .extend(door.sill() + (door.height - 0.25).min(1.6)),
            outwards: door.facing * side,
        };
        let openness =
            |side: f64| (door.rooms[usize::from(side > 0.0)].is_none(), solids.ways_out(beside(side).eye).len());
        let threshold = beside(if openness(1.0) > openness(-1.0) { 1.0 } else { -1.0 });
        let inside: String =
            door.rooms.iter().flatten().filter_map(|id| rooms.get(id)).map(|room| description(room)).collect();
        let own = description(element);
        let hints = |words: &str| f64::from(u8::from(FRONT.iter().any(|word| words.contains(word))));
        let is_aside = door.style == Some(Style::Garage)
            || inside.contains("garage")
            || (door.sill() - ground.elevation).abs() > 1.0;
        let is_enclosed = solids.ways_out(threshold.eye).is_empty();
        let merit = 4.0 * hints(&own) + 2.0 * hints(&inside) + f64::from(u8::from(door.style != Some(Style::Sliding)));
        Some(Entrance {
            threshold,
            merit: if is_aside || is_enclosed { -1.0 } else { merit + door.width.min(2.0) / 4.0 },
        })
    };
    let mut entrances: Vec<Entrance> = building.elements().filter_map(|element| entrance(element)).collect();
    entrances.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    entrances
}
