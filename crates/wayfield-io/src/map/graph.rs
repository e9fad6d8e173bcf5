//! The moves on a hexagonal or staggered map.
//!
//! They are a graph because a [`HexMap`](wayfield::spaces::HexMap) starts at (0, 0), and has no
//! structures and no diamonds.

use super::build::Map;
use crate::error::Result;
use crate::level::Stagger;
use std::f64::consts::SQRT_2;
use wayfield::limits::MAX_COST;
use wayfield::spaces::Graph;
use wayfield::{Cell, Diagonals, Rect};

/// The lengths of steps in the library's whole units, so that diamonds cost just what squares do.
const STRAIGHT: f64 = 408.0;
const DIAGONAL: f64 = 577.0;

impl Stagger {
    /// The moves of a map from [`Level::build_staggered`](crate::Level::build_staggered). A cell's
    /// node is its [index](Rect::index_of) in the level's bounds.
    ///
    /// As on a grid, a step across an edge costs the multiplier of the cell that it enters, and a
    /// structure is paid for on entering it. Diamonds also have diagonal steps, across a corner.
    ///
    /// # Errors
    /// If the map is too large for a [`Graph`].
    pub fn graph(self, map: &Map, diagonals: Diagonals) -> Result<Graph> {
        let (grid, bounds) = (map.grid(), map.grid().bounds().unwrap_or_default());
        let multiplier = |cell| map.profile().multiplier(grid.terrain(cell)?);
        let entered =
            |from, to| grid.structure_at(to).filter(|&id| grid.structure_at(from) != Some(id));
        let is_beside = |a, b| self.distance(a, b) == 1.0;
        let near = |cell| Rect::from(cell).grown(if self.is_hexagonal() { 1 } else { 2 }).cells();
        let length = |from: Cell, to: Cell| match self.distance(from, to) {
            1.0 => Some(STRAIGHT),
            SQRT_2 => {
                let sides = near(from).filter(|&side| is_beside(from, side) && is_beside(side, to));
                let free = sides
                    .filter(|&side| multiplier(side).is_some() && entered(from, side).is_none());
                let needed = match diagonals {
                    Diagonals::Strict => 2,
                    Diagonals::Loose => 1,
                    Diagonals::Always => 0,
                    _ => return None,
                };
                (free.count() >= needed).then_some(DIAGONAL)
            }
            _ => None,
        };
        let edge = |from: Cell, to: Cell| {
            let walk = (length(from, to)? * multiplier(to)?).round() / STRAIGHT;
            let structure = entered(from, to).and_then(|id| grid.structure(id));
            let cost = walk + structure.map_or(0.0, |structure| structure.get_breach_cost());
            Some((bounds.index_of(from)? as u32, bounds.index_of(to)? as u32, cost.min(MAX_COST)))
        };
        let open = bounds.cells().filter(|&cell| multiplier(cell).is_some());
        let edges = open.flat_map(|from| near(from).filter_map(move |to| edge(from, to)));
        Ok(Graph::new(bounds.cell_count() as u32, edges)?)
    }
}
