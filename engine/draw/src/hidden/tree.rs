use modeller_geometry::{Aabb, DVec3};

/// A hierarchy of boxes. Its callers know the boxes by their places in the list it was built from.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    leaves: Vec<(Aabb, u32)>,
}

#[derive(Debug)]
struct Node {
    bounds: Aabb,
    /// Its range of leaves.
    start: u32,
    end: u32,
    /// The first child follows it; this is the second. Zero if it has none.
    second: u32,
}

const LEAVES_A_NODE: usize = 6;

impl Tree {
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut tree = Self { nodes: Vec::new(), leaves: boxes.into_iter().zip(0..).collect() };
        tree.divide(0, tree.leaves.len());
        tree
    }

    /// Halves on whichever of a box's six sides varies most, which also parts large from small.
    fn divide(&mut self, start: usize, end: usize) {
        let leaves = &mut self.leaves[start..end];
        let (mut lows, mut highs) = (Aabb::EMPTY, Aabb::EMPTY);
        for (bounds, _) in &*leaves {
            lows = lows.union(Aabb { min: bounds.min, max: bounds.min });
            highs = highs.union(Aabb { min: bounds.max, max: bounds.max });
        }
        let node = self.nodes.len();
        let bounds = Aabb { min: lows.min, max: highs.max };
        self.nodes.push(Node { bounds, start: start as u32, end: end as u32, second: 0 });
        if leaves.len() <= LEAVES_A_NODE {
            return;
        }
        let by_low = lows.size().max_element() >= highs.size().max_element();
        let axis = if by_low { lows } else { highs }.size().max_position();
        let key = |bounds: &Aabb| if by_low { bounds.min[axis] } else { bounds.max[axis] };
        let half = leaves.len() / 2;
        leaves.select_nth_unstable_by(half, |a, b| key(&a.0).total_cmp(&key(&b.0)));
        self.divide(start, start + half);
        self.nodes[node].second = self.nodes.len() as u32;
        self.divide(start + half, end);
    }

    /// Visits the boxes that `rank` accepts, the higher ranks roughly first, until one answers.
    pub fn find<T>(&self, rank: impl Fn(&Aabb) -> Option<f64>, mut visit: impl FnMut(usize) -> Option<T>) -> Option<T> {
        let mut waiting = [0u32; 40];
        let mut count = usize::from(!self.leaves.is_empty() && rank(&self.nodes[0].bounds).is_some());
        while count > 0 {
            count -= 1;
            let at = waiting[count];
            let node = &self.nodes[at as usize];
            if node.second == 0 {
                for (bounds, item) in self.leaves_of(node) {
                    if rank(bounds).is_some()
                        && let Some(answer) = visit(*item as usize)
                    {
                        return Some(answer);
                    }
                }
                continue;
            }
            let [a, b] = [at + 1, node.second].map(|child| (rank(&self.nodes[child as usize].bounds), child));
            for (rank, child) in if a.0 > b.0 { [b, a] } else { [a, b] } {
                waiting[count] = child;
                count += usize::from(rank.is_some());
            }
        }
        None
    }

    /// Visits every box that meets `bounds`.
    pub fn meeting(&self, bounds: Aabb, mut visit: impl FnMut(usize)) {
        self.find(
            |other| other.meets(bounds).then_some(0.0),
            |item| {
                visit(item);
                None::<()>
            },
        );
    }

    /// The boxes that pass a test, in order. A group whose own box fails it is not looked into.
    pub fn passing(&self, test: &(dyn Fn(Aabb) -> bool + Sync)) -> Vec<usize> {
        let mut items = if self.leaves.is_empty() { Vec::new() } else { self.passing_under(0, test) };
        items.sort_unstable();
        items
    }

    fn passing_under(&self, at: usize, test: &(dyn Fn(Aabb) -> bool + Sync)) -> Vec<usize> {
        let node = &self.nodes[at];
        if !test(node.bounds) {
            return Vec::new();
        }
        if node.second == 0 {
            return self.leaves_of(node).iter().filter(|leaf| test(leaf.0)).map(|leaf| leaf.1 as usize).collect();
        }
        let (mut first, second) =
            rayon::join(|| self.passing_under(at + 1, test), || self.passing_under(node.second as usize, test));
        first.extend(second);
        first
    }

    fn leaves_of(&self, node: &Node) -> &[(Aabb, u32)] {
        &self.leaves[node.start as usize..node.end as usize]
    }
}

/// A box that is slid towards the viewer, to find what may stand in front of it.
pub(super) struct Sweep {
    from: Aabb,
    per_metre: DVec3,
}

impl Sweep {
    /// `margin` widens the box on the axes that it does not slide along.
    pub fn new(bounds: Aabb, towards: DVec3, margin: f64) -> Self {
        let still = towards.abs().cmplt(DVec3::splat(1e-12));
        let margin = DVec3::select(still, DVec3::splat(margin), DVec3::splat(margin.max(1e-9)));
        let per_metre = DVec3::select(still, DVec3::splat(1e30), towards.recip());
        Self { from: Aabb { min: bounds.min - margin, max: bounds.max + margin }, per_metre }
    }

    /// How far it has slid when it leaves `other`, if it ever meets it.
    pub fn exit(&self, other: &Aabb) -> Option<f64> {
        let (a, b) = ((other.min - self.from.max) * self.per_metre, (other.max - self.from.min) * self.per_metre);
        let (entry, exit) = (a.min(b).max_element(), a.max(b).min_element());
        (exit >= entry && exit > super::BEHIND).then_some(exit)
    }
}
