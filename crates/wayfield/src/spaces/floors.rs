//! The floors of a building, laid side by side on one grid.

use super::Voxel;
use crate::check;
use crate::error::Result;
use crate::field::{Field, Step};
use crate::geometry::{Cell, Rect};
use crate::grid::{Grid, Link, Terrain};
use crate::limits::MAX_SIDE;

/// The floors of a building, laid side by side on one [`Grid`] and joined by links.
///
/// Fields, repair, routes, tables and crowds work on that grid as on any other. This type only
/// converts between its cells and places on a floor, whose `z` is the floor's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Floors {
    size: [u32; 3],
    /// Floors in each row of the grid.
    across: u32,
}

impl Floors {
    /// `count` floors of `width` × `height` cells.
    ///
    /// # Errors
    /// If a number is 0, or the floors do not fit on a grid.
    pub fn new(width: u32, height: u32, count: u32) -> Result<Self> {
        Grid::new(width, height)?;
        let [across, down] = [width, height].map(|side| (MAX_SIDE + 1) / (side + 1));
        check::number("the number of floors", count.into(), (1.0, (across * down).into()), None)?;
        Ok(Self { size: [width, height, count], across: across.min(count) })
    }

    /// A grid with every floor open. The strips between them have the terrain `between`, which
    /// must be a wall to every profile.
    ///
    /// # Errors
    /// None for floors that [`Floors::new`] has made.
    pub fn grid(self, between: Terrain) -> Result<Grid> {
        let areas = (0..self.size[2] as i32).filter_map(|floor| self.area(floor));
        let mut grid = Grid::bounded(areas.clone().fold(Rect::default(), Rect::union), between)?;
        areas.into_iter().try_for_each(|area| grid.set_terrain(area, Terrain::GROUND))?;
        Ok(grid)
    }

    /// The cells of one floor, if there is such a floor.
    pub fn area(self, floor: i32) -> Option<Rect> {
        Some(Rect::new(self.cell((0, 0, floor)).ok()?, self.size[0], self.size[1]))
    }

    /// The grid's cell for a place on a floor.
    ///
    /// # Errors
    /// If there is no such place.
    pub fn cell(self, place: impl Into<Voxel>) -> Result<Cell> {
        let (place, [width, height, _]) = (place.into(), self.size.map(|side| side as i32));
        place.check("a coordinate on a floor", self.size)?;
        let (column, row) = (place.z % self.across as i32, place.z / self.across as i32);
        Ok(Cell::new(column * (width + 1) + place.x, row * (height + 1) + place.y))
    }

    /// The inverse of [`Floors::cell`]; `None` between the floors.
    pub fn place(self, cell: impl Into<Cell>) -> Option<Voxel> {
        let (cell, [width, height, _]) = (cell.into(), self.size.map(|side| side as i32 + 1));
        let floor =
            (cell.y / height).checked_mul(self.across as i32)?.checked_add(cell.x / width)?;
        Some(Voxel::new(cell.x % width, cell.y % height, floor))
            .filter(|&place| self.cell(place) == Ok(cell))
    }

    /// The link from one place to another. Add it and [its reverse](Link::reversed) for stairs.
    ///
    /// # Errors
    /// If either place does not exist.
    pub fn link(self, from: impl Into<Voxel>, to: impl Into<Voxel>) -> Result<Link> {
        Ok(Link::new(self.cell(from)?, self.cell(to)?))
    }

    /// [`Field::step`] in places on floors. A way out that lies on another floor is left out.
    pub fn step(self, field: &Field, place: impl Into<Voxel>) -> Step<Voxel> {
        let place = place.into();
        let Ok(cell) = self.cell(place) else { return Step::Outside(None) };
        let on_floor = |to: Option<Cell>| self.place(to?).filter(|to| to.z == place.z);
        match field.step(cell) {
            Step::Go(to) => self.place(to).map_or(Step::Unreachable, Step::Go),
            Step::Link(to) => self.place(to).map_or(Step::Unreachable, Step::Link),
            Step::InWall(to) => Step::InWall(on_floor(to)),
            Step::Avoided(to) => Step::Avoided(on_floor(to)),
            Step::Outside(to) => Step::Outside(on_floor(to)),
            Step::Arrived(destination) => Step::Arrived(destination),
            Step::Unreachable => Step::Unreachable,
            Step::NoRouteInCoverage => Step::NoRouteInCoverage,
            Step::TooFar => Step::TooFar,
            Step::Pending => Step::Pending,
        }
    }
}
