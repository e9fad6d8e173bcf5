//! A GeoJSON file or a level, as obstacles and as their graph.

use crate::field_args::SolverArgs;
use crate::level_args::LevelArgs;
use crate::places::{Places, typed_point};
use crate::report::{progress, tell};
use crate::{Result, values};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use wayfield::visibility::{Obstacles, VisibilityGraph};
use wayfield::{Error, Point};
use wayfield_io::Map;
use wayfield_io::polygons::{GeoJson, obstacles_of};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Any-angle obstacles")]
pub struct ShapeArgs {
    /// Keep this far from obstacles and bounds
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    radius: Option<f64>,
    /// Stay within this rectangle
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| values::numbers::<f64, 4>(text, "X0,Y0,X1,Y1"))]
    bounds: Option<[f64; 4]>,
    /// Straighten a level's walls by moving them outward by up to this many cells
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    simplify: Option<f64>,
}

pub struct Shapes {
    pub obstacles: Obstacles,
    pub is_geojson: bool,
    path: PathBuf,
}

impl ShapeArgs {
    pub fn open(&self, path: &Path, level: &LevelArgs) -> Result<Shapes> {
        Ok(self.open_with_ends(path, level, [])?.0)
    }

    /// Also gives the point for each flag and what was typed for it. An object stands for the
    /// middle of its cell.
    pub fn open_with_ends<const N: usize>(
        &self,
        path: &Path,
        level: &LevelArgs,
        ends: [(&str, &String); N],
    ) -> Result<(Shapes, [Point; N])> {
        let is_geojson = GeoJson::is_meant(path);
        let mut points = [Point::default(); N];
        let mut locate = |places: Option<&Places>| -> Result<()> {
            for (point, (flag, text)) in points.iter_mut().zip(ends) {
                *point = match (typed_point(flag, text)?, places) {
                    (Some(typed), _) => typed,
                    (None, Some(places)) => places.end(flag, text)?.center(),
                    (None, None) => return Err(format!("{flag} {text}: write it as X,Y").into()),
                };
            }
            Ok(())
        };
        let mut obstacles = if !is_geojson {
            let (level, legend) = level.open(path, ends.map(|(_, text)| text))?;
            let map = level.build(&legend)?;
            locate(Some(&Places::new(&level, &legend, &map)))?;
            obstacles_of(&map, self.simplify.unwrap_or(0.0))?
        } else if self.simplify.is_some() {
            return Err("--simplify is for levels of cells, and this is GeoJSON".into());
        } else {
            locate(None)?;
            open_geojson(path, level)?.into_obstacles()
        };
        if let Some([x0, y0, x1, y1]) = self.bounds {
            narrow(&mut obstacles, [(x0, y0).into(), (x1, y1).into()])
                .map_err(|error| format!("--bounds: {error}"))?;
        }
        obstacles.set_radius(self.radius.unwrap_or(0.0)).map_err(|e| format!("--radius: {e}"))?;
        Ok((Shapes { obstacles, is_geojson, path: path.into() }, points))
    }
}

pub(super) fn open_geojson(path: &Path, level: &LevelArgs) -> Result<GeoJson> {
    if *level != LevelArgs::default() {
        return Err("GeoJSON has no keys or layers, so the flags for levels do not apply".into());
    }
    let file = GeoJson::open(path)?;
    if let skipped @ 1.. = file.skipped_count() {
        tell("note", format!("points and lines are no obstacles; the file has {skipped}"));
    }
    if let empty @ 1.. = file.empty_count() {
        tell("note", format!("polygons with no points are left out; the file has {empty}"));
    }
    if file.polygon_count() == 0 {
        tell("note", "the file has no polygon");
    }
    Ok(file)
}

/// Sets the bounds, within those that a level already has.
fn narrow(obstacles: &mut Obstacles, [a, b]: [Point; 2]) -> Result<()> {
    let level = obstacles.bounds();
    let mut set = |a, b| match obstacles.set_bounds(a, b) {
        Err(Error::Empty { .. }) => Err("the rectangle has no area on the map".into()),
        other => Ok(other?),
    };
    set(a, b)?;
    level.map_or(Ok(()), |[low, high]| {
        let inside = |at: Point| Point::new(at.x.clamp(low.x, high.x), at.y.clamp(low.y, high.y));
        set(inside(a), inside(b))
    })
}

impl Shapes {
    /// A level's exact outlines, for a command that also has the flags for grids.
    pub fn of_level(path: &Path, map: &Map, solver: &SolverArgs) -> Result<Self> {
        if solver.shapes_the_agent() {
            return Err("--diagonals and --size do not apply to any-angle routes".into());
        }
        Ok(Self { obstacles: obstacles_of(map, 0.0)?, is_geojson: false, path: path.into() })
    }

    /// The graph, with the index in the file `baked` if there is one.
    pub fn graph(&self, baked: Option<&Path>) -> Result<VisibilityGraph> {
        let graph = match baked {
            Some(file) => {
                VisibilityGraph::from_saved(&wayfield_io::read_file(file)?, &self.obstacles)
            }
            None => VisibilityGraph::new(&self.obstacles),
        };
        graph.map_err(|error| match (&error, baked) {
            (Error::File(_), Some(file)) => format!(
                "{}: {error}; make it with `bake --any-angle`, from the same map and flags",
                file.display()
            )
            .into(),
            _ => format!("{}: {error}", self.path.display()).into(),
        })
    }

    pub fn bake(&self) -> Result<VisibilityGraph> {
        let bar = progress("baking", 100);
        let mut graph = self.graph(None)?;
        graph.bake_with(|done| {
            bar.set_position((100.0 * done) as u64);
            ControlFlow::Continue(())
        })?;
        Ok(graph)
    }
}
