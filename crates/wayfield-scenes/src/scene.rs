//! What every scene offers.

use crate::Settings;
use std::fmt;
use wayfield::Point;
use wayfield_io::{Picture, Result};
use xxhash_rust::xxh3::Xxh3;

/// A game that is running.
pub trait Scene {
    /// Advances it by one tick.
    ///
    /// # Errors
    /// If the library refuses something that the scene asks.
    fn tick(&mut self) -> Result<()>;

    /// Whether nothing is left to happen.
    fn is_over(&self) -> bool;

    /// Every agent that there was at the start, always in the same order.
    fn agents(&self) -> &[Agent];

    /// What has happened so far.
    fn tally(&self) -> Tally;

    /// How it looks now. All of a scene's pictures have one size.
    ///
    /// # Errors
    /// If the picture would be too large.
    fn draw(&self) -> Result<Picture>;

    /// A fingerprint of the agents' exact places and states, and of the tally.
    fn hash(&self) -> u64 {
        let (mut hasher, tally) = (Xxh3::new(), self.tally());
        let agents = self.agents().iter().flat_map(|agent| {
            [agent.position.x.to_bits(), agent.position.y.to_bits(), agent.state as u64]
        });
        for number in agents.chain([tally.arrived as u64, tally.structures_broken as u64]) {
            hasher.update(&number.to_le_bytes());
        }
        hasher.digest()
    }
}

/// A built-in scene, before it starts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// What `wayfield sim` calls it.
    pub name: &'static str,
    /// What it shows, in one line.
    pub about: &'static str,
    /// About how many ticks it lasts with the default settings.
    pub usual_ticks: u32,
    /// Sets it up.
    pub start: fn(&Settings) -> Result<Box<dyn Scene>>,
}

/// One agent of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// Its centre, in cells.
    pub position: Point,
    /// What it did in the last tick.
    pub state: State,
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// It is on its way.
    Walking,
    /// It is breaking a structure.
    Breaching,
    /// It has no route.
    Stuck,
    /// It has reached its goal, and has left the scene.
    Arrived,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Walking => "walking",
            Self::Breaching => "breaching",
            Self::Stuck => "stuck",
            Self::Arrived => "arrived",
        })
    }
}

/// The running totals of a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The agents that have reached a goal. In a siege, those that have struck a building.
    pub arrived: usize,
    /// The walls and buildings that have fallen.
    pub structures_broken: usize,
}
