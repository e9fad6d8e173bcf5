//! Two bases a million cells apart on an endless map.
//!
//! The field covers only a margin round the buildings. The attackers start outside it, and head for
//! the best building as the crow flies until they reach it.

use crate::battle::{BUILDING, Battle, draw_cells};
use crate::drawing::{self, FOREST, WATER};
use crate::fort::{self, STONE, TIMBER};
use crate::{Agent, Recipe, Scene, Settings, Tally};
use wayfield::{Cell, Grid, Rect, Step};
use wayfield_io::{Color, Picture, Result, View};

pub const RECIPE: Recipe = Recipe {
    name: "outposts",
    about: "two bases 1,000,000 cells apart on an endless map, attacked from outside the field",
    usual_ticks: 400,
    start,
};

const BASES: [Cell; 2] = [Cell::new(0, 0), Cell::new(1_000_000, 0)];
const ATTACKERS: usize = 1600;
/// From a base's middle to the edge of its picture, and to the farthest attacker.
const REACH: u32 = 59;

struct Outposts(Battle);

fn start(settings: &Settings) -> Result<Box<dyn Scene>> {
    let (mut grid, mut rng) = (Grid::unbounded(), fastrand::Rng::with_seed(settings.seed));
    for (base, side) in BASES.into_iter().zip([1, -1]) {
        fort::plant(&mut grid, base.offset(20 * side, -9), 5, WATER, &mut rng)?;
        fort::plant(&mut grid, base.offset(-8 * side, 22), 7, FOREST, &mut rng)?;
        let is_gate =
            |cell: Cell| (-4..4).contains(&(cell.y - base.y)) || (cell.y - base.y) * side < -10;
        let area = Rect::new(base.offset(-14, -14), 28, 28);
        fort::build_wall(&mut grid, area, |cell| if is_gate(cell) { TIMBER } else { STONE })?;
        for (x, y, worth) in [(-9, -8, 30), (3, -8, 20), (-3, 4, 10)] {
            fort::build_house(&mut grid, Rect::new(base.offset(x, y), 6, 4), worth)?;
        }
    }
    let mut field = settings.field(fort::attackers())?;
    field.target_structures(BUILDING);

    let battle = Battle::new((grid, field), fort::DAMAGE, settings.seed, |ground| {
        let ring = |base: Cell| {
            let is_far = move |cell: &Cell| {
                (48.0..f64::from(REACH)).contains(&cell.center().distance(base.center()))
            };
            Rect::from(base).grown(REACH).cells().filter(is_far)
        };
        let is_outside = |&cell: &Cell| matches!(ground.field.step(cell), Step::Outside(_));
        let choices: Vec<_> = BASES.into_iter().flat_map(ring).filter(is_outside).collect();
        Ok(draw_cells(&choices, settings.agents.unwrap_or(ATTACKERS), settings.seed))
    })?;
    Ok(Box::new(Outposts(battle)))
}

impl Scene for Outposts {
    fn tick(&mut self) -> Result<()> {
        self.0.tick()
    }

    fn is_over(&self) -> bool {
        self.0.buildings().next().is_none()
    }

    fn agents(&self) -> &[Agent] {
        self.0.agents()
    }

    fn tally(&self) -> Tally {
        self.0.tally()
    }

    fn draw(&self) -> Result<Picture> {
        const PANEL: u32 = 480;
        let field = self.0.field();
        let view = |base: Cell| View::fit(Rect::from(base).grown(REACH), PANEL);
        let views = [view(BASES[0]), view(BASES[1]).at(PANEL + 4, 0)];
        let status = format!(
            "two bases 1,000,000 cells apart   the field covers only the light ground: {} cells",
            field.reached()
        );
        drawing::draw(&self.0, &views, &status, |cell, terrain| match field.cost(cell) {
            None if terrain != WATER => drawing::countryside(terrain).mixed(Color::hex(0), 0.5),
            _ => drawing::countryside(terrain),
        })
    }
}
