//! Settling a tile of corridors one cell wide. A sweep gains only a few cells there before the
//! next bend, so the corridors are walked instead.

use super::ring::with_low_bit;
use super::{CostTile, Improved};
use crate::cost::TileCosts;
use crate::geometry::direction::{EAST, NORTH, SOUTH, WEST, opposite};
use crate::geometry::tile::{AREA, SIDE};
use crate::simd::{Row, Simd};

/// Scratch space, and what a walk leaves behind.
#[derive(Clone, Default)]
pub(crate) struct Walk {
    /// Cells to go on from, each with the directions that are left to try.
    open: Vec<(u8, u8)>,
    /// Steps over the border: the direction, the cell of the neighbouring tile, and its new cost.
    pub exits: Vec<(usize, usize, u32)>,
}

impl Walk {
    /// Like [`relax`](super::relax), for a tile that [is all corridors](TileCosts::is_corridors).
    #[inline(always)]
    pub fn relax<S: Simd>(
        &mut self,
        tile: &mut CostTile,
        costs: &TileCosts,
        improved: Improved,
        cap: u32,
    ) {
        let (lowest, spread) =
            (S::Wide::splat(improved.lowest), S::Wide::splat(improved.highest - improved.lowest));
        let mut new = S::Wide::splat(0);
        for row in tile.0.iter().rev() {
            new = with_low_bit(new, S::Wide::load(row).sub(lowest).at_most(spread));
        }
        self.open.clear();
        self.exits.clear();
        let quarters: [u64; 4] = bytemuck::cast(S::narrow(new));
        for (quarter, mut cells) in quarters.map(u64::from_le).into_iter().enumerate() {
            while cells != 0 {
                let bit = cells.trailing_zeros() as usize;
                self.open.push(((bit % SIDE * SIDE + quarter * 4 + bit / SIDE) as u8, 0b1111));
                cells &= cells - 1;
            }
        }
        self.walk(tile, costs, cap);
    }

    #[inline(always)]
    fn walk(&mut self, tile: &mut CostTile, costs: &TileCosts, cap: u32) {
        let (allowed, mut next) = (&costs.allowed().by_row, 0);
        while let Some(&(start, onward)) = self.open.get(next) {
            next += 1;
            let (mut index, mut onward) = (usize::from(start), usize::from(onward));
            let mut cost = tile.at(index);
            // Follows one corridor to its end, and leaves the side ways for later.
            loop {
                let (x, y) = (index % SIDE, index / SIDE % SIDE);
                let way =
                    |direction: usize| usize::from(allowed[direction][y] >> x & 1) << direction;
                let ways = (way(EAST) | way(WEST) | way(SOUTH) | way(NORTH)) & onward;
                cost = cost.saturating_add(costs.steps[0]);
                if ways == 0 || cost > cap {
                    break;
                }
                if !ways.is_power_of_two() {
                    self.open.push((index as u8, (ways & (ways - 1)) as u8));
                }
                let direction = ways.trailing_zeros() as usize % 4;
                let (to, leaves) = BESIDE[index % AREA][direction];
                (index, onward) = (to.into(), !(1 << opposite(direction)));
                if leaves {
                    self.exits.push((direction, index, cost));
                }
                if leaves || cost >= tile.at(index) {
                    break;
                }
                *tile.at_mut(index) = cost;
            }
        }
    }
}

/// For each cell and straight direction: the cell there, and whether it is in another tile.
static BESIDE: [[(u8, bool); 4]; AREA] = {
    let mut beside = [[(0, false); 4]; AREA];
    let mut index = 0;
    while index < AREA {
        let (x, y, last) = (index % SIDE, index / SIDE, SIDE - 1);
        beside[index][EAST] = ((y * SIDE + (x + 1) % SIDE) as u8, x == last);
        beside[index][WEST] = ((y * SIDE + (x + last) % SIDE) as u8, x == 0);
        beside[index][SOUTH] = (((y + 1) % SIDE * SIDE + x) as u8, y == last);
        beside[index][NORTH] = (((y + last) % SIDE * SIDE + x) as u8, y == 0);
        index += 1;
    }
    beside
};
