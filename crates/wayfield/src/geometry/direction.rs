//! The eight moves, numbered in the order that breaks ties.

use super::Cell;

pub(crate) const EAST: usize = 0;
pub(crate) const WEST: usize = 1;
pub(crate) const SOUTH: usize = 2;
pub(crate) const NORTH: usize = 3;
pub(crate) const SOUTH_EAST: usize = 4;
pub(crate) const NORTH_WEST: usize = 5;
pub(crate) const SOUTH_WEST: usize = 6;
pub(crate) const NORTH_EAST: usize = 7;

/// Each direction as (dx, dy). South is toward higher rows.
pub(crate) const OFFSETS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (-1, 1), (1, -1)];

#[inline]
pub(crate) const fn opposite(direction: usize) -> usize {
    direction ^ 1
}

#[inline]
pub(crate) const fn is_diagonal(direction: usize) -> bool {
    direction >= SOUTH_EAST
}

#[inline]
pub(crate) const fn neighbor(cell: Cell, direction: usize) -> Cell {
    cell.offset(OFFSETS[direction].0, OFFSETS[direction].1)
}

/// The two diagonals beside a straight direction, the northern or western one first.
#[inline]
pub(crate) const fn diagonals_beside(side: usize) -> [usize; 2] {
    match side {
        NORTH => [NORTH_WEST, NORTH_EAST],
        SOUTH => [SOUTH_WEST, SOUTH_EAST],
        WEST => [NORTH_WEST, SOUTH_WEST],
        _ => [NORTH_EAST, SOUTH_EAST],
    }
}
