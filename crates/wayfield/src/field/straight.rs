//! Whether an agent may leave the field's eight directions for a straight line.

use super::Field;
use crate::check;
use crate::cost::{Diagonals, Flow, Passage};
use crate::error::Result;
use crate::geometry::{Cell, Point};
use crate::grid::Grid;
use crate::limits::MAX_AGENT_SIZE;
use crate::line;
use crate::sight::trace::check_line;
use crate::units::NEVER;

impl Field {
    /// Whether a disc can walk straight from `from` to `to`, and lose nothing by it.
    ///
    /// The disc must meet no wall, no avoided terrain, and no structure but those at its two ends.
    /// The walk's cost, with its terrain and penalties, must be no more than the field's cost falls
    /// between the two cells; so no line is taken across a swamp that the field goes round. The
    /// points are the agent's centre. Obstacles are read from `grid` as it is now.
    ///
    /// # Errors
    /// If a point is NaN, they are more than 16,384 cells apart, or the radius is not from 0 to 16.
    pub fn can_walk_straight(
        &self,
        grid: &Grid,
        from: impl Into<Point>,
        to: impl Into<Point>,
        radius: f64,
    ) -> Result<bool> {
        let (from, to) = (from.into(), to.into());
        check_line(from, to)?;
        check::number("a radius", radius, (0.0, MAX_AGENT_SIZE.into()), None)?;
        let overhang = f64::from(self.request.rules.size() - 1) / 2.0;
        let [start, end] =
            [from, to].map(|point| Point::new(point.x - overhang, point.y - overhang));
        let costs = [start, end].map(|point| self.published.cost(point.cell()));
        let [higher, lower] =
            if self.request.rules.flow == Flow::Inward { costs } else { [costs[1], costs[0]] };
        Ok(higher != NEVER
            && lower <= higher
            && self.disc_is_clear(grid, (from, to), radius, [start.cell(), end.cell()])
            && self
                .straight_cost(grid, start, end)
                .is_some_and(|cost| cost <= f64::from(higher - lower)))
    }

    fn disc_is_clear(
        &self,
        grid: &Grid,
        (from, to): (Point, Point),
        radius: f64,
        ends: [Cell; 2],
    ) -> bool {
        let profile = self.profile();
        let is_at_an_end = |id| {
            ends.iter().any(|&end| {
                profile.footprint(end).cells().any(|c| grid.structure_at(c) == Some(id))
            })
        };
        let is_solid = |cell: Cell| {
            let in_the_way =
                |(id, found)| profile.passage(found) != Passage::Ignore && !is_at_an_end(id);
            !profile.cell_is_passable(grid, cell) || grid.occupant(cell).is_some_and(in_the_way)
        };
        let slips = profile.get_diagonals() == Diagonals::Always;
        let corners = if slips { Diagonals::Always } else { Diagonals::Loose };
        line::walk((from, to), corners, |_, cell| !is_solid(cell), |_, _| ()).is_ok()
            && !line::touches((from, to), radius, is_solid)
    }

    /// In units, less the rounding that the field's steps may have gained. The line is that of the
    /// agent's first cell, and is stretched to run between the centres that the field's costs are for.
    fn straight_cost(&self, grid: &Grid, from: Point, to: Point) -> Option<f64> {
        let profile = self.profile();
        let is_walked = |_, cell| profile.step_onto(grid, cell).is_some();
        let price = line::price((grid, profile), (from, to), Diagonals::Always, is_walked)?;
        let length = profile.length_between(from.cell(), to.cell());
        Some((price.mean_step - 0.5) * length + f64::from(price.entries))
    }
}
