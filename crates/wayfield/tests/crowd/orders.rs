//! Each order does what it says.

use crate::common::random::{self, for_each_seed};
use crate::common::sketch::Sketch;
use crate::stage::{FRAME, Stage};
use wayfield::crowd::{Agent, Crowd, Event, Options, Order, Placement, Plane, Status};
use wayfield::{
    Diagonals, Field, Goal, Grid, Link, Passage, Point, Profile, Rect, Structure, Terrain,
};

#[test]
fn a_lone_agent_of_any_size_gets_wherever_the_field_has_a_route() {
    let walks = std::cell::Cell::new(0);
    for_each_seed(300, |rng| {
        let (map, size) = (Rect::new((-20, -9), 40, 30), random::pick(rng, &[1, 1, 2, 3]));
        let mut stage = Stage::on(Grid::bounded(map, Terrain::GROUND).unwrap());
        let odds = rng.u32(6..30) * size * size;
        for cell in map.cells() {
            match rng.u32(..odds) {
                0 => stage.wall(cell),
                1 => drop(stage.grid.place(Structure::at(cell)).unwrap()),
                2 => stage.grid.set_terrain(cell, Terrain::new(rng.u16(11..=20))).unwrap(),
                _ => {}
            }
        }
        stage
            .grid
            .add_link(Link::new(random::cell_in(rng, map), random::cell_in(rng, map)))
            .unwrap();
        let diagonals = random::pick(rng, &[Diagonals::Strict, Diagonals::Loose, Diagonals::None]);
        let profile = Sketch::profile().other_structures(Passage::Wall).diagonals(diagonals);
        let (start, goal) = (random::cell_in(rng, map), random::cell_in(rng, map));
        let mut field = Field::new(profile.clone().size(size));
        field.add_goal(Goal::at(goal)).unwrap();
        field.update(&stage.grid).unwrap();
        let Some(cost) = field.cost(start) else { return };

        stage.crowd = Crowd::new(profile).unwrap();
        stage.time = random::pick(rng, &[FRAME, 0.1, 0.5]);
        let order = if rng.bool() {
            Order::go_to(goal.center())
        } else {
            Order::follow(stage.crowd.add_field(field).unwrap())
        };
        let agent = Agent::at(Rect::new(start, size, size).center());
        let id = stage
            .add(agent.radius(f64::from(size) / 2.0 - random::pick(rng, &[0.0, 0.1, 0.4])), order);
        stage.until_all_arrive((cost * (0.5 / stage.time).max(2.0)) as usize + 60);
        assert!(
            stage.at(id).distance(goal.center()) < f64::from(size),
            "{:?} {goal}",
            stage.agent(id)
        );
        walks.set(walks.get() + 1);
    });
    assert!(walks.get() > 0);
}

#[test]
fn walkers_follow_the_grid_and_their_goals_as_they_change() {
    let mut stage = Stage::sketch("........./.#######./.........");
    let field = stage.field_to((8, 0));
    let id = stage.add(Agent::at((0.5, 0.5)), Order::follow(field));
    stage.run(5);
    stage.wall((6, 0));
    stage.until(60, |stage| stage.at(id).y > 2.0);
    stage.wall((6, 2));
    stage.until(20, |stage| stage.agent(id).status() == Status::NoRoute);
    stage.clear((6, 0));
    stage.until_all_arrive(150);

    let goals = stage.crowd.field_mut(field).unwrap();
    goals.clear_goals();
    goals.add_goal(Goal::at((0, 2))).unwrap();
    stage.until(150, |stage| stage.at(id).distance((0.5, 2.5)) < 1e-3);
    stage.crowd.remove_field(field).unwrap();
    stage.step();
    assert_eq!(
        stage.events,
        [Event::Stuck(id), Event::Arrived(id), Event::Arrived(id), Event::TargetGone(id)]
    );
    assert_eq!(stage.agent(id).status(), Status::Idle);
}

