//! Times the crowd: `cargo run --release -p bench-crowd -- [peer|rest|radii|scale|threads]`.
//!
//! The sides of a comparison take turns, so that a noisy machine slows both.

mod horde;
mod peer;

use bench_harness::{median, timed};
use horde::{Horde, Kind, Traffic, USUAL};
use rayon::{ThreadPool, ThreadPoolBuilder};
use wayfield::crowd::Order;

const AGENTS: usize = 100_000;
/// Steps in one turn. All turns together include the crowd's occasional tidying of its memory.
const TURN: usize = 8;
const TURNS: usize = 8;

fn main() {
    let asked = std::env::args().nth(1);
    let parts: [(&str, fn()); 5] = [
        ("peer", beside_peer),
        ("rest", at_rest),
        ("radii", with_mixed_radii),
        ("scale", at_a_million),
        ("threads", on_two_threads),
    ];
    let chosen: Vec<_> =
        parts.iter().filter(|part| asked.as_ref().is_none_or(|name| name == part.0)).collect();
    if chosen.is_empty() {
        eprintln!("the parts are peer, rest, radii, scale and threads");
        std::process::exit(2);
    }
    chosen.into_iter().for_each(|(_, run)| pool(1).install(run));
}

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// Nanoseconds for each agent and step of one turn.
fn turn(horde: &mut Horde) -> f64 {
    timed(|| horde.run(TURN)).0 * 1e9 / (TURN * horde.crowd.len()) as f64
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

fn beside_peer() {
    for traffic in [Traffic::OneWay, Traffic::Opposed] {
        let mut hordes = [true, false]
            .map(|looks_ahead| Horde::new(AGENTS, Kind { traffic, looks_ahead, ..USUAL }));
        let (mut ours, mut theirs) = ([vec![], vec![]], [vec![], vec![]]);
        for _ in 0..TURNS {
            for ((horde, ours), theirs) in hordes.iter_mut().zip(&mut ours).zip(&mut theirs) {
                ours.push(turn(horde));
                let binned = peer::Binned::of(horde);
                for _ in 0..3 {
                    let (seconds, velocities) = timed(|| binned.avoid());
                    let sound =
                        velocities.iter().filter(|velocity| velocity.length() < 5.0).count();
                    assert!(sound > AGENTS * 99 / 100);
                    theirs.push(seconds * 1e9 / AGENTS as f64);
                }
            }
        }
        hordes.iter().for_each(Horde::check);
        for ((ours, theirs), how) in ours.iter().zip(&theirs).zip(["with", "without"]) {
            let (ours, theirs) = (mean(ours), mean(theirs));
            println!(
                "{traffic:?}, {how} the look-ahead: a whole step {ours:.0} ns an agent, dodgy_2d's avoidance alone {theirs:.0} ns: {:.2}x",
                theirs / ours
            );
        }
    }
}

/// The mean of each horde's turns.
fn in_turns<const N: usize>(hordes: &mut [Horde; N]) -> [f64; N] {
    let turns: Vec<_> = (0..TURNS).map(|_| hordes.each_mut().map(turn)).collect();
    std::array::from_fn(|side| mean(&turns.iter().map(|turn| turn[side]).collect::<Vec<_>>()))
}

fn at_rest() {
    let mut hordes = [(); 3].map(|()| Horde::new(AGENTS, USUAL));
    hordes[1..].iter_mut().for_each(Horde::halt);
    let crowd = &mut hordes[2].crowd;
    let few: Vec<_> = crowd.agents().step_by(1000).map(|agent| agent.id()).collect();
    crowd.order_all(&few, Order::velocity([4.0, 0.0])).unwrap();
    let [walking, resting, crossed] = in_turns(&mut hordes);
    hordes[0].check();
    let restless = hordes[1].crowd.agents().filter(|agent| agent.velocity() != [0.0; 2]).count();
    assert!(restless < AGENTS / 1000, "{restless}");
    println!(
        "arrived: {resting:.1} ns an agent, {:.3}x walking, with {restless} still shifting; with {} walking through them {:.3}x",
        resting / walking,
        few.len(),
        crossed / walking
    );
}

fn with_mixed_radii() {
    const EVENLY: &[f64] = &[0.3, 0.4, 0.6, 0.9, 1.5];
    const MOSTLY_SMALL: &[f64] = &[0.4, 0.4, 0.4, 0.4, 0.4, 0.4, 0.4, 0.4, 0.8, 1.3];
    let mut hordes = [USUAL.radii, EVENLY, MOSTLY_SMALL]
        .map(|radii| Horde::new(AGENTS, Kind { radii, ..USUAL }));
    let [one, evenly, mostly_small] = in_turns(&mut hordes);
    hordes.iter().for_each(Horde::check);
    println!(
        "five radii from 0.3 to 1.5: {:.2}x one radius; a fifth at 0.8 or 1.3: {:.2}x",
        evenly / one,
        mostly_small / one
    );
}

fn at_a_million() {
    let mut hordes = [AGENTS, 1_000_000].map(|count| Horde::new(count, USUAL));
    let [few, many] = in_turns(&mut hordes);
    hordes.iter().for_each(Horde::check);
    let bytes = hordes[1].crowd.memory_bytes() as f64 / 1e6;
    println!(
        "1,000,000 agents: {many:.0} ns an agent, {:.2}x that of 100,000; {bytes:.1} bytes an agent",
        many / few
    );
}

fn on_two_threads() {
    let (one, two) = (pool(1), pool(2));
    let other = pool(1);
    let [mut alone, mut shared, mut first, mut second] =
        [(); 4].map(|()| Horde::new(AGENTS, USUAL));
    let (mut ours, mut ideal) = (Vec::new(), Vec::new());
    for _ in 0..2 * TURNS {
        let single = timed(|| one.install(|| alone.run(TURN))).0;
        ours.push(single / timed(|| two.install(|| shared.run(TURN))).0);
        let both = || {
            std::thread::scope(|scope| {
                scope.spawn(|| one.install(|| first.run(TURN)));
                other.install(|| second.run(TURN));
            })
        };
        ideal.push(2.0 * single / timed(both).0);
    }
    assert!(
        [&shared, &first, &second].iter().all(|horde| horde.crowd.hash() == alone.crowd.hash())
    );
    let (ours, ideal) = (median(&ours), median(&ideal));
    println!(
        "two threads: {ours:.2}x; two independent crowds: {ideal:.2}x; {:.0}% of that",
        100.0 * ours / ideal
    );
}
