//! `wayfield save`: a level as a saved grid.

use crate::level_args::LevelArgs;
use crate::report::Report;
use crate::{Result, values};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::PathBuf;
use wayfield::Terrain;

#[derive(clap::Args)]
pub struct Args {
    /// A level
    map: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE.wfg")]
    out: PathBuf,
    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: &Args) -> Result<Report> {
    values::extension(&args.out, &["wfg"])?;
    let (level, map) = args.level.build(&args.map)?;
    let bytes = map.grid().save();
    wayfield_io::write_whole(&args.out, |out| out.write_all(&bytes))?;

    // A grid holds kinds of terrain, and their costs must come from a profile or a legend.
    let kinds = level.bounds().cells().filter_map(|cell| map.grid().terrain(cell));
    let mut used = BTreeSet::new();
    used.extend(kinds.filter(|&kind| kind > Terrain::WALL));
    let cost = |kind: Terrain| Some(format!("{}={}", kind.kind(), map.profile().multiplier(kind)?));
    let costs: Vec<_> = used.into_iter().filter_map(cost).collect();

    let mut report = Report::new(json!({"bytes": bytes.len(), "costs": costs}));
    report.line("wrote", format!("{}, {} bytes", args.out.display(), bytes.len()));
    if !costs.is_empty() {
        report.line("read it with", format!("--cost {}", costs.join(" --cost ")));
    }
    Ok(report)
}
