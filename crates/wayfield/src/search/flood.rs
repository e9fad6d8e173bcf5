//! A* over tiles: settle the most promising tile whole, and offer its border to its neighbours.
//!
//! A tile is settled again whenever its border falls, so the order costs time but never exactness.
//! Each waiting tile keeps a bound on the routes through its new costs, and is dropped once a route
//! that good is known.

use super::surface::{Place, Site, Slot, Surface};
use crate::budget::{Effort, Meter, Paused};
use crate::cost::Kind;
use crate::geometry::Cell;
use crate::geometry::direction::*;
use crate::geometry::tile::{SIDE, TilePos};
use crate::kernel::{
    CostTile, Improved, NO_COSTS, Scratch, Sides, Walk, capped, corner_index, edge, offers, relax,
    take_offers,
};
use crate::simd::{Row, Simd};
use crate::units::NEVER;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What steers a flood. By default it spreads evenly until nothing is left.
pub(crate) trait Guide {
    /// Whether the estimates are ever more than 0.
    const ESTIMATES: bool = false;

    fn surface(&self) -> &Surface;

    /// Called before a tile is settled.
    fn make_ready(&mut self, _: Slot) {}

    /// Called after a tile is settled.
    fn settled(&mut self, _: Slot, _: &CostTile) {}

    /// Whether costs may enter a tile.
    fn admits(&self, _: Slot) -> bool {
        true
    }

    /// No more than what is left to pay from a cell.
    fn estimate(&self, _: Cell) -> u32 {
        0
    }

    /// The estimates along one side of a tile.
    fn estimates(&self, _: TilePos, _side: usize) -> [u32; SIDE] {
        [0; SIDE]
    }

    /// The best total found so far.
    fn best(&self) -> u64 {
        u64::MAX
    }
}

/// Why a flood stopped, if not for its budget.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    /// No waiting tile can better the best total.
    Drained,
    /// It has reached more tiles than it had room for.
    Full,
}

/// A tile that costs have reached.
#[derive(Clone, Copy)]
struct Reached {
    slot: Slot,
    improved: Improved,
    /// The span of cost plus estimate over the improved cells.
    totals: Improved,
    /// Its entry in the queue counts only with this key.
    key: u32,
}

/// The costs of one search. Memory is kept for the next.
#[derive(Default)]
pub(crate) struct Flood {
    cap: u32,
    /// The lowest total that a route could have.
    floor: u32,
    /// For each slot, its number among the reached tiles plus one, or 0.
    numbers: Vec<u32>,
    /// In the order of reaching, which breaks ties the same way whatever was searched before.
    reached: Vec<Reached>,
    tiles: Vec<CostTile>,
    /// A key above the inverted number, so that the latest of equals comes first.
    queue: BinaryHeap<Reverse<u64>>,
    walk: Walk,
}

impl Flood {
    /// Forgets all costs. The next search drops those above `cap`.
    pub fn restart(&mut self, cap: u32) {
        self.reached.drain(..).for_each(|tile| self.numbers[tile.slot as usize] = 0);
        self.queue.clear();
        (self.cap, self.floor) = (cap, NEVER);
    }

    /// The tiles that costs have reached.
    pub fn reached(&self) -> impl ExactSizeIterator<Item = (Slot, &CostTile)> {
        self.reached.iter().map(|tile| tile.slot).zip(&self.tiles)
    }

    pub fn reached_mut(&mut self) -> impl Iterator<Item = (Slot, &mut CostTile)> {
        self.reached.iter().map(|tile| tile.slot).zip(&mut self.tiles)
    }

    #[inline(always)]
    pub fn tile(&self, slot: Slot) -> &CostTile {
        self.number(slot).map_or(&NO_COSTS, |number| &self.tiles[number])
    }

    #[inline]
    pub fn cost(&self, (slot, index): Place) -> u32 {
        self.tile(slot).at(index)
    }

