//! Ships on any-angle routes among islands.
//!
//! Every ship sails to one of a few harbours, and keeps its beam clear of the shore. Ships are
//! agents of a crowd, so they give way to each other, and the islands are walls on its grid.

use crate::horde::remove_arrivals;
use crate::{Agent, Recipe, Scene, Settings, State, Tally};
use fastrand::Rng;
use wayfield::crowd::{self, Crowd, Event, Order, Status};
use wayfield::visibility::{Obstacles, Route, Trip, VisibilityGraph};
use wayfield::{Cell, Grid, Point, Profile, Rect, Terrain};
use wayfield_io::{Color, Picture, Result, View};

pub(crate) const RECIPE: Recipe = Recipe {
    name: "voyage",
    about: "ships hug the capes of generated islands, on shortest any-angle routes",
    usual_ticks: 300,
    start: |settings| Ok(Box::new(Voyage::new(settings)?)),
};

const WIDTH: u32 = 240;
const HEIGHT: u32 = 150;
const ISLANDS: usize = 46;
const HARBOURS: usize = 5;
const SHIPS: usize = 60;

/// In cells, and cells a tick.
const RADIUS: f64 = 1.0;
/// Routes keep this far from the shore, which leaves room for a hull beside the cells of the land.
const CLEARANCE: f64 = 2.0;
const SLOWEST: f64 = 0.7;
const FASTEST: f64 = 1.1;
/// More lines than this would hide the sea.
const ROUTES_DRAWN: usize = 80;

const SEA: Color = Color::hex(0x16324f);
const LAND: Color = Color::hex(0xb9b08f);
const FLAGS: [u32; HARBOURS] = [0xff7a45, 0x7ee08a, 0xffd84d, 0xf28bd0, 0x6fd3ff];

struct Voyage {
    /// Even-odd, because the islands stay clear of the map's edge.
    shores: Vec<Vec<Point>>,
    harbours: Vec<Point>,
    grid: Grid,
    crowd: Crowd,
    routes: Vec<Route>,
    agents: Vec<Agent>,
}

impl Voyage {
    fn new(settings: &Settings) -> Result<Self> {
        let (count, mut crowd) =
            (settings.agents.unwrap_or(SHIPS), Crowd::new(Profile::default())?);
        crowd.reserve(count)?;
        if settings.field(Profile::default())?.profile() != &Profile::default() {
            let message = "ships follow no grid, so diagonals and size do not apply to them";
            return Err(std::io::Error::other(message).into());
        }
        let mut rng = Rng::with_seed(settings.seed);
        let mut obstacles = Obstacles::new();
        let mut centers = Vec::new();
        for _ in 0..ISLANDS {
            let size = 3.0 + 13.0 * rng.f64() * rng.f64();
            let center = anywhere(&mut rng, 1.6 * size + 3.0 * CLEARANCE);
            obstacles.add(island(&mut rng, center, size))?;
            centers.push(center);
        }
        let shores = obstacles.outlines()?;
        obstacles.set_bounds((0.0, 0.0), (f64::from(WIDTH), f64::from(HEIGHT)))?;
        obstacles.set_radius(CLEARANCE)?;
        let mut graph = VisibilityGraph::new(&obstacles)?;
        graph.bake()?;

        // Taking each point to where the open sea comes closest keeps it out of land and lakes.
        let at_sea = |point: Point| {
            let route = graph.plan(Trip::new((1.5 * CLEARANCE, 1.5 * CLEARANCE), point).closest());
            route.ok().and_then(|route| route.points().last().copied()).unwrap_or(point)
        };
        let harbours: Vec<Point> = centers.into_iter().take(HARBOURS).map(at_sea).collect();
        let trip =
            |ship: usize| Trip::new(at_sea(anywhere(&mut rng, 0.0)), harbours[ship % HARBOURS]);
        let trips: Vec<Trip> = (0..count).map(trip).collect();
        let (mut routes, mut agents) = (Vec::new(), Vec::new());
        for (trip, route) in trips.iter().zip(graph.plan_all(&trips)) {
            let (route, speed) =
                (route.unwrap_or_default(), SLOWEST + (FASTEST - SLOWEST) * rng.f64());
            let ship = crowd::Agent::at(trip.start()).radius(RADIUS).speed(speed);
            let id = crowd.add(ship.acceleration(speed / 3.0))?;
            let has_route = !route.points().is_empty();
            if has_route {
                crowd.order(id, Order::route(route.points().iter().copied()))?;
            }
            let state = if has_route { State::Walking } else { State::Stuck };
            agents.push(Agent { position: trip.start(), state });
            routes.push(route);
        }
        let mut grid = Grid::new(WIDTH, HEIGHT)?;
        let terrain = |cell: Cell| {
            if is_land(&shores, cell.center()) { Terrain::WALL } else { Terrain::GROUND }
        };
        grid.set_terrain_with(Rect::new((0, 0), WIDTH, HEIGHT), terrain)?;
        Ok(Self { shores, harbours, grid, crowd, routes, agents })
    }
}

