//! Single routes beside the `pathfinding` crate's A* and `grid_pathfinding`'s jump point search.

use crate::level::{Level, STEPS, in_units};
use bench_harness::{median, timed};
use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use wayfield::{Cell, Diagonals, Route, Router, Trip};

const MAPS: [&str; 3] = ["Aurora", "TheFrozenSea", "Berlin_0_1024"];

/// Evenly spaced rows of a scenario, which is sorted by length.
fn sample(rows: &[wayfield_io::Trip], count: usize) -> Vec<(Cell, Cell)> {
    let picked = (0..count).map(|number| &rows[(2 * number + 1) * rows.len() / (2 * count)]);
    picked.map(|row| (row.start, row.goal)).collect()
}

pub fn uniform() {
    println!(
        "Mean µs a route. Cold: a new router for each. Jump points cut corners, as does Wayfield beside them."
    );
    println!(
        "{:14} {:>8} {:>8} {:>6} {:>8} {:>8} {:>8} {:>6} their worst excess",
        "map", "A*", "Wayfield", "ratio", "cold", "jumps", "Wayfield", "ratio"
    );
    for name in MAPS {
        let (level, rows) = Level::public(name);
        let trips = sample(&rows, 60);
        let rounds = [(); 3]
            .map(|()| [by_astar(&level, &trips), by_router(&level, &trips, Diagonals::Strict)]);
        let [rival, own] = [0, 1].map(|side| median(&rounds.each_ref().map(|round| round[side].0)));
        let [[(_, expected), (_, costs)], ..] = rounds;
        assert_eq!(costs, expected);
        let ((jumps, lengths), (cutting, cut_costs)) =
            (by_jumps(&level, &trips), by_router(&level, &trips, Diagonals::Always));
        assert!(cut_costs.iter().zip(&lengths).all(|(ours, theirs)| ours <= theirs));
        let excess = |(&ours, &theirs): (&u32, &u32)| f64::from(theirs) / f64::from(ours) - 1.0;
        let worst = cut_costs.iter().zip(&lengths).map(excess).fold(0.0, f64::max) * 100.0;
        let (grid, profile) = level.grid();
        let afresh = |&(start, goal): &(Cell, Cell)| {
            Router::new(profile.clone()).unwrap().route(&grid, Trip::new(start, goal))
        };
        let (cold, costs) = each(&trips, |trip| in_units(afresh(trip).unwrap().cost()));
        assert_eq!(costs, expected);
        let ratios = (rival / own, jumps / cutting);
        println!(
            "{name:14} {rival:8.0} {own:8.0} {:6.1} {cold:8.0} {jumps:8.0} {cutting:8.0} {:6.1} {worst:5.2}%",
            ratios.0, ratios.1
        );
    }
}

pub fn weighted() {
    println!("Mean µs a route, on terrain from 1 to 9 in square patches.");
    println!("{:14} {:>5} {:>8} {:>8} {:>6}", "map", "patch", "A*", "Wayfield", "ratio");
    for (name, patch) in MAPS.into_iter().flat_map(|name| [(name, 1), (name, 12)]) {
        let (level, rows) = Level::public(name);
        let (level, trips) = (level.weighted(patch), sample(&rows, 16));
        let ((rival, expected), (own, costs)) =
            (by_astar(&level, &trips), by_router(&level, &trips, Diagonals::Strict));
        assert_eq!(costs, expected);
        println!("{name:14} {patch:5} {rival:8.0} {own:8.0} {:6.1}", rival / own);
    }
}

/// The mean microseconds of a trip, and each one's cost.
fn each(trips: &[(Cell, Cell)], cost: impl FnMut(&(Cell, Cell)) -> u32) -> (f64, Vec<u32>) {
    let (seconds, costs) = timed(|| trips.iter().map(cost).collect());
    (seconds * 1e6 / trips.len() as f64, costs)
}

fn by_router(level: &Level, trips: &[(Cell, Cell)], diagonals: Diagonals) -> (f64, Vec<u32>) {
    let (grid, profile) = level.grid();
    let (mut router, mut route) =
        (Router::new(profile.diagonals(diagonals)).unwrap(), Route::default());
    let mut cost = |&(start, goal): &(Cell, Cell)| {
        router.route_into(&grid, Trip::new(start, goal), &mut route).unwrap();
        in_units(route.cost())
    };
    let [(a, _), (b, _), (c, costs)] = [(); 3].map(|()| each(trips, &mut cost));
    (median(&[a, b, c]), costs)
}

fn by_astar(level: &Level, trips: &[(Cell, Cell)]) -> (f64, Vec<u32>) {
    let width = level.bounds.width();
    each(trips, |&(start, goal)| {
        let octile = |&cell: &u32| {
            let (dx, dy) =
                ((cell % width).abs_diff(goal.x as u32), (cell / width).abs_diff(goal.y as u32));
            STEPS[0] * dx.max(dy) + (STEPS[1] - STEPS[0]) * dx.min(dy)
        };
        let moves = |&cell: &u32| {
            level.neighbors(cell).map(|(to, direction)| (to, level.price(to, direction)))
        };
        let end = level.index(goal);
        pathfinding::prelude::astar(&level.index(start), moves, octile, |&cell| cell == end)
            .unwrap()
            .1
    })
}

fn by_jumps(level: &Level, trips: &[(Cell, Cell)]) -> (f64, Vec<u32>) {
    let mut grid =
        PathingGrid::new(level.bounds.width() as usize, level.bounds.height() as usize, true);
    for (cell, _) in level.bounds.cells().zip(&level.terrain).filter(|(_, terrain)| **terrain > 0) {
        grid.set(cell.x, cell.y, false);
    }
    grid.initialize();
    grid.generate_components();
    each(trips, |&(start, goal)| {
        let [start, goal] = [start, goal].map(|cell| Point::new(cell.x, cell.y));
        let path = grid.get_path_single_goal(start, goal, false).unwrap();
        path.windows(2)
            .map(|pair| STEPS[usize::from(pair[0].x != pair[1].x && pair[0].y != pair[1].y)])
            .sum()
    })
}
