//! Each cell's best move in a settled field, in four bits.

use super::ring::{Ring, at_least, toward, with_low_bit};
use super::weights::step;
use super::{CostTile, NO_COSTS};
use crate::cost::{Kind, TileCosts};
use crate::geometry::direction::{EAST, SOUTH_EAST, is_diagonal};
use crate::geometry::tile::SIDE;
use crate::simd::{Row, Simd};

/// A word for each column, made of four sets of 16 cells: the three bits of the direction, and
/// whether there is one. A cell has none if it stays, takes a link, or has no cost.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct MoveTile(pub [u64; SIDE]);

impl MoveTile {
    #[inline(always)]
    pub fn direction(&self, index: usize) -> Option<usize> {
        Self::direction_in(&self.0, index % SIDE, index / SIDE % SIDE)
    }

    /// The direction of the cell in column `x` and row `y` of a tile's words.
    #[inline(always)]
    pub fn direction_in(words: &[u64; SIDE], x: usize, y: usize) -> Option<usize> {
        let bits = words[x] >> y & 0x0001_0001_0001_0001;
        // The product gathers the four bits at the top.
        let code = bits.wrapping_mul(0x1000_2000_4000_8000) >> 60;
        (code as usize).checked_sub(8)
    }
}

/// `uncapped` says that no cost was dropped anywhere in the field.
#[inline(always)]
pub(crate) fn best_moves<S: Simd>(
    ring: &Ring<'_>,
    costs: &TileCosts,
    goals: Option<&CostTile>,
    uncapped: bool,
) -> MoveTile {
    best_moves_by::<S>(ring, costs, goals, uncapped, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// Like [`best_moves`], where ties go to the direction that comes first in `order`.
#[inline(always)]
pub(crate) fn best_moves_by<S: Simd>(
    ring: &Ring<'_>,
    costs: &TileCosts,
    goals: Option<&CostTile>,
    uncapped: bool,
    order: [usize; 8],
) -> MoveTile {
    let is_simple =
        uncapped && costs.kind != Kind::Weighted && costs.dearest < u32::from(u16::MAX / 2);
    let best = if is_simple { by_low_bits::<S>(ring, costs) } else { ring.supports::<S>(costs) };
    // An agent that can do no better than its own goal stays, and so does one with no cost.
    let stays = match goals {
        None if is_simple => S::Narrow::splat(0),
        _ => at_least::<S>(ring.middle, goals.unwrap_or(&NO_COSTS)),
    };

    let (mut taken, mut code) = (stays, [S::Narrow::splat(0); 4]);
    for direction in order {
        let cells = best[direction];
        let first = cells.and(taken.not());
        taken = taken.or(cells);
        for (bit, set) in code.iter_mut().enumerate() {
            if (direction | 8) >> bit & 1 != 0 {
                *set = set.or(first);
            }
        }
    }
    let sets: [[u16; SIDE]; 4] = bytemuck::cast(code);
    let mut moves = MoveTile::default();
    for (x, word) in moves.0.iter_mut().enumerate() {
        *word = (0..4).fold(0, |word, bit| word | u64::from(sets[bit][x]) << (SIDE * bit));
    }
    moves
}

/// In a tile of one price, two cells with a move between them both have a cost or both have none,
/// and differ by one step at most. So their low 16 bits tell which draws from which.
#[inline(always)]
fn by_low_bits<S: Simd>(ring: &Ring<'_>, costs: &TileCosts) -> [S::Narrow; 8] {
    let (straight, diagonal) = (step(costs, EAST), step(costs, SOUTH_EAST));
    let mut best = [S::Narrow::splat(0); 8];
    let mut rows = [ring.narrow::<S>(SIDE), ring.narrow::<S>(SIDE + 1), [S::Narrow::splat(0); 3]];
    for y in (0..SIDE).rev() {
        rows = [ring.narrow::<S>(y), rows[0], rows[1]];
        let wanted = [rows[1][1].sub(straight), rows[1][1].sub(diagonal)];
        for (direction, cells) in best.iter_mut().enumerate() {
            let matches = toward(&rows, direction).eq(wanted[usize::from(is_diagonal(direction))]);
            *cells = with_low_bit(*cells, matches);
        }
    }
    for (cells, allowed) in best.iter_mut().zip(&costs.allowed().by_column) {
        *cells = cells.and(Row::load(allowed));
    }
    best
}
