//! Tilesets and templates, within the map's file or in their own.

use super::objects::Object;
use super::outline::Outline;
use super::space::{Space, add, turned};
use super::{class, properties};
use crate::error::{Error, Result, quoted};
use crate::formats::properties::Properties;
use crate::formats::{Files, kind_of};
use crate::input::{Document, Element};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use wayfield::Point;
use wayfield::limits::MAX_VERTICES;

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
/// The fourth flag turns hexagons, and stays in a map whose orientation was changed.
const NUMBER: u32 = (1 << 28) - 1;

#[derive(Default)]
pub(super) struct Tileset {
    name: String,
    tile_size: Point,
    /// How far its tiles are drawn from their places, in pixels.
    pub offset: Point,
    /// The point of a tile object's picture that its position names, as shares of its size.
    pub anchor: Option<Point>,
    /// Whether a tile in a layer is scaled to the cell.
    pub fills_cell: bool,
    /// The grid along which collision shapes are drawn, if it is isometric.
    slanted: Option<Space>,
    tiles: FxHashMap<u32, Tile>,
}

#[derive(Default)]
pub(super) struct Tile {
    pub class: Option<String>,
    pub properties: Properties,
    size: Option<Point>,
    /// Each with its class.
    collisions: Vec<(Option<String>, Vec<Vec<Point>>)>,
}

/// A tile as a cell or an object uses it.
#[derive(Clone)]
pub(super) struct TileUse {
    pub set: Rc<Tileset>,
    id: u32,
    flips: u32,
}

/// The tilesets of a map or a template, by their first numbers.
type Numbering = BTreeMap<u32, Rc<Tileset>>;

/// The map's tilesets, and the files that were read for it. Each is read once.
pub(super) struct Library<'r, 'f> {
    files: &'r mut Files<'f>,
    numbering: Numbering,
    tilesets: FxHashMap<PathBuf, Rc<Tileset>>,
    templates: FxHashMap<PathBuf, Rc<Object>>,
    /// In the collision shapes of all tilesets.
    vertices: usize,
}

impl<'r, 'f> Library<'r, 'f> {
    pub fn new(map: &Element, files: &'r mut Files<'f>) -> Result<Self> {
        let (tilesets, templates, vertices) = Default::default();
        let mut library =
            Self { files, numbering: Numbering::new(), tilesets, templates, vertices };
        library.numbering = library.numbering_of(map)?;
        Ok(library)
    }

    pub fn tile(&self, gid: u32) -> Result<Option<TileUse>> {
        find(&self.numbering, gid)
    }

    /// An object of the map, with what its template gives it.
    pub fn object(&mut self, element: &Element) -> Result<Object> {
        let own = Object::read(element, |gid| self.tile(gid))?;
        let Some(name) = element.text("template") else { return Ok(own) };
        let path = Files::resolve(element, name);
        if !self.templates.contains_key(&path) {
            let template = self.read_template(element, name)?;
            self.templates.insert(path.clone(), Rc::new(template));
        }
        Ok(own.or(&self.templates[&path]))
    }

    fn read_template(&mut self, user: &Element, name: &str) -> Result<Object> {
        let Some(source) = self.files.open(user, "template", name)? else {
            return Ok(Object::default());
        };
        let root = Document::parse(&source)?;
        let object =
            root.child("object").ok_or_else(|| root.error("this is not a Tiled template"))?;
        if let Some(inner) = object.text("template") {
            let message = format!("a template cannot use another, and this uses {}", quoted(inner));
            return Err(object.error(message));
        }
        let numbering = self.numbering_of(&root)?;
        Object::read(object, |gid| find(&numbering, gid))
    }

    fn numbering_of(&mut self, owner: &Element) -> Result<Numbering> {
        let mut numbering = Numbering::new();
        for entry in owner.all("tileset").chain(owner.all("tilesets")) {
            let tileset = match entry.text("source") {
                Some(name) => self.external_tileset(entry, name)?,
                None => Rc::new(Tileset::read(entry, &mut self.vertices)?),
            };
            numbering.insert(entry.whole("firstgid")?, tileset);
        }
        Ok(numbering)
    }

    fn external_tileset(&mut self, entry: &Element, name: &str) -> Result<Rc<Tileset>> {
        let path = Files::resolve(entry, name);
        if let Some(known) = self.tilesets.get(&path) {
            return Ok(known.clone());
        }
        let mut tileset = Tileset::default();
        if let Some(source) = self.files.open(entry, "tileset", name)? {
            let root = Document::parse(&source)?;
            if !matches!(kind_of(&root), "tileset" | "") {
                return Err(root.error("this is not a Tiled tileset"));
            }
            if let Some(inner) = root.text("source") {
                let message =
                    format!("a tileset cannot use another, and this uses {}", quoted(inner));
                return Err(root.error(message));
            }
            tileset = Tileset::read(&root, &mut self.vertices)?;
        }
        Ok(self.tilesets.entry(path).or_insert(Rc::new(tileset)).clone())
    }
}

fn find(numbering: &Numbering, gid: u32) -> Result<Option<TileUse>> {
    let number = gid & NUMBER;
    match numbering.range(..=number).next_back() {
        _ if number == 0 => Ok(None),
        Some((first, set)) => {
            Ok(Some(TileUse { set: set.clone(), id: number - first, flips: gid & !NUMBER }))
        }
        // Scripts write maps with no tileset at all, and the layers' names are enough for those.
        None if numbering.is_empty() => {
            Ok(Some(TileUse { set: Rc::default(), id: number, flips: 0 }))
        }
        None => Err(Error::new(format!("the tile {number} is in no tileset"))),
    }
}

