//! Single routes, and their picture.

use crate::commands::{route::Args, scen::Answer};
use crate::field_args::SolverArgs;
use crate::report::{Report, progress};
use crate::{Result, values};
use indicatif::ProgressIterator;
use serde_json::json;
use std::time::Instant;
use wayfield::{Cell, Grid, NoRoute, Point, Profile, Rect, Route, Router, Trip, limits};
use wayfield_io::{Color, Map, Picture, View, write_whole};

const GROUND: Color = Color::hex(0xe8e6df);
const DEAR_GROUND: Color = Color::hex(0x7a6a3f);
const WALL: Color = Color::hex(0x2b2e36);
const STRUCTURE: Color = Color::hex(0xa97c50);
const LINE: Color = Color::hex(0xe0402f);
const START: Color = Color::hex(0x2f7fe0);
const GOAL: Color = Color::hex(0x1fa860);

pub fn route(args: &Args) -> Result<Report> {
    if args.baked.is_some() {
        return Err("a route on the grid is not baked; --baked goes with --any-angle".into());
    }
    let kind =
        args.out.as_deref().map(|out| values::extension(out, &["png", "svg"])).transpose()?;
    let (level, map) = args.level.build(&args.map)?;
    let ends = [cell("--from", args.from)?, cell("--to", args.to)?];
    let mut trip = Trip::new(ends[0], ends[1]).within(args.within.unwrap_or(0.0));
    trip = if args.closest { trip.closest() } else { trip };
    trip = if args.free_start { trip.free_start() } else { trip };
    trip = if args.smooth { trip.smooth() } else { trip };
    let mut router = router(&map, &args.solver)?;
    let answer = router.route(map.grid(), trip);
    let area = level.bounds();
    let status = match &answer {
        Ok(route) if route.is_partial() => "partial",
        Ok(_) => "found",
        Err(NoRoute::Refused(error)) => return Err(error.clone().into()),
        Err(NoRoute::StartOutOfBounds) => return Err(off_the_map("--from", ends[0], area)),
        Err(NoRoute::GoalOutOfBounds) => return Err(off_the_map("--to", ends[1], area)),
        Err(NoRoute::StartInsideObstacle | NoRoute::GoalInsideObstacle) => "blocked",
        Err(_) => "unreachable",
    };
    let waypoints = answer.as_ref().map_or(&[][..], Route::waypoints);
    if let Some(out) = &args.out {
        let sheet = Sheet { grid: map.grid(), profile: router.profile(), area, waypoints, ends };
        match (kind == Some("png")).then(|| sheet.picture()).transpose()? {
            Some(picture) => write_whole(out, |out| picture.write_png(out))?,
            None => write_whole(out, |out| sheet.write_svg(out))?,
        }
    }

    let pairs = |cells: &[Cell]| cells.iter().map(|cell| [cell.x, cell.y]).collect::<Vec<_>>();
    let points = answer.as_ref().ok().filter(|_| !args.smooth).map_or(waypoints, Route::cells);
    let mut report = Report::new(json!({
        "status": status,
        "reason": answer.as_ref().err().map(NoRoute::to_string),
        "length": answer.as_ref().ok().map(Route::cost),
        "points": pairs(points),
        "waypoints": pairs(waypoints),
    }));
    report.line("status", status);
    match &answer {
        Err(why) => report.line("reason", why),
        Ok(route) => {
            report.line("length", format!("{:.4}", route.cost()));
            report.table(&["x", "y"]);
            waypoints.iter().for_each(|at| report.row([at.x, at.y].map(|value| value.to_string())));
        }
    }
    Ok(report)
}

/// The rows are answered one after the other by one router, cells included.
pub fn scen_by_router(
    map: &Map,
    solver: &SolverArgs,
    rows: &[wayfield_io::Trip],
) -> Result<Vec<Answer>> {
    let (mut router, mut route) = (router(map, solver)?, Route::default());
    let answer = |row: &wayfield_io::Trip| {
        let started = Instant::now();
        let found = router.route_into(map.grid(), Trip::new(row.start, row.goal), &mut route);
        (found.ok().map(|()| route.cost()), started.elapsed())
    };
    Ok(rows.iter().progress_with(progress("rows", rows.len() as u64)).map(answer).collect())
}

