//! Maps in which every other row or column is shifted by half a cell.
//!
//! The sums here are those for shifted rows. For shifted columns, x and y change places first.

use wayfield::limits::MAX_COORDINATE;
use wayfield::spaces::HexLayout;
use wayfield::{Cell, Point, Rect};

/// How the hexagons of a hexagonal Tiled map lie, or the diamonds of a staggered one.
///
/// Its points are the editor's pixels, divided by the map's tile width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stagger {
    layout: HexLayout,
    is_hexagonal: bool,
    /// A cell's length along its row.
    length: f64,
    /// The height of a cell's pointed top, which reaches in between the cells of the row above.
    tip: f64,
    /// From one row to the next.
    pitch: f64,
}

impl Stagger {
    /// From a tile's size in pixels, and for hexagons the length of the side between two in a row.
    pub(crate) fn new(layout: HexLayout, tile: Point, hex_side: Option<f64>) -> Self {
        // Tiled draws on whole pixels, so it rounds down what it halves.
        let even = |pixels: f64| if pixels < 2.0 { pixels } else { pixels - pixels % 2.0 };
        let (length, height) = if has_rows(layout) { (tile.x, tile.y) } else { (tile.y, tile.x) };
        let side = hex_side.unwrap_or(0.0).clamp(0.0, height);
        let tip = even(height - side) / 2.0;
        Self {
            layout,
            is_hexagonal: hex_side.is_some(),
            length: even(length) / tile.x,
            tip: tip / tile.x,
            pitch: (tip + side) / tile.x,
        }
    }

    /// Which rows or columns are shifted.
    pub fn layout(self) -> HexLayout {
        self.layout
    }

    /// Whether the cells are hexagons, with six neighbours. Diamonds have a square's eight.
    pub fn is_hexagonal(self) -> bool {
        self.is_hexagonal
    }

    /// How far apart two cells are, where cells that share an edge are 1 apart: in steps for
    /// hexagons, and in a straight line for diamonds.
    pub fn distance(self, a: impl Into<Cell>, b: impl Into<Cell>) -> f64 {
        if self.is_hexagonal {
            return self.layout.distance(a, b) as f64;
        }
        let (a, b) = (self.transposed(a.into()), self.transposed(b.into()));
        let along = f64::from(a.x) + self.shift(a.y) - f64::from(b.x) - self.shift(b.y);
        let rows = f64::from(a.y) - f64::from(b.y);
        (2.0 * along * along + rows * rows / 2.0).sqrt()
    }

    /// The middle of a cell.
    pub fn center(self, cell: impl Into<Cell>) -> Point {
        let Cell { x, y } = self.transposed(cell.into());
        let along = (f64::from(x) + self.shift(y) + 0.5) * self.length;
        self.point(along, f64::from(y) * self.pitch + (self.pitch + self.tip) / 2.0)
    }

    /// A cell's outline. For a diamond, two of the six corners are there twice.
    pub fn corners(self, cell: impl Into<Cell>) -> [Point; 6] {
        let (center, x) = (self.center(cell), self.length / 2.0);
        let (top, side) = ((self.pitch + self.tip) / 2.0, (self.pitch - self.tip) / 2.0);
        [(0.0, -top), (x, -side), (x, side), (0.0, top), (-x, side), (-x, -side)].map(|(x, y)| {
            let offset = self.point(x, y);
            Point::new(center.x + offset.x, center.y + offset.y)
        })
    }

    /// The smallest rectangle of whole units that holds the outlines of these cells, for a
    /// [`View`](crate::View).
    pub fn extent(self, cells: Rect) -> Rect {
        let (first, last) = (self.transposed(cells.origin()), self.transposed(cells.last()));
        let low = self.point(f64::from(first.x) * self.length, f64::from(first.y) * self.pitch);
        let bottom = (f64::from(last.y) + 1.0) * self.pitch + self.tip;
        let high = self.point((f64::from(last.x) + 1.5) * self.length, bottom);
        Rect::spanning(low.cell(), Point::new(high.x.ceil() - 1.0, high.y.ceil() - 1.0).cell())
    }

    /// The cell that covers a point.
    pub(crate) fn cell_at(self, point: Point) -> Cell {
        let Point { x, y } = self.point(point.x, point.y);
        let limit = f64::from(MAX_COORDINATE);
        let mut row = (y / self.pitch).floor().clamp(-limit, limit) as i32;
        let along = |row| x / self.length - self.shift(row);
        let off_middle = (2.0 * along(row).rem_euclid(1.0) - 1.0).abs();
        if y - f64::from(row) * self.pitch < self.tip * off_middle {
            row -= 1;
        }
        self.transposed(Cell::new(along(row).floor().clamp(-limit, limit) as i32, row))
    }

    /// The width and height of a cell.
    pub(crate) fn size(self) -> Point {
        self.point(self.length, self.pitch + self.tip)
    }

    /// A point in cells along the shifted lines, and in lines across them, with the centres of
    /// line n at n + 0.5.
    pub(super) fn to_lines(self, point: Point) -> Point {
        let Point { x, y } = self.point(point.x, point.y);
        Point::new(x / self.length, (y - self.tip / 2.0) / self.pitch)
    }

    /// How far a row is shifted, in cells.
    pub(super) fn shift(self, row: i32) -> f64 {
        let odd_ones = matches!(self.layout, HexLayout::OddRows | HexLayout::OddColumns);
        if (row & 1 == 1) == odd_ones { 0.5 } else { 0.0 }
    }

    pub(super) fn transposed(self, cell: Cell) -> Cell {
        if has_rows(self.layout) { cell } else { Cell::new(cell.y, cell.x) }
    }

    fn point(self, along: f64, across: f64) -> Point {
        if has_rows(self.layout) { Point::new(along, across) } else { Point::new(across, along) }
    }
}

fn has_rows(layout: HexLayout) -> bool {
    matches!(layout, HexLayout::OddRows | HexLayout::EvenRows)
}