    /// Lowers one cell to `cost`.
    #[inline(always)]
    pub fn offer<G: Guide>(&mut self, guide: &G, (slot, index): Place, cost: u32) {
        if cost <= self.cap && cost < self.cost((slot, index)) && guide.admits(slot) {
            let number = self.reach(slot);
            *self.tiles[number].at_mut(index) = cost;
            let total = cost.saturating_add(guide.estimate(guide.surface().cell((slot, index))));
            self.floor = self.floor.min(total);
            self.improve(number, Improved::at(cost), Improved::at(total));
        }
    }

    /// Goes on until the search is over, or more than `room` tiles are reached.
    #[inline(always)]
    pub fn run<S: Simd, G: Guide>(
        &mut self,
        guide: &mut G,
        room: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Halt, Paused> {
        let mut scratch = Scratch::<S>::new();
        while let Some(number) = self.next_due(guide.best()) {
            if self.reached.len() > room {
                return Ok(Halt::Full);
            }
            meter.spend(Effort::Tile)?;
            self.queue.pop();
            let slot = self.reached[number].slot;
            guide.make_ready(slot);
            self.visit::<S, G>(guide, number, &mut scratch);
            guide.settled(slot, &self.tiles[number]);
        }
        Ok(Halt::Drained)
    }

    /// Leaves the tile to settle next at the head of the queue.
    #[inline(always)]
    fn next_due(&mut self, best: u64) -> Option<usize> {
        loop {
            let Reverse(entry) = *self.queue.peek()?;
            let (key, number) = ((entry >> 32) as u32, !(entry as u32) as usize);
            let tile = &mut self.reached[number];
            if tile.key != key {
                self.queue.pop();
            } else if u64::from(tile.totals.lowest) < best && key_of(tile, self.floor) <= key {
                return Some(number);
            } else {
                // It cannot help now, or costs that came after it was queued have put it off.
                tile.key = NEVER;
                let can_help = u64::from(tile.totals.lowest) < best;
                self.queue.pop();
                if can_help {
                    self.schedule(number);
                }
            }
        }
    }

    #[inline(always)]
    fn visit<S: Simd, G: Guide>(&mut self, guide: &G, number: usize, scratch: &mut Scratch<S>) {
        let Reached { slot, improved, .. } = self.reached[number];
        self.reached[number] = Reached::idle(slot);
        let (site, tile) = (&guide.surface().sites[slot as usize], &mut self.tiles[number]);
        if site.costs.is_corridors {
            self.walk.relax::<S>(tile, &site.costs, improved, self.cap);
            while let Some((side, index, cost)) = self.walk.exits.pop() {
                self.offer(guide, (site.around[side], index), cost);
            }
        } else {
            let sides = relax::<S>(tile, &site.costs, improved, self.cap, scratch);
            self.pass_side::<S, G, EAST>(guide, site, &sides);
            self.pass_side::<S, G, WEST>(guide, site, &sides);
            self.pass_side::<S, G, SOUTH>(guide, site, &sides);
            self.pass_side::<S, G, NORTH>(guide, site, &sides);
            self.pass_corners(guide, site, number, improved.lowest);
        }
        if !guide.surface().hops.is_empty() {
            self.pass_links(guide, site);
        }
    }

    #[inline(always)]
    fn pass_side<S: Simd, G: Guide, const TOWARD: usize>(
        &mut self,
        guide: &G,
        site: &Site,
        sides: &Sides<S::Wide>,
    ) {
        let (slot, side) = (site.around[TOWARD], opposite(TOWARD));
        let Some(neighbor) = guide.surface().sites.get(slot as usize) else { return };
        let offers = match sides {
            Sides::Offers(sides) => capped(sides[TOWARD], self.cap),
            Sides::Costs(sides) => offers::<S>(&neighbor.costs, side, sides[TOWARD], self.cap),
        };
        if offers.not().is_zero() || !guide.admits(slot) {
            return;
        }
        let number = self.reach(slot);
        let tile = &mut self.tiles[number];
        let kept = edge::<S>(tile, side).at_most(offers);
        let improved = take_offers::<S>(tile, side, offers);
        if improved.is_none() {
            return;
        }
        let mut totals = improved;
        if G::ESTIMATES {
            let pos = site.pos.offset(OFFSETS[TOWARD].0, OFFSETS[TOWARD].1);
            let sums = offers.saturating_add(Row::load(&guide.estimates(pos, side)));
            totals.lowest = sums.or(kept).lowest();
            totals.highest = sums.and(kept.not()).highest();
        }
        self.improve(number, improved, totals);
    }

    /// Costs below the `lowest` new one were offered at an earlier visit.
    #[inline(always)]
    fn pass_corners<G: Guide>(&mut self, guide: &G, site: &Site, number: usize, lowest: u32) {
        for corner in SOUTH_EAST..8 {
            let (own, beyond) = (corner_index(corner), corner_index(opposite(corner)));
            let (cost, slot) = (self.tiles[number].at(own), site.around[corner]);
            if cost == NEVER || cost < lowest {
                continue;
            }
            let weight = match guide.surface().sites.get(slot as usize) {
                None => NEVER,
                Some(_) if site.costs.kind != Kind::Weighted => site.costs.weight(corner, own),
                Some(neighbor) => neighbor.costs.weight(opposite(corner), beyond),
            };
            self.offer(guide, (slot, beyond), cost.saturating_add(weight));
        }
    }

    #[inline(never)]
    fn pass_links<G: Guide>(&mut self, guide: &G, site: &Site) {
        let surface = guide.surface();
        for hop in surface.hops_from(site.pos) {
            let ends = surface.standing(hop.source).zip(surface.standing(hop.drawer));
            if let Some((source, drawer)) = ends {
                self.offer(guide, drawer, self.cost(source).saturating_add(hop.weight));
            }
        }
    }

    #[inline(always)]
    fn number(&self, slot: Slot) -> Option<usize> {
        (*self.numbers.get(slot as usize)? as usize).checked_sub(1)
    }

    /// The number of a tile, which starts with no costs if it is new.
    #[inline(always)]
    fn reach(&mut self, slot: Slot) -> usize {
        if let Some(number) = self.number(slot) {
            return number;
        }
        let number = self.reached.len();
        match self.tiles.get_mut(number) {
            Some(tile) => tile.0 = [[NEVER; SIDE]; SIDE],
            None => self.tiles.push(NO_COSTS.clone()),
        }
        if self.numbers.len() <= slot as usize {
            self.numbers.resize(slot as usize + 1, 0);
        }
        self.numbers[slot as usize] = number as u32 + 1;
        self.reached.push(Reached::idle(slot));
        number
    }

    #[inline(always)]
    fn improve(&mut self, number: usize, improved: Improved, totals: Improved) {
        let tile = &mut self.reached[number];
        (tile.improved, tile.totals) = (tile.improved.and(improved), tile.totals.and(totals));
        self.schedule(number);
    }

    #[inline(always)]
    fn schedule(&mut self, number: usize) {
        let tile = &mut self.reached[number];
        let key = key_of(tile, self.floor);
        if key < tile.key {
            tile.key = key;
            self.queue.push(Reverse(u64::from(key) << 32 | u64::from(!(number as u32))));
        }
    }
}

impl Reached {
    #[inline(always)]
    fn idle(slot: Slot) -> Self {
        Self { slot, improved: Improved::NONE, totals: Improved::NONE, key: NEVER }
    }
}

/// A tile waits for the middle of the totals that reach it, by when most of them have. One that may lie
/// on a perfect route does not wait, so that open ground is crossed in a line.
#[inline(always)]
fn key_of(tile: &Reached, floor: u32) -> u32 {
    let Improved { lowest, highest } = tile.totals;
    if lowest <= floor { lowest } else { lowest.midpoint(highest) }.min(NEVER - 1)
}
