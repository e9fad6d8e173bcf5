//! Settling one tile by sweeps.
//!
//! A sweep lowers each row to the row before it plus a move, 16 cells at a time. Down and up
//! sweeps take the vertical and diagonal moves; after a transposition the same code takes the
//! horizontal ones. Where costs lie within 160 cells of each other, they are swept as 16-bit
//! offsets from the lowest new cost, which halves the work.

use super::weights::{Narrow, Wide, Width, fill_columns, fill_rows, lacks, step};
use super::{CostTile, Improved};
use crate::cost::{Kind, TileCosts};
use crate::geometry::direction::*;
use crate::geometry::tile::SIDE;
use crate::simd::{Row, Simd};

/// Room for a tile's weights as rows, by direction. East and west are held column by column.
pub(in crate::field) struct Scratch<S: Simd> {
    narrow: [[S::Narrow; SIDE]; 8],
    wide: [[S::Wide; SIDE]; 8],
}

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { narrow: bytemuck::Zeroable::zeroed(), wide: bytemuck::Zeroable::zeroed() }
    }
}

/// Lowers the tile's costs until no move within it lowers any more. The tile was in that state
/// but for the `improved` cells. Costs above `cap` are dropped.
#[inline(always)]
pub(in crate::field) fn relax<S: Simd>(
    tile: &mut CostTile,
    costs: &TileCosts,
    improved: Improved,
    cap: u32,
    scratch: &mut Scratch<S>,
) {
    let spread = improved.highest - improved.lowest;
    let crossing = costs.steps[1].saturating_mul(SIDE as u32);
    let may_fit = spread.saturating_add(crossing) < S::Narrow::MAX;
    if !(may_fit && relax_narrow::<S>(tile, costs, improved.lowest, cap, &mut scratch.narrow)) {
        relax_wide::<S>(tile, costs, cap, &mut scratch.wide);
    }
}

/// Returns false if a cost may have run past 16 bits. What it wrote is still right, but not final.
#[inline(always)]
fn relax_narrow<S: Simd>(
    tile: &mut CostTile,
    costs: &TileCosts,
    base: u32,
    cap: u32,
    weights: &mut [[S::Narrow; SIDE]; 8],
) -> bool {
    let (never, wide_base) = (S::Narrow::splat(S::Narrow::MAX), S::Wide::splat(base));
    // Costs below the base are settled. Raised to it, they can neither change nor mislead.
    let mut rows = [never; SIDE];
    for (row, stored) in rows.iter_mut().zip(&tile.0) {
        let offsets = S::Wide::load(stored).max(wide_base).sub(wide_base);
        *row = S::narrow(offsets.min(Row::splat(S::Narrow::MAX)));
    }

    settle::<S, Narrow>(&mut rows, costs, weights);

    let first_dropped = S::Narrow::splat((cap - base).saturating_add(1).min(S::Narrow::MAX));
    let mut highest = S::Narrow::splat(0);
    for (&row, stored) in rows.iter().zip(&mut tile.0) {
        highest = highest.max(row.sub(never));
        let dropped = S::widen(first_dropped.at_most(row)).eq(Row::splat(S::Narrow::MAX));
        *stored = S::widen(row).add(wide_base).or(dropped).min(Row::load(stored)).lanes();
    }
    highest.highest().saturating_add(costs.dearest) < S::Narrow::MAX
        || reaches_all::<S>(&rows, costs)
}

#[inline(always)]
fn reaches_all<S: Simd>(rows: &[S::Narrow; SIDE], costs: &TileCosts) -> bool {
    let never = S::Narrow::splat(S::Narrow::MAX);
    let mut movable = S::Narrow::splat(0);
    for allowed in &costs.allowed().by_column {
        movable = movable.or(Row::load(allowed));
    }
    let mut missed = S::Narrow::splat(0);
    for (y, row) in rows.iter().enumerate() {
        missed = missed.or(row.eq(never).and(lacks(movable, Row::splat(1 << y)).not()));
    }
    missed.is_zero()
}

