//! Any-angle routes beside the `polyanya` crate, on one thread, with every answer checked.
//! Times are the thread's own, so that other programs do not count.
//!
//! `bench-any-angle [aurora|buildings|growth|maps]` runs one part; with no argument it runs them all.

mod aurora;
mod buildings;
mod growth;
mod map;

use bench_harness::processor_timed;
use wayfield::visibility::{Obstacles, VisibilityGraph};

/// A graph at both levels, and what each took.
struct Levels {
    plain: VisibilityGraph,
    baked: VisibilityGraph,
    build_seconds: f64,
    bake_seconds: f64,
}

impl Levels {
    fn new(obstacles: &Obstacles) -> Self {
        let (build_seconds, plain) = processor_timed(|| VisibilityGraph::new(obstacles).unwrap());
        let mut baked = plain.clone();
        let (bake_seconds, ()) = processor_timed(|| baked.bake().unwrap());
        Self { plain, baked, build_seconds, bake_seconds }
    }
}

fn mebibytes(bytes: usize) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let parts: [(&str, fn()); 4] = [
        ("aurora", aurora::run),
        ("buildings", buildings::run),
        ("growth", growth::islands),
        ("maps", growth::maps),
    ];
    let wanted = std::env::args().nth(1);
    let is_wanted = |name: &str| wanted.as_ref().is_none_or(|wanted| wanted == name);
    assert!(
        parts.iter().any(|part| is_wanted(part.0)),
        "the parts are aurora, buildings, growth and maps"
    );
    parts.iter().filter(|part| is_wanted(part.0)).for_each(|part| part.1());
}
