//! The cells of a hexagonal or staggered map, as the nodes of its graph.

use crate::places::is_open;
use wayfield::{Cell, Rect};
use wayfield_io::{Map, Stagger};

/// How far the way out of a wall is looked for, in rows and columns.
const FARTHEST_WAY_OUT: u32 = 16;

/// A cell off the map gives a number that is no node.
pub fn node_of(area: Rect, cell: Cell) -> u32 {
    area.index_of(cell).map_or(u32::MAX, |index| index as u32)
}

pub fn cell_of(area: Rect, node: u32) -> Cell {
    area.origin().offset((node % area.width()) as i32, (node / area.width()) as i32)
}

/// The way out of a wall.
pub fn nearest_open(map: &Map, stagger: Stagger, from: Cell) -> Option<Cell> {
    let open = Rect::from(from).grown(FARTHEST_WAY_OUT).cells().filter(|&cell| is_open(map, cell));
    open.min_by_key(|&cell| stagger.distance(from, cell).to_bits())
}
