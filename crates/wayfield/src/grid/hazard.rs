//! Round penalties that fade with distance, and add up where they overlap.

use super::{Grid, Layer};
use crate::error::Result;
use crate::geometry::{Cell, Point, Rect};
use crate::limits::MAX_SIDE;
use crate::{check, units};

/// How a hazard's cost falls from its centre to its rim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Falloff {
    /// Not at all, as in a tower's range.
    None,
    /// Evenly, to nothing at the rim.
    #[default]
    Linear,
    /// Steeply at first, as round a fire.
    Quadratic,
}

/// A penalty on the cells whose centres lie within a circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hazard {
    center: Point,
    radius: f64,
    cost: f64,
    falloff: Falloff,
}

impl Hazard {
    /// A hazard that costs `cost` to enter at its centre, in cells of walking.
    pub fn new(center: impl Into<Point>, radius: f64, cost: f64) -> Self {
        Self { center: center.into(), radius, cost, falloff: Falloff::Linear }
    }

    /// How the cost falls toward the rim; evenly by default.
    #[must_use]
    pub fn falloff(self, falloff: Falloff) -> Self {
        Self { falloff, ..self }
    }

    fn units_at(&self, cell: Cell) -> u32 {
        let distance = self.center.distance(cell.center());
        let left = if distance == 0.0 { 1.0 } else { 1.0 - distance / self.radius };
        units::from_cells(match self.falloff {
            _ if distance > self.radius => 0.0,
            Falloff::None => self.cost,
            Falloff::Linear => self.cost * left,
            Falloff::Quadratic => self.cost * left * left,
        })
    }
}

impl Grid {
    /// Adds a hazard to the penalties of a layer. The part that is off the map is left out.
    ///
    /// # Errors
    /// If a number is NaN, negative or past the limits, or a cell's penalty would be past them.
    pub fn add_hazard(&mut self, layer: Layer, hazard: Hazard) -> Result<()> {
        self.sum_hazard(layer, hazard, 1.0)
    }

    /// Takes away a hazard that was added, which leaves exactly the others.
    ///
    /// # Errors
    /// If a cell's penalty would become negative, because no such hazard is there.
    pub fn remove_hazard(&mut self, layer: Layer, hazard: Hazard) -> Result<()> {
        self.sum_hazard(layer, hazard, -1.0)
    }

    fn sum_hazard(&mut self, layer: Layer, hazard: Hazard, sign: f64) -> Result<()> {
        check::point("a coordinate of a hazard", hazard.center)?;
        check::number("a hazard's radius", hazard.radius, (0.0, (MAX_SIDE / 4).into()), None)?;
        check::cost("a hazard's cost", hazard.cost, Some(hazard.center.cell()))?;
        let square = Rect::from(hazard.center.cell()).grown(hazard.radius.ceil() as u32);
        let Some(area) = square.intersection(self.extent()) else { return Ok(()) };
        let added = area.cells().map(|cell| sign * f64::from(hazard.units_at(cell)));
        self.add_penalties(layer, area, added)
    }
}
