//! Tile layers.

use super::space::add;
use super::tileset::TileUse;
use super::{Layer, Reader, data};
use crate::error::{Error, Result};
use crate::legend::Meaning;
use crate::level::{Marker, Name, PaintId};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use wayfield::{Cell, Point};

/// What one tile number does to a cell of one layer.
#[derive(Default)]
struct Stamp {
    paints: Vec<PaintId>,
    /// Collision shapes, in cells from the cell's corner.
    shapes: Vec<(PaintId, Vec<Vec<Point>>)>,
    /// The tile's key and worth, if it has a worth.
    goal: Option<(Arc<str>, f64)>,
}

impl Reader<'_, '_> {
    pub(super) fn read_tiles(&mut self, layer: &Layer) -> Result<()> {
        const MOST_TILES: usize = 1 << 18;
        let names = layer.names(&mut self.level)?;
        if layer.offset.x.fract() != 0.0 || layer.offset.y.fract() != 0.0 {
            self.level
                .note(format!("the offset of {} is rounded to whole cells", layer.described()));
        }
        let mut stamps = FxHashMap::default();
        for block in data::blocks(layer)? {
            block.decode(layer, |cell, gid| {
                let is_full = stamps.len() == MOST_TILES;
                let stamp = match stamps.entry(gid) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(_) if is_full => {
                        let message =
                            format!("the layer is past the limit of {MOST_TILES} kinds of tile");
                        return Err(Error::new(message));
                    }
                    Entry::Vacant(new) => new.insert(self.stamp(gid, &names)?),
                };
                self.apply(stamp, cell, &layer.name)
            })?;
        }
        Ok(())
    }

    fn stamp(&mut self, gid: u32, layer_names: &[Name]) -> Result<Stamp> {
        let Some(tile) = self.library.tile(gid)? else { return Ok(Stamp::default()) };
        let properties = tile.properties();
        let own_key = tile.key();
        let key = tile.class().unwrap_or(&own_key);
        let mut names = Vec::new();
        if tile.class().is_some() || properties.meaning().is_some() || properties.looks_solid {
            names.push(properties.name(key, &mut self.level));
        }
        names.extend_from_slice(layer_names);
        let mut stamp = Stamp {
            paints: vec![self.level.paint(names)],
            shapes: Vec::new(),
            goal: properties.worth.map(|worth| (key.into(), worth)),
        };
        self.add_collisions(&tile, &mut stamp);
        Ok(stamp)
    }

    fn add_collisions(&mut self, tile: &TileUse, stamp: &mut Stamp) {
        let space = self.space;
        let size = if tile.set.fills_cell { space.tile } else { tile.size() };
        // A picture stands on the bottom left corner of the box round its cell.
        let left = if space.is_isometric { -space.tile.x / 2.0 } else { 0.0 };
        let corner = add(Point::new(left, space.tile.y - size.y), tile.set.offset);
        for (class, mut polygons) in tile.collisions() {
            for point in polygons.iter_mut().flatten() {
                let pixels = Point::new(point.x * size.x, point.y * size.y);
                *point = space.screen_to_cells(add(corner, pixels));
            }
            let mut names: Vec<_> =
                class.iter().map(|class| self.level.name(class, None)).collect();
            names.push(self.level.name("collision", Some(Meaning::Wall)));
            let paint = self.level.paint(names);
            // The usual shape is the whole cell, and a million of those need no vertices.
            if fills_cell(&polygons) {
                stamp.paints.push(paint);
            } else {
                stamp.shapes.push((paint, polygons));
            }
        }
    }

    fn apply(&mut self, stamp: &Stamp, cell: Cell, layer: &Arc<str>) -> Result<()> {
        for &paint in &stamp.paints {
            self.level.paint_cell(cell, paint)?;
        }
        let corner = Point::new(cell.x.into(), cell.y.into());
        for (paint, polygons) in &stamp.shapes {
            let placed =
                polygons.iter().map(|p| p.iter().map(|&point| add(corner, point)).collect());
            self.level.add_shape(*paint, placed.collect())?;
        }
        if let Some((class, worth)) = stamp.goal.clone() {
            let (name, layer, worth) = (Arc::default(), layer.clone(), Some(worth));
            self.level.add_marker(Marker { name, class, layer, area: cell.into(), worth })?;
        }
        Ok(())
    }
}

fn fills_cell(polygons: &[Vec<Point>]) -> bool {
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(Point::from);
    matches!(polygons, [only] if only.len() == 4 && corners.iter().all(|c| only.contains(c)))
}
