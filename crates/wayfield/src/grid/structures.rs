//! Placing, changing and removing structures.

use super::{Edit, Grid, Structure, StructureId, Tags, VACANT};
use crate::error::{Error, Result};
use crate::geometry::Cell;
use crate::geometry::tile::{AREA, TilePos, index_in_tile, tile_parts};
use crate::store::{Item, Key, Tree};
use std::sync::Arc;

const STALE: Error = Error::StaleId { what: "structure" };

impl Grid {
    /// Puts a structure on the map. The terrain beneath it stays, and still counts.
    ///
    /// # Errors
    /// If it is off the map, overlaps another, or has a cost or worth out of range.
    pub fn place(&mut self, structure: Structure) -> Result<StructureId> {
        structure.check(self.extent())?;
        self.check_vacant(&structure, VACANT)?;
        let key = self.structures.insert(structure.clone());
        self.fill_cells(&structure, key.index);
        self.file_by_tag(&structure, key, Tree::insert);
        self.record(structure.bounds(), structure.get_tags());
        Ok(StructureId(key))
    }

    /// Takes a structure off the map, and hands it back.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove(&mut self, id: StructureId) -> Result<Structure> {
        let structure = self.structures.remove(id.0).ok_or(STALE)?;
        self.fill_cells(&structure, VACANT);
        self.file_by_tag(&structure, id.0, Tree::remove);
        self.record(structure.bounds(), structure.get_tags());
        Ok(structure)
    }

    /// Changes anything about a structure, its cells too. It keeps its id.
    ///
    /// # Errors
    /// If the id is stale, or as for [`Grid::place`].
    pub fn replace(&mut self, id: StructureId, new: Structure) -> Result<()> {
        let old = self.structure(id).ok_or(STALE)?.clone();
        new.check(self.extent())?;
        if new == old {
            return Ok(());
        }
        let moves = !new.same_cells(&old);
        if moves {
            self.check_vacant(&new, id.0.index)?;
            self.fill_cells(&old, VACANT);
            self.fill_cells(&new, id.0.index);
            self.record(old.bounds(), old.get_tags());
        }
        let retags = moves || new.get_tags() != old.get_tags();
        if retags || new.get_worth() != old.get_worth() {
            self.file_by_tag(&old, id.0, Tree::remove);
            self.file_by_tag(&new, id.0, Tree::insert);
        }
        let moved_tags = if retags { old.get_tags() | new.get_tags() } else { Tags::NONE };
        self.record_edit(Edit { area: new.bounds(), moved_tags, moves_walls: retags });
        *self.structures.get_mut(id.0).ok_or(STALE)? = new;
        Ok(())
    }

    /// Changes what it costs to break a structure, as when it is damaged.
    ///
    /// # Errors
    /// If the id is stale, or the cost is negative, NaN or past the limit.
    pub fn set_breach_cost(&mut self, id: StructureId, breach_cost: f64) -> Result<()> {
        self.replace(id, self.structure(id).ok_or(STALE)?.clone().breach_cost(breach_cost))
    }

    /// Changes a structure's worth as a goal.
    ///
    /// # Errors
    /// If the id is stale, or the worth is NaN or past the limit.
    pub fn set_worth(&mut self, id: StructureId, worth: f64) -> Result<()> {
        self.replace(id, self.structure(id).ok_or(STALE)?.clone().worth(worth))
    }

    /// Changes a structure's tags, as when a door opens or a building changes hands.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_tags(&mut self, id: StructureId, tags: Tags) -> Result<()> {
        self.replace(id, self.structure(id).ok_or(STALE)?.clone().tags(tags))
    }

    /// The structure with this id, if it still stands.
    #[inline]
    pub fn structure(&self, id: StructureId) -> Option<&Structure> {
        self.structures.get(id.0)
    }

    /// The structure that covers a cell.
    #[inline]
    pub fn structure_at(&self, cell: impl Into<Cell>) -> Option<StructureId> {
        self.occupant(cell.into()).map(|(id, _)| id)
    }

    /// All structures, in the order of their ids.
    pub fn structures(&self) -> impl Iterator<Item = (StructureId, &Structure)> {
        self.structures.iter().map(|(key, structure)| (StructureId(key), structure))
    }

    #[inline]
    pub(crate) fn occupant(&self, cell: Cell) -> Option<(StructureId, &Structure)> {
        let cells = self.tile(TilePos::of(cell))?.structures.as_ref()?;
        self.structure_by_index(cells[index_in_tile(cell)])
    }

    /// Looks up what a tile's cell holds.
    #[inline]
    pub(crate) fn structure_by_index(&self, index: u32) -> Option<(StructureId, &Structure)> {
        self.structures.at(index).map(|(key, structure)| (StructureId(key), structure))
    }

    pub(super) fn check_vacant(&self, structure: &Structure, own_index: u32) -> Result<()> {
        let taken =
            |&cell: &Cell| self.structure_at(cell).is_some_and(|id| id.0.index != own_index);
        structure.cells().find(taken).map_or(Ok(()), |cell| Err(Error::Occupied { cell }))
    }

    fn fill_cells(&mut self, structure: &Structure, index: u32) {
        for (pos, part) in structure.parts().flat_map(tile_parts) {
            self.edit_tile(pos, |tile| {
                let cells = tile.structures.get_or_insert_with(|| Box::new([VACANT; AREA]));
                part.cells().for_each(|cell| cells[index_in_tile(cell)] = index);
            });
        }
    }

    fn file_by_tag(&mut self, structure: &Structure, key: Key, file: fn(&mut Tree, Item)) {
        for number in structure.get_tags().numbers() {
            let trees = Arc::make_mut(&mut self.tagged);
            if trees.len() <= number {
                trees.resize(number + 1, Tree::default());
            }
            file(&mut trees[number], structure.item(key));
        }
    }
}
