//! Orders tell the truth, and look after themselves.

use crate::common::random::{self, for_each_seed};
use crate::stage::Stage;
use wayfield::crowd::{Agent, AgentId, Crowd, Event, Options, Order, Status};
use wayfield::{
    Cell, Grid, Link, Passage, Point, Profile, Rect, Router, Sight, Structure, Table, TableOptions,
    Terrain, Trip,
};

fn middle(x: i32, y: i32) -> Point {
    Cell::new(x, y).center()
}

fn send(stage: &mut Stage, from: (i32, i32), to: (i32, i32)) -> AgentId {
    stage.add(Agent::at(middle(from.0, from.1)), Order::go_to(middle(to.0, to.1)))
}

fn reload(stage: &mut Stage) {
    let saved = stage.crowd.save(&stage.grid);
    (stage.crowd, stage.grid) = Crowd::from_saved(&saved, Options::default()).unwrap();
}

#[test]
fn one_that_is_cut_off_says_so_and_goes_on_when_the_door_opens() {
    for delay in [0, 6] {
        let mut stage = Stage::open(40, 20);
        let options = Options::default().field_delay(delay).solve_delay(delay);
        stage.crowd = Crowd::with_options(Profile::default(), options).unwrap();
        stage.wall(Rect::new((20, 0), 1, 20));
        stage.clear((20, 10));
        let id = send(&mut stage, (2, 10), (35, 10));
        stage.run(30);
        stage.wall((20, 10));
        stage.run(570);
        assert_eq!(stage.events, [Event::Arrived(id), Event::FellShort(id)]);
        assert!(stage.agent(id).fell_short() && stage.agent(id).status() == Status::Arrived);
        assert_eq!((stage.at(id).cell(), stage.crowd.shared_fields()), ((19, 10).into(), 0));

        reload(&mut stage);
        stage.wall((3, 3));
        stage.run(40);
        stage.clear((20, 10));
        stage.until(200, |stage| stage.events.len() == 3);
        assert!(stage.at(id).distance(middle(35, 10)) < 0.01 && !stage.agent(id).fell_short());
        assert_eq!(stage.events[2], Event::Arrived(id));
    }
}

#[test]
fn every_way_of_opening_sends_on_those_who_fell_short() {
    let openings: [fn(&mut Stage); 3] = [
        |stage| _ = stage.grid.add_link(Link::new((5, 2), (30, 2))).unwrap(),
        |stage| stage.clear((20, 19)),
        |stage| _ = stage.grid.remove(stage.grid.structure_at((20, 0)).unwrap()).unwrap(),
    ];
    for (open, radius) in openings.into_iter().zip([0.4, 0.3, 0.5]) {
        let mut stage = Stage::open(40, 20);
        stage.crowd = Crowd::new(Profile::default().other_structures(Passage::Wall)).unwrap();
        stage.wall(Rect::new((20, 1), 1, 19));
        stage.grid.place(Structure::at((20, 0))).unwrap();
        let order = Order::go_to(middle(35, 10));
        let ids =
            [3, 5, 7].map(|y| stage.add(Agent::at(middle(2, y)).radius(radius), order.clone()));
        stage.until_all_arrive(400);
        assert!(ids.iter().all(|&id| stage.agent(id).fell_short()));
        open(&mut stage);
        stage.run(20);
        stage.until_all_arrive(600);
        assert!(ids.iter().all(|&id| stage.at(id).x > 32.0 && !stage.agent(id).fell_short()));
    }
}

#[test]
fn one_sent_into_a_building_walks_in_when_it_is_gone() {
    for radius in [0.4, 1.4] {
        let mut stage = Stage::open(40, 20);
        stage.wall(Rect::new((20, 5), 9, 11));
        let id = stage.add(Agent::at((3.5, 10.5)).radius(radius), Order::go_to(middle(22, 10)));
        stage.until_all_arrive(200);
        assert!(stage.agent(id).fell_short() && 20.0 - stage.at(id).x < radius + 0.2);
        stage.clear(Rect::new((20, 5), 9, 11));
        stage.until(100, |stage| stage.at(id).distance(middle(22, 10)) < 0.01);
    }
}

