//! A search's costs, by the order in which it reached their tiles.
//!
//! They lie in small chunks, so that growing copies none, leaves little unused and seldom allocates.

use crate::kernel::{CostTile, NO_COSTS};
use std::ops::{Index, IndexMut};

const CHUNK: usize = 8;

#[derive(Clone, Default)]
pub(super) struct CostTiles(Vec<Vec<CostTile>>);

impl CostTiles {
    /// Leaves no costs in a tile. All before it must have been opened.
    #[inline]
    pub fn open(&mut self, number: usize) {
        if number / CHUNK == self.0.len() {
            self.0.push(Vec::with_capacity(CHUNK));
        }
        let chunk = &mut self.0[number / CHUNK];
        match chunk.get_mut(number % CHUNK) {
            Some(tile) => tile.clear(),
            None => chunk.push(NO_COSTS.clone()),
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut CostTile> {
        self.0.iter_mut().flatten()
    }

    pub fn heap_bytes(&self) -> usize {
        self.0.len() * CHUNK * size_of::<CostTile>() + size_of_val(&self.0[..])
    }
}

impl Index<usize> for CostTiles {
    type Output = CostTile;

    #[inline(always)]
    fn index(&self, number: usize) -> &CostTile {
        &self.0[number / CHUNK][number % CHUNK]
    }
}

impl IndexMut<usize> for CostTiles {
    #[inline(always)]
    fn index_mut(&mut self, number: usize) -> &mut CostTile {
        &mut self.0[number / CHUNK][number % CHUNK]
    }
}
