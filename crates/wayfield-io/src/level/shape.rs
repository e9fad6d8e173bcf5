//! Outlines that do not follow the grid.

use super::cover::{self, corners, edges};
use super::paint::PaintId;
use super::stagger::Stagger;
use super::staggered_cover;
use crate::error::{Error, Result};
use wayfield::limits::{MAX_CELLS, MAX_COORDINATE, MAX_VERTICES};
use wayfield::{Point, Rect};

/// One object or collision shape: the union of some polygons, in cells.
#[derive(Clone)]
pub(crate) struct Shape {
    pub paint: PaintId,
    pub polygons: Vec<Vec<Point>>,
    /// For a collision shape of a tile object: the index of that object's marker.
    pub object: Option<usize>,
}

impl Shape {
    pub fn new(paint: PaintId, polygons: Vec<Vec<Point>>) -> Self {
        Self { paint, polygons, object: None }
    }

    /// The cells within `bounds` that it covers, as runs along rows, in reading order. No route
    /// crosses it, however thin it is.
    pub fn runs(&self, bounds: Rect, stagger: Option<Stagger>) -> Vec<Rect> {
        let spans = self.polygons.iter().flat_map(|polygon| match stagger {
            Some(stagger) => staggered_cover::spans(polygon, bounds, stagger),
            None => cover::spans(polygon, bounds),
        });
        let spans = cover::merged(spans.collect()).into_iter();
        let runs = spans.map(|span| Rect::spanning((span.first, span.row), (span.last, span.row)));
        runs.filter_map(|run| run.intersection(bounds)).collect()
    }
}

/// What all shapes together will take to draw. A short file can ask for a great deal.
#[derive(Clone, Default)]
pub(super) struct Load {
    vertices: usize,
    cells: f64,
}

impl Load {
    /// What is stored and sorted one by one costs as much as this many cells of a run.
    const SORTED: f64 = 64.0;

    pub fn add(&mut self, shape: &Shape, bounds: Rect, stagger: Option<Stagger>) -> Result<()> {
        for polygon in &shape.polygons {
            let limit = f64::from(MAX_COORDINATE);
            if !polygon.iter().all(|point| point.x.abs() <= limit && point.y.abs() <= limit) {
                return Err(Error::new(format!("a shape is past the limit of ±{limit} cells")));
            }
            self.cells += Self::of(polygon, bounds, stagger);
            self.vertices += polygon.len();
        }
        if self.vertices > MAX_VERTICES {
            let message = format!("the shapes are past the limit of {MAX_VERTICES} vertices");
            return Err(Error::new(message));
        }
        if self.cells > 2.0 * MAX_CELLS as f64 {
            let message = "the shapes together are past the limit: twice the largest map's area";
            return Err(Error::new(message));
        }
        Ok(())
    }

    fn of(polygon: &[Point], bounds: Rect, stagger: Option<Stagger>) -> f64 {
        let (width, height) = (f64::from(bounds.width()), f64::from(bounds.height()));
        let (low, high) = corners(polygon.iter().copied());
        let size = stagger.map_or(Point::new(1.0, 1.0), Stagger::size);
        let (columns, rows) = ((high.x - low.x) / size.x, (high.y - low.y) / size.y);
        let area = columns.min(width) * rows.min(height);
        let along = |(a, b): (Point, Point)| match stagger {
            Some(stagger) => Self::SORTED * staggered_cover::sample_count(a, b, stagger),
            None => Self::SORTED * (a.y - b.y).abs().min(height) + (a.x - b.x).abs().min(width),
        };
        edges(polygon).map(along).sum::<f64>() + area * stagger.map_or(1.0, |_| Self::SORTED)
    }
}
