//! Tables beside a heap Dijkstra for each target and a plain array of four bits a pair.

use crate::level::{Level, OFFSETS, in_units};
use crate::rivals::Dijkstra;
use bench_harness::{median, timed};
use fastrand::Rng;
use std::hint::black_box;
use wayfield::{Budget, Cell, Rect, Table, TableMode, TableOptions};

const MIB: f64 = (1 << 20) as f64;
const SIDE: u32 = 64;
const CELLS: usize = (SIDE * SIDE) as usize;

fn plain_table(level: &Level) -> Vec<u8> {
    let (mut search, mut table) = (Dijkstra::new(level), vec![0; CELLS * CELLS / 2]);
    for (target, row) in (0..).zip(table.chunks_exact_mut(CELLS / 2)) {
        if level.terrain[target as usize] > 0 {
            search.solve(level, target);
            for (byte, pair) in row.iter_mut().zip(search.steps.chunks_exact(2)) {
                *byte = pair[0] | pair[1] << 4;
            }
        }
    }
    table
}

#[inline(always)]
fn plain_step(table: &[u8], from: Cell, to: Cell) -> Option<Cell> {
    let index = |cell: Cell| {
        ((cell.x as u32 | cell.y as u32) < SIDE).then(|| (cell.y * SIDE as i32 + cell.x) as usize)
    };
    let pair = index(to)? * CELLS + index(from)?;
    let code = usize::from(table[pair / 2] >> (pair % 2 * 4) & 15);
    OFFSETS.get(code.wrapping_sub(1)).map(|&(dx, dy)| Cell::new(from.x + dx, from.y + dy))
}

fn open_cells(level: &Level) -> Vec<Cell> {
    level.bounds.cells().filter(|&cell| level.terrain[level.index(cell) as usize] > 0).collect()
}

/// 64 × 64 cells of a public map.
fn corner_of(name: &str, origin: (i32, i32)) -> Level {
    let level = Level::public(name).0;
    let cells = Rect::new(origin, SIDE, SIDE).cells();
    Level::new(SIDE, cells.map(|cell| level.terrain[level.index(cell) as usize]).collect())
}

pub fn small() {
    println!(
        "Complete 64 × 64 tables on one thread: ms to fill, MiB, and ns a look-up of random pairs."
    );
    println!(
        "{:16} {:>8} {:>6} {:>6} {:>5} {:>6} {:>6} {:>6} {:>6}",
        "level", "Dijkstra", "fill", "ratio", "MiB", "plain", "step", "ratio", "far"
    );
    for (name, level) in [
        ("8room", corner_of("8room_000", (0, 0))),
        ("32room", corner_of("32room_000", (0, 0))),
        ("den520d", corner_of("den520d", (120, 60))),
        ("8room, weighted", corner_of("8room_000", (0, 0)).weighted(4)),
    ] {
        let ((grid, profile), cells) = (level.grid(), open_cells(&level));
        let fill = || {
            let mut table =
                Table::new(&grid, profile.clone(), TableOptions::default().far(20.0)).unwrap();
            table.update_within(&grid, Budget::UNLIMITED).unwrap();
            table
        };
        let rounds = [(); 3].map(|()| (timed(|| plain_table(&level)), timed(fill)));
        let rival = median(&rounds.each_ref().map(|round| round.0.0)) * 1e3;
        let own = median(&rounds.each_ref().map(|round| round.1.0)) * 1e3;
        let [((_, plain), (_, table)), ..] = rounds;
        assert_eq!((table.mode(), table.fullness()), (TableMode::Exact, 1.0));
        let mut search = Dijkstra::new(&level);
        for &to in cells.iter().step_by(61) {
            search.solve(&level, level.index(to));
            let cost = |&from: &Cell| table.cost(from, to).map_or(u32::MAX, in_units);
            assert!(
                cells.iter().all(|from| cost(from) == search.costs[level.index(*from) as usize])
            );
        }

        let mut rng = Rng::with_seed(5);
        let pairs: Vec<_> =
            (0..1 << 20).map(|_| [(); 2].map(|()| cells[rng.usize(..cells.len())])).collect();
        let sum = |cell: Cell| cell.x + cell.y;
        let rounds = [(); 9].map(|()| {
            let (bare, expected) =
                look_up(&pairs, |from, to| plain_step(&plain, from, to).map(sum));
            let (step, found) = look_up(&pairs, |from, to| table.step(from, to).toward().map(sum));
            assert_eq!(found, expected);
            [bare, step, look_up(&pairs, |from, to| table.is_far(from, to).map(i32::from)).0]
        });
        let [bare, step, far] = [0, 1, 2].map(|side| median(&rounds.map(|round| round[side])));
        let size = table.memory_bytes() as f64 / MIB;
        println!(
            "{name:16} {rival:8.0} {own:6.0} {:6.1} {size:5.2} {bare:6.1} {step:6.1} {:6.1} {far:6.1}",
            rival / own,
            step / bare
        );
    }
}

