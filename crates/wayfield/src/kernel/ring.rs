//! A tile's costs seen together with those just beyond its border.

use super::{CostTile, corner_index};
use crate::cost::{Kind, TileCosts};
use crate::geometry::direction::*;
use crate::geometry::tile::SIDE;
use crate::simd::{Row, Simd};

pub(crate) struct Ring<'a> {
    pub middle: &'a CostTile,
    /// By direction.
    pub around: [&'a CostTile; 8],
}

/// Three rows in turn, each as its cells' western neighbours, its cells, and their eastern ones.
pub(super) type Neighborhood<R> = [[R; 3]; 3];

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

    #[inline(always)]
    pub(super) fn wide<S: Simd>(&self, y: usize) -> [S::Wide; 3] {
        let (west, row, east) = self.row(y);
        with_sides(west, S::Wide::load(row), east)
    }

    /// Only the low 16 bits.
    #[inline(always)]
    pub(super) fn narrow<S: Simd>(&self, y: usize) -> [S::Narrow; 3] {
        let (west, row, east) = self.row(y);
        with_sides(west, S::narrow(S::Wide::load(row).and(Row::splat(u16::MAX.into()))), east)
    }

    /// For each direction, the cells that may draw from it and would get their cost or less, as
    /// bit `y` of lane `x`. Cells with no cost are among them.
    #[inline(always)]
    pub(super) fn supports<S: Simd>(&self, costs: &TileCosts) -> [S::Narrow; 8] {
        let mut around = [[S::Wide::splat(0); 3]; SIDE + 2];
        for (y, rows) in around.iter_mut().enumerate() {
            *rows = self.wide::<S>(y);
        }
        let mut supports = [S::Narrow::splat(0); 8];
        for (direction, (dx, dy)) in OFFSETS.into_iter().enumerate() {
            let (plane, step) = (costs.plane(direction), super::weights::step(costs, direction));
            let mut cells = S::Wide::splat(0);
            for y in (0..SIDE).rev() {
                let weight =
                    if costs.kind == Kind::Weighted { Row::load(plane.row(y)) } else { step };
                let source = around[y + (1 + dy) as usize][(1 + dx) as usize];
                cells =
                    with_low_bit(cells, source.saturating_add(weight).at_most(around[y + 1][1]));
            }
            supports[direction] =
                S::narrow(cells).and(Row::load(&costs.allowed().by_column[direction]));
        }
        supports
    }
}

/// The cells whose cost is at least that in `limits`, as bit `y` of lane `x`.
#[inline(always)]
pub(super) fn at_least<S: Simd>(tile: &CostTile, limits: &CostTile) -> S::Narrow {
    let mut cells = S::Wide::splat(0);
    for (costs, limits) in tile.0.iter().zip(&limits.0).rev() {
        cells = with_low_bit(cells, S::Wide::load(limits).at_most(Row::load(costs)));
    }
    S::narrow(cells)
}

/// Shifts `bits` up, and a mask in as the lowest bit. A mask is −1.
#[inline(always)]
pub(super) fn with_low_bit<R: Row>(bits: R, mask: R) -> R {
    bits.add(bits).sub(mask)
}

#[inline(always)]
pub(super) fn with_sides<R: Row>(west: u32, row: R, east: u32) -> [R; 3] {
    [row.west(R::splat(west)), row, row.east(R::splat(east))]
}

#[inline(always)]
pub(super) fn toward<R: Row>(rows: &Neighborhood<R>, direction: usize) -> R {
    let (dx, dy) = OFFSETS[direction];
    rows[(dy + 1) as usize][(dx + 1) as usize]
}