#[test]
fn a_group_goes_as_near_as_it_can_to_a_point_that_it_cannot_reach() {
    for endless in [false, true] {
        for (point, ends) in
            [((20.5, 5.5), [19.6, 21.5]), ((25.5, 5.5), [19.5, 25.5]), ((2.5, 5.5), [2.5, 21.5])]
        {
            let mut stage = if endless {
                Stage::on(Grid::unbounded_with(Terrain::WALL))
            } else {
                Stage::open(40, 11)
            };
            stage.clear(Rect::new((0, 0), 40, 11));
            stage.wall(Rect::new((20, 0), 1, 11));
            let ids = [5.0, 35.0].map(|x| stage.add(Agent::at((x, 1.0)), Order::go_to(point)));
            stage.until_all_arrive(300);
            for (id, x) in ids.into_iter().zip(ends) {
                assert!(
                    stage.at(id).distance((x, 5.5)) < 0.2,
                    "{:?} for {point:?}",
                    stage.agent(id)
                );
            }
            let short = ids.iter().filter(|&&id| stage.at(id).cell() != Point::from(point).cell());
            assert!(stage.events.len() == 2 + short.count() && stage.crowd.shared_fields() == 0);
        }
    }
    let mut stage = Stage::open(10, 10);
    let id = stage.add(Agent::at((1.0, 1.0)), Order::go_to((500.0, 5.5)));
    stage.until_all_arrive(200);
    assert_eq!(stage.at(id).cell(), (9, 5).into());
}

#[test]
fn a_group_shares_a_field_for_each_profile_and_size() {
    let mut stage = Stage::open(30, 9);
    stage.wall(Rect::new((15, 0), 1, 7));
    let flying = stage.crowd.add_profile(Profile::default().terrain(Terrain::WALL, 1.0)).unwrap();
    let walkers = stage.fill(Rect::new((0, 0), 3, 3), 9, Order::go_to((28.0, 1.0)));
    let flyer = stage.add(Agent::at((5.0, 1.0)).profile(flying), Order::go_to((28.0, 1.0)));
    assert_eq!(stage.crowd.shared_fields(), 2);
    (0..200).for_each(|_| {
        stage.crowd.step(&stage.grid, FRAME).unwrap();
        assert!(stage.at(flyer).y < 1.5);
    });
    assert_eq!(stage.crowd.shared_fields(), 1);
    stage.crowd.order_all(&walkers[1..], Order::hold()).unwrap();
    stage.crowd.remove(walkers[0]).unwrap();
    assert_eq!(stage.crowd.shared_fields(), 0);
}

#[test]
fn chasers_keep_within_range_until_their_target_is_gone() {
    let mut stage = Stage::open(60, 30);
    stage.wall(Rect::new((20, 0), 1, 25));
    let prey = stage.add(Agent::at((30.0, 3.0)).speed(2.0), Order::go_to((55.0, 20.0)));
    let hunters = stage.fill(Rect::new((2, 2), 2, 2), 4, Order::chase(prey, 1.5));
    stage.until_all_arrive(800);
    assert_eq!(stage.crowd.shared_fields(), 1);
    for &id in &hunters {
        assert!((1.5..2.45).contains(&stage.at(id).distance(stage.at(prey))));
    }
    stage.crowd.teleport(prey, (3.0, 3.0)).unwrap();
    stage.until(800, |stage| hunters.iter().all(|&id| stage.at(id).distance((3.0, 3.0)) < 2.45));
    stage.crowd.remove(prey).unwrap();
    stage.step();
    assert!(
        stage.crowd.events().iter().copied().eq(hunters.iter().copied().map(Event::TargetGone))
    );
    assert_eq!(stage.crowd.shared_fields(), 0);
}

#[test]
fn a_crowd_walks_one_route_past_each_waypoint() {
    let mut stage = Stage::open(40, 40);
    let waypoints = [(30.0, 5.0), (30.0, 30.0), (8.0, 30.0)];
    let ids = stage.fill(Rect::new((2, 2), 5, 6), 30, Order::route(waypoints));
    let mut passed = [0; 30];
    stage.until(1200, |stage| {
        for (passed, &id) in passed.iter_mut().zip(&ids) {
            *passed += usize::from(
                waypoints[..2].get(*passed).is_some_and(|&at| stage.at(id).distance(at) < 2.0),
            );
        }
        stage.crowd.agents().all(|agent| agent.status() == Status::Arrived)
    });
    assert!(
        passed == [2; 30] && stage.positions().iter().all(|at| at.distance((8.0, 30.0)) < 8.0),
        "{:?}",
        stage.positions()
    );
}

#[test]
fn agents_take_links_by_field_and_by_route() {
    for order in [Order::go_to((9.5, 0.5)), Order::route([(3.5, 0.5), (6.5, 0.5), (9.5, 0.5)])] {
        let mut stage = Stage::sketch("....##....");
        stage.grid.add_link(Link::new((3, 0), (6, 0))).unwrap();
        let id = stage.add(Agent::at((0.5, 0.5)), order);
        stage.until_all_arrive(90);
        let [Event::TookLink { agent, from, to, .. }, Event::Arrived(_)] = stage.events[..] else {
            panic!("{:?}", stage.events)
        };
        assert_eq!((agent, from, to), (id, (3, 0).into(), (6, 0).into()));
    }
}

