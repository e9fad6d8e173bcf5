//! From Tiled's pixels to cells.

use crate::error::{Result, quoted};
use crate::input::Element;
use wayfield::Point;

/// A map's grid. Its conversions are of distances, so they leave (0, 0) where it is.
#[derive(Clone, Copy)]
pub(super) struct Space {
    /// A cell's size on screen, in pixels.
    pub tile: Point,
    pub is_isometric: bool,
}

impl Space {
    pub fn of(map: &Element) -> Result<Self> {
        let is_isometric = match map.text("orientation") {
            None | Some("orthogonal") => false,
            Some("isometric") => true,
            Some(other) => {
                return Err(map.error(format!(
                    "the map's orientation is {}, and only orthogonal and isometric maps have the \
                     neighbours of a square grid",
                    quoted(other)
                )));
            }
        };
        let tile = Point::new(map.positive("tilewidth")?, map.positive("tileheight")?);
        Ok(Self { tile, is_isometric })
    }

    /// For objects. In an isometric map they lie along the grid's axes, a tile's height to a cell.
    pub fn object_to_cells(self, pixels: Point) -> Point {
        let width = if self.is_isometric { self.tile.y } else { self.tile.x };
        Point::new(pixels.x / width, pixels.y / self.tile.y)
    }

    /// For offsets and pictures, which lie flat on the screen.
    pub fn screen_to_cells(self, pixels: Point) -> Point {
        let (x, y) = (pixels.x / self.tile.x, pixels.y / self.tile.y);
        if self.is_isometric { Point::new(y + x, y - x) } else { Point::new(x, y) }
    }

    pub fn cells_to_screen(self, cells: Point) -> Point {
        let Point { x, y } = cells;
        let (x, y) = if self.is_isometric { ((x - y) / 2.0, (x + y) / 2.0) } else { (x, y) };
        Point::new(x * self.tile.x, y * self.tile.y)
    }
}

pub(super) fn add(a: Point, b: Point) -> Point {
    Point::new(a.x + b.x, a.y + b.y)
}

/// Turns clockwise on screen.
pub(super) fn turned(point: Point, degrees: f64) -> Point {
    let (sin, cos) = sin_cos(degrees);
    Point::new(point.x * cos - point.y * sin, point.x * sin + point.y * cos)
}

/// Rounded, so that a quarter turn is exact and the last bit of a platform's sine does not show.
pub(super) fn sin_cos(degrees: f64) -> (f64, f64) {
    let rounded = |value: f64| (value * 1e9).round() / 1e9;
    let (sin, cos) = degrees.to_radians().sin_cos();
    (rounded(sin), rounded(cos))
}
