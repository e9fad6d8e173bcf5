//! Tilesets, and their tiles as cells and objects use them.

use super::outline::Outline;
use super::properties::{add_members, class, properties};
use super::space::{Space, add, turned};
use super::terrain;
use crate::error::{Error, Result};
use crate::input::Element;
use crate::level::{Faults, Properties};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;
use wayfield::Point;
use wayfield::limits::MAX_VERTICES;

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
/// On a hexagonal map this turns a tile by 60° instead.
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
/// Only on a hexagonal map, though it stays in one whose orientation was changed.
const TURNED_120: u32 = 1 << 28;
/// The bits of a tile's number that are no flags.
pub(super) const NUMBER: u32 = TURNED_120 - 1;

#[derive(Default)]
pub(super) struct Tileset {
    pub name: String,
    tile_size: Point,
    /// How far its tiles are drawn from their places, in pixels.
    offset: Point,
    /// The point of a tile object's picture that its position names, as shares of its size.
    pub anchor: Option<Point>,
    /// Whether a tile in a layer is scaled to the cell.
    pub fills_cell: bool,
    /// The grid along which collision shapes are drawn, if it is isometric.
    slanted: Option<Space>,
    tiles: FxHashMap<u32, Tile>,
    /// Stands for those that the file says nothing of.
    plain: Tile,
}

#[derive(Default)]
pub(super) struct Tile {
    pub class: Option<String>,
    pub properties: Properties,
    pub terrains: BTreeSet<String>,
    size: Option<Point>,
    pub collisions: Vec<Collision>,
}

pub(super) struct Collision {
    pub class: Option<String>,
    pub properties: Properties,
    /// In the pixels of the tile's picture.
    polygons: Vec<Vec<Point>>,
}

/// A tile as a cell or an object uses it.
#[derive(Clone)]
pub(super) struct TileUse {
    pub set: Rc<Tileset>,
    pub id: u32,
    pub flags: u32,
    pub is_hexagon: bool,
}

fn pair(element: Option<&Element>, x: &str, y: &str) -> Result<Option<Point>> {
    let Some(element) = element else { return Ok(None) };
    Ok(element.number(x)?.zip(element.number(y)?).map(Point::from))
}

/// Before Tiled 1.2, JSON had one object with a member for each tile's id.
fn by_id<'e>(object: &'e Element<'e>) -> impl Iterator<Item = (u32, &'e Element<'e>)> {
    object.children().iter().filter_map(|member| Some((member.tag.parse().ok()?, member)))
}

