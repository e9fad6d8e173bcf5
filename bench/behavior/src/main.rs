//! What the behaviours cost, beside a plain step of the same crowd.
//!
//! The games take turns, a period of congestion at a time, so that a noisy machine slows all alike.
//! Times are means, so the frames in which fields are repaired count in full.

mod games;
mod march;

use games::{ATTACKERS, Game};
use wayfield::behavior::{Activity, Victim};

/// In which the attackers reach the wall, and the jam comes to rest.
const WARM_UP: usize = 64;
const ROUNDS: usize = 12;
const FRAMES_IN_ROUND: usize = 16;

fn main() {
    let mut games = [Game::plain(), Game::siege(), Game::jam()];
    games.iter_mut().for_each(|game| (0..WARM_UP).for_each(|_| _ = game.frame()));
    let mut frames = [const { Vec::new() }; 3];
    let mut resting = [0.0; 3];
    for _ in 0..ROUNDS {
        for ((game, frames), resting) in games.iter_mut().zip(&mut frames).zip(&mut resting) {
            frames.extend((0..FRAMES_IN_ROUND).map(|_| game.frame()));
            *resting += game.resting() / ROUNDS as f64;
        }
    }
    check(&games[1]);
    assert!(resting[0] == 0.0 && resting[1] < 0.25 && resting[2] > 0.5, "{resting:?}");

    let mean = |frames: &[[f64; 2]], part: usize| {
        1e3 * frames.iter().map(|frame| frame[part]).sum::<f64>() / frames.len() as f64
    };
    let plain = mean(&frames[0], 0) + mean(&frames[0], 1);
    println!("{ATTACKERS} attackers, one thread, ms a frame");
    println!(
        "{:20}{:>12}{:>17}{:>8}{:>8}{:>9}{:>9}",
        "", "behaviours", "step and fields", "whole", "ratio", "slowest", "resting"
    );
    let names = ["plain step", "every behaviour", "mostly resting"];
    for ((name, frames), resting) in names.into_iter().zip(&frames).zip(resting) {
        let (behave, step) = (mean(frames, 0), mean(frames, 1));
        let slowest = 1e3 * frames.iter().map(|[a, b]| a + b).fold(0.0, f64::max);
        let (whole, resting) = (behave + step, 100.0 * resting);
        println!(
            "{name:20}{behave:12.2}{step:17.2}{whole:8.2}{:7.2}x{slowest:9.1}{resting:8.0}%",
            whole / plain
        );
    }
    march::run();
}

/// Asserts that every behaviour had work to do.
fn check(siege: &Game) {
    let horde = siege.horde.as_ref().unwrap();
    let count = |is: fn(Activity) -> bool| {
        siege.attackers.iter().filter(|&&id| horde.activity(id).is_some_and(is)).count()
    };
    let counts = [
        (
            "breaking",
            count(|activity| matches!(activity, Activity::Attacking(Victim::Structure(_)))),
        ),
        ("fighting", count(|activity| matches!(activity, Activity::Attacking(Victim::Agent(_))))),
        ("chasing", count(|activity| matches!(activity, Activity::Chasing(_)))),
        ("hunting", count(|activity| matches!(activity, Activity::Hunting(_)))),
        ("resting", count(|activity| activity == Activity::Resting)),
        ("structures fallen", siege.fallen),
        ("crowded cells", siege.crowded_cells()),
    ];
    let words: Vec<_> = counts.iter().map(|(what, count)| format!("{count} {what}")).collect();
    println!("at the end of the siege: {}", words.join(", "));
    assert!(counts.iter().all(|&(_, count)| count >= 50));
}
