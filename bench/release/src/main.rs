//! Whole fields as a game meets them, beside release 0.1.0. The two take turns, on one thread with AVX2
//! where the machine has it, and must give the same bits.

// Each copy reads the same maps into one of the two libraries.
#[allow(clippy::duplicate_mod, dead_code)]
#[path = "."]
mod now {
    pub use wayfield;
    #[path = "../../fields/src/maps.rs"]
    pub mod maps;
    pub mod side;
}
#[allow(clippy::duplicate_mod, dead_code)]
#[path = "."]
mod then {
    pub use released as wayfield;
    #[path = "../../fields/src/maps.rs"]
    pub mod maps;
    pub mod side;
}

use bench_harness::{geometric_mean, median};

const GOALS: usize = 4;
const ROUNDS: usize = 7;

fn main() {
    let mut arguments = std::env::args().skip(1);
    let (wanted, names) =
        (arguments.next().unwrap_or_default(), arguments.next().unwrap_or_default());
    for family in ["plain", "weighted", "structures"].into_iter().filter(|it| it.contains(&wanted))
    {
        println!(
            "\n| Map, {family} | Again | A further field | The first field |\n|---|--:|--:|--:|"
        );
        let mut ratios = [const { Vec::new() }; 3];
        let maps =
            now::side::maps(family, &names).into_iter().zip(then::side::maps(family, &names));
        for (ours, theirs) in maps {
            print!("| {} |", ours.name);
            let (ours, theirs) =
                (now::side::Side::new(ours, GOALS), then::side::Side::new(theirs, GOALS));
            let mut totals = [[0.0; 2]; 3];
            for goal in 0..GOALS {
                let (mut our_field, mut their_field) = (ours.solved(goal), theirs.solved(goal));
                let rounds = [(); ROUNDS].map(|()| {
                    let both =
                        [ours.time(goal, &mut our_field), theirs.time(goal, &mut their_field)];
                    assert!(both.as_flattened().iter().all(|&(_, hash)| hash == both[0][0].1));
                    both
                });
                for (work, total) in totals.iter_mut().enumerate() {
                    (0..2).for_each(|side| {
                        total[side] += median(&rounds.map(|round| round[side][work].0))
                    });
                }
            }
            for ([ours, theirs], ratios) in totals.into_iter().zip(&mut ratios) {
                print!(" {:.2} ms, {:.2}× |", 1e3 * ours / GOALS as f64, theirs / ours);
                ratios.push(theirs / ours);
            }
            println!();
        }
        let means = ratios.map(|ratios| format!(" **{:.2}×** |", geometric_mean(&ratios)));
        println!("| **Geometric mean** |{}", means.concat());
    }
}