impl Scene for Voyage {
    fn tick(&mut self) -> Result<()> {
        for _ in 0..2 {
            self.crowd.step(&self.grid, 0.5)?;
            for ship in self.crowd.agents() {
                let agent = &mut self.agents[ship.id().index()];
                agent.position = ship.position();
                if ship.status() == Status::Arrived {
                    agent.state = State::Arrived;
                }
            }
            // A ship that was shoved off its line may be caught behind a cape. The grid leads it home.
            for number in 0..self.crowd.events().len() {
                if let Event::Stuck(id) = self.crowd.events()[number] {
                    self.crowd.order(id, Order::go_to(self.harbours[id.index() % HARBOURS]))?;
                }
            }
            remove_arrivals(&mut self.crowd)?;
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.agents.iter().all(|agent| agent.state != State::Walking)
    }

    fn agents(&self) -> &[Agent] {
        &self.agents
    }

    fn tally(&self) -> Tally {
        Tally { arrived: self.agents.len() - self.crowd.len(), ..Tally::default() }
    }

    fn draw(&self) -> Result<Picture> {
        let view = View::fit(Rect::new((0, 0), WIDTH, HEIGHT), 960);
        let mut picture = Picture::new(view.pixels().width(), view.pixels().height(), SEA)?;
        picture.set_smooth(false);
        let flag = |index: usize| Color::hex(FLAGS[index % HARBOURS]);
        picture.polygon(view, self.shores.iter().map(Vec::as_slice), LAND);
        for ship in self.crowd.agents().take(ROUTES_DRAWN) {
            let (index, Some(next)) = (ship.id().index(), ship.waypoint()) else { continue };
            let ahead = [&[ship.position()], &self.routes[index].points()[next..]].concat();
            picture.line(view, &ahead, 1.0, SEA.mixed(flag(index), 0.4));
        }
        for (index, &harbour) in self.harbours.iter().enumerate() {
            picture.disc(view, harbour, 2.2, Color::INK);
            picture.disc(view, harbour, 1.6, flag(index));
        }
        for ship in self.crowd.agents() {
            let (index, at, [dx, dy]) = (ship.id().index(), ship.position(), ship.facing());
            let hull = [(2.0, 0.0), (-1.2, 0.9), (-1.2, -0.9)].map(|(ahead, abeam)| {
                Point::new(at.x + ahead * dx - abeam * dy, at.y + ahead * dy + abeam * dx)
            });
            picture.polygon(view, [&hull[..]], flag(index));
        }
        Ok(picture)
    }
}

fn between(a: Point, b: Point, share: f64) -> Point {
    Point::new(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share)
}

fn is_land(shores: &[Vec<Point>], at: Point) -> bool {
    let edges = shores.iter().flat_map(|shore| shore.iter().zip(shore.iter().cycle().skip(1)));
    let is_crossed = |&(&a, &b): &(&Point, &Point)| {
        (a.y > at.y) != (b.y > at.y) && between(a, b, (at.y - a.y) / (b.y - a.y)).x > at.x
    };
    edges.filter(is_crossed).count() % 2 == 1
}

fn anywhere(rng: &mut Rng, margin: f64) -> Point {
    let mut along = |side: u32| margin + (f64::from(side) - 2.0 * margin) * rng.f64();
    Point::new(along(WIDTH), along(HEIGHT))
}

/// A ragged shore within 1.6 sizes of `center`. It takes no sine, whose bits vary by platform.
fn island(rng: &mut Rng, center: Point, size: f64) -> Vec<Point> {
    let mut spokes = [(1.0, 0.0), (0.3, 0.95), (-0.8, 0.6), (-0.8, -0.6), (0.3, -0.95)]
        .map(|toward| (Point::from(toward), 0.6 + 0.7 * rng.f64()))
        .to_vec();
    for roughness in [0.8, 0.45, 0.25] {
        let pairs = spokes.iter().zip(spokes.iter().cycle().skip(1));
        let halved = pairs.flat_map(|(&(a, a_reach), &(b, b_reach))| {
            let reach = (a_reach + b_reach) / 2.0 + roughness * (rng.f64() - 0.5);
            [(a, a_reach), (between(a, b, 0.5), f64::clamp(reach, 0.2, 1.6))]
        });
        spokes = halved.collect();
    }
    let shore = |&(toward, reach): &(Point, f64)| {
        let far = size * reach / toward.distance(Point::default());
        Point::new(center.x + toward.x * far, center.y + toward.y * far)
    };
    spokes.iter().map(shore).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ship_arrives_and_none_runs_aground() -> Result<()> {
        for seed in 0..6 {
            let mut voyage = Voyage::new(&Settings::default().seed(seed))?;
            for _ in 0..2 * RECIPE.usual_ticks {
                voyage.tick()?;
                assert!(
                    voyage.crowd.agents().all(|ship| !is_land(&voyage.shores, ship.position()))
                );
            }
            assert!(voyage.is_over() && voyage.tally().arrived == SHIPS, "seed {seed}");
            let mut ends = voyage.agents.iter().zip(voyage.harbours.iter().cycle());
            assert!(ends.all(|(agent, harbour)| agent.position.distance(*harbour) < 2.0 * RADIUS));
        }
        Ok(())
    }
}
