//! The crowd that is timed.

use std::collections::HashMap;
use wayfield::crowd::{Agent, Crowd, Options, Order, Status};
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

/// What kind of crowd it is.
#[derive(Clone, Copy)]
pub struct Kind {
    pub traffic: Traffic,
    pub looks_ahead: bool,
    /// The agents have these in turn.
    pub radii: &'static [f64],
}

pub const USUAL: Kind = Kind { traffic: Traffic::OneWay, looks_ahead: true, radii: &[RADIUS] };

pub struct Horde {
    pub crowd: Crowd,
    pub grid: Grid,
}

impl Horde {
    /// Agents spread evenly over a square in which pillars of 2 × 2 cover 2% of the ground. Whatever
    /// their radii, they cover the same share of it.
    pub fn new(count: usize, Kind { traffic, looks_ahead, radii }: Kind) -> Self {
        let size =
            radii.iter().map(|radius| (radius / RADIUS).powi(2)).sum::<f64>() / radii.len() as f64;
        let side = (count as f64 * size / DENSITY / 0.98).sqrt() as u32;
        let (mut rng, square) = (fastrand::Rng::with_seed(1), Rect::new((0, 0), side, side));
        let mut grid = Grid::bounded(square.grown(32), Terrain::GROUND).unwrap();
        for _ in 0..side * side / 200 {
            let corner = (rng.i32(0..side as i32), rng.i32(0..side as i32));
            grid.set_terrain(Rect::new(corner, 2, 2), Terrain::WALL).unwrap();
        }
        let options = Options::default().look_ahead(looks_ahead);
        let (mut crowd, mut fields) =
            (Crowd::with_options(Profile::default(), options).unwrap(), HashMap::new());
        let mut cells: Vec<_> =
            square.cells().filter(|&cell| grid.terrain(cell) == Some(Terrain::GROUND)).collect();
        rng.shuffle(&mut cells);
        crowd.reserve(count).unwrap();
        for (number, cell) in cells[..count].iter().enumerate() {
            let at = [cell.x, cell.y].map(|low| f64::from(low) + 0.3 + 0.4 * rng.f64());
            let radius = radii[number % radii.len()];
            let id = crowd.add(Agent::at(at).radius(radius).speed(3.5 + rng.f64())).unwrap();
            let goes_west = matches!(traffic, Traffic::Opposed) && number % 2 == 1;
            let (x, size) =
                (if goes_west { -32 } else { side as i32 + 31 }, (2.0 * radius).ceil() as u32);
            let field = *fields.entry((x, size)).or_insert_with(|| {
                let mut field = Field::new(Profile::default().size(size));
                field.add_goal(Goal::at(Rect::new((x, side as i32 / 4), 1, side / 2))).unwrap();
                crowd.add_field(field).unwrap()
            });
            crowd.order(id, Order::follow(field)).unwrap();
        }
        let mut horde = Self { crowd, grid };
        horde.run(WARM_UP);
        horde
    }

    /// Sends every agent to where it stands, and waits until all are at rest.
    pub fn halt(&mut self) {
        let places: Vec<_> =
            self.crowd.agents().map(|agent| (agent.id(), agent.position())).collect();
        places.into_iter().for_each(|(id, at)| self.crowd.order(id, Order::route([at])).unwrap());
        self.run(10 * WARM_UP);
        assert!(self.crowd.agents().all(|agent| agent.status() == Status::Arrived));
    }

    pub fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.crowd.step(&self.grid, TIME).unwrap());
    }

    /// Asserts that the agents move and that none is in a wall.
    pub fn check(&self) {
        let mut speeds = 0.0;
        for agent in self.crowd.agents() {
            let is_on_ground = self.grid.terrain(agent.position().cell()) == Some(Terrain::GROUND);
            assert!(is_on_ground, "{agent:?}");
            let ([x, y], [ahead_x, ahead_y]) = (agent.velocity(), agent.facing());
            speeds += (x * ahead_x + y * ahead_y) / agent.speed();
        }
        let share = speeds / self.crowd.len() as f64;
        assert!(share > 0.5, "the agents make only {share} of their speed");
    }
}
