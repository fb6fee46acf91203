//! The orbit, and the flights between it and the building.

use modeller_geometry::{Aabb, DVec2, DVec3, Degrees, dvec2};
use modeller_model::{Element, Kind, Part};

use crate::course::{Look, Node, SPACING, straight};
use crate::smooth::eased;
use crate::solids::Solids;

/// Metres a second. A tall building's orbit takes longer rather than going faster.
const TOP_SPEED: f64 = 30.0;

/// Seconds for one orbit.
const LAP: f64 = 15.0;

/// Metres kept from everything, where possible.
const MARGIN: f64 = 0.3;

/// A level circle from which the whole building is in view.
pub struct Orbit {
    /// What the camera looks at.
    centre: DVec3,
    radius: f64,
    height: f64,
    speed: f64,
}

/// A place in the open from which to take off.
#[derive(Clone, Copy)]
pub struct Threshold {
    pub eye: DVec3,
    /// The way that leads away from the building.
    pub outwards: DVec2,
}

/// Whether a flight leaves the orbit or joins it.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Down,
    Up,
}

impl Orbit {
    pub fn new(bounds: Aabb, fov: Degrees, solids: &Solids) -> Self {
        let bounds = if bounds.is_empty() { Aabb::of([DVec3::ZERO]) } else { bounds }.grown(0.5);
        let (across, up) = (bounds.plan().size().length() / 2.0, bounds.size().z / 2.0);
        let at = |(tilt, farther): (f64, f64)| {
            let [level, rise] = Degrees(tilt).direction().to_array();
            let half = Degrees(fov.0 / 2.0).tan();
            // How far up or down the picture the rims of the cylinder round the building lie, at least and at most.
            let rims = |distance: f64| {
                let rims = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(near, top): (f64, f64)| {
                    let ahead = distance - near * across * level - top * up * rise;
                    Degrees::of(dvec2(ahead, top * up * level - near * across * rise)).0
                });
                [f64::min, f64::max].map(|end| rims.into_iter().fold(0.0, end))
            };
            let nearest = (across * libm::hypot(level, 0.7 / half)).max((across + 4.0) / level);
            let distances = std::iter::successors(Some(nearest), |distance| Some(distance * 1.03)).take(400);
            let fits = |distance: &f64| rims(*distance)[1] - rims(*distance)[0] < 0.8 * fov.0;
            let distance = farther * distances.clone().find(fits).or(distances.last()).unwrap_or(nearest);
            let (radius, height) = (distance * level, bounds.centre().z + distance * rise);
            let dip = Degrees(tilt - rims(distance).iter().sum::<f64>() / 2.0);
            let speed = (std::f64::consts::TAU * radius / LAP).min(TOP_SPEED.max(radius / 10.0));
            Self { centre: bounds.centre().with_z(height - radius * dip.tan()), radius, height, speed }
        };
        // A tree that it only just missed would fill the picture.
        let is_clear = |orbit: &Self| {
            let lap = orbit.arc(Degrees(0.0), Degrees(360.0));
            let is_open =
                |node: &Node| solids.is_clear(node.eye, node.eye.move_towards(orbit.centre, 3.5) - DVec3::Z, 0.5);
            hits(solids, &lap, 0.0) == 0 && lap.iter().step_by(4).all(is_open)
        };
        let choices = [(16.0, 1.0), (20.0, 1.15), (24.0, 1.3), (36.0, 1.2), (48.0, 1.1)];
        choices.into_iter().map(at).find(is_clear).unwrap_or_else(|| at((60.0, 1.0)))
    }

    fn point(&self, angle: Degrees) -> DVec3 {
        (self.centre.truncate() + angle.direction() * self.radius).extend(self.height)
    }

    /// Anticlockwise.
    pub fn arc(&self, from: Degrees, sweep: Degrees) -> Vec<Node> {
        let steps = sweep.0.ceil().max(1.0);
        let node =
            |step: usize| Node::new(self.point(Degrees(from.0 + sweep.0 * step as f64 / steps)), 0.0, self.speed);
        (0..=steps as usize).map(|step| node(step).looking(Look::At(self.centre))).collect()
    }

    /// The flight between a threshold and the orbit, in the order flown, and where on the orbit it
    /// joins. It is the first of several curves that is clear, or else the one that hits least.
    pub fn flight(&self, threshold: Threshold, bound: Bound, pace: f64, solids: &Solids) -> (Vec<Node>, Degrees) {
        let shapes =
            [0.0, 0.5, 4.0].into_iter().flat_map(|climb| [0.0, 35.0, -35.0, 75.0, -75.0].map(|veer| (climb, veer)));
        let mut best: Option<(usize, Vec<Node>, Degrees)> = None;
        for (climb, veer) in shapes.chain([(f64::INFINITY, 0.0)]) {
            let (eyes, angle) = self.curve(threshold, bound, climb, Degrees(veer), solids.bounds.max.z);
            let nodes = self.directed(&eyes, threshold, bound, pace);
            let is_behind_a_tree = |eye: &&DVec3| {
                let is_planting = |element: &Element, _: &Part| element.kind == Kind::Planting;
                let aside = (self.centre - **eye).cross(DVec3::Z) * 0.15;
                [-1.0, 0.0, 1.0]
                    .iter()
                    .any(|side| solids.first(**eye, eye.midpoint(self.centre + aside * *side), is_planting).is_some())
            };
            let hidden = eyes.iter().rev().step_by(8).take(3).filter(is_behind_a_tree).count();
            let faults = 100 * hits(solids, &nodes, 0.0) + hits(solids, &nodes, MARGIN) + hidden;
            if best.as_ref().is_none_or(|best| faults < best.0) {
                best = Some((faults, nodes, angle));
            }
            if faults == 0 {
                break;
            }
        }
        let (_, mut nodes, angle) = best.expect("there are curves to try");
        if bound == Bound::Down {
            nodes.reverse();
        }
        (nodes, angle)
    }

    /// From the threshold out to the orbit, which it meets at a tangent. An infinite `climb` rises
    /// straight up past `roof` first.
    fn curve(&self, threshold: Threshold, bound: Bound, climb: f64, veer: Degrees, roof: f64) -> (Vec<DVec3>, Degrees) {
        let side = if bound == Bound::Up { 1.0 } else { -1.0 };
        let outwards = veer.direction().rotate(threshold.outwards);
        let mut eyes = vec![threshold.eye];
        if climb.is_infinite() {
            let above = threshold.eye.with_z(threshold.eye.z.max(roof) + 1.0);
            eyes = straight(threshold.eye, above, 0.0, 0.0).iter().map(|node| node.eye).collect();
        }
        let start = eyes[eyes.len() - 1];
        let heading = outwards.extend(climb.min(8.0)).normalize();
        let angle = Degrees(Degrees::of((start - self.centre).truncate() + outwards * self.radius).0 + 50.0 * side);
        let end = self.point(angle);
        let reach = start.distance(end);
        let poles = [
            start,
            start + heading * 0.45 * reach,
            end - (angle.direction().perp() * side * 0.35 * reach).extend(0.0),
            end,
        ];
        let mut share = 0.0;
        while share < 1.0 {
            let (eye, velocity) = bezier(poles, share);
            let step = (SPACING + 0.015 * eye.distance(start)) / velocity.length().max(0.2 * reach);
            share = if share + 1.5 * step >= 1.0 { 1.0 } else { share + step };
            eyes.push(bezier(poles, share).0);
        }
        (eyes, angle)
    }

    /// Gives a curve from the threshold its speeds, and a gaze that slides from the way in to the whole building.
    fn directed(&self, eyes: &[DVec3], threshold: Threshold, bound: Bound, pace: f64) -> Vec<Node> {
        let whole = threshold.eye.distance(eyes[eyes.len() - 1]);
        let way_in = threshold.eye - threshold.outwards.extend(0.0) * 4.0;
        // Going out, the camera needs room in which to turn and look back.
        let turning = (if bound == Bound::Up { 7.0f64 } else { 2.5 }).min(0.7 * whole);
        let node = |&eye: &DVec3| {
            let out = eye.distance(threshold.eye);
            let target = way_in.lerp(self.centre, eased(out / whole));
            let is_aimed = out > turning && (target - eye).truncate().length() > 3.0;
            let speed = (pace + 0.35 * out).min(self.speed.max(pace));
            Node::new(eye, (MARGIN * (1.0 - out / 2.0)).max(0.0), speed).looking(if is_aimed {
                Look::At(target)
            } else {
                Look::Towards(target)
            })
        };
        eyes.iter().map(node).collect()
    }
}

/// The point and the velocity.
fn bezier([a, b, c, d]: [DVec3; 4], share: f64) -> (DVec3, DVec3) {
    let [a, b, c] = [a.lerp(b, share), b.lerp(c, share), c.lerp(d, share)];
    let [a, b] = [a.lerp(b, share), b.lerp(c, share)];
    (a.lerp(b, share), (b - a) * 3.0)
}

fn hits(solids: &Solids, nodes: &[Node], margin: f64) -> usize {
    nodes.windows(2).filter(|pair| !solids.is_clear(pair[0].eye, pair[1].eye, margin)).count()
}
