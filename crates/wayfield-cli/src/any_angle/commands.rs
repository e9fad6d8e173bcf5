//! What each command does with polygons, and its report.

use super::shapes::{Shapes, open_geojson};
use crate::commands::{route, scen::Answer};
use crate::level_args::LevelArgs;
use crate::report::{Report, milliseconds, progress};
use crate::{Result, values};
use indicatif::ProgressIterator;
use serde_json::json;
use std::path::Path;
use std::time::Instant;
use wayfield::NoRoute;
use wayfield::visibility::Trip;
use wayfield::{Cell, Point};
use wayfield_io::polygons::Chart;
use wayfield_io::{WholeFile, write_whole};

pub fn route(args: &route::Args) -> Result<Report> {
    let kind =
        args.out.as_deref().map(|out| values::extension(out, &["png", "svg"])).transpose()?;
    let ends = [("--from", &args.from), ("--to", &args.to)];
    let (shapes, [from, to]) = args.shapes.open_with_ends(&args.map, &args.level, ends)?;
    let mut trip = Trip::new(from, to);
    trip = if args.closest { trip.closest() } else { trip };
    trip = if args.free_start { trip.free_start() } else { trip };
    let answer = shapes.graph(args.baked.as_deref())?.route(trip);
    let points = answer.as_ref().map_or(&[][..], |route| route.points());

    if let Some(out) = &args.out {
        let chart = Chart::new(&shapes.obstacles)?.y_up(shapes.is_geojson);
        let chart = chart.route(points).ends(trip.start(), trip.goal());
        match (kind == Some("png")).then(|| chart.picture()).transpose()? {
            Some(picture) => write_whole(out, |out| picture.write_png(out))?,
            None => write_whole(out, |out| chart.write_svg(out))?,
        }
    }

    let status = match &answer {
        Ok(route) if route.is_partial() => "partial",
        Ok(_) => "found",
        Err(NoRoute::Unreachable) => "unreachable",
        Err(_) => "blocked",
    };
    let mut report = Report::new(json!({
        "status": status,
        "reason": answer.as_ref().err().map(NoRoute::to_string),
        "length": answer.as_ref().ok().map(|route| route.length()),
        "points": points.iter().map(|at| [at.x, at.y]).collect::<Vec<_>>(),
    }));
    report.line("status", status);
    match &answer {
        Err(why) => report.line("reason", why),
        Ok(route) => {
            report.line("length", format!("{:.4}", route.length()));
            report.table(&["x", "y"]);
            points.iter().for_each(|at| report.row([at.x, at.y].map(|value| value.to_string())));
        }
    }
    Ok(report)
}

pub fn bake(shapes: &Shapes, out: &Path) -> Result<Report> {
    // Finds a bad path before the work is done. Nothing stands in the folder during the bake.
    drop(WholeFile::create(out)?);
    let started = Instant::now();
    let graph = shapes.bake()?;
    let bake_ms = milliseconds(started.elapsed());
    let bytes = graph.save();
    write_whole(out, |out| out.write_all(&bytes))?;

    let (corners, edges) = (graph.corners().len(), graph.edges().count());
    let mut report = Report::new(json!({
        "bytes": bytes.len(),
        "bake_ms": bake_ms,
        "memory_bytes": graph.memory_bytes(),
        "corners": corners,
        "edges": edges,
    }));
    report.line("graph", format!("{corners} corners, {edges} edges"));
    report.line("baked in", format!("{bake_ms:.1} ms"));
    report.line("in memory", format!("{} bytes", graph.memory_bytes()));
    report.line("wrote", format!("{}, {} bytes", out.display(), bytes.len()));
    Ok(report)
}

/// The rows are answered one after the other, waypoints included.
pub fn scen(
    shapes: &Shapes,
    rows: &[wayfield_io::Trip],
    baked: Option<&Path>,
    unbaked: bool,
) -> Result<Vec<Answer>> {
    let graph = if unbaked || baked.is_some() { shapes.graph(baked)? } else { shapes.bake()? };
    let corner = |cell: Cell| Point::new(cell.x.into(), cell.y.into());
    let answer = |row: &wayfield_io::Trip| {
        let started = Instant::now();
        let route = graph.route(Trip::new(corner(row.start), corner(row.goal)));
        (route.ok().map(|route| route.length()), started.elapsed())
    };
    Ok(rows.iter().progress_with(progress("rows", rows.len() as u64)).map(answer).collect())
}

pub fn info(path: &Path, level: &LevelArgs) -> Result<Report> {
    let file = open_geojson(path, level)?;
    let polygons = file.polygon_count();
    let obstacles = file.into_obstacles();
    let outlines = obstacles.outlines().map_err(|error| format!("{}: {error}", path.display()))?;
    let [low, high] = [f64::min, f64::max].map(|pick| {
        let points = outlines.iter().flatten().copied();
        points.reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y))).unwrap_or_default()
    });
    let mut report = Report::new(json!({
        "format": "GeoJSON",
        "width": high.x - low.x,
        "height": high.y - low.y,
        "origin": [low.x, low.y],
        "keys": {},
        "polygons": polygons,
        "vertices": obstacles.vertex_count(),
    }));
    report.line("format", "GeoJSON");
    report.line("extent", format!("{low} to {high}"));
    report.line("polygons", polygons);
    report.line("vertices", obstacles.vertex_count());
    Ok(report)
}