#[test]
fn an_order_that_is_repeated_every_frame_still_gets_as_near_as_it_can() {
    let mut stage = Stage::open(40, 20);
    stage.wall(Rect::new((20, 0), 1, 20));
    let id = send(&mut stage, (2, 3), (35, 10));
    stage.until(200, |stage| {
        stage.crowd.order(id, Order::go_to(middle(35, 10))).unwrap();
        stage.at(id).cell() == (19, 10).into()
    });
}

#[test]
fn a_long_wall_on_an_endless_map_is_walked_round() {
    let mut stage = Stage::on(Grid::unbounded());
    stage.wall(Rect::new((10, -60), 1, 120));
    let id = send(&mut stage, (0, 0), (20, 0));
    stage.until_all_arrive(1100);
    assert!(stage.at(id).distance(middle(20, 0)) < 0.01 && stage.events == [Event::Arrived(id)]);
}

#[test]
fn a_goal_off_the_map_is_told_from_a_real_arrival() {
    let mut stage = Stage::open(32, 32);
    let (off, on) = (send(&mut stage, (5, 16), (500, 16)), send(&mut stage, (5, 20), (31, 20)));
    stage.until_all_arrive(300);
    assert!(stage.events.contains(&Event::FellShort(off)) && stage.events.len() == 3);
    assert!(stage.agent(off).fell_short() && !stage.agent(on).fell_short());
    stage.crowd.order(off, Order::idle()).unwrap();
    assert!(!stage.agent(off).fell_short());
}

#[test]
fn melee_needs_a_clear_line() {
    for by_table in [false, true] {
        let mut stage = Stage::open(40, 30);
        stage.crowd = Crowd::default();
        stage.wall(Rect::new((20, 0), 1, 22));
        let mut table =
            Table::new(&stage.grid, Profile::default(), TableOptions::default()).unwrap();
        let foe = stage.add(Agent::at(middle(21, 10)), Order::hold());
        let chase = if by_table { Order::chase_by_table } else { Order::chase }(foe, 1.5);
        let archer = stage.add(Agent::at(middle(19, 2)), chase.clone());
        let fighter = stage.add(Agent::at(middle(18, 3)), chase.with_clear_line());
        reload(&mut stage);
        table.update_within(&stage.grid, wayfield::Budget::work(0)).unwrap();
        stage.until(500, |stage| {
            stage.crowd.consult_now(&mut table).unwrap();
            stage.agent(fighter).status() == Status::Arrived
        });
        let (sight, at) = (Profile::default(), stage.at(fighter));
        assert!(Sight::new(&stage.grid, &sight).can_see(at, middle(21, 10)).unwrap());
        assert!(at.distance(middle(21, 10)) < 2.4 && stage.at(archer).x < 20.0);
    }
}

#[test]
fn a_group_walks_one_tight_route() {
    let mut stage = Stage::open(60, 40);
    [(15, 0), (30, 12), (45, 0)].into_iter().for_each(|top| stage.wall(Rect::new(top, 1, 28)));
    let corners = [(15., 28.), (16., 28.), (30., 12.), (31., 12.), (45., 28.), (46., 28.)];
    let clear = |(x, y): (f64, f64)| {
        (x + if x % 15.0 == 0.0 { -0.4 } else { 0.4 }, y + if y > 20.0 { 0.4 } else { -0.4 })
    };
    let route = corners.into_iter().map(clear).chain([(54.5, 6.5)]);
    stage.fill(Rect::new((3, 3), 6, 6), 36, Order::route(route));
    stage.until_all_arrive(2400);
    assert!(stage.positions().iter().all(|at| at.distance((54.5, 6.5)) < 7.0));
}

