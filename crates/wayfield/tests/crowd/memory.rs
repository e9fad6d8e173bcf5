//! What a crowd allocates.

use crate::stage::{FRAME, Stage, scaled};
use allocation_counter::measure;
use wayfield::crowd::{Agent, Crowd, Options, Order, Search};
use wayfield::{Profile, Rect};

fn on_one_thread(mut stage: Stage) -> Stage {
    stage.crowd =
        Crowd::with_options(Profile::default(), Options::default().parallel(false)).unwrap();
    stage
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut stage = on_one_thread(Stage::open(300, 40));
    stage.wall(Rect::new((50, 10), 2, 20));
    let field = stage.field_to((299, 20));
    let tree = stage.add(Agent::at((290.0, 9.0)).radius(2.0), Order::hold());
    let orders = [
        Order::follow(field),
        Order::go_to((290.0, 30.0)),
        Order::route([(45.0, 2.0), (280.0, 2.0)]),
        Order::chase(tree, 1.0),
    ];
    for (order, top) in orders.into_iter().zip([0, 10, 20, 30]) {
        stage.fill(Rect::new((20, top), 20, 10), 150, order);
    }
    let mut found = Vec::with_capacity(1000);
    let mut frames = |count| {
        for _ in 0..count {
            stage.crowd.step(&stage.grid, FRAME).unwrap();
            stage.crowd.find(Search::nearest((40.0, 20.0), 30.0, 5), &mut found).unwrap();
        }
    };
    frames(2);
    assert_eq!(measure(|| frames(70)).count_total, 0);
}

#[test]
fn an_agent_takes_at_most_192_bytes_and_the_crowd_knows_it() {
    let (mut stage, count) = (on_one_thread(Stage::open(400, 400)), scaled(4).max(1) * 20_000);
    let held = measure(|| {
        stage.crowd.reserve(count).unwrap();
        for cell in stage.grid.bounds().unwrap().cells().take(count) {
            stage.add(Agent::at(cell.center()), Order::velocity([1.0, 0.0]));
        }
        stage.run(2);
    });
    let held = held.bytes_current as usize;
    assert!(held <= 192 * count && held.abs_diff(stage.crowd.memory_bytes()) < 4096, "{held}");
}
