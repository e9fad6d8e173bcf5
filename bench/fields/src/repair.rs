//! A repair beside a fresh solve of the same field.

use crate::maps::{Map, field_to};
use bench_harness::{median, quantile, timed};
use fastrand::Rng;
use wayfield::{Backend, Cell, Field, Goal, Grid, Rect, Structure, StructureId, Tags, Terrain};

const EDITS: usize = 2000;

pub fn run(names: &str) {
    let maps = Map::public(&if names.is_empty() {
        vec!["Aurora", "Berlin", "FrozenSea"]
    } else {
        vec![names]
    });
    println!("\n| Map | Edit | Fresh solve, µs | Median repair | 99th percentile | Worst |");
    println!("|---|---|--:|--:|--:|--:|");
    for map in &maps {
        let grid = map.grid();
        let goal = map.goals(&grid, 1)[0];
        let near_goal = Rect::from(goal).grown(6).intersection(map.bounds()).unwrap();
        cell_edits(map, grid.clone(), goal, ("one cell, anywhere", map.bounds(), EDITS));
        cell_edits(map, grid.clone(), goal, ("one cell, beside the goal", near_goal, EDITS / 20));
        goal_removals(map, &grid);
        siege(map, grid.clone(), goal, "200 walls weaken", |cost, rng| {
            cost * (1.0 - rng.f64() / 50.0)
        });
        siege(map, grid, goal, "200 walls go up and down", |_, rng| 20.0 + rng.f64() * 200.0);
    }
}

/// A field that is repaired and one that is solved afresh, with the time of each.
struct Race {
    repaired: Field,
    fresh: Field,
    repairs: Vec<f64>,
    solves: Vec<f64>,
}

impl Race {
    fn new(mut field: Field, grid: &Grid) -> Self {
        field.update(grid).unwrap();
        let mut fresh = field.clone();
        fresh.solve(grid).unwrap();
        Self { repaired: field, fresh, repairs: Vec::new(), solves: Vec::new() }
    }

    fn repair(&mut self, grid: &Grid) {
        self.repairs.push(timed(|| self.repaired.update(grid).unwrap()).0);
    }

    fn solve(&mut self, grid: &Grid) {
        self.solves.push(timed(|| self.fresh.solve(grid).unwrap()).0);
    }

    fn check(&self) {
        assert_eq!(self.repaired.hash(), self.fresh.hash());
    }
}

/// Plays the same edits five times, and keeps each one's least time, so that the worst repair is
/// the solver's and not the scheduler's.
fn report(map: &Map, edit: &str, play: impl Fn() -> Race) {
    let races = [(); 5].map(|()| play());
    let least = |times: fn(&Race) -> &Vec<f64>| -> Vec<f64> {
        let at = |i| races.iter().map(|race| times(race)[i]).fold(f64::MAX, f64::min);
        (0..times(&races[0]).len()).map(at).collect()
    };
    let (repairs, solves) = (least(|race| &race.repairs), least(|race| &race.solves));
    // Where every frame was also solved afresh, a repair is set against its own frame.
    let fresh = median(&solves);
    let rival = |frame: usize| if solves.len() == repairs.len() { solves[frame] } else { fresh };
    let shares: Vec<f64> =
        repairs.iter().enumerate().map(|(frame, time)| time / rival(frame)).collect();
    let share = |rank| match quantile(&shares, rank) {
        share if share < 0.1 => format!("1/{:.0}", 1.0 / share),
        share => format!("{share:.2}×"),
    };
    println!(
        "| {} | {edit} | {:.0} | {} | {} | {} |",
        map.name,
        fresh * 1e6,
        share(0.5),
        share(0.99),
        share(1.0)
    );
}

/// Each edit turns a wall into ground or ground into a wall, and the next one turns it back.
fn cell_edits(map: &Map, grid: Grid, goal: Cell, (name, area, count): (&str, Rect, usize)) {
    report(map, name, || {
        let (mut grid, mut rng) = (grid.clone(), Rng::with_seed(5));
        let mut race = Race::new(field_to(goal, Backend::default()), &grid);
        for edit in 0..count / 2 {
            let cell = area
                .origin()
                .offset(rng.u32(..area.width()) as i32, rng.u32(..area.height()) as i32);
            for _ in 0..2 {
                let is_wall = grid.terrain(cell) == Some(Terrain::WALL);
                grid.set_terrain(cell, if is_wall { Terrain::GROUND } else { Terrain::WALL })
                    .unwrap();
                race.repair(&grid);
                if edit % (count / 20) == 0 {
                    race.fresh.update(&grid).unwrap();
                    race.solve(&grid);
                    race.check();
                }
            }
        }
        race
    });
}

fn goal_removals(map: &Map, grid: &Grid) {
    report(map, "one goal of 1,000 removed", || {
        let mut rng = Rng::with_seed(5);
        let cells = std::iter::repeat_with(|| map.random_cell(&mut rng));
        let mut cells = cells.filter(|&cell| map.terrain[map.index(cell)] > 0);
        let mut field = field_to(cells.next().unwrap(), Backend::default());
        let ids: Vec<_> =
            cells.take(999).map(|cell| field.add_goal(Goal::at(cell)).unwrap()).collect();
        let mut race = Race::new(field, grid);
        for (removal, &id) in ids.iter().take(200).enumerate() {
            let goal = race.repaired.remove_goal(id).unwrap();
            race.repair(grid);
            if removal % 20 == 0 {
                race.fresh = race.repaired.clone();
                race.fresh.solve(grid).unwrap();
                race.solve(grid);
                race.check();
            }
            race.repaired.add_goal(goal).unwrap();
            race.repaired.update(grid).unwrap();
        }
        race
    });
}

/// A ring of 200 walls round the goal, every one of which changes in every frame. Nearly every
/// route crosses the ring, so nearly every cost changes.
fn siege(map: &Map, grid: Grid, goal: Cell, name: &str, next_cost: fn(f64, &mut Rng) -> f64) {
    report(map, name, || {
        let (mut grid, mut rng) = (grid.clone(), Rng::with_seed(5));
        let room = Rect::spanning((25, 25), map.bounds().last().offset(-25, -25));
        let middle = Cell::new(goal.x.clamp(25, room.last().x), goal.y.clamp(25, room.last().y));
        let inside = Rect::from(middle).grown(24);
        let ring = inside.grown(1).cells().filter(|&cell| !inside.contains(cell));
        let wall =
            |cell| grid.place(Structure::at(cell).breach_cost(200.0).tags(Tags::bit(0))).unwrap();
        let walls: Vec<StructureId> = ring.map(wall).collect();
        assert_eq!(walls.len(), 200);
        let mut race = Race::new(field_to(goal, Backend::default()), &grid);
        for frame in 0..100 {
            for &id in &walls {
                let cost = next_cost(grid.structure(id).unwrap().get_breach_cost(), &mut rng);
                grid.set_breach_cost(id, cost).unwrap();
            }
            race.repair(&grid);
            race.solve(&grid);
            if frame % 10 == 0 {
                race.check();
            }
        }
        race
    });
}
