//! Loads and unloads chunks so that whatever is loaded stays whole.
//!
//! A structure that straddles chunks is copied into each as it leaves, and stands until the last has
//! left. Meanwhile the game may change or remove it, so the streamer notes which copies are out, and
//! for which structure. When those of a structure cover it and are all up to date, it forgets both.

use super::save::{read_rect, read_structure, write_rect, write_structure};
use super::{Chunk, Grid, Layer, Structure, StructureId};
use crate::check;
use crate::error::Result;
use crate::geometry::{Cell, Rect};
use crate::saved::{Format, Reader, Writer, read_whole};

const FORMAT: Format = Format { tag: *b"STRM", name: "streamer", version: 1 };

/// Streams the chunks of one grid in and out, in any order. A structure stands whole while any chunk
/// that it touches is loaded, and what the game does to it meanwhile lasts.
///
/// A chunk holds every structure that touches it, so a generator must list one that straddles a
/// border in the chunks on both sides. Save and clone the streamer together with its grid.
///
/// ```
/// use wayfield::{Chunk, Grid, Rect, Streamer, Structure};
///
/// let (mut grid, mut streamer) = (Grid::unbounded(), Streamer::new());
/// let hall = grid.place(Structure::at(Rect::new((30, 4), 4, 4)))?;
/// let file = streamer.unload(&mut grid, Rect::new((0, 0), 32, 32))?.save();
/// assert!(grid.structure(hall).is_some());
/// assert_eq!(streamer.load(&mut grid, &Chunk::from_saved(&file)?)?, [Some(hall)]);
/// # Ok::<(), wayfield::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Streamer {
    /// Sorted, and each once.
    layers: Vec<Layer>,
    /// What it has loaded and not unloaded since.
    loaded: Vec<Rect>,
    copies: Vec<UnloadedCopy>,
}

/// The copy of a straddling structure in the unloaded chunks that cover `part`.
#[derive(Clone, Debug)]
struct UnloadedCopy {
    part: Rect,
    structure: Structure,
    /// What it stands for on the grid. Stale if the game has removed that.
    id: StructureId,
}

impl Streamer {
    /// A streamer that leaves all penalties on the grid.
    pub fn new() -> Self {
        Self::default()
    }

    /// Unloads a layer's penalties with each chunk. Call it for each such layer, but not for that of
    /// a [`Flanking`](crate::behavior::Flanking), which clears its own.
    #[must_use]
    pub fn penalties(mut self, layer: Layer) -> Self {
        if let Err(place) = self.layers.binary_search_by_key(&layer.number(), |l| l.number()) {
            self.layers.insert(place, layer);
        }
        self
    }

    /// Puts a chunk into the grid, and gives its structures' ids, in the chunk's order.
    ///
    /// One that stayed for the sake of another chunk keeps its id and its state. If the game removed
    /// it meanwhile it stays away, and has `None`.
    ///
    /// # Errors
    /// As for [`Grid::load`]. Neither the grid nor the streamer changes then.
    pub fn load(&mut self, grid: &mut Grid, chunk: &Chunk) -> Result<Vec<Option<StructureId>>> {
        let mut new_copies = Vec::new();
        let ids = grid.load_with(chunk, |grid, structure| {
            let is_copy = |copy: &&UnloadedCopy| {
                copy.structure.same_cells(structure)
                    && touches(structure, copy.part.intersection(chunk.area))
            };
            if let Some(copy) = self.copies.iter().find(is_copy) {
                return Ok(grid.structure(copy.id).map(|_| copy.id));
            }
            let is_inside = structure.bounds().intersection(chunk.area) == Some(structure.bounds());
            let twin =
                grid.occupant(structure.first_cell()).filter(|(_, other)| *other == structure);
            if let Some((id, _)) = twin.filter(|_| !is_inside) {
                return Ok(Some(id));
            }
            let id = grid.place(structure.clone())?;
            if !is_inside {
                let loaded = self.loaded.iter().copied().chain([chunk.area]);
                let copy = |part| UnloadedCopy { part, structure: structure.clone(), id };
                new_copies.extend(parts_outside(structure, structure.bounds(), loaded).map(copy));
            }
            Ok(Some(id))
        })?;
        let here = self.copies.extract_if(.., |copy| copy.part.intersection(chunk.area).is_some());
        for copy in here {
            let rest = parts_outside(&copy.structure, copy.part, [chunk.area]);
            new_copies.extend(rest.map(|part| UnloadedCopy { part, ..copy.clone() }));
        }
        self.copies.append(&mut new_copies);
        self.forget_loaded(chunk.area);
        self.loaded.push(chunk.area);
        Ok(ids)
    }

