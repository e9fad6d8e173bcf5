//! Temporary obstacles, against a new graph that has them among its fixed ones.

use crate::worlds::*;
use fastrand::Rng;
use wayfield::visibility::{ObstacleId, Obstacles, Route, Trip, VisibilityGraph};
use wayfield::{Error, NoRoute, Point};

type Outline = Vec<Point>;

fn rectangle(x: f64, y: f64, width: f64, height: f64) -> Outline {
    [(x, y), (x + width, y), (x + width, y + height), (x, y + height)].map(Point::from).to_vec()
}

/// The same edits on an unbaked and a baked graph.
struct Edited {
    fixed: Obstacles,
    graphs: [VisibilityGraph; 2],
    standing: Vec<(ObstacleId, Outline)>,
}

impl Edited {
    fn new(fixed: Obstacles) -> Self {
        Self { graphs: both_levels(&fixed), fixed, standing: Vec::new() }
    }

    /// Adds `outline`, moves an obstacle to it, or removes one.
    fn edit(&mut self, rng: &mut Rng, outline: Outline) {
        let some = rng.usize(..self.standing.len().max(1));
        match (rng.u8(..6), self.standing.get(some).map(|found| found.0)) {
            (0, Some(id)) => {
                self.graphs.iter_mut().for_each(|graph| graph.remove_obstacle(id).unwrap());
                self.standing.remove(some);
            }
            (1, Some(id)) => {
                self.graphs.iter_mut().for_each(|g| g.move_obstacle(id, outline.clone()).unwrap());
                self.standing[some].1 = outline;
            }
            _ => {
                let ids = self.graphs.each_mut().map(|g| g.add_obstacle(outline.clone()).unwrap());
                self.standing.push((ids[0], outline));
            }
        }
    }

    fn built_anew(&self, radius: f64) -> VisibilityGraph {
        let mut all = self.fixed.clone();
        self.standing.iter().for_each(|(_, outline)| all.add(outline.clone()).unwrap());
        all.set_radius(radius).unwrap();
        VisibilityGraph::new(&all).unwrap()
    }

    /// Gives how many routes turn at a temporary corner, and how many goals are out of reach.
    fn assert_as_new(&self, points: &[Point], seed: u64) -> [usize; 2] {
        let (new, mut counts) = (self.built_anew(self.fixed.radius()), [0, 0]);
        let corners: Vec<Point> = self.graphs[0].corners().collect();
        for (a, b) in pairs(points) {
            let trip = Trip::new(a, b);
            let expected = new.length(trip);
            counts[1] += usize::from(expected == Err(NoRoute::Unreachable));
            for graph in &self.graphs {
                let route = graph.route(trip);
                let length = route.clone().map(|route| route.length());
                let same = agree(length.clone().ok(), expected.clone().ok())
                    && length.as_ref().err() == expected.as_ref().err();
                assert!(same, "seed {seed}: {a} to {b} is {route:?}, not {:?}", new.route(trip));
                assert_eq!(graph.length(trip), length);
                let Ok(route) = route else { continue };
                assert!(agree(Some(legs(&route).map(|[p, q]| p.distance(q)).sum()), length.ok()));
                let mut turns = legs(&route).skip(1);
                counts[0] += usize::from(turns.any(|[turn, _]| !corners.contains(&turn)));
            }
        }
        counts
    }

    fn assert_nearest_as_new(&self, points: &[Point], seed: u64) {
        let new = self.built_anew(self.fixed.radius());
        let ends = |route: &Route| [route.points()[0], *route.points().last().unwrap()];
        for (a, b) in pairs(points) {
            let trip = Trip::new(a, b).free_start().closest();
            let expected = new.route(trip);
            for graph in &self.graphs {
                let route = graph.route(trip);
                assert_eq!(route.as_ref().err(), expected.as_ref().err(), "seed {seed}: {a} {b}");
                let (Ok(route), Ok(expected)) = (&route, &expected) else { continue };
                let [start, end] = ends(route);
                assert_eq!(graph.nearest_free(a), Some(start));
                assert!(
                    start.distance(ends(expected)[0]) < 1e-9,
                    "seed {seed}: {a} {route:?} {expected:?}"
                );
                // Where obstacles touch, the last bit of the start decides which side it is on.
                let expected = new.route(Trip::new(start, b).closest()).unwrap();
                let same = agree(Some(end.distance(b)), Some(ends(&expected)[1].distance(b)))
                    && route.is_partial() == expected.is_partial()
                    && agree(Some(route.length()), new.length(Trip::new(start, end)).ok());
                assert!(same, "seed {seed}: {a} to {b} is {route:?}, not {expected:?}");
            }
        }
    }
}

