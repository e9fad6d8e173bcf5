//! ORCA, from `dodgy_2d`, with preferred velocities from Wayfield's fields.

use crate::scenarios::{ACCELERATION, Mover, Scene, Task, Walker};
use crate::ways::{Bins, Ways, corners, point, vector};
use dodgy_2d::{Agent, AvoidanceOptions, Obstacle, Vec2};
use std::borrow::Cow;
use wayfield::{Grid, Point};

/// Seconds within which agents and walls are avoided.
const HORIZON: f32 = 0.5;
const WALL_HORIZON: f32 = 0.1;

pub struct Orca {
    walkers: Vec<Walker>,
    agents: Vec<Agent>,
    present: Vec<usize>,
    settled: Vec<bool>,
    preferred: Vec<Vec2>,
    walls: Vec<([Vec2; 2], Obstacle)>,
    ways: Ways,
    bins: Bins,
    random: fastrand::Rng,
}

impl Mover for Orca {
    fn new(scene: &Scene, grid: &Grid) -> wayfield::Result<Self> {
        let agent = |walker: &Walker| Agent {
            position: vector(walker.start),
            velocity: Vec2::ZERO,
            radius: walker.radius as f32,
            avoidance_responsibility: if walker.task == Task::Hold { 0.0 } else { 1.0 },
        };
        let wall = |[a, b]: [Vec2; 2]| {
            let vertices = vec![a, Vec2::new(b.x, a.y), b, Vec2::new(a.x, b.y)];
            ([a, b], Obstacle::Closed { vertices })
        };
        let count = scene.walkers.len();
        Ok(Self {
            walkers: scene.walkers.clone(),
            agents: scene.walkers.iter().map(agent).collect(),
            present: (0..count).collect(),
            settled: vec![false; count],
            preferred: vec![Vec2::ZERO; count],
            walls: scene.walls.iter().copied().map(corners).map(wall).collect(),
            ways: Ways::new(scene, grid)?,
            bins: Bins::new(scene),
            random: fastrand::Rng::with_seed(1),
        })
    }

    fn step(&mut self, _: &Grid, time: f64) -> wayfield::Result<()> {
        let (time, before, settled) = (time as f32, self.agents.clone(), self.settled.clone());
        self.bins.fill(self.present.iter().map(|&own| (own, before[own].position)));
        for &own in &self.present {
            let (walker, agent) = (self.walkers[own], &before[own]);
            if walker.task == Task::Hold {
                continue;
            }
            let (speed, at) = (walker.speed as f32, agent.position);
            // The 10 nearest, as in RVO2's examples.
            let mut near = self.bins.near(own, at, 4.6 + agent.radius);
            near.iter_mut().for_each(|n| n.0 -= agent.radius + before[n.1].radius);
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            near.truncate(10);

            // ORCA has no notion of arriving, so it gets Wayfield's: held up by settled mates.
            let heading = (self.ways.aim(own, at) - at).normalize_or_zero();
            let distance = self.ways.distance(own, at);
            let is_held = agent.velocity.dot(heading) < 0.25 * speed
                && near.iter().any(|&(gap, other)| gap < 0.1 && settled[other]);
            self.settled[own] |= match walker.task {
                Task::Gather(_, within) => {
                    distance < 0.5 || (is_held && distance < within as f32 - 1.0)
                }
                Task::Chase(range) => distance < 0.8 + range as f32 || is_held,
                _ => false,
            };
            // A little noise breaks symmetry, as in RVO2's examples.
            let noise = Vec2::new(self.random.f32() - 0.5, self.random.f32() - 0.5) * 0.01;
            let wish = if self.settled[own] { Vec2::ZERO } else { heading * speed + noise };
            let preferred = &mut self.preferred[own];
            *preferred += (wish - *preferred).clamp_length_max(ACCELERATION as f32 * speed * time);

            let near: Vec<_> = near.iter().map(|n| Cow::Borrowed(&before[n.1])).collect();
            let walls = self.walls.iter().filter(|([a, b], _)| at.clamp(*a, *b).distance(at) < 4.0);
            let walls: Vec<_> = walls.map(|wall| Cow::Borrowed(&wall.1)).collect();
            let options = AvoidanceOptions {
                obstacle_margin: agent.radius,
                time_horizon: HORIZON,
                obstacle_time_horizon: WALL_HORIZON,
            };
            let velocity =
                agent.compute_avoiding_velocity(&near, &walls, *preferred, speed, time, &options);
            // Its fallback for an infeasible problem can exceed the speed.
            let velocity = velocity.clamp_length_max(speed);
            self.agents[own].velocity = velocity;
            self.agents[own].position += velocity * time;
        }
        Ok(())
    }

    fn position(&self, agent: usize) -> Point {
        point(self.agents[agent].position)
    }

    fn remove(&mut self, agent: usize) -> wayfield::Result<()> {
        self.present.retain(|&other| other != agent);
        Ok(())
    }
}
