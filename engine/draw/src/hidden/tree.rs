use std::ops::Range;

use modeller_geometry::Aabb;

/// A hierarchy of boxes. Its callers know the boxes by their places in the list it was built from.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// The first is the root.
    pub(super) nodes: Vec<Node>,
    pub(super) leaves: Vec<Leaf>,
}

#[derive(Debug)]
pub(super) struct Leaf {
    pub bounds: Aabb,
    pub weight: f32,
    pub item: u32,
}

#[derive(Debug)]
pub(super) struct Node {
    pub bounds: Aabb,
    /// That of its heaviest leaf.
    pub weight: f32,
    start: u32,
    end: u32,
    /// The first child follows it; this is the second. Zero if it has none.
    second: u32,
}

impl Node {
    /// Given its own place.
    pub fn children(&self, at: u32) -> Option<[u32; 2]> {
        (self.second != 0).then_some([at + 1, self.second])
    }

    pub fn leaves(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

const LEAVES_A_NODE: usize = 6;

impl Tree {
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        Self::weighted(boxes.into_iter().map(|bounds| (bounds, 0.0)))
    }

    pub(super) fn weighted(boxes: impl IntoIterator<Item = (Aabb, f32)>) -> Self {
        let leaves = boxes.into_iter().zip(0..).map(|((bounds, weight), item)| Leaf { bounds, weight, item }).collect();
        let mut tree = Self { nodes: Vec::new(), leaves };
        if !tree.leaves.is_empty() {
            tree.divide(0, tree.leaves.len());
            tree.nodes.shrink_to_fit();
        }
        tree
    }

    /// Halves on whichever of a box's six sides varies most, which also parts large from small.
    fn divide(&mut self, start: usize, end: usize) {
        let leaves = &mut self.leaves[start..end];
        let (mut lows, mut highs, mut weight) = (Aabb::EMPTY, Aabb::EMPTY, 0.0_f32);
        for leaf in &*leaves {
            lows = lows.union(Aabb { min: leaf.bounds.min, max: leaf.bounds.min });
            highs = highs.union(Aabb { min: leaf.bounds.max, max: leaf.bounds.max });
            weight = weight.max(leaf.weight);
        }
        let (node, bounds) = (self.nodes.len(), Aabb { min: lows.min, max: highs.max });
        self.nodes.push(Node { bounds, weight, start: start as u32, end: end as u32, second: 0 });
        if leaves.len() <= LEAVES_A_NODE {
            return;
        }
        let by_low = lows.size().max_element() >= highs.size().max_element();
        let axis = if by_low { lows } else { highs }.size().max_position();
        let key = |leaf: &Leaf| if by_low { leaf.bounds.min[axis] } else { leaf.bounds.max[axis] };
        let half = leaves.len() / 2;
        leaves.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)));
        self.divide(start, start + half);
        self.nodes[node].second = self.nodes.len() as u32;
        self.divide(start + half, end);
    }

    /// Visits every box that meets `bounds`.
    pub fn meeting(&self, bounds: Aabb, mut visit: impl FnMut(usize)) {
        let meets = |other: &Aabb| (other.min.cmple(bounds.max) & bounds.min.cmple(other.max)).all();
        let mut waiting = [0u32; 40];
        let mut count = usize::from(!self.nodes.is_empty());
        while count > 0 {
            count -= 1;
            let (at, node) = (waiting[count], &self.nodes[waiting[count] as usize]);
            match node.children(at) {
                _ if !meets(&node.bounds) => {}
                Some(children) => {
                    waiting[count..count + 2].copy_from_slice(&children);
                    count += 2;
                }
                None => {
                    let met = self.leaves[node.leaves()].iter().filter(|leaf| meets(&leaf.bounds));
                    met.for_each(|leaf| visit(leaf.item as usize));
                }
            }
        }
    }

    pub fn meets_any(&self, bounds: Aabb) -> bool {
        let mut met = false;
        self.meeting(bounds, |_| met = true);
        met
    }

    /// The boxes that pass a test, in order. A group whose own box fails it is not looked into. The
    /// test is also told how many groups the box is in, and whether it is one itself.
    pub(super) fn passing(&self, mut test: impl FnMut(Aabb, (usize, bool)) -> bool) -> Vec<usize> {
        let (mut items, mut waiting) = (Vec::new(), Vec::from_iter(self.nodes.first().map(|_| (0, 0))));
        while let Some((at, depth)) = waiting.pop() {
            let node = &self.nodes[at as usize];
            match node.children(at) {
                _ if !test(node.bounds, (depth, true)) => {}
                Some(children) => waiting.extend(children.map(|child| (child, depth + 1))),
                None => {
                    let passed = self.leaves[node.leaves()].iter().filter(|leaf| test(leaf.bounds, (depth + 1, false)));
                    items.extend(passed.map(|leaf| leaf.item as usize));
                }
            }
        }
        items.sort_unstable();
        items
    }
}
