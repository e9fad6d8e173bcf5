//! Agents at rest sleep, which no game can tell but by the time that a step takes.

use crate::stage::Stage;
use wayfield::Rect;
use wayfield::crowd::{Agent, AgentId, Order};

/// One that has arrived at (10.5, 4.7), and has long been still.
fn sleeper() -> (Stage, AgentId) {
    let mut stage = Stage::open(20, 9);
    let id = stage.add(Agent::at((8.5, 4.5)), Order::go_to((10.5, 4.7)));
    stage.run(60);
    assert_eq!(stage.unrest(40), 0.0);
    (stage, id)
}

#[test]
fn a_sleeper_makes_room_for_whoever_is_put_on_it() {
    for order in [Order::idle(), Order::hold()] {
        let (mut stage, id) = sleeper();
        stage.add(Agent::at((10.7, 4.7)), order);
        stage.run(40);
        assert!(stage.at(id).x < 10.3 && stage.overlaps().iter().all(|&overlap| overlap < 0.02));
        assert_eq!(stage.unrest(10), 0.0);
    }
}

#[test]
fn a_walker_shoves_a_sleeper() {
    let (mut stage, id) = sleeper();
    stage.add(Agent::at((5.5, 4.6)), Order::velocity([3.0, 0.0]));
    stage.run(90);
    assert!(stage.at(id).distance((10.5, 4.7)) > 0.3);
}

#[test]
fn a_sleeper_leaves_a_wall_that_is_built_over_it_or_against_it() {
    for wall in [Rect::new((9, 3), 3, 3), Rect::new((9, 5), 3, 1)] {
        let (mut stage, id) = sleeper();
        stage.wall(wall);
        stage.run(40);
        let (at, middle) = (stage.at(id), wall.center());
        let [x, y] = [(at.x - middle.x, wall.width()), (at.y - middle.y, wall.height())]
            .map(|(off, side)| (off.abs() - f64::from(side) / 2.0).max(0.0));
        assert!(x.hypot(y) > 0.39, "{:?}", stage.agent(id));
    }
}
