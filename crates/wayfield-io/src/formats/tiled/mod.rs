//! Maps of the Tiled editor, in XML and JSON.

mod cells;
mod data;
mod keys;
mod layer;
mod library;
mod object;
mod objects;
mod outline;
mod properties;
mod space;
mod terrain;
mod tileset;

use super::files::Files;
use crate::error::Result;
use crate::input::Element;
use crate::level::{Format, Level, Meaning};
use crate::limits::MAX_FILE_BYTES;
use layer::Layer;
use library::Library;
use space::Space;
use wayfield::Rect;

pub(super) fn read(map: &Element, files: &mut Files) -> Result<Level> {
    let space = Space::of(map)?;
    let layers = Layer::all(map, space)?;
    let bounds = bounds(map, &layers, space)?;
    let mut level = Level::new(Format::Tiled, bounds).map_err(|error| map.blame(error))?;
    level.stagger = space.stagger;
    level.blank("empty", Meaning::Cost(1.0), &[])?;
    let mut library = Library::new(map, files, &mut level.faults)?;
    for layer in &layers {
        let read = match layer.has_tiles() {
            true => cells::read(&mut level, layer, space, &library),
            false => objects::read(&mut level, layer, space, &mut library),
        };
        read.map_err(|error| layer.element.blame(error))?;
    }
    Ok(level)
}

/// The map's size, or for an infinite map the rectangle round its chunks.
fn bounds(map: &Element, layers: &[Layer], space: Space) -> Result<Rect> {
    let stated = || {
        let area = Level::area((0, 0), map.whole("width")?, map.whole("height")?);
        area.map_err(|error| map.blame(error))
    };
    let finite = (!map.flag("infinite")).then(stated).transpose()?;
    let (mut chunks, mut bytes) = (Rect::default(), 0);
    for layer in layers.iter().filter(|layer| layer.has_tiles()) {
        for block in data::blocks(layer)? {
            // Shifted and unshifted lines may move differently, so two of each corner are tried.
            let (first, last) = (block.area.origin(), block.area.last());
            let corners = [first, first.offset(1, 1), last.offset(-1, -1), last];
            for cell in corners.into_iter().filter(|&cell| block.area.contains(cell)) {
                let moved = space.moved(cell, layer.offset);
                let moved = Level::area((moved.x.into(), moved.y.into()), 1, 1);
                chunks = chunks.union(moved.map_err(|error| layer.element.blame(error))?);
            }
            bytes += 4 * block.area.cell_count();
        }
    }
    if bytes > MAX_FILE_BYTES {
        return Err(map.error("the layers are past the limit of 1 GiB after decompression"));
    }
    finite.or((!chunks.is_empty()).then_some(chunks)).map_or_else(stated, Ok)
}
