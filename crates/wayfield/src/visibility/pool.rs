//! Sharing work and scratch memory among threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Scratch memory that is lent to one call at a time and kept for the next.
#[derive(Default)]
pub(super) struct Pool<T>(Mutex<Vec<Box<T>>>);

impl<T: Default> Pool<T> {
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut scratch = lock(&self.0).pop().unwrap_or_default();
        let result = work(&mut scratch);
        lock(&self.0).push(scratch);
        result
    }
}

impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self(Mutex::default())
    }
}

/// Nothing here is left half changed under a lock, so poison means nothing.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Maps `items` in order, on the caller's rayon pool if there are threads.
pub(super) fn map_all<T: Sync, R: Send>(items: &[T], map: impl Fn(&T) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if items.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        return items.par_iter().map(&map).collect();
    }
    items.iter().map(map).collect()
}
