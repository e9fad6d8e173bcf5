//! A grid as a file.
//!
//! The fields are the bounds, the background, the tiles' terrain as runs, the structures, the
//! links, and each layer's penalties as runs. Every tile that takes memory is listed, so a file
//! cannot ask for memory out of proportion to its length.

use super::{Grid, Layer, Link, Structure, Tags, Terrain};
use crate::error::{Error, FileProblem, Result};
use crate::geometry::tile::{AREA, TilePos, Tiles};
use crate::geometry::{Cell, Rect};
use crate::saved::{Format, Reader, Writer, read_whole, require};
use crate::store::Slab;
use crate::units;
use rustc_hash::FxHashSet;

const FORMAT: Format = Format { tag: *b"GRID", name: "grid", version: 1 };

impl Grid {
    /// The grid as the bytes of a file, with its terrain, structures, links and penalties.
    ///
    /// Ids stay valid in the grid that [`Grid::from_saved`] makes of it, stale ones stay stale,
    /// and both grids hand out the same ids from then on. Costs of terrain belong to a
    /// [`Profile`](crate::Profile), and are not in the file.
    pub fn save(&self) -> Vec<u8> {
        self.write().finish()
    }

    fn write(&self) -> Writer {
        let mut file = Writer::new(FORMAT);
        file.bool(self.bounds.is_some());
        self.bounds.into_iter().for_each(|bounds| write_rect(&mut file, bounds));
        file.varint(self.background.kind().into());
        write_tiles(&mut file, self.tiles.iter(), |tile| tile.terrain.map(|t| t.kind().into()));

        let mut last = Cell::default();
        self.structures
            .save(&mut file, |file, structure| write_structure(file, structure, &mut last));
        self.links.all.save(&mut file, write_link);
        // A layer that was emptied must not differ from one that was never used.
        let last_used = self.layers.iter().rposition(|layer| layer.tiles.iter().next().is_some());
        let layers = &self.layers[..last_used.map_or(0, |last| last + 1)];
        file.list(layers, |file, layer| write_tiles(file, layer.tiles.iter(), |&tile| tile));
        file
    }

    /// A fingerprint of all that [`Grid::save`] writes, for lockstep peers to compare. It reads the
    /// whole grid.
    pub fn hash(&self) -> u64 {
        self.write().digest()
    }

    /// Reads what [`Grid::save`] wrote, in this or any earlier version of Wayfield.
    ///
    /// # Errors
    /// [`Error::File`] if the bytes are another kind of file, from a later version, or damaged.
    pub fn from_saved(bytes: &[u8]) -> Result<Self> {
        read_whole(bytes, FORMAT, |file| {
            read_grid(file).map_err(|error| match error {
                Error::Occupied { .. } => FileProblem::Damaged("two structures overlap").into(),
                error => error,
            })
        })
    }
}

fn read_grid(file: &mut Reader) -> Result<Grid> {
    let bounds = if file.bool()? { Some(read_rect(file)?) } else { None };
    let background = terrain(file.varint()?)?;
    let mut grid = match bounds {
        Some(bounds) => Grid::bounded(bounds, background)?,
        None => Grid::unbounded_with(background),
    };
    let mut listed = FxHashSet::default();
    read_tiles(file, grid.extent(), |pos, part, kinds| {
        listed.insert(pos);
        let kinds = kinds.iter().map(|&kind| terrain(kind.into())).collect::<Result<Vec<_>>>()?;
        grid.set_terrain_from(part, &kinds)
    })?;

    // Things are added through the grid's own checks, in a slab that gives them their old ids.
    let mut last = Cell::default();
    let structures = Slab::load(file, |file| read_structure(file, &mut last))?;
    grid.structures = structures.vacated();
    for (_, structure) in structures.iter() {
        structure.check(grid.extent())?;
        let is_listed =
            structure.parts().flat_map(Tiles::touching).all(|pos| listed.contains(&pos));
        require(is_listed, "a structure stands on no tile")?;
        grid.place(structure.clone())?;
    }
    let links = Slab::load(file, read_link)?;
    grid.links.all = links.vacated();
    links.iter().try_for_each(|(_, &link)| grid.add_link(link).map(drop))?;

    for number in (0..=u8::MAX).take(file.index(usize::from(u8::MAX) + 2)?) {
        read_tiles(file, grid.extent(), |_, part, penalties| {
            let costs: Vec<_> = penalties.iter().map(|&penalty| units::to_cells(penalty)).collect();
            grid.set_penalties_from(Layer::new(number), part, &costs)
        })?;
    }
    Ok(grid)
}

fn narrow<T: TryFrom<N>, N>(number: N) -> Result<T> {
    T::try_from(number).map_err(|_| FileProblem::Damaged("a number is too large").into())
}

pub(super) fn terrain(kind: u64) -> Result<Terrain> {
    narrow(kind).map(Terrain::new)
}

/// Writes a cell as its distance from `last`, which then moves to it.
fn write_cell(file: &mut Writer, cell: Cell, last: &mut Cell) {
    file.signed_varint(i64::from(cell.x) - i64::from(last.x));
    file.signed_varint(i64::from(cell.y) - i64::from(last.y));
    *last = cell;
}

