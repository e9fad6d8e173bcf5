//! Thousands of attackers and one field, which picks both the target and the way for them all.

use crate::battle::{BUILDING, Battle, draw_cells};
use crate::drawing::{self, FOREST, ROAD, WATER};
use crate::fort::{self, STONE, TIMBER};
use crate::{Agent, Recipe, Scene, Settings, Tally};
use wayfield::{Cell, Grid, Rect, Terrain};
use wayfield_io::{Picture, Result, View};

pub const RECIPE: Recipe = Recipe {
    name: "siege",
    about: "a horde breaches a walled town and razes it, building by building",
    usual_ticks: 850,
    start,
};

const WIDTH: u32 = 192;
const HEIGHT: u32 = 108;
const ATTACKERS: usize = 3000;

/// Left, top, width, height, and worth.
const BUILDINGS: [(i32, i32, u32, u32, u8); 15] = [
    // The keep, within the inner wall.
    (109, 49, 10, 10, 60),
    // The town.
    (80, 32, 8, 6, 40),
    (80, 70, 8, 6, 40),
    (138, 32, 8, 6, 35),
    (138, 70, 8, 6, 35),
    (86, 44, 5, 4, 20),
    (86, 60, 5, 4, 20),
    (136, 44, 5, 4, 20),
    (136, 60, 5, 4, 20),
    (100, 31, 5, 4, 15),
    (122, 31, 5, 4, 15),
    (100, 73, 5, 4, 15),
    (122, 73, 5, 4, 15),
    // Farms outside the wall.
    (54, 28, 5, 4, 5),
    (166, 80, 5, 4, 5),
];

struct Siege(Battle);

fn start(settings: &Settings) -> Result<Box<dyn Scene>> {
    let mut grid = Grid::new(WIDTH, HEIGHT)?;
    lay_land(&mut grid, settings.seed)?;
    build_town(&mut grid)?;
    let mut field = settings.field(fort::attackers())?;
    field.target_structures(BUILDING);

    // Three armies, each in an oval at the map's edge.
    let camps = [((2, 54), 22.0, 44.0), ((186, 4), 26.0, 22.0), ((150, 110), 40.0, 13.0)];
    let is_in_camp = |cell: &Cell| {
        camps.iter().any(|&((x, y), across, down)| {
            let (dx, dy) = (f64::from(cell.x - x) / across, f64::from(cell.y - y) / down);
            dx * dx + dy * dy < 1.0
        })
    };
    let battle = Battle::new((grid, field), fort::DAMAGE, settings.seed, |ground| {
        let cells = Rect::new((0, 0), WIDTH, HEIGHT).cells().filter(is_in_camp);
        let choices: Vec<_> = cells.filter(|&cell| ground.is_free(cell)).collect();
        Ok(draw_cells(&choices, settings.agents.unwrap_or(ATTACKERS), settings.seed))
    })?;
    Ok(Box::new(Siege(battle)))
}

/// A winding river with three bridges, two roads, and woods.
fn lay_land(grid: &mut Grid, seed: u64) -> Result<()> {
    for y in 0..HEIGHT as i32 {
        let phase = y % 64 - 32;
        let bend = phase * (32 - phase.abs()) / 64;
        let is_bridge = [12..21, 49..59, 86..95].iter().any(|bridge| bridge.contains(&y));
        grid.set_terrain(Rect::new((38 + bend, y), 6, 1), if is_bridge { ROAD } else { WATER })?;
    }
    grid.set_terrain(Rect::new((0, 52), WIDTH, 4), ROAD)?;
    grid.set_terrain(Rect::new((112, 0), 4, HEIGHT), ROAD)?;
    let mut rng = fastrand::Rng::with_seed(seed);
    for (x, y, radius) in
        [(58, 76, 10), (84, 8, 10), (172, 38, 10), (76, 99, 9), (140, 10, 8), (26, 6, 8)]
    {
        fort::plant(grid, Cell::new(x, y), radius, FOREST, &mut rng)?;
    }
    Ok(())
}

/// The walls are stone, with timber where a road meets them and where they were never finished.
fn build_town(grid: &mut Grid) -> Result<()> {
    let (outer, inner) = (Rect::new((72, 24), 84, 60), Rect::new((100, 42), 28, 24));
    let is_gate = |cell: Cell| (50..58).contains(&cell.y) || (110..118).contains(&cell.x);
    let unfinished =
        [Rect::new((72, 24), 2, 12), Rect::new((144, 24), 12, 2), Rect::new((132, 82), 12, 2)];
    let is_timber = |cell| is_gate(cell) || unfinished.iter().any(|part| part.contains(cell));
    for cell in outer.cells() {
        if grid.terrain(cell) == Some(FOREST) {
            grid.set_terrain(cell, Terrain::GROUND)?;
        }
    }
    fort::build_wall(grid, outer, |cell| if is_timber(cell) { TIMBER } else { STONE })?;
    fort::build_wall(grid, inner, |_| STONE)?;
    BUILDINGS.iter().try_for_each(|&(x, y, width, height, worth)| {
        fort::build_house(grid, Rect::new((x, y), width, height), worth)
    })
}

impl Scene for Siege {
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
        let (attackers, left) = (self.agents().len(), self.0.buildings().count());
        let status = format!(
            "{attackers} attackers, one field   {left} of {} buildings stand",
            BUILDINGS.len()
        );
        let view = View::fit(Rect::new((0, 0), WIDTH, HEIGHT), 5 * WIDTH);
        drawing::draw(&self.0, &[view], &status, |_, terrain| drawing::countryside(terrain))
    }
}
