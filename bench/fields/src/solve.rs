//! One fresh solve, beside Dijkstra's algorithm. Both sides have their moves prepared.

use crate::dijkstra::Dijkstra;
use crate::maps::{Map, field_to};
use bench_harness::{geometric_mean, median, timed};
use std::hint::black_box;
use wayfield::{Backend, Field};

const GOALS: usize = 4;
const ROUNDS: usize = 5;

pub fn public_maps(names: &str) {
    table(&Map::public(&[names]));
}

pub fn weighted_maps(names: &str) {
    let breakable =
        Map::public(&["Aurora", "Berlin", "TheFrozenSea"]).into_iter().map(Map::breakable);
    for mut maps in [Map::weighted_set(), breakable.collect()] {
        maps.retain(|map| map.name.contains(names));
        table(&maps);
    }
}

fn table(maps: &[Map]) {
    let backends: Vec<Backend> = Backend::available().collect();
    let sides = ["Buckets".into()].into_iter().chain(backends.iter().map(Backend::to_string));
    let sides: Vec<String> = sides
        .chain(["A further field".into(), "The first field".into(), "Writing alone".into()])
        .collect();
    println!("\n| Map | Heap, ns a cell | {} |", sides.join(" | "));
    println!("|---|{}", "--:|".repeat(sides.len() + 1));
    let mut ratios = vec![Vec::new(); sides.len()];
    for map in maps {
        let (times, cells) = measure(map, &backends);
        print!("| {} | {:.1} |", map.name, times[0] * 1e9 / cells as f64);
        for (ratios, time) in ratios.iter_mut().zip(&times[1..]) {
            ratios.push(times[0] / time);
            print!(" {:.1}× |", times[0] / time);
        }
        println!();
    }
    let means: String =
        ratios.iter().map(|ratios| format!(" **{:.1}×** |", geometric_mean(ratios))).collect();
    println!("| **Geometric mean** | |{means}");
}

/// The seconds of each side, summed over the goals, and the cells reached.
fn measure(map: &Map, backends: &[Backend]) -> (Vec<f64>, u64) {
    let (grid, mut dijkstra) = (map.grid(), Dijkstra::new(map));
    let mut output = vec![0u8; map.terrain.len() * 5];
    let (mut totals, mut cells) = (vec![0.0; backends.len() + 5], 0);
    for goal in map.goals(&grid, GOALS) {
        let mut fields: Vec<_> = backends.iter().map(|&backend| field_to(goal, backend)).collect();
        fields.iter_mut().for_each(|field| field.solve(&grid).unwrap());
        let mut samples = vec![Vec::new(); totals.len()];
        for round in 0..ROUNDS {
            let mut times = vec![timed(|| dijkstra.solve_by_heap(map.index(goal))).0];
            dijkstra.assert_same_as(&fields[0], map);
            times.push(timed(|| dijkstra.solve_by_buckets(map.index(goal))).0);
            times.extend(fields.iter_mut().map(|field| timed(|| field.solve(&grid).unwrap()).0));
            // These also allocate, and the second reads a grid that has nothing prepared.
            let mut new = [(); 2].map(|()| field_to(goal, backends[0]));
            for (field, grid) in new.iter_mut().zip([&grid, &map.grid()]) {
                times.push(timed(|| field.update(grid).unwrap()).0);
            }
            times.push(timed(|| black_box(&mut output).fill(round as u8)).0);
            fields.iter().chain(&new).for_each(|field| dijkstra.assert_same_as(field, map));
            samples.iter_mut().zip(times).for_each(|(samples, time)| samples.push(time));
        }
        totals.iter_mut().zip(samples).for_each(|(total, samples)| *total += median(&samples));
        cells += fields[0].reached();
    }
    (totals, cells)
}

/// A whole fleeing field, the chase included, beside the chase alone.
pub fn flee(names: &str) {
    println!("\n| Map | Fleeing, in ordinary solves |\n|---|--:|");
    for map in Map::public(&[names]) {
        let grid = map.grid();
        let mut fields = [(); 2].map(|()| field_to(map.goals(&grid, 1)[0], Backend::default()));
        fields[1].set_flee(Field::FLEE).unwrap();
        let rounds = [(); 15]
            .map(|()| fields.each_mut().map(|field| timed(|| field.solve(&grid).unwrap()).0));
        let [chase, flight] = &fields;
        for cell in map.bounds().cells() {
            let start = chase.cost(cell).map(|cost| (cost * 408.0).round() * Field::FLEE / 408.0);
            let best = flight.moves(cell).map(|next| next.cost).chain(start).reduce(f64::min);
            assert!(
                flight
                    .cost(cell)
                    .zip(best)
                    .map_or(start.is_none(), |(cost, best)| (cost - best).abs() < 0.002)
            );
        }
        let [chase, flight] = [0, 1].map(|side| median(&rounds.map(|round| round[side])));
        println!("| {} | {:.2} |", map.name, flight / chase);
    }
}
