//! A tile's prepared moves as vector rows. A move that is not allowed has the highest weight.

use crate::cost::{Kind, TileCosts};
use crate::geometry::direction::is_diagonal;
use crate::geometry::tile::{SIDE, TileBits};
use crate::simd::{Row, Simd};

/// Lanes of 16 or of 32 bits, with the loads that differ between them.
pub(super) trait Width<S: Simd> {
    type Row: Row;

    fn load_bits(bits: &TileBits) -> Self::Row;
    /// Values that do not fit become the highest.
    fn load_values(values: &[u32; SIDE]) -> Self::Row;
}

pub(super) struct Narrow;
pub(super) struct Wide;

impl<S: Simd> Width<S> for Narrow {
    type Row = S::Narrow;

    #[inline(always)]
    fn load_bits(bits: &TileBits) -> S::Narrow {
        Row::load(bits)
    }

    #[inline(always)]
    fn load_values(values: &[u32; SIDE]) -> S::Narrow {
        S::narrow(S::Wide::load(values).min(Row::splat(S::Narrow::MAX)))
    }
}

impl<S: Simd> Width<S> for Wide {
    type Row = S::Wide;

    #[inline(always)]
    fn load_bits(bits: &TileBits) -> S::Wide {
        S::widen(Row::load(bits))
    }

    #[inline(always)]
    fn load_values(values: &[u32; SIDE]) -> S::Wide {
        Row::load(values)
    }
}

/// A mask of the lanes that lack `bit`.
#[inline(always)]
pub(super) fn lacks<R: Row>(bits: R, bit: R) -> R {
    bits.and(bit).eq(R::splat(0))
}

/// The price of any move in `direction`, in a tile that is not weighted.
#[inline(always)]
pub(super) fn step<R: Row>(costs: &TileCosts, direction: usize) -> R {
    R::splat(costs.steps[usize::from(is_diagonal(direction))].min(R::MAX))
}

/// What each cell pays to draw from `direction`, row by row.
#[inline(always)]
pub(super) fn fill_rows<S: Simd, W: Width<S>>(
    costs: &TileCosts,
    direction: usize,
    rows: &mut [W::Row; SIDE],
) {
    let allowed = W::load_bits(&costs.allowed().by_column[direction]);
    if costs.kind != Kind::Weighted {
        return fill_masked(allowed, step(costs, direction), rows);
    }
    for (y, row) in rows.iter_mut().enumerate() {
        *row =
            W::load_values(costs.weight_row(direction, y)).or(lacks(allowed, Row::splat(1 << y)));
    }
}

/// The same, column by column.
#[inline(always)]
pub(super) fn fill_columns<S: Simd, W: Width<S>>(
    costs: &TileCosts,
    direction: usize,
    columns: &mut [W::Row; SIDE],
) {
    if costs.kind == Kind::Weighted {
        fill_rows::<S, W>(costs, direction, columns);
        Row::transpose(columns);
    } else {
        fill_masked(
            W::load_bits(&costs.allowed().by_row[direction]),
            step(costs, direction),
            columns,
        );
    }
}

#[inline(always)]
fn fill_masked<R: Row>(allowed: R, step: R, lines: &mut [R; SIDE]) {
    for (number, line) in lines.iter_mut().enumerate() {
        *line = step.or(lacks(allowed, R::splat(1 << number)));
    }
}
