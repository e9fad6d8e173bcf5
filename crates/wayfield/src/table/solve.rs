//! Computing one row.
//!
//! A near row holds the tiles that come within the target's reach. It gives a step to each of
//! their cells that has a best route within those tiles, so its steps are exact and never lead out
//! of it. Whole tiles repeat from row to row, where a circle's edge would not.

use super::board::{Board, Purpose};
use super::rows::{Close, Draft, Span};
use crate::budget::{Budget, Meter, Paused};
use crate::geometry::tile::{SIDE, TilePos};
use crate::geometry::{Cell, Rect};
use crate::kernel::{CostTile, LowBits, MoveTile, best_moves_by};
use crate::search::{Flood, Guide, Slot, Surface};
use crate::simd::{Simd, Task};
use crate::units::{NEVER, ZERO};

/// Ties go to diagonal steps. Then open tiles away from the target's row and column are all alike.
const TIES: [usize; 8] = [4, 5, 6, 7, 0, 1, 2, 3];
/// A near row is solved this many steps beyond its reach, which is across a tile's diagonal.
const SLACK: u32 = 24;

#[derive(Default)]
pub(super) struct Solver {
    flood: Flood,
    /// The same search, within the tiles of a near row.
    inner: Flood,
    /// By slot, whether a near row holds the tile.
    held: Vec<bool>,
    /// The cost within which a near row holds every cell.
    reach: u32,
    pub draft: Draft,
}

struct Within<'a> {
    surface: &'a Surface,
    tiles: Option<&'a [bool]>,
}

impl Guide for Within<'_> {
    fn surface(&self) -> &Surface {
        self.surface
    }

    fn admits(&self, slot: Slot) -> bool {
        self.tiles.is_none_or(|held| held[slot as usize])
    }
}

impl Solver {
    pub fn begin(&mut self, board: &Board, purpose: Purpose) {
        let mut cap = ZERO;
        if let (Purpose::Near(target), Some(hubs)) = (purpose, &board.hubs) {
            let numbers = board.covering(target).filter_map(|position| board.number(position));
            self.reach = numbers
                .map(|number| hubs.reach(number))
                .chain(board.far)
                .max()
                .unwrap_or(0)
                .min(ZERO);
            let step = (0..4).filter_map(|direction| board.weight(target, direction)).min();
            let slack = step.unwrap_or(0).saturating_mul(SLACK).min(2 * self.reach);
            cap = (self.reach.saturating_add(slack)).min(ZERO);
        }
        seed(&mut self.flood, board, purpose, cap, None);
    }

    /// Goes on with the row that was begun, until it is in [`Solver::draft`].
    pub fn resume(
        &mut self,
        board: &Board,
        purpose: Purpose,
        meter: &mut Meter<'_>,
    ) -> Result<(), Paused> {
        self.flood.run(
            board.backend,
            &mut Within { surface: &board.surface, tiles: None },
            usize::MAX,
            meter,
        )?;
        let is_near = matches!(purpose, Purpose::Near(_));
        if is_near {
            self.narrow_down(board, purpose)?;
        }
        let (flood, draft) = (if is_near { &self.inner } else { &self.flood }, &mut self.draft);
        let (window, depends) = (tiles_of(board, flood), tiles_of(board, &self.flood).grown(1));
        let margin =
            (0..).find(|&margin| window.grown(margin).union(depends) == window.grown(margin));
        let (x, y) = (window.origin().x as u16, window.origin().y as u16);
        draft.window = Span { x, y, across: window.width() as u16, down: window.height() as u16 };
        draft.margin = margin.unwrap_or(0) as u16;
        draft.is_capped = !is_near && flood.may_have_dropped(board.dearest);
        let far = board.far.filter(|_| !matches!(purpose, Purpose::Hub(_)));
        let is_cut = is_near || draft.is_capped;
        board.backend.run(ReadOut { flood, board, far, is_cut, draft });
        find_links(flood, board, draft);
        meter.charge(flood.reached().len() * (1 + usize::from(is_near)));
        Ok(())
    }

    pub fn solve(&mut self, board: &Board, purpose: Purpose) {
        self.begin(board, purpose);
        self.finish(board, purpose);
    }

    pub fn finish(&mut self, board: &Board, purpose: Purpose) {
        while self.resume(board, purpose, &mut Meter::new(Budget::UNLIMITED)).is_err() {}
    }

