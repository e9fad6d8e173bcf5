//! What ORCA needs beside itself: headings from Wayfield's fields, and a search for neighbours.

use crate::scenarios::{Scene, Task};
use dodgy_2d::Vec2;
use wayfield::{Field, Goal, Grid, Point, Profile, Rect};

pub fn vector(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}

pub fn point(at: Vec2) -> Point {
    Point::new(at.x.into(), at.y.into())
}

/// A rectangle's least and greatest corner.
pub fn corners(rect: Rect) -> [Vec2; 2] {
    [vector(rect.origin().center()) - 0.5, vector(rect.last().center()) + 0.5]
}

pub struct Ways {
    fields: Vec<Field>,
    /// Each agent's field, radius, and goal if that is a point.
    agents: Vec<(usize, f64, Option<Vec2>)>,
}

impl Ways {
    pub fn new(scene: &Scene, grid: &Grid) -> wayfield::Result<Self> {
        let (mut keys, mut fields, mut agents) = (Vec::new(), Vec::new(), Vec::new());
        for walker in &scene.walkers {
            let goal = match walker.task {
                Task::Exit(_) => None,
                Task::Reach(point, _) | Task::Gather(point, _) => Some(point),
                Task::Chase(_) | Task::Hold => Some(scene.walkers[0].start),
            };
            let area = match walker.task {
                Task::Exit(area) => area,
                _ => goal.unwrap().cell().into(),
            };
            let key = (area, (2.0 * walker.radius).ceil() as u32);
            if !keys.contains(&key) {
                let mut field = Field::new(Profile::default().size(key.1));
                field.add_goal(Goal::at(area))?;
                field.update(grid)?;
                keys.push(key);
                fields.push(field);
            }
            let field = keys.iter().position(|&other| other == key).unwrap();
            agents.push((field, walker.radius, goal.map(vector)));
        }
        Ok(Self { fields, agents })
    }

    /// The point that the field aims at, or the exact goal once that is in sight.
    pub fn aim(&self, agent: usize, at: Vec2) -> Vec2 {
        let (field, radius, goal) = self.agents[agent];
        match (self.fields[field].aim(point(at), radius).toward().map(vector), goal) {
            (Some(aim), Some(goal)) if aim.distance(goal) > 1.5 => aim,
            (aim, goal) => goal.or(aim).unwrap_or(at),
        }
    }

    /// To the goal as the crow flies, if that is a point.
    pub fn distance(&self, agent: usize, at: Vec2) -> f32 {
        self.agents[agent].2.map_or(f32::INFINITY, |goal| goal.distance(at))
    }
}

/// Agents in bins of 2 x 2 cells.
pub struct Bins {
    width: i32,
    height: i32,
    bins: Vec<Vec<(usize, Vec2)>>,
}

impl Bins {
    pub fn new(scene: &Scene) -> Self {
        let (width, height) = (scene.size.0 as i32 / 2 + 1, scene.size.1 as i32 / 2 + 1);
        Self { width, height, bins: vec![Vec::new(); (width * height) as usize] }
    }

    fn bin(&self, at: Vec2) -> (i32, i32) {
        ((at.x as i32 / 2).clamp(0, self.width - 1), (at.y as i32 / 2).clamp(0, self.height - 1))
    }

    pub fn fill(&mut self, agents: impl Iterator<Item = (usize, Vec2)>) {
        self.bins.iter_mut().for_each(Vec::clear);
        for (agent, at) in agents {
            let (x, y) = self.bin(at);
            self.bins[(y * self.width + x) as usize].push((agent, at));
        }
    }

    /// The others within `range`, with their distances.
    pub fn near(&self, own: usize, at: Vec2, range: f32) -> Vec<(f32, usize)> {
        let (first, last) = (self.bin(at - range), self.bin(at + range));
        let mut found = Vec::with_capacity(100);
        for y in first.1..=last.1 {
            for x in first.0..=last.0 {
                for &(other, there) in &self.bins[(y * self.width + x) as usize] {
                    if other != own && there.distance_squared(at) < range * range {
                        found.push((there.distance(at), other));
                    }
                }
            }
        }
        found
    }
}
