//! Each cell's best move in a settled field, in four bits.

use super::ring::{LowBits, Ring, at_least};
use super::weights::step;
use super::{CostTile, NO_COSTS};
use crate::cost::{Kind, TileCosts};
use crate::geometry::direction::{EAST, OFFSETS, SOUTH_EAST, is_diagonal};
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
    scratch: &mut LowBits,
) -> MoveTile {
    best_moves_by::<S>(ring, costs, goals, uncapped, scratch, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// Like [`best_moves`], where ties go to the direction that comes first in `order`.
#[inline(always)]
pub(crate) fn best_moves_by<S: Simd>(
    ring: &Ring<'_>,
    costs: &TileCosts,
    goals: Option<&CostTile>,
    uncapped: bool,
    scratch: &mut LowBits,
    order: [usize; 8],
) -> MoveTile {
    let best = match uncapped {
        true if fits_low_bits(costs) => by_low_bits::<S>(ring, costs, scratch),
        true => ring.supports::<S, true>(costs),
        false => ring.supports::<S, false>(costs),
    };
    // An agent that can do no better than its own goal stays, and so does one with no cost.
    let stays = match goals {
        None if uncapped => S::Narrow::splat(0),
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

/// Two cells with a move between them both have a cost or both have none, and there is a way back of
/// two moves at most. So what a move loses is at most three times the dearest. If that fits 16 bits, the
/// costs' low bits tell which draws from which.
#[inline(always)]
fn fits_low_bits(costs: &TileCosts) -> bool {
    costs.dearest < u32::from(u16::MAX) / if costs.kind == Kind::Weighted { 3 } else { 2 }
}

#[inline(always)]
fn by_low_bits<S: Simd>(ring: &Ring<'_>, costs: &TileCosts, low: &mut LowBits) -> [S::Narrow; 8] {
    ring.low_bits::<S>(low);
    let (low, mut best) = (std::hint::black_box(&*low), [S::Narrow::splat(0); 8]);
    if costs.kind == Kind::Weighted {
        for (direction, cells) in best.iter_mut().enumerate() {
            let (plane, offset) = (costs.plane(direction), OFFSETS[direction]);
            for y in 0..SIDE {
                let wanted = low.row::<S::Narrow>(y, (0, 0)).sub(Row::load(plane.row(y)));
                *cells = with_high_bit(*cells, wanted.eq(low.row(y, offset)));
            }
        }
    } else {
        let (straight, diagonal) = (step(costs, EAST), step(costs, SOUTH_EAST));
        for y in 0..SIDE {
            let own: S::Narrow = low.row(y, (0, 0));
            let wanted = [own.sub(straight), own.sub(diagonal)];
            for (direction, cells) in best.iter_mut().enumerate() {
                let wanted = wanted[usize::from(is_diagonal(direction))];
                *cells = with_high_bit(*cells, wanted.eq(low.row(y, OFFSETS[direction])));
            }
        }
    }
    for (cells, allowed) in best.iter_mut().zip(&costs.allowed().by_column) {
        *cells = cells.and(Row::load(allowed));
    }
    best
}

/// Shifts `bits` down, and a mask in as the highest bit. The lowest must be clear. This is a rounded mean,
/// which is one instruction.
#[inline(always)]
fn with_high_bit<R: Row>(bits: R, mask: R) -> R {
    let (mut bits, mask) = (bits.lanes::<u16>(), mask.lanes::<u16>());
    for lane in 0..SIDE {
        bits[lane] = ((u32::from(bits[lane]) + u32::from(mask[lane]) + 1) >> 1) as u16;
    }
    R::load(&bits)
}