    /// Leaves in `inner` the costs of the near row's cells.
    fn narrow_down(&mut self, board: &Board, purpose: Purpose) -> Result<(), Paused> {
        self.held.resize(board.surface.sites.len(), false);
        for (slot, costs) in self.flood.reached() {
            self.held[slot as usize] = costs.span().lowest <= self.reach;
        }
        seed(&mut self.inner, board, purpose, self.flood.cap(), Some(&self.held));
        let mut guide = Within { surface: &board.surface, tiles: Some(&self.held) };
        self.inner.run(
            board.backend,
            &mut guide,
            usize::MAX,
            &mut Meter::new(Budget::UNLIMITED),
        )?;
        for (slot, costs) in self.inner.reached_mut() {
            for (inside, best) in
                costs.0.as_flattened_mut().iter_mut().zip(self.flood.tile(slot).0.as_flattened())
            {
                *inside = if inside == best { *best } else { NEVER };
            }
        }
        self.flood.reached().for_each(|(slot, _)| self.held[slot as usize] = false);
        Ok(())
    }
}

fn seed(flood: &mut Flood, board: &Board, purpose: Purpose, cap: u32, tiles: Option<&[bool]>) {
    flood.restart(cap);
    let guide = Within { surface: &board.surface, tiles };
    let mut offer =
        |cell: Cell| board.place(cell).into_iter().for_each(|place| flood.offer(&guide, place, 0));
    match purpose {
        Purpose::Exact(target) | Purpose::Near(target) => board.covering(target).for_each(offer),
        Purpose::Hub(position) => offer(position),
    }
}

/// The tiles that a flood reached, as a rectangle whose cells stand for the board's tiles.
fn tiles_of(board: &Board, flood: &Flood) -> Rect {
    let tiles = flood.reached().map(|(slot, _)| Rect::from(tile_of(board, slot)));
    tiles.fold(Rect::default(), Rect::union)
}

fn tile_of(board: &Board, slot: Slot) -> Cell {
    let (pos, first) = (board.surface.sites[slot as usize].pos, TilePos::of(board.frame.origin()));
    Cell::new(pos.x - first.x, pos.y - first.y)
}

fn index_in(draft: &Draft, board: &Board, slot: Slot) -> usize {
    let tile = tile_of(board, slot);
    draft.window.index(tile.x as u32, tile.y as u32).unwrap_or(0)
}

/// Turns a flood's costs into a draft's blocks.
struct ReadOut<'a> {
    flood: &'a Flood,
    board: &'a Board,
    far: Option<u32>,
    /// Whether some cells have no cost though a neighbour has one.
    is_cut: bool,
    draft: &'a mut Draft,
}

impl Task for ReadOut<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Self { flood, board, far, is_cut, draft } = self;
        draft.moves.clear();
        draft.moves.resize(draft.window.len(), [0; _]);
        draft.close.clear();
        draft.close.resize(far.map_or(0, |_| draft.window.len()), [0; _]);
        let scratch = &mut LowBits::new();
        for (slot, middle) in flood.reached() {
            let (site, ring) =
                (&board.surface.sites[slot as usize], flood.ring(&board.surface, slot));
            let at = index_in(draft, board, slot);
            draft.moves[at] =
                best_moves_by::<S>(&ring, &site.costs, None, !is_cut, scratch, TIES).0;
            if let Some(far) = far {
                draft.close[at] = at_most(middle, far);
            }
        }
    }
}

#[inline(always)]
fn at_most(costs: &CostTile, limit: u32) -> Close {
    let mut rows = [0u16; SIDE];
    for (bits, costs) in rows.iter_mut().zip(&costs.0) {
        for (x, &cost) in costs.iter().enumerate() {
            *bits |= u16::from(cost <= limit) << x;
        }
    }
    let mut words = Close::default();
    for (y, bits) in rows.into_iter().enumerate() {
        words[y / 4] |= u64::from(bits) << (y % 4 * SIDE);
    }
    words
}

/// Lists the cells that only a link gives their cost.
fn find_links(flood: &Flood, board: &Board, draft: &mut Draft) {
    draft.links.clear();
    for hop in board.surface.hops.iter() {
        let Some((from, to)) = board.place(hop.drawer).zip(board.place(hop.source)) else {
            continue;
        };
        let cost = flood.cost(from);
        if cost != NEVER && flood.cost(to).saturating_add(hop.weight) == cost {
            let moves = MoveTile(draft.moves[index_in(draft, board, from.0)]);
            let link = (board.number_of(from) as u32, board.number_of(to) as u32);
            draft.links.extend(moves.direction(from.1).is_none().then_some(link));
        }
    }
    draft.links.sort_unstable();
    draft.links.dedup_by_key(|link| link.0);
}