impl Tileset {
    /// One whose file is not there.
    pub fn empty(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// `vertices` counts those in the collision shapes of all tilesets.
    pub fn read(element: &Element, vertices: &mut usize, faults: &mut Faults) -> Result<Self> {
        let grid =
            element.child("grid").filter(|grid| grid.text("orientation") == Some("isometric"));
        let share = |name: &str, low, high| match (name.contains(low), name.contains(high)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => 0.5,
        };
        let alignment = element.text("objectalignment").filter(|&name| name != "unspecified");
        let slanted = |tile| Space { tile, is_isometric: true, stagger: None };
        let mut tileset = Self {
            tile_size: pair(Some(element), "tilewidth", "tileheight")?.unwrap_or_default(),
            offset: pair(element.child("tileoffset"), "x", "y")?.unwrap_or_default(),
            anchor: alignment
                .map(|a| Point::new(share(a, "left", "right"), share(a, "top", "bottom"))),
            fills_cell: element.text("tilerendersize") == Some("grid"),
            slanted: pair(grid, "width", "height")?.map(slanted),
            ..Self::empty(element.text("name").unwrap_or("tileset"))
        };
        let terrain_types = terrain::types(element);
        for entry in element.all("tile").chain(element.all("tiles")) {
            let tiles = match entry.text("id") {
                None if entry.tag == "tiles" => by_id(entry).collect(),
                _ => vec![(entry.whole("id")?, entry)],
            };
            for (id, tile) in tiles {
                let mut read = tileset.read_tile(tile, vertices, faults)?;
                read.terrains
                    .extend(terrain::of_tile(tile, &terrain_types).into_iter().map(Into::into));
                tileset.tiles.insert(id, read);
            }
        }
        for (id, members) in element.all("tileproperties").flat_map(by_id) {
            add_members(members, "", &mut tileset.tiles.entry(id).or_default().properties, faults);
        }
        for (id, names) in terrain::of_wang_tiles(element)? {
            tileset.tiles.entry(id).or_default().terrains.extend(names.into_iter().map(Into::into));
        }
        Ok(tileset)
    }

    fn read_tile(&self, tile: &Element, vertices: &mut usize, faults: &mut Faults) -> Result<Tile> {
        let size = pair(Some(tile), "width", "height")?
            .or(pair(Some(tile), "imagewidth", "imageheight")?)
            .or(pair(tile.child("image"), "width", "height")?);
        let shapes = tile.all("objectgroup").flat_map(|g| g.all("object").chain(g.all("objects")));
        let mut collisions = Vec::new();
        for shape in shapes {
            let polygons = self.polygons(shape, size.unwrap_or(self.tile_size))?;
            *vertices += polygons.iter().map(Vec::len).sum::<usize>();
            if *vertices > MAX_VERTICES {
                let message = format!("the shapes are past the limit of {MAX_VERTICES} vertices");
                return Err(shape.error(message));
            }
            if !polygons.is_empty() {
                let (class, properties) = (class(shape).map(Into::into), properties(shape, faults));
                collisions.push(Collision { class, properties, polygons });
            }
        }
        let (class, properties) = (class(tile).map(Into::into), properties(tile, faults));
        Ok(Tile { class, properties, terrains: BTreeSet::new(), size, collisions })
    }

    /// A collision shape on a picture of this size.
    fn polygons(&self, shape: &Element, picture: Point) -> Result<Vec<Vec<Point>>> {
        let point =
            |x, y| Ok::<_, Error>(Point::new(shape.number_or_zero(x)?, shape.number_or_zero(y)?));
        let flattened = |pixels| {
            self.slanted.map_or(pixels, |grid| grid.cells_to_screen(grid.object_to_cells(pixels)))
        };
        // Isometric shapes are measured from the top of the cell that the picture stands on.
        let origin =
            self.slanted.map(|grid| Point::new(grid.tile.x / 2.0, picture.y - grid.tile.y));
        let position = add(origin.unwrap_or_default(), flattened(point("x", "y")?));
        let rotation = shape.number_or_zero("rotation")?;
        let outline = Outline::of(shape)?.unwrap_or(Outline::Rectangle);
        let mut polygons = outline.polygons(point("width", "height")?);
        for point in polygons.iter_mut().flatten() {
            *point = add(position, turned(flattened(*point), rotation));
        }
        Ok(polygons)
    }
}

impl TileUse {
    pub fn tile(&self) -> &Tile {
        self.set.tiles.get(&self.id).unwrap_or(&self.set.plain)
    }

    /// `TILESET:ID`, with the id that Tiled shows.
    pub fn key(&self) -> String {
        format!("{}:{}", self.set.name, self.id)
    }

    fn natural_size(&self) -> Point {
        self.tile().size.unwrap_or(self.set.tile_size)
    }

    fn is_transposed(&self) -> bool {
        self.flags & FLIPPED_DIAGONALLY != 0 && !self.is_hexagon
    }

    /// Its picture's size in pixels, as it is flipped.
    pub fn size(&self) -> Point {
        let size = self.natural_size();
        if self.is_transposed() { Point::new(size.y, size.x) } else { size }
    }

    /// How far it is drawn from its place, when it is scaled to this size.
    pub fn offset(&self, size: Point) -> Point {
        let scaled =
            |offset: f64, to: f64, from: f64| if from > 0.0 { offset * to / from } else { offset };
        let (offset, natural) = (self.set.offset, self.size());
        Point::new(scaled(offset.x, size.x, natural.x), scaled(offset.y, size.y, natural.y))
    }

    /// One of its collision shapes, flipped as the tile is and scaled to this size. Points are
    /// pixels from the picture's top left corner.
    pub fn polygons(&self, collision: &Collision, size: Point) -> Vec<Vec<Point>> {
        let natural = self.natural_size();
        let has = |flag: u32| self.flags & flag != 0;
        let turn = |flag, degrees| if self.is_hexagon && has(flag) { degrees } else { 0.0 };
        let degrees = turn(FLIPPED_DIAGONALLY, 60.0) + turn(TURNED_120, 120.0);
        let place = |point: &Point| {
            let (x, y) = (point.x / natural.x, point.y / natural.y);
            let (x, y) = if self.is_transposed() { (y, x) } else { (x, y) };
            let from_middle = |share: f64, flag| if has(flag) { 0.5 - share } else { share - 0.5 };
            let x = from_middle(x, FLIPPED_ACROSS) * size.x;
            let y = from_middle(y, FLIPPED_DOWN) * size.y;
            add(Point::new(size.x / 2.0, size.y / 2.0), turned(Point::new(x, y), degrees))
        };
        collision.polygons.iter().map(|polygon| polygon.iter().map(place).collect()).collect()
    }
}
