//! `wayfield bake`: work done ahead, for faster answers.

use crate::Result;
use crate::any_angle::{self, ShapeArgs};
use crate::level_args::LevelArgs;
use crate::report::Report;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("kind").required(true))]
pub struct Args {
    /// A level, or polygons in GeoJSON
    map: PathBuf,
    /// Bake the index for any-angle routes
    #[arg(long, group = "kind")]
    any_angle: bool,
    /// The file to write, for --baked
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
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
    any_angle::bake(&args.shapes.open(&args.map, &args.level)?, &args.out)
}
