//! Frames of a router and a table.

use crate::{Case, medians, report};
use bench_harness::{quantile, timed};
use fastrand::Rng;
use std::time::Duration;
use wayfield::{
    BlockedCells, Budget, Cell, Goal, Grid, Link, Profile, Router, Table, TableOptions, Terrain,
    Trip,
};

pub const CASES: [Case; 4] =
    [("blocked", blocked), ("goals", many_goals), ("links", many_links), ("table", table_edit)];

/// 10,000 cells of a map of 1024², none within 300 of its north side.
fn far_cells(rng: &mut Rng) -> Vec<Cell> {
    (0..10_000).map(|_| Cell::new(rng.i32(0..1024), rng.i32(300..1024))).collect()
}

fn open_map() -> (Grid, Router, Rng) {
    (Grid::new(1024, 1024).unwrap(), Router::new(Profile::default()).unwrap(), Rng::with_seed(4))
}

fn time_route(router: &mut Router, grid: &Grid, trip: Trip, cost: f64) -> f64 {
    let (time, route) = timed(|| router.route(grid, trip).unwrap());
    assert!((route.cost() - cost).abs() < 0.01, "{} for {cost}", route.cost());
    time
}

fn blocked() {
    let ((grid, mut router, mut rng), trip) = (open_map(), Trip::new((10, 10), (30, 10)));
    let [none, list, set] = medians(|| {
        let (list, set) = (far_cells(&mut rng), BlockedCells::new(&far_cells(&mut rng)));
        let mut time = |trip| time_route(&mut router, &grid, trip, 20.0);
        let (list, _, set) =
            (time(trip.blocked(&list)), time(trip.blocked_set(&set)), time(trip.blocked_set(&set)));
        (time(trip), [time(trip), list, set]).1
    });
    report(
        "A short trip with a new list of 10,000 distant blocked cells",
        list,
        ("with none", none),
    );
    report("The same with `BlockedCells`", set, ("with none", none));
}

fn many_goals() {
    let (grid, mut router, mut rng) = open_map();
    let mut goals: Vec<_> = far_cells(&mut rng).into_iter().map(Goal::at).collect();
    goals[0] = Goal::at((500, 299));
    // Two in the near corners put the start within the bounds of all, so no estimate leads the search.
    (goals[1], goals[2]) = (Goal::at((0, 0)), Goal::at((1023, 0)));
    let [one, all] = medians(|| {
        [&goals[..1], &goals]
            .map(|goals| time_route(&mut router, &grid, Trip::to_best((500, 10), goals), 289.0))
    });
    report("`Trip::to_best` with 10,000 goals", all, ("with one", one));
}

fn many_links() {
    let ((mut grid, mut router, mut rng), trip) = (open_map(), Trip::new((10, 10), (110, 10)));
    let links = far_cells(&mut rng).into_iter().zip(far_cells(&mut rng));
    let mut ids: Vec<_> =
        links.map(|(from, to)| grid.add_link(Link::new(from, to)).unwrap()).collect();
    time_route(&mut router, &grid, trip, 100.0);
    let [changed, unchanged] = medians(|| {
        grid.remove_link(ids.pop().unwrap()).unwrap();
        [(); 2].map(|()| time_route(&mut router, &grid, trip, 100.0))
    });
    report("A route after one of 10,000 links changes", changed, ("with no change", unchanged));
}

fn table_edit() {
    const BUDGET: Duration = Duration::from_micros(200);
    for side in [400, 1280] {
        let mut grid = Grid::new(side, side).unwrap();
        let mut table = Table::new(&grid, Profile::default(), TableOptions::default()).unwrap();
        let (mut rng, side) = (Rng::with_seed(6), side as i32);
        let [usual, worst] = medians(|| {
            let frame = |_| {
                let wall = Cell::new(rng.i32(9..side), rng.i32(9..side));
                grid.set_terrain(wall, Terrain::WALL).unwrap();
                table.step((0, 0), (rng.i32(0..9), rng.i32(0..9)));
                let time = timed(|| table.update_within(&grid, Budget::time(BUDGET)).unwrap()).0;
                assert_ne!(table.step(wall.offset(-1, 0), (side - 1, wall.y)).toward(), Some(wall));
                time
            };
            let frames: Vec<_> = (0..200).map(frame).collect();
            [0.5, 1.0].map(|rank| quantile(&frames, rank))
        });
        assert!(table.rows_computed() > 0);
        for (frame, time) in [("median", usual), ("worst", worst)] {
            let case = format!("An edit on every frame of a table of {side}², {frame}");
            report(&case, time, ("its budget", 1e3 * BUDGET.as_secs_f64()));
        }
    }
}
