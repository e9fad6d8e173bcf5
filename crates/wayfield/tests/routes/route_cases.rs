//! Routes with known answers.

use crate::common::sketch::{Sketch, assert_near};
use std::task::Poll;
use wayfield::{
    Budget, Cell, Error, Goal, Grid, Link, NoRoute, Profile, Rect, Route, Router, Structure,
    Terrain, Trip,
};

fn router() -> Router {
    Router::new(Profile::default()).unwrap()
}

fn across(map: &Sketch, profile: Profile) -> Result<Route, NoRoute> {
    Router::new(profile).unwrap().route(&map.grid, Trip::new(map.cell('S'), map.cell('T')))
}

fn cost(rows: &str, breach_cost: f64) -> Option<f64> {
    across(&Sketch::new(rows, breach_cost), Sketch::profile()).ok().map(|route| route.cost())
}

fn cells(cells: &[(i32, i32)]) -> Vec<Cell> {
    cells.iter().map(|&cell| cell.into()).collect()
}

/// The answer, and the calls of 10 work units that it took.
fn slowly(router: &mut Router, grid: &Grid, trip: Trip<'_>) -> (Result<Route, NoRoute>, usize) {
    let mut route = Route::default();
    let answer = (1..).find_map(|calls| {
        match router.route_within(grid, trip, &mut route, Budget::work(10)) {
            Poll::Ready(answer) => Some((answer, calls)),
            Poll::Pending => None,
        }
    });
    answer.map(|(answer, calls)| (answer.map(|()| route), calls)).unwrap()
}

#[test]
fn small_maps_cost_what_they_should() {
    assert_near(cost("S.W.T / .###. / .....", 3.0), 7.0);
    assert_near(cost("S.W.T / .###. / .....", 5.0), 8.0);
    assert_near(cost("SW / WT", 9.0), 11.0);
    assert_near(cost("S... / ..#. / .#.. / ...T", 0.0), 6.0);
    assert_near(cost("SWWWT", 9.0), 31.0);
    assert_near(cost("S00T", 0.0), 1.0 + 2.0 / 408.0);
    assert_eq!(across(&Sketch::new("SWWWT", 1.5e6), Profile::default()), Err(NoRoute::TooFar));
    assert_near(
        across(&Sketch::at((-2, -1), "S#.T / ....", 0.0), Profile::default()).unwrap().cost(),
        4.4142,
    );

    let mut thick = Sketch::new("S...T", 0.0);
    thick.grid.place(Structure::at(Rect::new((1, 0), 3, 1)).breach_cost(9.0)).unwrap();
    assert_near(across(&thick, Profile::default()).unwrap().cost(), 13.0);
    let open = router().route(&Grid::new(19, 17).unwrap(), Trip::new((18, 16), (0, 0))).unwrap();
    assert_near(open.cost(), 24.6274);
    assert_eq!(open.waypoints().len(), 3);
}

#[test]
fn a_route_does_not_swing_out() {
    let route = across(&Sketch::new("..... / S...T / .....", 0.0), Profile::default()).unwrap();
    assert_eq!(route.waypoints(), cells(&[(0, 1), (4, 1)]));
}

#[test]
fn wide_agents_need_wide_gaps() {
    let map = Sketch::new("S..#T.. / ....... / ...#... / ...#... / ....... / .......", 0.0);
    assert_near(across(&map, Profile::default()).unwrap().cost(), 5.4142);
    assert_near(across(&map, Profile::default().size(2)).unwrap().cost(), 11.4142);
    assert_eq!(across(&map, Profile::default().size(3)), Err(NoRoute::Unreachable));
}

#[test]
fn a_target_in_or_behind_a_wall_is_approached_on_request() {
    let grid = Sketch::new("S..#.", 0.0).grid;
    for (x, why) in [
        (3, NoRoute::GoalInsideObstacle),
        (4, NoRoute::Unreachable),
        (900, NoRoute::GoalOutOfBounds),
    ] {
        let trip = Trip::new((0, 0), (x, 0));
        assert_eq!(router().route(&grid, trip), Err(why));
        let route = router().route(&grid, trip.closest()).unwrap();
        assert_eq!(
            (route.waypoints(), route.cost(), route.is_partial()),
            (&cells(&[(0, 0), (2, 0)])[..], 2.0, true)
        );
    }
}

