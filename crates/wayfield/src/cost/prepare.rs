//! Turning a window of the grid into one tile's moves.

use super::tile_costs::{Allowed, Kind, PLANE, RING_SIDE, TileCosts};
use super::window::{Covered, Rules, Window};
use super::{Diagonals, Flow};
use crate::geometry::direction::{
    EAST, NORTH, OFFSETS, SOUTH, SOUTH_EAST, WEST, is_diagonal, opposite,
};
use crate::geometry::tile::{SIDE, TileBits, TilePos};
use crate::grid::Grid;
use crate::units;
use std::array::from_fn;

/// Bit `x` of row `y`, over a tile and the ring round it.
type RingBits = [u32; RING_SIDE];
const RING_ROW: u32 = (1 << RING_SIDE) - 1;

impl Window {
    fn standable(&self) -> RingBits {
        from_fn(|y| !(self.walls[y] | self.avoided[y]) as u32 & RING_ROW)
    }
}

/// Scratch space for preparing tiles.
pub(crate) struct Preparer {
    window: Box<Window>,
    costs: TileCosts,
}

impl Default for Preparer {
    fn default() -> Self {
        Self { window: Box::new(Window::new()), costs: TileCosts::default() }
    }
}

impl Preparer {
    /// The cells of the tile at `pos` that the agent can stand on, anywhere on the map.
    pub fn standable(&mut self, grid: &Grid, rules: &Rules, pos: TilePos) -> TileBits {
        let mut covered = Covered::default();
        for (bits, place) in covered.as_flattened_mut().iter_mut().zip(0..) {
            // An endless plain is taken to go on past the limit on coordinates.
            let near = pos.offset(place % 3 - 1, place / 3 - 1);
            near.mark(grid.bounds().unwrap_or(near.rect()), bits);
        }
        self.window.read(grid, rules, pos, &covered);
        seen_toward(&self.window.standable(), (0, 0))
    }
    /// The moves of the tile at `pos`. Cells that are not `covered` count as walls.
    pub fn prepare(
        &mut self,
        grid: &Grid,
        rules: &Rules,
        pos: TilePos,
        covered: &Covered,
    ) -> &TileCosts {
        let Self { window, costs } = self;
        window.read(grid, rules, pos, covered);
        let standable = window.standable();
        costs.standable = seen_toward(&standable, (0, 0));
        costs.avoided =
            seen_toward(&from_fn(|y| (window.avoided[y] & !window.walls[y]) as u32), (0, 0));
        costs.planes.clear();
        costs.is_corridors = false;
        (costs.kind, costs.steps, costs.dearest, costs.starts) = (Kind::Solid, [0; 2], 0, [0; 8]);
        if costs.standable == [0; SIDE] {
            return costs;
        }

        // For each direction, the positions from which a move that way enters a structure.
        let mut enters = [[0; RING_SIDE]; 8];
        match window.only_steps.filter(|_| window.built.is_empty() && !window.has_penalties) {
            Some(steps) => {
                (costs.kind, costs.steps, costs.dearest) = (Kind::Plain, steps, steps[1])
            }
            None => weigh_moves(window, rules, &mut enters, costs),
        }
        let by_row = from_fn(|direction| allowed_toward(direction, &standable, &enters, rules));
        if costs.kind == Kind::Plain && by_row == Allowed::ALL.by_row {
            costs.kind = Kind::Open;
        } else {
            **costs.allowed.get_or_insert_with(|| Box::new(Allowed::NONE)) =
                Allowed { by_row, by_column: transposed(&by_row) };
            costs.is_corridors =
                costs.kind == Kind::Plain && is_corridors(&by_row, &costs.standable);
        }
        costs
    }
}

fn is_corridors(allowed: &[TileBits; 8], standable: &TileBits) -> bool {
    let count = |cells: &TileBits| cells.iter().map(|row| row.count_ones()).sum::<u32>();
    // A maze with no loop has one passage for each cell, open ground two.
    allowed[SOUTH_EAST..] == [[0; SIDE]; 4]
        && 4 * (count(&allowed[EAST]) + count(&allowed[SOUTH])) <= 5 * count(standable)
}

/// For each cell of the tile, the bit of the position `(dx, dy)` away.
#[inline]
fn seen_toward(bits: &RingBits, (dx, dy): (i32, i32)) -> TileBits {
    from_fn(|y| (bits[y + (1 + dy) as usize] >> (1 + dx)) as u16)
}

fn allowed_toward(
    direction: usize,
    standable: &RingBits,
    enters: &[RingBits; 8],
    rules: &Rules,
) -> TileBits {
    let (own, other) = (seen_toward(standable, (0, 0)), seen_toward(standable, OFFSETS[direction]));
    if !is_diagonal(direction) {
        return from_fn(|y| own[y] & other[y]);
    }
    let (mover, heading) = match rules.flow {
        Flow::Inward => ((0, 0), OFFSETS[direction]),
        Flow::Outward => (OFFSETS[direction], OFFSETS[opposite(direction)]),
    };
    let sides =
        [if heading.0 > 0 { EAST } else { WEST }, if heading.1 > 0 { SOUTH } else { NORTH }];
    let [across, down] = sides.map(|side| -> TileBits {
        let there = seen_toward(standable, (mover.0 + OFFSETS[side].0, mover.1 + OFFSETS[side].1));
        let entering = seen_toward(&enters[side], mover);
        from_fn(|y| there[y] & !entering[y])
    });
    match rules.profile.get_diagonals() {
        Diagonals::Strict => from_fn(|y| own[y] & other[y] & across[y] & down[y]),
        Diagonals::Loose => from_fn(|y| own[y] & other[y] & (across[y] | down[y])),
        Diagonals::Always => from_fn(|y| own[y] & other[y]),
        Diagonals::None => [0; SIDE],
    }
}

