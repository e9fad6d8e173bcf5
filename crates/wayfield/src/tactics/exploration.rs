//! Heading for what has not been seen.

use crate::check;
use crate::cost::Profile;
use crate::error::Result;
use crate::field::{Field, Goal, GoalId, Update};
use crate::geometry::tile::{SIDE, TileBits, TilePos, Tiles, has_bit, index_in_tile};
use crate::geometry::{Cell, Rect};
use crate::grid::Grid;
use rustc_hash::FxHashMap;

/// Leads agents to the nearest unseen cell, as the game reveals the map.
/// Once all that they can reach is seen, no route is left.
#[derive(Clone, Debug)]
pub struct Exploration {
    field: Field,
    tiles: FxHashMap<TilePos, Unseen>,
    /// Tiles whose goals are out of date.
    revealed: Vec<TilePos>,
}

#[derive(Clone, Debug)]
struct Unseen {
    cells: TileBits,
    /// Rectangles that make up the cells.
    goals: Vec<GoalId>,
    is_listed: bool,
}

impl Exploration {
    /// All of `area` is unseen at first.
    ///
    /// # Errors
    /// If the area is empty or past the limits.
    pub fn new(profile: Profile, area: Rect) -> Result<Self> {
        check::area("the area to explore", area, check::world())?;
        let unseen = |pos: TilePos| {
            let mut cells = [0; SIDE];
            pos.mark(area, &mut cells);
            (pos, Unseen { cells, goals: Vec::new(), is_listed: true })
        };
        let mut field = Field::new(profile);
        field.set_areas(&[area])?;
        Ok(Self {
            field,
            tiles: Tiles::touching(area).map(unseen).collect(),
            revealed: Tiles::touching(area).collect(),
        })
    }

    /// Marks cells as seen, such as those from [`Sight::visible_cells`](crate::Sight::visible_cells).
    pub fn reveal(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) {
        for cell in cells.into_iter().map(Into::into) {
            let (pos, index) = (TilePos::of(cell), index_in_tile(cell));
            if let Some(tile) = self.tiles.get_mut(&pos).filter(|tile| has_bit(&tile.cells, index))
            {
                tile.cells[index / SIDE] &= !(1 << (index % SIDE));
                if !std::mem::replace(&mut tile.is_listed, true) {
                    self.revealed.push(pos);
                }
            }
        }
    }

    /// Whether a cell of the area has yet to be revealed.
    pub fn is_unseen(&self, cell: impl Into<Cell>) -> bool {
        let cell = cell.into();
        self.tiles
            .get(&TilePos::of(cell))
            .is_some_and(|tile| has_bit(&tile.cells, index_in_tile(cell)))
    }

    /// Takes in what was revealed and the grid's edits, and repairs the field.
    ///
    /// # Errors
    /// As for [`Field::update`]. An unseen cell counts as a goal, so it must be on the map.
    pub fn update(&mut self, grid: &Grid) -> Result<Update> {
        while let Some(pos) = self.revealed.pop() {
            let Some(tile) = self.tiles.get_mut(&pos) else { continue };
            tile.is_listed = false;
            tile.goals.drain(..).try_for_each(|goal| self.field.remove_goal(goal).map(|_| ()))?;
            for area in rectangles(pos, tile.cells) {
                tile.goals.push(self.field.add_goal(Goal::at(area))?);
            }
        }
        self.field.update(grid)
    }

    /// The steps toward the nearest unseen cell.
    pub fn field(&self) -> &Field {
        &self.field
    }
}

/// Cuts a tile's cells into rectangles, each as wide and then as tall as it can be.
fn rectangles(pos: TilePos, mut cells: TileBits) -> impl Iterator<Item = Rect> {
    std::iter::from_fn(move || {
        let y = cells.iter().position(|&row| row != 0)?;
        let x = cells[y].trailing_zeros();
        let width = (cells[y] >> x).trailing_ones();
        let columns = (u16::MAX >> (SIDE as u32 - width)) << x;
        let rows = cells[y..].iter_mut().take_while(|row| **row & columns == columns);
        let height = rows.map(|row| *row &= !columns).count();
        Some(Rect::new(pos.cell(y * SIDE + x as usize), width, height as u32))
    })
}
