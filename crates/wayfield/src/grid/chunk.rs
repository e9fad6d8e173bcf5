//! Streaming parts of the world in and out.

use super::{Grid, Layer, Link, Structure, StructureId, Terrain};
use crate::check;
use crate::error::Result;
use crate::geometry::Rect;
use crate::geometry::tile::{TilePos, tile_parts};

/// A rectangle of the world with what stands on it, while it is out of the grid.
///
/// From [`Grid::unload`], it holds the structures whose first cell in reading order it holds, and no
/// penalties. From a [`Streamer`](super::Streamer), it holds all structures that touch it, and the
/// penalties of the streamer's layers. A link belongs to the chunk that it starts in.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub(super) area: Rect,
    pub(super) terrain: Vec<Terrain>,
    pub(super) structures: Vec<Structure>,
    /// One for each structure.
    pub(super) former_ids: Vec<Option<StructureId>>,
    pub(super) links: Vec<Link>,
    /// In units, for each cell of the area.
    pub(super) penalties: Vec<(Layer, Vec<u32>)>,
}

/// Chunks are equal if they hold the same, whatever ids it had.
impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        (self.area, &self.terrain, &self.structures)
            == (other.area, &other.terrain, &other.structures)
            && (&self.links, &self.penalties) == (&other.links, &other.penalties)
    }
}

impl Chunk {
    /// A chunk whose `terrain` holds `area` row by row.
    pub fn new(area: Rect, terrain: Vec<Terrain>) -> Self {
        let (structures, former_ids, links, penalties) = Default::default();
        Self { area, terrain, structures, former_ids, links, penalties }
    }

    /// Adds a structure.
    #[must_use]
    pub fn with_structure(mut self, structure: Structure) -> Self {
        self.structures.push(structure);
        self.former_ids.push(None);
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

    /// The id that each of its structures had when the chunk was unloaded, to match with those that
    /// loading gives. One that was [added](Chunk::with_structure) has none.
    pub fn former_ids(&self) -> &[Option<StructureId>] {
        &self.former_ids
    }

    /// Its links.
    pub fn links(&self) -> &[Link] {
        &self.links
    }
}

impl Grid {
    /// Puts a chunk into the grid, and gives its structures' new ids, in the chunk's order.
    /// Its penalties are added to any that lie there.
    ///
    /// # Errors
    /// If its terrain, or any structure or link of it, is refused. Nothing is loaded then.
    pub fn load(&mut self, chunk: &Chunk) -> Result<Vec<StructureId>> {
        self.load_with(chunk, |grid, structure| grid.place(structure.clone()))
    }

    /// Takes a chunk out of the grid and frees its memory. Its cells get the background terrain.
    ///
    /// A structure leaves with its first cell. To keep those that straddle chunks whole, use a
    /// [`Streamer`](super::Streamer).
    ///
    /// # Errors
    /// If the area is empty or not wholly on the map.
    pub fn unload(&mut self, area: Rect) -> Result<Chunk> {
        let mut chunk = self.unload_ground(area, &[])?;
        for (id, structure) in self.structures_touching(area) {
            if area.contains(structure.first_cell()) {
                chunk.structures.push(self.remove(id)?);
                chunk.former_ids.push(Some(id));
            }
        }
        Ok(chunk)
    }

    /// Loads all of a chunk or nothing, and leaves its structures to `place`.
    pub(super) fn load_with<T>(
        &mut self,
        chunk: &Chunk,
        mut place: impl FnMut(&mut Self, &Structure) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut loaded = self.clone();
        loaded.set_terrain_from(chunk.area, &chunk.terrain)?;
        let ids = chunk.structures.iter().map(|s| place(&mut loaded, s)).collect::<Result<_>>()?;
        for &link in &chunk.links {
            loaded.add_link(link)?;
        }
        for (layer, penalties) in &chunk.penalties {
            loaded.add_penalties(
                *layer,
                chunk.area,
                penalties.iter().map(|&units| units.into()),
            )?;
        }
        *self = loaded;
        Ok(ids)
    }

    /// Takes out an area's terrain, its links, and its penalties on some layers.
    pub(super) fn unload_ground(&mut self, area: Rect, layers: &[Layer]) -> Result<Chunk> {
        check::area("a chunk", area, self.extent())?;
        let mut chunk = Chunk::new(area, area.cells().filter_map(|c| self.terrain(c)).collect());
        let mut links = Vec::new();
        self.links_starting_in(area, |id, _| links.push(id));
        chunk.links = links.into_iter().map(|id| self.remove_link(id)).collect::<Result<_>>()?;
        let take = |&layer: &Layer| Some((layer, self.take_penalties(layer, area)?));
        chunk.penalties = layers.iter().filter_map(take).collect();
        self.set_terrain(area, self.background)?;
        Ok(chunk)
    }

    /// The structures with a cell in `area`, by the tile of their first cell and then by that cell.
    pub(super) fn structures_touching(&self, area: Rect) -> Vec<(StructureId, Structure)> {
        let built_on = |pos| self.tile(pos).is_some_and(|tile| tile.structures.is_some());
        let cells = tile_parts(area).filter(|&(pos, _)| built_on(pos)).flat_map(|(_, p)| p.cells());
        let mut found: Vec<_> = cells.filter_map(|cell| self.occupant(cell)).collect();
        found.dedup_by_key(|(id, _)| *id);
        found.sort_by_key(|(_, structure)| {
            (TilePos::of(structure.first_cell()), structure.first_cell())
        });
        found.dedup_by_key(|(id, _)| *id);
        found.into_iter().map(|(id, structure)| (id, structure.clone())).collect()
    }
}
