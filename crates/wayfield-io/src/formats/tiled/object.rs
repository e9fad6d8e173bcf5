//! An object as it is written, and its form.

use super::outline::Outline;
use super::properties::{class, properties};
use super::space::{Space, add};
use super::tileset::{Collision, TileUse};
use crate::error::Result;
use crate::input::Element;
use crate::level::{Faults, Properties};
use std::rc::Rc;
use std::sync::Arc;
use wayfield::Point;

/// What it leaves out comes from its template.
#[derive(Default)]
pub(super) struct Object {
    pub name: Option<Arc<str>>,
    pub class: Option<Arc<str>>,
    pub position: Point,
    width: Option<f64>,
    height: Option<f64>,
    pub rotation: Option<f64>,
    outline: Option<Rc<Outline>>,
    pub tile: Option<TileUse>,
    pub properties: Properties,
}

impl Object {
    pub fn read(
        element: &Element,
        tile: impl Fn(u32) -> Result<Option<TileUse>>,
        faults: &mut Faults,
    ) -> Result<Self> {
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
            properties: properties(element, faults),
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
            properties: self.properties.or(&template.properties),
        }
    }

    /// In pixels. A tile object with no size has its picture's.
    fn size(&self) -> Point {
        let natural = self.tile.as_ref().map(TileUse::size).unwrap_or_default();
        let side = |own: Option<f64>, natural| own.filter(|&own| own != 0.0).unwrap_or(natural);
        Point::new(side(self.width, natural.x), side(self.height, natural.y))
    }

    /// In pixels on screen from its position, before it is turned. A tile object has the form of
    /// its tile's collision shapes, each of which comes with its polygons, or else of its picture.
    pub fn parts(&self, space: Space) -> Vec<(Option<&Collision>, Vec<Vec<Point>>)> {
        let size = self.size();
        let Some(tile) = &self.tile else {
            let mut polygons =
                self.outline.as_deref().unwrap_or(&Outline::Rectangle).polygons(size);
            for point in polygons.iter_mut().flatten().filter(|_| space.is_isometric) {
                *point = space.cells_to_screen(space.object_to_cells(*point));
            }
            return vec![(None, polygons)];
        };
        let collisions = tile.tile().collisions.iter();
        let mut parts: Vec<_> =
            collisions.map(|shape| (Some(shape), tile.polygons(shape, size))).collect();
        if parts.is_empty() {
            parts.push((None, Outline::Rectangle.polygons(size)));
        }
        let usual = Point::new(if space.is_isometric { 0.5 } else { 0.0 }, 1.0);
        let anchor = tile.set.anchor.unwrap_or(usual);
        let corner = add(Point::new(-anchor.x * size.x, -anchor.y * size.y), tile.offset(size));
        for point in parts.iter_mut().flat_map(|(_, polygons)| polygons).flatten() {
            *point = add(corner, *point);
        }
        parts
    }
}
