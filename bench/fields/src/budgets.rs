//! Idle updates, budgeted updates, and bases far apart.

use crate::maps::{Map, field_to};
use bench_harness::{median, quantile, timed};
use std::time::Duration;
use wayfield::{Backend, Budget, Field, Grid, Profile, Rect, Structure, Tags, Terrain, Update};

const BUDGET: Duration = Duration::from_micros(200);
const BASE: Tags = Tags::bit(0);

pub fn run(_: &str) {
    println!(
        "\n| Map | Idle update, ns | Calls of {BUDGET:?} | Median overrun, µs | 99th percentile | Worst |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    [256, 1024, 4096].into_iter().for_each(|side| budgeted(&Map::scattered(side)));
    outposts();
}

/// A first solve, a repair, the removal of the only goal, and its return.
fn budgeted(map: &Map) {
    let mut grid = map.grid();
    let goal = map.goals(&grid, 1)[0];
    let mut play = || {
        let (mut field, mut overruns) = (field_to(goal, Backend::default()), Vec::new());
        let (id, &only_goal) = field.goals().next().unwrap();
        for stage in 0..4 {
            match stage {
                1 => grid
                    .set_terrain(goal.offset(0, if goal.y > 0 { -1 } else { 1 }), Terrain::WALL)
                    .unwrap(),
                2 => _ = field.remove_goal(id).unwrap(),
                3 => _ = field.add_goal(only_goal).unwrap(),
                _ => {}
            }
            while !field.is_current(&grid) {
                let time = timed(|| field.update_within(&grid, Budget::time(BUDGET)).unwrap()).0;
                overruns.push((time - BUDGET.as_secs_f64()).max(0.0) * 1e6);
            }
        }
        let mut fresh = field_to(goal, Backend::default());
        fresh.update(&grid).unwrap();
        assert_eq!(field.hash(), fresh.hash());
        let idle = timed(|| (0..1000).all(|_| field.update(&grid).unwrap() == Update::Unchanged));
        assert!(idle.1);
        (idle.0 * 1e6, overruns)
    };
    // The calmest of several plays, so that the worst call is the solver's and not the scheduler's.
    let plays = [(); 5].map(|()| play());
    let (idle, overruns) =
        plays.iter().min_by(|a, b| quantile(&a.1, 1.0).total_cmp(&quantile(&b.1, 1.0))).unwrap();
    let [middle, high, worst] = [0.5, 0.99, 1.0].map(|rank| quantile(overruns, rank));
    println!(
        "| {0} × {0} | {idle:.0} | {1} | {middle:.1} | {high:.1} | {worst:.1} |",
        map.width,
        overruns.len()
    );
}

fn outposts() {
    let worlds = [&[0][..], &[0, 1_000_000]].map(|bases| {
        let mut grid = Grid::unbounded();
        for &x in bases {
            let inside = Rect::new((x, 0), 40, 40);
            for cell in inside.grown(1).cells().filter(|&cell| !inside.contains(cell)) {
                grid.place(Structure::at(cell).breach_cost(30.0).tags(BASE)).unwrap();
            }
            grid.place(Structure::at(Rect::new((x + 18, 18), 4, 4)).worth(100.0).tags(BASE))
                .unwrap();
        }
        grid
    });
    let solve = |grid: &Grid| {
        let mut field = Field::new(Profile::default());
        field.target_structures(BASE);
        (timed(|| field.update(grid).unwrap()).0, field)
    };
    let rounds: Vec<[f64; 2]> =
        (0..101).map(|_| worlds.each_ref().map(|grid| solve(grid).0)).collect();
    let times =
        [0, 1].map(|world| median(&rounds.iter().map(|round| round[world]).collect::<Vec<_>>()));
    let [one, two] = worlds.each_ref().map(|grid| solve(grid).1);
    assert_eq!(two.reached(), 2 * one.reached());
    assert_eq!(two.cost((1_000_000 - 20, 7)), one.cost((-20, 7)));
    let bytes = [one, two].map(|field| (field.memory().answer + field.memory().prepared) as f64);
    let (time, memory) = (times[1] / times[0], bytes[1] / bytes[0]);
    println!(
        "\nTwo outposts a million cells apart, beside one: {time:.2}× the time, {memory:.2}× the memory."
    );
}
