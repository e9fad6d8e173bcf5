//! Finding the costs in a tile that nothing supports any more.

use super::CostTile;
use super::ring::{Ring, at_least, toward, with_sides};
use super::weights::lacks;
use crate::cost::TileCosts;
use crate::geometry::direction::OFFSETS;
use crate::geometry::tile::{SIDE, TileBits};
use crate::simd::{Row, Simd};
use crate::units::NEVER;

/// The cells whose cost no longer comes from a goal, from the cells `kept`, or from beyond the
/// tile. Both sets are bit `y` of word `x`.
#[inline(always)]
pub(crate) fn unsupported<S: Simd>(
    ring: &Ring<'_>,
    costs: &TileCosts,
    goals: &CostTile,
    kept: &TileBits,
) -> TileBits {
    // Cells with no cost are at least as high as any goal, so they are exempt too.
    let exempt = at_least::<S>(ring.middle, goals).or(Row::load(kept));
    let supports = ring.supports::<S, false>(costs);
    let mut lost = S::Narrow::splat(0);
    loop {
        let below = Row::load(&lost.lanes::<u16>().map(|column| column >> 1));
        let lost_around =
            [with_sides(0, lost.add(lost), 0), with_sides(0, lost, 0), with_sides(0, below, 0)];
        let mut supported = exempt;
        for (direction, cells) in supports.iter().enumerate() {
            supported = supported.or(cells.and(toward(&lost_around, direction).not()));
        }
        if supported.not().xor(lost).is_zero() {
            return lost.lanes();
        }
        lost = supported.not();
    }
}

/// Takes the cost from the cells `lost`, and returns the lowest of those costs.
#[inline(always)]
pub(crate) fn erase<S: Simd>(tile: &mut CostTile, lost: &TileBits) -> u32 {
    let lost = S::widen(Row::load(lost));
    let mut lowest = S::Wide::splat(NEVER);
    for (y, stored) in tile.0.iter_mut().enumerate() {
        let (row, kept) = (S::Wide::load(stored), lacks(lost, Row::splat(1 << y)));
        lowest = lowest.min(row.or(kept));
        // Written as a sum, so that it does not compile to a masked store.
        *stored = row.add(row.not().and(kept.not())).lanes();
    }
    tile.forget_columns();
    lowest.lowest()
}

/// The directions of the tiles with a cell beside one of those `lost`.
#[inline(always)]
pub(crate) fn sides_touched(lost: &TileBits) -> impl Iterator<Item = usize> + use<> {
    let columns = [lost[0], lost.iter().fold(0, |all, column| all | column), lost[SIDE - 1]];
    (0..8).filter(move |&direction| {
        let (dx, dy) = OFFSETS[direction];
        columns[(dx + 1) as usize] & [1, !0, 1 << (SIDE - 1)][(dy + 1) as usize] != 0
    })
}