#[test]
fn a_route_is_found_again_after_any_shove_or_building() {
    for_each_seed(30, |rng| {
        let (mut stage, map) = (Stage::open(50, 40), Rect::new((3, 3), 42, 32));
        (0..14).for_each(|_| stage.wall(random::rect_in(rng, map, 7).intersection(map).unwrap()));
        let mut router = Router::new(Profile::default()).unwrap();
        let route = router.route(&stage.grid, Trip::new((0, 0), (49, 39)).smooth()).unwrap();
        let points = route.waypoints().iter().map(|cell| cell.center());
        let id = stage.add(Agent::at(middle(0, 0)), Order::route(points));
        stage.run(rng.u32(10..200) as usize);
        if rng.bool() {
            let edge = random::pick(rng, &[(0, 39), (49, 0), (25, 1), (1, 20)]);
            stage.crowd.teleport(id, middle(edge.0, edge.1)).unwrap();
        } else {
            let ahead = route.cells()[route.cells().len() * 3 / 4];
            stage.wall(Rect::from(ahead).grown(2).intersection(map).unwrap_or(Rect::new(
                (9, 9),
                1,
                1,
            )));
        }
        stage.run(rng.u32(..90) as usize);
        reload(&mut stage);
        stage.until_all_arrive(1500);
        assert!(stage.at(id).distance(middle(49, 39)) < 0.01 && stage.crowd.shared_fields() == 0);
    });
}

#[test]
fn a_route_whose_end_is_walled_off_falls_short() {
    let mut stage = Stage::open(30, 9);
    let id = stage.add(Agent::at(middle(1, 4)), Order::route([middle(18, 1), middle(25, 4)]));
    stage.wall(Rect::new((15, 0), 1, 9));
    stage.until_all_arrive(300);
    assert_eq!((stage.at(id).cell(), stage.agent(id).fell_short()), ((14, 4).into(), true));
}

fn gates(width: u32, rows: &[i32]) -> Stage {
    let mut stage = Stage::open(40, 40);
    stage.wall(Rect::new((20, 0), 1, 40));
    rows.iter().for_each(|&y| stage.clear(Rect::new((20, y), 1, width)));
    stage
}

fn plug(stage: &mut Stage, y: i32, width: u32) -> Vec<AgentId> {
    let cells = Rect::new((20, y), 1, width).cells();
    cells.map(|cell| stage.add(Agent::at(cell.center()).radius(0.5), Order::hold())).collect()
}

#[test]
fn walkers_go_round_a_plugged_gate() {
    for (width, walkers, chases) in [(1, 1, false), (3, 1, false), (2, 25, false), (1, 1, true)] {
        let mut stage = gates(width, &[10, 18, 30]);
        plug(&mut stage, 10, width);
        plug(&mut stage, 18, width);
        let foe = stage.add(Agent::at(middle(35, 8)), Order::hold());
        let order = if chases { Order::chase(foe, 1.0) } else { Order::go_to(middle(35, 12)) };
        let ids = stage.fill(Rect::new((5, 10), 5, 5), walkers, order);
        stage.run(200);
        reload(&mut stage);
        stage
            .until(1500, |stage| ids.iter().all(|&id| stage.agent(id).status() == Status::Arrived));
        assert!(ids.iter().all(|&id| stage.at(id).x > 28.0 && !stage.agent(id).fell_short()));
    }
}

#[test]
fn with_no_other_gate_a_walker_is_stuck_until_the_holder_leaves() {
    let mut stage = gates(1, &[10]);
    let (holder, id) = (plug(&mut stage, 10, 1)[0], send(&mut stage, (5, 10), (35, 10)));
    stage.until(300, |stage| stage.agent(id).status() == Status::Stuck);
    for _ in 0..300 {
        stage.step();
        assert_eq!(stage.agent(id).status(), Status::Stuck);
    }
    stage.crowd.remove(holder).unwrap();
    stage.until_all_arrive(200);
    assert_eq!(stage.events, [Event::Stuck(id), Event::Arrived(id)]);
}

#[test]
fn chasers_from_afar_catch_a_target_that_has_moved_on() {
    for grid in [Grid::new(700, 120).unwrap(), Grid::unbounded_with(Terrain::GROUND)] {
        let mut stage = Stage::on(grid);
        stage.time = 0.1;
        stage.wall(Rect::new((60, 0), 1, 100));
        let prey = stage.add(Agent::at(middle(20, 20)).speed(2.0), Order::go_to(middle(62, 5)));
        let starts = [(30, 30), (90, 50), (250, 10), (650, 100)];
        let ids = starts
            .map(|(x, y)| stage.add(Agent::at(middle(x, y)).speed(9.0), Order::chase(prey, 1.0)));
        stage.until_all_arrive(1500);
        assert!(ids.iter().all(|&id| stage.at(id).distance(middle(62, 5)) < 3.0));
    }
}
