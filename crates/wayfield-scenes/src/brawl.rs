//! Hundreds of units in rooms whose doors open and shut, each chasing another.
//!
//! All share one table. A unit gives up on a quarry that is a long walk away, however near it is
//! as the crow flies, and picks another when it has caught one. Each is an agent of a crowd, and
//! is given the table's next few steps as a route.

use crate::{Agent, Recipe, Scene, Settings, State, Tally};
use fastrand::Rng;
use wayfield::crowd::{self, AgentId, Crowd, Order};
use wayfield::{Budget, Cell, Grid, Point, Profile, Rect, Step, Table, TableOptions, Terrain};
use wayfield_io::{Color, Picture, Result, View};

pub const RECIPE: Recipe = Recipe {
    name: "brawl",
    about: "400 units share one table, and each chases another while doors open and shut",
    usual_ticks: TICKS,
    start,
};

const TICKS: u32 = 400;
const UNITS: usize = 400;
/// From one wall to the next, and rooms along a side.
const ROOM: i32 = 12;
const ROOMS: i32 = 5;
const DOOR_WIDTH: u32 = 3;
const TICKS_PER_DOOR: u32 = 10;
/// A quarry that is a longer walk away is given up.
const FAR: f64 = 45.0;
/// A unit asks the table again after this many ticks, and walks at most this many of its steps.
const TICKS_PER_ROUTE: u32 = 3;
const STEPS_AHEAD: usize = 4;
const BUDGET: Budget = Budget::work(4000);

const FLOOR: Color = Color::hex(0x2c3b2e);
const WALL: Color = Color::hex(0x55585f);
const SHUT_DOOR: Color = Color::hex(0xa97c50);
const CHASING: Color = Color::hex(0xff6a5c);
const CATCHING: Color = Color::hex(0xffe14d);
const WAITING: Color = Color::hex(0xb48ead);

struct Unit {
    id: AgentId,
    /// The first of the cells that it covers.
    cell: Cell,
    quarry: usize,
    /// The tick of its last catch.
    caught_at: Option<u32>,
}

struct Brawl {
    grid: Grid,
    table: Table,
    crowd: Crowd,
    doors: Vec<Rect>,
    units: Vec<Unit>,
    agents: Vec<Agent>,
    rng: Rng,
    ticks: u32,
}

fn start(settings: &Settings) -> Result<Box<dyn Scene>> {
    let side = (ROOM * ROOMS + 1) as u32;
    let (mut grid, mut rng) = (Grid::new(side, side)?, Rng::with_seed(settings.seed));
    let area = Rect::new((0, 0), side, side);
    let is_wall = |cell: Cell| cell.x % ROOM == 0 || cell.y % ROOM == 0;
    grid.set_terrain_with(
        area,
        |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::GROUND },
    )?;
    let mut doors = Vec::new();
    for (wall, room) in
        (1..ROOMS).flat_map(|wall| (0..ROOMS).map(move |room| (wall * ROOM, room * ROOM)))
    {
        doors.push(Rect::new((wall, room + rng.i32(2..8)), 1, DOOR_WIDTH));
        doors.push(Rect::new((room + rng.i32(2..8), wall), DOOR_WIDTH, 1));
    }
    for &door in doors.iter().filter(|_| rng.u32(..4) > 0) {
        grid.set_terrain(door, Terrain::GROUND)?;
    }

    let profile = settings.field(Profile::default())?.profile().clone();
    let floor: Vec<_> = area.cells().filter(|&cell| profile.can_stand(&grid, cell)).collect();
    let count = if floor.is_empty() { 0 } else { settings.agents.unwrap_or(UNITS) };
    let mut crowd = Crowd::new(profile.clone())?;
    crowd.reserve(count)?;
    let unit = |_| {
        let cell = floor[rng.u32(..floor.len() as u32) as usize];
        let (speed, quarry) = (0.15 + 0.2 * rng.f64(), rng.u32(..count as u32) as usize);
        let agent = crowd::Agent::at(middle(cell, &profile)).radius(radius(&profile));
        Ok(Unit { id: crowd.add(agent.speed(speed))?, cell, quarry, caught_at: None })
    };
    let units: Vec<_> = (0..count).map(unit).collect::<Result<_>>()?;
    let agent =
        |unit: &Unit| Agent { position: middle(unit.cell, &profile), state: State::Walking };
    let agents = units.iter().map(agent).collect();
    let mut table = Table::new(&grid, profile, TableOptions::default().far(FAR))?;
    table.bake(&grid)?;
    Ok(Box::new(Brawl { grid, table, crowd, doors, units, agents, rng, ticks: 0 }))
}

