//! Tile layers.

use super::layer::Layer;
use super::library::Library;
use super::space::{Space, add};
use super::tileset::TileUse;
use super::{data, keys};
use crate::error::{Error, Result};
use crate::level::{Level, Marker, Name, PaintId, PaintKind, Shape};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use wayfield::{Cell, Point};

const MOST_TILES: usize = 1 << 18;

/// What one tile number does to a cell of one layer.
#[derive(Default)]
struct Stamp {
    paints: Vec<PaintId>,
    /// Collision shapes, in cells from the cell's corner.
    shapes: Vec<Shape>,
    /// The tile's key and worth, if it has a worth.
    goal: Option<(Arc<str>, f64)>,
}

pub(super) fn read(
    level: &mut Level,
    layer: &Layer,
    space: Space,
    library: &Library,
) -> Result<()> {
    let names = layer.names(level);
    let moved = space.corner(space.moved(Cell::default(), layer.offset));
    if moved.distance(add(space.corner(Cell::default()), layer.offset)) > 1e-9 {
        level.note(format!("the offset of {} is rounded to whole cells", layer.described()));
    }
    let mut stamps = FxHashMap::default();
    for block in data::blocks(layer)? {
        block.decode(layer, |cell, gid| {
            let is_full = stamps.len() == MOST_TILES;
            let stamp: &Stamp = match stamps.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(_) if is_full => {
                    let message =
                        format!("the layer is past the limit of {MOST_TILES} kinds of tile");
                    return Err(Error::new(message));
                }
                Entry::Vacant(new) => {
                    let stamp =
                        library.tile(gid)?.map(|tile| Stamp::new(level, &tile, &names, space));
                    level.check_name_count()?;
                    new.insert(stamp.unwrap_or_default())
                }
            };
            stamp.apply(level, space.moved(cell, layer.offset), space, &layer.name)
        })?;
    }
    Ok(())
}

impl Stamp {
    fn new(level: &mut Level, used: &TileUse, layer_names: &[Name], space: Space) -> Self {
        let (tile, id) = (used.tile(), used.key());
        let mut names =
            keys::names(level, Some(used), tile.class.as_deref(), &tile.properties, &id);
        names.extend_from_slice(layer_names);
        let key = tile.class.as_deref().unwrap_or(&id);
        let mut stamp = Self {
            paints: vec![level.add_paint(PaintKind::Tile, names)],
            shapes: Vec::new(),
            goal: tile.properties.worth.map(|worth| (key.into(), worth)),
        };
        stamp.add_collisions(level, used, space);
        stamp
    }

    fn add_collisions(&mut self, level: &mut Level, used: &TileUse, space: Space) {
        let size = if used.set.fills_cell { space.tile } else { used.size() };
        // A picture stands on the bottom left corner of the box round its cell.
        let left = if space.is_isometric { -space.tile.x / 2.0 } else { 0.0 };
        let corner = add(Point::new(left, space.tile.y - size.y), used.offset(size));
        for collision in &used.tile().collisions {
            let mut polygons = used.polygons(collision, size);
            for point in polygons.iter_mut().flatten() {
                *point = space.screen_to_cells(add(corner, *point));
            }
            let paint = keys::collision_paint(level, collision);
            // The usual shape is the whole cell, and a million of those need no vertices.
            if fills_cell(&polygons, space) {
                self.paints.push(paint);
            } else {
                self.shapes.push(Shape::new(paint, polygons));
            }
        }
    }

    fn apply(&self, level: &mut Level, cell: Cell, space: Space, layer: &Arc<str>) -> Result<()> {
        for &paint in &self.paints {
            level.paint_cell(cell, paint)?;
        }
        for shape in &self.shapes {
            let (mut placed, corner) = (shape.clone(), space.corner(cell));
            placed.polygons.iter_mut().flatten().for_each(|point| *point = add(corner, *point));
            level.add_shape(placed)?;
        }
        if let Some((class, worth)) = self.goal.clone() {
            let (name, layer, worth) = (Arc::default(), layer.clone(), Some(worth));
            level.add_marker(
                Marker { name, class, layer, area: cell.into(), worth },
                self.paints[0],
            )?;
        }
        Ok(())
    }
}

/// On a staggered map, the box round a cell stands for that cell alone.
fn fills_cell(polygons: &[Vec<Point>], space: Space) -> bool {
    let Point { x, y } =
        if space.is_isometric { Point::new(1.0, 1.0) } else { space.screen_to_cells(space.tile) };
    let corners = [(0.0, 0.0), (x, 0.0), (x, y), (0.0, y)].map(Point::from);
    matches!(polygons, [only] if only.len() == 4 && corners.iter().all(|c| only.contains(c)))
}
