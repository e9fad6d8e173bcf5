//! What a besieging horde costs outside its field's covered area, beside the same horde on the same
//! ground inside it. The two take turns, so that a noisy machine slows both alike.

use bench_harness::{median, processor_timed};
use fastrand::Rng;
use wayfield::behavior::{Horde, Siege};
use wayfield::crowd::{Agent, Crowd, Options, Order};
use wayfield::{Grid, Point, Profile, Rect, Step, Structure, Tags, Terrain};

const MEMBERS: usize = 10_000;
const TIME: f64 = 1.0 / 30.0;
const BUILDING: Tags = Tags::bit(0);
const WARM_UP: usize = 32;
const ROUNDS: usize = 24;
const FRAMES_IN_ROUND: usize = 16;

struct Game {
    grid: Grid,
    crowd: Crowd,
    horde: Horde,
}

/// A town of `side` × `side` buildings, and far from it a plain with some rocks and trees.
fn world(side: u32, obstacles: usize) -> Grid {
    let (mut grid, mut rng) = (Grid::unbounded(), Rng::with_seed(1));
    for lot in Rect::new((0, 0), side, side).cells() {
        let house = Structure::at(Rect::new((-18 * lot.x, -18 * lot.y), 4, 4));
        grid.place(house.tags(BUILDING).breach_cost(200.0).worth(10.0 * rng.f64())).unwrap();
    }
    for _ in 0..obstacles {
        let mut cell = || (rng.i32(50..350), rng.i32(-150..150));
        grid.set_terrain(Rect::new(cell(), 2, 2), Terrain::WALL).unwrap();
        // A second tree on one cell is refused.
        _ = grid.place(Structure::at(cell()).breach_cost(5.0));
    }
    grid
}

impl Game {
    fn new(grid: &Grid, is_covered: bool) -> Self {
        let (profile, options) = (Profile::default(), Options::default().parallel(false));
        let mut crowd = Crowd::with_options(profile.clone(), options).unwrap();
        let mut field = crowd.new_field(profile);
        field.target_structures(BUILDING);
        if is_covered {
            field.set_areas(&[Rect::new((0, -160), 360, 320)]).unwrap();
        }
        let field = crowd.add_field(field).unwrap();
        let mut cells: Vec<_> = Rect::new((150, -100), 200, 200).cells().collect();
        cells.retain(|&c| {
            grid.terrain(c) == Some(Terrain::GROUND) && grid.structure_at(c).is_none()
        });
        Rng::with_seed(2).shuffle(&mut cells);
        let add = |at| crowd.add_with_order(Agent::at(at), Order::follow(field)).unwrap();
        let members: Vec<_> = cells[..MEMBERS].iter().map(|cell| cell.center()).map(add).collect();
        let mut horde = Horde::new().siege(Siege::new(field));
        horde.enlist_all(&crowd, &members).unwrap();
        let mut game = Self { grid: grid.clone(), crowd, horde };
        game.frames(WARM_UP);
        let field = game.crowd.field(field).unwrap();
        let is_outside = |at: Point| matches!(field.step(at.cell()), Step::Outside(Some(_)));
        assert!(game.crowd.agents().all(|agent| is_outside(agent.position()) != is_covered));
        game
    }

    /// Nanoseconds for each member and frame: of the horde's update, and of that with the step.
    fn frames(&mut self, count: usize) -> [f64; 2] {
        let (Self { grid, crowd, horde }, mut total) = (self, [0.0; 2]);
        for _ in 0..count {
            let update = processor_timed(|| horde.update(crowd, grid).unwrap()).0;
            let step = processor_timed(|| crowd.step(grid, TIME).unwrap()).0;
            total = [total[0] + update, total[1] + update + step];
        }
        total.map(|seconds| seconds * 1e9 / (count * MEMBERS) as f64)
    }

    fn mean_x(&self) -> f64 {
        self.crowd.agents().map(|agent| agent.position().x).sum::<f64>() / MEMBERS as f64
    }
}

pub fn run() {
    println!("{MEMBERS} members, ns a member and frame: inside, outside, and their ratio");
    println!("{:32}{:>24}{:>24}", "", "the horde's update", "with the crowd's step");
    for (name, side, obstacles) in [
        ("1 building, bare ground", 1, 0),
        ("81 buildings, bare ground", 9, 0),
        ("81 buildings, rocks and trees", 9, 225),
    ] {
        let grid = world(side, obstacles);
        let mut games = [true, false].map(|is_covered| Game::new(&grid, is_covered));
        let starts = games.each_ref().map(Game::mean_x);
        let rounds: Vec<_> =
            (0..ROUNDS).map(|_| games.each_mut().map(|g| g.frames(FRAMES_IN_ROUND))).collect();
        for (game, start) in games.iter().zip(starts) {
            let most = 4.0 * TIME * (ROUNDS * FRAMES_IN_ROUND) as f64;
            assert!(start - game.mean_x() > 0.6 * most, "the horde does not advance");
        }
        print!("{name:32}");
        for part in 0..2 {
            let of =
                |side: usize| median(&rounds.iter().map(|r| r[side][part]).collect::<Vec<_>>());
            print!("{:9.1}{:8.1}{:6.2}x", of(0), of(1), of(1) / of(0));
        }
        println!();
    }
}