    /// Takes a chunk out of the grid, with every structure that touches it.
    ///
    /// One that reaches into a chunk that is still loaded stays on the grid too. So does one that
    /// has changed since a chunk left with it, until that chunk has been loaded again.
    ///
    /// # Errors
    /// As for [`Grid::unload`].
    pub fn unload(&mut self, grid: &mut Grid, area: Rect) -> Result<Chunk> {
        let mut chunk = grid.unload_ground(area, &self.layers)?;
        for (id, structure) in grid.structures_touching(area) {
            let part = structure.bounds().intersection(area).unwrap_or_default();
            if part == structure.bounds() {
                grid.remove(id)?;
            } else {
                self.copies.push(UnloadedCopy { part, structure: structure.clone(), id });
                if self.is_wholly_out(id, &structure) {
                    grid.remove(id)?;
                    self.copies.retain(|copy| copy.id != id);
                }
            }
            chunk.structures.push(structure);
            chunk.former_ids.push(Some(id));
        }
        self.forget_loaded(area);
        Ok(chunk)
    }

    /// Whether unloaded chunks cover a structure, and all have it as it is now.
    fn is_wholly_out(&self, id: StructureId, structure: &Structure) -> bool {
        let copies = self.copies.iter().filter(|copy| copy.id == id);
        copies.clone().all(|copy| copy.structure == *structure)
            && parts_outside(structure, structure.bounds(), copies.map(|c| c.part)).next().is_none()
    }

    fn forget_loaded(&mut self, area: Rect) {
        let cut = self.loaded.extract_if(.., |loaded| loaded.intersection(area).is_some());
        let mut rest: Vec<_> = cut.flat_map(|loaded| difference(loaded, area)).collect();
        self.loaded.append(&mut rest);
    }

    /// The streamer as the bytes of a file, to be kept with that of its grid.
    pub fn save(&self) -> Vec<u8> {
        let (mut file, mut last) = (Writer::new(FORMAT), Cell::default());
        file.list(&self.layers, |file, layer| file.u8(layer.number()));
        file.list(&self.loaded, |file, &area| write_rect(file, area));
        file.list(&self.copies, |file, copy| {
            write_rect(file, copy.part);
            write_structure(file, &copy.structure, &mut last);
            file.varint(copy.id.to_bits());
        });
        file.finish()
    }

    /// Reads what [`Streamer::save`] wrote, in this or any earlier version of Wayfield.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File) if the bytes are another kind of file, from a later
    /// version, or damaged.
    pub fn from_saved(bytes: &[u8]) -> Result<Self> {
        let read_area = |file: &mut Reader| {
            let area = read_rect(file)?;
            check::area("a chunk", area, check::world()).map(|()| area)
        };
        read_whole(bytes, FORMAT, |file| {
            let layers = file.list(1, Reader::u8)?.into_iter().map(Layer::new);
            let (mut this, mut last) = (layers.fold(Self::new(), Self::penalties), Cell::default());
            this.loaded = file.checked_list(4, read_area)?;
            this.copies = file.checked_list(4, |file| {
                let (part, structure) = (read_area(file)?, read_structure(file, &mut last)?);
                structure.check(check::world())?;
                Ok(UnloadedCopy { part, structure, id: StructureId::from_bits(file.varint()?) })
            })?;
            Ok(this)
        })
    }
}

fn touches(structure: &Structure, area: Option<Rect>) -> bool {
    area.is_some_and(|area| structure.parts().any(|part| part.intersection(area).is_some()))
}

/// The pieces of `area` that lie outside all `holes` and hold a cell of the structure.
fn parts_outside(
    structure: &Structure,
    area: Rect,
    holes: impl IntoIterator<Item = Rect>,
) -> impl Iterator<Item = Rect> {
    let holes = holes.into_iter().filter(|hole| hole.intersection(area).is_some());
    let cut = |pieces: Vec<Rect>, hole| pieces.iter().flat_map(|&p| difference(p, hole)).collect();
    holes.fold(vec![area], cut).into_iter().filter(|&piece| touches(structure, Some(piece)))
}

/// Up to four rectangles that together make `area` less `hole`.
fn difference(area: Rect, hole: Rect) -> impl Iterator<Item = Rect> {
    let pieces = area.intersection(hole).map_or([Some(area), None, None, None], |hole| {
        let ([first, last], [low, high]) =
            ([area.origin(), area.last()], [hole.origin(), hole.last()]);
        [
            (first.y < low.y).then(|| Rect::spanning(first, (last.x, low.y - 1))),
            (first.x < low.x).then(|| Rect::spanning((first.x, low.y), (low.x - 1, high.y))),
            (high.x < last.x).then(|| Rect::spanning((high.x + 1, low.y), (last.x, high.y))),
            (high.y < last.y).then(|| Rect::spanning((first.x, high.y + 1), last)),
        ]
    });
    pieces.into_iter().flatten()
}
