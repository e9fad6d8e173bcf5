//! The small squares in which cells are stored and solved.

use super::{Cell, Rect};

/// Cells along a tile's side.
pub(crate) const SIDE: usize = 16;
/// Cells in a tile.
pub(crate) const AREA: usize = SIDE * SIDE;

/// One bit for each cell of a tile: bit `x` of row `y`.
pub(crate) type TileBits = [u16; SIDE];

/// A tile's place, counted in tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TilePos {
    pub y: i32,
    pub x: i32,
}

impl TilePos {
    #[inline]
    pub fn of(cell: Cell) -> Self {
        Self { x: cell.x >> 4, y: cell.y >> 4 }
    }

    #[inline]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self { x: self.x + dx, y: self.y + dy }
    }

    #[inline]
    pub fn rect(self) -> Rect {
        Rect::new(self.cell(0), SIDE as u32, SIDE as u32)
    }

    /// The inverse of [`index_in_tile`].
    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        Cell::new((self.x << 4) + (index % SIDE) as i32, (self.y << 4) + (index / SIDE) as i32)
    }

    /// Sets the bits of this tile's cells that lie in `area`.
    #[inline]
    pub fn mark(self, area: Rect, bits: &mut TileBits) {
        let Some(part) = area.intersection(self.rect()) else { return };
        let first = index_in_tile(part.origin());
        let columns = (u16::MAX >> (SIDE as u32 - part.width())) << (first % SIDE);
        // Over all rows, which vectorises.
        for (y, row) in (0u16..).zip(bits) {
            let is_inside = y.wrapping_sub((first / SIDE) as u16) < part.height() as u16;
            *row |= if is_inside { columns } else { 0 };
        }
    }
}

/// A cell's place in its tile, row by row.
#[inline]
pub(crate) fn index_in_tile(cell: Cell) -> usize {
    (cell.y & 15) as usize * SIDE + (cell.x & 15) as usize
}

#[inline]
pub(crate) fn has_bit(bits: &TileBits, index: usize) -> bool {
    bits[index / SIDE % SIDE] >> (index % SIDE) & 1 != 0
}

/// The tiles that a rectangle touches, row by row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tiles {
    first: TilePos,
    last: TilePos,
    next: Option<TilePos>,
}

impl Tiles {
    pub fn touching(area: Rect) -> Self {
        let (first, last) = (TilePos::of(area.origin()), TilePos::of(area.last()));
        Self { first, last, next: (!area.is_empty()).then_some(first) }
    }

    /// The same tiles as a rectangle whose cells stand for tiles.
    pub fn span(&self) -> Rect {
        Rect::spanning((self.first.x, self.first.y), (self.last.x, self.last.y))
    }
}

impl Iterator for Tiles {
    type Item = TilePos;

    #[inline]
    fn next(&mut self) -> Option<TilePos> {
        let tile = self.next?;
        self.next = if tile.x < self.last.x {
            Some(tile.offset(1, 0))
        } else {
            (tile.y < self.last.y).then_some(TilePos { x: self.first.x, y: tile.y + 1 })
        };
        Some(tile)
    }
}

/// Cuts `area` along tile borders.
pub(crate) fn tile_parts(area: Rect) -> impl Iterator<Item = (TilePos, Rect)> {
    Tiles::touching(area).filter_map(move |tile| Some((tile, area.intersection(tile.rect())?)))
}
