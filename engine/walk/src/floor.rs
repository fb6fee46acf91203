use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use modeller_geometry::{DVec2, Rect, Region, Segment, ring_edges};
use modeller_model::{Element, Kind, Opening};
use smallvec::SmallVec;

use crate::Index;
use crate::navmesh::{NavMesh, Spot};
use crate::obstacle::{Doorway, Gait, is_wall, treads};
use crate::ring::{Pieces, Ring, grown};

/// Metres. Floors are grown by this, so that a hairline between two slabs is no void.
const JOINT: f64 = 0.02;

/// Metres that a camera keeps from an open door leaf.
const LEAF_CLEARANCE: f64 = 0.2;

/// One level, as one gait can walk it.
pub struct Floor {
    pub mesh: NavMesh,
    walls: Walls,
}

/// The faces that no step onto the mesh may cross.
struct Walls {
    faces: Vec<Segment>,
    index: OnceLock<Index>,
}

/// The open ground round a building.
#[derive(Clone, Copy)]
pub struct Grounds {
    pub extent: Rect,
    /// Whether a hole in the floor is a drop, and not a courtyard.
    pub has_basement: bool,
}

/// A place where a walk joins or leaves a floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Access {
    pub at: DVec2,
    /// Where the first step should land.
    pub aim: DVec2,
    /// Metres from there within which it must.
    pub reach: f64,
}

impl Access {
    pub fn at(at: DVec2, reach: f64) -> Self {
        Self { at, aim: at, reach }
    }
}

impl Floor {
    /// From the elements that `gait` minds on the level at `z`.
    pub fn new(members: &[Arc<Element>], z: f64, gait: Gait, grounds: Option<Grounds>) -> Self {
        let mut floors = floors(members, z);
        let (mut obstacles, mut faces, mut linked_doors) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(grounds) = grounds {
            if grounds.has_basement {
                let drops = Region::from_rings(&floors).polygons.into_iter().flat_map(|polygon| polygon.holes);
                obstacles.extend(drops.map(|hole| hole.into_iter().rev().collect::<Ring>()));
            }
            floors = vec![grounds.extent.corners().into()];
        }
        for element in members {
            if let Some(doorway) = Doorway::of(element) {
                match element.linked {
                    Some(_) => linked_doors.push(doorway),
                    None => floors.push(doorway.passage(gait.clearance())),
                }
                let leaves = element.opening().filter(|_| gait == Gait::Stroll).into_iter().flat_map(open_leaves);
                obstacles.extend(leaves.map(|leaf| grown(&[leaf.from, leaf.to], LEAF_CLEARANCE)));
            }
            for ring in gait.obstacles(element, z) {
                obstacles.push(grown(&ring, gait.clearance()));
                if is_wall(element.kind) {
                    faces.extend(ring_edges(&ring));
                }
            }
        }
        let walls = Walls { faces, index: OnceLock::new() };
        // A linked door's wall may have no void for it. A person is meant to pass, but a camera would hit the wall.
        let is_open = |door: &&Doorway| gait == Gait::Person || !walls.bar(door.crossing());
        let passages: Vec<Ring> =
            linked_doors.iter().filter(is_open).map(|door| door.passage(gait.clearance())).collect();
        Self { mesh: NavMesh::new(&Pieces::new(&floors, &obstacles, &passages)), walls }
    }

    /// Where a step from `access` lands: the best spot on each piece of floor in reach that is not
    /// behind a wall. From inside a wall it is the nearest spot of all.
    pub fn spots(&self, access: Access) -> SmallVec<[Spot; 2]> {
        let cells = self.mesh.cells_near(Rect::of([access.aim]).grown(access.reach));
        let mut near: Vec<Spot> = cells.map(|cell| self.mesh.spot(cell, access.aim)).collect();
        near.retain(|spot| spot.at.distance(access.aim) <= access.reach);
        near.sort_by(|a, b| a.at.distance_squared(access.aim).total_cmp(&b.at.distance_squared(access.aim)));
        let piece = |spot: &Spot| self.mesh.cells[spot.cell as usize].piece;
        let mut spots: SmallVec<[Spot; 2]> = SmallVec::new();
        for spot in &near {
            if !spots.iter().any(|kept| piece(kept) == piece(spot)) && !self.walls.bar(Segment::new(access.at, spot.at))
            {
                spots.push(*spot);
            }
        }
        if spots.is_empty() {
            spots.extend(near.first().copied());
        }
        spots
    }
}

impl Walls {
    fn bar(&self, step: Segment) -> bool {
        let index = || self.index.get_or_init(|| Index::in_plan(self.faces.iter().map(|face| face.bounds())));
        let crosses = |(mine, theirs): (f64, f64)| (0.0..=1.0).contains(&mine) && (0.0..=1.0).contains(&theirs);
        step.length() > 1e-3
            && index().within_plan(step.bounds()).any(|face| step.crossing(self.faces[face]).is_some_and(crosses))
    }
}

fn open_leaves(door: &Opening) -> impl Iterator<Item = Segment> + '_ {
    door.leaves().into_iter().map(|leaf| Segment::new(leaf.from, leaf.from + door.facing * leaf.length()))
}

pub fn outline(room: &Element) -> Cow<'_, Region> {
    room.room().map_or_else(|| Cow::Owned(room.bounds.plan().into()), |room| Cow::Borrowed(&room.outline))
}

/// What can be stood on. Where the model has no floor, a room stands in for one, and failing that
/// the extent of everything on the level.
fn floors(members: &[Arc<Element>], z: f64) -> Vec<Ring> {
    let (mut rings, mut slabs) = (Vec::new(), Vec::new());
    for element in members {
        let treads = treads(element, z);
        if !treads.is_empty() && matches!(element.kind, Kind::Slab | Kind::Roof) {
            slabs.push(element.bounds.plan());
        }
        rings.extend(treads.iter().map(|ring| grown(ring, JOINT)));
    }
    let mut has_floor = !slabs.is_empty();
    let slabs = Index::in_plan(slabs);
    for room in members.iter().filter(|element| element.kind == Kind::Room) {
        if slabs.within_plan(Rect::of([room.bounds.plan().centre()])).next().is_none() {
            rings.extend(outline(room).rings().map(|ring| grown(ring, JOINT)));
            has_floor = true;
        }
    }
    if !has_floor && !members.is_empty() {
        rings.push(Rect::around(members.iter().map(|element| element.bounds.plan())).corners().into());
    }
    rings
}
