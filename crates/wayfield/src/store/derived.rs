//! Values that readers work out from a map, kept with it so that the next reader finds them.
//!
//! They change how long an answer takes, never the answer. Clones of a map share them until one
//! is edited, so each value is for the map's present state or for an earlier one.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Values = Vec<Arc<dyn Any + Send + Sync>>;

/// Holds one value of each type.
#[derive(Clone, Default)]
pub(crate) struct Derived(Arc<Mutex<Values>>);

impl Derived {
    /// Lets `work` read and change the value of one type. Other readers of the map wait meanwhile.
    pub fn with<T: Any + Clone + Default + Send + Sync, R>(
        &self,
        work: impl FnOnce(&mut T) -> R,
    ) -> R {
        let mut values = locked(&self.0);
        let known = values.iter().position(|value| value.is::<T>());
        let known = known.and_then(|at| values.swap_remove(at).downcast().ok());
        let mut value: Arc<T> = known.unwrap_or_default();
        let result = work(Arc::make_mut(&mut value));
        values.push(value);
        result
    }

    /// Parts from the clones of the map. Call it before each edit.
    pub fn detach(&mut self) {
        if Arc::strong_count(&self.0) > 1 {
            let values = locked(&self.0).clone();
            self.0 = Arc::new(Mutex::new(values));
        }
    }
}

/// For caches, which stay sound if a thread that holds the lock panics.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
