//! From Tiled's pixels to cells.

use crate::error::{Result, quoted};
use crate::input::Element;
use crate::level::Stagger;
use wayfield::spaces::HexLayout;
use wayfield::{Cell, Point};

/// A map's grid. Its conversions are of distances, so they leave (0, 0) where it is.
#[derive(Clone, Copy)]
pub(super) struct Space {
    /// A cell's size on screen, in pixels.
    pub tile: Point,
    pub is_isometric: bool,
    pub stagger: Option<Stagger>,
}

impl Space {
    pub fn of(map: &Element) -> Result<Self> {
        let orientation = map.text("orientation").unwrap_or("orthogonal");
        if !matches!(orientation, "orthogonal" | "isometric" | "hexagonal" | "staggered") {
            return Err(map.error(format!(
                "the map's orientation is {}, and only orthogonal, isometric, staggered and \
                 hexagonal maps are read",
                quoted(orientation)
            )));
        }
        let tile = Point::new(map.positive("tilewidth")?, map.positive("tileheight")?);
        let layout = match (map.text("staggeraxis"), map.text("staggerindex")) {
            (Some("x"), Some("even")) => HexLayout::EvenColumns,
            (Some("x"), _) => HexLayout::OddColumns,
            (_, Some("even")) => HexLayout::EvenRows,
            _ => HexLayout::OddRows,
        };
        let stagger = match orientation {
            "hexagonal" => {
                Some(Stagger::new(layout, tile, Some(map.number_or_zero("hexsidelength")?)))
            }
            "staggered" => Some(Stagger::new(layout, tile, None)),
            _ => None,
        };
        Ok(Self { tile, is_isometric: orientation == "isometric", stagger })
    }

    /// The pixels to one unit of the map: a cell, or on a staggered map a tile's width both ways.
    fn unit(self) -> Point {
        if self.stagger.is_some() { Point::new(self.tile.x, self.tile.x) } else { self.tile }
    }

    /// The point that a cell's collision shapes are measured from: its top left corner, or the top
    /// of an isometric one.
    pub fn corner(self, cell: Cell) -> Point {
        let Some(stagger) = self.stagger else { return Point::new(cell.x.into(), cell.y.into()) };
        add(stagger.center(cell), Point::new(-stagger.size().x / 2.0, -stagger.size().y / 2.0))
    }

    /// The cell to which a layer's offset moves a tile.
    pub fn moved(self, cell: Cell, offset: Point) -> Cell {
        let shifted = |start: i32, by: f64| (f64::from(start) + by.round()) as i32;
        match self.stagger {
            Some(stagger) => stagger.cell_at(add(stagger.center(cell), offset)),
            None => Cell::new(shifted(cell.x, offset.x), shifted(cell.y, offset.y)),
        }
    }

    /// For objects. In an isometric map they lie along the grid's axes, a tile's height to a cell.
    pub fn object_to_cells(self, pixels: Point) -> Point {
        let width = if self.is_isometric { self.tile.y } else { self.tile.x };
        Point::new(pixels.x / width, pixels.y / self.unit().y)
    }

    /// For offsets and pictures, which lie flat on the screen.
    pub fn screen_to_cells(self, pixels: Point) -> Point {
        let (x, y) = (pixels.x / self.unit().x, pixels.y / self.unit().y);
        if self.is_isometric { Point::new(y + x, y - x) } else { Point::new(x, y) }
    }

    pub fn cells_to_screen(self, cells: Point) -> Point {
        let Point { x, y } = cells;
        let (x, y) = if self.is_isometric { ((x - y) / 2.0, (x + y) / 2.0) } else { (x, y) };
        Point::new(x * self.unit().x, y * self.unit().y)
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
