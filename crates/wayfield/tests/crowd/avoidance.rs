//! A few agents in each other's way. The `movement` tests judge whole crowds.

use crate::stage::{FRAME, Stage};
use wayfield::crowd::{Agent, AgentId, Crowd, Options, Order, Status};
use wayfield::{Profile, Rect};

fn seconds_to_arrive(stage: &mut Stage, id: AgentId, most: f64) -> f64 {
    stage.until((most / FRAME) as usize, |stage| stage.agent(id).status() == Status::Arrived) as f64
        * FRAME
}

/// An empty stage with the look-ahead, and one without.
fn both_ways(width: u32, height: u32) -> [Stage; 2] {
    [true, false].map(|looks_ahead| {
        let crowd =
            Crowd::with_options(Profile::default(), Options::default().look_ahead(looks_ahead));
        Stage { crowd: crowd.unwrap(), ..Stage::open(width, height) }
    })
}

#[test]
fn a_heavy_idler_makes_room_in_an_alley() {
    for mut stage in both_ways(40, 11) {
        stage.wall(Rect::new((15, 0), 10, 11));
        stage.clear(Rect::new((15, 5), 10, 1));
        stage.add(Agent::at((20.5, 5.5)).mass(1000.0), Order::idle());
        let id = stage.add(Agent::at((3.5, 5.5)), Order::go_to((36.5, 5.5)));
        seconds_to_arrive(&mut stage, id, 60.0);
    }
}

#[test]
fn a_fast_agent_overtakes_a_slow_one() {
    let mut stage = Stage::open(60, 20);
    let [fast, _] = [(2.5, 8.0), (7.5, 1.0)]
        .map(|(x, speed)| stage.add(Agent::at((x, 10.5)).speed(speed), Order::go_to((54.5, 10.5))));
    seconds_to_arrive(&mut stage, fast, 1.3 * 6.4);
}

#[test]
fn only_with_the_look_ahead_do_two_turn_before_they_meet_and_a_save_keeps_the_choice() {
    let [with, without] = both_ways(30, 9).map(|mut stage| {
        let [a, b] = [(2.5, 27.5), (27.5, 2.5)]
            .map(|(from, to)| stage.add(Agent::at((from, 4.5)), Order::go_to((to, 4.5))));
        stage.crowd =
            Crowd::from_saved(&stage.crowd.save(&stage.grid), Options::default()).unwrap().0;
        stage.until(200, |stage| stage.at(b).x - stage.at(a).x < 1.5);
        let apart = (stage.at(a).y - stage.at(b).y).abs();
        stage.until_all_arrive(200);
        apart
    });
    assert!(with > 0.4 && without < 0.01, "{with} {without}");
}

#[test]
fn nobody_stays_caught_between_two_who_hold() {
    for gap in [0.0, 0.3, 0.6] {
        for mut stage in both_ways(30, 21) {
            for side in [-1.0, 1.0] {
                stage.add(
                    Agent::at((15.0, 10.5 + side * (1.5 + gap / 2.0))).radius(1.5),
                    Order::hold(),
                );
            }
            let id = stage.add(Agent::at((13.4, 10.5)), Order::route([(27.5, 10.5)]));
            seconds_to_arrive(&mut stage, id, 15.0);
        }
    }
}

#[test]
fn the_unit_of_time_changes_nothing() {
    let run = |unit: f64| {
        let mut stage = Stage { time: 0.03125 * unit, ..Stage::open(40, 12) };
        for (left, to) in [(5, 38.5), (29, 1.5)] {
            for cell in Rect::new((left, 3), 6, 6).cells() {
                let agent =
                    Agent::at(cell.center()).speed(4.0 / unit).acceleration(32.0 / (unit * unit));
                stage.add(agent, Order::go_to((to, 6.0)));
            }
        }
        stage.run(150);
        stage.positions()
    };
    assert!(run(1.0).iter().zip(run(32.0)).all(|(seconds, ticks)| seconds.distance(ticks) < 0.01));
}
