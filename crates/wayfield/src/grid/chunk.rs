//! Streaming parts of the world in and out.

use super::{Grid, Link, Structure, StructureId, Terrain};
use crate::check;
use crate::error::Result;
use crate::geometry::Rect;
use crate::geometry::tile::tile_parts;

/// A rectangle of the world with what stands on it, while it is out of the grid.
///
/// A structure belongs to the chunk that holds its first cell in reading order, and a link to
/// the chunk that it starts in. Penalties belong to no chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    area: Rect,
    terrain: Vec<Terrain>,
    structures: Vec<Structure>,
    links: Vec<Link>,
}

impl Chunk {
    /// A chunk whose `terrain` holds `area` row by row.
    pub fn new(area: Rect, terrain: Vec<Terrain>) -> Self {
        Self { area, terrain, structures: Vec::new(), links: Vec::new() }
    }

    /// Adds a structure.
    #[must_use]
    pub fn with_structure(mut self, structure: Structure) -> Self {
        self.structures.push(structure);
        self
    }

    /// Adds a link.
    #[must_use]
    pub fn with_link(mut self, link: Link) -> Self {
        self.links.push(link);
        self
    }

    /// Its cells.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// Its terrain, row by row.
    pub fn terrain(&self) -> &[Terrain] {
        &self.terrain
    }

    /// Its structures.
    pub fn structures(&self) -> &[Structure] {
        &self.structures
    }

    /// Its links.
    pub fn links(&self) -> &[Link] {
        &self.links
    }
}

impl Grid {
    /// Puts a chunk into the grid, and gives its structures' new ids, in the chunk's order.
    ///
    /// # Errors
    /// If its terrain, or any structure or link of it, is refused. Nothing is loaded then.
    pub fn load(&mut self, chunk: &Chunk) -> Result<Vec<StructureId>> {
        let mut loaded = self.clone();
        loaded.set_terrain_from(chunk.area, &chunk.terrain)?;
        let ids =
            chunk.structures.iter().map(|s| loaded.place(s.clone())).collect::<Result<_>>()?;
        for &link in &chunk.links {
            loaded.add_link(link)?;
        }
        *self = loaded;
        Ok(ids)
    }

    /// Takes a chunk out of the grid and frees its memory. Its cells get the background terrain.
    ///
    /// # Errors
    /// If the area is empty or not wholly on the map.
    pub fn unload(&mut self, area: Rect) -> Result<Chunk> {
        check::area("a chunk", area, self.extent())?;
        let terrain = area.cells().filter_map(|cell| self.terrain(cell)).collect();
        let built_on = |pos| self.tile(pos).is_some_and(|tile| tile.structures.is_some());
        let cells = tile_parts(area).filter(|&(pos, _)| built_on(pos)).flat_map(|(_, p)| p.cells());
        let structures: Vec<_> = cells
            .filter_map(|cell| self.occupant(cell).filter(|(_, found)| found.first_cell() == cell))
            .map(|(id, _)| id)
            .collect();
        let mut links = Vec::new();
        self.links_starting_in(area, |id, _| links.push(id));

        let structures = structures.into_iter().map(|id| self.remove(id)).collect::<Result<_>>()?;
        let links = links.into_iter().map(|id| self.remove_link(id)).collect::<Result<_>>()?;
        self.set_terrain(area, self.background)?;
        Ok(Chunk { area, terrain, structures, links })
    }
}