fn pair(element: Option<&Element>, x: &str, y: &str) -> Result<Option<Point>> {
    let Some(element) = element else { return Ok(None) };
    Ok(element.number(x)?.zip(element.number(y)?).map(Point::from))
}

impl Tileset {
    fn read(element: &Element, vertices: &mut usize) -> Result<Self> {
        let grid =
            element.child("grid").filter(|grid| grid.text("orientation") == Some("isometric"));
        let share = |name: &str, low, high| match (name.contains(low), name.contains(high)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => 0.5,
        };
        let alignment = element.text("objectalignment").filter(|&name| name != "unspecified");
        let mut tileset = Self {
            name: element.text("name").unwrap_or("tileset").into(),
            tile_size: pair(Some(element), "tilewidth", "tileheight")?.unwrap_or_default(),
            offset: pair(element.child("tileoffset"), "x", "y")?.unwrap_or_default(),
            anchor: alignment
                .map(|a| Point::new(share(a, "left", "right"), share(a, "top", "bottom"))),
            fills_cell: element.text("tilerendersize") == Some("grid"),
            slanted: pair(grid, "width", "height")?.map(|tile| Space { tile, is_isometric: true }),
            tiles: FxHashMap::default(),
        };
        for tile in element.all("tile").chain(element.all("tiles")) {
            if tile.text("id").is_none() && tile.tag == "tiles" {
                return Err(
                    tile.error("the tiles have no ids; save the file with Tiled 1.2 or later")
                );
            }
            let read = tileset.read_tile(tile, vertices)?;
            tileset.tiles.insert(tile.whole("id")?, read);
        }
        Ok(tileset)
    }

    fn read_tile(&self, tile: &Element, vertices: &mut usize) -> Result<Tile> {
        let size = pair(Some(tile), "width", "height")?
            .or(pair(Some(tile), "imagewidth", "imageheight")?)
            .or(pair(tile.child("image"), "width", "height")?);
        let shapes = tile.all("objectgroup").flat_map(|g| g.all("object").chain(g.all("objects")));
        let mut collisions = Vec::new();
        for shape in shapes {
            let object = Object::read(shape, |_| Ok(None))?;
            let outline = object.outline.as_deref().unwrap_or(&Outline::Rectangle);
            let mut polygons = outline.polygons(object.size());
            for point in polygons.iter_mut().flatten() {
                let local = turned(self.flattened(*point), object.rotation.unwrap_or(0.0));
                *point = add(add(self.flattened(object.position), local), self.origin(size));
            }
            *vertices += polygons.iter().map(Vec::len).sum::<usize>();
            if *vertices > MAX_VERTICES {
                let message = format!("the shapes are past the limit of {MAX_VERTICES} vertices");
                return Err(shape.error(message));
            }
            if !polygons.is_empty() {
                collisions.push((object.class.map(|class| class.to_string()), polygons));
            }
        }
        Ok(Tile {
            class: class(tile).map(Into::into),
            properties: properties(tile)?,
            size,
            collisions,
        })
    }

    /// A distance in a collision shape, as one on the tile's picture.
    fn flattened(&self, pixels: Point) -> Point {
        self.slanted.map_or(pixels, |grid| grid.cells_to_screen(grid.object_to_cells(pixels)))
    }

    /// Where on its picture a tile's collision shapes are measured from: the top left corner, or
    /// the top of the isometric cell that it stands on.
    fn origin(&self, size: Option<Point>) -> Point {
        let height = size.unwrap_or(self.tile_size).y;
        self.slanted.map_or(Point::default(), |grid| {
            Point::new(grid.tile.x / 2.0 - self.offset.x, height - grid.tile.y - self.offset.y)
        })
    }
}

impl TileUse {
    pub fn tile(&self) -> Option<&Tile> {
        self.set.tiles.get(&self.id)
    }

    pub fn properties(&self) -> Properties {
        self.tile().map(|tile| tile.properties).unwrap_or_default()
    }

    pub fn class(&self) -> Option<&str> {
        self.tile()?.class.as_deref()
    }

    /// `TILESET:ID`, with the id that Tiled shows.
    pub fn key(&self) -> String {
        format!("{}:{}", self.set.name, self.id)
    }

    fn natural_size(&self) -> Point {
        self.tile().and_then(|tile| tile.size).unwrap_or(self.set.tile_size)
    }

    /// Its picture's size in pixels, as it is flipped.
    pub fn size(&self) -> Point {
        let size = self.natural_size();
        if self.flips & FLIPPED_DIAGONALLY == 0 { size } else { Point::new(size.y, size.x) }
    }

    /// Each collision shape's class and polygons, flipped as the tile is. Points are shares of the
    /// picture's size, from its top left corner.
    pub fn collisions(&self) -> impl Iterator<Item = (Option<&str>, Vec<Vec<Point>>)> {
        let size = self.natural_size();
        let flipped = move |point: &Point| {
            let (x, y) = (point.x / size.x, point.y / size.y);
            let (x, y) = if self.flips & FLIPPED_DIAGONALLY == 0 { (x, y) } else { (y, x) };
            let mirror =
                |share: f64, flag| if self.flips & flag == 0 { share } else { 1.0 - share };
            Point::new(mirror(x, FLIPPED_ACROSS), mirror(y, FLIPPED_DOWN))
        };
        self.tile().into_iter().flat_map(|tile| &tile.collisions).map(move |(class, polygons)| {
            (class.as_deref(), polygons.iter().map(|p| p.iter().map(flipped).collect()).collect())
        })
    }
}
