//! Settling one tile.
//!
//! Costs are swept as offsets from the lowest new one: in 16 bits where they lie within 160 cells
//! of it, which halves the work, and else in 31.

use super::border::allowed_along;
use super::sweep::{Lines, settle};
use super::weights::{Narrow, Wide, Width, lacks, step};
use super::{CostTile, Improved, edge};
use crate::cost::{Kind, TileCosts};
use crate::geometry::direction::*;
use crate::geometry::tile::{AREA, SIDE};
use crate::simd::{Row, Simd};
use crate::units::{HIGHEST, NEVER};

/// Room for a tile's weights.
pub(crate) struct Scratch<S: Simd> {
    narrow: [[S::Narrow; SIDE]; 8],
    wide: [[S::Wide; SIDE]; 8],
}

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { narrow: bytemuck::Zeroable::zeroed(), wide: bytemuck::Zeroable::zeroed() }
    }
}

/// What a settled tile has for its neighbours, by side. Costs that did not change may be too high.
pub(crate) enum Sides<R> {
    /// What the cells beyond each side can draw from it, not yet capped.
    Offers([R; 4]),
    /// The tile's own costs, where only the neighbour knows what its cells pay.
    Costs([R; 4]),
}

/// Lowers the tile's costs until no move within it lowers any more. The tile was in that state but
/// for the `improved` cells. Costs above `cap` are dropped. If it `is_new`, it has no others.
#[inline(always)]
pub(crate) fn relax<S: Simd>(
    tile: &mut CostTile,
    costs: &TileCosts,
    (improved, is_new): (Improved, bool),
    cap: u32,
    scratch: &mut Scratch<S>,
) -> Sides<S::Wide> {
    let mut is_blank = is_new && !improved.may_lie(Improved::INSIDE);
    let spread = improved.highest - improved.lowest;
    // Costs rise along the border or across the tile, but not at the full rate in both ways at once.
    let across = costs.steps[1].saturating_mul(SIDE as u32);
    let likely_span = spread.max(across).saturating_add(spread.min(across) / 2 + 1);
    if likely_span < Narrow::<S>::CEILING
        && let Some(sides) = S::apart(
            #[inline(always)]
            || {
                relax_as::<Narrow<S>>(
                    tile,
                    costs,
                    (improved.lowest, is_blank),
                    cap,
                    &mut scratch.narrow,
                )
            },
        )
    {
        return sides;
    }
    is_blank &= likely_span >= Narrow::<S>::CEILING;
    if likely_span < Wide::<S>::CEILING
        && let Some(sides) = S::apart(
            #[inline(always)]
            || {
                relax_as::<Wide<S>>(
                    tile,
                    costs,
                    (improved.lowest, is_blank),
                    cap,
                    &mut scratch.wide,
                )
            },
        )
    {
        return sides;
    }
    tile.take_in_columns();
    relax_cell_by_cell(tile, costs, cap);
    Sides::Costs([
        edge::<S>(tile, EAST),
        edge::<S>(tile, WEST),
        edge::<S>(tile, SOUTH),
        edge::<S>(tile, NORTH),
    ])
}

