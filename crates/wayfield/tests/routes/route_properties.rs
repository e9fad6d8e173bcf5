//! Routes on random worlds.

use crate::common::model::{Agent, Graph, LIMIT, units};
use crate::common::random::{self, cell_in, chance, for_each_seed, pick, pick_from};
use crate::walks::{Reference, squared};
use fastrand::Rng;
use std::task::Poll;
use wayfield::{
    Backend, BlockedCells, Budget, Cell, Diagonals, Goal, Grid, NoRoute, Rect, Route, Router,
    Terrain, Trip,
};

struct Order {
    start: Cell,
    goals: Vec<Goal>,
    blocked: Vec<Cell>,
    range: f64,
    closest: bool,
}

impl Order {
    fn random(rng: &mut Rng, area: Rect) -> Self {
        let (goals, blocked) = (pick(rng, &[1, 1, 1, 3, 12, 60]), pick(rng, &[0, 0, 3, 200]));
        let mut goal = |_| {
            let (longest, worth) = (pick(rng, &[1, 1, 1, 1, 3, 3, 25]), random::cost(rng));
            Goal::at(random::rect_in(rng, area, longest)).worth(pick(rng, &[0.0, worth, -worth]))
        };
        Self {
            goals: (0..goals).map(&mut goal).collect(),
            start: cell_in(rng, area),
            blocked: (0..blocked).map(|_| cell_in(rng, area)).collect(),
            range: pick(rng, &[0.0, 0.0, 0.0, 1.0, 1.5, 7.3]),
            closest: rng.bool(),
        }
    }

    fn trip(&self) -> Trip<'_> {
        let trip = Trip::to_best(self.start, &self.goals).within(self.range).blocked(&self.blocked);
        if self.closest { trip.closest() } else { trip }
    }

    fn check(&self, grid: &Grid, area: Rect, agent: &Agent, answer: &Result<Route, NoRoute>) {
        let own = Rect::new(self.start, agent.size, agent.size);
        let open = area.cells().filter(|&cell| own.contains(cell) || !self.blocked.contains(&cell));
        let reference = Reference::of(Graph::new(grid, agent, &open.collect()), agent);
        if !reference.can_stand(self.start) {
            return assert_eq!(answer, &Err(NoRoute::StartInsideObstacle));
        }
        let costs = reference.graph.costs([(self.start, 0)], true);
        let ends: Vec<_> = (costs.iter())
            .flat_map(|(&cell, &cost)| self.goals.iter().map(move |goal| (cell, cost, goal)))
            .map(|(cell, cost, goal)| (reference.squared_distance(cell, goal.area()), cost, goal))
            .collect();
        let nearest = ends.iter().map(|end| end.0).min().unwrap();
        let arrives = nearest as f64 <= self.range.powi(2);
        if !arrives && !self.closest {
            let refusals = [Err(NoRoute::Unreachable), Err(NoRoute::GoalInsideObstacle)];
            return assert!(refusals.contains(answer), "{answer:?}");
        }
        let counts = |distance| distance == nearest || distance as f64 <= self.range.powi(2);
        let value = |cost, goal: &Goal| cost - if arrives { units(goal.get_worth()) } else { 0 };
        let allowed = ends.iter().filter(|end| counts(end.0) && end.1 <= LIMIT);
        let Some(best) = allowed.map(|end| value(end.1, end.2)).min() else {
            return assert_eq!(answer, &Err(NoRoute::TooFar));
        };
        let route = answer.as_ref().unwrap();
        let (goal, end) = (&self.goals[route.goal()], *route.cells().last().unwrap());
        let walked: Option<i64> = reference.prices_along(route).into_iter().sum();
        assert_eq!((route.cells()[0], route.is_partial()), (self.start, !arrives));
        assert_eq!(walked, Some(units(route.cost())));
        assert_eq!(value(units(route.cost()), goal), best);
        assert!(counts(reference.squared_distance(end, goal.area())));
    }
}