/// A ring on the lattice, whose outline turns at lattice points alone.
fn lattice_outline(rng: &mut Rng, size: i32) -> Outline {
    loop {
        let reach = rng.i32(1..=4);
        let origin = (rng.i32(-1..=size), rng.i32(-1..=size));
        let outline: Outline = random_ring(rng, origin, reach).into_iter().map(point).collect();
        let mut alone = Obstacles::new();
        let rings = alone.add(outline.clone()).and_then(|()| alone.outlines());
        let is_whole = |at: &Point| at.x.fract() == 0.0 && at.y.fract() == 0.0;
        if rings.is_ok_and(|rings| rings.iter().flatten().all(is_whole)) {
            return outline;
        }
    }
}

#[test]
fn random_edits_give_the_answers_of_a_new_graph() {
    let (mut round, mut apart) = (0, 0);
    for seed in seeds(250) {
        let mut rng = Rng::with_seed(seed);
        let world = World::random(&mut rng);
        let mut edited = Edited::new(world.obstacles(point).unwrap());
        for step in 0..12 {
            let outline = lattice_outline(&mut rng, world.size);
            edited.edit(&mut rng, outline);
            if step % 3 == 2 {
                let points: Vec<_> = world.spots(&mut rng, 8).into_iter().map(point).collect();
                let counts = edited.assert_as_new(&points, seed);
                (round, apart) = (round + counts[0], apart + counts[1]);
                edited.assert_nearest_as_new(&points[..3], seed);
            }
        }
    }
    assert!(round > 5000 && apart > 500, "the worlds are too easy: {round}, {apart}");
}

#[test]
fn buildings_on_traced_maps_give_the_answers_of_a_new_graph_at_any_radius() {
    for seed in seeds(8) {
        let mut rng = Rng::with_seed(seed);
        let mut fixed = scattered(seed, 48, [0.03, 0.1][seed as usize % 2]);
        fixed.set_radius([0.0, 0.0, 0.3, 0.5][seed as usize / 2 % 4]).unwrap();
        let mut edited = Edited::new(fixed);
        for _ in 0..50 {
            let [x, y, width, height] = [0..48, 0..48, 1..7, 1..7].map(|r| rng.u8(r).into());
            edited.edit(&mut rng, rectangle(x, y, width, height));
        }
        let mut value = || f64::from(rng.u8(..96)) / 2.0;
        let points: Vec<_> = (0..16).map(|_| Point::new(value(), value())).collect();
        edited.assert_as_new(&points, seed);
        edited.assert_nearest_as_new(&points[..5], seed);
    }
}

/// Outlines that cross themselves and each other at any angle.
#[test]
fn ragged_outlines_keep_within_the_rounding_of_a_radius() {
    let mut compared = 0;
    for seed in seeds(24) {
        let mut rng = Rng::with_seed(seed);
        let radius = [0.0, 0.4][seed as usize % 2];
        let mut fixed = scattered(seed, 24, 0.04);
        fixed.set_radius(radius).unwrap();
        let mut edited = Edited::new(fixed);
        for _ in 0..14 {
            let (x, y) = (rng.f64() * 20.0, rng.f64() * 20.0);
            let outline = (0..5).map(|_| Point::new(x + 5.0 * rng.f64(), y + 5.0 * rng.f64()));
            let outline = outline.collect();
            edited.edit(&mut rng, outline);
        }
        let [thinner, wider] = [radius / 1.02, radius * 1.02].map(|r| edited.built_anew(r));
        let points: Vec<_> =
            (0..8).map(|_| Point::new(rng.f64() * 24.0, rng.f64() * 24.0)).collect();
        for (a, b) in pairs(&points) {
            let length = |g: &VisibilityGraph| g.length(Trip::new(a, b)).unwrap_or(f64::INFINITY);
            let allowed = length(&thinner) - 1e-9..=length(&wider) + 1e-9;
            assert!(edited.graphs.iter().all(|g| allowed.contains(&length(g))), "seed {seed}");
            compared += usize::from(length(&wider).is_finite());
        }
    }
    assert!(compared > 400, "{compared}");
}

