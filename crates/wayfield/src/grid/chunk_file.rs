//! A chunk as a file.
//!
//! The fields are its area, its terrain as runs, its structures with their former ids, its links,
//! and each layer's penalties as runs. A run is short, so a file cannot ask for memory out of
//! proportion to its length.

use super::save::{
    read_link, read_rect, read_runs, read_structure, terrain, write_link, write_rect, write_runs,
    write_structure,
};
use super::{Chunk, Layer, StructureId};
use crate::error::Result;
use crate::geometry::Cell;
use crate::saved::{Format, Reader, Writer, read_whole, require};

const FORMAT: Format = Format { tag: *b"CHNK", name: "chunk", version: 1 };

impl Chunk {
    /// The chunk as the bytes of a file.
    pub fn save(&self) -> Vec<u8> {
        let mut file = Writer::new(FORMAT);
        write_rect(&mut file, self.area);
        write_values(&mut file, &self.terrain.iter().map(|t| t.kind().into()).collect::<Vec<_>>());
        let mut last = Cell::default();
        file.size(self.structures.len());
        for (structure, id) in self.structures.iter().zip(&self.former_ids) {
            write_structure(&mut file, structure, &mut last);
            file.option(*id, |file, id| file.varint(id.to_bits()));
        }
        file.list(&self.links, write_link);
        file.list(&self.penalties, |file, (layer, penalties)| {
            file.u8(layer.number());
            write_values(file, penalties);
        });
        file.finish()
    }

    /// Reads what [`Chunk::save`] wrote, in this or any earlier version of Wayfield. Whether the
    /// chunk fits a grid is checked when it is loaded.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File) if the bytes are another kind of file, from a later
    /// version, or damaged.
    pub fn from_saved(bytes: &[u8]) -> Result<Self> {
        read_whole(bytes, FORMAT, |file| {
            let area = read_rect(file)?;
            let kinds = read_values(file)?.into_iter().map(|kind| terrain(kind.into()));
            let mut chunk = Self::new(area, kinds.collect::<Result<_>>()?);
            let mut last = Cell::default();
            for _ in 0..file.count(2)? {
                chunk.structures.push(read_structure(file, &mut last)?);
                chunk.former_ids.push(file.option(Reader::varint)?.map(StructureId::from_bits));
            }
            chunk.links = file.checked_list(2, read_link)?;
            chunk.penalties = file.checked_list(2, |file| {
                let (layer, penalties) = (Layer::new(file.u8()?), read_values(file)?);
                require(
                    penalties.len() as u64 == area.cell_count(),
                    "a layer has the wrong cells",
                )?;
                Ok((layer, penalties))
            })?;
            Ok(chunk)
        })
    }
}

fn write_values(file: &mut Writer, values: &[u32]) {
    file.size(values.len());
    write_runs(file, values);
}

fn read_values(file: &mut Reader) -> Result<Vec<u32>> {
    let (count, mut values) = (file.index(usize::MAX)?, Vec::new());
    read_runs(file, count, &mut values).map(|()| values)
}
