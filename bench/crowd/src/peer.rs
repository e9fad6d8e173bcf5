//! `dodgy_2d`, which gives each agent a velocity that avoids its neighbours (ORCA).
//!
//! The two avoid differently: ORCA plans velocities that will not collide for a while, and the
//! crowd scores headings a few times a second and solves contacts on every step.

use crate::horde::{Horde, RADIUS, TIME};
use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use std::borrow::Cow;

/// A crowd's agents, sorted into bins of one cell.
pub struct Binned {
    agents: Vec<Agent>,
    preferred: Vec<Vec2>,
    bins: Vec<usize>,
    starts: Vec<u32>,
    width: usize,
}

impl Binned {
    pub fn of(horde: &Horde) -> Self {
        let area = horde.grid.bounds().unwrap().grown(1);
        let vector = |[x, y]: [f64; 2]| Vec2::new(x as f32, y as f32);
        let mut all: Vec<_> = horde
            .crowd
            .agents()
            .map(|a| (area.index_of(a.position().cell()).unwrap(), a))
            .collect();
        all.sort_by_key(|&(bin, _)| bin);
        let mut starts = vec![0; area.cell_count() as usize + 1];
        all.iter().for_each(|&(bin, _)| starts[bin + 1] += 1);
        (1..starts.len()).for_each(|bin| starts[bin] += starts[bin - 1]);
        let agents = all.iter().map(|(_, agent)| Agent {
            position: vector(agent.position().into()),
            velocity: vector(agent.velocity()),
            radius: RADIUS as f32,
            avoidance_responsibility: 1.0,
        });
        Self {
            agents: agents.collect(),
            preferred: all.iter().map(|(_, a)| vector(a.facing()) * a.speed() as f32).collect(),
            bins: all.iter().map(|&(bin, _)| bin).collect(),
            starts,
            width: area.width() as usize,
        }
    }

    /// Each agent avoids those in the 3 × 3 bins round it, which are those that the crowd tests for contact.
    pub fn avoid(&self) -> Vec<Vec2> {
        let options = AvoidanceOptions {
            obstacle_margin: 0.0,
            time_horizon: 0.5,
            obstacle_time_horizon: 0.5,
        };
        let mut near = Vec::new();
        let avoid = |(own, agent): (usize, &Agent)| {
            near.clear();
            for bin in [self.bins[own] - self.width, self.bins[own], self.bins[own] + self.width] {
                let others = self.starts[bin - 1] as usize..self.starts[bin + 2] as usize;
                near.extend(
                    others
                        .filter(|&other| other != own)
                        .map(|other| Cow::Borrowed(&self.agents[other])),
                );
            }
            agent.compute_avoiding_velocity(
                &near,
                &[],
                self.preferred[own],
                4.5,
                TIME as f32,
                &options,
            )
        };
        self.agents.iter().enumerate().map(avoid).collect()
    }
}