#[test]
fn routes_are_the_cheapest_while_the_map_changes() {
    for_each_seed(70, |rng| {
        let longest = pick(rng, &[12, 40, 70]);
        let (mut grid, agent) = (random::bounded_grid(rng, longest), random::agent(rng));
        let (area, earlier) = (grid.bounds().unwrap(), grid.clone());
        let mut router = Router::new(agent.profile()).unwrap();
        let mut blocked = Vec::new();
        for _ in 0..4 {
            let mut order = Order::random(rng, area);
            if chance(rng, 40) {
                order.blocked = blocked;
            }
            let set = BlockedCells::new(&order.blocked);
            let trip = if rng.bool() { order.trip().blocked_set(&set) } else { order.trip() };
            order.check(&grid, area, &agent, &router.route(&grid, trip));
            blocked = order.blocked;
            if chance(rng, 15) {
                grid = earlier.clone();
            }
            (0..rng.u32(..6)).for_each(|_| random::edit(rng, &mut grid, area));
        }
    });
}

#[test]
fn routes_are_the_cheapest_in_an_endless_world() {
    for_each_seed(60, |rng| {
        let (area, agent) = (random::area(rng, 50), random::agent(rng));
        let mut grid = Grid::unbounded_with(Terrain::WALL);
        random::furnish(rng, &mut grid, area);
        let mut router = Router::new(agent.profile()).unwrap();
        for _ in 0..2 {
            let order = Order::random(rng, area);
            order.check(&grid, area, &agent, &router.route(&grid, order.trip()));
        }
    });
}

#[test]
fn an_answer_depends_on_no_history_budget_or_back_end() {
    for_each_seed(60, |rng| {
        let (mut grid, agent) = (random::bounded_grid(rng, 200), random::agent(rng));
        let area = grid.bounds().unwrap();
        let mut veteran = Router::new(agent.profile()).unwrap();
        for backend in Backend::available().flat_map(|backend| [backend; 2]) {
            let order = Order::random(rng, area);
            let trip = order.trip().smooth().free_start().limit(pick(rng, &[3_000, u64::MAX]));
            let mut fresh = Router::new(agent.profile()).unwrap();
            fresh.set_backend(backend).unwrap();
            let expected = fresh.route(&grid, trip);

            let (mut route, budget) = (Route::default(), Budget::work(rng.u64(..30)));
            let answer = loop {
                match veteran.route_within(&grid, trip, &mut route, budget) {
                    Poll::Ready(answer) => break answer.map(|()| route),
                    Poll::Pending if chance(rng, 10) => random::edit(rng, &mut grid, area),
                    Poll::Pending => {}
                }
            };
            assert_eq!(answer, expected);
            assert_eq!(answer.map(|route| route.cost()), expected.map(|route| route.cost()));
        }
    });
}

#[test]
fn a_route_survives_exactly_the_edits_that_make_no_move_dearer() {
    for_each_seed(120, |rng| {
        let (mut grid, agent) = (random::bounded_grid(rng, 20), random::agent(rng));
        let (area, before) = (grid.bounds().unwrap(), Reference::new(&grid, &agent));
        let trip = Trip::new(cell_in(rng, area), cell_in(rng, area)).closest().free_start();
        let Ok(mut route) = Router::new(agent.profile()).unwrap().route(&grid, trip) else {
            return;
        };
        let (planned, earlier) = (before.prices_along(&route), grid.clone());
        for _ in 0..8 {
            let now = Reference::new(&grid, &agent);
            let waypoint = rng.u32(..route.waypoints().len() as u32) as usize;
            let here = route.waypoints()[waypoint];
            let passed = route.cells().iter().position(|&cell| cell == here).unwrap();
            let mut prices = now.prices_along(&route).into_iter().zip(&planned).skip(passed);
            let holds =
                now.can_stand(here) && prices.all(|(now, then)| now.is_some() && now <= *then);
            assert_eq!(route.survives_from(&grid, waypoint), holds);
            if chance(rng, 30) {
                grid = earlier.clone();
            }
            random::edit(rng, &mut grid, area);
        }
    });
}