#[test]
fn a_route_is_still_free_if_a_new_graph_can_walk_it() {
    let (mut free, mut blocked) = (0, 0);
    for seed in seeds(80) {
        let mut rng = Rng::with_seed(seed);
        let mut edited = Edited::new(scattered(seed, 12, 0.1));
        let mut spot = || point((rng.i32(0..=12), rng.i32(0..=12)));
        let trips: Vec<_> = (0..30).map(|_| Trip::new(spot(), spot())).collect();
        let routes: Vec<_> = edited.graphs[0].route_all(&trips).into_iter().flatten().collect();
        for _ in 0..5 {
            let outline = lattice_outline(&mut rng, 12);
            edited.edit(&mut rng, outline);
        }
        let new = edited.built_anew(0.0);
        for route in &routes {
            let is_straight =
                |[a, b]: [Point; 2]| agree(new.length(Trip::new(a, b)).ok(), Some(a.distance(b)));
            // A turn is open if one can get from just before it to just after it as quickly.
            let is_open = |three: &[Point]| {
                let toward = |end: Point| {
                    Point::new(
                        (63.0 * three[1].x + end.x) / 64.0,
                        (63.0 * three[1].y + end.y) / 64.0,
                    )
                };
                let [a, b] = [three[0], three[2]].map(toward);
                let by_the_turn = a.distance(three[1]) + three[1].distance(b);
                agree(new.length(Trip::new(a, b)).ok(), Some(by_the_turn))
            };
            let expected = new.is_free(route.points()[0])
                && legs(route).all(is_straight)
                && route.points().windows(3).all(is_open);
            assert_eq!(
                edited.graphs[1].is_still_free(route.points()),
                expected,
                "seed {seed}: {route:?}"
            );
            *(if expected { &mut free } else { &mut blocked }) += 1;
        }
    }
    assert!(free > 300 && blocked > 300, "{free} free, {blocked} blocked");
}

#[test]
fn a_gate_closes_a_passage_and_opens_it_again() {
    let mut fixed = Obstacles::new();
    fixed.set_bounds((0.0, 0.0), (10.0, 6.0)).unwrap();
    fixed.add(rectangle(4.0, 0.0, 1.0, 4.0)).unwrap();
    let mut graph = VisibilityGraph::new(&fixed).unwrap();
    let trip = Trip::new((1.0, 5.0), (9.0, 5.0));
    let (open, before) = (graph.route(trip).unwrap(), graph.clone());

    // It touches the wall at one corner only.
    let gate = graph.add_obstacle(rectangle(5.0, 4.0, 1.0, 2.0)).unwrap();
    graph.bake().unwrap();
    assert_eq!(graph.length(trip), Err(NoRoute::Unreachable));
    assert_eq!(graph.length(trip.closest()), Ok(4.0));
    assert!(!graph.is_still_free(open.points()) && before.is_still_free(open.points()));
    assert!(graph.is_still_free(&[]) && !graph.is_still_free(&[Point::new(f64::NAN, 0.0)]));
    let loaded = VisibilityGraph::from_saved(&graph.save(), &fixed).unwrap();
    assert_eq!((before.length(trip), loaded.length(trip)), (Ok(8.0), Ok(8.0)));

    for bad in [vec![], rectangle(0.0, 0.0, 0.0, 1.0), rectangle(f64::NAN, 0.0, 1.0, 1.0)] {
        assert!(matches!(graph.add_obstacle(bad.clone()), Err(Error::Polygon { .. })));
        assert!(matches!(graph.move_obstacle(gate, bad), Err(Error::Polygon { .. })));
    }
    assert_eq!(graph.length(trip), Err(NoRoute::Unreachable));
    graph.remove_obstacle(gate).unwrap();
    assert_eq!(graph.route(trip), Ok(open));
    assert!(matches!(graph.remove_obstacle(gate), Err(Error::StaleId { .. })));

    let limit = f64::from(wayfield::limits::MAX_COORDINATE);
    graph.add_obstacle(rectangle(-limit, -limit, 2.0 * limit, 2.0 * limit)).unwrap();
    assert_eq!(graph.length(trip.free_start()), Err(NoRoute::StartInsideObstacle));
}

/// Large enough that the search runs out of patience, and looks from the goal.
#[test]
fn a_yard_and_a_long_wall_on_a_large_map() {
    let mut edited = Edited::new(scattered(3, 90, 0.08));
    let yard = [(70, 70, 9, 1), (70, 78, 9, 1), (70, 70, 1, 9), (78, 70, 1, 9)];
    for (x, y, width, height) in yard.into_iter().chain([(45, 0, 1, 86)]) {
        let outline = rectangle(x.into(), y.into(), width.into(), height.into());
        let ids =
            edited.graphs.each_mut().map(|graph| graph.add_obstacle(outline.clone()).unwrap());
        edited.standing.push((ids[0], outline));
    }
    let points = [(40.0, 2.0), (50.0, 2.0), (74.0, 74.0)].map(Point::from);
    assert_eq!(edited.assert_as_new(&points, 0)[1], 4);
    edited.assert_nearest_as_new(&points, 0);
}
