//! Each room's floor inside the wall faces.

use modeller_geometry::{DVec2, Polygon, Rect, Region, Segment, clip_ring, ring_edges, signed_area};
use modeller_language::{Compass, Lines, Position};
use rayon::prelude::*;

use super::{Extent, Layout, Misfit, Overlap, Run};
use crate::carve::{Ring, common, extent, left_of};
use crate::fence::Fence;
use crate::index::Index;
use crate::outline::{MEET, THICKEST_WALL, beside, chosen, edges_on, outward, shifted, stretch, tidy};

/// Metres. A line that bounds seed rooms is drawn this wide, which is just enough to survive rounding.
const HAIRLINE: f64 = 1e-5;

#[derive(Clone, Debug)]
pub struct Space {
    /// As declared, or for a seed room along the wall faces.
    pub boundary: Polygon,
    pub fence: Fence,
    pub net: Region,
    /// Tiles `net`.
    pub pieces: Vec<Ring>,
}

/// Where something stands with its back to a room's wall.
#[derive(Clone, Copy, Debug)]
pub struct Backing {
    /// The wall's face, with the room on its left.
    pub face: Segment,
    /// The room's edge, as positions run along it.
    edge: Segment,
}

impl Space {
    fn new(boundary: Polygon, net: Region) -> Option<Self> {
        (!net.is_empty()).then(|| Self {
            fence: Fence::new(boundary.edges()),
            boundary,
            pieces: net.convex_pieces(),
            net,
        })
    }

    pub fn backing(&self, side: Compass, at: &Position, lines: &Lines) -> Option<Backing> {
        let edge = chosen(&edges_on(&self.boundary, side, std::slice::from_ref(at)), Some((at, lines)))?;
        let same_way = |face: &Segment| face.direction().dot(edge.direction()) > 0.0;
        let faces: Vec<Segment> =
            self.net.edges().filter(|face| same_way(face) && beside(edge, *face, THICKEST_WALL).is_some()).collect();
        let main = chosen(&faces, Some((at, lines)))?;
        // A step where a thinner wall carries on is no end to the wall.
        let level = faces.iter().filter(|face| main.aside(face.from).abs() < 0.25);
        let span = extent(level.clone().flat_map(|face| [face.from, face.to]).map(|point| main.along(point)));
        let proud = level.map(|face| main.aside(face.from)).fold(0.0, f64::max);
        Some(Backing { face: shifted(stretch(main, span), proud), edge: at.oriented(edge) })
    }
}

impl Backing {
    /// Into the room.
    pub fn inward(self) -> DVec2 {
        -outward(self.face)
    }

    /// The point of the face behind the middle of a thing `width` wide. `None` if the position is a
    /// grid line that does not cross the wall.
    pub fn spot(self, at: &Position, width: f64, lines: &Lines) -> Option<DVec2> {
        if at.is_centre() {
            return Some(self.face.middle());
        }
        let along = at.along(self.edge, self.clear(), width, lines)?;
        Some(self.face.at(self.face.along(self.edge.at(along))))
    }

    /// The face's ends, in metres along the room's edge.
    pub fn clear(self) -> [f64; 2] {
        extent([self.face.from, self.face.to].map(|point| self.edge.along(point)))
    }

    /// Metres along the room's edge.
    pub fn along(self, point: DVec2) -> f64 {
        self.edge.along(point)
    }
}

pub fn find(layout: &mut Layout, sound: &[bool]) {
    let rooms = layout.sketch.rooms.par_iter().zip(sound).with_min_len(128);
    let outlined = rooms.map(|(room, &is_sound)| {
        let outline = room.outline().filter(|_| is_sound)?;
        Space::new(outline.clone(), net(layout, outline))
    });
    layout.spaces = outlined.collect();
    let is_filled = |&i: &usize| sound[i] && layout.sketch.rooms[i].outline().is_some() && layout.spaces[i].is_none();
    let filled: Vec<Misfit> = (0..sound.len()).filter(is_filled).map(Misfit::NoFloor).collect();
    layout.misfits.extend(filled);
    if layout.sketch.rooms.iter().any(|room| room.outline().is_none()) {
        sow(layout);
    }
}

fn net(layout: &Layout, outline: &Polygon) -> Region {
    let walls: Vec<&Run> =
        layout.runs_near(outline.bounds()).map(|near| near.1).filter(|run| run.is_on_floor()).collect();
    if let Some(ring) = inset(outline, &walls) {
        return Polygon::new(ring).into();
    }
    let walls = Region::from_rings(walls.iter().flat_map(|run| &run.outline));
    tidy(Region::from(outline.clone()).difference(&walls))
}

