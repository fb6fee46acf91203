//! Doors that open for the camera.

use modeller_geometry::{Aabb, DVec2, DVec3, Degrees, Rect, Segment, dvec2};
use modeller_model::{Element, Id, Kind, Part, Role, Style};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scene;

/// The part of a door that moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// The door's place in the chunk's elements.
    pub element: u32,
    /// Jamb to jamb.
    doorway: Segment,
    /// The heights of the threshold and the head.
    heights: [f64; 2],
    /// Where it is when wide open.
    open: Placement,
}

/// A turn about an upright axis, and then a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub pivot: DVec2,
    /// Anticlockwise.
    pub turn: Degrees,
    pub slide: DVec3,
}

impl Placement {
    pub fn apply(&self, point: DVec3) -> DVec3 {
        (self.pivot + self.turn.direction().rotate(point.truncate() - self.pivot)).extend(point.z) + self.slide
    }
}

impl Leaf {
    /// Metres beyond the leaf's own reach at which it is wide open, and at which it starts to move.
    const WIDE_OPEN: f64 = 0.4;
    const STIRS: f64 = 2.0;

    /// From 0, shut, to 1, wide open. It eases open as an eye on its own floor comes near.
    pub fn openness(&self, eye: DVec3) -> f64 {
        let [sill, head] = self.heights;
        let off_floor = (sill + 0.5 - eye.z).max(eye.z - head).max(0.0);
        let reach = self.doorway.length().min(1.1);
        let distance = self.doorway.distance(eye.truncate()) + 2.5 * off_floor - reach;
        let near = ((Self::STIRS - distance) / (Self::STIRS - Self::WIDE_OPEN)).clamp(0.0, 1.0);
        near * near * (3.0 - 2.0 * near)
    }

    pub fn placement(&self, openness: f64) -> Placement {
        Placement { turn: Degrees(self.open.turn.0 * openness), slide: self.open.slide * openness, ..self.open }
    }

    fn is_passed(&self, from: DVec3, to: DVec3) -> bool {
        let [before, after] = [from, to].map(|point| self.doorway.aside(point.truncate()));
        let through = from.lerp(to, before / (before - after));
        (before < 0.0) != (after < 0.0)
            && self.doorway.distance(through.truncate()) < 0.05
            && (self.heights[0]..self.heights[1] + 0.3).contains(&through.z)
    }
}

impl Scene {
    /// The doors that a route of eye positions goes through. A film opens these and no others.
    pub fn doors_passed(&self, route: &[DVec3]) -> FxHashSet<Id> {
        const CELL: f64 = 4.0;
        let cell = |point: DVec3| (point / CELL).floor().as_ivec3();
        let mut by_cell: FxHashMap<_, Vec<(&Leaf, &Id)>> = FxHashMap::default();
        for (chunk, leaf) in self.chunks.iter().flat_map(|chunk| chunk.leaves.iter().map(move |leaf| (chunk, leaf))) {
            let near = Aabb::of([leaf.doorway.from.extend(leaf.heights[0]), leaf.doorway.to.extend(leaf.heights[1])]);
            let [low, high] = [near.min - 1.0, near.max + 1.0].map(cell);
            for (x, y) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))) {
                for z in low.z..=high.z {
                    by_cell.entry([x, y, z]).or_default().push((leaf, &chunk.elements[leaf.element as usize].id));
                }
            }
        }
        let mut passed = FxHashSet::default();
        for leg in route.windows(2) {
            let steps = leg[0].distance(leg[1]).ceil().clamp(1.0, 1e4);
            let cells = (0..steps as u32).map(|step| cell(leg[0].lerp(leg[1], f64::from(step) / steps)).to_array());
            let near = cells.filter_map(|cell| by_cell.get(&cell)).flatten();
            passed.extend(near.filter(|(leaf, _)| leaf.is_passed(leg[0], leg[1])).map(|&(_, id)| id.clone()));
        }
        passed
    }
}