fn footprint(cell: Cell, profile: &Profile) -> Rect {
    Rect::new(cell, profile.get_size(), profile.get_size())
}

fn middle(cell: Cell, profile: &Profile) -> Point {
    footprint(cell, profile).center()
}

fn radius(profile: &Profile) -> f64 {
    f64::from(profile.get_size()) / 2.0 - 0.1
}

impl Brawl {
    /// Opens a door, or shuts one that nobody is in.
    fn swing_a_door(&mut self) -> Result<()> {
        let door = self.doors[self.rng.u32(..self.doors.len() as u32) as usize];
        let sweep = |unit: &Unit| footprint(unit.cell, self.table.profile());
        if self.grid.terrain(door.origin()) == Some(Terrain::WALL) {
            self.grid.set_terrain(door, Terrain::GROUND)?;
        } else if self.units.iter().all(|unit| sweep(unit).intersection(door).is_none()) {
            self.grid.set_terrain(door, Terrain::WALL)?;
        }
        Ok(())
    }

    /// Gives a unit the next part of its way, or another quarry.
    fn decide(&mut self, number: usize) -> Result<State> {
        let Unit { id, cell: from, quarry, .. } = self.units[number];
        let (to, profile) = (self.units[quarry].cell, self.table.profile());
        let gap = self.agents[number].position.distance(self.agents[quarry].position)
            - 2.0 * radius(profile);
        let (step, is_caught) = (self.table.step(from, to), quarry != number && gap < 0.2);
        let is_lost = quarry == number || self.table.is_far(from, to) == Some(true);
        if let Step::Go(first) = step
            && !is_lost
            && !is_caught
        {
            let cells =
                std::iter::successors(Some(first), |&cell| self.table.step(cell, to).toward());
            let route = cells.take(STEPS_AHEAD).map(|cell| middle(cell, profile));
            self.crowd.order(id, Order::route(route))?;
            return Ok(State::Walking);
        }
        self.crowd.order(id, Order::idle())?;
        if is_caught {
            self.units[number].caught_at = Some(self.ticks);
        }
        if is_caught || !matches!(step, Step::Pending) {
            self.units[number].quarry = self.rng.u32(..self.units.len() as u32) as usize;
        }
        Ok(if is_caught { State::Walking } else { State::Stuck })
    }
}

impl Scene for Brawl {
    fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_DOOR) {
            self.swing_a_door()?;
        }
        self.table.update(&self.grid, BUDGET)?;
        for number in 0..self.units.len() {
            if (self.ticks + number as u32).is_multiple_of(TICKS_PER_ROUTE) {
                self.agents[number].state = self.decide(number)?;
            }
        }
        self.crowd.step(&self.grid, 1.0)?;
        let overhang = f64::from(self.table.profile().get_size() - 1) / 2.0;
        for agent in self.crowd.agents() {
            let (number, at) = (agent.id().index(), agent.position());
            self.agents[number].position = at;
            self.units[number].cell = Point::new(at.x - overhang, at.y - overhang).cell();
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.ticks >= TICKS || self.units.is_empty()
    }

    fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// Those that have caught a quarry count as arrived.
    fn tally(&self) -> Tally {
        Tally {
            arrived: self.units.iter().filter(|unit| unit.caught_at.is_some()).count(),
            ..Tally::default()
        }
    }

    fn draw(&self) -> Result<Picture> {
        let view = View::fit(self.grid.bounds().unwrap_or_default(), 610);
        let top = view.pixels().height();
        let mut picture = Picture::new(view.pixels().width(), top + 44, Color::PAPER)?;
        picture.fill_cells(view, |cell| match self.grid.terrain(cell) {
            Some(Terrain::GROUND) => FLOOR,
            _ if self.doors.iter().any(|door| door.contains(cell)) => SHUT_DOOR,
            _ => WALL,
        });
        let radius = radius(self.table.profile());
        for (unit, agent) in self.units.iter().zip(&self.agents) {
            let color = match unit.caught_at {
                Some(tick) if self.ticks - tick < 6 => CATCHING,
                _ if agent.state == State::Stuck => WAITING,
                _ => CHASING,
            };
            picture.disc(view, agent.position, radius, color);
        }
        let status = format!(
            "tick {:<5} {:.0}% of the table is up to date",
            self.ticks,
            100.0 * self.table.fullness()
        );
        picture.text((10, top as i32 + 9), &status, 1, Color::INK);
        let keys = [
            (CHASING, "chasing"),
            (CATCHING, "caught one"),
            (WAITING, "waiting"),
            (SHUT_DOOR, "shut door"),
        ];
        picture.swatches((10, top as i32 + 27), &keys);
        Ok(picture)
    }
}
