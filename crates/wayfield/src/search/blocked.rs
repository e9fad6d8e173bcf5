//! Cells that count as walls to one search.

use crate::geometry::Cell;
use crate::geometry::tile::TilePos;
use crate::store::ByTile;
use std::fmt;
use std::sync::Arc;

/// Cells to [block](crate::Trip::blocked_set) on many trips, indexed once. A trip then pays only for
/// those near its way. Clones share the memory.
///
/// ```
/// use wayfield::{BlockedCells, Cell, Trip};
///
/// let units = BlockedCells::new(&[Cell::new(4, 4), Cell::new(5, 4)]);
/// let trip = Trip::new((0, 0), (30, 12)).blocked_set(&units);
/// ```
#[derive(Clone, Default)]
pub struct BlockedCells(Option<Arc<Indexed>>);

#[derive(Default)]
struct Indexed {
    cells: Vec<Cell>,
    by_tile: ByTile,
}

impl BlockedCells {
    /// Indexes these cells. Any may be repeated, or lie off the map.
    pub fn new(cells: &[Cell]) -> Self {
        let mut set = Self::default();
        set.refill(cells);
        set
    }

    /// Reuses its memory if no clone shares it.
    pub(crate) fn refill(&mut self, cells: &[Cell]) {
        let mut own = self.0.take().filter(|own| Arc::strong_count(own) == 1);
        if !cells.is_empty() {
            own.get_or_insert_default();
        }
        if let Some(Indexed { cells: kept, by_tile }) = own.as_mut().and_then(Arc::get_mut) {
            cells.clone_into(kept);
            by_tile.fill(cells.iter().copied());
        }
        self.0 = own;
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        self.0.as_ref().map_or(&[], |own| &own.cells)
    }

    /// Whether it was made from this list. That takes constant time for its own.
    pub(crate) fn is(&self, cells: &[Cell]) -> bool {
        std::ptr::eq(self.cells(), cells) || self.cells() == cells
    }

    pub(crate) fn in_tile(&self, pos: TilePos) -> impl Iterator<Item = Cell> {
        let near =
            self.0.iter().flat_map(move |own| own.by_tile.around(pos).map(|at| own.cells[at]));
        near.filter(move |&cell| TilePos::of(cell) == pos)
    }
}

/// Two are equal if they were made from equal lists.
impl PartialEq for BlockedCells {
    fn eq(&self, other: &Self) -> bool {
        self.is(other.cells())
    }
}

impl fmt::Debug for BlockedCells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlockedCells").field("cells", &self.cells().len()).finish()
    }
}
