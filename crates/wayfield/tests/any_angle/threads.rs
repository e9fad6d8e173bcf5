//! One graph on many threads.

use crate::worlds::*;
use std::sync::Arc;
use wayfield::visibility::{RouteWorker, Trip, VisibilityGraph};

fn trips() -> Vec<Trip> {
    (0..400)
        .map(|i| Trip::new(point((1, 1)), point((i % 40, i / 10))).free_start().closest())
        .collect()
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let [one, four] = [1, 4].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            both_levels(&scattered(5, 40, 0.15))
                .map(|graph| (graph.save(), graph.route_all(&trips())))
        })
    });
    assert!(one == four && one[1].1.iter().all(Result::is_ok));
}

#[test]
fn a_worker_ends_on_the_latest_request_and_with_its_owner() {
    let graph = Arc::new(VisibilityGraph::new(&scattered(5, 40, 0.15)).unwrap());
    let worker = RouteWorker::new(Arc::clone(&graph)).unwrap();
    assert_eq!(worker.wait(), None);
    let trips = trips();
    let mut answers = Vec::new();
    for &trip in &trips {
        answers.extend(worker.poll());
        worker.request(trip);
    }
    answers.extend(worker.wait());
    assert_eq!((answers.last().map(|answer| &answer.0), worker.poll()), (trips.last(), None));
    assert!(
        answers.iter().map(|answer| trips.iter().position(|&trip| trip == answer.0)).is_sorted()
    );
    assert!(answers.iter().all(|(trip, answer)| *answer == graph.route(*trip)));

    // Of a burst that nobody polled, only the last answer is kept.
    trips.iter().rev().for_each(|&trip| worker.request(trip));
    assert_eq!((worker.wait().map(|answer| answer.0), worker.poll()), (Some(trips[0]), None));
    worker.request(trips[399]);
    drop(worker);
    assert_eq!(Arc::strong_count(&graph), 1);
}

#[test]
fn a_worker_keeps_its_graph_until_it_is_given_another() {
    let mut graph = VisibilityGraph::new(&scattered(0, 10, 0.0)).unwrap();
    let worker = RouteWorker::new(graph.clone()).unwrap();
    let length = || {
        worker.request(Trip::new((0.0, 4.0), (7.0, 4.0)));
        worker.wait().unwrap().1.unwrap().length()
    };
    graph.add_obstacle([(3.0, -1.0), (4.0, -1.0), (4.0, 8.0), (3.0, 8.0)]).unwrap();
    assert_eq!(length(), 7.0);
    worker.set_graph(graph);
    assert_eq!(length(), 11.0);
}
