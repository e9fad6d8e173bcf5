//! IntGrid layers, and tile layers whose tiles have enum tags.

use super::schema::{Definitions, Layer, Tile};
use super::world::list;
use crate::error::{Error, Result, quoted};
use crate::formats::options::ReadOptions;
use crate::input::{Source, json};
use crate::level::{Level, PaintId, PaintKind, Role};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use wayfield::limits::MAX_CELLS;
use wayfield::{Point, Rect};

/// Where a layer lies.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The cells of its level.
    pub area: Rect,
    /// Its top left corner, in cells.
    pub corner: Point,
    /// A cell's side in pixels.
    pub cell: f64,
}

/// The tags of one tileset.
#[derive(Default)]
struct Tags<'a> {
    enum_name: &'a str,
    by_tile: FxHashMap<i64, Vec<&'a str>>,
}

pub(super) struct Painter<'a> {
    options: &'a ReadOptions,
    /// By the layer's name and the value.
    value_names: FxHashMap<(&'a str, i64), &'a str>,
    /// By the tileset's uid.
    tags: FxHashMap<i64, Tags<'a>>,
    painted: u64,
}

impl<'a> Painter<'a> {
    pub fn new(definitions: &'a Definitions, options: &'a ReadOptions) -> Self {
        let mut painter =
            Self { options, value_names: Default::default(), tags: Default::default(), painted: 0 };
        for layer in &definitions.layers {
            for value in layer.int_grid_values.iter().filter(|value| !value.identifier.is_empty()) {
                painter.value_names.insert((&layer.identifier, value.value), &value.identifier);
            }
        }
        let enums = definitions.enums.iter().chain(&definitions.external_enums);
        let enums: FxHashMap<_, _> = enums.map(|found| (found.uid, &*found.identifier)).collect();
        for tileset in &definitions.tilesets {
            for tag in &tileset.enum_tags {
                for &tile in &tag.tile_ids {
                    let tags = painter.tags.entry(tileset.uid).or_default();
                    tags.enum_name = enums.get(&tileset.tags_source_enum_uid).unwrap_or(&"tag");
                    tags.by_tile.entry(tile as i64).or_default().push(&tag.enum_value_id);
                }
            }
        }
        painter
    }

