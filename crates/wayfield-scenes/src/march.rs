//! A horde that walks from spawn areas to goals, on any map.

use crate::battle::{Battle, Damage, draw_cells};
use crate::horde::{Ground, SPEED};
use crate::{Agent, Scene, Settings, State, Tally, drawing};
use wayfield::{Cell, Field, Grid, Rect};
use wayfield_io::{Color, Picture, Result, View};

const AGENTS: usize = 500;
/// One agent takes as long to break a structure as to walk its breach cost.
const DAMAGE: Damage = Damage { to_walls: SPEED, to_buildings: SPEED, in_passing: 0.0 };

/// Agents that follow a field to its goals, break what it leads them through, and leave when they
/// arrive.
pub struct March {
    battle: Battle,
    shown: Rect,
}

impl March {
    /// Spreads agents over the cells of `spawns` that they can stand on, or with no spawns over all
    /// that have a route. If there is no such cell, there are no agents.
    ///
    /// `field` has the goals. Of the settings, the seed and the number of agents count.
    ///
    /// # Errors
    /// If the field cannot be solved on this grid, or its diagonal rule is `Always`.
    pub fn new(grid: Grid, field: Field, spawns: &[Rect], settings: &Settings) -> Result<Self> {
        let areas = field.goals().map(|(_, goal)| goal.area()).chain(spawns.iter().copied());
        let shown = grid.bounds().unwrap_or(areas.fold(Rect::default(), Rect::union).grown(25));
        let spawn = |ground: Ground| {
            let choices: Vec<_> = match spawns {
                [] => sample(shown)
                    .filter(|&cell| {
                        ground.field.step(cell).toward().is_some()
                            && ground.field.cost(cell).is_some()
                    })
                    .collect(),
                _ => spawns
                    .iter()
                    .filter_map(|area| area.intersection(shown))
                    .flat_map(sample)
                    .collect(),
            };
            let choices: Vec<_> =
                choices.into_iter().filter(|&cell| ground.is_free(cell)).collect();
            Ok(draw_cells(&choices, settings.agents.unwrap_or(AGENTS), settings.seed))
        };
        Ok(Self { battle: Battle::new((grid, field), DAMAGE, settings.seed, spawn)?, shown })
    }

    /// About how many ticks the farthest agent needs.
    pub fn usual_ticks(&self) -> u32 {
        let (grid, field) = (&self.battle.grid, self.battle.field());
        let costs = self.agents().iter().map(|agent| agent.position.cell());
        let farthest = costs
            .filter_map(|cell| Some((field.cost(cell)?, cell)))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let route = farthest.and_then(|(_, cell)| field.explain(grid, cell).ok()?);
        route.map_or(0, |route| ((route.total + route.worth) / SPEED) as u32)
    }
}

/// The cells of an area, or of a vast one a lattice of about four million.
fn sample(area: Rect) -> impl Iterator<Item = Cell> {
    let (first, last, gap) = (area.origin(), area.last(), (area.area() >> 22).isqrt() as usize + 1);
    let row = move |y| (first.x..=last.x).step_by(gap).map(move |x| Cell::new(x, y));
    (first.y..=last.y).step_by(gap).flat_map(row)
}

impl Scene for March {
    fn tick(&mut self) -> Result<()> {
        self.battle.tick()
    }

    fn is_over(&self) -> bool {
        self.agents().iter().all(|agent| agent.state == State::Arrived)
    }

    fn agents(&self) -> &[Agent] {
        self.battle.agents()
    }

    fn tally(&self) -> Tally {
        self.battle.tally()
    }

    fn draw(&self) -> Result<Picture> {
        let status = format!("{} of {} have arrived", self.tally().arrived, self.agents().len());
        let profile = self.battle.field().profile();
        drawing::draw(&self.battle, &[View::fit(self.shown, 1024)], &status, |_, terrain| {
            match profile.multiplier(terrain) {
                None => Color::hex(0x8d919b),
                Some(..1.0) => drawing::countryside(drawing::ROAD),
                Some(cost) => drawing::GRASS.mixed(Color::hex(0x0c1a2a), 1.0 - 1.0 / cost.round()),
            }
        })
    }
}
