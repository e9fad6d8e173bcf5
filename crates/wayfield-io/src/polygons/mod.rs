//! Polygons in, and pictures of the routes among them out.
//!
//! ```no_run
//! use wayfield::visibility::{Trip, VisibilityGraph};
//! use wayfield_io::polygons::{Chart, GeoJson};
//!
//! let obstacles = GeoJson::open("islands.geojson")?.into_obstacles();
//! let route = VisibilityGraph::new(&obstacles)?.route(Trip::new((-40.0, 30.0), (80.0, 0.0)))?;
//! let chart = Chart::new(&obstacles)?.y_up(true).route(route.points());
//! wayfield_io::write_whole("route.svg", |out| chart.write_svg(out))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chart;
mod geojson;

pub use chart::Chart;
pub use geojson::GeoJson;

use crate::error::Result;
use crate::map::Map;
use wayfield::visibility::Obstacles;

/// The obstacles of a level: its walls and structures, traced to `tolerance` as by
/// [`Obstacles::trace`], and the exact outlines of its objects. Terrain costs play no part.
///
/// # Errors
/// If the tolerance is negative or NaN, or there are too many vertices.
pub fn obstacles_of(map: &Map, tolerance: f64) -> Result<Obstacles> {
    let grid = map.grid_without_outlines();
    let area = grid.bounds().unwrap_or_default();
    let mut obstacles = Obstacles::from_grid(grid, map.profile(), area, tolerance)?;
    for outline in map.outlines() {
        obstacles.add(outline.iter().copied())?;
    }
    Ok(obstacles)
}
