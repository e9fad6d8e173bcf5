//! Named places.

use super::cover::{TOLERANCE, corners};
use super::stagger::Stagger;
use std::sync::Arc;
use wayfield::{Point, Rect};

/// An object, an entity, or a tile with a worth: a place that can be a goal or a spawn area.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub(crate) name: Arc<str>,
    pub(crate) class: Arc<str>,
    pub(crate) layer: Arc<str>,
    pub(crate) area: Rect,
    pub(crate) worth: Option<f64>,
}

impl Marker {
    /// Its own name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its class in Tiled or its entity type in LDtk, which may be empty.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The name of its layer.
    pub fn layer(&self) -> &str {
        &self.layer
    }

    /// The smallest rectangle of cells that holds it. It may reach off the map.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// Its property `worth`.
    pub fn worth(&self) -> Option<f64> {
        self.worth
    }

    /// Whether this is its name, class or layer, in any case.
    pub fn is_called(&self, word: &str) -> bool {
        let lower = |text: &str| text.to_lowercase();
        [&self.name, &self.class, &self.layer].iter().any(|own| lower(own) == lower(word))
    }

    /// Whether it has a worth, or is called `goal` or `goals`.
    pub fn is_goal(&self) -> bool {
        self.worth.is_some() || self.is_called("goal") || self.is_called("goals")
    }

    /// Whether it is called `spawn` or `spawns`.
    pub fn is_spawn(&self) -> bool {
        self.is_called("spawn") || self.is_called("spawns")
    }

    /// The cells that points span. An edge on or just past a border does not claim the next cell.
    pub(crate) fn span(points: impl IntoIterator<Item = Point>, stagger: Option<Stagger>) -> Rect {
        let (low, high) = corners(points);
        // Staggered cells reach into each other's rectangles, so there the centres count.
        let margin = stagger.map_or(Point::new(TOLERANCE, TOLERANCE), |stagger| {
            Point::new(stagger.size().x / 2.0, stagger.size().y / 2.0)
        });
        let inner = |low: f64, high: f64, margin: f64| {
            let margin = margin.min((high - low) / 2.0);
            (low + margin, high - margin)
        };
        let (x, y) = (inner(low.x, high.x, margin.x), inner(low.y, high.y, margin.y));
        let cell = |point: Point| stagger.map_or(point.cell(), |stagger| stagger.cell_at(point));
        Rect::spanning(cell(Point::new(x.0, y.0)), cell(Point::new(x.1, y.1)))
    }
}
