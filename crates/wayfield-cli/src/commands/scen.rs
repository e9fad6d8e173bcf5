//! `wayfield scen`: checks routes against the published lengths of a Moving AI scenario.

use crate::Result;
use crate::any_angle;
use crate::field_args::SolverArgs;
use crate::level_args::LevelArgs;
use crate::on_grid::{self, TableArgs};
use crate::report::{Report, progress, tell};
use rayon::prelude::*;
use serde_json::json;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use wayfield::{Goal, Rect};
use wayfield_io::{Map, Scenario, Trip};

#[derive(clap::Args)]
pub struct Args {
    /// A level
    map: PathBuf,
    /// A Moving AI scenario for it
    scenario: PathBuf,
    /// How to find each route
    #[arg(long, default_value = "field")]
    method: Method,
    /// Use what `wayfield bake` wrote for this map, instead of baking now
    #[arg(long, value_name = "FILE")]
    baked: Option<PathBuf>,
    /// For any-angle: search by A*, without baking
    #[arg(long, conflicts_with = "baked")]
    unbaked: bool,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Method {
    /// A whole field for each row
    Field,
    /// A single route for each row
    Route,
    /// A walk through the table of next steps
    Table,
    /// The shortest straight lines; a row's points are cell corners
    AnyAngle,
}

/// One row's length, if it has a route, and the time that finding it took.
pub type Answer = (Option<f64>, Duration);

pub fn run(args: &Args) -> Result<Report> {
    let (level, map) = args.level.build(&args.map)?;
    let scenario = Scenario::open(&args.scenario)?;
    let trips = scenario.trips();
    if args.table != TableArgs::default() && !matches!(args.method, Method::Table) {
        return Err("--mode, --memory and --far need --method table".into());
    }
    if !matches!(args.method, Method::AnyAngle) {
        check_fit(args, trips, level.bounds(), level.bounds())?;
    }
    let answers = match args.method {
        Method::Field if args.baked.is_some() => return Err("a field is not baked".into()),
        Method::Route if args.baked.is_some() => return Err("a route is not baked".into()),
        Method::Field => by_field(args, &map, trips)?,
        Method::Route => on_grid::scen_by_router(&map, &args.solver, trips)?,
        Method::Table => {
            let (level, baked) = ((&map, level.bounds()), args.baked.as_deref());
            on_grid::scen_by_table(level, &args.solver, &args.table, baked, trips)?
        }
        Method::AnyAngle => {
            let area = level.bounds();
            check_fit(args, trips, area, Rect::spanning(area.origin(), area.last().offset(1, 1)))?;
            let shapes = any_angle::Shapes::of_level(&args.map, &map, &args.solver)?;
            any_angle::scen(&shapes, trips, args.baked.as_deref(), args.unbaked)?
        }
    };
    Ok(compare(trips, &answers))
}

/// Refuses rows with an end outside `allowed`, and warns of rows made for another map.
fn check_fit(args: &Args, trips: &[Trip], map: Rect, allowed: Rect) -> Result<()> {
    for trip in trips {
        if let Some(cell) = [trip.start, trip.goal].into_iter().find(|&end| !allowed.contains(end))
        {
            let (file, line) = (args.scenario.display(), trip.line);
            return Err(
                format!("{file}: line {line}: {cell} is off the map, which covers {map}").into()
            );
        }
    }
    let size = |area: Rect| (area.width(), area.height());
    if let Some(trip) = trips.iter().find(|trip| size(trip.map) != size(map)) {
        let (width, height) = size(trip.map);
        tell(
            "note",
            format!("line {} of the scenario is for a map of {width} × {height}", trip.line),
        );
    }
    Ok(())
}

/// The rows are shared out among the threads, so each is timed on one.
fn by_field(args: &Args, map: &Map, trips: &[Trip]) -> Result<Vec<Answer>> {
    let mut blank = args.solver.settings().field(map.profile().clone())?;
    blank.set_parallel(false);
    let bar = progress("rows", trips.len() as u64);
    let answer = |field: &mut wayfield::Field, trip: &Trip| {
        let start = Instant::now();
        field.clear_goals();
        field.add_goal(Goal::at(trip.goal))?;
        field.update(map.grid())?;
        let answer = (field.cost(trip.start), start.elapsed());
        bar.inc(1);
        Ok(answer)
    };
    trips.par_iter().with_min_len(32).map_init(|| blank.clone(), answer).collect()
}

fn compare(trips: &[Trip], answers: &[Answer]) -> Report {
    let lengths: Vec<_> = answers.iter().map(|&(length, _)| length).collect();
    let wrong: Vec<_> =
        trips.iter().zip(&lengths).filter(|&(trip, &length)| !trip.agrees(length)).collect();
    let time: Duration = answers.iter().map(|&(_, time)| time).sum();
    let mean_us = time.as_secs_f64() * 1e6 / trips.len().max(1) as f64;
    let json =
        json!({"rows": trips.len(), "wrong": wrong.len(), "lengths": lengths, "mean_us": mean_us});
    let mut report = Report::new(json);
    report.line("rows", trips.len());
    report.line("wrong", wrong.len());
    report.line("mean time", format!("{mean_us:.1} µs"));
    report.set_found_wrong(!wrong.is_empty());
    if !wrong.is_empty() {
        report.table(&["line", "from", "to", "published", "computed"]);
    }
    for (trip, length) in wrong.into_iter().take(10) {
        let computed = length.map_or("no route".into(), |length| format!("{length:.4}"));
        let (start, goal) = (trip.start.to_string(), trip.goal.to_string());
        report.row([trip.line.to_string(), start, goal, trip.length.to_string(), computed]);
    }
    report
}
