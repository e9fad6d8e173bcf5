//! A* over tiles: settle the most promising tile whole, and offer its border to its neighbours.
//!
//! A tile is settled again whenever its border falls, so the order costs time but never exactness.
//! Each waiting tile keeps a bound on the routes through its new costs, and is dropped once a route
//! that good is known.

use super::Compass;
use super::surface::{Place, Site, Slot, Surface};
use crate::budget::{Effort, Meter, Paused};
use crate::cost::Kind;
use crate::geometry::direction::*;
use crate::geometry::tile::{AREA, SIDE};
use crate::kernel::{
    CostTile, Improved, NO_COSTS, Scratch, Sides, Walk, capped, corner_index, edge, offers, relax,
    take_offers,
};
use crate::simd::{Backend, Row, Simd, Task};
use crate::units::NEVER;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What steers a flood. By default it spreads evenly until nothing is left.
pub(crate) trait Guide {
    fn surface(&self) -> &Surface;

    /// Called before a tile is settled.
    fn make_ready(&mut self, _: Slot) {}

    /// Called after a tile is settled.
    fn settled(&mut self, _: Slot, _: &CostTile) {}

    /// Whether costs may enter a tile.
    fn admits(&self, _: Slot) -> bool {
        true
    }

    fn compass(&self) -> Option<&Compass> {
        None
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
    /// The lowest cost plus estimate of the improved cells.
    total: u32,
    /// Its entry in the queue counts only with this key.
    key: u32,
}

/// The costs of one search. Memory is kept for the next.
#[derive(Default)]
pub(crate) struct Flood {
    cap: u32,
    /// Whether its guide has a compass.
    is_aimed: bool,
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
        self.cap = cap;
    }

    pub fn cap(&self) -> u32 {
        self.cap
    }

    /// Whether a cost may have been dropped, if no move costs more than `dearest`.
    #[inline(always)]
    pub fn may_have_dropped(&self, dearest: u32) -> bool {
        let longest_walk = (self.reached.len() * AREA) as u64 * u64::from(dearest);
        let is_near_cap = |tile: &CostTile| tile.span().highest.saturating_add(dearest) > self.cap;
        longest_walk > self.cap.into() && self.reached().any(|(_, tile)| is_near_cap(tile))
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
    pub fn offer(&mut self, guide: &dyn Guide, (slot, index): Place, cost: u32) {
        if cost <= self.cap && cost < self.cost((slot, index)) && guide.admits(slot) {
            let number = self.reach(slot);
            *self.tiles[number].at_mut(index) = cost;
            let cell = guide.surface().cell((slot, index));
            let estimate = guide.compass().map(|compass| compass.estimate(cell));
            self.is_aimed = estimate.is_some();
            let total = cost.saturating_add(estimate.unwrap_or(0));
            self.improve(number, Improved::at(cost), total);
        }
    }

    /// Goes on until the search is over, or more than `room` tiles are reached.
    pub fn run(
        &mut self,
        backend: Backend,
        guide: &mut dyn Guide,
        room: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Halt, Paused> {
        backend.run(Run { flood: self, guide, room, meter })
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &mut self,
        guide: &mut dyn Guide,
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
            self.visit::<S>(guide, number, &mut scratch);
            guide.settled(slot, &self.tiles[number]);
        }
        Ok(Halt::Drained)
    }

    /// Leaves the tile to settle next at the head of the queue.
    fn next_due(&mut self, best: u64) -> Option<usize> {
        loop {
            let Reverse(entry) = *self.queue.peek()?;
            let (key, number) = ((entry >> 32) as u32, !(entry as u32) as usize);
            let tile = &mut self.reached[number];
            if tile.key != key {
                self.queue.pop();
            } else if u64::from(tile.total) < best && key_of(tile, self.is_aimed) <= key {
                return Some(number);
            } else {
                // It cannot help now, or costs that came after it was queued have put it off.
                tile.key = NEVER;
                let can_help = u64::from(tile.total) < best;
                self.queue.pop();
                if can_help {
                    self.schedule(number);
                }
            }
        }
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, guide: &dyn Guide, number: usize, scratch: &mut Scratch<S>) {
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
            self.pass_side::<S, EAST>(guide, site, &sides);
            self.pass_side::<S, WEST>(guide, site, &sides);
            self.pass_side::<S, SOUTH>(guide, site, &sides);
            self.pass_side::<S, NORTH>(guide, site, &sides);
            self.pass_corners(guide, site, number, improved.lowest);
        }
        if !guide.surface().hops.is_empty() {
            self.pass_links(guide, site);
        }
    }