#[test]
fn terrain_slows_agents_unless_told_not_to() {
    for (slows, walked) in [(true, 1.0), (false, 4.0)] {
        let mut stage = Stage::sketch("44444444");
        stage.crowd =
            Crowd::with_options(Sketch::profile(), Options::default().terrain_slows(slows))
                .unwrap();
        let id = stage.add(Agent::at((0.5, 0.5)).acceleration(1e9), Order::go_to((7.5, 0.5)));
        stage.run(30);
        assert!((stage.at(id).x - 0.5 - walked).abs() < 1e-3);
    }
}

#[test]
fn a_game_with_its_own_physics_gets_velocities_and_moves_the_agents() {
    let mut stage = Stage::open(30, 20);
    stage.wall(Rect::new((15, 0), 1, 15));
    stage.fill(Rect::new((2, 2), 4, 4), 16, Order::go_to((25.0, 4.0)));
    for _ in 0..600 {
        let before = stage.positions();
        stage.crowd.steer(&stage.grid, FRAME).unwrap();
        assert_eq!(stage.positions(), before);
        let moved = stage.crowd.agents().map(|agent| {
            let (at, [x, y]) = (agent.position(), agent.velocity());
            (agent.id(), Point::new(at.x + 0.9 * x * FRAME, at.y + 0.9 * y * FRAME))
        });
        stage.crowd.set_positions(&moved.collect::<Vec<_>>()).unwrap();
    }
    assert!(
        stage
            .crowd
            .agents()
            .all(|a| a.status() == Status::Arrived && a.position().distance((25.0, 4.0)) < 6.0)
    );
}

#[test]
fn world_units_change_nothing_but_the_numbers() {
    let run = |placement: Placement| {
        let mut stage = Stage::open(30, 20);
        stage.wall(Rect::new((15, 0), 1, 15));
        let mut crowd =
            Crowd::with_options(Profile::default(), Options::default().placement(placement))
                .unwrap();
        let cell = placement.get_cell_size();
        let mut add = |at: (f64, f64)| {
            let agent = Agent::at(placement.to_world(at)).radius(0.75 * cell).speed(3.0 * cell);
            crowd.add(agent.acceleration(9.0 * cell)).unwrap()
        };
        let ids = [add((3.0, 3.0)), add((3.0, 8.0)), add((20.0, 18.0))];
        let orders = [
            Order::go_to(placement.to_world((25.0, 4.0))),
            Order::chase(ids[0], 2.0 * cell),
            Order::velocity([0.0, -cell]),
        ];
        ids.into_iter().zip(orders).for_each(|(id, order)| crowd.order(id, order).unwrap());
        (0..300).for_each(|_| crowd.step(&stage.grid, FRAME).unwrap());
        let in_cells = crowd.agents().map(|a| {
            (placement.to_cells(a.position()), a.velocity().map(|v| v / cell), a.radius() / cell)
        });
        in_cells.collect::<Vec<_>>()
    };
    let world = Placement::default().cell_size(0.25).origin([100.0, 5.0, -40.0]).plane(Plane::Xz);
    assert_eq!(run(world), run(Placement::default()));
    assert_eq!(world.lift(world.to_world((4.0, 8.0))), [101.0, 5.0, -38.0]);
}

#[test]
fn a_field_that_the_game_keeps_up_leads_by_its_last_answer() {
    let mut stage = Stage::open(40, 3);
    let id = stage.field_to((39, 1));
    let walker = stage.add(Agent::at((30.5, 1.5)), Order::follow(id));
    stage.step();
    stage.crowd.set_upkeep(id, false).unwrap();
    let field = stage.crowd.field_mut(id).unwrap();
    field.clear_goals();
    field.add_goal(Goal::at((20, 1))).unwrap();
    let mut elsewhere = field.clone();
    let later = field.add_goal(Goal::at((0, 1)).worth(99.0)).unwrap();
    stage.until_all_arrive(200);
    assert_eq!(stage.at(walker).cell().x, 39);

    elsewhere.update(&stage.grid).unwrap();
    stage.crowd.field_mut(id).unwrap().adopt(elsewhere);
    stage.run(200);
    assert!(
        stage.at(walker).cell().x == 20 && stage.crowd.field(id).unwrap().goal(later).is_some()
    );

    stage.crowd.set_upkeep(id, true).unwrap();
    stage.run(200);
    assert_eq!(stage.at(walker).cell().x, 0);
}
