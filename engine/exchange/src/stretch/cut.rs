//! The cheapest way to divide things into those that move and those that stay: a minimum cut,
//! found by Dinic's method. Costs are whole numbers, so the answer is the same everywhere.

use std::collections::VecDeque;

pub type Cost = i64;

pub const FORBIDDEN: Cost = 1 << 50;

const MOVING: usize = 0;
const STAYING: usize = 1;
const TERMINALS: usize = 2;
const UNREACHED: u32 = u32::MAX;

pub struct Cut {
    /// For each thing, what it costs to stay less what it costs to move.
    leaning: Vec<Cost>,
    /// Each arc's head and spare capacity. An arc's reverse is its neighbour: `index ^ 1`.
    arcs: Vec<(usize, Cost)>,
    leaving: Vec<Vec<usize>>,
}

impl Cut {
    pub fn new(things: usize) -> Self {
        Self { leaning: vec![0; things], arcs: Vec::new(), leaving: vec![Vec::new(); things + TERMINALS] }
    }

    /// Makes a thing prefer to move, or to stay if `cost` is negative.
    pub fn lean(&mut self, thing: usize, cost: Cost) {
        self.leaning[thing] += cost;
    }

    /// What it costs for only `a` to move, and for only `b` to.
    pub fn join(&mut self, a: usize, b: usize, only_a: Cost, only_b: Cost) {
        if a != b {
            self.arc(a + TERMINALS, b + TERMINALS, only_a, only_b);
        }
    }

    fn arc(&mut self, from: usize, to: usize, forward: Cost, backward: Cost) {
        self.leaving[from].push(self.arcs.len());
        self.leaving[to].push(self.arcs.len() + 1);
        self.arcs.extend([(to, forward), (from, backward)]);
    }

    /// Whether each thing moves.
    pub fn solve(mut self) -> Vec<bool> {
        for (thing, cost) in std::mem::take(&mut self.leaning).into_iter().enumerate() {
            match cost > 0 {
                true => self.arc(MOVING, thing + TERMINALS, cost, 0),
                false => self.arc(thing + TERMINALS, STAYING, -cost, 0),
            }
        }
        loop {
            let levels = self.levels();
            if levels[STAYING] == UNREACHED {
                return levels[TERMINALS..].iter().map(|&level| level != UNREACHED).collect();
            }
            self.saturate(&levels);
        }
    }

    /// How many arcs with spare capacity each node is from the moving side.
    fn levels(&self) -> Vec<u32> {
        let mut levels = vec![UNREACHED; self.leaving.len()];
        levels[MOVING] = 0;
        let mut queue = VecDeque::from([MOVING]);
        while let Some(node) = queue.pop_front() {
            for &(next, spare) in self.leaving[node].iter().map(|&arc| &self.arcs[arc]) {
                if spare > 0 && levels[next] == UNREACHED {
                    levels[next] = levels[node] + 1;
                    queue.push_back(next);
                }
            }
        }
        levels
    }

    /// Fills every shortest path from one side to the other.
    fn saturate(&mut self, levels: &[u32]) {
        let mut tried = vec![0; self.leaving.len()];
        let mut path: Vec<usize> = Vec::new();
        loop {
            let node = path.last().map_or(MOVING, |&arc| self.arcs[arc].0);
            if node == STAYING {
                let flow = path.iter().map(|&arc| self.arcs[arc].1).min().unwrap_or(0);
                for arc in path.drain(..) {
                    self.arcs[arc].1 -= flow;
                    self.arcs[arc ^ 1].1 += flow;
                }
            } else if let Some(&arc) = self.leaving[node].get(tried[node]) {
                let (next, spare) = self.arcs[arc];
                if spare > 0 && levels[next] == levels[node] + 1 { path.push(arc) } else { tried[node] += 1 }
            } else if let Some(arc) = path.pop() {
                tried[self.arcs[arc ^ 1].0] += 1;
            } else {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cut_costs_no_more_than_any_other_division() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let leaning: Vec<Cost> = (0..7).map(|_| random.i64(-9..10)).collect();
            let joins: Vec<_> =
                (0..10).map(|_| (random.usize(..7), random.usize(..7), random.i64(0..9), random.i64(0..9))).collect();
            let cost = |moves: &dyn Fn(usize) -> bool| -> Cost {
                let parted = joins.iter().map(|&(a, b, only_a, only_b)| match (moves(a), moves(b)) {
                    (true, false) => only_a,
                    (false, true) => only_b,
                    _ => 0,
                });
                (0..7).filter(|&thing| !moves(thing)).map(|thing| leaning[thing]).chain(parted).sum()
            };
            let mut cut = Cut::new(7);
            leaning.iter().enumerate().for_each(|(thing, &cost)| cut.lean(thing, cost));
            joins.iter().for_each(|&(a, b, only_a, only_b)| cut.join(a, b, only_a, only_b));
            let moves = cut.solve();
            let cheapest = (0..128).map(|set| cost(&|thing| set >> thing & 1 == 1)).min();
            assert_eq!(Some(cost(&|thing| moves[thing])), cheapest);
        }
    }
}
