//! A stair's steps, drawn from the origin with the first flight climbing +Y and any turn to the left.

use modeller_geometry::{DVec2, DVec3, Degrees, Prism, Rect, Segment, Slope, dvec2};
use modeller_language::StairForm;

use crate::carve::{Ring, carve};
use crate::outline::{shifted, stretch};
use crate::profile::circle;
use crate::railing::{self, Rail, SET_BACK};

/// Metres, plumb, from the back of the treads to the soffit.
const WAIST: f64 = 0.14;
/// Between the two flights of a U.
const WELL: f64 = 0.1;
const NEWEL_RADIUS: f64 = 0.06;
const SPIRAL_TREAD: f64 = 0.06;
/// Under a spiral's own top landing.
const HEADROOM: f64 = 2.05;

#[derive(Clone, Copy)]
pub struct Dimensions {
    pub risers: usize,
    pub riser: f64,
    pub going: f64,
    pub width: f64,
}

/// Whether the same stair starts again where it arrives.
#[derive(Clone, Copy, PartialEq)]
pub enum Stacking {
    Alone,
    Lowest,
    /// It stands on the one below.
    Upper,
}

#[derive(Default)]
pub struct Steps {
    /// Each tread and landing, from the lowest up. The undersides may run on below the floor.
    pub treads: Vec<Prism>,
    /// From the floor, though an upper stair's own starts higher.
    newel: Option<Prism>,
    newel_foot: f64,
    pub walk: Vec<DVec3>,
    /// Each with the way to where a wall would make it needless.
    pub rails: Vec<(Rail, DVec2)>,
    /// The well that it needs.
    pub plan: Vec<Ring>,
    /// The first riser.
    pub entry: Option<Segment>,
    /// The edges by which it may be left at the top, the straightest way first.
    pub exits: Vec<Segment>,
    pub going: f64,
}

impl Steps {
    pub fn new(form: StairForm, size: Dimensions, stacking: Stacking) -> Self {
        let mut steps = Self { going: size.going, ..Self::default() };
        let (width, lower) = (size.width, size.risers / 2);
        match form {
            StairForm::Spiral => steps.spiral(size, stacking),
            StairForm::L | StairForm::U if lower > 0 => {
                let turn = steps.flight(size, DVec2::ZERO, DVec2::Y, [0, lower]);
                let (corner, middle) = (turn + dvec2(width / 2.0, 0.0), turn + dvec2(0.0, width / 2.0));
                let reach = if form == StairForm::L { width } else { 2.0 * width + WELL };
                let landing = Rect::of([corner, corner + dvec2(-reach, width)]);
                steps.landing(size, landing, lower, if form == StairForm::L { 2 } else { 3 });
                steps.walk.push(middle.extend(lower as f64 * size.riser));
                if form == StairForm::L {
                    steps.flight(size, middle - dvec2(width / 2.0, 0.0), DVec2::NEG_X, [lower, size.risers]);
                } else {
                    let over = dvec2(-width - WELL, 0.0);
                    steps.walk.push((middle + over).extend(lower as f64 * size.riser));
                    steps.flight(size, turn + over, DVec2::NEG_Y, [lower, size.risers]);
                    steps.plan.push(
                        Rect::of([dvec2(-width / 2.0, 0.0), turn + dvec2(-width / 2.0 - WELL, 0.0)]).corners().into(),
                    );
                }
            }
            _ => drop(steps.flight(size, DVec2::ZERO, DVec2::Y, [0, size.risers])),
        }
        steps
    }

    /// Climbs from one count of risers to another, and returns the middle of its last riser.
    fn flight(&mut self, size: Dimensions, start: DVec2, direction: DVec2, [from, to]: [usize; 2]) -> DVec2 {
        let (treads, height) = (to - from - 1, |risers: usize| risers as f64 * size.riser);
        let (end, side) = (start + direction * size.going * treads as f64, direction.perp());
        let line = Segment::new(start, end);
        let soffit = Slope::through(start.extend(height(from) - WAIST), direction * size.riser / size.going);
        for tread in 0..treads {
            let ring = stretch(line, [tread as f64, tread as f64 + 1.0].map(|n| n * size.going)).thickened(size.width);
            self.treads.extend(Prism::new(&ring, soffit, Slope::level(height(from + tread + 1))));
        }
        for sign in [-1.0, 1.0] {
            let edge = shifted(line, sign * (size.width / 2.0 - SET_BACK));
            self.rails.push((
                Rail { ends: [edge.from.extend(height(from + 1)), edge.to.extend(height(to))], treads },
                side * sign,
            ));
        }
        let riser = |middle: DVec2| Segment::new(middle - side * size.width / 2.0, middle + side * size.width / 2.0);
        self.entry.get_or_insert(riser(start));
        self.exits = vec![riser(end)];
        self.walk.extend([start.extend(height(from)), end.extend(height(to))]);
        self.plan.extend((treads > 0).then(|| line.thickened(size.width).to_vec()));
        end
    }

