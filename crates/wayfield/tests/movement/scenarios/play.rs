//! Playing a scene, with the crowd or with another mover.

use super::{Scene, Task, Walker};
use std::collections::hash_map::{Entry, HashMap};
use wayfield::crowd::{Agent, AgentId, Crowd, Options, Order};
use wayfield::{Goal, Grid, Point, Profile, Result, Terrain};

/// An agent's limit on acceleration, in top speeds a second.
pub const ACCELERATION: f64 = 8.0;

/// Whatever moves the agents, which are numbered as in [`Scene::walkers`].
pub trait Mover: Sized {
    fn new(scene: &Scene, grid: &Grid) -> Result<Self>;
    fn step(&mut self, grid: &Grid, time: f64) -> Result<()>;
    fn position(&self, agent: usize) -> Point;
    fn remove(&mut self, agent: usize) -> Result<()>;
}

pub struct Wayfield<const LOOKS_AHEAD: bool = true>(Crowd, Vec<AgentId>);

impl<const LOOKS_AHEAD: bool> Mover for Wayfield<LOOKS_AHEAD> {
    fn new(scene: &Scene, _: &Grid) -> Result<Self> {
        let options = Options::default().look_ahead(LOOKS_AHEAD);
        let mut crowd = Crowd::with_options(Profile::default(), options)?;
        let (mut ids, mut fields) = (Vec::new(), HashMap::new());
        for walker in &scene.walkers {
            let order = match walker.task {
                Task::Exit(area) => {
                    if let Entry::Vacant(entry) = fields.entry(area) {
                        let mut field = crowd.new_field(Profile::default());
                        field.add_goal(Goal::at(area))?;
                        entry.insert(crowd.add_field(field)?);
                    }
                    Order::follow(fields[&area])
                }
                Task::Reach(point, _) | Task::Gather(point, _) => Order::go_to(point),
                Task::Chase(range) => Order::chase(ids[0], range),
                Task::Hold => Order::hold(),
            };
            let agent = Agent::at(walker.start).radius(walker.radius).speed(walker.speed);
            ids.push(crowd.add_with_order(agent.acceleration(ACCELERATION * walker.speed), order)?);
        }
        Ok(Self(crowd, ids))
    }

    fn step(&mut self, grid: &Grid, time: f64) -> Result<()> {
        self.0.step(grid, time)
    }

    fn position(&self, agent: usize) -> Point {
        self.0.agent(self.1[agent]).expect("it has not left").position()
    }

    fn remove(&mut self, agent: usize) -> Result<()> {
        self.0.remove(self.1[agent])
    }
}

/// Each agent's position at the start, and after every step until it leaves.
pub type Tracks = Vec<Vec<Point>>;

impl Scene {
    /// In steps of `step` seconds.
    pub fn play<M: Mover>(&self, step: f64) -> Result<Tracks> {
        let mut grid = Grid::new(self.size.0, self.size.1)?;
        self.walls.iter().try_for_each(|&wall| grid.set_terrain(wall, Terrain::WALL))?;
        let (mut mover, walkers) = (M::new(self, &grid)?, &self.walkers);
        let mut tracks: Tracks = walkers.iter().map(|walker| vec![walker.start]).collect();
        let mut present: Vec<_> = (0..walkers.len()).collect();
        let seconds = if walkers.iter().any(Walker::leaves) { 120.0 } else { 30.0 };
        for _ in 0..(seconds / step).round() as u32 {
            mover.step(&grid, step)?;
            for agent in std::mem::take(&mut present) {
                let at = mover.position(agent);
                tracks[agent].push(at);
                match walkers[agent].leaves() && walkers[agent].is_done(at, self) {
                    true => mover.remove(agent)?,
                    false => present.push(agent),
                }
            }
            if present.iter().all(|&agent| walkers[agent].task == Task::Hold) {
                break;
            }
        }
        Ok(tracks)
    }
}
