//! Nobody gets into a wall, and whoever is put in one gets out.

use crate::common::random::{self, for_each_seed};
use crate::stage::Stage;
use wayfield::crowd::{Agent, Crowd, Event, Options, Order, Status};
use wayfield::{Budget, Grid, Passage, Profile, Rect, Structure, Tags, Terrain};

#[test]
fn no_speed_or_time_step_takes_a_centre_into_or_through_a_wall() {
    for_each_seed(60, |rng| {
        let (map, pen) = (Rect::new((0, 0), 40, 40), Rect::new((8, 8), 24, 24));
        let mut stage = Stage::open(40, 40);
        // A diamond of cells that touch only at their corners, or a square one cell thick.
        let is_diamond = rng.bool();
        let ring = |x: i32, y: i32| {
            if is_diamond {
                (x - 20).abs() + (y - 20).abs()
            } else {
                (x - 20).abs().max((y - 20).abs())
            }
        };
        for cell in map.cells().filter(|cell| ring(cell.x, cell.y) == 15 || rng.u8(..) < 12) {
            match (cell.x + cell.y) % 3 {
                0 => drop(stage.grid.place(Structure::at(cell)).unwrap()),
                _ => stage.wall(cell),
            }
        }
        let mut ids = Vec::new();
        while ids.len() < 60 {
            let (cell, radius) =
                (random::cell_in(rng, pen), random::pick(rng, &[0.01, 0.4, 0.5, 0.8, 1.4]));
            let is_free =
                |cell: wayfield::Cell| !stage.is_solid(&Profile::default(), cell.center());
            if ring(cell.x, cell.y) < 13
                && Rect::from(cell).grown(u32::from(radius > 0.5)).cells().all(is_free)
            {
                let agent = Agent::at(cell.center())
                    .radius(radius)
                    .mass(random::pick(rng, &[0.001, 1.0, 1e6]));
                ids.push(
                    stage.crowd.add(agent.speed(random::pick(rng, &[0.0, 4.0, 1e6]))).unwrap(),
                );
            }
        }
        for _ in 0..40 {
            for &id in &ids {
                let speed = random::pick(rng, &[1.0, 30.0, 1e6]);
                let order = match rng.u8(..40) {
                    0 => Order::go_to((1.0, 1.0)),
                    1 => Order::route([(39.0, 39.0), (-50.0, 20.0)]),
                    2..12 => {
                        Order::velocity([0; 2].map(|_| speed * f64::from(rng.i8(-2..=2)) / 2.0))
                    }
                    _ => continue,
                };
                stage.crowd.order(id, order).unwrap();
            }
            stage.time = random::pick(rng, &[1e-9, 0.01, 0.1, 1.0, 1e6]);
            stage.step();
            for agent in stage.crowd.agents() {
                let cell = agent.position().cell();
                assert!(agent.status() != Status::InWall && ring(cell.x, cell.y) < 15, "{agent:?}");
                assert!(agent.velocity().iter().all(|part| part.is_finite()));
            }
        }
    });
}

#[test]
fn an_agent_slides_along_a_wall() {
    let mut stage = Stage::open(40, 10);
    stage.wall(Rect::new((0, 5), 40, 1));
    let id =
        stage.add(Agent::at((2.0, 4.0)).acceleration(f64::INFINITY), Order::velocity([3.0, 2.0]));
    stage.run(150);
    assert!(stage.at(id).distance((17.0, 4.6)) < 1e-3, "{}", stage.at(id));
}

#[test]
fn a_closed_door_holds_agents_even_while_their_field_is_behind() {
    const DOOR: Tags = Tags::bit(0);
    const OPEN: Tags = Tags::bit(1);
    let mut stage = Stage::sketch("......#.../........../......#...");
    let profile =
        Profile::default().structures(OPEN, Passage::Ignore).structures(DOOR, Passage::Open(1.0));
    let options = Options::default().field_delay(1000).field_budget(Budget::work(1));
    stage.crowd = Crowd::with_options(profile, options).unwrap();
    let id = stage.add(Agent::at((0.5, 1.5)), Order::go_to((9.5, 1.5)));
    stage.run(5);
    let door = stage.grid.place(Structure::at((6, 1)).tags(DOOR)).unwrap();
    stage.run(200);
    assert!(stage.at(id).x < 5.601 && stage.agent(id).blocker(&stage.grid) == Some(door));
    assert_eq!(
        (stage.agent(id).status(), &stage.events[..]),
        (Status::Stuck, &[Event::Stuck(id)][..])
    );
    stage.grid.set_tags(door, OPEN).unwrap();
    stage.until_all_arrive(60);
    assert_eq!(stage.agent(id).blocker(&stage.grid), None);
}

