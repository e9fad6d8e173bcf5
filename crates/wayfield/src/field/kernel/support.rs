//! Finding, for each cell, the neighbours that its cost can come from.

use super::weights::{lacks, step};
use super::{CostTile, MoveTile, corner_index};
use crate::cost::{Kind, TileCosts};
use crate::geometry::direction::*;
use crate::geometry::tile::{SIDE, TileBits};
use crate::simd::{Row, Simd};
use crate::units::NEVER;

/// A tile's costs with those of its neighbours, by direction.
pub(in crate::field) struct Ring<'a> {
    pub middle: &'a CostTile,
    pub around: [&'a CostTile; 8],
}

impl Ring<'_> {
    /// Row `y` of the 18, with the costs beyond its two ends.
    #[inline(always)]
    fn row(&self, y: usize) -> (u32, &[u32; SIDE], u32) {
        let corner =
            |direction: usize| self.around[direction].at(corner_index(opposite(direction)));
        match y {
            0 => (corner(NORTH_WEST), &self.around[NORTH].0[SIDE - 1], corner(NORTH_EAST)),
            1..=SIDE => (
                self.around[WEST].0[y - 1][SIDE - 1],
                &self.middle.0[y - 1],
                self.around[EAST].0[y - 1][0],
            ),
            _ => (corner(SOUTH_WEST), &self.around[SOUTH].0[0], corner(SOUTH_EAST)),
        }
    }

    /// Each cell's western neighbour, the cell, and its eastern neighbour.
    #[inline(always)]
    fn wide<S: Simd>(&self, y: usize) -> [S::Wide; 3] {
        let (west, row, east) = self.row(y);
        with_sides(west, S::Wide::load(row), east)
    }

    /// The same, cut to their low 16 bits.
    #[inline(always)]
    fn narrow<S: Simd>(&self, y: usize) -> [S::Narrow; 3] {
        let (west, row, east) = self.row(y);
        with_sides(west, S::narrow(S::Wide::load(row).and(Row::splat(S::Narrow::MAX))), east)
    }
}

#[inline(always)]
fn with_sides<R: Row>(west: u32, row: R, east: u32) -> [R; 3] {
    [row.west(R::splat(west)), row, row.east(R::splat(east))]
}

#[inline(always)]
fn toward<R: Row>(rows: &[[R; 3]; 3], direction: usize) -> R {
    let (dx, dy) = OFFSETS[direction];
    rows[(dy + 1) as usize][(dx + 1) as usize]
}

/// A mask of the cells that would get their cost or less from `direction`, were that allowed.
#[inline(always)]
fn could_draw<S: Simd>(
    rows: &[[S::Wide; 3]; 3],
    costs: &TileCosts,
    direction: usize,
    y: usize,
) -> S::Wide {
    let weight = match costs.kind {
        Kind::Weighted => Row::load(costs.weight_row(direction, y)),
        _ => step(costs, direction),
    };
    toward(rows, direction).saturating_add(weight).at_most(rows[1][1])
}

