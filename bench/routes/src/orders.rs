//! Everyday frames: what a crowd's orders cost, beside a search over flat arrays. All on one thread.

use crate::level::{Level, STEPS};
use crate::rivals::{AStar, Dijkstra};
use bench_harness::{median, quantile, timed};
use fastrand::Rng;
use std::ops::RangeInclusive;
use wayfield::behavior::{Horde, Siege};
use wayfield::crowd::{Agent, AgentId, Crowd, Options, Order, Status};
use wayfield::{Cell, Field, Goal, Grid, Profile, Rect, Router, Structure, Tags, Terrain, Trip};

const MAPS: [&str; 3] = ["Berlin_0_1024", "Aurora", "TheFrozenSea"];
const FRAME: f64 = 1.0 / 30.0;
/// The steps that are timed with an order.
const STEPS_AFTER: usize = 15;
const SQUAD: usize = 12;

pub fn run() {
    let names = std::env::args().nth(2);
    let names = names.as_deref().map_or(MAPS.to_vec(), |names| names.split(',').collect());
    let mut worlds: Vec<_> = names.into_iter().map(World::public).collect();
    println!(
        "| Map | Heap Dijkstra | 12 units, 10-40 cells | At 4096² | 12 units, 400-900 cells | 200 workers |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    worlds.iter_mut().for_each(trips);
    println!(
        "\n| Map | A step on a still field | Chase, mean | 99th percentile | New router | Unused road |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for world in &mut worlds {
        let chase = chase(world);
        let routers = routers(world);
        println!("| {} | {chase} | {routers} |", world.name);
    }
    println!();
    endless_chase();
    mass_order();
    [2_000, 20_000].into_iter().for_each(damaged_walls);
}

struct World {
    name: String,
    level: Level,
    grid: Grid,
    dijkstra: Dijkstra,
    rng: Rng,
}

/// A goal, and cells round a start from which it is about so far to walk.
struct Errand {
    starts: Vec<Cell>,
    goal: Cell,
    cost: u32,
}

impl World {
    fn public(name: &str) -> Self {
        let level = Level::public(name).0;
        let (grid, dijkstra) = (level.grid().0, Dijkstra::new(&level));
        Self { name: name.into(), level, grid, dijkstra, rng: Rng::with_seed(17) }
    }

    fn cost(&self, cell: Cell) -> u32 {
        self.level.bounds.index_of(cell).map_or(u32::MAX, |at| self.dijkstra.costs[at])
    }

    /// Picks a goal that a good part of the map can reach, and leaves its costs in `dijkstra`.
    fn pick_goal(&mut self) -> Cell {
        loop {
            let at = self.rng.usize(..self.level.terrain.len());
            let goal = self.level.bounds.cells().nth(at).unwrap();
            if self.level.terrain[at] > 0 {
                self.dijkstra.solve(&self.level, at as u32);
                let reached = self.dijkstra.costs.iter().filter(|&&cost| cost != u32::MAX).count();
                if reached > self.level.terrain.len() / 8 {
                    return goal;
                }
            }
        }
    }

    /// The cells whose walks to the last goal are this long, in random order.
    fn cells_at(&mut self, lengths: RangeInclusive<u32>) -> Vec<Cell> {
        let is_at = |&cell: &Cell| lengths.contains(&(self.cost(cell) / STEPS[0]));
        let mut cells: Vec<_> = self.level.bounds.cells().filter(is_at).collect();
        self.rng.shuffle(&mut cells);
        cells
    }

    /// Lengths are spread evenly over the range.
    fn errands(&mut self, count: u32, lengths: RangeInclusive<u32>, units: usize) -> Vec<Errand> {
        let mut errands = Vec::new();
        while errands.len() < count as usize {
            let (goal, span) = (self.pick_goal(), lengths.end() - lengths.start());
            let length = lengths.start() + span * errands.len() as u32 / (count - 1);
            let Some(&start) = self.cells_at(length..=length).first() else { continue };
            let near = Rect::from(start).grown(2).cells().filter(|&cell| cell != start);
            let near =
                near.filter(|&cell| self.cost(cell).abs_diff(self.cost(start)) < 4 * STEPS[0]);
            let starts: Vec<_> = [start].into_iter().chain(near).take(units).collect();
            errands.extend((starts.len() == units).then(|| Errand {
                starts,
                goal,
                cost: self.cost(start),
            }));
        }
        errands
    }

    /// The seconds of an A* search for each errand, together.
    fn search(&self, astar: &mut AStar, errands: &[Errand]) -> f64 {
        let is_right =
            |it: &Errand| astar.route(&self.level, it.starts[0], it.goal) == Some(it.cost);
        let (seconds, is_right) = timed(|| errands.iter().all(is_right));
        assert!(is_right);
        seconds
    }
}

fn new_crowd() -> Crowd {
    Crowd::with_options(Profile::default(), Options::default().parallel(false)).unwrap()
}

fn add_all(crowd: &mut Crowd, cells: &[Cell]) -> Vec<AgentId> {
    cells.iter().map(|cell| crowd.add(Agent::at(cell.center())).unwrap()).collect()
}

fn step(crowd: &mut Crowd, grid: &Grid) -> f64 {
    timed(|| crowd.step(grid, FRAME).unwrap()).0
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

/// The mean seconds of an order and the steps after it, in a crowd that has carried out others.
fn send_squads(grid: &Grid, errands: &[Errand], checks: bool) -> f64 {
    let mut crowd = new_crowd();
    let squad = add_all(&mut crowd, &errands[0].starts);
    let mut send = |errand: &Errand| {
        crowd.order_all(&squad, Order::idle()).unwrap();
        for (&id, start) in squad.iter().zip(&errand.starts) {
            crowd.teleport(id, start.center()).unwrap();
        }
        step(&mut crowd, grid);
        let order =
            timed(|| crowd.order_all(&squad, Order::go_to(errand.goal.center())).unwrap()).0;
        let seconds = order + (0..STEPS_AFTER).map(|_| step(&mut crowd, grid)).sum::<f64>();
        // At full speed a cell takes 7.5 steps. Where the goal lies in a nook, one gives up after another.
        for _ in 0..if checks { 900 + 10 * errand.cost / STEPS[0] } else { 0 } {
            step(&mut crowd, grid);
        }
        let is_there = |at: wayfield::Point| at.distance(errand.goal.center()) < 8.0;
        for agent in crowd.agents().filter(|_| checks) {
            assert!(
                agent.status() == Status::Arrived && is_there(agent.position()),
                "{agent:?} for {}",
                errand.goal
            );
        }
        seconds
    };
    mean(&errands.iter().map(&mut send).collect::<Vec<_>>())
}

/// The same map 16 times over.
fn tiled(level: &Level) -> Grid {
    let (mut grid, bounds) = (Grid::new(4096, 4096).unwrap(), level.bounds);
    let kind = |cell: Cell| {
        let within = Cell::new(cell.x % bounds.width() as i32, cell.y % bounds.height() as i32);
        Terrain::new((level.terrain[level.index(within) as usize] == 0).into())
    };
    grid.set_terrain_with(Rect::new((0, 0), 4096, 4096), kind).unwrap();
    grid
}

fn trips(world: &mut World) {
    let (short, long) = (world.errands(24, 10..=40, SQUAD), world.errands(24, 400..=900, SQUAD));
    let (chores, large) = (world.errands(200, 20..=400, 1), tiled(&world.level));
    [&short, &long].into_iter().for_each(|errands| _ = send_squads(&world.grid, errands, true));
    let (mut astar, goal) = (AStar::new(&world.level), world.level.index(long[0].goal));
    let mut bytes = 0;
    let rounds = [(); 7].map(|()| {
        // A grid that nobody has read, so that a new crowd prepares all that it needs.
        let (fresh, mut crowd) = (world.level.grid().0, new_crowd());
        let workers: Vec<_> = chores.iter().map(|it| add_all(&mut crowd, &it.starts)[0]).collect();
        let orders = timed(|| {
            for (&id, chore) in workers.iter().zip(&chores) {
                crowd.order(id, Order::go_to(chore.goal.center())).unwrap();
            }
        });
        let steps: f64 = (0..STEPS_AFTER).map(|_| step(&mut crowd, &fresh)).sum();
        assert!(
            crowd.agents().all(|it| it.status() == Status::Moving && it.velocity() != [0.0; 2])
        );
        bytes = crowd.memory_bytes() + fresh.prepared_bytes();
        [
            timed(|| world.dijkstra.solve(&world.level, goal)).0,
            send_squads(&world.grid, &short, false),
            send_squads(&large, &short, false),
            world.search(&mut astar, &long) / long.len() as f64,
            send_squads(&world.grid, &long, false),
            world.search(&mut astar, &chores),
            orders.0 + steps,
        ]
    });
    let [heap, near, on_large, one_search, far, searches, workers] =
        std::array::from_fn(|side| 1e3 * median(&rounds.map(|round| round[side])));
    print!(
        "| {} | {heap:.0} ms | {near:.3} ms, 1/{:.0} | {:.2}× |",
        world.name,
        heap / near,
        on_large / near
    );
    print!(" {far:.2} ms, {:.1}× A* |", one_search / far);
    println!(" {workers:.0} ms, {:.1}× A*, {} MiB |", searches / workers, bytes >> 20);
}

/// 2,000 chase a hero who runs at 5 cells a second, beside 2,000 who follow a still field from the same
/// cells. Each step counts with the least of three plays.
fn chase(world: &mut World) -> String {
    let hero_start = world.pick_goal();
    let (starts, flight) = (world.cells_at(10..=400), world.cells_at(250..=260)[0]);
    let plays = [(); 3].map(|()| {
        let [mut chasing, mut following] = [(); 2].map(|()| new_crowd());
        let hero = Agent::at(hero_start.center()).speed(5.0).mass(100.0);
        let route = Router::new(Profile::default())
            .unwrap()
            .route(&world.grid, Trip::new(hero_start, flight).smooth());
        let route = Order::route(route.unwrap().waypoints().iter().map(|cell| cell.center()));
        let hero = chasing.add_with_order(hero, route).unwrap();
        let mut field = following.new_field(Profile::default());
        field.add_goal(Goal::at(hero_start)).unwrap();
        let field = following.add_field(field).unwrap();
        for (crowd, order) in
            [(&mut chasing, Order::chase(hero, 1.0)), (&mut following, Order::follow(field))]
        {
            let ids = add_all(crowd, &starts[..2000]);
            crowd.order_all(&ids, order).unwrap();
        }
        let steps =
            (0..930).map(|_| [&mut chasing, &mut following].map(|crowd| step(crowd, &world.grid)));
        let steps: Vec<_> = steps.collect();
        let ran = chasing.agent(hero).unwrap().position().distance(hero_start.center());
        assert!(ran > 30.0 && chasing.agents().all(|agent| agent.status() != Status::NoRoute));
        steps
    });
    let least = |side: usize| -> Vec<f64> {
        (30..930)
            .map(|at| plays.iter().map(|play| play[at][side]).fold(f64::MAX, f64::min))
            .collect()
    };
    let (chasing, still) = (least(0), mean(&least(1)));
    format!(
        "{:.2} ms | {:.2}× | {:.2}×",
        1e3 * still,
        mean(&chasing) / still,
        quantile(&chasing, 0.99) / still
    )
}

/// A new router for each trip, and one whose profile names a road that the map lacks, beside a used one.
fn routers(world: &mut World) -> String {
    let errands = world.errands(24, 100..=900, 1);
    let profiles = [Profile::default(), Profile::default().terrain(Terrain::new(7), 0.25)];
    let [mut used, mut with_road] = profiles.map(|profile| Router::new(profile).unwrap());
    let route = |router: &mut Router, errand: &Errand| {
        let route = router.route(&world.grid, Trip::new(errand.starts[0], errand.goal)).unwrap();
        assert_eq!(crate::level::in_units(route.cost()), errand.cost);
    };
    let rounds = [(); 15].map(|()| {
        let new = || Router::new(Profile::default()).unwrap();
        [
            timed(|| errands.iter().for_each(|errand| route(&mut used, errand))).0,
            timed(|| errands.iter().for_each(|errand| route(&mut new(), errand))).0,
            timed(|| errands.iter().for_each(|errand| route(&mut with_road, errand))).0,
        ]
    });
    let [new, road] = [1, 2].map(|side| median(&rounds.map(|round| round[side] / round[0])));
    format!("{new:.2}× | {road:.2}×")
}

fn endless_chase() {
    let (mut grid, mut crowd, mut rng) = (Grid::unbounded(), new_crowd(), Rng::with_seed(5));
    for _ in 0..2500 {
        let pillar = (rng.i32(-100..2300), rng.i32(3..60) * if rng.bool() { 1 } else { -1 } - 1);
        grid.set_terrain(Rect::new(pillar, 2, 2), Terrain::WALL).unwrap();
    }
    let hero = crowd.add_with_order(Agent::at((20.0, 0.0)), Order::velocity([5.0, 0.0])).unwrap();
    let cells = Rect::new((-70, -30), 70, 60).cells().filter(|&cell| (cell.x + cell.y) % 2 == 0);
    for cell in cells.take(2000) {
        crowd.add_with_order(Agent::at(cell.center()).speed(5.0), Order::chase(hero, 1.0)).unwrap();
    }
    let steps: Vec<_> = (0..13_000).map(|_| step(&mut crowd, &grid)).collect();
    let behind =
        crowd.agents().map(|it| crowd.agent(hero).unwrap().position().distance(it.position()));
    assert!(median(&behind.collect::<Vec<_>>()) < 600.0);
    let [early, late] = [&steps[100..1000], &steps[12_100..]].map(|steps| 1e3 * median(steps));
    println!(
        "A chase by 2,000 on an endless grid: {early:.2} ms a step at first, {late:.2} ms after 2,000 cells."
    );
}

/// 2,000 get one order on a map with one wall.
fn mass_order() {
    let goal = Cell::new(240, 40);
    let plays = [(); 9].map(|()| {
        let [grid, twin] = [(); 2].map(|()| {
            let mut grid = Grid::new(256, 256).unwrap();
            grid.set_terrain(Rect::new((128, 0), 2, 200), Terrain::WALL).map(|()| grid).unwrap()
        });
        let mut field = Field::new(Profile::default());
        field.add_goal(Goal::at(goal)).unwrap();
        let (solve, mut crowd) = (timed(|| field.update(&twin).unwrap()).0, new_crowd());
        let ids = add_all(&mut crowd, &Rect::new((10, 10), 40, 50).cells().collect::<Vec<_>>());
        step(&mut crowd, &grid);
        crowd.order_all(&ids, Order::go_to(goal.center())).unwrap();
        let steps: Vec<_> = (0..200).map(|_| step(&mut crowd, &grid)).collect();
        assert!(crowd.agents().all(|agent| agent.status() == Status::Moving));
        (solve, steps)
    });
    let at = |number: usize| median(&plays.each_ref().map(|play| play.1[number]));
    let steps: Vec<_> = (0..200).map(at).collect();
    let (solve, later) = (median(&plays.each_ref().map(|play| play.0)), median(&steps[100..]));
    let worst = quantile(&steps, 1.0);
    println!(
        "2,000 given one order: the worst step takes {:.2} ms, which is the solve and {:.1} later steps.",
        1e3 * worst,
        (worst - solve) / later
    );
}

/// A horde closes in on a ring of 200 walls, which are either all damaged on every frame or left alone.
fn damaged_walls(attackers: usize) {
    const KEEP: Tags = Tags::bit(0);
    let side = if attackers > 5_000 { 256 } else { 128 };
    let inside = Rect::new((side / 2 - 24, side / 2 - 24), 49, 49);
    let mut games = [(); 2].map(|()| {
        let (mut grid, mut crowd) = (Grid::new(side as u32, side as u32).unwrap(), new_crowd());
        let ring = inside.grown(1).cells().filter(|&cell| !inside.contains(cell));
        let walls: Vec<_> =
            ring.map(|cell| grid.place(Structure::at(cell).breach_cost(90.0)).unwrap()).collect();
        grid.place(Structure::at(Rect::new((side / 2, side / 2), 2, 2)).tags(KEEP)).unwrap();
        let mut field = crowd.new_field(Profile::default());
        field.target_structures(KEEP);
        let mut horde = Horde::new().siege(Siege::new(crowd.add_field(field).unwrap()));
        let cells = grid.bounds().unwrap().cells().filter(|&cell| !inside.grown(1).contains(cell));
        let mut cells: Vec<_> = cells.collect();
        Rng::with_seed(3).shuffle(&mut cells);
        let ids = add_all(&mut crowd, &cells[..attackers]);
        horde.enlist_all(&crowd, &ids).unwrap();
        (grid, crowd, horde, walls)
    });
    let (mut frames, mut rng) = ([Vec::new(), Vec::new()], Rng::with_seed(9));
    for frame in 0..400 {
        for (damages, (grid, crowd, horde, walls)) in games.iter_mut().enumerate() {
            let (seconds, ()) = timed(|| {
                for &wall in &walls[..damages * 200] {
                    let left =
                        grid.structure(wall).unwrap().get_breach_cost() - 0.05 - 0.1 * rng.f64();
                    grid.set_breach_cost(wall, left).unwrap();
                }
                horde.update(crowd, grid).unwrap();
                crowd.step(grid, FRAME).unwrap();
            });
            frames[damages].extend((frame >= 40).then_some(seconds));
        }
    }
    assert!(games.iter().all(|game| game.2.attacks().len() > 100));
    let ratios: Vec<_> =
        frames[1].iter().zip(&frames[0]).map(|(with, without)| with / without).collect();
    println!(
        "{attackers} besiege 200 walls: a frame takes {:.2} ms, and {:.2}× that if all are damaged in each.",
        1e3 * median(&frames[0]),
        median(&ratios)
    );
}
