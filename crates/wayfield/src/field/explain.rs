//! What a route's cost is made of.

use super::{Destination, Field, Step};
use crate::cost::{Flow, Passage};
use crate::error::{Error, Result};
use crate::geometry::Cell;
use crate::grid::{Grid, StructureId};
use crate::units;

/// Why a cell has its cost, in cells of walking: `total` is the sum of the other costs, less `worth`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The cell's cost.
    pub total: f64,
    /// The length of the steps.
    pub walking: f64,
    /// What terrain adds to that length. Roads make it negative.
    pub terrain: f64,
    /// Breaking structures.
    pub breaching: f64,
    /// Opening doors.
    pub opening: f64,
    /// Penalties, as the profile weighs them.
    pub penalties: f64,
    /// The links' own costs.
    pub links: f64,
    /// The worth of the destination.
    pub worth: f64,
    /// What the route ends at.
    pub destination: Destination,
    /// The structures that are broken or opened, from the cell toward the destination.
    pub structures: Vec<StructureId>,
}

impl Field {
    /// What the cost of `cell` is made of, so that a designer can see why an agent went where it
    /// did. `None` if the cell has no route.
    ///
    /// # Errors
    /// If the field is not [current](Field::is_current) for `grid`.
    pub fn explain(&self, grid: &Grid, cell: impl Into<Cell>) -> Result<Option<Explanation>> {
        if !self.is_current(grid) {
            return Err(Error::Behind);
        }
        let (first, profile) = (cell.into(), self.profile());
        let [mut walking, mut terrain, mut breaching, mut opening, mut penalties, mut links] =
            [0i64; 6];
        let mut structures = Vec::new();
        for here in self.path(first) {
            let (next, by_link) = match self.step(here) {
                Step::Go(next) => (next, false),
                Step::Link(next) => (next, true),
                Step::Arrived(destination) => {
                    let cells = |units: i64| units::to_cells(units as f64);
                    return Ok(self.cost(first).zip(self.cost(here)).map(|(total, last)| {
                        Explanation {
                            total,
                            walking: cells(walking),
                            terrain: cells(terrain),
                            breaching: cells(breaching),
                            opening: cells(opening),
                            penalties: cells(penalties),
                            links: cells(links),
                            worth: 0.0 - last,
                            destination,
                            structures,
                        }
                    }));
                }
                _ => break,
            };
            let (from, to) =
                if self.request.rules.flow == Flow::Inward { (here, next) } else { (next, here) };
            let penalty = i64::from(profile.penalty_units(grid, to));
            let mut rest =
                i64::from(self.published.cost(here) - self.published.cost(next)) - penalty;
            penalties += penalty;
            profile.for_each_entered(grid, (from, to), |id, structure, cost| {
                let is_door = matches!(profile.passage(structure), Passage::Open(_));
                *(if is_door { &mut opening } else { &mut breaching }) += i64::from(cost);
                rest -= i64::from(cost);
                structures.push(id);
            });
            if by_link {
                links += rest;
            } else {
                let length = i64::from(profile.step_units(1.0, from.x != to.x && from.y != to.y));
                (walking, terrain) = (walking + length, terrain + rest - length);
            }
        }
        Ok(None)
    }
}
