//! The GPU's checks and its benchmark in one program, which can be copied to another machine.
//! Every timed answer is checked.

// The maps name the library by this path.
extern crate wayfield;

#[path = "../../../crates/wayfield/tests/gpu/checks/mod.rs"]
mod checks;
#[path = "../../../crates/wayfield/tests/common/mod.rs"]
mod common;
#[path = "../../../crates/wayfield/tests/field/expected.rs"]
mod expected;
mod levels;
#[allow(dead_code, reason = "the benchmark of fields uses the rest")]
#[path = "../../fields/src/maps.rs"]
mod maps;
mod measure;
#[path = "../../../crates/wayfield/tests/field/setup.rs"]
mod setup;
mod whole_grid;

use measure::Bench;
use std::process::ExitCode;

/// Runs on the maps whose names contain its argument.
type Part = fn(&mut Bench, &str);

const PARTS: [(&str, Part); 3] =
    [("rival", Bench::beside_whole_grid), ("stages", Bench::stages), ("large", Bench::large)];

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let (wanted, filter) = (arguments.next(), arguments.next().unwrap_or_default());
    let is_wanted = |name: &str| wanted.as_ref().is_none_or(|wanted| wanted == name);
    let parts: Vec<_> = PARTS.iter().filter(|(name, _)| is_wanted(name)).collect();
    if is_wanted("checks") {
        if !checks::run(&filter, true) {
            return ExitCode::FAILURE;
        }
    } else if parts.is_empty() {
        eprintln!("usage: bench-gpu [checks|rival|stages|large [PART OF A NAME]]");
        return ExitCode::from(2);
    }
    if !parts.is_empty() {
        match Bench::open() {
            Ok(mut bench) => parts.iter().for_each(|(_, run)| run(&mut bench, &filter)),
            Err(error) => {
                eprintln!("error: {error}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
