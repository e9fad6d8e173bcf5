//! Single routes beside A* on flat arrays, the `pathfinding` crate's A* and `grid_pathfinding`'s jump point search.

use crate::level::{Level, STEPS, in_units};
use crate::rivals::AStar;
use bench_harness::{median, timed};
use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use wayfield::{Cell, Diagonals, Grid, Route, Router, Trip};

const MAPS: [&str; 3] = ["Aurora", "TheFrozenSea", "Berlin_0_1024"];

/// Evenly spaced rows of a scenario, which is sorted by length.
fn sample(rows: &[wayfield_io::Trip], count: usize) -> Vec<(Cell, Cell)> {
    let picked = (0..count).map(|number| &rows[(2 * number + 1) * rows.len() / (2 * count)]);
    picked.map(|row| (row.start, row.goal)).collect()
}

pub fn uniform() {
    println!(
        "A new router shares the grid's tiles; on a new grid it prepares them. Beside jump points both cut corners."
    );
    println!(
        "| Map | Wayfield | Flat A* | `pathfinding` | A new router | On a new grid | Jump points | Their worst excess |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for name in MAPS {
        let (level, rows) = Level::public(name);
        let trips = sample(&rows, 60);
        let rounds = [(); 3].map(|()| {
            [
                by_astar(&level, &trips),
                by_flat_astar(&level, &trips),
                by_router(&level, &trips, Diagonals::Strict),
            ]
        });
        let [rival, flat, own] =
            [0, 1, 2].map(|side| median(&rounds.each_ref().map(|round| round[side].0)));
        let [[(_, expected), (_, flat_costs), (_, costs)], ..] = rounds;
        assert!(costs == expected && flat_costs == expected);
        let ((jumps, lengths), (cutting, cut_costs)) =
            (by_jumps(&level, &trips), by_router(&level, &trips, Diagonals::Always));
        assert!(cut_costs.iter().zip(&lengths).all(|(ours, theirs)| ours <= theirs));
        let excess = |(&ours, &theirs): (&u32, &u32)| f64::from(theirs) / f64::from(ours) - 1.0;
        let worst = cut_costs.iter().zip(&lengths).map(excess).fold(0.0, f64::max) * 100.0;
        let (grid, profile) = level.grid();
        let afresh = |grid: &Grid, &(start, goal): &(Cell, Cell)| {
            let route = Router::new(profile.clone()).unwrap().route(grid, Trip::new(start, goal));
            in_units(route.unwrap().cost())
        };
        let [_, (new, costs)] = [(); 2].map(|()| each(&trips, |trip| afresh(&grid, trip)));
        let unread: Vec<_> = trips.iter().map(|_| level.grid().0).collect();
        let mut unread = unread.iter();
        let (cold, cold_costs) = each(&trips, |trip| afresh(unread.next().unwrap(), trip));
        assert!(costs == expected && cold_costs == expected);
        println!(
            "| {name} | {:.2} ms | {:.0}× | {:.0}× | {:.2} ms | {:.1} ms | {:.0}× | {worst:.2}% |",
            own / 1e3,
            flat / own,
            rival / own,
            new / 1e3,
            cold / 1e3,
            jumps / cutting
        );
    }
}

pub fn weighted() {
    println!("Mean µs a route, on terrain from 1 to 9 in square patches.");
    println!("{:14} {:>5} {:>8} {:>8} {:>6}", "map", "patch", "flat A*", "Wayfield", "ratio");
    for (name, patch) in MAPS.into_iter().flat_map(|name| [(name, 1), (name, 12)]) {
        let (level, rows) = Level::public(name);
        let (level, trips) = (level.weighted(patch), sample(&rows, 16));
        let ((rival, expected), (own, costs)) =
            (by_flat_astar(&level, &trips), by_router(&level, &trips, Diagonals::Strict));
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

fn by_flat_astar(level: &Level, trips: &[(Cell, Cell)]) -> (f64, Vec<u32>) {
    let mut astar = AStar::new(level);
    each(trips, |&(start, goal)| astar.route(level, start, goal).unwrap())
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