/// Adds a door's leaves, and says for each of its parts which leaf it moves with.
pub(super) fn hang(door: &Element, index: u32, leaves: &mut Vec<Leaf>) -> Vec<Option<u32>> {
    if door.kind != Kind::Door || door.bounds.is_empty() {
        return Vec::new();
    }
    let frame = Doorway::of(door);
    let numbers = frame.leaf_numbers(&door.parts);
    let mut hung = vec![None; numbers.len()];
    for number in [0, 1] {
        let own = |part: &usize| numbers[*part] == Some(number);
        let points: Vec<DVec2> =
            (0..numbers.len()).filter(own).flat_map(|part| frame.plan(&door.parts[part])).collect();
        if !points.is_empty() {
            (0..numbers.len()).filter(own).for_each(|part| hung[part] = Some(leaves.len() as u32));
            let open = frame.opened(&points, number, door.bounds.size().z);
            let heights = [door.bounds.min.z, door.bounds.max.z];
            leaves.push(Leaf { element: index, doorway: frame.span, heights, open });
        }
    }
    hung
}

/// A door's own frame: from the hinge jamb along the wall, and the way that it opens.
struct Doorway {
    span: Segment,
    facing: DVec2,
    style: Option<Style>,
}

impl Doorway {
    fn of(door: &Element) -> Self {
        if let Some(opening) = door.opening() {
            return Self { span: opening.span(), facing: opening.facing, style: opening.style };
        }
        let (middle, size) = (door.bounds.plan().centre(), door.bounds.plan().size());
        let half = if size.x > size.y { dvec2(size.x, 0.0) } else { dvec2(0.0, size.y) } / 2.0;
        Self { span: Segment::new(middle - half, middle + half), facing: half.normalize_or_zero().perp(), style: None }
    }

    fn plan(&self, part: &Part) -> impl Iterator<Item = DVec2> {
        let (along, start) = (self.span.direction(), self.span.from - part.solid.offset().truncate());
        let shape = part.solid.shape();
        let points: Vec<DVec2> = match shape.prisms() {
            [] => shape.mesh().positions.iter().map(|point| point.truncate()).collect(),
            prisms => prisms.iter().flat_map(|prism| prism.ring.iter().copied()).collect(),
        };
        points.into_iter().map(move |point| dvec2((point - start).dot(along), (point - start).dot(self.facing)))
    }

    /// Where no part says that it is a leaf, all but the surround moves: the camera must get through.
    fn leaf_numbers(&self, parts: &[Part]) -> Vec<Option<u8>> {
        let stated = |part: &Part| if let Role::Leaf(number) = part.role { Some(number.min(1)) } else { None };
        if parts.iter().any(|part| stated(part).is_some()) {
            return parts.iter().map(stated).collect();
        }
        let width = self.span.length();
        let is_surround = |part: &Part| {
            let reach = Rect::of(self.plan(part));
            let face: f64 =
                part.solid.triangles().map(|[a, b, c]| (b - a).cross(c - a).truncate().dot(self.facing).abs()).sum();
            let is_hollow = face / 4.0 < 0.4 * width * part.solid.bounds().size().z;
            is_hollow && (reach.min.x < 0.01 || reach.max.x > width - 0.01)
        };
        parts.iter().map(|part| (!is_surround(part)).then_some(0)).collect()
    }

    fn opened(&self, points: &[DVec2], number: u8, height: f64) -> Placement {
        let reach = Rect::of(points.iter().copied());
        let (jamb, outwards) = if number == 0 { (reach.min.x, -1.0) } else { (reach.max.x, 1.0) };
        let along = self.span.direction();
        let slide = |slide| Placement { slide, ..Placement::default() };
        match self.style {
            Some(Style::Sliding) => slide((along * outwards * reach.size().x * 0.95).extend(0.0)),
            Some(Style::Garage) => slide(DVec3::Z * height * 0.95),
            _ => {
                let heel = points.iter().filter(|point| (point.x - jamb).abs() < 0.03);
                let face = heel.map(|point| point.y).fold(f64::NEG_INFINITY, f64::max);
                let turn = Degrees(-90.0 * outwards * along.perp_dot(self.facing).signum());
                Placement { pivot: self.span.from + along * jamb + self.facing * face, turn, slide: DVec3::ZERO }
            }
        }
    }
}
