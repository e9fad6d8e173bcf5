//! Object layers. Every object is a marker, and one with an outline is also a shape.

use super::outline::Outline;
use super::space::{Space, add, turned};
use super::tileset::TileUse;
use super::{Layer, Reader, class, properties};
use crate::error::Result;
use crate::formats::properties::Properties;
use crate::input::Element;
use crate::level::{Marker, Name};
use std::rc::Rc;
use std::sync::Arc;
use wayfield::Point;

/// An object as it is written. What it leaves out comes from its template.
#[derive(Default)]
pub(super) struct Object {
    name: Option<Arc<str>>,
    pub class: Option<Arc<str>>,
    pub position: Point,
    width: Option<f64>,
    height: Option<f64>,
    pub rotation: Option<f64>,
    pub outline: Option<Rc<Outline>>,
    tile: Option<TileUse>,
    properties: Properties,
}

impl Object {
    pub fn read(element: &Element, tile: impl Fn(u32) -> Result<Option<TileUse>>) -> Result<Self> {
        let gid = element.text("gid").map(|_| element.whole("gid")).transpose()?;
        Ok(Self {
            name: element.text("name").map(Into::into),
            class: class(element).map(Into::into),
            position: Point::new(element.number_or_zero("x")?, element.number_or_zero("y")?),
            width: element.number("width")?,
            height: element.number("height")?,
            rotation: element.number("rotation")?,
            outline: Outline::of(element)?.map(Rc::new),
            tile: tile(gid.unwrap_or(0)).map_err(|error| element.blame(error))?,
            properties: properties(element)?,
        })
    }

    pub fn or(self, template: &Self) -> Self {
        Self {
            name: self.name.or_else(|| template.name.clone()),
            class: self.class.or_else(|| template.class.clone()),
            position: self.position,
            width: self.width.or(template.width),
            height: self.height.or(template.height),
            rotation: self.rotation.or(template.rotation),
            outline: self.outline.or_else(|| template.outline.clone()),
            tile: self.tile.or_else(|| template.tile.clone()),
            properties: self.properties.or(template.properties),
        }
    }

    /// In pixels. A tile object with no size has its picture's.
    pub fn size(&self) -> Point {
        let natural = self.tile.as_ref().map(TileUse::size).unwrap_or_default();
        let side = |own: Option<f64>, natural| own.filter(|&own| own != 0.0).unwrap_or(natural);
        Point::new(side(self.width, natural.x), side(self.height, natural.y))
    }

    /// In pixels on screen from its position, before it is turned. A tile object has the form of
    /// its tile's collision shapes, or else of its picture.
    fn polygons(&self, space: Space) -> Vec<Vec<Point>> {
        let size = self.size();
        let Some(tile) = &self.tile else {
            let mut polygons =
                self.outline.as_deref().unwrap_or(&Outline::Rectangle).polygons(size);
            for point in polygons.iter_mut().flatten().filter(|_| space.is_isometric) {
                *point = space.cells_to_screen(space.object_to_cells(*point));
            }
            return polygons;
        };
        let mut polygons: Vec<_> = tile.collisions().flat_map(|(_, polygons)| polygons).collect();
        if polygons.is_empty() {
            polygons = Outline::Rectangle.polygons(Point::new(1.0, 1.0));
        }
        let usual = Point::new(if space.is_isometric { 0.5 } else { 0.0 }, 1.0);
        let anchor = tile.set.anchor.unwrap_or(usual);
        for point in polygons.iter_mut().flatten() {
            let pixels = Point::new((point.x - anchor.x) * size.x, (point.y - anchor.y) * size.y);
            *point = add(pixels, tile.set.offset);
        }
        polygons
    }
}

impl Reader<'_, '_> {
    pub(super) fn read_objects(&mut self, layer: &Layer) -> Result<()> {
        let names = layer.names(&mut self.level)?;
        for element in layer.element.all("object").chain(layer.element.all("objects")) {
            let object = self.library.object(element)?;
            self.add_object(&object, layer, &names).map_err(|error| element.blame(error))?;
        }
        Ok(())
    }

    fn add_object(&mut self, object: &Object, layer: &Layer, layer_names: &[Name]) -> Result<()> {
        let position = add(layer.offset, self.space.object_to_cells(object.position));
        let mut polygons = object.polygons(self.space);
        for point in polygons.iter_mut().flatten() {
            let on_screen = turned(*point, object.rotation.unwrap_or(0.0));
            *point = add(position, self.space.screen_to_cells(on_screen));
        }
        let tile = object.tile.as_ref();
        let properties = object.properties.or(tile.map(TileUse::properties).unwrap_or_default());
        let class = object.class.clone().or_else(|| tile?.class().map(Into::into));

        let corners = polygons.iter().flatten().copied();
        self.level.add_marker(Marker {
            name: object.name.clone().unwrap_or_default(),
            class: class.clone().unwrap_or_default(),
            layer: layer.name.clone(),
            area: Marker::span(corners.chain(polygons.is_empty().then_some(position))),
            worth: properties.worth,
        })?;

        // The object's own properties come after a legend's word on its name or class, and before
        // one on its layer.
        let mut names: Vec<_> = object.name.iter().map(|name| self.level.alias(name)).collect();
        match (class, properties.meaning()) {
            (None, None) => {}
            (class, own) => names.push(self.level.name(class.as_deref().unwrap_or("object"), own)),
        }
        names.extend_from_slice(layer_names);
        let paint = self.level.paint(names);
        self.level.add_shape(paint, polygons)
    }
}