fn read_cell(file: &mut Reader, last: &mut Cell) -> Result<Cell> {
    let mut along = |from: i32| narrow(file.signed_varint()?.saturating_add(from.into()));
    *last = Cell::new(along(last.x)?, along(last.y)?);
    Ok(*last)
}

pub(super) fn write_rect(file: &mut Writer, rect: Rect) {
    write_cell(file, rect.origin(), &mut Cell::default());
    file.varint(rect.width().into());
    file.varint(rect.height().into());
}

pub(super) fn read_rect(file: &mut Reader) -> Result<Rect> {
    let origin = read_cell(file, &mut Cell::default())?;
    Ok(Rect::new(origin, narrow(file.varint()?)?, narrow(file.varint()?)?))
}

/// With its bytes reversed, a round number's zeros come first, and make a short varint.
fn write_number(file: &mut Writer, number: f64) {
    file.varint(number.to_bits().swap_bytes());
}

fn read_number(file: &mut Reader) -> Result<f64> {
    Ok(f64::from_bits(file.varint()?.swap_bytes()))
}

/// Runs of up to 256 equal values. A run is one varint: the value, and in the lowest bit whether a
/// length follows.
pub(super) fn write_runs(file: &mut Writer, values: &[u32]) {
    for run in values.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(256)) {
        file.varint(u64::from(run[0]) << 1 | u64::from(run.len() > 1));
        if run.len() > 1 {
            file.u8((run.len() - 1) as u8);
        }
    }
}

/// Replaces `values` with the next `count`.
pub(super) fn read_runs(file: &mut Reader, count: usize, values: &mut Vec<u32>) -> Result<()> {
    values.clear();
    while values.len() < count {
        let run = file.varint()?;
        let length = if run & 1 == 1 { usize::from(file.u8()?) + 1 } else { 1 };
        values.resize(values.len() + length, narrow(run >> 1)?);
    }
    Ok(require(values.len() == count, "a run of cells is too long")?)
}

/// Squares of 16 × 16 cells in reading order, each as its corner and then its runs.
fn write_tiles<'a, T: 'a>(
    file: &mut Writer,
    tiles: impl Iterator<Item = (TilePos, &'a T)>,
    values: impl Fn(&T) -> [u32; AREA],
) {
    let mut tiles: Vec<_> = tiles.collect();
    tiles.sort_unstable_by_key(|&(pos, _)| pos);
    let mut last = Cell::default();
    file.list(&tiles, |file, &(pos, tile)| {
        write_cell(file, pos.cell(0), &mut last);
        write_runs(file, &values(tile));
    });
}

/// Visits each tile with its part of the map, and that part's values row by row.
fn read_tiles(
    file: &mut Reader,
    map: Rect,
    mut visit: impl FnMut(TilePos, Rect, &[u32]) -> Result<()>,
) -> Result<()> {
    let (mut last, mut values) = (Cell::default(), Vec::new());
    for _ in 0..file.count(4)? {
        let pos = TilePos::of(read_cell(file, &mut last)?);
        read_runs(file, AREA, &mut values)?;
        require(pos.cell(0) == last, "a tile has the wrong cells")?;
        let part =
            pos.rect().intersection(map).ok_or(FileProblem::Damaged("a tile is off the map"))?;
        let mut cells = pos.rect().cells();
        values.retain(|_| cells.next().is_some_and(|cell| part.contains(cell)));
        visit(pos, part, &values)?;
    }
    Ok(())
}

/// Its cells are rectangles: one if it fills its bounds, and else one for each cell.
pub(super) fn write_structure(file: &mut Writer, structure: &Structure, last: &mut Cell) {
    file.size(structure.parts().count());
    structure.parts().for_each(|part| write_cell(file, part.origin(), last));
    if structure.parts().count() == 1 {
        file.varint(structure.bounds().width().into());
        file.varint(structure.bounds().height().into());
    }
    file.varint(structure.get_tags().to_bits());
    write_number(file, structure.get_breach_cost());
    write_number(file, structure.get_worth());
    file.bool(structure.is_opaque());
    file.varint(structure.get_user_data());
}

pub(super) fn read_structure(file: &mut Reader, last: &mut Cell) -> Result<Structure> {
    let cells = (0..file.count(2)?).map(|_| read_cell(file, last)).collect::<Result<Vec<_>>>()?;
    let structure = match cells[..] {
        [origin] => {
            Structure::at(Rect::new(origin, narrow(file.varint()?)?, narrow(file.varint()?)?))
        }
        _ => Structure::from_cells(cells),
    };
    Ok(structure
        .tags(Tags::from_bits(file.varint()?))
        .breach_cost(read_number(file)?)
        .worth(read_number(file)?)
        .opaque(file.bool()?)
        .user_data(file.varint()?))
}

pub(super) fn write_link(file: &mut Writer, link: &Link) {
    let mut last = Cell::default();
    write_cell(file, link.start(), &mut last);
    write_cell(file, link.end(), &mut last);
    write_number(file, link.get_cost());
    file.varint(link.get_tags().to_bits());
    file.varint(link.get_user_data());
}

pub(super) fn read_link(file: &mut Reader) -> Result<Link> {
    let mut last = Cell::default();
    Ok(Link::new(read_cell(file, &mut last)?, read_cell(file, &mut last)?)
        .cost(read_number(file)?)
        .tags(Tags::from_bits(file.varint()?))
        .user_data(file.varint()?))
}
