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
