//! Getting prepared tiles from a grid's [cache](super::cache), and preparing those that it lacks.

use super::cache::{Block, Cache, IdlePreparers, split};
use super::{Covered, Preparer, Rules, SharedTile};
use crate::geometry::Rect;
use crate::geometry::tile::{SIDE, TilePos};
use crate::grid::Grid;
use crate::store::locked;
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// The blocks that a reader remembers along each axis, which spares it the grid's lock.
const RECENT: usize = 4;

/// One thread's access to the tiles of one grid and one set of rules, for the length of a call.
pub(crate) struct TileReader<'a> {
    grid: &'a Grid,
    rules: &'a Arc<Rules>,
    recent: [Option<(TilePos, Arc<Block>)>; RECENT * RECENT],
    /// Taken when the first tile is prepared, with the place to put it back.
    preparer: Option<(Preparer, IdlePreparers)>,
}

impl<'a> TileReader<'a> {
    pub fn new(grid: &'a Grid, rules: &'a Arc<Rules>) -> Self {
        Self { grid, rules, recent: Default::default(), preparer: None }
    }

    pub fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// The moves of the tile at `pos`.
    pub fn tile(&mut self, pos: TilePos) -> SharedTile {
        let ((place, index), grid, rules) = (split(pos), self.grid, self.rules);
        let recent = place.y as usize % RECENT * RECENT + place.x as usize % RECENT;
        let mut fresh = None;
        if self.recent[recent].as_ref().is_none_or(|known| known.0 != place) {
            let find = |or_make| {
                grid.derived().with(|all: &mut Cache| all.block(grid, rules, place, or_make))
            };
            let mut block = find(grid.bounds().is_some());
            if block.is_none() {
                // Crossing the bare background of an endless grid takes no memory.
                let tile = self.prepare(pos, &within(grid.extent(), pos));
                if tile.bytes() == 0 {
                    return tile;
                }
                (block, fresh) = (find(true), Some(tile));
            }
            self.recent[recent] = block.map(|block| (place, block));
        }
        let Some((_, block)) = &self.recent[recent] else { return SharedTile::default() };
        let entry = &block.entries[index];
        let tile = entry.ready.get_or_init(|| {
            let tile = fresh.unwrap_or_else(|| {
                let (preparer, covered) =
                    (taken(&mut self.preparer, grid, rules), within(grid.extent(), pos));
                preparer.prepare(grid, rules, pos, &covered, entry.before_repricing.0.as_deref())
            });
            block.bytes.fetch_add(tile.bytes(), Ordering::Relaxed);
            tile
        });
        tile.clone()
    }

    /// The moves of the tile at `pos`, where cells that are not `covered` count as walls. It is
    /// shared only if that makes no difference to it.
    pub fn covered_tile(&mut self, pos: TilePos, covered: &Covered) -> SharedTile {
        if covered.as_flattened().iter().all(|bits| *bits == [!0; SIDE]) {
            return self.tile(pos);
        }
        let read = pos.rect().extended(1, self.rules.size()).intersection(self.grid.extent());
        let needed = within(read.unwrap_or_default(), pos);
        let rows = needed.as_flattened().as_flattened().iter();
        if rows.zip(covered.as_flattened().as_flattened()).all(|(needed, own)| needed & !own == 0) {
            self.tile(pos)
        } else {
            self.prepare(pos, covered)
        }
    }

    /// Offers the memory of a tile that was replaced, for the next one to be prepared.
    pub fn retire(&mut self, tile: SharedTile) {
        if tile.is_unshared() {
            taken(&mut self.preparer, self.grid, self.rules).retire(tile);
        }
    }

    fn prepare(&mut self, pos: TilePos, covered: &Covered) -> SharedTile {
        let (grid, rules) = (self.grid, self.rules);
        taken(&mut self.preparer, grid, rules).prepare(grid, rules, pos, covered, None)
    }
}

fn taken<'a>(
    preparer: &'a mut Option<(Preparer, IdlePreparers)>,
    grid: &Grid,
    rules: &Arc<Rules>,
) -> &'a mut Preparer {
    let own = preparer.get_or_insert_with(|| {
        let idle = grid.derived().with(|cache: &mut Cache| cache.preparers(grid, rules));
        let preparer = locked(&idle).pop();
        (preparer.unwrap_or_default(), idle)
    });
    &mut own.0
}

impl Drop for TileReader<'_> {
    fn drop(&mut self) {
        if let Some((preparer, idle)) = self.preparer.take() {
            locked(&idle).push(preparer);
        }
    }
}

/// The cells of `area` in the tile at `pos` and in its neighbours.
#[inline]
pub(crate) fn within(area: Rect, pos: TilePos) -> Covered {
    let around = pos.rect().grown(SIDE as u32);
    if area.intersection(around) == Some(around) {
        return [[[!0; SIDE]; 3]; 3];
    }
    let mut covered = Covered::default();
    for (bits, place) in covered.as_flattened_mut().iter_mut().zip(0..) {
        pos.offset(place % 3 - 1, place / 3 - 1).mark(area, bits);
    }
    covered
}