    fn tags_of(&self, layer: &Layer) -> Option<&Tags<'a>> {
        self.tags.get(&(layer.tileset? as i64))
    }

    fn is_wanted(&self, layer: &Layer) -> bool {
        self.options.layers.is_empty() || self.options.layers.contains(&layer.identifier)
    }

    /// A cell's side in pixels: that of the finest IntGrid layer, or else of the finest with tags.
    pub fn cell_size(&self, layers: &[&Layer]) -> Result<f64> {
        let usable =
            layers.iter().filter(|layer| layer.kind == "IntGrid" || self.tags_of(layer).is_some());
        let names: BTreeSet<_> = usable.clone().map(|layer| &*layer.identifier).collect();
        if let Some(unknown) =
            self.options.layers.iter().find(|name| !names.contains(name.as_str()))
        {
            let (unknown, names) = (quoted(unknown), list(names));
            return Err(Error::new(format!("there is no IntGrid layer {unknown}, only {names}")));
        }
        let wanted = usable.filter(|layer| self.is_wanted(layer));
        let finest = wanted.min_by_key(|layer| (layer.kind != "IntGrid", layer.grid_size as u32));
        match finest {
            None => Err(Error::new(
                "there is no IntGrid layer; add one in LDtk and paint the walls in it",
            )),
            Some(layer) if layer.grid_size == 0.0 => Err(Error::new(format!(
                "the layer {} has no '__gridSize'",
                quoted(&layer.identifier)
            ))),
            Some(layer) => Ok(layer.grid_size),
        }
    }

    pub fn paint_values(&mut self, level: &mut Level, layer: &Layer, frame: Frame) -> Result<()> {
        if layer.kind != "IntGrid" || !self.is_wanted(layer) {
            return Ok(());
        }
        let Layer { identifier: name, columns, rows, .. } = layer;
        let values = layer.int_grid_csv.as_ref().ok_or_else(|| {
            Error::new("it has no 'intGridCsv'; save the project with LDtk 1.0 or later")
        })?;
        if *columns < 1.0 || values.len() as f64 != columns.trunc() * rows {
            return Err(Error::new(format!(
                "it has {} cells, not {columns} × {rows}",
                values.len()
            )));
        }
        self.count(frame.area.cell_count())?;
        if layer.grid_size != frame.cell {
            let (name, cell) = (quoted(name), frame.cell);
            level.note(format!(
                "cells are {cell} pixels, as in the finest layer; for those of {name} use --layer"
            ));
        }
        let mut paints = FxHashMap::default();
        for (index, &value) in values.iter().enumerate().filter(|&(_, &value)| value != 0) {
            let paint =
                *paints.entry(value).or_insert_with(|| self.value_paint(level, name, value));
            let place = [index % *columns as usize, index / *columns as usize];
            let square =
                frame.square(place.map(|steps| steps as f64 * layer.grid_size), layer.grid_size);
            square.cells().try_for_each(|cell| level.paint_cell(cell, paint))?;
        }
        Ok(())
    }

    /// A value goes by its name, by `LAYER:NAME`, by `LAYER:NUMBER`, by its number, and by its layer.
    fn value_paint(&self, level: &mut Level, layer: &str, value: u32) -> PaintId {
        let numbered = format!("{layer}:{value}");
        let name = self.value_names.get(&(layer, value.into()));
        let mut names = vec![level.name(name.copied().unwrap_or(&numbered), None)];
        names.extend(name.map(|name| level.alias(&format!("{layer}:{name}"))));
        names.extend([&numbered, &value.to_string(), layer].map(|key| level.alias(key)));
        level.add_paint(PaintKind::Tile, names)
    }

    pub fn paint_tags(
        &mut self,
        level: &mut Level,
        source: &Source,
        layer: &Layer,
        frame: Frame,
    ) -> Result<()> {
        let Some(tags) = self.tags_of(layer).filter(|_| self.is_wanted(layer)) else {
            return Ok(());
        };
        let (mut paints, mut squares) = (FxHashMap::default(), Vec::new());
        for tiles in [layer.auto_layer_tiles, layer.grid_tiles].into_iter().flatten() {
            for Tile { px, id } in json::parse::<Vec<Tile>>(source, tiles.get())? {
                let Some(values) = tags.by_tile.get(&id) else { continue };
                let paint = *paints.entry(id).or_insert_with(|| {
                    let names =
                        values.iter().map(|tag| level.label(tags.enum_name, tag, Role::Property));
                    let names = names.collect();
                    level.add_paint(PaintKind::Object, names)
                });
                level.check_name_count()?;
                squares.push((frame.square(px, layer.grid_size), paint));
            }
        }
        for (square, paint) in squares {
            self.count(square.cell_count())?;
            square.cells().try_for_each(|cell| level.paint_cell(cell, paint))?;
        }
        Ok(())
    }

    fn count(&mut self, cells: u64) -> Result<()> {
        self.painted += cells;
        let past = || Error::new(format!("the layers are past the limit of {MAX_CELLS} cells"));
        (self.painted <= MAX_CELLS).then_some(()).ok_or_else(past)
    }
}

impl Frame {
    /// A point in the layer's pixels, in cells.
    pub fn to_cells(self, x: f64, y: f64) -> Point {
        Point::new(self.corner.x + x / self.cell, self.corner.y + y / self.cell)
    }

    /// The level's cells whose centres lie in a square of pixels.
    fn square(self, [x, y]: [f64; 2], side: f64) -> Rect {
        let [first, past] = [self.to_cells(x, y), self.to_cells(x + side, y + side)]
            .map(|corner| ((corner.x - 0.5).ceil() as i32, (corner.y - 0.5).ceil() as i32));
        let square = Rect::new(first, past.0.abs_diff(first.0), past.1.abs_diff(first.1));
        square.intersection(self.area).unwrap_or_default()
    }
}
