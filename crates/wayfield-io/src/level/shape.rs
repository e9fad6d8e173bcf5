//! Outlines that do not follow the grid, and the cells that they cover.

use super::{Level, PaintId};
use crate::error::{Error, Result};
use wayfield::limits::{MAX_CELLS, MAX_COORDINATE, MAX_VERTICES};
use wayfield::{Point, Rect};

/// How far, in cells, an outline may reach into a cell without covering it. Editors round.
const SLACK: f64 = 1e-3;

/// One object or collision shape: the union of some polygons, in cells.
#[derive(Clone)]
pub(super) struct Shape {
    pub paint: PaintId,
    pub polygons: Vec<Vec<Point>>,
}

/// What all shapes together will take to draw. A short file can ask for a great deal.
#[derive(Clone, Default)]
pub(super) struct Load {
    vertices: usize,
    cells: f64,
}

impl Level {
    pub(crate) fn add_shape(&mut self, paint: PaintId, polygons: Vec<Vec<Point>>) -> Result<()> {
        let (width, height) = (f64::from(self.bounds.width()), f64::from(self.bounds.height()));
        for polygon in &polygons {
            let limit = f64::from(MAX_COORDINATE);
            if !polygon.iter().all(|point| point.x.abs() <= limit && point.y.abs() <= limit) {
                return Err(Error::new(format!("a shape is past the limit of ±{limit} cells")));
            }
            let (low, high) = corners(polygon.iter().copied());
            let rows: f64 = edges(polygon).map(|(a, b)| (a.y - b.y).abs().min(height)).sum();
            // Each row that an edge crosses is stored and sorted, at the price of many cells.
            self.shape_load.cells += 64.0 * rows;
            self.shape_load.cells += (high.x - low.x).min(width) * (high.y - low.y).min(height);
            self.shape_load.vertices += polygon.len();
        }
        if self.shape_load.vertices > MAX_VERTICES {
            let message = format!("the shapes are past the limit of {MAX_VERTICES} vertices");
            return Err(Error::new(message));
        }
        if self.shape_load.cells > 2.0 * MAX_CELLS as f64 {
            let message = "the shapes together are past the limit: twice the largest map's area";
            return Err(Error::new(message));
        }
        if !polygons.is_empty() {
            self.shapes.push(Shape { paint, polygons });
        }
        self.check_name_count()
    }
}

impl Shape {
    /// The cells within `bounds` that it overlaps at all, as runs along rows, in reading order.
    /// So no route on the grid crosses it, however thin it is.
    pub fn runs(&self, bounds: Rect) -> Vec<Rect> {
        let mut spans = Vec::new();
        for polygon in &self.polygons {
            add_spans(polygon, bounds, &mut spans);
        }
        spans.sort_unstable();
        spans.dedup_by(|next, last| {
            let joins = next.0 == last.0 && next.1 <= last.2 + 1;
            last.2 = if joins { last.2.max(next.2) } else { last.2 };
            joins
        });
        spans.into_iter().map(|(y, first, last)| Rect::spanning((first, y), (last, y))).collect()
    }
}

/// Adds (row, first column, last column) for what the edges cross and for what lies between them.
fn add_spans(polygon: &[Point], bounds: Rect, spans: &mut Vec<(i32, i32, i32)>) {
    let (first, last) = (bounds.origin(), bounds.last());
    let mut add = |y: i32, a: f64, b: f64| {
        let from = ((a.min(b) + SLACK).floor() as i32).max(first.x);
        let to = ((a.max(b) - SLACK).floor() as i32).min(last.x);
        if from <= to {
            spans.push((y, from, to));
        }
    };
    let mut crossings = Vec::new();
    for (a, b) in edges(polygon) {
        let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
        let x_at = |y: f64| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
        for y in (a.y.floor() as i32).max(first.y)..=(b.y.floor() as i32).min(last.y) {
            let row = f64::from(y);
            let (top, bottom) = (a.y.max(row + SLACK), b.y.min(row + 1.0 - SLACK));
            if top < bottom {
                add(y, x_at(top), x_at(bottom));
            } else if top == bottom && a.y == b.y {
                add(y, a.x, b.x);
            }
            if a.y <= row + 0.5 && row + 0.5 < b.y {
                crossings.push((y, x_at(row + 0.5)));
            }
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for &[(y, enters), (_, leaves)] in crossings.as_chunks().0 {
        add(y, enters, leaves);
    }
}

fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The lowest and the highest coordinates.
pub(super) fn corners(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    let far = f64::INFINITY;
    points.into_iter().fold((Point::new(far, far), Point::new(-far, -far)), |(low, high), p| {
        (Point::new(low.x.min(p.x), low.y.min(p.y)), Point::new(high.x.max(p.x), high.y.max(p.y)))
    })
}
