//! `wayfield route`: one shortest route.

use crate::any_angle::{self, ShapeArgs};
use crate::field_args::SolverArgs;
use crate::level_args::LevelArgs;
use crate::report::Report;
use crate::{Result, on_grid};
use std::path::PathBuf;
use wayfield_io::polygons::GeoJson;

#[derive(clap::Args)]
pub struct Args {
    /// A level, or polygons in GeoJSON
    pub map: PathBuf,
    /// The start: a cell or an object. With --any-angle X,Y is a point, and the middle of cell 3,4
    /// is 3.5,4.5
    #[arg(long, value_name = "X,Y|NAME", allow_hyphen_values = true)]
    pub from: String,
    /// The goal
    #[arg(long, value_name = "X,Y|NAME", allow_hyphen_values = true)]
    pub to: String,
    /// If the goal cannot be reached, get as near as possible
    #[arg(long)]
    pub closest: bool,
    /// If the start is inside an obstacle, start at the nearest free point
    #[arg(long)]
    pub free_start: bool,
    /// On the grid: stop within this many cells of the goal
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    pub within: Option<f64>,
    /// On the grid: join the cells into few straight lines
    #[arg(long)]
    pub smooth: bool,
    /// Go in straight lines at any angle. GeoJSON always does
    #[arg(long)]
    any_angle: bool,
    /// Use what `wayfield bake` wrote for this map and these flags
    #[arg(long, value_name = "FILE")]
    pub baked: Option<PathBuf>,
    /// Draw the route
    #[arg(long, value_name = "FILE.png|.svg")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub solver: SolverArgs,
    #[command(flatten)]
    pub shapes: ShapeArgs,
    #[command(flatten)]
    pub level: LevelArgs,
}

pub fn run(args: &Args) -> Result<Report> {
    if args.any_angle || GeoJson::is_meant(&args.map) {
        if args.solver.shapes_the_agent() || args.within.is_some() || args.smooth {
            return Err(
                "--diagonals, --size, --within and --smooth are for routes on the grid".into()
            );
        }
        any_angle::route(args)
    } else if args.shapes != ShapeArgs::default() {
        Err("--radius, --bounds and --simplify need --any-angle".into())
    } else {
        on_grid::route(args)
    }
}
