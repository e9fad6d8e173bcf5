//! The way out of a wall, and off avoided terrain. Both are found when asked for.

use super::solution::Solution;
use crate::cost::TileCosts;
use crate::geometry::direction::neighbor;
use crate::geometry::tile::{SIDE, TileBits, TilePos, Tiles, has_bit};
use crate::geometry::{Cell, Rect};

/// How far the way out of a wall is looked for.
const FARTHEST: i32 = 256;
/// How far a walk over avoided terrain is looked for, so that a row of the search fits 128 bits.
const WALK: usize = 63;

/// A square of cells round the one asked about, with an empty row above and below.
type Patch = [u128; 2 * WALK + 3];

impl Solution {
    /// The nearest cell that an agent can stand on; among equals, the one with the lowest cost.
    pub(super) fn nearest_standable(&self, from: Cell) -> Option<Cell> {
        let mut best = None;
        let squared =
            |best: Option<(i32, u32, Cell)>| best.map_or(FARTHEST * FARTHEST, |best| best.0);
        for ring in 0..=FARTHEST / SIDE as i32 {
            let nearest = ((ring - 1) * SIDE as i32 + 1).max(0);
            if nearest * nearest > squared(best) {
                break;
            }
            for pos in tiles_in_ring(TilePos::of(from), ring) {
                let Some(slot) = self.index.get(pos) else { continue };
                for cell in
                    nearest_in_each_row(pos, &self.sites[slot as usize].costs.standable, from.x)
                {
                    let distance = (cell.x - from.x).pow(2) + (cell.y - from.y).pow(2);
                    if distance <= squared(best) {
                        let rank = (distance, self.cost(cell), cell);
                        best = Some(best.map_or(rank, |best| rank.min(best)));
                    }
                }
            }
        }
        best.map(|(_, _, cell)| cell)
    }

    /// The next cell of the shortest walk off avoided terrain, which passes through no wall.
    pub(super) fn way_off_avoided(&self, from: Cell) -> Option<Cell> {
        // A shoreline is thin, so one step nearly always does.
        let can_stand = |&cell: &Cell| {
            self.locate(cell)
                .is_some_and(|(slot, index)| has_bit(&self.sites[slot].costs.standable, index))
        };
        let beside = (0..4).map(|direction| neighbor(from, direction)).filter(can_stand);
        beside.min_by_key(|&cell| (self.cost(cell), cell)).or_else(|| self.long_way_off(from))
    }

    fn long_way_off(&self, from: Cell) -> Option<Cell> {
        let area = Rect::from(from).grown(WALK as u32);
        let avoided = self.patch(area, |costs| &costs.avoided);
        let standable = self.patch(area, |costs| &costs.standable);
        let mut walked = only(area, from);
        for steps in 1..=WALK {
            let beside = widened(&walked);
            let exits = cells_in(area, both(&beside, &standable));
            if let Some(exit) = exits.min_by_key(|&cell| (self.cost(cell), cell)) {
                let back =
                    (1..steps).fold(only(area, exit), |back, _| both(&widened(&back), &avoided));
                let mut next = (0..4).map(|direction| neighbor(from, direction));
                return next.find(|&cell| both(&only(area, cell), &back) != [0; _]);
            }
            if std::mem::replace(&mut walked, both(&beside, &avoided)) == walked {
                return None;
            }
        }
        None
    }

    fn patch(&self, area: Rect, bits: impl Fn(&TileCosts) -> &TileBits) -> Patch {
        let mut patch: Patch = [0; _];
        for pos in Tiles::touching(area) {
            let Some(slot) = self.index.get(pos) else { continue };
            let (dx, dy) = (pos.cell(0).x - area.origin().x, pos.cell(0).y - area.origin().y);
            for (y, &row) in (dy..).zip(bits(&self.sites[slot as usize].costs)) {
                if (0..area.height() as i32).contains(&y) {
                    patch[y as usize + 1] |= u128::from(row) >> (-dx).max(0) << dx.max(0);
                }
            }
        }
        patch
    }
}

fn tiles_in_ring(middle: TilePos, ring: i32) -> impl Iterator<Item = TilePos> {
    (-ring..=ring).flat_map(move |dy| {
        let stride = if dy.abs() == ring { 1 } else { 2 * ring as usize };
        (-ring..=ring).step_by(stride).map(move |dx| middle.offset(dx, dy))
    })
}

/// In each row, the set cells that are nearest to column `x` on its two sides.
fn nearest_in_each_row(pos: TilePos, bits: &TileBits, x: i32) -> impl Iterator<Item = Cell> {
    let to_the_west = ((1u32 << (x - pos.cell(0).x).clamp(0, SIDE as i32)) - 1) as u16;
    bits.iter().enumerate().filter(|(_, row)| **row != 0).flat_map(move |(y, &row)| {
        let east = Some(row & !to_the_west).filter(|&cells| cells != 0).map(u16::trailing_zeros);
        let columns = (row & to_the_west).checked_ilog2().into_iter().chain(east);
        columns.map(move |column| pos.cell(y * SIDE + column as usize))
    })
}

fn only(area: Rect, cell: Cell) -> Patch {
    let mut patch: Patch = [0; _];
    patch[(cell.y - area.origin().y) as usize + 1] = 1 << (cell.x - area.origin().x);
    patch
}

fn both(a: &Patch, b: &Patch) -> Patch {
    std::array::from_fn(|y| a[y] & b[y])
}

/// The cells, and those one straight step from them.
fn widened(cells: &Patch) -> Patch {
    let mut wider: Patch = [0; _];
    for (row, near) in wider[1..].iter_mut().zip(cells.windows(3)) {
        *row = near[0] | near[1] << 1 | near[1] | near[1] >> 1 | near[2];
    }
    wider
}

fn cells_in(area: Rect, patch: Patch) -> impl Iterator<Item = Cell> {
    (-1..).zip(patch).filter(|&(_, row)| row != 0).flat_map(move |(y, row)| {
        (0..128).filter(move |x| row >> x & 1 != 0).map(move |x| area.origin().offset(x, y))
    })
}
