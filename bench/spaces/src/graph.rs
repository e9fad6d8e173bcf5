//! A million nodes, beside petgraph's Dijkstra on its compressed graph with integer costs.

use bench_harness::{median, timed};
use fastrand::Rng;
use petgraph::csr::Csr;
use wayfield::Flow;
use wayfield::spaces::{Graph, SpaceField};

const SIDE: u32 = 1000;
const NODES: u32 = SIDE * SIDE;

pub fn run() {
    let mut rng = Rng::with_seed(1);
    let beside = |node: u32| {
        [1, NODES - 1, SIDE, NODES - SIDE].map(|offset| (node, (node + offset) % NODES))
    };
    let roads = (0..NODES).flat_map(beside).filter(|_| rng.u32(..10) > 0).collect();
    race("Road network of a million nodes, petgraph", roads);
    let random = (0..NODES * 4).map(|edge| (edge / 4, rng.u32(..NODES))).collect();
    race("Random graph of a million nodes, petgraph", random);
}

fn race(name: &str, mut ends: Vec<(u32, u32)>) {
    ends.sort_unstable();
    ends.dedup();
    let mut rng = Rng::with_seed(2);
    let edges: Vec<_> =
        ends.into_iter().map(|(from, to)| (from, to, rng.u32(408..408 * 50))).collect();
    let rival: Csr<(), u32> = Csr::from_sorted_edges(&edges).unwrap();
    let graph = Graph::new(
        NODES,
        edges.iter().map(|&(from, to, units)| (from, to, f64::from(units) / 408.0)),
    )
    .unwrap();
    let mut times = [Vec::new(), Vec::new()];
    for start in [1234, NODES / 2, NODES - 77] {
        let mut field = SpaceField::<Graph>::new();
        field.set_flow(Flow::Outward);
        field.add_goal(start, 0.0).unwrap();
        times[0].push(timed(|| field.update(&graph).unwrap()).0);
        let (time, costs) =
            timed(|| petgraph::algo::dijkstra(&rival, start, None, |edge| *edge.weight()));
        times[1].push(time);
        assert!(costs.len() > NODES as usize / 2);
        assert!((0..NODES).all(|node| field.cost(node).map(|cost| (cost * 408.0).round() as u32)
            == costs.get(&node).copied()));
    }
    crate::report(name, median(&times[0]), median(&times[1]));
}
