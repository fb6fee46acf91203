use modeller_geometry::{Aabb, DVec2, DVec3, Rect};

/// Metres by which every box is grown.
const MARGIN: f64 = 1e-3;

/// The depth beyond which a tree splits its boxes evenly, so that no spacing of them makes it deep.
const UNEVEN: usize = 24;

/// Finds things by where they are. Each is known by its place in the list that built the index.
pub struct Index {
    /// A binary tree, each node before its two branches.
    nodes: Vec<Node>,
}

struct Node {
    bounds: Aabb,
    /// The first node that is not under this one. For a leaf, that is the very next.
    after: u32,
    /// Of a leaf.
    thing: u32,
}

impl Index {
    /// A thing with an empty box is never found.
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let boxes: Vec<Aabb> = boxes.into_iter().collect();
        let middles = (0..).zip(&boxes).filter(|(_, bounds)| !bounds.is_empty()).map(|(thing, b)| (b.centre(), thing));
        let mut middles: Vec<(DVec3, u32)> = middles.collect();
        let mut index = Self { nodes: Vec::with_capacity(2 * middles.len()) };
        if !middles.is_empty() {
            index.grow(&boxes, &mut middles, 0);
        }
        index
    }

    pub fn in_plan(rects: impl IntoIterator<Item = Rect>) -> Self {
        Self::new(rects.into_iter().map(|rect| Aabb { min: rect.min.extend(0.0), max: rect.max.extend(0.0) }))
    }

    fn grow(&mut self, boxes: &[Aabb], middles: &mut [(DVec3, u32)], depth: usize) -> Aabb {
        let (place, thing) = (self.nodes.len(), middles[0].1);
        self.nodes.push(Node { bounds: boxes[thing as usize].grown(MARGIN), after: place as u32 + 1, thing });
        if middles.len() > 1 {
            let second = divide(middles, depth);
            let (first, second) = middles.split_at_mut(second);
            let bounds = self.grow(boxes, first, depth + 1).union(self.grow(boxes, second, depth + 1));
            self.nodes[place] = Node { bounds, after: self.nodes.len() as u32, thing };
        }
        self.nodes[place].bounds
    }

    /// The things whose boxes, grown by a millimetre, pass `test`. It must also pass any box that holds one of them.
    pub fn select<'a>(&'a self, test: impl Fn(Aabb) -> bool + 'a) -> impl Iterator<Item = usize> + 'a {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                let passes = test(node.bounds);
                next = if passes { next + 1 } else { node.after as usize };
                if passes && next == node.after as usize {
                    return Some(node.thing as usize);
                }
            }
        })
    }

    /// Whatever meets `bounds`, or misses it by under a millimetre.
    pub fn within(&self, bounds: Aabb) -> impl Iterator<Item = usize> + '_ {
        self.select(move |node| (node.min.cmple(bounds.max) & node.max.cmpge(bounds.min)).all())
    }

    pub fn within_plan(&self, rect: Rect) -> impl Iterator<Item = usize> + '_ {
        self.select(move |node| (node.min.truncate().cmple(rect.max) & node.max.truncate().cmpge(rect.min)).all())
    }

    /// The thing with the least `distance` from a point in plan, if that is under `limit`.
    pub fn nearest(&self, point: DVec2, limit: f64, distance: impl Fn(usize) -> f64) -> Option<(usize, f64)> {
        let gap = |bounds: &Aabb| point.max(bounds.min.truncate()).min(bounds.max.truncate()).distance(point);
        self.least(limit, gap, |thing| Some(distance(thing)))
    }

    /// The first thing on the way from `from` to `to`. `hit` gives the fraction of the way at which
    /// a thing is met, and so does the result.
    pub fn first(&self, from: DVec3, to: DVec3, hit: impl Fn(usize) -> Option<f64>) -> Option<(usize, f64)> {
        let way = to - from;
        let per_metre = DVec3::select(way.abs().cmplt(DVec3::splat(1e-12)), DVec3::splat(1e12), way.recip());
        let entry = |bounds: &Aabb| {
            let (low, high) = ((bounds.min - from) * per_metre, (bounds.max - from) * per_metre);
            let enters = low.min(high).max_element().max(0.0);
            if enters <= low.max(high).min_element() { enters } else { f64::INFINITY }
        };
        self.least(1.0, entry, hit)
    }

    /// The thing with the least `cost` under `limit`. Nothing in a box costs less than its `bound`.
    fn least(
        &self,
        mut limit: f64,
        bound: impl Fn(&Aabb) -> f64,
        cost: impl Fn(usize) -> Option<f64>,
    ) -> Option<(usize, f64)> {
        let mut best = None;
        let mut pending = smallvec::SmallVec::<[(f64, usize); 32]>::new();
        pending.push((bound(&self.nodes.first()?.bounds), 0));
        while let Some((mut least, mut place)) = pending.pop() {
            while least < limit {
                if self.nodes[place].after as usize == place + 1 {
                    let thing = self.nodes[place].thing as usize;
                    if let Some(cost) = cost(thing).filter(|&cost| cost < limit) {
                        (best, limit) = (Some((thing, cost)), cost);
                    }
                    break;
                }
                let [one, other] =
                    [place + 1, self.nodes[place + 1].after as usize].map(|i| (bound(&self.nodes[i].bounds), i));
                let (near, far) = if other.0 < one.0 { (other, one) } else { (one, other) };
                if far.0 < limit {
                    pending.push(far);
                }
                (least, place) = near;
            }
        }
        best
    }
}

/// Reorders two or more points into two groups across their longest extent, and says where the second starts.
fn divide(middles: &mut [(DVec3, u32)], depth: usize) -> usize {
    let extent = Aabb::of(middles.iter().map(|middle| middle.0));
    let axis = extent.size().max_position();
    let mut count = 0;
    for place in 0..middles.len() {
        let is_low = middles[place].0[axis] < extent.centre()[axis];
        middles.swap(count, place);
        count += usize::from(is_low);
    }
    if count == 0 || count == middles.len() || depth > UNEVEN {
        count = middles.len() / 2;
        middles.select_nth_unstable_by(count, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    }
    count
}

#[cfg(test)]
mod tests {
    use modeller_geometry::dvec3;

    use super::*;

    #[test]
    fn an_index_finds_what_a_look_at_every_box_finds() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut some_box = |number: usize| {
            let min = (dvec3(random.f64(), random.f64(), random.f64()) * 8.0).round();
            if number.is_multiple_of(7) { Aabb::EMPTY } else { Aabb { min, max: min + 2.0 * random.f64() } }
        };
        for count in [0, 1, 2, 3, 200] {
            let boxes: Vec<Aabb> = (0..count).map(&mut some_box).collect();
            let index = Index::new(boxes.iter().copied());
            for probe in (1..7).map(&mut some_box) {
                let mut found: Vec<usize> = index.within(probe).collect();
                found.sort_unstable();
                assert_eq!(found, (0..count).filter(|&i| boxes[i].grown(MARGIN).meets(probe)).collect::<Vec<_>>());
                let gap = |i: usize| boxes[i].plan().centre().distance(probe.min.truncate());
                let nearest = (0..count).filter(|&i| !boxes[i].is_empty()).map(gap).reduce(f64::min);
                assert_eq!(index.nearest(probe.min.truncate(), 99.0, gap).map(|found| found.1), nearest);
            }
        }
    }
}
