//! Finds the things near a place in plan.

use modeller_geometry::{DVec2, Rect};
use smallvec::SmallVec;

const LEAF: usize = 6;

pub type Near = SmallVec<[usize; 16]>;

/// A balanced tree of rectangles, each known by its place in the list that it was built from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Index {
    items: Vec<(Rect, usize)>,
    /// Node `n` has children `2n + 1` and `2n + 2`, which halve its items.
    nodes: Vec<Rect>,
}

impl Index {
    pub fn new(rects: impl IntoIterator<Item = Rect>) -> Self {
        let mut items: Vec<_> = rects.into_iter().zip(0..).filter(|(rect, _)| !rect.is_empty()).collect();
        let mut nodes = vec![Rect::EMPTY; 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        divide(&mut items, 0, &mut nodes);
        Self { items, nodes }
    }

    /// Those that meet `rect`, in order.
    pub fn near(&self, rect: Rect) -> Near {
        let mut found = Near::new();
        if !self.items.is_empty() {
            self.gather(&self.items, 0, rect, &mut found);
        }
        found.sort_unstable();
        found
    }

    pub fn around(&self, point: DVec2, margin: f64) -> Near {
        self.near(Rect { min: point, max: point }.grown(margin))
    }

    fn gather(&self, items: &[(Rect, usize)], node: usize, rect: Rect, found: &mut Near) {
        let meets = |other: Rect| other.min.cmple(rect.max).all() & rect.min.cmple(other.max).all();
        if !meets(self.nodes[node]) {
        } else if items.len() <= LEAF {
            found.extend(items.iter().filter(|item| meets(item.0)).map(|item| item.1));
        } else {
            let (low, high) = items.split_at(items.len() / 2);
            self.gather(low, 2 * node + 1, rect, found);
            self.gather(high, 2 * node + 2, rect, found);
        }
    }
}

/// Some things, and an index of their plans.
#[derive(Clone, Debug, PartialEq)]
pub struct Indexed<T> {
    pub all: Vec<T>,
    index: Index,
}

impl<T> Default for Indexed<T> {
    fn default() -> Self {
        Self { all: Vec::new(), index: Index::default() }
    }
}

impl<T> Indexed<T> {
    pub fn new(things: impl IntoIterator<Item = T>, plan: impl Fn(&T) -> Rect) -> Self {
        let all = Vec::from_iter(things);
        Self { index: Index::new(all.iter().map(plan)), all }
    }

    /// Those that meet `rect`, in order.
    pub fn near(&self, rect: Rect) -> impl Iterator<Item = &T> + Clone + use<'_, T> {
        self.index.near(rect).into_iter().map(|i| &self.all[i])
    }
}

fn divide(items: &mut [(Rect, usize)], node: usize, nodes: &mut [Rect]) {
    if items.len() <= LEAF {
        nodes[node] = Rect::around(items.iter().map(|item| item.0));
        return;
    }
    let spread = Rect::of(items.iter().map(|item| item.0.centre())).size();
    let (axis, half) = (usize::from(spread.y > spread.x), items.len() / 2);
    items.select_nth_unstable_by(half, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
    let (low, high) = items.split_at_mut(half);
    divide(low, 2 * node + 1, nodes);
    divide(high, 2 * node + 2, nodes);
    nodes[node] = nodes[2 * node + 1].union(nodes[2 * node + 2]);
}
