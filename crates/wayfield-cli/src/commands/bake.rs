//! `wayfield bake`: work done ahead, for faster answers.

use crate::Result;
use crate::any_angle::{self, ShapeArgs};
use crate::field_args::SolverArgs;
use crate::level_args::LevelArgs;
use crate::on_grid::{self, TableArgs};
use crate::report::Report;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("kind").required(true))]
pub struct Args {
    /// A level, or polygons in GeoJSON
    map: PathBuf,
    /// Bake the table of next steps between any two cells
    #[arg(long, group = "kind")]
    table: bool,
    /// Bake the index for any-angle routes
    #[arg(long, group = "kind")]
    any_angle: bool,
    /// The file to write, for --baked
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    table_args: TableArgs,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    shapes: ShapeArgs,
    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: &Args) -> Result<Report> {
    if args.out.canonicalize().is_ok_and(|out| args.map.canonicalize().is_ok_and(|map| map == out))
    {
        return Err("--out names the map itself, which would be lost".into());
    }
    if args.table {
        if args.shapes != ShapeArgs::default() {
            return Err("--radius, --bounds and --simplify need --any-angle".into());
        }
        let (level, map) = args.level.build(&args.map)?;
        return on_grid::bake(&map, level.bounds(), &args.solver, &args.table_args, &args.out);
    }
    if args.solver.shapes_the_agent() || args.table_args != TableArgs::default() {
        return Err("--diagonals, --size, --mode, --memory and --far need --table".into());
    }
    any_angle::bake(&args.shapes.open(&args.map, &args.level)?, &args.out)
}
