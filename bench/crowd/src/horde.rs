//! The crowd that is timed.

use wayfield::crowd::{Agent, Crowd, Order};
use wayfield::{Field, Goal, Grid, Profile, Rect, Terrain};

pub const TIME: f64 = 1.0 / 30.0;
pub const RADIUS: f64 = 0.4;
const DENSITY: f64 = 0.6;
/// Steps before any is timed, in which the agents get up to speed.
const WARM_UP: usize = 16;

#[derive(Clone, Copy, Debug)]
pub enum Traffic {
    /// All follow one field to the east.
    OneWay,
    /// Every other agent follows a second field to the west.
    Opposed,
}

pub struct Horde {
    pub crowd: Crowd,
    pub grid: Grid,
}

impl Horde {
    /// Agents spread evenly over a square in which pillars of 2 × 2 cover 2% of the ground.
    pub fn new(count: usize, traffic: Traffic) -> Self {
        let side = (count as f64 / DENSITY / 0.98).sqrt() as u32;
        let (mut rng, square) = (fastrand::Rng::with_seed(1), Rect::new((0, 0), side, side));
        let mut grid = Grid::bounded(square.grown(32), Terrain::GROUND).unwrap();
        for _ in 0..side * side / 200 {
            let corner = (rng.i32(0..side as i32), rng.i32(0..side as i32));
            grid.set_terrain(Rect::new(corner, 2, 2), Terrain::WALL).unwrap();
        }
        let mut crowd = Crowd::new(Profile::default()).unwrap();
        let fields = [side as i32 + 31, -32].map(|x| {
            let mut field = Field::new(Profile::default());
            field.add_goal(Goal::at(Rect::new((x, side as i32 / 4), 1, side / 2))).unwrap();
            crowd.add_field(field).unwrap()
        });
        let mut cells: Vec<_> =
            square.cells().filter(|&cell| grid.terrain(cell) == Some(Terrain::GROUND)).collect();
        rng.shuffle(&mut cells);
        crowd.reserve(count).unwrap();
        for (number, cell) in cells[..count].iter().enumerate() {
            let at = [cell.x, cell.y].map(|low| f64::from(low) + 0.3 + 0.4 * rng.f64());
            let id = crowd.add(Agent::at(at).radius(RADIUS).speed(3.5 + rng.f64())).unwrap();
            let way = if matches!(traffic, Traffic::Opposed) { number % 2 } else { 0 };
            crowd.order(id, Order::follow(fields[way])).unwrap();
        }
        let mut horde = Self { crowd, grid };
        horde.run(WARM_UP);
        horde
    }

    pub fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.crowd.step(&self.grid, TIME).unwrap());
    }

    /// Asserts that the agents move and that none is in a wall.
    pub fn check(&self) {
        let mut speeds = 0.0;
        for agent in self.crowd.agents() {
            assert_eq!(self.grid.terrain(agent.position().cell()), Some(Terrain::GROUND));
            let ([x, y], [ahead_x, ahead_y]) = (agent.velocity(), agent.facing());
            speeds += (x * ahead_x + y * ahead_y) / agent.speed();
        }
        let share = speeds / self.crowd.len() as f64;
        assert!(share > 0.5, "the agents make only {share} of their speed");
    }
}
