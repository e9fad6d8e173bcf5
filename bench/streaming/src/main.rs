//! Endless worlds, on one thread. Times are the thread's own, so that other programs do not count.
//!
//! `bench-streaming pursuit [CELLS]` and `bench-streaming outside` each run one part; with no
//! argument it runs both.

mod outside;
mod pursuit;
mod world;

const USAGE: &str = "the parts are `pursuit [CELLS]` and `outside`";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {
            outside::run();
            pursuit::run(pursuit::CELLS);
        }
        ["outside"] => outside::run(),
        ["pursuit"] => pursuit::run(pursuit::CELLS),
        ["pursuit", cells] => pursuit::run(cells.parse().expect(USAGE)),
        _ => panic!("{USAGE}"),
    }
}
