//! Railings, and the edges that need them.

use modeller_geometry::{DVec3, Prism, Region, Segment, Slope};

use crate::carve::{Ring, bounds_of, carve, gaps, plan_of};
use crate::layout::{Layout, shadow};
use crate::outline::{shifted, stretch};

/// Metres from the floor or the nosings to the top of the handrail.
pub const HEIGHT: f64 = 0.95;
const HANDRAIL: f64 = 0.04;
const BALUSTER: f64 = 0.016;
/// The most between balusters' centres.
const SPACING: f64 = 0.135;
/// In one straight length. A longer one spaces them out.
const MOST_BALUSTERS: usize = 1000;
/// From the edge that it guards to a railing's centre line.
pub const SET_BACK: f64 = 0.03;

/// A straight length of railing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rail {
    /// On the floor, or on the line of the nosings.
    pub ends: [DVec3; 2],
    /// The treads that it stands on; 0 on a floor or a ramp.
    pub treads: usize,
}

impl Rail {
    pub fn level(line: Segment, z: f64) -> Self {
        Self { ends: [line.from.extend(z), line.to.extend(z)], treads: 0 }
    }

    pub fn line(self) -> Segment {
        Segment::new(self.ends[0].truncate(), self.ends[1].truncate())
    }
}

/// Handrails on balusters.
pub fn railing(rails: impl IntoIterator<Item = Rail>) -> Vec<Prism> {
    let (mut handrails, mut balusters): (Vec<Prism>, Vec<Prism>) = Default::default();
    for rail in rails.into_iter().filter(|rail| rail.line().length() > HANDRAIL) {
        let (line, length, rise) = (rail.line(), rail.line().length(), rail.ends[1].z - rail.ends[0].z);
        let foot = Slope::through(rail.ends[0], line.direction() * rise / length);
        let underside = foot.raised(HEIGHT - HANDRAIL);
        let reach = stretch(line, [-HANDRAIL / 2.0, length + HANDRAIL / 2.0]);
        let handrail = Prism::new(
            &if rail.treads == 0 { reach } else { line }.thickened(HANDRAIL),
            underside,
            foot.raised(HEIGHT),
        );
        let handrail = carve(handrail.into_iter().collect(), handrails.iter().rev().take(64).chain(handrails.first()));
        handrails.extend(handrail);
        let bays = rail.treads.max(1);
        let each = ((length / bays as f64 / SPACING).ceil() as usize).min(MOST_BALUSTERS);
        for i in 0..bays * each {
            let along = length * (i as f64 + 0.5) / (bays * each) as f64;
            let tread = Slope::level(rail.ends[0].z + rise * (i / each) as f64 / bays as f64);
            let ring = stretch(line, [along - BALUSTER / 2.0, along + BALUSTER / 2.0]).thickened(BALUSTER);
            balusters.extend(Prism::new(&ring, if rail.treads == 0 { foot } else { tread }, underside));
        }
    }
    [handrails, balusters].concat()
}

/// What surrounds an outline at one height.
pub struct Surroundings<'a> {
    pub outline: &'a Region,
    pub layout: &'a Layout,
    /// Above the layout's floor.
    pub z: f64,
    /// What can be stood on at this height.
    pub floors: Vec<&'a Prism>,
    /// Where stairs and ramps arrive and leave.
    pub gates: Vec<&'a Ring>,
}

impl Surroundings<'_> {
    /// The lines for railings round a floor whose outline this is: where there is floor inside the
    /// edge, none outside it, and no wall or gate.
    pub fn round_floor(&self) -> Vec<Segment> {
        self.outline.edges().flat_map(|edge| self.guarded(edge, -SET_BACK)).collect()
    }

    pub fn round_hole(&self) -> Vec<Segment> {
        self.outline.edges().flat_map(|edge| self.guarded(edge.reversed(), SET_BACK)).collect()
    }

    /// `edge` has the floor on its left, and the railing runs `beyond` each of its ends.
    fn guarded(&self, edge: Segment, beyond: f64) -> Vec<Segment> {
        const CLEAR: f64 = 0.03;
        let whole = [-beyond, edge.length() + beyond];
        let band = |offset: f64, width: f64| {
            shifted(stretch(edge, [whole[0] - CLEAR, whole[1] + CLEAR]), offset).thickened(width)
        };
        let floors = |band: [_; 4]| {
            let reach = bounds_of(&band);
            let near = self.floors.iter().filter(move |floor| plan_of(floor).meets(reach));
            near.filter_map(move |floor| shadow([&floor.ring[..]], edge, &band))
        };
        let unfloored = gaps(whole, floors(band(SET_BACK, 0.01)), 0.01);
        let level = floors(shifted(edge, -SET_BACK).thickened(0.01)).filter(|[from, to]| to - from > 0.01);
        let wide = band(0.0, 0.24);
        let walls =
            self.layout.runs_near(bounds_of(&wide)).filter(|(_, run)| run.reaches([self.z + 0.1, self.z + HEIGHT]));
        let walls = walls.filter_map(|(_, run)| run.across(edge, &wide)).map(|[from, to]| [from - CLEAR, to + CLEAR]);
        let gates = self.gates.iter().filter_map(|gate| shadow([&gate[..]], edge, &band(0.0, 0.02)));
        let free = gaps(whole, unfloored.into_iter().chain(level).chain(walls).chain(gates), 0.2);
        free.into_iter().map(|span| shifted(stretch(edge, span), SET_BACK)).collect()
    }
}
