//! Turning a window of the grid into one tile's moves.

use super::tile_costs::{Allowed, Kind, PLANE, RING_SIDE, SharedTile, TileCosts};
use super::window::{Covered, Rules, Steps, Window};
use super::{Diagonals, Flow};
use crate::geometry::direction::{
    EAST, NORTH, OFFSETS, SOUTH, SOUTH_EAST, WEST, is_diagonal, opposite,
};
use crate::geometry::tile::{SIDE, TileBits, TilePos};
use crate::grid::Grid;
use crate::units;
use std::array::from_fn;
use std::collections::VecDeque;
use std::sync::Arc;

/// The replaced tiles whose memory is kept, so that a frame of edits allocates nothing.
const MOST_RETIRED: usize = 256;
/// The oldest of them that are tried; a reader that is behind may still hold one.
const RETIRED_TRIED: usize = 8;
/// The open tiles that are kept, each of another price.
const MOST_OPEN: usize = 16;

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
    open: Vec<SharedTile>,
    retired: VecDeque<SharedTile>,
}

impl Default for Preparer {
    fn default() -> Self {
        Self { window: Box::new(Window::new()), open: Vec::new(), retired: VecDeque::new() }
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
        self.window.read(grid, rules, pos, &covered, None);
        seen_toward(&self.window.standable(), (0, 0))
    }

    /// The moves of the tile at `pos`. Cells that are not `covered` count as walls. `known` is the
    /// tile as it was, if only prices have changed since.
    pub(super) fn prepare(
        &mut self,
        grid: &Grid,
        rules: &Rules,
        pos: TilePos,
        covered: &Covered,
        known: Option<&TileCosts>,
    ) -> SharedTile {
        self.window.read(grid, rules, pos, covered, known);
        let window = &self.window;
        let one_price =
            window.only_steps.filter(|_| window.built.is_empty() && !window.has_penalties);
        let standable = window.standable();
        let (own, avoided) = known.map_or_else(
            || {
                let avoided = from_fn(|y| (window.avoided[y] & !window.walls[y]) as u32);
                (seen_toward(&standable, (0, 0)), seen_toward(&avoided, (0, 0)))
            },
            |known| (known.standable, known.avoided),
        );
        let is_open = match known {
            Some(known) => known.allowed == Allowed::ALL,
            None => {
                standable == [RING_ROW; RING_SIDE]
                    && rules.profile.get_diagonals() != Diagonals::None
            }
        };
        match one_price {
            _ if [own, avoided] == [[0; SIDE]; 2] => return SharedTile::default(),
            Some(steps) if is_open => return self.open_tile(steps),
            _ => {}
        }

        let mut tile = self.spare();
        let Some(costs) = Arc::get_mut(&mut tile) else { return SharedTile::default() };
        let (window, mut planes) = (&mut self.window, std::mem::take(&mut costs.planes));
        planes.clear();
        let only_terrain_steps = window.only_steps;
        *costs =
            TileCosts { planes, standable: own, avoided, only_terrain_steps, ..TileCosts::SOLID };
        if own != [0; SIDE] {
            // For each direction, the positions from which a move that way enters a structure.
            let mut enters = [[0; RING_SIDE]; 8];
            match one_price {
                Some(steps) => {
                    (costs.kind, costs.steps, costs.dearest) = (Kind::Plain, steps, steps[1])
                }
                None => weigh_moves(window, rules, &mut enters, costs),
            }
            if let Some(known) = known {
                costs.allowed.clone_from(&known.allowed);
            } else {
                let enters = (!window.built.is_empty()).then_some(&enters);
                allow_moves(&standable, enters, rules, &mut costs.allowed.by_row);
                costs.allowed.by_column = transposed(&costs.allowed.by_row);
            }
            costs.is_corridors =
                costs.kind == Kind::Plain && is_corridors(&costs.allowed.by_row, &own);
        }
        SharedTile(Some(tile))
    }

    /// Keeps the memory of a tile that was replaced.
    pub(super) fn retire(&mut self, tile: SharedTile) {
        if tile.bytes() > 0 {
            self.retired.drain(..(self.retired.len() + 1).saturating_sub(MOST_RETIRED));
            self.retired.push_back(tile);
        }
    }

    /// Memory for a tile, which nobody else holds.
    fn spare(&mut self) -> Arc<TileCosts> {
        let free = self.retired.iter().take(RETIRED_TRIED).position(SharedTile::is_unshared);
        let spare = self.retired.remove(free.unwrap_or(0)).filter(|_| free.is_some());
        spare.and_then(|tile| tile.0).unwrap_or_else(|| Arc::new(TileCosts::SOLID))
    }