/// The cells that a line between centres crosses, each with its share of the line, in integers.
fn crossed(from: Cell, to: Cell) -> Vec<(Cell, f64)> {
    let (dx, dy) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
    let parts = 2 * dx.abs().max(1) * dy.abs().max(1);
    let moved =
        |part: i64, delta: i64| ((2 * part + 1) * delta + parts).div_euclid(2 * parts) as i32;
    let cells: Vec<_> =
        (0..parts).map(|part| from.offset(moved(part, dx), moved(part, dy))).collect();
    cells.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f64 / parts as f64)).collect()
}

#[test]
fn smoothing_breaks_no_rule_and_raises_no_cost() {
    let saved = std::cell::Cell::new(0);
    for_each_seed(200, |rng| {
        let (grid, agent) = (random::bounded_grid(rng, 36), random::agent(rng));
        let reference = Reference::new(&grid, &agent);
        let mut standing = || pick_from(rng, reference.graph.footings.keys().copied());
        let Some((start, goal)) = standing().zip(standing()) else { return };
        let (mut router, trip) = (Router::new(agent.profile()).unwrap(), Trip::new(start, goal));
        let Ok(plain) = router.route(&grid, trip) else { return };
        let mut smooth = router.route(&grid, trip.smooth()).unwrap();
        assert_eq!(smooth.cells(), plain.cells());
        assert!(
            smooth.survives(&grid.clone())
                && smooth.survives(&Grid::from_saved(&grid.save()).unwrap())
        );
        saved.set(saved.get() + plain.waypoints().len() - smooth.waypoints().len());
        assert!(agent.diagonals != Diagonals::None || smooth == plain);

        let prices = reference.prices_along(&plain);
        let place = |cell| plain.cells().iter().position(|&on| on == cell).unwrap();
        for (number, ends) in smooth.waypoints().windows(2).enumerate() {
            let (line, walk) = (crossed(ends[0], ends[1]), place(ends[0])..place(ends[1]));
            let cells = line.iter().map(|&(cell, _)| cell);
            let is_run = cells.clone().eq(plain.cells()[walk.start..=walk.end].iter().copied());
            if smooth.takes_link(number) {
                assert_eq!(walk.len(), 1);
                continue;
            }
            let footing = |cell: Cell| &reference.graph.footings[&cell];
            for (from, to) in cells.clone().zip(cells.clone().skip(1)) {
                assert!(reference.price(from, to, false).is_some(), "{from} to {to}");
                let mut entered = footing(to).structures.keys();
                assert!(is_run || entered.all(|id| footing(from).structures.contains_key(id)));
            }
            let step = |cell| units(footing(cell).multiplier).max(1) as f64;
            let steps = (ends[0].x.abs_diff(ends[1].x)).max(ends[0].y.abs_diff(ends[1].y)) as f64;
            let length = if agent.unit_diagonals {
                steps
            } else {
                (squared(ends[0], ends[1]) as f64).sqrt()
            };
            let mean = line.iter().map(|&(cell, share)| step(cell) * share).sum::<f64>()
                + (step(ends[1]) - step(ends[0])) / 2.0 / steps;
            let penalties: i64 = cells.skip(1).map(|cell| footing(cell).penalty).sum();
            let walked: i64 = prices[walk].iter().flatten().sum();
            assert!(is_run || mean * length + penalties as f64 <= walked as f64 + 1e-3);
        }
    });
    assert!(saved.get() > 0);
}

#[test]
fn a_router_follows_each_change_among_many_links() {
    for_each_seed(20, |rng| {
        let (mut grid, agent) = (random::bounded_grid(rng, 30), random::agent(rng));
        let (area, mut router) = (grid.bounds().unwrap(), Router::new(agent.profile()).unwrap());
        for round in 0..10 {
            for _ in 0..if round == 0 { 150 } else { rng.u8(..3) } {
                let link = wayfield::Link::new(cell_in(rng, area), cell_in(rng, area));
                (0..rng.u8(1..3)).for_each(|_| _ = grid.add_link(link).unwrap());
            }
            let gone = pick_from(rng, grid.links().map(|(id, _)| id));
            gone.into_iter().for_each(|id| _ = grid.remove_link(id).unwrap());
            (0..rng.u8(..8)).for_each(|_| random::edit(rng, &mut grid, area));
            let order = Order::random(rng, area);
            order.check(&grid, area, &agent, &router.route(&grid, order.trip()));
        }
    });
}
