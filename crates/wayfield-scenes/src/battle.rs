//! The loop that the horde scenes share: agents follow the field, their blows edit the grid, and
//! the field is repaired.

use crate::horde::{Blow, Ground, Horde};
use crate::{Agent, State, Tally};
use wayfield::{Cell, Field, Grid, Structure, Tags};
use wayfield_io::Result;

/// What attackers aim for.
pub const BUILDING: Tags = Tags::bit(0);

/// How much one blow takes off a breach cost, which is also a structure's health.
#[derive(Clone, Copy)]
pub struct Damage {
    pub to_walls: f64,
    pub to_buildings: f64,
    /// By an agent that only brushes a wall, or is stuck beside it. This widens a crowded breach.
    pub in_passing: f64,
}

pub struct Battle {
    pub grid: Grid,

    pub ticks: u32,
    horde: Horde,
    damage: Damage,
    blows: Vec<Blow>,
    has_struck_building: Vec<bool>,
    structures_broken: usize,
}

/// A structure that remembers its full health, so that damage can be drawn.
pub fn sturdy(structure: Structure, health: u8) -> Structure {
    structure.breach_cost(health.into()).user_data(health.into())
}

impl Battle {
    /// Solves the field, and puts an agent on each cell that `spawn` picks.
    pub fn new(
        (grid, mut field): (Grid, Field),
        damage: Damage,
        seed: u64,
        spawn: impl FnOnce(Ground) -> Result<Vec<Cell>>,
    ) -> Result<Self> {
        field.update(&grid)?;
        let cells = spawn(Ground { grid: &grid, field: &field })?;
        let has_struck_building = vec![false; cells.len()];
        let horde = Horde::new(field, &cells, seed)?;
        let (ticks, blows, structures_broken) = Default::default();
        Ok(Self { grid, ticks, horde, damage, blows, has_struck_building, structures_broken })
    }

    pub fn tick(&mut self) -> Result<()> {
        self.horde.advance(&self.grid, &mut self.blows)?;
        for blow in &self.blows {
            // It may have fallen to an earlier blow of this tick.
            let Some(structure) = self.grid.structure(blow.structure) else { continue };
            let is_building = structure.get_tags().intersects(BUILDING);
            let damage = match (blow.is_meant, is_building) {
                (true, true) => self.damage.to_buildings,
                (true, false) => self.damage.to_walls,
                (false, true) => 0.0,
                (false, false) => self.damage.in_passing,
            };
            self.has_struck_building[blow.agent] |= blow.is_meant && is_building;
            let health = structure.get_breach_cost() - damage;
            if health > 0.0 {
                self.grid.set_breach_cost(blow.structure, health)?;
            } else if blow.is_meant || damage > 0.0 {
                self.grid.remove(blow.structure)?;
                self.structures_broken += 1;
            }
        }
        self.ticks += 1;
        Ok(())
    }

    pub fn field(&self) -> &Field {
        self.horde.field()
    }

    pub fn agents(&self) -> &[Agent] {
        self.horde.agents()
    }

    pub fn buildings(&self) -> impl Iterator<Item = &Structure> {
        self.grid.structures().map(|(_, found)| found).filter(|s| s.get_tags().intersects(BUILDING))
    }

    pub fn tally(&self) -> Tally {
        let agents = self.agents().iter().zip(&self.has_struck_building);
        let arrived =
            agents.filter(|&(agent, &struck)| struck || agent.state == State::Arrived).count();
        Tally { arrived, structures_broken: self.structures_broken }
    }
}

/// `count` cells drawn evenly from `choices`; none if there are no choices.
pub fn draw_cells(choices: &[Cell], count: usize, seed: u64) -> Vec<Cell> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let pick = || choices.get(rng.u64(..choices.len().max(1) as u64) as usize).copied();
    std::iter::repeat_with(pick).take(count).flatten().collect()
}