/// Fills the planes with the price of arriving at each position.
fn weigh_moves(
    window: &mut Window,
    rules: &Rules,
    enters: &mut [RingBits; 8],
    costs: &mut TileCosts,
) {
    let per_move = window.has_thick && !window.built.is_empty();
    for plane in 0..if per_move { 8 } else { 2 } {
        let length = if per_move { usize::from(is_diagonal(plane)) } else { plane };
        for y in 0..RING_SIDE {
            let mut row: [u32; RING_SIDE] = match window.only_steps {
                Some(steps) => [steps[length]; RING_SIDE],
                None => from_fn(|x| window.steps[length][y][x]),
            };
            if window.has_penalties {
                row = from_fn(|x| units::add(row[x], window.penalties[y][x]));
            }
            costs.planes.extend_from_slice(&row);
        }
    }
    if per_move {
        add_thick_structures(window, rules, enters, &mut costs.planes);
    } else {
        add_thin_structures(window, enters, &mut costs.planes);
    }

    costs.kind = Kind::Weighted;
    costs.starts = from_fn(|direction| {
        let plane = if per_move { direction } else { usize::from(is_diagonal(direction)) };
        let (dx, dy) = if rules.flow == Flow::Inward { OFFSETS[direction] } else { (0, 0) };
        (plane * PLANE + (1 + dy) as usize * RING_SIDE + (1 + dx) as usize) as u16
    });
    costs.dearest = costs.planes.iter().copied().fold(0, u32::max);
    // A few dear cells are walked round, so they count for little in the typical price.
    let typical =
        costs.planes[..PLANE].iter().map(|&price| price.min(u16::MAX.into())).sum::<u32>();
    costs.steps = [typical / PLANE as u32; 2];
}

fn add_thin_structures(window: &Window, enters: &mut [RingBits; 8], planes: &mut [u32]) {
    let mut built = [0; RING_SIDE];
    for cell in &window.built {
        let (x, y) = (usize::from(cell.x), usize::from(cell.y));
        built[y] |= 1 << x;
        for plane in planes.chunks_exact_mut(PLANE) {
            plane[y * RING_SIDE + x] = units::add(plane[y * RING_SIDE + x], cell.cost);
        }
    }
    for side in [EAST, WEST, SOUTH, NORTH] {
        enters[side] = from_fn(|y| row_toward(&built, y, side));
    }
}

/// Charges each structure to the moves that begin to cover it.
fn add_thick_structures(
    window: &mut Window,
    rules: &Rules,
    enters: &mut [RingBits; 8],
    planes: &mut [u32],
) {
    let size = rules.size() as usize;
    window.built.sort_unstable();
    for cells in window.built.chunk_by(|a, b| a.structure == b.structure) {
        let mut covering: RingBits = [0; RING_SIDE];
        for cell in cells {
            let columns = (((1u64 << size) - 1) << cell.x >> (size - 1)) as u32 & RING_ROW;
            let rows = covering.iter_mut().take(usize::from(cell.y) + 1);
            rows.skip((usize::from(cell.y) + 1).saturating_sub(size))
                .for_each(|row| *row |= columns);
        }
        for (direction, plane) in planes.chunks_exact_mut(PLANE).enumerate() {
            let heading = if rules.flow == Flow::Inward { direction } else { opposite(direction) };
            for (y, &row) in covering.iter().enumerate().filter(|&(_, &row)| row != 0) {
                let mut arrivals = row & !row_toward(&covering, y, opposite(heading));
                while arrivals != 0 {
                    let price = &mut plane[y * RING_SIDE + arrivals.trailing_zeros() as usize];
                    *price = units::add(*price, cells[0].cost);
                    arrivals &= arrivals - 1;
                }
            }
        }
        for side in [EAST, WEST, SOUTH, NORTH] {
            for (y, row) in enters[side].iter_mut().enumerate() {
                *row |= row_toward(&covering, y, side) & !covering[y];
            }
        }
    }
}

/// For each position of row `y`, the bit of its neighbour; none beyond the ring.
#[inline]
fn row_toward(bits: &RingBits, y: usize, direction: usize) -> u32 {
    let (dx, dy) = OFFSETS[direction];
    bits.get(y.wrapping_add_signed(dy as isize)).map_or(0, |row| row << 1 >> (1 + dx))
}

/// Transposes eight squares of bits at once, by swapping ever smaller blocks.
fn transposed(squares: &[TileBits; 8]) -> [TileBits; 8] {
    let mut rows: [[u16; 8]; SIDE] = from_fn(|y| from_fn(|square| squares[square][y]));
    for (apart, low_columns) in [(8, 0x00ff), (4, 0x0f0f), (2, 0x3333), (1, 0x5555)] {
        for y in (0..SIDE).filter(|y| y & apart == 0) {
            let (upper, lower) = (rows[y], rows[y + apart]);
            let swap: [u16; 8] = from_fn(|i| (upper[i] >> apart ^ lower[i]) & low_columns);
            rows[y] = from_fn(|i| upper[i] ^ swap[i] << apart);
            rows[y + apart] = from_fn(|i| lower[i] ^ swap[i]);
        }
    }
    from_fn(|square| from_fn(|y| rows[y][square]))
}