#[test]
fn a_start_in_a_wall_is_freed_on_request() {
    let (map, trip) = (Sketch::new(".#.#.T / ...#.. / ......", 0.0), Trip::new((1, 0), (5, 0)));
    assert_eq!(router().route(&map.grid, trip), Err(NoRoute::StartInsideObstacle));
    let route = router().route(&map.grid, trip.free_start()).unwrap();
    assert_eq!(route.cells()[0], Cell::new(1, 1));
    assert_near(route.cost(), 5.8284);

    // The way off a shore passes through no wall, though the far side is nearer.
    let (map, trip) = (Sketch::new(".#~~~.T", 0.0), Trip::new((2, 0), (6, 0)).free_start());
    let route = Router::new(Sketch::profile()).unwrap().route(&map.grid, trip).unwrap();
    assert_eq!(route.cells(), cells(&[(5, 0), (6, 0)]));
}

#[test]
fn one_router_follows_edits_and_breaks_ties_alike() {
    let (mut grid, mut router) = (Sketch::new("S...T / .###. / .....", 0.0).grid, router());
    let mut after = |cell, terrain| {
        grid.set_terrain(cell, terrain).unwrap();
        router.route(&grid, Trip::new((0, 0), (4, 0))).map(|route| route.cost())
    };
    assert_eq!(after((2, 0), Terrain::GROUND), Ok(4.0));
    assert_eq!(after((2, 0), Terrain::WALL), Ok(8.0));
    assert_eq!(after((2, 2), Terrain::WALL), Err(NoRoute::Unreachable));
    assert_eq!(after((2, 0), Terrain::GROUND), Ok(4.0));

    let (mut grid, trip) = (Sketch::new("... / S#T / ...", 0.0).grid, Trip::new((0, 1), (2, 1)));
    let first = router.route(&grid, trip).unwrap();
    for (side, terrain) in
        [0, 2].into_iter().flat_map(|y| [(y, Terrain::WALL), (y, Terrain::GROUND)])
    {
        grid.set_terrain((1, side), terrain).unwrap();
        let route = router.route(&grid, trip).unwrap();
        assert!(route.cost() == 4.0 && (terrain == Terrain::WALL || route == first));
    }
}

#[test]
fn a_link_that_leads_away_first_is_still_found() {
    let mut grid = Grid::new(400, 40).unwrap();
    grid.add_link(Link::new((0, 5), (398, 5)).cost(0.0)).unwrap();
    let route = router().route(&grid, Trip::new((100, 5), (399, 5)).smooth()).unwrap();
    assert_eq!(route.waypoints(), cells(&[(100, 5), (0, 5), (398, 5), (399, 5)]));
    assert_eq!(
        [0, 1, 2, 3].map(|waypoint| route.takes_link(waypoint)),
        [false, true, false, false]
    );
}

#[test]
fn smoothing_cuts_across_open_ground_but_not_between_walls_or_over_units() {
    let (mut grid, trip) = (Grid::new(90, 40).unwrap(), Trip::new((0, 0), (80, 20)).smooth());
    let mut route = router().route(&grid, trip).unwrap();
    assert_eq!(route.waypoints(), cells(&[(0, 0), (80, 20)]));
    let unit = [Cell::new(40, 10)];
    assert!(router().route(&grid, trip.blocked(&unit)).unwrap().waypoints().len() > 2);
    // The line is broken by a wall that its cells pass by.
    assert!(!route.cells().contains(&unit[0]));
    grid.set_terrain(unit[0], Terrain::WALL).unwrap();
    assert!(!route.survives(&grid));
    assert!(!Route::default().survives(&grid));

    let pinch = Sketch::new("S... / ..#. / .#.. / ...T", 0.0);
    assert!(
        router().route(&pinch.grid, Trip::new((0, 0), (3, 3)).smooth()).unwrap().waypoints().len()
            > 2
    );
}

