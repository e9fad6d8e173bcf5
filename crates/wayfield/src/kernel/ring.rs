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

/// A tile and the ring round it, laid out so that a row's neighbours are a load away, and take no shuffle.
#[repr(align(64))]
pub(crate) struct LowBits([[u16; 2 * SIDE]; SIDE + 2]);

impl LowBits {
    /// Where a row starts in its line of the cache.
    const FIRST: usize = SIDE / 2;

    #[inline(always)]
    pub fn new() -> Self {
        Self([[0; _]; _])
    }

    /// The neighbours at an offset of the cells in row `y`.
    #[inline(always)]
    pub(super) fn row<R: Row>(&self, y: usize, (dx, dy): (i32, i32)) -> R {
        let line = &self.0[(y % SIDE + 1).wrapping_add_signed(dy.clamp(-1, 1) as isize)];
        let start = Self::FIRST.wrapping_add_signed(dx.clamp(-1, 1) as isize);
        Row::load::<u16>(line[start..start + SIDE].try_into().expect("it has that length"))
    }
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

    #[inline(always)]
    pub(super) fn wide<S: Simd>(&self, y: usize) -> [S::Wide; 3] {
        let (west, row, east) = self.row(y);
        with_sides(west, S::Wide::load(row), east)
    }

    /// The low 16 bits of all 18 rows.
    #[inline(always)]
    pub(super) fn low_bits<S: Simd>(&self, lines: &mut LowBits) {
        self.row_low_bits::<S>(0, lines);
        for y in 1..SIDE + 1 {
            self.row_low_bits::<S>(y, lines);
        }
        self.row_low_bits::<S>(SIDE + 1, lines);
    }

    #[inline(always)]
    fn row_low_bits<S: Simd>(&self, y: usize, lines: &mut LowBits) {
        let ((west, row, east), line) = (self.row(y), &mut lines.0[y]);
        let low = S::narrow(S::Wide::load(row).and(Row::splat(u16::MAX.into())));
        line[LowBits::FIRST..][..SIDE].copy_from_slice(&low.lanes());
        (line[LowBits::FIRST - 1], line[LowBits::FIRST + SIDE]) = (west as u16, east as u16);
    }

    /// For each direction, the cells that may draw from it and would get their cost or less, as
    /// bit `y` of lane `x`. Cells with no cost are among them. If the costs are `SETTLED`, and none is
    /// near the limit, the test is only for equal ones, and cells with no cost are not among them.
    #[inline(always)]
    pub(super) fn supports<S: Simd, const SETTLED: bool>(
        &self,
        costs: &TileCosts,
    ) -> [S::Narrow; 8] {
        let mut around = [self.wide::<S>(0); SIDE + 2];
        for (y, rows) in around.iter_mut().enumerate().skip(1) {
            *rows = self.wide::<S>(y);
        }
        let mut supports = [S::Narrow::splat(0); 8];
        for (direction, (dx, dy)) in OFFSETS.into_iter().enumerate() {
            let (sources, column) = (&around[(1 + dy) as usize..][..SIDE], (1 + dx) as usize % 3);
            let mut cells = S::Wide::splat(0);
            // One loop for each way of holding the weights.
            macro_rules! rows {
                ($y:ident => $weight:expr) => {
                    for $y in (0..SIDE).rev() {
                        let (source, own) = (sources[$y][column], around[$y + 1][1]);
                        let gives = match SETTLED {
                            true => source.add($weight).eq(own),
                            false => source.saturating_add($weight).at_most(own),
                        };
                        cells = with_low_bit(cells, gives);
                    }
                };
            }
            let (plane, step) = (costs.plane(direction), super::weights::step(costs, direction));
            match costs.wide_plane(direction) {
                Some(plane) => rows!(y => Row::load(plane.row(y))),
                None if costs.kind == Kind::Weighted => {
                    rows!(y => S::widen(Row::load(plane.row(y))))
                }
                None => rows!(y => step),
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
