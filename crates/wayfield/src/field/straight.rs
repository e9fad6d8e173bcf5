//! Whether an agent may leave the field's eight directions for a straight line.

use super::Field;
use crate::check;
use crate::cost::{Diagonals, Flow, Passage};
use crate::error::Result;
use crate::geometry::{Cell, Point, Rect};
use crate::grid::Grid;
use crate::limits::MAX_AGENT_SIZE;
use crate::sight::trace::{Pass, check_line, first_hit, span_in};
use crate::units::{self, NEVER};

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
        first_hit(from, to, |pass| pass.is_barred(slips, is_solid)).is_none()
            && !cells_near(from, to, radius)
                .any(|cell| is_solid(cell) && distance(cell, from, to) < radius)
    }

    /// In units, less the rounding that the field's steps may have gained. The line is that of the
    /// agent's first cell, and is stretched to run between the centres that the field's costs are for.
    fn straight_cost(&self, grid: &Grid, from: Point, to: Point) -> Option<f64> {
        let profile = self.profile();
        let (mut step, mut entries, mut last) = (0.0, 0, from.cell());
        let mut enter = |cell: Cell| {
            if cell != last {
                entries = units::add(entries, profile.penalty_units(grid, cell));
                profile.for_each_entered(grid, (last, cell), |_, _, cost| {
                    entries = units::add(entries, cost)
                });
                last = cell;
            }
        };
        let barred = first_hit(from, to, |pass| {
            let priced = |cell| Some((cell, profile.step_onto(grid, cell)?));
            let walked = match pass {
                Pass::Through(cell) => priced(cell),
                Pass::Along([cell, other]) => priced(cell).or_else(|| priced(other)),
                Pass::Between(_) => return false,
            };
            let Some((cell, price)) = walked else { return true };
            let (enters, leaves) = span_in(cell, from, to);
            step += f64::from(price) * (leaves - enters);
            enter(cell);
            false
        });
        enter(to.cell());
        let length = profile.length_between(from.cell(), to.cell());
        barred.is_none().then(|| (step - 0.5) * length + f64::from(entries))
    }
}

/// At least the cells within `radius` of the line.
fn cells_near(from: Point, to: Point, radius: f64) -> impl Iterator<Item = Cell> {
    let rows =
        (from.y.min(to.y) - radius).floor() as i32..=(from.y.max(to.y) + radius).floor() as i32;
    rows.flat_map(move |y| {
        let x_at =
            |y: f64| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
        let band = [f64::from(y) - radius, f64::from(y) + 1.0 + radius];
        let [a, b] = if from.y == to.y { [from.x, to.x] } else { band.map(x_at) };
        ((a.min(b) - radius).floor() as i32..=(a.max(b) + radius).floor() as i32)
            .map(move |x| Cell::new(x, y))
    })
}

/// From a cell to a line that does not pass through it.
fn distance(cell: Cell, from: Point, to: Point) -> f64 {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let from_corner = |corner: Cell| {
        let (x, y) = (f64::from(corner.x) - from.x, f64::from(corner.y) - from.y);
        let share = if from == to {
            0.0
        } else {
            ((x * dx + y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0)
        };
        Point::new(x, y).distance((dx * share, dy * share))
    };
    let from_ends = [from, to].map(|end| Rect::from(cell).distance(end));
    Rect::new(cell, 2, 2).cells().map(from_corner).chain(from_ends).fold(f64::INFINITY, f64::min)
}
