//! A tile's prepared moves as vector rows, in lanes of 16 or of 32 bits.

use crate::cost::TileCosts;
use crate::geometry::direction::is_diagonal;
use crate::geometry::tile::{SIDE, TileBits};
use crate::simd::{Row, Simd};

/// Lanes that hold costs as offsets from a base.
pub(super) trait Width {
    type Row: Row;
    type Wide: Row;
    /// The offset of a cell with no cost, and the weight of a move that is not allowed.
    const CEILING: u32;

    fn load_bits(bits: &TileBits) -> Self::Row;
    /// Cuts values to the ceiling.
    fn clamp(values: Self::Wide) -> Self::Row;
    /// The inverse, with all ones for the ceiling.
    fn unclamp(row: Self::Row) -> Self::Wide;
    /// An offset plus a weight. If that is past the ceiling, so is the result, or at it.
    fn extend(offsets: Self::Row, weights: Self::Row) -> Self::Row;

    /// Raises the weights to the ceiling in the lanes of `allowed` that lack bit `line`.
    #[inline(always)]
    fn bar(weights: Self::Row, allowed: Self::Row, line: usize) -> Self::Row {
        weights.or(lacks(allowed, Row::splat(1 << line)).and(Row::splat(Self::CEILING)))
    }
}

pub(super) struct Narrow<S>(S);
pub(super) struct Wide<S>(S);

impl<S: Simd> Width for Narrow<S> {
    type Row = S::Narrow;
    type Wide = S::Wide;
    const CEILING: u32 = u16::MAX as u32;

    #[inline(always)]
    fn load_bits(bits: &TileBits) -> S::Narrow {
        Row::load(bits)
    }

    #[inline(always)]
    fn clamp(values: S::Wide) -> S::Narrow {
        S::narrow(values.min(Row::splat(Self::CEILING)))
    }

    #[inline(always)]
    fn unclamp(row: S::Narrow) -> S::Wide {
        // The ceiling wraps round, and back in 32 bits. A mask would do too, but compiles to masked
        // stores, which are very slow on some processors.
        S::widen(row.add(Row::splat(1))).sub(Row::splat(1))
    }

    #[inline(always)]
    fn extend(offsets: S::Narrow, weights: S::Narrow) -> S::Narrow {
        offsets.saturating_add(weights)
    }
}

impl<S: Simd> Width for Wide<S> {
    type Row = S::Wide;
    type Wide = S::Wide;
    /// Half the range, so that a plain sum cannot wrap.
    const CEILING: u32 = u32::MAX / 2;

    #[inline(always)]
    fn load_bits(bits: &TileBits) -> S::Wide {
        S::widen(Row::load(bits))
    }

    #[inline(always)]
    fn clamp(values: S::Wide) -> S::Wide {
        values.min(Row::splat(Self::CEILING))
    }

    #[inline(always)]
    fn unclamp(row: S::Wide) -> S::Wide {
        row.add(Row::splat(1)).and(Row::splat(Self::CEILING)).sub(Row::splat(1))
    }

    #[inline(always)]
    fn extend(offsets: S::Wide, weights: S::Wide) -> S::Wide {
        offsets.add(weights)
    }
}

/// A mask of the lanes that lack `bit`.
#[inline(always)]
pub(super) fn lacks<R: Row>(bits: R, bit: R) -> R {
    bits.and(bit).eq(R::splat(0))
}

/// The price of any move in `direction`, in a tile that is not weighted. It must fit a lane.
#[inline(always)]
pub(super) fn step<R: Row>(costs: &TileCosts, direction: usize) -> R {
    R::splat(costs.steps[usize::from(is_diagonal(direction))])
}

/// One price for the cells of each line that are `allowed`.
#[inline(always)]
pub(super) fn fill_plain<W: Width>(allowed: &TileBits, step: W::Row, lines: &mut [W::Row; SIDE]) {
    let allowed = W::load_bits(allowed);
    for (number, line) in lines.iter_mut().enumerate() {
        *line = W::bar(step, allowed, number);
    }
}

/// What each cell of a weighted tile pays to draw from `direction`, row by row.
#[inline(always)]
pub(super) fn fill_weighted<W: Width>(
    costs: &TileCosts,
    direction: usize,
    rows: &mut [W::Row; SIDE],
) {
    let (allowed, plane) =
        (W::load_bits(&costs.allowed().by_column[direction]), costs.plane(direction));
    for (y, row) in rows.iter_mut().enumerate() {
        *row = W::bar(W::clamp(Row::load(plane.row(y))), allowed, y);
    }
}
