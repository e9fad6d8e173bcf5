//! Where a unit can get to in one turn.

use crate::check;
use crate::cost::{Flow, Profile, Rules};
use crate::error::Result;
use crate::field::Field;
use crate::geometry::{Cell, Rect};
use crate::grid::{Grid, Layer};
use crate::limits::{MAX_COST, MAX_SIDE};
use crate::units;

/// All cells that a unit can reach with some amount of movement, round other units.
#[derive(Clone, Debug)]
pub struct Movement {
    field: Field,
    /// A layer that the profile has no use for, on which other units are too dear to enter.
    units: Layer,
    cheapest_step: u32,
}

impl Movement {
    /// Nothing is in reach until the first [`update`](Movement::update).
    pub fn new(profile: Profile) -> Self {
        let is_spare = |&layer: &Layer| profile.layers().iter().all(|named| named.0 != layer);
        let units = (0..=u8::MAX).map(Layer::new).find(is_spare).unwrap_or_default();
        let cheapest_step = Rules::new(profile.clone(), Flow::Outward).cheapest;
        let mut field = Field::new(profile.penalty(units, 1.0));
        field.set_flow(Flow::Outward);
        Self { field, units, cheapest_step }
    }

    /// Finds what a unit on `from` can reach for `movement` or less, without covering any of the
    /// cells that other units have `taken`. It may pass between two of them diagonally.
    ///
    /// On an unbounded grid, links that lead further than it could walk are not followed.
    ///
    /// # Errors
    /// If a cell is off the map, `movement` is NaN, negative or over 1,000,000, or as for
    /// [`Field::update`].
    pub fn update(
        &mut self,
        grid: &Grid,
        from: impl Into<Cell>,
        movement: f64,
        taken: &[Cell],
    ) -> Result<()> {
        let (from, mut board) = (from.into(), grid.clone());
        check::area("the unit", from.into(), grid.extent())?;
        check::number("the movement", movement, (0.0, MAX_COST / 4.0), None)?;
        board.clear_penalties(self.units);
        let own = self.field.profile().footprint(from);
        for &cell in taken.iter().filter(|&&cell| !own.contains(cell)) {
            check::area("a taken cell", cell.into(), grid.extent())?;
            board.set_penalty(self.units, cell, MAX_COST)?;
        }

        let steps = (units::from_cells(movement) / self.cheapest_step).min(MAX_SIDE);
        let walkable = Rect::from(from).grown(steps + own.width());
        let walkable = walkable.intersection(grid.extent()).unwrap_or_default();
        self.field.set_areas(&[grid.bounds().filter(|_| grid.has_links()).unwrap_or(walkable)])?;
        self.field.set_margin(0)?;
        self.field.set_range(movement)?;
        // A goal would start a wide unit from every position that covers it.
        self.field.set_start_values(from.into(), &[0.0])?;
        self.field.update(&board).map(|_| ())
    }

    /// Each cell in reach, with what it costs to get there, in no promised order.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, f64)> + '_ {
        self.field
            .covered_areas()
            .flat_map(Rect::cells)
            .filter_map(|cell| Some((cell, self.field.cost(cell)?)))
    }

    /// The cost of getting to each cell. A cell's [path](Field::path) leads back to the unit.
    pub fn field(&self) -> &Field {
        &self.field
    }
}
