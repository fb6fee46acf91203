//! Remembering the results of pure functions of shared values.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, PoisonError, RwLock, Weak};

use rustc_hash::FxHashMap;

/// Stands for a shared value in a key. It does not keep the value alive, but it does keep the
/// address from being given to another.
pub struct Handle<T: ?Sized>(Weak<T>);

impl<T: ?Sized> Handle<T> {
    pub fn of(value: &Arc<T>) -> Self {
        Self(Arc::downgrade(value))
    }

    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl<T: ?Sized> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl<T: ?Sized> Eq for Handle<T> {}

impl<T: ?Sized> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.0.as_ptr().addr());
    }
}

/// A table that threads fill together. Each value counts the sweeps since it was last asked for.
pub struct Memo<K, V>(RwLock<FxHashMap<K, (V, AtomicU32)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// No lock is held while `work` runs, so two threads may both do it.
    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        if let Some((value, idle)) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            idle.store(0, Ordering::Relaxed);
            return value.clone();
        }
        let value = work();
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, (value.clone(), AtomicU32::new(0)));
        value
    }

    /// Keeps the entries that `keep` accepts, given the key and the number of idle sweeps.
    pub fn sweep(&mut self, keep: impl Fn(&K, u32) -> bool) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).retain(|key, (_, idle)| {
            let idle = idle.get_mut();
            *idle = idle.saturating_add(1);
            keep(key, *idle - 1)
        });
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.0.read().unwrap_or_else(PoisonError::into_inner).len()
    }
}