/// `None` if a cost may have run past the ceiling. What it wrote is right then, but not final.
/// A tile that `is_blank` has costs only along its border.
#[inline(always)]
fn relax_as<W: Width>(
    tile: &mut CostTile,
    costs: &TileCosts,
    (base, is_blank): (u32, bool),
    cap: u32,
    weights: &mut [Lines<W>; 8],
) -> Option<Sides<W::Wide>> {
    let bases = W::Wide::splat(base);
    let mut rows = [W::Row::splat(W::CEILING); SIDE];
    (rows[0], rows[SIDE - 1]) =
        (as_offsets::<W>(&tile.0[0], bases), as_offsets::<W>(&tile.0[SIDE - 1], bases));
    if !is_blank {
        for (row, stored) in rows[1..SIDE - 1].iter_mut().zip(&tile.0[1..]) {
            *row = as_offsets::<W>(stored, bases);
        }
    }
    let (east, west) =
        (as_offsets::<W>(&tile.1[EAST], bases), as_offsets::<W>(&tile.1[WEST], bases));
    W::lower_ends(&mut rows, west, east);

    let mut columns = settle::<W>(&mut rows, costs, weights);

    if cap - base < W::CEILING {
        let first_dropped = W::Row::splat(cap - base + 1);
        for line in rows.iter_mut().chain(&mut columns) {
            *line = line.or(first_dropped.at_most(*line).and(Row::splat(W::CEILING)));
        }
    }
    let mut above_highest = W::Row::splat(0);
    for (&row, stored) in rows.iter().zip(&mut tile.0) {
        above_highest = above_highest.max(row.add(Row::splat(1)).and(Row::splat(W::CEILING)));
        *stored = as_costs::<W>(row, bases).min(Row::load(stored)).lanes();
    }
    for (&column, stored) in columns.iter().zip(&mut tile.1) {
        *stored = as_costs::<W>(column, bases).min(Row::load(stored)).lanes();
    }
    let had_room = above_highest.highest().saturating_add(costs.dearest) < W::CEILING;
    if !(had_room || cap - base < W::CEILING || reaches_all::<W>(&rows, costs)) {
        return None;
    }
    let lines = [columns[0], columns[1], rows[SIDE - 1], rows[0]];
    let knows_offers = had_room && costs.kind != Kind::Weighted;
    let mut sides = [bases; 4];
    for side in 0..4 {
        let line = if knows_offers { across::<W>(lines[side], costs, side) } else { lines[side] };
        sides[side] = as_costs::<W>(line, bases);
    }
    Some(if knows_offers { Sides::Offers(sides) } else { Sides::Costs(sides) })
}

/// What the cells beyond a side can draw from it, in a tile whose moves serve both ways.
#[inline(always)]
fn across<W: Width>(line: W::Row, costs: &TileCosts, side: usize) -> W::Row {
    let ([before, after], beyond) = (diagonals_beside(side), Row::splat(W::CEILING));
    moved::<W>(line, costs, side, side)
        .min(moved::<W>(line, costs, side, before).east(beyond))
        .min(moved::<W>(line, costs, side, after).west(beyond))
        .min(beyond)
}

#[inline(always)]
fn moved<W: Width>(line: W::Row, costs: &TileCosts, side: usize, direction: usize) -> W::Row {
    let (allowed, number) = allowed_along(costs, side, direction);
    W::extend(line, W::bar(step(costs, direction), W::load_bits(allowed), number))
}

/// Costs below the base are settled. Raised to it, they can neither change nor mislead.
#[inline(always)]
fn as_offsets<W: Width>(stored: &[u32; SIDE], bases: W::Wide) -> W::Row {
    let costs = W::Wide::load(stored);
    // Less a high base, "never" would fall below the ceiling of 31 bits.
    let never =
        if W::CEILING > NEVER - HIGHEST { costs.eq(Row::splat(NEVER)) } else { Row::splat(0) };
    W::clamp(costs.max(bases).sub(bases).or(never))
}

#[inline(always)]
fn as_costs<W: Width>(offsets: W::Row, bases: W::Wide) -> W::Wide {
    W::unclamp(offsets).saturating_add(bases)
}

#[inline(always)]
fn reaches_all<W: Width>(rows: &Lines<W>, costs: &TileCosts) -> bool {
    let mut movable = W::Row::splat(0);
    for allowed in &costs.allowed().by_column {
        movable = movable.or(W::load_bits(allowed));
    }
    let mut missed = W::Row::splat(0);
    for (y, row) in rows.iter().enumerate() {
        missed =
            missed.or(row.eq(Row::splat(W::CEILING)).and(lacks(movable, Row::splat(1 << y)).not()));
    }
    missed.is_zero()
}

/// For a tile whose costs lie millions of cells apart.
#[cold]
#[inline(never)]
fn relax_cell_by_cell(tile: &mut CostTile, costs: &TileCosts, cap: u32) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for index in (0..AREA).chain((0..AREA).rev()) {
            for (direction, (dx, dy)) in OFFSETS.into_iter().enumerate() {
                let row = tile.0.get((index / SIDE).wrapping_add_signed(dy as isize));
                let source =
                    row.and_then(|row| row.get((index % SIDE).wrapping_add_signed(dx as isize)));
                let offer = source.unwrap_or(&NEVER).saturating_add(costs.weight(direction, index));
                if offer <= cap && offer < tile.at(index) {
                    (*tile.at_mut(index), changed) = (offer, true);
                }
            }
        }
    }
}
