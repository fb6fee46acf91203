//! Boxes sorted into a tree with eight branches at each node, which a ray tries all at once.

use glam::Vec3A;

use crate::raster::{LANES, Lanes, each};

/// The least and the greatest corner.
pub type Corners = [Vec3A; 2];

const EMPTY: Corners = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];

/// Set in a branch that is a leaf's number and not a node's.
const LEAF: u32 = 1 << 31;

#[derive(Debug)]
pub struct Tree {
    /// The root is the last.
    nodes: Vec<Node>,
}

#[derive(Debug)]
struct Node {
    /// For each axis, the branches' least and greatest.
    sides: [[Lanes; 2]; 3],
    branches: [u32; LANES],
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub from: Vec3A,
    /// A unit vector.
    pub way: Vec3A,
    per_metre: Vec3A,
}

impl Ray {
    #[inline(always)]
    pub fn new(from: Vec3A, way: Vec3A) -> Self {
        Self { from, way, per_metre: 1.0 / Vec3A::select(way.abs().cmplt(Vec3A::splat(1e-9)), Vec3A::splat(1e-9), way) }
    }

    #[inline(always)]
    pub fn moved(self, by: Vec3A) -> Self {
        Self { from: self.from + by, ..self }
    }
}

/// The branches that a ray has still to try, each with the metres at which it enters. The nearest is last.
pub type Pending = Vec<(f32, u32)>;

impl Tree {
    /// `leaf` gets the numbers of up to `most` boxes that lie together, and returns a number for them.
    pub fn new(boxes: &[Corners], most: usize, leaf: &mut impl FnMut(&[u32]) -> u32) -> Self {
        let mut tree = Self { nodes: Vec::new() };
        tree.grow(boxes, &mut (0..boxes.len() as u32).collect::<Vec<_>>(), most, leaf);
        tree
    }

    fn grow(&mut self, boxes: &[Corners], all: &mut [u32], most: usize, leaf: &mut impl FnMut(&[u32]) -> u32) -> u32 {
        let around = |group: &[u32]| group.iter().map(|&i| boxes[i as usize]).fold(EMPTY, union);
        let mut groups: Vec<(Corners, &mut [u32])> = Vec::new();
        groups.extend((!all.is_empty()).then(|| (around(all), all)));
        while groups.len() < LANES
            && let Some(largest) = (0..groups.len())
                .filter(|&i| groups[i].1.len() > most)
                .max_by(|&a, &b| area(groups[a].0).total_cmp(&area(groups[b].0)))
        {
            let group = groups.swap_remove(largest).1;
            let middle = divide(boxes, group);
            groups.extend(<[_; 2]>::from(group.split_at_mut(middle)).map(|half| (around(half), half)));
        }
        let mut node = Node { sides: [[f32::INFINITY.into(), f32::NEG_INFINITY.into()]; 3], branches: [0; LANES] };
        for (lane, (corners, group)) in groups.into_iter().enumerate() {
            for (axis, sides) in node.sides.iter_mut().enumerate() {
                (sides[0].0[lane], sides[1].0[lane]) = (corners[0][axis] - 1e-4, corners[1][axis] + 1e-4);
            }
            node.branches[lane] =
                if group.len() > most { self.grow(boxes, group, most, leaf) } else { LEAF | leaf(group) };
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Starts a ray's search. The result is for [`Self::next`].
    #[inline(always)]
    pub fn enter(&self, pending: &mut Pending) -> usize {
        pending.push((0.0, self.nodes.len() as u32 - 1));
        pending.len() - 1
    }

    /// Another leaf that the ray enters within `reach` metres, roughly from near to far.
    #[inline(always)]
    pub fn next(&self, ray: &Ray, reach: f32, pending: &mut Pending, start: usize) -> Option<usize> {
        while pending.len() > start {
            let (distance, branch) = pending.pop()?;
            if distance > reach {
                continue;
            }
            if branch & LEAF != 0 {
                return Some((branch ^ LEAF) as usize);
            }
            let node = &self.nodes[branch as usize];
            let [x, y, z] = each!(axis => {
                let (near, from, scale) = (usize::from(ray.per_metre[axis] < 0.0), ray.from[axis], ray.per_metre[axis]);
                [(node.sides[axis][near] - from) * scale, (node.sides[axis][1 - near] - from) * scale]
            }; 0 1 2);
            let enters = x[0].max(y[0]).max(z[0].max(0.0));
            let mut met = x[1].min(y[1]).min(z[1].min(reach)).at_least(enters).bits();
            let (enters, first) = (std::hint::black_box(enters), pending.len());
            while met != 0 {
                let lane = met.trailing_zeros() as usize % LANES;
                met &= met - 1;
                let mut place = pending.len();
                pending.push((enters.0[lane], node.branches[lane]));
                while place > first && pending[place - 1].0 < pending[place].0 {
                    pending.swap(place - 1, place);
                    place -= 1;
                }
            }
        }
        None
    }
}

fn union(one: Corners, other: Corners) -> Corners {
    [one[0].min(other[0]), one[1].max(other[1])]
}

fn area([min, max]: Corners) -> f32 {
    let size = (max - min).max(Vec3A::ZERO);
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// Reorders two or more boxes into the two groups that rays would cross least, and says where the second starts.
fn divide(boxes: &[Corners], group: &mut [u32]) -> usize {
    const BINS: usize = 12;
    let middle = |i: u32| boxes[i as usize][0] + boxes[i as usize][1];
    let [min, max] = group.iter().map(|&i| [middle(i); 2]).fold(EMPTY, union);
    let scale = (BINS as f32 - 0.01) / (max - min).max(Vec3A::splat(1e-6));
    let bin = |i: u32, axis: usize| (((middle(i) - min) * scale)[axis] as usize).min(BINS - 1);
    let mut bins = [[(EMPTY, 0); BINS]; 3];
    for &i in &*group {
        for (axis, bins) in bins.iter_mut().enumerate() {
            let (corners, count) = &mut bins[bin(i, axis)];
            (*corners, *count) = (union(*corners, boxes[i as usize]), *count + 1);
        }
    }
    let cost = |bins: &[(Corners, u32)]| {
        let (corners, count) = bins.iter().fold((EMPTY, 0), |all, bin| (union(all.0, bin.0), all.1 + bin.1));
        if count == 0 { f32::INFINITY } else { area(corners) * count as f32 }
    };
    let cuts = (0..3).flat_map(|axis| (1..BINS).map(move |cut| (axis, cut)));
    let rated = cuts.map(|(axis, cut)| (cost(&bins[axis][..cut]) + cost(&bins[axis][cut..]), axis, cut));
    let Some((_, axis, cut)) = rated.filter(|cut| cut.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return group.len() / 2;
    };
    let mut count = 0;
    for place in 0..group.len() {
        if bin(group[place], axis) < cut {
            group.swap(count, place);
            count += 1;
        }
    }
    count
}
