//! Divides an item into blocks: sets of corners that must move together along one axis.

use modeller_geometry::{Aabb, DVec3, Mesh, Solid};
use modeller_model::{Axis, Element, Kind};

use super::{Item, solids};
use crate::detail::length_direction;
use crate::read::Give;

/// A face whose unit normal has less than this along the axis runs with it, and can be lengthened.
pub const RUNS_ALONG: f64 = 0.005;
/// Metres. A slanting face that is shorter than this along the axis is a mitre or a chamfer.
const SHORTEST_SLANT: f64 = 0.5;
/// Metres. Nothing shorter than this along the axis is stretched.
const SHORTEST: f64 = 0.35;
/// Metres. A curve that makes a block longer than this is parted at one of its facets.
const LONGEST_CURVE: f64 = 3.0;

/// How an item divides.
pub struct Blocks {
    pub bounds: Vec<Aabb>,
    /// The block of each point of each solid. Empty if the item is one block.
    pub of_point: Vec<Vec<usize>>,
}

impl Blocks {
    /// `middle` is about where the seam will pass.
    pub fn of(item: &Item, axis: Axis, middle: f64) -> Self {
        if !stretches(item, axis) {
            return Self { bounds: vec![item.element.bounds], of_point: Vec::new() };
        }
        let mut blocks = Self { bounds: Vec::new(), of_point: Vec::new() };
        for solid in solids(&item.element) {
            let (mesh, may_slant) = (solid.shape().mesh(), item.give != Give::Straight);
            let mut found = divide(solid, &group(mesh, axis, may_slant, None));
            if may_slant && found.0.iter().any(|bounds| bounds.size()[axis as usize] > LONGEST_CURVE) {
                found = divide(solid, &group(mesh, axis, may_slant, Some(middle - solid.offset()[axis as usize])));
            }
            blocks.of_point.push(found.1.into_iter().map(|block| block + blocks.bounds.len()).collect());
            blocks.bounds.extend(found.0);
        }
        blocks
    }
}

pub fn stretches(item: &Item, axis: Axis) -> bool {
    let element = &*item.element;
    let size = element.bounds.size();
    let (along, across) = (size[axis as usize], size[axis.other() as usize]);
    let runs_along = || direction(element).is_none_or(|direction| direction[axis as usize].abs() > 0.3);
    along >= SHORTEST
        && solids(element).next().is_some()
        && match item.give {
            Give::Rigid => false,
            Give::Free => {
                along > 1.0 || along > across || matches!(element.kind, Kind::Room | Kind::Slab | Kind::Ceiling)
            }
            Give::Straight if element.kind == Kind::Railing => true,
            // With nothing to say what it is, only something shaped like a bar or a sheet is taken for fabric.
            Give::Straight => along > 2.0 && along > 8.0 * across.min(size.z),
            Give::Lengthwise if element.kind == Kind::Foundation => along > 4.0 || along > 1.5 * across,
            Give::Lengthwise => runs_along(),
        }
}

/// `None` for a wall that is bent or curved.
fn direction(element: &Element) -> Option<DVec3> {
    match element.kind {
        Kind::Wall | Kind::CurtainWall => Some(element.wall()?.line.direction().extend(0.0)),
        _ => length_direction(element),
    }
}

/// Unites the corners of every face that cannot be lengthened. Facets that cross `parting` can be.
fn group(mesh: &Mesh, axis: Axis, may_slant: bool, parting: Option<f64>) -> Vec<usize> {
    let mut sets = Sets::new(mesh.positions.len());
    for &triangle in &mesh.triangles {
        let corners = mesh.corners(triangle);
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let facing = normal[axis as usize].abs();
        // The second term is what single precision can do to a sliver.
        if facing <= RUNS_ALONG * normal.length() + 1e-7 {
            continue;
        }
        let at = corners.map(|corner| corner[axis as usize]);
        let (low, high) = (at[0].min(at[1]).min(at[2]), at[0].max(at[1]).max(at[2]));
        let is_parted = parting.is_some_and(|parting| low < parting && parting < high);
        let slants = may_slant && facing < 0.95 * normal.length() && (high - low > SHORTEST_SLANT || is_parted);
        for (a, b) in [(0, 1), (1, 2), (2, 0)] {
            if !slants || (at[a] - at[b]).abs() < 0.001 {
                sets.unite(triangle[a] as usize, triangle[b] as usize);
            }
        }
    }
    (0..mesh.positions.len()).map(|point| sets.first(point)).collect()
}

/// Each block's bounds, and each point's block, from each point's first companion.
fn divide(solid: &Solid, firsts: &[usize]) -> (Vec<Aabb>, Vec<usize>) {
    let (mut bounds, mut blocks): (Vec<Aabb>, Vec<usize>) = (Vec::new(), Vec::with_capacity(firsts.len()));
    for (&first, &point) in firsts.iter().zip(&solid.shape().mesh().positions) {
        let block = blocks.get(first).copied().unwrap_or(bounds.len());
        bounds.resize(bounds.len().max(block + 1), Aabb::EMPTY);
        bounds[block] = bounds[block].union(Aabb::of([point + solid.offset()]));
        blocks.push(block);
    }
    (bounds, blocks)
}

/// Disjoint sets, each known by its lowest member.
struct Sets(Vec<usize>);

impl Sets {
    fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn first(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b);
    }
}