/// The nanoseconds of one look-up, and how many had an answer. The answers are summed, so that none
/// is left out and look-ups can overlap as they would in a game's loop.
fn look_up(pairs: &[[Cell; 2]], ask: impl Fn(Cell, Cell) -> Option<i32>) -> (f64, usize) {
    let answers = black_box(pairs).iter().filter_map(|&[from, to]| ask(from, to));
    let (seconds, (count, _)) =
        timed(|| answers.fold((0, 0), |(count, sum), answer| (count + 1, sum ^ answer)));
    (seconds * 1e9 / pairs.len() as f64, count)
}

pub fn large() {
    const BANDS: [u32; 11] = [0, 8, 16, 24, 32, 48, 64, 96, 128, 256, u32::MAX / 408];
    let level = Level::public("Aftershock").0;
    let ((grid, profile), cells) = (level.grid(), open_cells(&level));
    let mut table = Table::new(&grid, profile, TableOptions::default()).unwrap();
    let (seconds, ()) = timed(|| table.bake(&grid).unwrap());
    let (size, file) =
        (table.memory_bytes() as f64 / MIB, table.save(&grid).unwrap().len() as f64 / MIB);
    println!(
        "Aftershock: {:.1}% full, {size:.1} MiB, {file:.1} MiB saved, baked in {seconds:.1} s on all threads.",
        table.fullness() * 100.0
    );
    assert_eq!(table.fullness(), 1.0);

    let (mut search, mut rng) = (Dijkstra::new(&level), Rng::with_seed(9));
    let (mut bands, mut overall) = (vec![Vec::new(); BANDS.len() - 1], Vec::new());
    for to in (0..200).map(|_| cells[rng.usize(..cells.len())]).collect::<Vec<_>>() {
        search.solve(&level, level.index(to));
        let excess = |from: Cell| {
            let best =
                Some(search.costs[level.index(from) as usize]).filter(|&best| best != u32::MAX);
            let walked = table.cost(from, to).map(in_units);
            assert_eq!(walked.is_some(), best.is_some());
            best.zip(walked)
                .filter(|_| from != to)
                .map(|(best, walked)| (best, (f64::from(walked) / f64::from(best) - 1.0) * 100.0))
        };
        let anywhere: Vec<_> =
            (0..200).filter_map(|_| excess(cells[rng.usize(..cells.len())])).collect();
        overall.extend(anywhere.iter().map(|walk| walk.1));
        let around =
            Rect::from(to).grown(50).intersection(level.bounds).unwrap().cells().step_by(7);
        let near =
            around.filter(|&cell| level.terrain[level.index(cell) as usize] > 0).filter_map(excess);
        for (best, excess) in near.chain(anywhere) {
            bands[BANDS.partition_point(|&start| start * 408 <= best) - 1].push(excess);
        }
    }
    println!("{:>14} {:>7} {:>6} {:>7}", "optimal cost", "walks", "mean %", "worst %");
    let named = BANDS.iter().map(|start| format!("from {start}")).zip(&bands);
    for (name, walks) in named.chain([("random pairs".into(), &overall)]) {
        let (mean, worst) = (
            walks.iter().sum::<f64>() / walks.len() as f64,
            walks.iter().copied().fold(0.0, f64::max),
        );
        println!("{name:>14} {:7} {mean:6.2} {worst:7.2}", walks.len());
    }
}
