//! Baking, saving and loading.

use crate::worlds::*;
use std::ops::ControlFlow;
use wayfield::visibility::{Obstacles, Trip, VisibilityGraph};
use wayfield::{Error, FileProblem};

fn trips(size: i32) -> Vec<Trip> {
    let spots: Vec<Spot> = (0..size).map(|i| (i, i * 5 % size)).collect();
    pairs(&spots).map(|(a, b)| Trip::new(point(a), point(b))).collect()
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_loaded_graph_gives_the_same_bits() {
    let world = scattered(1, 32, 0.2);
    for graph in both_levels(&world) {
        let loaded = VisibilityGraph::from_saved(&graph.save(), &world).unwrap();
        assert_eq!(loaded.is_baked(), graph.is_baked());
        assert_eq!(loaded.route_all(&trips(32)), graph.route_all(&trips(32)));
        assert_eq!(loaded.save(), graph.save());
    }
}

#[test]
fn a_refusal_gives_its_reason() {
    let mut world = scattered(1, 12, 0.2);
    let bytes = both_levels(&world)[1].save();
    let refusal = |world: &Obstacles, bytes: &[u8]| match VisibilityGraph::from_saved(bytes, world)
    {
        Err(Error::File(problem)) => problem,
        other => panic!("{other:?}"),
    };
    assert!(matches!(refusal(&world, b"{}"), FileProblem::WrongKind { .. }));
    assert!(matches!(refusal(&world, &bytes[..bytes.len() - 1]), FileProblem::Damaged(_)));
    let mut later = bytes.clone();
    later[12] += 1;
    assert!(matches!(refusal(&world, &later), FileProblem::LaterVersion { found: 2, .. }));
    assert_eq!(refusal(&scattered(2, 12, 0.2), &bytes), FileProblem::MadeForAnother("map"));
    world.set_radius(0.1).unwrap();
    assert_eq!(refusal(&world, &bytes), FileProblem::MadeForAnother("radius"));
}

#[test]
fn an_altered_file_with_a_right_checksum_cannot_hang_or_panic() {
    let world = scattered(3, 8, 0.15);
    let bytes = both_levels(&world)[1].save();
    let (mut refused, mut routes) = (0, 0);
    for at in 0..bytes.len() - 8 {
        for value in [0, 1, bytes[at].wrapping_add(1), 0xff] {
            let mut altered = bytes.clone();
            altered[at] = value;
            match VisibilityGraph::from_saved(&with_checksum(altered), &world) {
                Ok(graph) => routes += trips(8).iter().flat_map(|&trip| graph.route(trip)).count(),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 100 && routes > 100);
}

#[test]
fn a_cancelled_bake_loses_nothing() {
    let [mut graph, baked] = both_levels(&scattered(4, 32, 0.2));
    let before = graph.route_all(&trips(32));
    let mut reports = Vec::new();
    let mut stop_at = |graph: &mut VisibilityGraph, limit: f64| {
        graph.bake_with(|done| {
            reports.push(done);
            if done > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    };
    assert_eq!(stop_at(&mut graph, 0.5), Err(Error::Cancelled));
    assert!(!graph.is_baked() && graph.route_all(&trips(32)) == before);
    assert_eq!(stop_at(&mut graph, 1.0), Ok(()));
    assert!(reports.is_sorted() && reports.len() > 20 && reports.last() == Some(&1.0));
    assert_eq!(graph.save(), baked.save());
}

#[test]
fn a_file_for_another_numbering_is_baked_again() {
    /// After the header, the obstacles' fingerprint, the radius and a flag.
    const NUMBERING: usize = 16 + 8 + 8 + 1;
    let world = scattered(1, 32, 0.2);
    let mut graph = VisibilityGraph::new(&world).unwrap();
    graph.bake().unwrap();
    let mut bytes = graph.save();
    bytes[NUMBERING..NUMBERING + 16].fill(0);
    let loaded = VisibilityGraph::from_saved(&with_checksum(bytes), &world).unwrap();
    assert!(loaded.is_baked() && loaded.save() == graph.save());
}

#[test]
fn a_build_can_be_cancelled_at_every_report() {
    let mut obstacles = scattered(2, 40, 0.1);
    obstacles.set_radius(0.2).unwrap();
    let mut shares = Vec::new();
    let whole = VisibilityGraph::new_with(&obstacles, |share| {
        shares.push(share);
        ControlFlow::Continue(())
    });
    assert!(whole.is_ok() && shares.len() > 8 && shares.is_sorted(), "{shares:?}");
    assert_eq!((shares[0], shares[shares.len() - 1]), (0.0, 1.0));
    for last in 0..shares.len() {
        let mut reports = 0;
        let cancelled = VisibilityGraph::new_with(&obstacles, |_| {
            reports += 1;
            if reports > last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert_eq!((cancelled.err(), reports), (Some(Error::Cancelled), last + 1));
    }
}

#[test]
fn the_end_of_a_bake_pauses_too() {
    let [mut graph, baked] = both_levels(&scattered(2, 40, 0.1));
    let mut shares = Vec::new();
    let mut stop = |share| {
        shares.push(share);
        ControlFlow::Break(())
    };
    while graph.bake_with(&mut stop) == Err(Error::Cancelled) {}
    // Each corner looks round twice for the cache, in batches of 128.
    let late = shares.iter().filter(|&&share| share > 0.88).count();
    assert!(shares.is_sorted() && late >= 2 * graph.corners().len() / 128, "{shares:?}");
    assert_eq!((graph.save(), graph.memory_bytes()), (baked.save(), baked.memory_bytes()));
}