    /// It is railed on its first `sides`, anticlockwise from the right-hand one.
    fn landing(&mut self, size: Dimensions, rect: Rect, risers: usize, sides: usize) {
        let top = risers as f64 * size.riser;
        self.treads.extend(Prism::upright(&rect.corners(), top - size.riser - WAIST, top));
        let corners = rect.grown(-SET_BACK).corners();
        for side in 1..=sides {
            let edge = Segment::new(corners[side], corners[(side + 1) % 4]);
            self.rails.push((Rail::level(edge, top), -edge.direction().perp()));
        }
        self.plan.push(rect.corners().into());
    }

    /// Winders round a newel, turning by whole quarters to a square landing that fills one more.
    fn spiral(&mut self, size: Dimensions, stacking: Stacking) {
        let (treads, top, from_newel) = (size.risers - 1, size.risers as f64 * size.riser, size.width * 2.0 / 3.0);
        let natural = (treads as f64 * size.going / (NEWEL_RADIUS + from_newel)).to_degrees() / 90.0;
        let is_usable = |quarters: &usize| {
            let headroom = (3.0 * treads as f64 / *quarters as f64).floor() * size.riser + size.riser - SPIRAL_TREAD;
            *quarters <= 3 || (headroom >= HEADROOM && !(stacking != Stacking::Alone && quarters.is_multiple_of(4)))
        };
        let quarters = (1..=(natural.round() as usize).clamp(1, treads)).rev().find(is_usable).unwrap_or(1);
        let turn = 90.0 * quarters as f64 / treads as f64;
        // Where it cannot turn far enough, a thicker newel keeps the going.
        let newel = (size.going / turn.to_radians() - from_newel).max(NEWEL_RADIUS);
        let (radius, walking) = (newel + size.width, newel + from_newel);
        let ray = |tread: f64| Degrees(tread * turn).direction();
        self.going = turn.to_radians() * walking;
        self.newel = Prism::upright(&circle(DVec2::ZERO, newel), 0.0, top + railing::HEIGHT);
        self.newel_foot = if stacking == Stacking::Upper { railing::HEIGHT } else { 0.0 };
        self.walk.push((ray(0.0) * walking).extend(0.0));
        for tread in (0..treads).map(|tread| tread as f64) {
            let (ring, z) = ([DVec2::ZERO, ray(tread), ray(tread + 0.5), ray(tread + 1.0)], (tread + 1.0) * size.riser);
            self.treads.extend(Prism::upright(&ring.map(|point| point * radius), z - SPIRAL_TREAD, z));
            let ends = [0.0, 1.0].map(|end| (ray(tread + end) * (radius - SET_BACK)).extend(z + end * size.riser));
            self.rails.push((Rail { ends, treads: 1 }, DVec2::ZERO));
            self.walk.push((ray(tread + 1.0) * walking).extend(z + size.riser));
        }
        let last = Degrees(90.0 * quarters as f64).direction() * radius;
        let landing = [DVec2::ZERO, last, last + last.perp(), last.perp()];
        self.treads.extend(Prism::upright(&landing, top - SPIRAL_TREAD, top));
        self.walk.push((landing[2] * 0.55).extend(top));
        self.entry = Some(Segment::new(ray(0.0) * radius, DVec2::ZERO));
        self.exits = vec![Segment::new(landing[2], landing[3]), Segment::new(landing[1], landing[2])];
        self.plan.push(Rect::of([DVec2::ZERO]).grown(radius).corners().into());
    }

    /// The finish on the treads, and the carriage under them, standing on the floor.
    pub fn bodies(&self) -> [Vec<Prism>; 2] {
        const FINISH: f64 = 0.035;
        let (mut finish, mut carriage, floor) = (Vec::new(), Vec::new(), Slope::level(0.0));
        for Prism { ring, bottom, top } in &self.treads {
            crate::carve::between(ring, [top.raised(-FINISH), floor], [*top; 2], &mut finish);
            crate::carve::between(ring, [*bottom, floor], [top.raised(-FINISH); 2], &mut carriage);
        }
        let carriage = carve(carriage, &self.newel)
            .into_iter()
            .chain(self.newel.clone().map(|newel| Prism { bottom: Slope::level(self.newel_foot), ..newel }))
            .collect();
        [carve(finish, &self.newel), carriage]
    }
}