    #[inline(always)]
    fn pass_side<S: Simd, const TOWARD: usize>(
        &mut self,
        guide: &dyn Guide,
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
        let mut total = improved.lowest;
        if let Some(compass) = guide.compass() {
            let pos = site.pos.offset(OFFSETS[TOWARD].0, OFFSETS[TOWARD].1);
            let sums = offers.saturating_add(Row::load(&compass.estimates(pos, side)));
            total = sums.or(kept).lowest();
        }
        self.improve(number, improved, total);
    }

    /// Costs below the `lowest` new one were offered at an earlier visit.
    #[inline(never)]
    fn pass_corners(&mut self, guide: &dyn Guide, site: &Site, number: usize, lowest: u32) {
        let sites = &guide.surface().sites;
        for corner in SOUTH_EAST..8 {
            let (own, beyond) = (corner_index(corner), corner_index(opposite(corner)));
            let (cost, slot) = (self.tiles[number].at(own), site.around[corner]);
            if cost == NEVER || cost < lowest {
                continue;
            }
            let weight = match sites.get(slot as usize) {
                None => NEVER,
                Some(_) if site.costs.kind != Kind::Weighted => site.costs.weight(corner, own),
                Some(neighbor) => neighbor.costs.weight(opposite(corner), beyond),
            };
            if cost.saturating_add(weight) < self.cost((slot, beyond)) {
                self.offer(guide, (slot, beyond), cost + weight);
            }
        }
    }

    #[inline(never)]
    fn pass_links(&mut self, guide: &dyn Guide, site: &Site) {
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
    #[inline]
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
    fn improve(&mut self, number: usize, improved: Improved, total: u32) {
        let tile = &mut self.reached[number];
        (tile.improved, tile.total) = (tile.improved.and(improved), tile.total.min(total));
        self.schedule(number);
    }

    fn schedule(&mut self, number: usize) {
        let tile = &mut self.reached[number];
        let key = key_of(tile, self.is_aimed);
        if key < tile.key {
            tile.key = key;
            self.queue.push(Reverse(u64::from(key) << 32 | u64::from(!(number as u32))));
        }
    }
}

/// The guide is not a type parameter, since each copy of the kernel takes long to compile.
struct Run<'a, 'm> {
    flood: &'a mut Flood,
    guide: &'a mut dyn Guide,
    room: usize,
    meter: &'a mut Meter<'m>,
}

impl Task for Run<'_, '_> {
    type Output = Result<Halt, Paused>;

    #[inline(always)]
    fn run<S: Simd>(self) -> Self::Output {
        self.flood.run_with::<S>(self.guide, self.room, self.meter)
    }
}

impl Reached {
    #[inline(always)]
    fn idle(slot: Slot) -> Self {
        Self { slot, improved: Improved::NONE, total: NEVER, key: NEVER }
    }
}

/// With no estimate, a tile waits for the middle of the costs that reach it, by when most have.
#[inline(always)]
fn key_of(tile: &Reached, is_aimed: bool) -> u32 {
    let Improved { lowest, highest } = tile.improved;
    if is_aimed { tile.total.min(NEVER - 1) } else { lowest.midpoint(highest) }
}
