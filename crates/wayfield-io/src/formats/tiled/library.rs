//! A map's tilesets and templates, within its file or in their own. Each is read once.

use super::object::Object;
use super::tileset::{NUMBER, TileUse, Tileset};
use crate::error::{Error, Result, quoted};
use crate::formats::files::Files;
use crate::input::{Element, Source, parse_tree};
use crate::level::Faults;
use crate::limits::MAX_NAME_BYTES;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

/// The tilesets of a map or a template, by their first numbers.
type Numbering = BTreeMap<u32, Rc<Tileset>>;

pub(super) struct Library<'r, 'f> {
    files: &'r mut Files<'f>,
    is_hexagonal: bool,
    numbering: Numbering,
    tilesets: FxHashMap<PathBuf, Rc<Tileset>>,
    templates: FxHashMap<PathBuf, Rc<Object>>,
    /// In the collision shapes of all tilesets.
    vertices: usize,
}

impl<'r, 'f> Library<'r, 'f> {
    pub fn new(map: &Element, files: &'r mut Files<'f>, faults: &mut Faults) -> Result<Self> {
        let (numbering, tilesets, templates, vertices) = Default::default();
        let is_hexagonal = map.text("orientation") == Some("hexagonal");
        let mut library = Self { files, is_hexagonal, numbering, tilesets, templates, vertices };
        library.numbering = library.numbering_of(map, faults)?;
        Ok(library)
    }

    pub fn tile(&self, gid: u32) -> Result<Option<TileUse>> {
        self.find(&self.numbering, gid)
    }

    /// An object of the map, with what its template gives it.
    pub fn object(&mut self, element: &Element, faults: &mut Faults) -> Result<Object> {
        let own = Object::read(element, |gid| self.tile(gid), faults)?;
        let Some(name) = element.text("template") else { return Ok(own) };
        let path = Files::resolve(element.source(), name);
        if !self.templates.contains_key(&path) {
            let template = self.read_template(element, name, faults)?;
            self.templates.insert(path.clone(), Rc::new(template));
        }
        Ok(own.or(&self.templates[&path]))
    }

    fn find(&self, numbering: &Numbering, gid: u32) -> Result<Option<TileUse>> {
        let number = gid & NUMBER;
        let (set, id) = match numbering.range(..=number).next_back() {
            _ if number == 0 => return Ok(None),
            Some((first, set)) => (set.clone(), number - first),
            // Scripts write maps with no tileset at all, and the layers' names are enough.
            None if numbering.is_empty() => (Rc::new(Tileset::empty("tileset")), number),
            None => return Err(Error::new(format!("the tile {number} is in no tileset"))),
        };
        Ok(Some(TileUse { set, id, flags: gid & !NUMBER, is_hexagon: self.is_hexagonal }))
    }

    fn open(&mut self, user: &Element, kind: &str, name: &str) -> Result<Option<Source>> {
        self.files.open(user.source(), kind, name).map_err(|error| user.blame(error))
    }

    fn read_template(&mut self, user: &Element, name: &str, faults: &mut Faults) -> Result<Object> {
        let Some(source) = self.open(user, "template", name)? else { return Ok(Object::default()) };
        let root = parse_tree(&source)?;
        let object =
            root.child("object").ok_or_else(|| root.error("this is not a Tiled template"))?;
        if let Some(inner) = object.text("template") {
            let message = format!("a template cannot use another, and this uses {}", quoted(inner));
            return Err(object.error(message));
        }
        let numbering = self.numbering_of(&root, faults)?;
        Object::read(object, |gid| self.find(&numbering, gid), faults)
    }

    fn numbering_of(&mut self, owner: &Element, faults: &mut Faults) -> Result<Numbering> {
        let mut numbering = Numbering::new();
        for entry in owner.all("tileset").chain(owner.all("tilesets")) {
            let tileset = match entry.text("source") {
                Some(name) => self.external_tileset(entry, name, faults)?,
                None => Rc::new(Tileset::read(entry, &mut self.vertices, faults)?),
            };
            numbering.insert(entry.whole("firstgid")?, tileset);
        }
        Ok(numbering)
    }

    fn external_tileset(
        &mut self,
        entry: &Element,
        name: &str,
        faults: &mut Faults,
    ) -> Result<Rc<Tileset>> {
        let path = Files::resolve(entry.source(), name);
        if let Some(known) = self.tilesets.get(&path) {
            return Ok(known.clone());
        }
        // Tiled names a tileset after its file, so a missing one's tiles keep their keys.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut tileset = Tileset::empty(&stem[..stem.floor_char_boundary(MAX_NAME_BYTES)]);
        if let Some(source) = self.open(entry, "tileset", name)? {
            let root = parse_tree(&source)?;
            if !matches!(root.kind(), "tileset" | "") {
                return Err(root.error("this is not a Tiled tileset"));
            }
            if let Some(inner) = root.text("source") {
                let message =
                    format!("a tileset cannot use another, and this uses {}", quoted(inner));
                return Err(root.error(message));
            }
            tileset = Tileset::read(&root, &mut self.vertices, faults)?;
        }
        Ok(self.tilesets.entry(path).or_insert(Rc::new(tileset)).clone())
    }
}
