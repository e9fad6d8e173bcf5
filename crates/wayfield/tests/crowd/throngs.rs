//! Hundreds and thousands of agents in each other's way.

use crate::stage::{Stage, scaled};
use wayfield::crowd::{Agent, Order, Status};
use wayfield::{Grid, Point, Rect, Terrain};

/// A room, a wall with a door, and a goal behind it.
fn at_a_door(origin: (i32, i32), width: u32, count: usize) -> Stage {
    let area =
        |x: i32, y: i32, width, height| Rect::new((origin.0 + x, origin.1 + y), width, height);
    let mut stage = Stage::on(Grid::bounded(area(0, 0, 60, 40), Terrain::GROUND).unwrap());
    stage.wall(area(40, 0, 2, 40));
    stage.clear(area(40, 19, 2, width));
    let field = stage.field_to(area(58, 0, 2, 40));
    stage.fill(area(5, 0, 25, 40), count, Order::follow(field));
    stage
}

/// The steps until all are through, and the highest mean overlap on the way.
fn drain(mut stage: Stage) -> (usize, f64) {
    let (mut steps, mut worst) = (0, 0.0);
    stage.until(9000, |stage| {
        steps += 1;
        let overlaps = if steps % 50 == 0 { stage.overlaps() } else { Vec::new() };
        if overlaps.len() > 20 {
            worst = f64::max(worst, overlaps.iter().sum::<f64>() / overlaps.len() as f64);
        }
        stage.remove_arrivals();
        stage.crowd.is_empty()
    });
    (steps, worst)
}

#[test]
fn a_thousand_pass_a_door_two_cells_wide_without_a_crush() {
    let (steps, overlap) = drain(at_a_door((0, 0), 2, scaled(1000)));
    println!("{steps} steps, mean overlap at most {overlap}");
    assert!(overlap > 0.0 && overlap < 0.25 * 0.4, "{overlap}");
}

#[test]
fn no_arch_blocks_a_door_one_cell_wide() {
    println!("{:?}", drain(at_a_door((0, 0), 1, scaled(300))));
}

#[test]
fn a_crowd_is_as_good_far_from_the_origin() {
    let (steps, overlap) = drain(at_a_door((0, 0), 2, 200));
    for origin in [(1_000_000, -1_000_000), (-1_000_000_000, 1_000_000_000)] {
        let far = drain(at_a_door(origin, 2, 200));
        assert!(
            far.0.abs_diff(steps) < steps / 10 && far.1 < 1.5 * overlap,
            "{far:?} {steps} {overlap}"
        );
    }
}

#[test]
fn two_groups_swap_ends_of_a_corridor_eight_wide() {
    for time in [1.0 / 60.0, 1.0 / 30.0, 1.0 / 15.0] {
        let mut stage = Stage { time, ..Stage::open(200, 8) };
        for (start, goal) in [(10, 198), (127, 0)] {
            let field = stage.field_to(Rect::new((goal, 0), 2, 8));
            stage.fill(Rect::new((start, 0), 63, 8), scaled(500), Order::follow(field));
        }
        let mut worst = 0.0;
        let steps = stage.until((200.0 / time) as usize, |stage| {
            let overlaps = stage.overlaps();
            worst = f64::max(worst, overlaps.iter().sum::<f64>() / overlaps.len().max(100) as f64);
            stage.remove_arrivals();
            stage.crowd.is_empty()
        });
        println!("{} s, mean overlap at most {worst}", steps as f64 * time);
        assert!(worst < 0.2, "they pass through each other");
    }
}

#[test]
fn two_hundred_of_three_sizes_sent_to_one_point_come_to_rest() {
    let mut stage = Stage::open(120, 80);
    stage.wall(Rect::new((60, 0), 2, 30));
    for (cell, n) in Rect::new((0, 0), 10, 20).cells().zip(0..) {
        let at = (3.0 * cell.center().x + 1.0, 3.0 * cell.center().y + 1.0);
        stage.add(Agent::at(at).radius([0.4, 0.8, 1.3][n % 3]), Order::go_to((90.0, 40.0)));
    }
    assert_eq!(stage.crowd.shared_fields(), 3);
    let steps = stage.until_all_arrive(3000);
    assert_eq!(stage.crowd.shared_fields(), 0);
    stage.run(300);
    assert!(stage.unrest(100) < 0.01);
    assert!(stage.overlaps().iter().all(|&overlap| overlap < 0.05));
    // Packed without gaps they would fill a circle of radius 13.
    let mean = stage.positions().iter().map(|at| at.distance((90.0, 40.0))).sum::<f64>() / 200.0;
    println!("{steps} steps, {mean} from the point");
    assert!(mean < 13.0, "{mean}");
}

#[test]
fn twenty_thousand_pressing_on_one_wall_push_nobody_in() {
    let mut stage = Stage { time: 0.1, ..Stage::open(420, 50) };
    stage.wall(Rect::new((400, 0), 1, 50));
    let count = scaled(20_000);
    // A smaller crowd is less deep, and still spans the whole wall.
    let depth = count.div_ceil(50) as u32;
    let area = Rect::new((400 - depth as i32, 0), depth, 50);
    let ids = stage.fill(area, count, Order::velocity([9.0, 0.0]));
    // The heaviest come last, and wait for nobody.
    for &id in &ids {
        stage.crowd.set_mass(id, f64::from(1u32 << ((400 - stage.at(id).cell().x) / 21))).unwrap();
    }
    stage.run(150);
    assert!(stage.crowd.agents().all(|a| a.position().x < 399.601 && a.status() != Status::InWall));
    assert!(stage.positions().iter().filter(|at| at.x > 399.5).count() >= 50);
}

#[test]
fn ten_thousand_on_one_point_spread_out() {
    let mut stage = Stage::on(Grid::unbounded());
    let count = scaled(10_000);
    (0..count).for_each(|_| _ = stage.crowd.add(Agent::at((0.5, 0.5))).unwrap());
    (0..600).for_each(|_| stage.crowd.step(&stage.grid, stage.time).unwrap());
    let mut cells: Vec<_> = stage.positions().into_iter().map(Point::cell).collect();
    cells.sort();
    let fullest = cells.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap();
    cells.dedup();
    println!("{} cells, {fullest} in the fullest", cells.len());
    assert!(cells.len() > count / 5 && fullest < 12);
}
