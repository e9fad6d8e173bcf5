//! The step that every search repeats: settle one tile, and offer its border to its neighbours.
//!
//! A tile is settled again whenever its border falls, so the order of the visits costs time but
//! never exactness. Whole fields and aimed searches differ only in that order, and in where they
//! keep their costs.

use super::Slot;
use crate::cost::{Kind, TileCosts};
use crate::geometry::direction::*;
use crate::kernel::{
    CostTile, Improved, Scratch, Sides, Walk, capped, corner_index, offers, relax,
};
use crate::simd::{Row, Simd};
use crate::units::NEVER;

/// Where a search keeps its costs, and its open list of tiles.
pub(crate) trait Frontier {
    /// The costs of the tile that is being settled, and scratch space for it.
    fn own(&mut self, number: usize) -> (&mut CostTile, &mut Walk);

    /// `None` if the search has no such tile.
    fn moves(&self, slot: Slot) -> Option<&TileCosts>;

    /// Lowers the cells along one side of a tile, and queues it if any fell.
    fn offer_side<S: Simd>(&mut self, slot: Slot, side: usize, offers: S::Wide);

    /// The same for one cell. The tile may be missing, and the cost past the cap.
    fn offer_cell(&mut self, slot: Slot, index: usize, cost: u32);
}

/// One tile's turn to be settled.
#[derive(Clone, Copy)]
pub(crate) struct Visit<'a> {
    /// For [`Frontier::own`].
    pub number: usize,
    pub moves: &'a TileCosts,
    /// By direction.
    pub around: &'a [Slot; 8],
    pub improved: Improved,
    /// Whether it has no costs but the improved ones.
    pub is_new: bool,
    /// Whether to walk its corridors, which pays if costs fell at only a few entrances.
    pub walks: bool,
    /// Higher costs are dropped.
    pub cap: u32,
}

impl Visit<'_> {
    /// Links are left to the caller.
    #[inline(always)]
    pub fn settle<S: Simd>(self, frontier: &mut impl Frontier, scratch: &mut Scratch<S>) {
        let (tile, walk) = frontier.own(self.number);
        if self.walks && walk.relax::<S>(tile, self.moves, self.improved, self.cap) {
            loop {
                let (tile, walk) = frontier.own(self.number);
                let Some((side, start, end)) = walk.next_exit() else { return };
                let cost = tile.at(start) + self.moves.steps[0];
                frontier.offer_cell(self.around[side], end, cost);
            }
        }
        let is_new = self.is_new && !self.walks;
        let sides = relax::<S>(tile, self.moves, (self.improved, is_new), self.cap, scratch);
        let corners = [
            tile.at(corner_index(SOUTH_EAST)),
            tile.at(corner_index(NORTH_WEST)),
            tile.at(corner_index(SOUTH_WEST)),
            tile.at(corner_index(NORTH_EAST)),
        ];
        for toward in [EAST, WEST, SOUTH, NORTH] {
            self.pass_side::<S>(frontier, toward, &sides);
        }
        for (corner, cost) in (SOUTH_EAST..8).zip(corners) {
            // Costs below the lowest new one were offered at an earlier visit.
            if (self.improved.lowest..NEVER).contains(&cost) {
                self.pass_corner(frontier, corner, cost);
            }
        }
    }

    #[inline(always)]
    fn pass_side<S: Simd>(
        self,
        frontier: &mut impl Frontier,
        toward: usize,
        sides: &Sides<S::Wide>,
    ) {
        let (slot, side) = (self.around[toward], opposite(toward));
        let Some(neighbor) = frontier.moves(slot) else { return };
        let offers = match sides {
            Sides::Offers(sides) => capped(sides[toward], self.cap),
            Sides::Costs(sides) => offers::<S>(neighbor, side, sides[toward], self.cap),
        };
        if !offers.not().is_zero() {
            frontier.offer_side::<S>(slot, side, offers);
        }
    }

    #[inline(always)]
    fn pass_corner(self, frontier: &mut impl Frontier, corner: usize, cost: u32) {
        let (slot, index) = (self.around[corner], corner_index(opposite(corner)));
        let Some(neighbor) = frontier.moves(slot) else { return };
        let weight = match self.moves.kind {
            Kind::Weighted => neighbor.weight(opposite(corner), index),
            _ => self.moves.weight(corner, corner_index(corner)),
        };
        frontier.offer_cell(slot, index, cost.saturating_add(weight));
    }
}
