//! The tiles that wait to be settled, cheapest first.

use crate::field::kernel::Improved;
use crate::field::site::Slot;
use crate::field::solution::State;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An entry counts only while its key is the one in the tile's [`State`].
#[derive(Default)]
pub(super) struct Queue {
    heap: BinaryHeap<Reverse<u64>>,
}

/// A tile waits for the middle of the costs that reach it, by when most of them have.
#[inline(always)]
pub(super) fn key_of(improved: Improved) -> u32 {
    improved.lowest.midpoint(improved.highest)
}

impl Queue {
    pub fn clear(&mut self) {
        self.heap.clear();
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.heap.is_empty()
    }

    pub fn lowest_key(&self) -> Option<u32> {
        self.heap.peek().map(|entry| (entry.0 >> 32) as u32)
    }

    /// Queues a tile, unless it is due sooner already.
    #[inline(always)]
    pub fn schedule(&mut self, state: &mut State, slot: Slot, key: u32) {
        if key < state.key {
            state.key = key;
            self.push(key, slot);
        }
    }

    /// Notes that some of a tile's costs fell, and queues it.
    #[inline(always)]
    pub fn improve(&mut self, state: &mut State, slot: Slot, improved: Improved) {
        if !improved.is_none() {
            state.improved = state.improved.and(improved);
            self.schedule(state, slot, key_of(state.improved));
        }
    }

    #[inline(always)]
    pub fn push(&mut self, key: u32, slot: Slot) {
        self.heap.push(Reverse(u64::from(key) << 32 | u64::from(slot)));
    }

    /// The next entry, if its key is below `bound`.
    #[inline(always)]
    pub fn pop(&mut self, bound: u32) -> Option<(u32, Slot)> {
        self.lowest_key().filter(|&key| key < bound)?;
        self.heap.pop().map(|Reverse(entry)| ((entry >> 32) as u32, entry as Slot))
    }
}
