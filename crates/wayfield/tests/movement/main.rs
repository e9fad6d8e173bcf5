//! How well the crowd moves, judged from positions alone.

mod scenarios;

use scenarios::{FURTHER, STANDARD, Scenario, Wayfield};

/// A line for each of `scenarios` that misses a target.
fn misses(scenarios: &[Scenario], seed: u64, steps_a_second: f64) -> Vec<String> {
    let miss = |scenario: &Scenario| {
        let verdict = scenario.judge::<Wayfield>(seed, 1.0 / steps_a_second).unwrap();
        (!verdict.is_met()).then(|| format!("{}, seed {seed}:{verdict}", scenario.name))
    };
    scenarios.iter().filter_map(miss).collect()
}

#[track_caller]
fn assert_at_most(allowed: usize, misses: &[String]) {
    assert!(misses.len() <= allowed, "{}", misses.join("\n"));
}

#[test]
fn all_17_meet_their_targets_on_seeds_0_and_1() {
    (0..2).for_each(|seed| assert_at_most(0, &misses(&STANDARD, seed, 30.0)));
}

#[test]
fn all_17_meet_their_targets_on_seeds_2_and_3() {
    (2..4).for_each(|seed| assert_at_most(0, &misses(&STANDARD, seed, 30.0)));
}

/// The benchmark tries any number of seeds, and 60 steps a second.
#[test]
fn at_least_15_do_on_another_seed() {
    assert_at_most(2, &misses(&STANDARD, 77, 30.0));
}

/// These are harder than the targets were made for, so only the gravest faults count here.
#[test]
fn on_further_layouts_everybody_gets_through_within_the_speed_and_out_of_the_walls() {
    for scenario in &FURTHER {
        let verdict = scenario.judge::<Wayfield>(1, 1.0 / 20.0).unwrap();
        assert!(verdict.is_sound(), "{}:{verdict}", scenario.name);
    }
}

#[test]
fn without_the_look_ahead_nothing_locks() {
    let locks_easily = ["four-groups", "two-way-dense", "two-way-narrow", "picket"];
    for scenario in STANDARD.iter().filter(|scenario| locks_easily.contains(&scenario.name)) {
        let verdict = scenario.judge::<Wayfield<false>>(0, 1.0 / 30.0).unwrap();
        assert!(verdict.is_sound(), "{}:{verdict}", scenario.name);
    }
}

#[test]
fn a_passage_does_not_lock_at_any_rate_of_steps() {
    let narrow = STANDARD.iter().find(|scenario| scenario.name == "two-way-narrow").unwrap();
    for steps_a_second in [10.0, 20.0, 60.0] {
        let verdict = narrow.judge::<Wayfield>(0, 1.0 / steps_a_second).unwrap();
        assert!(verdict.is_sound(), "{steps_a_second}:{verdict}");
    }
}
