//! The cells that a straight line passes, found with exact predicates.

use crate::check;
use crate::error::Result;
use crate::geometry::{Cell, Point};
use crate::limits::MAX_SIDE;
use robust::{Coord, orient2d};

/// What a line passes. To touch a cell's outline is not to pass it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pass {
    /// Through the inside of a cell.
    Through(Cell),
    /// Along the edge that two cells share.
    Along([Cell; 2]),
    /// Through the corner at which two cells touch, one on each side.
    Between([Cell; 2]),
}

/// Refuses a line that is not finite, or is longer than any map.
pub(crate) fn check_line(from: Point, to: Point) -> Result<()> {
    check::point("a coordinate of a line's start", from)?;
    check::point("a coordinate of a line's end", to)?;
    let span = (to.x - from.x).abs().max((to.y - from.y).abs());
    check::at_most("the span of a line", span.ceil() as u64, MAX_SIDE.into())
}

/// One axis of a line: its first and last cell, and the step from one toward the other.
struct Axis {
    first: i32,
    last: i32,
    step: i32,
    /// Whether the line runs exactly along the low edge of its cells.
    is_on_edge: bool,
}

impl Axis {
    fn new(from: f64, to: f64) -> Self {
        let (low, high) = (from.min(to).floor() as i32, from.max(to).ceil() as i32 - 1);
        let (first, last, step) = if to < from { (high, low, -1) } else { (low, high.max(low), 1) };
        Self { first, last, step, is_on_edge: high < low }
    }
}

/// The first thing on the line that `is_hit` accepts. The line must have passed [`check_line`].
pub(crate) fn first_hit(
    from: Point,
    to: Point,
    mut is_hit: impl FnMut(Pass) -> bool,
) -> Option<Pass> {
    let (x, y) = (Axis::new(from.x, to.x), Axis::new(from.y, to.y));
    let (mut cell, last) = (Cell::new(x.first, y.first), Cell::new(x.last, y.last));
    let mut test = |pass| is_hit(pass).then_some(pass);
    if from == to {
        return None;
    }
    let beside = |cell: Cell| cell.offset(-i32::from(x.is_on_edge), -i32::from(y.is_on_edge));
    let is_on_edge = x.is_on_edge || y.is_on_edge;
    loop {
        let here = if is_on_edge { Pass::Along([cell, beside(cell)]) } else { Pass::Through(cell) };
        if let hit @ Some(_) = test(here) {
            return hit;
        }
        if cell == last {
            return None;
        }
        let (across, down) = (cell.offset(x.step, 0), cell.offset(0, y.step));
        let turn = match (cell.x == last.x, cell.y == last.y) {
            (false, false) => {
                let corner = (cell.x + i32::from(x.step > 0), cell.y + i32::from(y.step > 0));
                let [from, to] = [from, to].map(|point| Coord { x: point.x, y: point.y });
                orient2d(from, to, Coord { x: corner.0.into(), y: corner.1.into() })
                    * f64::from(x.step * y.step)
            }
            (true, _) => -1.0,
            (_, true) => 1.0,
        };
        let next = match () {
            () if turn > 0.0 => across,
            () if turn < 0.0 => down,
            () => cell.offset(x.step, y.step),
        };
        let pinched = match () {
            () if is_on_edge => test(Pass::Between([cell, beside(next)]))
                .or_else(|| test(Pass::Between([beside(cell), next]))),
            () if turn == 0.0 => test(Pass::Between([across, down])),
            () => None,
        };
        if pinched.is_some() {
            return pinched;
        }
        cell = next;
    }
}

/// The shares of the way from `from` to `to` at which the line meets and leaves a cell's outline.
pub(crate) fn span_in(cell: Cell, from: Point, to: Point) -> (f64, f64) {
    let on_axis = |low: i32, from: f64, to: f64| {
        let [a, b] = [f64::from(low), f64::from(low) + 1.0].map(|edge| (edge - from) / (to - from));
        if from == to { (0.0, 1.0) } else { (a.min(b), a.max(b)) }
    };
    let (x, y) = (on_axis(cell.x, from.x, to.x), on_axis(cell.y, from.y, to.y));
    (x.0.max(y.0).clamp(0.0, 1.0), x.1.min(y.1).clamp(0.0, 1.0))
}

impl Pass {
    /// Whether the line is stopped here. With `slips`, it gets between cells that only touch.
    pub fn is_barred(self, slips: bool, mut is_solid: impl FnMut(Cell) -> bool) -> bool {
        match self {
            Self::Through(cell) => is_solid(cell),
            Self::Between(_) if slips => false,
            Self::Along(cells) | Self::Between(cells) => cells.into_iter().all(is_solid),
        }
    }
}
