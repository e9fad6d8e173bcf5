//! Where an agent can walk. Everything here is in cells.

use crate::cost::{Diagonals, Passage, Profile};
use crate::crowd::{AgentView, Placement};
use crate::geometry::{Cell, Point, Rect};
use crate::grid::{Grid, StructureId};
use crate::line;

/// The longest range, reach or spacing, in cells.
pub(super) const FARTHEST: f64 = 1024.0;

/// The grid as one kind of agent walks on it.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub grid: &'a Grid,
    pub profile: &'a Profile,
    pub size: u32,
}

impl Ground<'_> {
    /// The cell that names the place of an agent with its centre here.
    #[inline]
    pub fn cell_of(self, center: Point) -> Cell {
        let overhang = f64::from(self.size - 1) / 2.0;
        Point::new(center.x - overhang, center.y - overhang).cell()
    }

    pub fn center_of(self, cell: Cell) -> Point {
        self.covered(cell).center()
    }

    #[inline]
    fn covered(self, cell: Cell) -> Rect {
        Rect::new(cell, self.size, self.size)
    }

    /// A structure that an agent at `cell` would have to open or break.
    #[inline]
    pub fn structure_under(self, cell: Cell) -> Option<StructureId> {
        let solid = |cell| self.grid.structure_at(cell).filter(|&id| self.passage(id).is_some());
        if self.size == 1 { solid(cell) } else { self.covered(cell).cells().find_map(solid) }
    }

    /// `None` if the structure is gone, or is no hindrance.
    #[inline]
    pub fn passage(self, id: StructureId) -> Option<Passage> {
        let passage = self.profile.passage(self.grid.structure(id)?);
        (passage != Passage::Ignore).then_some(passage)
    }

    #[inline]
    pub fn has_footing(self, cell: Cell) -> bool {
        let is_walked =
            |cell| self.grid.terrain(cell).and_then(|kind| self.profile.multiplier(kind)).is_some();
        if self.size == 1 { is_walked(cell) } else { self.covered(cell).cells().all(is_walked) }
    }

    #[inline]
    pub fn is_open(self, cell: Cell) -> bool {
        self.has_footing(cell) && self.structure_under(cell).is_none()
    }

    /// The first place that is not open on the straight way of an agent's centre.
    pub fn first_obstacle(self, from: Point, to: Point) -> Option<Cell> {
        let overhang = f64::from(self.size - 1) / 2.0;
        let [from, to] = [from, to].map(|point| Point::new(point.x - overhang, point.y - overhang));
        let is_open = |before, cell| before == cell || self.is_open(cell);
        line::walk((from, to), Diagonals::Strict, is_open, |_, _| ()).err()
    }

    /// A way that is longer than any range is not looked along.
    pub fn is_clear(self, from: Point, to: Point) -> bool {
        from.distance(to) <= FARTHEST && self.first_obstacle(from, to).is_none()
    }
}

/// An agent's centre and radius.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub center: Point,
    pub radius: f64,
}

impl Disc {
    #[inline]
    pub fn of(agent: AgentView, placement: &Placement) -> Self {
        let radius = agent.radius() / placement.get_cell_size();
        Self { center: placement.to_cells(agent.position()), radius }
    }

    /// From rim to rim.
    #[inline]
    pub fn gap(self, other: Self) -> f64 {
        self.center.distance(other.center) - self.radius - other.radius
    }
}

/// Of length 1, or zero if the points are one.
#[inline]
pub(super) fn direction(from: Point, to: Point) -> [f64; 2] {
    let distance = from.distance(to);
    if distance > 0.0 {
        [to.x - from.x, to.y - from.y].map(|part| part / distance)
    } else {
        [0.0; 2]
    }
}

#[inline]
pub(super) fn moved(from: Point, [x, y]: [f64; 2], distance: f64) -> Point {
    Point::new(from.x + x * distance, from.y + y * distance)
}

/// A length in world units that may be left to its default in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Length(pub Option<f64>);

impl Length {
    pub fn in_cells(self, placement: &Placement, usual: f64) -> f64 {
        self.0.map_or(usual, |length| length / placement.get_cell_size())
    }

    /// Refuses one that is not from `least` to [`FARTHEST`] cells.
    pub fn check(self, what: &'static str, placement: &Placement, least: f64) -> crate::Result<()> {
        let limits = (least * placement.get_cell_size(), FARTHEST * placement.get_cell_size());
        self.0.map_or(Ok(()), |length| crate::check::number(what, length, limits, None))
    }
}
