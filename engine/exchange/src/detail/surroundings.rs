//! What lies on each side of a wall.

use modeller_geometry::{Aabb, DVec2, DVec3, Segment};
use modeller_model::{Element, Id, Kind, Wall};

use crate::index::BoxIndex;
use crate::read::Piece;

/// Metres from a wall's face to where its side is sampled.
const STEP_OUT: f64 = 0.25;

/// Metres. A side that is roofed for no further than this is still out of doors.
const DEEPEST_PORCH: f64 = 3.5;

pub struct Surroundings<'a> {
    rooms: Layer<'a>,
    walls: Layer<'a>,
    covers: Layer<'a>,
    bounds: Aabb,
}

struct Layer<'a> {
    elements: Vec<&'a Element>,
    index: BoxIndex,
}

impl<'a> Layer<'a> {
    fn of(pieces: &'a [Piece], kinds: &[Kind]) -> Self {
        let elements: Vec<&Element> = pieces.iter().map(|p| &p.element).filter(|e| kinds.contains(&e.kind)).collect();
        Self { index: BoxIndex::new(elements.iter().map(|element| element.bounds)), elements }
    }

    fn between(&self, from: DVec3, to: DVec3) -> impl Iterator<Item = &'a Element> {
        self.index.meeting(Aabb::of([from, to])).into_iter().map(|place| self.elements[place])
    }
}

/// The rooms behind a wall and before it, and whether just one side is out of doors.
pub struct Sides {
    pub rooms: [Option<Id>; 2],
    pub external: bool,
    /// Whether the side that is faced is the more open.
    pub faces_out: bool,
}

impl<'a> Surroundings<'a> {
    pub fn new(pieces: &'a [Piece]) -> Self {
        Self {
            rooms: Layer::of(pieces, &[Kind::Room]),
            walls: Layer::of(pieces, &[Kind::Wall, Kind::CurtainWall]),
            covers: Layer::of(pieces, &[Kind::Slab, Kind::Roof, Kind::Ceiling]),
            bounds: Aabb::around(pieces.iter().map(|piece| piece.element.bounds)),
        }
    }

    /// At `point` on the centre line of a wall.
    pub fn sides(&self, point: DVec3, facing: DVec2, thickness: f64) -> Sides {
        let [(behind, back), (before, front)] = [-facing, facing].map(|out| {
            let sample = point + (out * (thickness / 2.0 + STEP_OUT)).extend(0.0);
            let room = self.room_at(sample).or_else(|| self.room_at(sample + (out * STEP_OUT).extend(0.0)));
            let openness = if room.is_some() { 0 } else { self.openness(sample, out) };
            (room, openness)
        });
        Sides { rooms: [behind, before], external: back != front, faces_out: front > back }
    }

    /// A piece's wall, knowing whether it is external, and if so with indoors on the left of its line.
    pub fn placed_wall(&self, piece: &Piece) -> Option<Wall> {
        let wall = piece.element.wall()?;
        let middle = wall.line.middle().extend(piece.element.bounds.centre().z);
        let Sides { external, faces_out, .. } = self.sides(middle, wall.line.direction().perp(), wall.thickness);
        Some(Wall { line: if faces_out { wall.line.reversed() } else { wall.line }, external, ..wall.clone() })
    }

    /// The straight wall that `point` is in.
    pub fn wall_at(&self, point: DVec3) -> Option<&'a Element> {
        let holds = |wall: &Wall| wall.line.distance(point.truncate()) <= wall.thickness / 2.0 + 0.05;
        self.walls.between(point - 0.05, point + 0.05).find(|element| element.wall().is_some_and(holds))
    }

    /// Where spaces lie inside each other, the smallest.
    fn room_at(&self, point: DVec3) -> Option<Id> {
        let rooms = self.rooms.between(point, point).filter_map(|element| Some((element, &element.room()?.outline)));
        let holding = rooms.filter(|(_, outline)| outline.contains(point.truncate()));
        holding.min_by(|a, b| a.1.area().total_cmp(&b.1.area())).map(|(element, _)| element.id.clone())
    }

    /// 2 with a clear view out of the building, 1 with open sky above or just ahead, else 0.
    fn openness(&self, point: DVec3, out: DVec2) -> u8 {
        let ahead = |metres: f64| point + (out * metres).extend(0.0);
        if self.is_clear(point, ahead(self.bounds.size().length())) {
            return 2;
        }
        let is_under_sky = |point: DVec3| {
            let is_over = |corners: [DVec3; 3]| covers(corners.map(DVec3::truncate), point.truncate());
            !self.covers.between(point, point.with_z(self.bounds.max.z)).any(|element| element.triangles().any(is_over))
        };
        u8::from(
            is_under_sky(point) || self.is_clear(point, ahead(DEEPEST_PORCH)) && is_under_sky(ahead(DEEPEST_PORCH)),
        )
    }

    /// Whether no wall stands between two points.
    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        let view = Segment::new(from.truncate(), to.truncate());
        let blocks = |wall: &Wall| {
            let within = |(mine, theirs): (f64, f64)| [mine, theirs].iter().all(|share| (-0.01..=1.01).contains(share));
            view.crossing(wall.line).is_some_and(within) || view.distance(wall.line.middle()) < wall.thickness / 2.0
        };
        !self.walls.between(from, to).any(|element| element.wall().is_none_or(blocks))
    }
}

/// Whether a triangle of either winding holds a point.
pub fn covers([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    let turns = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
    turns.iter().sum::<f64>().abs() > 1e-9 && (turns.iter().all(|&t| t >= 0.0) || turns.iter().all(|&t| t <= 0.0))
}
