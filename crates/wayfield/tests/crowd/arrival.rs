//! When the members of a group count as arrived.

use crate::stage::Stage;
use wayfield::crowd::{Event, Order, Status};
use wayfield::{Goal, Rect};

#[test]
fn a_huddle_does_not_stop_at_a_gate() {
    let (mut stage, yard) = (Stage::open(64, 40), Rect::new((31, 10), 20, 20));
    stage.wall(yard.grown(1));
    stage.clear(yard);
    stage.clear(Rect::new((30, 19), 1, 2));
    stage.fill(Rect::new((5, 15), 10, 10), 100, Order::go_to((32.5, 20.5)));
    stage.until_all_arrive(3600);
    let inside = stage.positions().iter().filter(|at| yard.contains(at.cell())).count();
    assert!(inside >= 90, "{inside}");
}

#[test]
fn a_group_that_has_no_room_at_its_point_ends_as_a_queue() {
    let mut stage = Stage::open(40, 1);
    stage.fill(Rect::new((0, 0), 20, 1), 20, Order::go_to((39.5, 0.5)));
    stage.until_all_arrive(1200);
    assert!(stage.positions().iter().all(|at| at.x > 22.0), "{:?}", stage.positions());
}

#[test]
fn followers_of_a_goal_that_drifts_keep_up_and_arrive_near_it_once_or_twice() {
    let mut stage = Stage::open(100, 60);
    let field = stage.field_to((25, 30));
    let ids = stage.fill(Rect::new((5, 20), 15, 20), 300, Order::follow(field));
    let mut arrivals = vec![0; ids.len()];
    for step in 0..1500 {
        let x = (25 + step / 15).min(75);
        if step % 15 == 0 && step <= 750 {
            let field = stage.crowd.field_mut(field).unwrap();
            field.clear_goals();
            field.add_goal(Goal::at((x, 30))).unwrap();
        }
        stage.step();
        for event in stage.crowd.events() {
            let Event::Arrived(id) = *event else { continue };
            arrivals[id.index()] += 1;
            // Packed without gaps they would fill a circle of radius 7.
            assert!(stage.at(id).distance((f64::from(x) + 0.5, 30.5)) < 14.0, "step {step}");
        }
    }
    assert!(arrivals.iter().all(|count| (1..=4).contains(count)), "{arrivals:?}");
    for agent in stage.crowd.agents() {
        let is_near = agent.position().distance((75.5, 30.5)) < 14.0;
        assert!(is_near && agent.status() == Status::Arrived, "{agent:?}");
    }
}

/// The goal lies in an alcove that holds fewer than the squad.
#[test]
fn a_squad_that_is_sent_into_an_alcove_arrives_from_any_side() {
    let map = "...########..#...... / ...############..... / ..#############..... / ...#####...####..#.# / \
        #.........########.# / #.#..........####### / ###...........###### / ###................. / \
        .................... / .................... / .................... / .................... / \
        .................... / .................... / .................... / ....................";
    for (corner, count) in Rect::new((3, 8), 12, 6).cells().flat_map(|at| [(at, 12), (at, 15)]) {
        let mut stage = Stage::sketch(map);
        stage.fill(Rect::new(corner, 5, 3), count, Order::go_to((8.5, 3.5)));
        stage.until_all_arrive(if count == 12 { 500 } else { 900 });
    }
}
