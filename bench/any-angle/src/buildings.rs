//! Temporary obstacles on Aurora, against a new graph that has them among its fixed ones.

use crate::aurora::{Row, peer_micros, rows};
use crate::{Levels, map, mebibytes};
use bench_harness::{median, processor_timed, quantile};
use fastrand::Rng;
use wayfield::visibility::{Obstacles, Trip, VisibilityGraph};
use wayfield::{NoRoute, Point};

const BUILDINGS: usize = 200;
const SEEDS: u64 = 3;

type Outline = [Point; 4];

/// A rectangle of 3 to 8 cells a side whose middle is free. It may overlap anything.
fn building(rng: &mut Rng, obstacles: &Obstacles, graph: &VisibilityGraph) -> Outline {
    let [_, far] = obstacles.bounds().unwrap();
    loop {
        let (x, y) = ((rng.f64() * far.x).floor(), (rng.f64() * far.y).floor());
        let (right, bottom) = (x + f64::from(rng.u8(3..=8)), y + f64::from(rng.u8(3..=8)));
        if graph.is_free(((x + right) / 2.0, (y + bottom) / 2.0)) {
            return [(x, y), (right, y), (right, bottom), (x, bottom)].map(Point::from);
        }
    }
}

/// Microseconds for each trip that has a route, with every answer checked.
fn time_trips(graph: &VisibilityGraph, trips: &[(Trip, Result<f64, NoRoute>)]) -> f64 {
    let (seconds, routes) =
        processor_timed(|| trips.iter().map(|t| graph.route(t.0)).collect::<Vec<_>>());
    for ((trip, expected), route) in trips.iter().zip(routes) {
        match (route, expected) {
            (Ok(route), Ok(length)) => assert!((route.length() - length).abs() < 1e-6, "{trip:?}"),
            (route, _) => assert_eq!(route.err(), expected.clone().err(), "{trip:?}"),
        }
    }
    seconds * 1e6 / trips.len() as f64
}

pub fn run() {
    let (rows, obstacles) = (rows(), map::traced("Aurora"));
    let peer = peer_micros(&rows);
    println!("Aurora with {BUILDINGS} buildings; polyanya takes {peer:.0} µs without them");
    (0..SEEDS).for_each(|seed| report(&mut Rng::with_seed(seed), &obstacles, &rows, peer));
}

fn report(rng: &mut Rng, obstacles: &Obstacles, rows: &[Row], peer: f64) {
    let Levels { mut plain, mut baked, build_seconds, .. } = Levels::new(obstacles);
    let mut outlines =
        || (0..BUILDINGS).map(|_| building(rng, obstacles, &plain)).collect::<Vec<_>>();
    let (first, last) = (outlines(), outlines());
    let trips: Vec<_> = rows.iter().map(|row| Trip::new(row.start, row.goal)).collect();
    let old_routes: Vec<_> = baked.route_all(&trips).into_iter().flatten().collect();
    let memory = baked.memory_bytes();

    let (adds, ids): (Vec<_>, Vec<_>) = first
        .iter()
        .map(|&outline| processor_timed(|| baked.add_obstacle(outline).unwrap()))
        .unzip();
    let moved = ids.iter().zip(&last);
    let moves: Vec<_> = moved
        .map(|(&id, &to)| processor_timed(|| baked.move_obstacle(id, to).unwrap()).0)
        .collect();
    let mut emptied = baked.clone();
    let removals: Vec<_> =
        ids.iter().map(|&id| processor_timed(|| emptied.remove_obstacle(id).unwrap()).0).collect();
    println!("\nbuild {:.0} ms", build_seconds * 1e3);
    for (name, seconds) in [("add", adds), ("move", moves), ("remove", removals)] {
        let [usual, slow] = [median(&seconds), quantile(&seconds, 0.99)];
        let (micros, share) = (|s: f64| s * 1e6, |s: f64| build_seconds / s);
        println!(
            "{name:28}{:9.0} µs, 1/{:.0} of a build; 99th percentile {:.0} µs, 1/{:.0}",
            micros(usual),
            share(usual),
            micros(slow),
            share(slow)
        );
    }

    let mut all = obstacles.clone();
    for &outline in &last {
        all.add(outline).unwrap();
        plain.add_obstacle(outline).unwrap();
    }
    let new = VisibilityGraph::new(&all).unwrap();
    let answered = |trip: Trip| (trip, new.length(trip));
    let (open, shut): (Vec<_>, Vec<_>) =
        trips.iter().map(|&trip| answered(trip)).partition(|(_, answer)| answer.is_ok());
    let (seconds, free) = processor_timed(|| {
        old_routes.iter().filter(|route| baked.is_still_free(route.points())).count()
    });
    let first_pass = time_trips(&baked, &open);
    let later_passes: Vec<_> = (0..5).map(|_| time_trips(&baked, &open)).collect();
    let after_edit = |trip| {
        baked.move_obstacle(ids[0], last[0]).unwrap();
        time_trips(&baked, trip)
    };
    let after_edits = open.chunks(1).map(after_edit).sum::<f64>() / open.len() as f64;
    let middle = |[a, _, c, _]: &Outline| ((a.x + c.x) / 2.0, (a.y + c.y) / 2.0);
    let visit = |(row, outline): (&Row, _)| Trip::new(row.start, middle(outline)).free_start();
    let visits: Vec<_> =
        rows.iter().zip(&last).map(|pair| answered(visit(pair).closest())).collect();
    let visit_after_edit = |trip| {
        baked.move_obstacle(ids[0], last[0]).unwrap();
        time_trips(&baked, trip)
    };
    let visits: Vec<_> = visits.chunks(1).map(visit_after_edit).collect();
    for (name, micros) in [
        ("baked, first pass", first_pass),
        ("baked, later passes", median(&later_passes)),
        ("baked, after each edit", after_edits),
        ("unbaked", time_trips(&plain, &open)),
        ("still free?", seconds * 1e6 / old_routes.len() as f64),
    ] {
        println!("{name:28}{micros:9.1} µs {:7.1}x", peer / micros);
    }
    let [usual, worst] = [0.5, 1.0].map(|share| quantile(&visits, share));
    println!("{:28}{usual:9.1} µs, at worst {worst:.0} µs", "closest to a building");
    println!(
        "{:28}{:9.1} µs",
        format!("no route ({} rows)", shut.len()),
        time_trips(&baked, &shut)
    );
    let grown = mebibytes(baked.memory_bytes() - memory);
    println!("{} of {} routes were blocked; {grown:.1} MiB more", rows.len() - free, rows.len());
}
