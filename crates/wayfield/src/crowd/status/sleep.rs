//! Agents at rest sleep, and then cost almost nothing.
//!
//! One that has nowhere to go falls asleep when a step leaves it where it was. It wakes when its order
//! changes or gives it somewhere to go, when another pushes it, or when the grid is edited nearby.

use std::sync::atomic::{AtomicU32, Ordering};

/// A bit for each body whose agent is to wake after this step. It is a set, so it does not matter
/// which thread asks first. Between steps it is empty.
#[derive(Default)]
pub(crate) struct WakeUps(Vec<AtomicU32>);

impl WakeUps {
    pub fn make_room(&mut self, bodies: usize) {
        self.0.resize_with(bodies.div_ceil(32), Default::default);
    }

    #[inline]
    pub fn request(&self, place: usize) {
        self.0[place / 32].fetch_or(1 << (place % 32), Ordering::Relaxed);
    }

    pub fn drain(&mut self, mut wake: impl FnMut(usize)) {
        for (word, first) in self.0.iter_mut().zip((0..).step_by(32)) {
            let mut bits = std::mem::take(word.get_mut());
            while bits != 0 {
                wake(first + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.0.capacity() * size_of::<AtomicU32>()
    }
}

impl Clone for WakeUps {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|_| AtomicU32::new(0)).collect())
    }
}