/// The net outline of the usual room, which is convex and has only an even wall along each edge.
fn inset(outline: &Polygon, walls: &[&Run]) -> Option<Ring> {
    const FEW: usize = 40;
    if walls.len() > FEW || !outline.is_convex() || !walls.iter().all(|run| run.is_full()) {
        return None;
    }
    let mut ring = outline.outer.clone();
    for edge in ring_edges(&outline.outer) {
        let on_edge =
            walls.iter().find(|run| run.holds(edge.middle(), 0.0) && beside(edge, run.line, run.thickness).is_some());
        if let Some(run) = on_edge {
            ring = clip_ring(&ring, left_of(shifted(edge, edge.aside(run.line.middle()) + run.thickness / 2.0)));
        }
    }
    let taken = walls.iter().flat_map(|run| &run.pieces).filter_map(|piece| common(piece, &outline.outer));
    let taken: Vec<Ring> = taken.collect();
    let left = outline.area() - taken.iter().map(|piece| signed_area(piece)).sum::<f64>();
    let is_exact = ring.len() > 2 && left > MEET && (left - signed_area(&ring)).abs() < 1e-7;
    let settled = |ring: Ring| ring.into_iter().map(|point| point.map(modeller_model::rounded)).collect();
    (is_exact && taken.iter().all(|piece| common(piece, &ring).is_none())).then(|| settled(ring))
}

/// Gives each seed room the enclosure that its point is in.
fn sow(layout: &mut Layout) {
    let cells = cells(layout);
    let index = Index::new(cells.iter().map(Polygon::bounds));
    let outlined = Index::new(layout.spaces.iter().map(|space| space.as_ref().map_or(Rect::EMPTY, |s| s.fence.bounds)));
    let mut owners: Vec<Option<usize>> = vec![None; cells.len()];
    for room in 0..layout.spaces.len() {
        let Extent::Seed(at) = layout.sketch.rooms[room].extent else { continue };
        let cell = index.around(at, 0.0).into_iter().find(|&i| cells[i].contains(at));
        let holds_seed = |&i: &usize| layout.spaces[i].as_ref().is_some_and(|space| space.net.contains(at));
        let other =
            cell.and_then(|cell| owners[cell]).or_else(|| outlined.around(at, 0.0).into_iter().find(holds_seed));
        match (other, cell) {
            (Some(other), _) => {
                let area = layout.spaces[other].as_ref().map_or(0.0, |space| space.net.area());
                layout.misfits.push(Misfit::Rooms(Overlap { culprit: room, others: vec![other], area, at }));
            }
            (None, Some(cell)) => {
                owners[cell] = Some(room);
                layout.spaces[room] = Space::new(cells[cell].clone(), cells[cell].clone().into());
            }
            (None, None) => {
                let in_wall = layout.runs_near(Rect::of([at])).any(|(_, run)| run.holds(at, MEET));
                layout.misfits.push(if in_wall { Misfit::SeedInWall(room) } else { Misfit::Unbounded(room) });
            }
        }
    }
}

/// The pieces of floor that walls, separators and outlined rooms enclose.
fn cells(layout: &Layout) -> Vec<Polygon> {
    let walls = layout.runs.iter().filter(|run| run.is_on_floor());
    // A line down each wall, a little too long, closes the cracks that rounding leaves in joints.
    let lines = walls.clone().map(|run| run.line).chain(layout.sketch.separators.iter().copied());
    let hairlines: Vec<[DVec2; 4]> =
        lines.map(|line| stretch(line, [-MEET, line.length() + MEET]).thickened(HAIRLINE)).collect();
    let rooms = layout.spaces.iter().flatten().flat_map(|space| space.boundary.rings());
    let rings = walls.flat_map(|run| run.outline.iter().map(Vec::as_slice)).chain(rooms);
    let taken = Region::from_rings(rings.chain(hairlines.iter().map(|ring| &ring[..])));
    if taken.is_empty() {
        return Vec::new();
    }
    let mut free = Region::from(taken.bounds().grown(1.0)).difference(&taken);
    let inner = taken.bounds().grown(0.5);
    free.polygons.retain(|cell| inner.contains(cell.bounds().min));
    tidy(free).polygons
}
