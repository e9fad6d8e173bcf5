//! How well the crowd moves, judged from positions alone.

#[allow(dead_code, unused_imports, reason = "the benchmark uses the rest")]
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
