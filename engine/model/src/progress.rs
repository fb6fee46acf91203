/// How a long job reports to whoever started it, and learns that it should stop.
pub trait Progress: Sync {
    /// `done` of `total` steps of `stage` are finished.
    fn advance(&self, _stage: &str, _done: u64, _total: u64) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Nobody is watching.
impl Progress for () {}
