//! A field's way out of a wall, and off avoided terrain. Among equals it takes the lowest cost.

use super::solution::Solution;
use crate::geometry::Cell;
use crate::way_out::{self, Ground, Grounds};

impl Solution {
    pub(super) fn nearest_standable(&self, from: Cell) -> Option<Cell> {
        way_out::nearest_standable(&mut self.grounds(), from, |cell| self.cost(cell))
    }

    pub(super) fn way_off_avoided(&self, from: Cell) -> Option<Cell> {
        way_out::way_off_avoided(&mut self.grounds(), from, |cell| self.cost(cell))
    }

    fn grounds(&self) -> impl Grounds {
        |pos| Some(Ground::of(&self.sites[self.index.get(pos)? as usize].costs))
    }
}
