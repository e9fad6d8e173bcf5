//! Small cases with known answers.

use crate::stage::Stage;
use wayfield::crowd::{Agent, Event, Order, Status};
use wayfield::{Grid, Rect};

#[test]
fn an_agent_stops_on_its_goal_without_overshoot() {
    for kind in 0..3 {
        let mut stage = Stage { time: 1.0, ..Stage::open(20, 3) };
        let follow = Order::follow(stage.field_to((10, 1)));
        let order = [follow, Order::go_to((10.5, 1.5)), Order::route([(10.5, 1.5)])][kind].clone();
        let id = stage.add(Agent::at((0.5, 1.5)).speed(4.0), order);
        for walked in [4.0, 8.0, 10.0, 10.0, 10.0] {
            stage.step();
            assert!(stage.at(id).distance((0.5 + walked, 1.5)) < 1e-4, "{:?}", stage.agent(id));
        }
        assert_eq!(stage.events, [Event::Arrived(id)]);
    }
}

#[test]
fn a_sluggish_agent_speeds_up_and_slows_down_within_its_acceleration() {
    let mut stage = Stage::open(60, 9);
    let id =
        stage.add(Agent::at((1.5, 4.5)).speed(6.0).acceleration(3.0), Order::go_to((50.2, 4.5)));
    let (mut last, mut fastest) = (0.0, 0.0);
    stage.until(600, |stage| {
        let speed = stage.agent(id).velocity()[0];
        assert!((speed - last).abs() <= 3.01 * stage.time && stage.at(id).x < 50.2001);
        (last, fastest) = (speed, speed.max(fastest));
        stage.agent(id).status() == Status::Arrived
    });
    assert!((fastest - 6.0).abs() < 1e-3 && stage.at(id).x > 50.19);
}

#[test]
fn a_walk_along_a_tile_border_or_through_a_corner_gets_closer_on_every_tick() {
    let trips = [
        ((16.0, 2.0), (16.0, 60.0)),
        ((60.0, 32.0), (1.0, 32.0)),
        ((2.0, 2.0), (62.0, 62.0)),
        ((60.0, 4.0), (4.0, 60.0)),
    ];
    for ((from, to), speed) in trips.into_iter().flat_map(|trip| [(trip, 0.1), (trip, 3.0)]) {
        let mut stage = Stage { time: 1.0, ..Stage::open(64, 64) };
        let id = stage.add(Agent::at(from).speed(speed), Order::go_to(to));
        let mut left = stage.at(id).distance(to);
        stage.until(1000, |stage| {
            let before = std::mem::replace(&mut left, stage.at(id).distance(to));
            assert!(left < before && before - left > 0.999 * before.min(speed) - 1e-4, "{from:?}");
            left < 1e-3
        });
    }
}

#[test]
fn nine_agents_that_share_a_goal_come_to_rest() {
    for follows in [false, true] {
        let mut stage = Stage::open(30, 30);
        let order = if follows {
            Order::follow(stage.field_to((20, 20)))
        } else {
            Order::go_to((20.5, 20.5))
        };
        for cell in Rect::new((2, 2), 3, 3).cells() {
            stage.add(Agent::at(cell.center()).radius(0.5), order.clone());
        }
        stage.until_all_arrive(500);
        stage.run(50);
        assert!(stage.overlaps().iter().all(|&overlap| overlap < 0.05));
        assert!(stage.unrest(100) < 0.01);
        assert!(
            stage.positions().iter().all(|at| at.distance((20.5, 20.5)) < 3.5),
            "{:?}",
            stage.positions()
        );
        assert_eq!(stage.events.len(), 9);
    }
}

#[test]
fn two_on_one_point_part_in_the_same_way_on_every_run() {
    let run = || {
        let mut stage = Stage::on(Grid::unbounded());
        let [a, b] = [(); 2].map(|()| stage.add(Agent::at((3.0, 3.0)).radius(0.5), Order::idle()));
        stage.run(50);
        assert!((0.95..1.1).contains(&stage.at(a).distance(stage.at(b))));
        stage.positions()
    };
    assert_eq!(run(), run());
}

#[test]
fn two_pairs_that_meet_in_a_corridor_one_cell_wide_squeeze_past() {
    let mut stage = Stage::sketch("################/................/################");
    for (from, to) in [(0.5, 15.5), (1.5, 15.5), (14.5, 0.5), (15.5, 0.5)] {
        stage.add(Agent::at((from, 1.5)), Order::go_to((to, 1.5)));
    }
    stage.until_all_arrive(600);
    let sides: Vec<_> = stage.positions().iter().map(|at| at.x > 8.0).collect();
    assert_eq!(sides, [true, true, false, false]);
}

#[test]
fn the_heavy_push_the_light() {
    let mut stage = Stage::open(20, 20);
    let light = stage.add(Agent::at((10.0, 10.0)), Order::idle());
    let heavy = stage.add(Agent::at((10.3, 10.0)).mass(8.0), Order::idle());
    stage.run(50);
    let ratio = (10.0 - stage.at(light).x) / (stage.at(heavy).x - 10.3);
    assert!((ratio - 8.0).abs() < 0.1, "{ratio}");

    let crossing = |mass: f64| {
        let mut stage = Stage::open(60, 10);
        stage.fill(Rect::new((10, 0), 30, 10), 300, Order::velocity([0.2, 0.0]));
        let id = stage.add(Agent::at((2.0, 5.0)).mass(mass), Order::go_to((58.0, 5.0)));
        stage.until(9000, |stage| stage.at(id).x > 50.0)
    };
    let (giant, equal) = (crossing(30.0), crossing(1.0));
    assert!(giant < 400 && giant < equal, "{giant} {equal}");
}

#[test]
fn agents_walk_round_trees_that_nothing_moves() {
    for (radius, offset) in [(0.3, 0.0), (1.5, 0.0), (4.0, 0.2), (4.0, -0.2)] {
        let mut stage = Stage::open(40, 21);
        let tree = stage.add(Agent::at((20.5, 10.5 + offset)).radius(radius), Order::hold());
        let planted = stage.at(tree);
        let id = stage.add(Agent::at((2.5, 10.5)).mass(1000.0), Order::go_to((38.5, 10.5)));
        stage.until(400, |stage| {
            assert!(stage.at(id).distance(planted) > 0.93 * (radius + 0.4));
            stage.agent(id).status() == Status::Arrived
        });
        assert_eq!((stage.at(tree), stage.agent(tree).status()), (planted, Status::Holding));
    }
}
