//! Settling a tile of corridors one cell wide. A sweep gains only a few cells there before the
//! next bend, so the corridors are walked instead.

use super::ring::with_low_bit;
use super::{CostTile, Improved};
use crate::cost::TileCosts;
use crate::geometry::direction::{EAST, NORTH, SOUTH, WEST, opposite};
use crate::geometry::tile::{AREA, SIDE};
use crate::simd::{Row, Simd};
use std::hint::select_unpredictable;

/// A walk gives up after this many steps, which only a tile with many loops can take.
const MOST_STEPS: usize = 3 * AREA;

/// Scratch space, and what a walk leaves behind. An entry is a cell's index, and above it directions.
#[derive(Clone, Default)]
pub(crate) struct Walk(Option<Box<Lists>>);

#[derive(Clone)]
struct Lists {
    /// Cells to go on from, each with a bit for the directions that are left to try.
    open: [u16; AREA + MOST_STEPS],
    /// Cells whose step in one direction leads over the border.
    exits: [u16; AREA + MOST_STEPS],
    exit_count: usize,
}

impl Walk {
    /// Takes one of the last walk's steps over the border: its direction, its start, and its end in the
    /// neighbouring tile.
    #[inline(always)]
    pub fn next_exit(&mut self) -> Option<(usize, usize, usize)> {
        let lists = self.0.as_mut()?;
        lists.exit_count = lists.exit_count.checked_sub(1)?;
        let [index, direction] = lists.exits[lists.exit_count].to_le_bytes().map(usize::from);
        Some((direction % 4, index, usize::from(BESIDE[index][direction % 4]) % AREA))
    }

    /// Like [`relax`](super::relax), for a tile that [is all corridors](TileCosts::is_corridors).
    /// Returns false if it must be swept instead; what it wrote is right then, but not final.
    #[inline(always)]
    pub fn relax<S: Simd>(
        &mut self,
        tile: &mut CostTile,
        costs: &TileCosts,
        improved: Improved,
        cap: u32,
    ) -> bool {
        let step = u64::from(costs.steps[0]);
        if u64::from(improved.highest) + MOST_STEPS as u64 * step > cap.into() {
            return false;
        }
        if improved.may_lie(Improved::IN_COLUMNS) {
            tile.take_in_columns();
        }
        let (lowest, spread) =
            (S::Wide::splat(improved.lowest), S::Wide::splat(improved.highest - improved.lowest));
        let mut new = S::Wide::splat(0);
        for row in tile.0.iter().rev() {
            new = with_low_bit(new, S::Wide::load(row).sub(lowest).at_most(spread));
        }
        let lists = self.0.get_or_insert_with(Lists::new);
        let (ways, mut count) = (costs.ways(), 0);
        let quarters: [u64; 4] = bytemuck::cast(S::narrow(new));
        for (quarter, mut cells) in quarters.map(u64::from_le).into_iter().enumerate() {
            while cells != 0 {
                let bit = cells.trailing_zeros() as usize;
                let index = (bit % SIDE * SIDE + quarter * 4 + bit / SIDE) % AREA;
                lists.open[count] = index as u16 | ways[index] << 8;
                count += usize::from(ways[index] != 0);
                cells &= cells - 1;
            }
        }
        S::apart(
            #[inline(always)]
            || lists.walk(tile, (ways, costs.steps[0]), count),
        )
    }
}

impl Lists {
    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self { open: [0; _], exits: [0; _], exit_count: 0 })
    }

    /// Follows each corridor to its end, and leaves the side ways for later. Bends, forks and dead ends
    /// cannot be foreseen, so none of them is a branch.
    #[inline(always)]
    fn walk(
        &mut self,
        tile: &mut CostTile,
        (ways, step): (&[u16; AREA], u32),
        mut count: usize,
    ) -> bool {
        const ROOM: usize = AREA + MOST_STEPS;
        let (mut entry, mut next, mut exits) = (usize::from(self.open[0]), 1, 0);
        for _ in 0..MOST_STEPS {
            if next > count {
                self.exit_count = exits;
                return true;
            }
            let (index, direction) = (entry % AREA, (entry >> 8).trailing_zeros() as usize % 4);
            let others = entry ^ AREA << direction;
            self.open[count % ROOM] = others as u16;
            count += usize::from(others >= AREA);
            // A step over the border leads back to its own cell, whose cost it cannot lower.
            let beside = usize::from(BESIDE[index][direction]);
            let to = select_unpredictable(beside >= AREA, index, beside % AREA);
            self.exits[exits % ROOM] = (index | direction << 8) as u16;
            exits += beside / AREA;
            let (cost, known) = (tile.at(index) + step, tile.at(to));
            *tile.at_mut(to) = cost.min(known);
            let onward = usize::from(ways[to]) & !(1 << opposite(direction));
            let onward = select_unpredictable(cost < known, onward, 0);
            entry =
                select_unpredictable(onward != 0, to | onward << 8, self.open[next % ROOM].into());
            next += usize::from(onward == 0);
        }
        false
    }
}

/// For each cell and straight direction: the cell there, plus [`AREA`] if that is in another tile.
static BESIDE: [[u16; 4]; AREA] = {
    const fn at(x: usize, y: usize, leaves: bool) -> u16 {
        (y % SIDE * SIDE + x % SIDE + leaves as usize * AREA) as u16
    }
    let mut beside = [[0; 4]; AREA];
    let mut index = 0;
    while index < AREA {
        let (x, y, last) = (index % SIDE, index / SIDE, SIDE - 1);
        beside[index][EAST] = at(x + 1, y, x == last);
        beside[index][WEST] = at(x + last, y, x == 0);
        beside[index][SOUTH] = at(x, y + 1, y == last);
        beside[index][NORTH] = at(x, y + last, y == 0);
        index += 1;
    }
    beside
};