fn router(map: &Map, solver: &SolverArgs) -> Result<Router> {
    let mut router = Router::new(solver.profile(map)?)?;
    router.set_backend(solver.backend())?;
    Ok(router)
}

fn cell(flag: &str, point: [f64; 2]) -> Result<Cell> {
    let limit = limits::MAX_COORDINATE;
    if point.iter().any(|value| value.fract() != 0.0 || value.abs() > limit.into()) {
        let hint = "for a point, add --any-angle";
        return Err(format!(
            "{flag}: a cell is two whole numbers from -{limit} to {limit}; {hint}"
        )
        .into());
    }
    Ok(Point::from(point).cell())
}

fn off_the_map(flag: &str, cell: Cell, area: Rect) -> Box<dyn std::error::Error + Send + Sync> {
    format!("{flag}: {cell} is off the map, which covers {area}").into()
}

struct Sheet<'a> {
    grid: &'a Grid,
    profile: &'a Profile,
    area: Rect,
    waypoints: &'a [Cell],
    ends: [Cell; 2],
}

impl Sheet<'_> {
    fn color(&self, cell: Cell) -> Color {
        match self.grid.terrain(cell).and_then(|terrain| self.profile.multiplier(terrain)) {
            None => WALL,
            Some(_) if self.grid.structure_at(cell).is_some() => STRUCTURE,
            Some(multiplier) => GROUND.mixed(DEAR_GROUND, 1.0 - 1.0 / multiplier.max(1.0)),
        }
    }

    /// The line of the agent's centre.
    fn line(&self) -> Vec<Point> {
        let size = self.profile.get_size();
        self.waypoints.iter().map(|&cell| Rect::new(cell, size, size).center()).collect()
    }

    fn view(&self) -> View {
        View::fit(self.area, self.area.width().max(self.area.height()).clamp(1000, 4096))
    }

    fn picture(&self) -> Result<Picture> {
        let view = self.view();
        let mut picture = Picture::new(view.pixels().width(), view.pixels().height(), WALL)?;
        picture.fill_cells(view, |cell| self.color(cell));
        picture.set_smooth(true);
        picture.line(view, &self.line(), 3.0, LINE);
        for (end, color) in self.ends.into_iter().zip([START, GOAL]) {
            picture.disc(view, end.center(), 7.0 / view.scale(), color);
        }
        Ok(picture)
    }

    fn write_svg(&self, mut out: impl std::io::Write) -> std::io::Result<()> {
        let hex = |color: Color| color.channels().map(|channel| format!("{channel:02x}")).concat();
        let (Cell { x, y }, width, height) =
            (self.area.origin(), self.area.width(), self.area.height());
        let pixel = 1.0 / self.view().scale();
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x} {y} {width} {height}">"#
        )?;
        writeln!(out, r#"<g shape-rendering="crispEdges">"#)?;
        for y in y..=self.area.last().y {
            let row: Vec<_> = Rect::new((x, y), width, 1)
                .cells()
                .map(|cell| (cell.x, self.color(cell)))
                .collect();
            for run in row.chunk_by(|a, b| a.1 == b.1) {
                let (x, width, fill) = (run[0].0, run.len(), hex(run[0].1));
                writeln!(
                    out,
                    r##"<rect x="{x}" y="{y}" width="{width}" height="1" fill="#{fill}"/>"##
                )?;
            }
        }
        let points: Vec<_> = self.line().iter().map(|at| format!("{},{}", at.x, at.y)).collect();
        let stroke = format!(r##"stroke="#{}" stroke-width="{}""##, hex(LINE), 3.0 * pixel);
        writeln!(out, r#"</g><polyline points="{}" fill="none" {stroke}/>"#, points.join(" "))?;
        for (end, color) in self.ends.into_iter().zip([START, GOAL]) {
            let (Point { x, y }, radius, fill) = (end.center(), 7.0 * pixel, hex(color));
            writeln!(out, r##"<circle cx="{x}" cy="{y}" r="{radius}" fill="#{fill}"/>"##)?;
        }
        writeln!(out, "</svg>")
    }
}