#[inline(always)]
fn relax_wide<S: Simd>(
    tile: &mut CostTile,
    costs: &TileCosts,
    cap: u32,
    weights: &mut [[S::Wide; SIDE]; 8],
) {
    let mut rows: [S::Wide; SIDE] = bytemuck::cast(tile.0);
    settle::<S, Wide>(&mut rows, costs, weights);
    for (row, stored) in rows.iter().zip(&mut tile.0) {
        *stored = row.or(S::Wide::splat(cap + 1).at_most(*row)).lanes();
    }
}

#[inline(always)]
fn settle<S: Simd, W: Width<S>>(
    rows: &mut [W::Row; SIDE],
    costs: &TileCosts,
    weights: &mut [[W::Row; SIDE]; 8],
) {
    if costs.kind == Kind::Open {
        // With nothing in the way, a best route is diagonal and vertical moves, then horizontal.
        let steps = Uniform([step(costs, EAST), step(costs, SOUTH_EAST)]);
        sweep_vertically(rows, &steps);
        return sweep_horizontally(rows, &steps);
    }
    for (direction, lines) in weights.iter_mut().enumerate() {
        match direction {
            EAST | WEST => fill_columns::<S, W>(costs, direction, lines),
            _ => fill_rows::<S, W>(costs, direction, lines),
        }
    }
    // Horizontal sweeps leave no horizontal move to take, so once the vertical sweeps after them
    // find nothing, no move of any kind is left.
    let mut swept_across = false;
    while sweep_vertically(rows, weights) || !swept_across {
        sweep_horizontally(rows, weights);
        swept_across = true;
    }
}

trait Weights<R> {
    fn line(&self, direction: usize, number: usize) -> R;
}

struct Uniform<R>([R; 2]);

impl<R: Row> Weights<R> for Uniform<R> {
    #[inline(always)]
    fn line(&self, direction: usize, _: usize) -> R {
        self.0[usize::from(is_diagonal(direction))]
    }
}

impl<R: Row> Weights<R> for [[R; SIDE]; 8] {
    #[inline(always)]
    fn line(&self, direction: usize, number: usize) -> R {
        self[direction][number]
    }
}

/// Returns whether any cost fell. The two sweeps run side by side, to hide each other's latency.
#[inline(always)]
fn sweep_vertically<R: Row>(rows: &mut [R; SIDE], weights: &impl Weights<R>) -> bool {
    let (mut above, mut below) = (rows[0], rows[SIDE - 1]);
    let mut changed = R::splat(0);
    for down in 1..SIDE {
        let up = SIDE - 1 - down;
        let old = rows[down];
        above = lowered(old, above, weights, [NORTH, NORTH_WEST, NORTH_EAST], down);
        (rows[down], changed) = (above, changed.or(old.xor(above)));
        let old = rows[up];
        below = lowered(old, below, weights, [SOUTH, SOUTH_WEST, SOUTH_EAST], up);
        (rows[up], changed) = (below, changed.or(old.xor(below)));
    }
    !changed.is_zero()
}

#[inline(always)]
fn lowered<R: Row>(
    row: R,
    source: R,
    weights: &impl Weights<R>,
    [straight, west, east]: [usize; 3],
    y: usize,
) -> R {
    let never = R::splat(R::MAX);
    row.min(source.saturating_add(weights.line(straight, y)))
        .min(source.west(never).saturating_add(weights.line(west, y)))
        .min(source.east(never).saturating_add(weights.line(east, y)))
}

#[inline(always)]
fn sweep_horizontally<R: Row>(rows: &mut [R; SIDE], weights: &impl Weights<R>) {
    R::transpose(rows);
    let (mut west, mut east) = (rows[0], rows[SIDE - 1]);
    for rightward in 1..SIDE {
        let leftward = SIDE - 1 - rightward;
        west = rows[rightward].min(west.saturating_add(weights.line(WEST, rightward)));
        rows[rightward] = west;
        east = rows[leftward].min(east.saturating_add(weights.line(EAST, leftward)));
        rows[leftward] = east;
    }
    R::transpose(rows);
}
