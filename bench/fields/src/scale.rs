//! Large maps: time per cell, memory, and threads.

use crate::dijkstra::Dijkstra;
use crate::maps::{Map, field_to};
use bench_harness::{median, timed};
use wayfield::{Backend, Field, Grid};

const ROUNDS: usize = 15;

pub fn run(names: &str) {
    println!(
        "\n| Map | 1024², ns a cell | 4096², ns a cell | Ratio | Answer, bytes a cell | Prepared |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let kinds: [fn(u32) -> Map; 3] = [
        |side| Map::open("open", side),
        Map::scattered,
        |side| Map::scattered(side).weighted(false).with_forts(),
    ];
    let mut threads = Vec::new();
    for make in kinds.into_iter().filter(|make| make(16).name.contains(names)) {
        let [(_, small_grid, mut small), (map, grid, mut large)] =
            [1024, 4096].map(|side| solved(make(side)));
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            small.solve(&small_grid).unwrap();
            samples[0].push(timed(|| small.solve(&small_grid).unwrap()).0 / (1 << 20) as f64);
            samples[1].push(timed(|| large.solve(&grid).unwrap()).0 / (1 << 24) as f64);
        }
        let [near, far] = samples.map(|samples| median(&samples) * 1e9);
        let memory = large.memory();
        let [answer, prepared] = [memory.answer, (memory.prepared + grid.prepared_bytes())]
            .map(|bytes| bytes as f64 / (1 << 24) as f64);
        println!(
            "| {} | {near:.2} | {far:.2} | {:.2} | {answer:.2} | {prepared:.2} |",
            map.name,
            far / near
        );
        threads.extend(thread_rows(&map, &grid, &large));
    }
    println!(
        "\n| Map, 4096² | Threads | One field | Independent fields | Share |\n|---|--:|--:|--:|--:|"
    );
    threads.iter().for_each(|row| println!("{row}"));
}

fn solved(map: Map) -> (Map, Grid, Field) {
    let grid = map.grid();
    let goal = map.goals(&grid, 1)[0];
    let mut field = field_to(goal, Backend::default());
    field.update(&grid).unwrap();
    let mut dijkstra = Dijkstra::new(&map);
    dijkstra.solve_by_buckets(map.index(goal));
    dijkstra.assert_same_as(&field, &map);
    (map, grid, field)
}

/// The speed-up of one field on several threads, beside that of one field on each.
fn thread_rows(map: &Map, grid: &Grid, alone: &Field) -> Vec<String> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let row = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut fields = vec![alone.clone(); threads + 1];
        fields.iter_mut().for_each(|field| field.solve(grid).unwrap());
        let (shared, apart) = fields.split_first_mut().unwrap();
        shared.set_parallel(true);
        let mut samples = [Vec::new(), Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            samples[0].push(timed(|| apart[0].solve(grid).unwrap()).0);
            samples[1].push(timed(|| pool.install(|| shared.solve(grid).unwrap())).0);
            let each = || {
                pool.scope(|scope| {
                    apart.iter_mut().for_each(|f| scope.spawn(|_| f.solve(grid).unwrap()))
                })
            };
            samples[2].push(timed(each).0 / threads as f64);
        }
        assert!(fields.iter().all(|field| field.hash() == alone.hash()));
        let [one, shared, apart] = samples.map(|samples| median(&samples));
        let (name, share) = (&map.name, 100.0 * apart / shared);
        format!("| {name} | {threads} | {:.2}× | {:.2}× | {share:.0}% |", one / shared, one / apart)
    };
    [2, 4, 8, 16].into_iter().filter(|&threads| threads <= cores).map(row).collect()
}