    fn open_tile(&mut self, steps: Steps) -> SharedTile {
        if let Some(known) = self.open.iter().find(|tile| tile.steps == steps) {
            return known.clone();
        }
        let tile = SharedTile(Some(Arc::new(TileCosts {
            kind: Kind::Open,
            steps,
            dearest: steps[1],
            allowed: Allowed::ALL,
            standable: [!0; SIDE],
            only_terrain_steps: Some(steps),
            ..TileCosts::SOLID
        })));
        self.open.truncate(MOST_OPEN - 1);
        self.open.push(tile.clone());
        tile
    }
}

fn is_corridors(allowed: &[TileBits; 8], standable: &TileBits) -> bool {
    let count = |cells: &TileBits| cells.iter().map(|row| row.count_ones()).sum::<u32>();
    // A maze with no loop has one passage for each cell, open ground two.
    allowed[SOUTH_EAST..] == [[0; SIDE]; 4]
        && 4 * (count(&allowed[EAST]) + count(&allowed[SOUTH])) <= 5 * count(standable)
}

/// For each cell of the tile, the bit of the position `(dx, dy)` away.
#[inline(always)]
fn seen_toward(bits: &RingBits, (dx, dy): (i32, i32)) -> TileBits {
    let mut seen = [0; SIDE];
    for (seen, row) in seen.iter_mut().zip(&bits[(1 + dy) as usize..]) {
        *seen = (row >> (1 + dx)) as u16;
    }
    seen
}

#[inline(always)]
fn combined(mut a: TileBits, b: TileBits, combine: impl Fn(u16, u16) -> u16) -> TileBits {
    for (a, b) in a.iter_mut().zip(b) {
        *a = combine(*a, b);
    }
    a
}

/// Finds, for each direction, the cells that may draw from it.
fn allow_moves(
    standable: &RingBits,
    enters: Option<&[RingBits; 8]>,
    rules: &Rules,
    allowed: &mut [TileBits; 8],
) {
    let own = seen_toward(standable, (0, 0));
    for (cells, offset) in allowed.iter_mut().zip(OFFSETS) {
        *cells = combined(own, seen_toward(standable, offset), |own, other| own & other);
    }
    for direction in SOUTH_EAST..8 {
        // A side cell is one that the cell may draw from, unless the mover enters a structure there.
        let (dx, dy) = OFFSETS[direction];
        let sides = [if dx > 0 { EAST } else { WEST }, if dy > 0 { SOUTH } else { NORTH }];
        let mut free = [allowed[sides[0]], allowed[sides[1]]];
        for (side, free) in free.iter_mut().enumerate() {
            let entering = match (enters, rules.flow) {
                (None, _) => continue,
                (Some(enters), Flow::Inward) => seen_toward(&enters[sides[side]], (0, 0)),
                (Some(enters), Flow::Outward) => {
                    seen_toward(&enters[opposite(sides[1 - side])], (dx, dy))
                }
            };
            *free = combined(*free, entering, |there, entering| there & !entering);
        }
        let passable = match rules.profile.get_diagonals() {
            Diagonals::Strict => combined(free[0], free[1], |a, b| a & b),
            Diagonals::Loose => combined(free[0], free[1], |a, b| a | b),
            Diagonals::Always => own,
            Diagonals::None => [0; SIDE],
        };
        allowed[direction] = combined(allowed[direction], passable, |a, b| a & b);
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
    let planes = if per_move { 8 } else { 2 };
    costs.planes.reserve_exact(planes * PLANE);
    for plane in 0..planes {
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
    let mut rows = [[0; 8]; SIDE];
    for (square, bits) in squares.iter().enumerate() {
        rows.iter_mut().zip(bits).for_each(|(row, &bits)| row[square] = bits);
    }
    swap_blocks::<8>(&mut rows, 0x00ff);
    swap_blocks::<4>(&mut rows, 0x0f0f);
    swap_blocks::<2>(&mut rows, 0x3333);
    swap_blocks::<1>(&mut rows, 0x5555);
    let mut squares = [[0; SIDE]; 8];
    for (square, bits) in squares.iter_mut().enumerate() {
        bits.iter_mut().zip(&rows).for_each(|(bits, row)| *bits = row[square]);
    }
    squares
}

#[inline(always)]
fn swap_blocks<const SIZE: usize>(rows: &mut [[u16; 8]; SIDE], low_columns: u16) {
    for pair in rows.chunks_exact_mut(2 * SIZE) {
        let (upper, lower) = pair.split_at_mut(SIZE);
        for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
            let swap = (*upper >> SIZE ^ *lower) & low_columns;
            (*upper, *lower) = (*upper ^ swap << SIZE, *lower ^ swap);
        }
    }
}