#[test]
fn an_agent_that_is_built_over_leaves_by_the_side_it_came_from() {
    for (thickness, side, radius) in [(1, 1.0, 0.4), (1, -1.0, 0.4), (6, 1.0, 0.4), (6, -1.0, 0.9)]
    {
        let mut stage = Stage::open(60, 30);
        let id = stage.add(
            Agent::at((30.0 - 12.0 * side, 15.2)).radius(radius),
            Order::velocity([4.0 * side, 0.3]),
        );
        // It is nearly through.
        stage.until(200, |stage| (stage.at(id).x - 30.0) * side > -0.25);
        let left = if side > 0.0 { 30 - thickness } else { 30 };
        stage.grid.place(Structure::at(Rect::new((left, 0), thickness as u32, 30))).unwrap();
        stage.step();
        assert_eq!(stage.agent(id).status(), Status::InWall);
        stage.until(100, |stage| stage.agent(id).status() != Status::InWall);
        stage.run(20);
        assert!((30.0 - stage.at(id).x) * side > f64::from(thickness), "{:?}", stage.agent(id));
    }
}

#[test]
fn an_agent_that_starts_in_a_wall_or_off_the_map_walks_out_and_goes_on() {
    for start in [(1.3, 0.5), (3.5, 1.5), (-7.0, 1.0)] {
        let mut stage = Stage::sketch(".#.#../...#../......");
        let id = stage.add(Agent::at(start), Order::go_to((5.5, 0.5)));
        let mut last = stage.at(id);
        stage.until(200, |stage| {
            assert!(std::mem::replace(&mut last, stage.at(id)).distance(stage.at(id)) < 0.55);
            stage.agent(id).status() == Status::Arrived
        });
    }
    let mut stage = Stage::sketch("##/##");
    let id = stage.add(Agent::at((1.0, 1.0)), Order::idle());
    stage.run(300);
    assert_eq!(
        (stage.agent(id).status(), &stage.events[..]),
        (Status::InWall, &[Event::Stuck(id)][..])
    );
}

#[test]
fn agents_on_an_unloaded_chunk_wait_and_say_so() {
    const NOTHING: Terrain = Terrain::new(9);
    for (background, chunk) in
        [(Terrain::WALL, Rect::new((0, 0), 32, 32)), (NOTHING, Rect::new((0, 0), 21, 32))]
    {
        let mut stage = Stage::on(Grid::unbounded_with(background));
        stage.crowd = Crowd::new(Profile::default().wall(NOTHING)).unwrap();
        stage.clear(Rect::new((0, 0), 64, 32));
        let id = stage.add(Agent::at((17.5, 9.5)), Order::go_to((60.5, 9.5)));
        stage.run(10);
        let (chunk, left_at) = (stage.grid.unload(chunk).unwrap(), stage.at(id));
        stage.run(50);
        assert_eq!((stage.agent(id).status(), stage.at(id)), (Status::Unloaded, left_at));
        stage.grid.load(&chunk).unwrap();
        stage.until_all_arrive(400);
        assert!(stage.at(id).x > 60.0);
    }
}

#[test]
fn all_under_a_large_building_leave_by_their_nearest_side() {
    for radius in [0.4, 1.4] {
        let (mut stage, building) = (Stage::open(80, 80), Rect::new((20, 20), 41, 41));
        let inside = building.cells().step_by(97).filter(|cell| cell.x.min(cell.y) > 22);
        let starts: Vec<_> = inside.map(|cell| cell.center()).collect();
        starts.iter().for_each(|&at| _ = stage.add(Agent::at(at).radius(radius), Order::idle()));
        stage.grid.place(wayfield::Structure::at(building)).unwrap();
        stage.until(200, |stage| stage.crowd.agents().all(|agent| agent.status() == Status::Idle));
        for (start, end) in starts.into_iter().zip(stage.positions()) {
            let depth = 20.5 - (start.x - 40.5).abs().max((start.y - 40.5).abs());
            assert!(!building.contains(end.cell()) && start.distance(end) < depth + 4.0 * radius);
        }
        assert!(stage.events.is_empty());
    }
}
