//! Runs each fuzz target on its seeds, with no fuzzer, so that neither goes stale.

#![allow(unused_attributes, reason = "each target is written as a crate's root")]

// This file stands in for the two crates that the targets use.
extern crate self as libfuzzer_sys;
extern crate self as wayfield_fuzz;

#[path = "../../../fuzz/src/lib.rs"]
mod shared;
use shared::{framed, walk};

macro_rules! fuzz_target {
    (|$data:ident: &[u8]| $body:block) => {
        #[test]
        fn passes_on_its_seeds() {
            fn run($data: &[u8]) $body
            crate::seeds(module_path!()).iter().for_each(|seed| run(seed));
        }
    };
}
use fuzz_target;

fn seeds(module: &str) -> Vec<Vec<u8>> {
    let target = module.rsplit("::").next().unwrap();
    let folder = format!("{}/../../fuzz/seeds/{target}", env!("CARGO_MANIFEST_DIR"));
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let seeds: Vec<_> = files.map(|path| std::fs::read(path).unwrap()).collect();
    assert!(!seeds.is_empty());
    seeds
}

#[path = "../../../fuzz/fuzz_targets/geojson.rs"]
mod geojson;
#[path = "../../../fuzz/fuzz_targets/level.rs"]
mod level;
#[path = "../../../fuzz/fuzz_targets/lists.rs"]
mod lists;
#[path = "../../../fuzz/fuzz_targets/polygons.rs"]
mod polygons;
#[path = "../../../fuzz/fuzz_targets/saved_behavior.rs"]
mod saved_behavior;
#[path = "../../../fuzz/fuzz_targets/saved_chunk.rs"]
mod saved_chunk;
#[path = "../../../fuzz/fuzz_targets/saved_graph.rs"]
mod saved_graph;
#[path = "../../../fuzz/fuzz_targets/saved_grid.rs"]
mod saved_grid;
