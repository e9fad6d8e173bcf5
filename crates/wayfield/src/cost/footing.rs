//! The cost model, read straight off the grid one position at a time.

use super::{Passage, Profile};
use crate::geometry::{Cell, Rect};
use crate::grid::{Grid, Link, Structure, StructureId};
use crate::limits::MAX_AGENT_SIZE;
use crate::units;

impl Profile {
    /// Whether a route may lead this agent onto `cell`: it is on the map, and covers no wall and
    /// no avoided terrain. A structure that it can open or break is no hindrance.
    pub fn can_stand(&self, grid: &Grid, cell: impl Into<Cell>) -> bool {
        self.footprint(cell.into()).cells().all(|cell| self.cell_is_passable(grid, cell))
    }

    /// The width of the widest agent like this one that could stand with its first cell on
    /// `cell`: 0 in a wall, and [`MAX_AGENT_SIZE`] at most.
    pub fn clearance(&self, grid: &Grid, cell: impl Into<Cell>) -> u32 {
        let first = cell.into();
        let rim_is_clear = |&far: &i32| {
            let mut rim =
                (0..=far).flat_map(|along| [first.offset(far, along), first.offset(along, far)]);
            rim.all(|cell| self.cell_is_passable(grid, cell))
        };
        (0..MAX_AGENT_SIZE as i32).take_while(rim_is_clear).count() as u32
    }

    /// The cells that the agent covers at `cell`.
    #[inline]
    pub(crate) fn footprint(&self, cell: Cell) -> Rect {
        let size = self.get_size().clamp(1, MAX_AGENT_SIZE);
        Rect::new(cell, size, size)
    }

    /// Units to enter a structure: `None` if it is ignored, [`units::NEVER`] if it is a wall.
    #[inline]
    pub(crate) fn entry_units(&self, structure: &Structure) -> Option<u32> {
        match self.passage(structure) {
            Passage::Wall => Some(units::NEVER),
            Passage::Ignore => None,
            Passage::Open(cost) => Some(units::from_cells(cost)),
            Passage::Breach(factor) => {
                Some(units::from_cells(structure.get_breach_cost() * factor))
            }
        }
    }

    /// Visits each structure that the agent covers at `to` and not at `from`, with its cost.
    pub(crate) fn for_each_entered(
        &self,
        grid: &Grid,
        (from, to): (Cell, Cell),
        mut visit: impl FnMut(StructureId, &Structure, u32),
    ) {
        let (before, after) = (self.footprint(from), self.footprint(to));
        for cell in after.cells() {
            let Some((id, structure)) = grid.occupant(cell) else { continue };
            let first_in = |area: Rect| structure.parts().find_map(|part| part.intersection(area));
            let is_new =
                first_in(after).map(Rect::origin) == Some(cell) && first_in(before).is_none();
            if is_new && let Some(cost) = self.entry_units(structure) {
                visit(id, structure, cost);
            }
        }
    }

    /// The highest penalty that the agent covers at `cell`, over all its layers together.
    pub(crate) fn penalty_units(&self, grid: &Grid, cell: Cell) -> u32 {
        let on_cell = |cell| {
            let layers = self.layers().iter();
            layers
                .map(|&(layer, weight)| weigh(grid.penalty_units(layer, cell), weight))
                .fold(0, units::add)
        };
        self.footprint(cell).cells().map(on_cell).max().unwrap_or(0)
    }

    /// What taking a link costs, with all that is entered at its end; `None` if it is refused.
    pub(crate) fn link_units(&self, grid: &Grid, link: &Link) -> Option<u32> {
        self.takes_link(link.get_tags()).then(|| {
            let own = units::from_cells(link.get_cost()).max(1);
            let mut total = units::add(own, self.penalty_units(grid, link.end()));
            let ends = (link.start(), link.end());
            self.for_each_entered(grid, ends, |_, _, cost| total = units::add(total, cost));
            total
        })
    }

    /// Units for a straight step onto `cell`, by the dearest terrain covered there.
    pub(crate) fn step_onto(&self, grid: &Grid, cell: Cell) -> Option<u32> {
        let step = |cell| Some(self.step_units(self.multiplier(grid.terrain(cell)?)?, false));
        self.footprint(cell).cells().try_fold(0, |dearest, cell| Some(step(cell)?.max(dearest)))
    }

    /// Whether an agent may cover this one cell.
    pub(crate) fn cell_is_passable(&self, grid: &Grid, cell: Cell) -> bool {
        grid.terrain(cell).and_then(|terrain| self.multiplier(terrain)).is_some()
            && grid.occupant(cell).is_none_or(|(_, found)| self.passage(found) != Passage::Wall)
    }
}

/// One layer's share of a cell's penalty.
#[inline]
pub(super) fn weigh(penalty: u32, weight: f64) -> u32 {
    units::round(f64::from(penalty) * weight)
}
