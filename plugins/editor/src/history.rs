//! Undo and redo, as the texts before and after each edit.

use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Change {
    pub label: String,
    pub before: Arc<str>,
    pub after: Arc<str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Undo,
    Redo,
}

pub(crate) struct History {
    done: VecDeque<Change>,
    undone: Vec<Change>,
    most_steps: usize,
    most_bytes: usize,
}

impl History {
    pub fn of_a_person() -> Self {
        Self { done: VecDeque::new(), undone: Vec::new(), most_steps: 2000, most_bytes: 256 << 20 }
    }

    pub fn of_an_agent() -> Self {
        Self { most_steps: 100, most_bytes: 32 << 20, ..Self::of_a_person() }
    }

    /// Forgets what could be redone and, past the limits, the oldest steps.
    pub fn record(&mut self, change: Change) {
        self.undone.clear();
        self.done.push_back(change);
        // Each step shares its first text with the step before.
        let mut bytes: usize = self.done.iter().map(|change| change.after.len()).sum();
        while self.done.len() > 1 && (self.done.len() > self.most_steps || bytes > self.most_bytes) {
            bytes -= self.done.pop_front().map_or(0, |oldest| oldest.after.len());
        }
    }

    /// The change that going this way would make.
    pub fn next(&self, way: Way) -> Option<Change> {
        match way {
            Way::Undo => self.done.back().cloned().map(|c| Change { label: c.label, before: c.after, after: c.before }),
            Way::Redo => self.undone.last().cloned(),
        }
    }

    pub fn step(&mut self, way: Way) {
        match way {
            Way::Undo => self.undone.extend(self.done.pop_back()),
            Way::Redo => self.done.extend(self.undone.pop()),
        }
    }

    /// The next one is last.
    pub fn labels(&self, way: Way) -> Vec<String> {
        match way {
            Way::Undo => self.done.iter().map(|change| change.label.clone()).collect(),
            Way::Redo => self.undone.iter().map(|change| change.label.clone()).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(n: usize) -> Change {
        Change { label: n.to_string(), before: n.to_string().into(), after: (n + 1).to_string().into() }
    }

    #[test]
    fn the_oldest_steps_are_forgotten() {
        let mut history = History::of_an_agent();
        (0..250).for_each(|n| history.record(change(n)));
        let labels = history.labels(Way::Undo);
        assert_eq!((labels.len(), labels[0].as_str()), (100, "150"));
    }

    #[test]
    fn a_new_edit_ends_redo() {
        let mut history = History::of_a_person();
        history.record(change(0));
        assert_eq!(&*history.next(Way::Undo).unwrap().after, "0");
        history.step(Way::Undo);
        assert_eq!(&*history.next(Way::Redo).unwrap().after, "1");
        history.record(change(7));
        assert!(history.next(Way::Redo).is_none());
    }
}
