use wayfield::{Cell, Point, Rect};

/// Where in a [`Picture`](super::Picture) a rectangle of cells is shown, and how large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    area: Rect,
    scale: f64,
    corner: (u32, u32),
}

impl View {
    /// Shows `area` with its longer side at most `pixels` long, at the picture's top left.
    /// A cell is a whole number of pixels, and 48 at most, or else several cells share one.
    pub fn fit(area: Rect, pixels: u32) -> Self {
        let scale = f64::from(pixels.max(1)) / f64::from(area.width().max(area.height()).max(1));
        let scale = if scale >= 1.0 { scale.floor().min(48.0) } else { scale };
        Self { area, scale, corner: (0, 0) }
    }

    /// Moves its top left corner to this pixel.
    #[must_use]
    pub fn at(self, x: u32, y: u32) -> Self {
        Self { corner: (x, y), ..self }
    }

    /// The cells that it shows.
    pub fn area(self) -> Rect {
        self.area
    }

    /// Pixels to a cell.
    pub fn scale(self) -> f64 {
        self.scale
    }

    /// The pixels that it covers.
    pub fn pixels(self) -> Rect {
        let side = |cells: u32| ((f64::from(cells) * self.scale).round() as u32).max(1);
        let corner = (self.corner.0 as i32, self.corner.1 as i32);
        Rect::new(corner, side(self.area.width()), side(self.area.height()))
    }

    /// Where a point on the map is in the picture.
    pub fn to_pixels(self, point: impl Into<Point>) -> Point {
        let (point, origin) = (point.into(), self.area.origin());
        Point::new(
            f64::from(self.corner.0) + (point.x - f64::from(origin.x)) * self.scale,
            f64::from(self.corner.1) + (point.y - f64::from(origin.y)) * self.scale,
        )
    }

    /// The cell that a pixel of the view shows.
    pub(super) fn cell_at(self, pixel: Cell) -> Cell {
        let along = |pixel: i32, corner: u32, side: u32| {
            let cells = (f64::from(pixel) - f64::from(corner) + 0.5) / self.scale;
            (cells as u32).min(side.saturating_sub(1)) as i32
        };
        let x = along(pixel.x, self.corner.0, self.area.width());
        self.area.origin().offset(x, along(pixel.y, self.corner.1, self.area.height()))
    }
}