/// The cells whose cost no longer comes from a goal, from the cells `kept`, or from beyond the
/// tile. Both sets are bit `y` of word `x`.
#[inline(always)]
pub(in crate::field) fn unsupported<S: Simd>(
    ring: &Ring<'_>,
    costs: &TileCosts,
    goals: &CostTile,
    kept: &TileBits,
) -> TileBits {
    let mut drawing = [S::Wide::splat(0); 8];
    let mut exempt = S::Wide::splat(0);
    let mut rows = [ring.wide::<S>(0), ring.wide::<S>(0), ring.wide::<S>(1)];
    for (y, goals) in goals.0.iter().enumerate() {
        rows = [rows[1], rows[2], ring.wide::<S>(y + 2)];
        let bit = S::Wide::splat(1 << y);
        // This holds for cells with no cost too.
        exempt = exempt.or(S::Wide::load(goals).at_most(rows[1][1]).and(bit));
        for (direction, cells) in drawing.iter_mut().enumerate() {
            *cells = cells.or(could_draw::<S>(&rows, costs, direction, y).and(bit));
        }
    }
    let (none, exempt) = (S::Narrow::splat(0), S::narrow(exempt).or(Row::load(kept)));
    let mut supports = [none; 8];
    for (direction, cells) in supports.iter_mut().enumerate() {
        *cells =
            S::narrow(drawing[direction]).and(Row::load(&costs.allowed().by_column[direction]));
    }

    let mut lost = none;
    loop {
        let below: TileBits = lost.lanes::<u16>().map(|column| column >> 1);
        let lost_around = [
            with_sides(0, lost.add(lost), 0),
            with_sides(0, lost, 0),
            with_sides(0, Row::load(&below), 0),
        ];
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
pub(in crate::field) fn erase<S: Simd>(tile: &mut CostTile, lost: &TileBits) -> u32 {
    let lost = S::widen(Row::load(lost));
    let mut lowest = S::Wide::splat(NEVER);
    for (y, stored) in tile.0.iter_mut().enumerate() {
        let (row, kept) = (S::Wide::load(stored), lacks(lost, Row::splat(1 << y)));
        lowest = lowest.min(row.or(kept));
        *stored = row.or(kept.not()).lanes();
    }
    lowest.lowest()
}

#[inline(always)]
fn best_moves_wide<S: Simd>(ring: &Ring<'_>, costs: &TileCosts, moves: &mut MoveTile) {
    let mut rows = [ring.wide::<S>(0), ring.wide::<S>(0), ring.wide::<S>(1)];
    for (y, moves) in moves.iter_mut().enumerate() {
        rows = [rows[1], rows[2], ring.wide::<S>(y + 2)];
        let mut found = S::Wide::splat(0);
        for direction in (0..8).rev() {
            found = found.add(found).sub(could_draw::<S>(&rows, costs, direction, y));
        }
        let found = S::narrow(found.and(rows[1][1].eq(Row::splat(NEVER)).not()));
        *moves = S::bytes(found.and(allowed_in_row::<S>(costs, y)));
    }
}

/// For each cell of a settled field, the directions from which it draws exactly its cost.
///
/// `uncapped` says that no cost was dropped. Then in a tile of one price, two cells with a move
/// between them differ by one step at most, and their low 16 bits tell all.
#[inline(always)]
pub(in crate::field) fn best_moves<S: Simd>(
    ring: &Ring<'_>,
    costs: &TileCosts,
    uncapped: bool,
    moves: &mut MoveTile,
) {
    if !uncapped || costs.kind == Kind::Weighted || costs.dearest > S::Narrow::MAX / 2 {
        return best_moves_wide::<S>(ring, costs, moves);
    }
    let (straight, diagonal) = (step(costs, EAST), step(costs, SOUTH_EAST));
    let mut rows = [ring.narrow::<S>(0), ring.narrow::<S>(0), ring.narrow::<S>(1)];
    for (y, moves) in moves.iter_mut().enumerate() {
        rows = [rows[1], rows[2], ring.narrow::<S>(y + 2)];
        let wanted = [rows[1][1].sub(straight), rows[1][1].sub(diagonal)];
        let mut found = S::Narrow::splat(0);
        for direction in (0..8).rev() {
            let matches = toward(&rows, direction).eq(wanted[usize::from(is_diagonal(direction))]);
            // A mask is −1, so this shifts the match in as the lowest bit.
            found = found.add(found).sub(matches);
        }
        *moves = S::bytes(found.and(allowed_in_row::<S>(costs, y)));
    }
}

#[inline(always)]
fn allowed_in_row<S: Simd>(costs: &TileCosts, y: usize) -> S::Narrow {
    let mut barred = S::Narrow::splat(0);
    if costs.kind != Kind::Open {
        for bits in costs.allowed().by_column.iter().rev() {
            barred = barred.add(barred).sub(lacks(Row::load(bits), Row::splat(1 << y)));
        }
    }
    barred.xor(Row::splat(0xff))
}
