//! A line across the grid as it is now, cell by cell.

use crate::cost::{Diagonals, Profile};
use crate::geometry::{Cell, Point, Rect};
use crate::grid::Grid;
use crate::sight::trace::{Pass, first_hit, span_in};
use crate::units;

/// Follows a line while `can_enter(before, cell)` allows, and calls `enter` likewise for each cell
/// that it is in; for the first, the two may be one. It may pass exactly through a corner as
/// `corners` allows a diagonal step. The error is the cell that stops it.
///
/// The line must have passed [`check_line`](crate::sight::trace::check_line).
#[inline]
pub(crate) fn walk(
    (from, to): (Point, Point),
    corners: Diagonals,
    can_enter: impl Fn(Cell, Cell) -> bool,
    mut enter: impl FnMut(Cell, Cell),
) -> Result<(), Cell> {
    let (mut before, mut obstacle) = (from.cell(), None);
    first_hit(from, to, |pass| {
        let is_open = |cell: &Cell| can_enter(before, *cell);
        let entered = match (pass, corners) {
            (Pass::Through(cell), _) => Some(cell).filter(is_open).ok_or(cell),
            (Pass::Along(cells), _) => cells.into_iter().find(is_open).ok_or(cells[0]),
            (Pass::Between(_), Diagonals::Always) => return false,
            (Pass::Between(cells), Diagonals::Loose) if cells.iter().any(is_open) => return false,
            (Pass::Between(cells), _) => match cells.into_iter().find(|cell| !is_open(cell)) {
                Some(closed) => Err(closed),
                None => return false,
            },
        };
        match entered {
            Ok(cell) => enter(std::mem::replace(&mut before, cell), cell),
            Err(cell) => obstacle = Some(cell),
        }
        obstacle.is_some()
    });
    obstacle.map_or(Ok(()), Err)
}

/// What a line costs, in units.
pub(crate) struct Price {
    /// Of a straight step, over the terrain that it crosses.
    pub mean_step: f64,
    /// Of the penalties and structures that it enters.
    pub entries: u32,
}

/// The price of a [`walk`] by the agent's first cell. `None` if it is stopped, by `can_enter` or by
/// terrain that the agent does not walk on.
pub(crate) fn price(
    (grid, profile): (&Grid, &Profile),
    (from, to): (Point, Point),
    corners: Diagonals,
    can_enter: impl Fn(Cell, Cell) -> bool,
) -> Option<Price> {
    let entry = |before: Cell, cell: Cell| {
        let mut total = if before == cell { return 0 } else { profile.penalty_units(grid, cell) };
        profile
            .for_each_entered(grid, (before, cell), |_, _, cost| total = units::add(total, cost));
        total
    };
    let (mut mean_step, mut entries, mut last) = (Some(0.0), 0, from.cell());
    let walked = walk((from, to), corners, can_enter, |before, cell| {
        let (enters, leaves) = span_in(cell, from, to);
        let step = profile.step_onto(grid, cell).map(|step| f64::from(step) * (leaves - enters));
        mean_step = mean_step.zip(step).map(|(sum, step)| sum + step);
        (entries, last) = (units::add(entries, entry(before, cell)), cell);
    });
    // A line that ends on a cell's outline has not entered it yet.
    let entries = units::add(entries, entry(last, to.cell()));
    walked.ok().and(mean_step).map(|mean_step| Price { mean_step, entries })
}

/// Whether a disc that moves along a line overlaps a solid cell. The line itself must enter none.
pub(crate) fn touches(
    (from, to): (Point, Point),
    radius: f64,
    is_solid: impl Fn(Cell) -> bool,
) -> bool {
    cells_near(from, to, radius).any(|cell| is_solid(cell) && distance(cell, from, to) < radius)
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
