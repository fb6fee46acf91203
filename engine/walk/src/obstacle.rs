//! What an element is to someone on a level: floor, doorway or obstacle.

use std::ops::Range;

use modeller_geometry::{
    DVec2, Rect, Region, Segment, Solid, clip_ring, convex_hull, ring_edges, signed_area, triangle_normal,
};
use modeller_model::{Element, Kind, Role};

use crate::ring::Ring;

/// Metres. Floors that differ by less are one level.
pub const STEP: f64 = 0.45;

/// Metres above the floor at which a wall that is a mesh is cut: under a sill and over a threshold.
const KNEE: f64 = 0.6;

/// Metres above the floor within which a camera flies.
const EYE: Range<f64> = 1.35..1.9;

/// Metres above the floor. A camera ducks under a door head that is higher than the first, and
/// where it must, under anything higher than the second.
const LINTEL: f64 = 1.79;
const STOOPED: f64 = 1.5;

/// Metres below and above a level beyond which nothing matters to it.
pub const REACH: Range<f64> = -STEP..EYE.end;

/// Who is walking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// A person, who minds the fabric of the building but can move furniture.
    Person,
    /// A camera that keeps well away from everything, open door leaves included.
    Stroll,
    /// A camera with no better way: it fits where a person does, flies over low furniture and ducks under ducts.
    Squeeze,
}

impl Gait {
    /// Metres kept from obstacles. A gap of less than twice this is closed.
    pub fn clearance(self) -> f64 {
        match self {
            Self::Person | Self::Squeeze => 0.15,
            Self::Stroll => 0.28,
        }
    }

    /// The heights above the floor at which a kind of thing is in the way.
    fn blocked_by(self, kind: Kind) -> Option<Range<f64>> {
        let is_fabric =
            is_wall(kind) || matches!(kind, Kind::Column | Kind::Member | Kind::Stair | Kind::Ramp | Kind::Slab);
        match (self, kind) {
            (_, Kind::Room | Kind::Door | Kind::Opening | Kind::Railing | Kind::Marker | Kind::Paving) => None,
            (Self::Person, _) => is_fabric.then_some(STEP + 0.05..1.6),
            (Self::Stroll, _) if is_wall(kind) => Some(STEP + 0.05..LINTEL),
            (Self::Stroll, _) => Some(if is_fabric { STEP + 0.05 } else { 0.3 }..EYE.end),
            (Self::Squeeze, _) => Some(if is_fabric { STEP + 0.05 } else { EYE.start }..STOOPED),
        }
    }

    /// Whether the element could be floor, doorway, room or obstacle on the level at `z`.
    pub fn minds(self, element: &Element, z: f64) -> bool {
        let spans =
            |heights: Range<f64>| element.bounds.min.z < z + heights.end && element.bounds.max.z > z + heights.start;
        match element.kind {
            Kind::Room | Kind::Door | Kind::Opening => (element.bounds.min.z - z).abs() <= STEP,
            kind => (is_floor(kind) && spans(-STEP..STEP)) || self.blocked_by(kind).is_some_and(spans),
        }
    }

    /// The plan of whatever part of an element is in the way on the level at `z`.
    pub fn obstacles(self, element: &Element, z: f64) -> Vec<Ring> {
        let Some(heights) = self.blocked_by(element.kind) else { return Vec::new() };
        let heights = z + heights.start..z + heights.end;
        // All that a stair has above the floor that it arrives at is its railing, which may be in the same mesh.
        if element
            .stair()
            .and_then(|stair| stair.walk.last())
            .is_some_and(|head| (head.z - z).abs() <= STEP && element.bounds.max.z < z + 1.4)
        {
            return Vec::new();
        }
        if let Some(window) = element.opening() {
            // Any other has a wall under it.
            let is_low = window.sill() < z + KNEE + 0.05 && element.bounds.max.z > heights.start;
            return is_low.then(|| window.span().thickened(window.depth.max(0.02)).into()).into_iter().collect();
        }
        let cuts: &[f64] = if self == Self::Person { &[z + KNEE] } else { &[z + KNEE, heights.end - 0.01] };
        let mut rings = Vec::new();
        for solid in element.parts.iter().filter(|part| part.role != Role::Railing).map(|part| &part.solid) {
            let bounds = solid.bounds();
            if bounds.max.z <= heights.start || bounds.min.z >= heights.end {
                continue;
            }
            match solid.is_mesh() {
                true => rings.extend(mesh_between(solid, element.kind, &heights, cuts)),
                false => rings.extend(prisms_between(solid, &heights)),
            }
        }
        if element.linked.is_some() {
            return rings;
        }
        // Outlines that overlap are slow to unite, and these are known to unite into simple ones.
        match element.wall() {
            Some(wall) => piers(rings, wall.line),
            None if matches!(element.kind, Kind::Furniture | Kind::Planting) => hull(&rings).into_iter().collect(),
            None => rings,
        }
    }
}

fn hull(rings: &[Ring]) -> Option<Ring> {
    Some(Ring::from(convex_hull(rings.iter().flatten().copied()))).filter(|hull| hull.len() > 2)
}

/// The pieces of a straight wall, as one outline for each stretch between gaps.
fn piers(pieces: Vec<Ring>, line: Segment) -> Vec<Ring> {
    if pieces.len() < 2 {
        return pieces;
    }
    let direction = line.direction();
    let reach = |ring: &Ring, way: f64| ring.iter().map(|point| way * point.dot(direction)).fold(f64::MIN, f64::max);
    let mut pieces: Vec<(f64, Ring)> = pieces.into_iter().map(|ring| (-reach(&ring, -1.0), ring)).collect();
    pieces.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut piers, mut pier, mut end) = (Vec::new(), Vec::new(), f64::MIN);
    for (start, ring) in pieces {
        if start > end + 0.01 {
            piers.extend(hull(&std::mem::take(&mut pier)));
        }
        end = end.max(reach(&ring, 1.0));
        pier.push(ring);
    }
    piers.extend(hull(&pier));
    piers
}

