//! Layers of extra cost, each with a history of its own.

use super::{Grid, Layer};
use crate::error::Result;
use crate::geometry::tile::{AREA, TilePos, index_in_tile, tile_parts};
use crate::geometry::{Cell, Rect};
use crate::store::{Journal, Revision, TileMap};
use crate::{check, units};
use std::sync::Arc;

/// Each cell's penalty, in units.
pub(crate) type PenaltyTile = [u32; AREA];

#[derive(Clone, Debug, Default)]
pub(super) struct Penalties {
    pub(super) tiles: TileMap<PenaltyTile>,
    journal: Journal<Rect>,
}

impl Grid {
    /// What entering a cell costs on one layer, before a profile weighs it.
    pub fn penalty(&self, layer: Layer, cell: impl Into<Cell>) -> f64 {
        units::to_cells(self.penalty_units(layer, cell.into()))
    }

    /// Sets what entering a cell, or each cell of a rectangle, costs on one layer.
    ///
    /// # Errors
    /// If the area is not wholly on the map, or the cost is negative, NaN or past the limit.
    pub fn set_penalty(&mut self, layer: Layer, area: impl Into<Rect>, cost: f64) -> Result<()> {
        let area = area.into();
        check::area("a penalty", area, self.extent())?;
        check::cost("a penalty", cost, Some(area.origin()))?;
        self.paint_penalties(layer, area, |_| cost);
        Ok(())
    }

    /// Copies penalties from a slice that holds `area` row by row.
    ///
    /// # Errors
    /// As for [`Grid::set_penalty`], or if the slice has another length.
    pub fn set_penalties_from(&mut self, layer: Layer, area: Rect, rows: &[f64]) -> Result<()> {
        check::area("a penalty", area, self.extent())?;
        check::fits("the penalty slice", rows.len(), area)?;
        for (cell, &cost) in area.cells().zip(rows) {
            check::cost("a penalty", cost, Some(cell))?;
        }
        self.paint_penalties(layer, area, |cell| area.index_of(cell).map_or(0.0, |i| rows[i]));
        Ok(())
    }

    /// Sets every penalty of one layer to 0.
    pub fn clear_penalties(&mut self, layer: Layer) {
        let Penalties { tiles, journal } = self.layer_mut(layer);
        let mut cleared: Vec<_> = std::mem::take(tiles).iter().map(|(pos, _)| pos).collect();
        // The order of edits steers a budgeted update, and that of a hash map differs between machines.
        cleared.sort_unstable();
        cleared.into_iter().for_each(|pos| journal.record(pos.rect()));
    }

    /// Takes an area's penalties off a layer, and gives them row by row, in units, if there are any.
    pub(super) fn take_penalties(&mut self, layer: Layer, area: Rect) -> Option<Vec<u32>> {
        tile_parts(area).find_map(|(pos, _)| self.penalty_tile(layer, pos))?;
        let penalties: Vec<_> = area.cells().map(|cell| self.penalty_units(layer, cell)).collect();
        penalties.iter().find(|&&penalty| penalty > 0)?;
        self.paint_penalties(layer, area, |_| 0.0);
        Some(penalties)
    }

    /// Adds a number of units to each penalty of an area, row by row.
    pub(super) fn add_penalties(
        &mut self,
        layer: Layer,
        area: Rect,
        added: impl Iterator<Item = f64>,
    ) -> Result<()> {
        let sum =
            |(cell, added)| units::to_cells(f64::from(self.penalty_units(layer, cell)) + added);
        let penalties: Vec<f64> = area.cells().zip(added).map(sum).collect();
        self.set_penalties_from(layer, area, &penalties)
    }

    pub(crate) fn layer_revision(&self, layer: Layer) -> Revision {
        self.penalty_journal(layer).map(Journal::revision).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn penalty_units(&self, layer: Layer, cell: Cell) -> u32 {
        self.penalty_tile(layer, TilePos::of(cell)).map_or(0, |tile| tile[index_in_tile(cell)])
    }

    /// `None` stands for no penalty.
    #[inline]
    pub(crate) fn penalty_tile(&self, layer: Layer, pos: TilePos) -> Option<&PenaltyTile> {
        self.layers.get(usize::from(layer.number()))?.tiles.get(pos)
    }

    /// `None` for a layer that was never edited, which is at the default revision.
    pub(super) fn penalty_journal(&self, layer: Layer) -> Option<&Journal<Rect>> {
        self.layers.get(usize::from(layer.number())).map(|layer| &layer.journal)
    }

    fn paint_penalties(&mut self, layer: Layer, area: Rect, cost_of: impl Fn(Cell) -> f64) {
        let layer = self.layer_mut(layer);
        layer.journal.record(area);
        for (pos, part) in tile_parts(area) {
            layer.tiles.edit(
                pos,
                || [0; AREA],
                |tile| {
                    part.cells()
                        .for_each(|c| tile[index_in_tile(c)] = units::from_cells(cost_of(c)));
                    *tile == [0; AREA]
                },
            );
        }
    }

    fn layer_mut(&mut self, layer: Layer) -> &mut Penalties {
        self.derived.detach();
        let (layers, number) = (Arc::make_mut(&mut self.layers), usize::from(layer.number()));
        if layers.len() <= number {
            layers.resize(number + 1, Penalties::default());
        }
        &mut layers[number]
    }
}
