//! The vector work on one tile, written once for every instruction set.

mod border;
mod corridor;
mod moves;
mod relax;
mod ring;
mod support;
mod sweep;
mod weights;

pub(crate) use border::{Improved, Inflow, capped, corner_index, edge, offers, take_offers};
pub(crate) use corridor::Walk;
pub(crate) use moves::{MoveTile, best_moves, best_moves_by};
pub(crate) use relax::{Scratch, Sides, relax};
pub(crate) use ring::Ring;
pub(crate) use support::{erase, sides_touched, unsupported};

use crate::geometry::tile::{AREA, SIDE};
use crate::units::NEVER;

/// The stored cost of each cell of a tile.
#[derive(Clone, PartialEq)]
#[repr(align(64))]
pub(crate) struct CostTile(pub [[u32; SIDE]; SIDE]);

pub(crate) static NO_COSTS: CostTile = CostTile([[NEVER; SIDE]; SIDE]);

impl CostTile {
    #[inline(always)]
    pub fn at(&self, index: usize) -> u32 {
        self.0.as_flattened()[index % AREA]
    }

    /// The span of the costs that are there.
    #[inline(always)]
    pub fn span(&self) -> Improved {
        let (mut lowest, mut above_highest) = (NEVER, 0);
        for &cost in self.0.as_flattened() {
            (lowest, above_highest) = (lowest.min(cost), cost.wrapping_add(1).max(above_highest));
        }
        Improved { lowest, highest: above_highest.saturating_sub(1) }
    }

    /// Lowers each cost to that in `other`, unless that is past `cap`.
    #[inline(always)]
    pub fn lower_to(&mut self, other: &Self, cap: u32) {
        for (cost, &offer) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *cost = if offer <= cap { offer.min(*cost) } else { *cost };
        }
    }

    #[inline(always)]
    pub fn at_mut(&mut self, index: usize) -> &mut u32 {
        &mut self.0.as_flattened_mut()[index % AREA]
    }
}