pub fn is_wall(kind: Kind) -> bool {
    matches!(kind, Kind::Wall | Kind::CurtainWall | Kind::Window)
}

fn is_floor(kind: Kind) -> bool {
    matches!(kind, Kind::Slab | Kind::Roof | Kind::Stair | Kind::Ramp)
}

fn prisms_between<'a>(solid: &'a Solid, heights: &'a Range<f64>) -> impl Iterator<Item = Ring> + 'a {
    solid.prisms().filter_map(|prism| {
        if prism.top.is_level() && prism.bottom.is_level() {
            return (prism.top.z > heights.start && prism.bottom.z < heights.end).then_some(prism.ring);
        }
        let high_enough = clip_ring(&prism.ring, |point| prism.top.at(point) - heights.start);
        let ring = clip_ring(&high_enough, |point| heights.end - prism.bottom.at(point));
        (ring.len() > 2).then(|| ring.into())
    })
}

/// A compact thing blocks its whole outline. A wall or anything sprawling may have ways through, so it is cut.
fn mesh_between(solid: &Solid, kind: Kind, heights: &Range<f64>, cuts: &[f64]) -> Vec<Ring> {
    let plan = solid.bounds().plan();
    let size = plan.size();
    let is_stair = matches!(kind, Kind::Stair | Kind::Ramp);
    let may_have_gaps = matches!(kind, Kind::Wall | Kind::CurtainWall | Kind::Roof) && size.max_element() > 0.6;
    if !may_have_gaps && !is_stair && size.max_element() < 1.0 {
        return vec![plan.corners().into()];
    }
    if !is_stair && (may_have_gaps || size.max_element() > 4.0) {
        let slices: Vec<Region> = cuts.iter().map(|&z| solid.slice(z)).collect();
        let rings: Vec<Ring> = slices.iter().flat_map(Region::rings).map(Ring::from).collect();
        if !rings.is_empty() || (may_have_gaps && solid.is_closed()) {
            return rings;
        }
        return outline_between(solid, heights).filter(|ring| is_thin(ring)).into_iter().collect();
    }
    outline_between(solid, heights).into_iter().collect()
}

fn is_thin(ring: &[DVec2]) -> bool {
    signed_area(ring) < 0.5 * ring_edges(ring).map(Segment::length).sum::<f64>()
}

/// The convex outline of what lies between two heights.
fn outline_between(solid: &Solid, heights: &Range<f64>) -> Option<Ring> {
    let mesh = solid.shape().mesh();
    let (low, high) = (heights.start - solid.offset().z, heights.end - solid.offset().z);
    let mut points: Vec<DVec2> =
        mesh.positions.iter().filter(|p| (low..=high).contains(&p.z)).map(|p| p.truncate()).collect();
    for (from, to) in mesh.iter().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
        for z in [low, high].into_iter().filter(|&z| from.z < z && z < to.z) {
            points.push(from.lerp(to, (z - from.z) / (to.z - from.z)).truncate());
        }
    }
    let hull = convex_hull(points);
    (hull.len() > 1).then(|| hull.into_iter().map(|point| point + solid.offset().truncate()).collect())
}

/// The plan of an element's surfaces that can be stood on within a step of `z`.
pub fn treads(element: &Element, z: f64) -> Vec<Ring> {
    let is_near = |height: f64| (height - z).abs() <= STEP;
    let mut rings = Vec::new();
    for part in element.parts.iter().filter(|part| is_floor(element.kind) && part.role == Role::Body) {
        if part.solid.is_mesh() {
            let is_tread =
                |corners: &[_; 3]| triangle_normal(*corners).z > 0.98 && corners.iter().all(|p| is_near(p.z));
            let top = Region::from_rings(part.solid.triangles().filter(is_tread).map(|c| c.map(|p| p.truncate())));
            rings.extend(top.rings().map(Ring::from));
        } else {
            rings.extend(part.solid.prisms().filter(|p| p.top.is_level() && is_near(p.top.z)).map(|prism| prism.ring));
        }
    }
    rings
}

/// A door or opening that a person fits through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    /// Jamb to jamb.
    pub span: Segment,
    pub depth: f64,
}

impl Doorway {
    pub fn of(element: &Element) -> Option<Self> {
        let is_doorway = matches!(element.kind, Kind::Door | Kind::Opening) && element.bounds.size().z > 1.4;
        is_doorway.then(|| match element.opening() {
            Some(opening) => Self { span: opening.span(), depth: opening.depth },
            None => Self::filling(element.bounds.plan()),
        })
    }

    fn filling(plan: Rect) -> Self {
        let size = plan.size();
        let half = if size.x > size.y { DVec2::X } else { DVec2::Y } * size / 2.0;
        Self { span: Segment::new(plan.centre() - half, plan.centre() + half), depth: size.min_element() }
    }

    /// Straight through its middle.
    pub fn crossing(self) -> Segment {
        let half = self.span.direction().perp() * (self.depth / 2.0 + 0.05);
        Segment::new(self.span.middle() - half, self.span.middle() + half)
    }

    /// The strip that a walker's centre may follow from one side to the other.
    pub fn passage(self, clearance: f64) -> Ring {
        let half = self.span.direction() * (self.span.length() / 2.0 - clearance).max(0.02);
        let middle = self.span.middle();
        Segment::new(middle - half, middle + half).thickened(self.depth + 2.0 * clearance + 0.1).into()
    }
}