#[test]
fn an_unreachable_target_is_answered_without_a_flood() {
    let (mut grid, mut router) = (Grid::new(1024, 1024).unwrap(), router());
    grid.set_terrain(Rect::new((512, 0), 1, 1024), Terrain::WALL).unwrap();
    let trip = Trip::new((3, 3), (900, 900));
    assert_eq!(router.route(&grid, trip), Err(NoRoute::Unreachable));
    assert_eq!(slowly(&mut router, &grid, trip), (Err(NoRoute::Unreachable), 1));

    // A flood of this half would take 200 calls.
    let ring: Vec<_> =
        Rect::new((399, 899), 3, 3).cells().filter(|&cell| cell != Cell::new(400, 900)).collect();
    let (answer, calls) = slowly(&mut router, &grid, Trip::new((3, 3), (400, 900)).blocked(&ring));
    assert!(answer == Err(NoRoute::Unreachable) && calls < 10, "{calls}");
}

#[test]
fn an_endless_plain_is_searched_up_to_a_limit() {
    let (mut grid, mut router) = (Grid::unbounded(), router());
    let far = router.route(&grid, Trip::new((-7000, 0), (5000, 3000))).unwrap();
    assert_near(far.cost(), 9000.0 + 3000.0 * 577.0 / 408.0);
    let trip = Trip::new((0, 0), (1 << 30, 0)).limit(50_000);
    assert_eq!(router.route(&grid, trip), Err(NoRoute::LimitReached));
    let toward = router.route(&grid, trip.closest()).unwrap();
    assert!(toward.is_partial() && toward.cells().last().unwrap().x > 100);

    grid.set_terrain(Rect::new((1000, 1000), 101, 101), Terrain::WALL).unwrap();
    grid.set_terrain(Rect::new((1001, 1001), 99, 99), Terrain::GROUND).unwrap();
    let trip = Trip::new((0, 1050), (1050, 1050));
    assert_eq!(router.route(&grid, trip), Err(NoRoute::Unreachable));
    assert_eq!(router.route(&grid, trip.closest()).unwrap().cost(), 999.0);
    let caged = router.route(&grid, Trip::new((1050, 1050), (-(1 << 30), 1050)).closest());
    assert_eq!(caged.unwrap().cost(), 49.0);
    let corner = Cell::new(1 << 30, -(1 << 30));
    assert_eq!(router.route(&grid, Trip::new(corner.offset(-40, 0), corner)).unwrap().cost(), 40.0);
}

#[test]
fn bad_trips_are_refused_and_lose_nothing() {
    let (grid, trip) = (Grid::new(9, 9).unwrap(), Trip::new((0, 0), (8, 8)));
    let mut route = router().route(&grid, trip).unwrap();
    let (kept, unworthy) = (route.clone(), [Goal::at((1, 1)).worth(f64::NAN)]);
    for bad in [
        trip.within(f64::NAN),
        trip.within(-1.0),
        Trip::to_best((0, 0), &[]),
        Trip::to_best((0, 0), &unworthy),
        Trip::new((0, 0), Rect::new((1, 1), 0, 4)),
        Trip::new((0, 0), (i32::MAX, i32::MIN)).closest(),
    ] {
        assert!(matches!(router().route_into(&grid, bad, &mut route), Err(NoRoute::Refused(_))));
    }
    assert_eq!(route, kept);
    assert_eq!(
        router().route(&grid, Trip::new((i32::MIN, 0), (1, 1))),
        Err(NoRoute::StartOutOfBounds)
    );
    assert_eq!(router().route(&grid, trip.blocked(&[Cell::new(i32::MAX, i32::MIN)])), Ok(kept));
    assert!(matches!(Router::new(Profile::default().size(0)), Err(Error::BadNumber { .. })));
}
