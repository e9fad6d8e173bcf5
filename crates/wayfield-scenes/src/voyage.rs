//! Ships on any-angle routes among islands.
//!
//! Every ship sails to one of a few harbours, and keeps its beam clear of the shore. Ships do not
//! give way to each other.

use crate::{Agent, Recipe, Scene, Settings, State, Tally};
use fastrand::Rng;
use wayfield::visibility::{Obstacles, Route, Trip, VisibilityGraph};
use wayfield::{Point, Profile, Rect};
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
const MAX_SHIPS: usize = 16_000_000;
/// In cells, and cells a tick.
const RADIUS: f64 = 1.0;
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
    ships: Vec<Ship>,
    agents: Vec<Agent>,
    arrived: usize,
}

struct Ship {
    route: Route,
    /// The waypoint that it is heading for.
    next: usize,
    speed: f64,
}

impl Voyage {
    fn new(settings: &Settings) -> Result<Self> {
        let count = settings.agents.unwrap_or(SHIPS);
        if count > MAX_SHIPS {
            let message = format!("{count} agents are past the limit of {MAX_SHIPS}");
            return Err(std::io::Error::other(message).into());
        }
        if settings.field(Profile::default())?.profile() != &Profile::default() {
            let message = "ships follow no grid, so diagonals and size do not apply to them";
            return Err(std::io::Error::other(message).into());
        }
        let mut rng = Rng::with_seed(settings.seed);
        let mut obstacles = Obstacles::new();
        let mut centers = Vec::new();
        for _ in 0..ISLANDS {
            let size = 3.0 + 13.0 * rng.f64() * rng.f64();
            let center = anywhere(&mut rng, 1.6 * size + 3.0 * RADIUS);
            obstacles.add(island(&mut rng, center, size))?;
            centers.push(center);
        }
        let shores = obstacles.outlines()?;
        obstacles.set_bounds((0.0, 0.0), (f64::from(WIDTH), f64::from(HEIGHT)))?;
        obstacles.set_radius(RADIUS)?;
        let mut graph = VisibilityGraph::new(&obstacles)?;
        graph.bake()?;

        // Taking each point to where the open sea comes closest keeps it out of land and lakes.
        let at_sea = |point: Point| {
            let route = graph.plan(Trip::new((1.5 * RADIUS, 1.5 * RADIUS), point).closest());
            route.ok().and_then(|route| route.points().last().copied()).unwrap_or(point)
        };
        let harbours: Vec<Point> = centers.into_iter().take(HARBOURS).map(at_sea).collect();
        let trip =
            |ship: usize| Trip::new(at_sea(anywhere(&mut rng, 0.0)), harbours[ship % HARBOURS]);
        let trips: Vec<Trip> = (0..count).map(trip).collect();
        let launch = |(trip, route): (&Trip, std::result::Result<Route, _>)| {
            let state = if route.is_ok() { State::Walking } else { State::Stuck };
            let speed = SLOWEST + (FASTEST - SLOWEST) * rng.f64();
            let ship = Ship { route: route.unwrap_or_default(), next: 1, speed };
            (ship, Agent { position: trip.start(), state })
        };
        let (ships, agents) = trips.iter().zip(graph.plan_all(&trips)).map(launch).unzip();
        Ok(Self { shores, harbours, ships, agents, arrived: 0 })
    }

    fn at_sea(&self) -> impl Iterator<Item = (usize, (&Ship, &Agent))> {
        let all = self.ships.iter().zip(&self.agents).enumerate();
        all.filter(|(_, (_, agent))| agent.state == State::Walking)
    }
}

impl Ship {
    /// Moves one tick's way along the route. Tells whether that was the end of it.
    fn sail(&mut self, position: &mut Point) -> bool {
        let mut left = self.speed;
        while let Some(&waypoint) = self.route.points().get(self.next) {
            let distance = position.distance(waypoint);
            if distance > left {
                *position = between(*position, waypoint, left / distance);
                return false;
            }
            (*position, left, self.next) = (waypoint, left - distance, self.next + 1);
        }
        true
    }
}

impl Scene for Voyage {
    fn tick(&mut self) -> Result<()> {
        for (ship, agent) in self.ships.iter_mut().zip(&mut self.agents) {
            if agent.state == State::Walking && ship.sail(&mut agent.position) {
                agent.state = State::Arrived;
                self.arrived += 1;
            }
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.at_sea().next().is_none()
    }

    fn agents(&self) -> &[Agent] {
        &self.agents
    }

    fn tally(&self) -> Tally {
        Tally { arrived: self.arrived, ..Tally::default() }
    }

    fn draw(&self) -> Result<Picture> {
        let view = View::fit(Rect::new((0, 0), WIDTH, HEIGHT), 960);
        let mut picture = Picture::new(view.pixels().width(), view.pixels().height(), SEA)?;
        picture.set_smooth(false);
        let flag = |index: usize| Color::hex(FLAGS[index % HARBOURS]);
        picture.polygon(view, self.shores.iter().map(Vec::as_slice), LAND);
        for (index, (ship, agent)) in self.at_sea().take(ROUTES_DRAWN) {
            let ahead = [&[agent.position], &ship.route.points()[ship.next..]].concat();
            picture.line(view, &ahead, 1.0, SEA.mixed(flag(index), 0.4));
        }
        for (index, &harbour) in self.harbours.iter().enumerate() {
            picture.disc(view, harbour, 2.2, Color::INK);
            picture.disc(view, harbour, 1.6, flag(index));
        }
        for (index, (ship, &Agent { position: at, .. })) in self.at_sea() {
            let Some(&waypoint) = ship.route.points().get(ship.next) else { continue };
            let bow = between(at, waypoint, RADIUS / at.distance(waypoint));
            let (dx, dy) = (bow.x - at.x, bow.y - at.y);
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
            let corners = voyage.shores.concat();
            for _ in 0..2 * RECIPE.usual_ticks {
                let before = voyage.agents.clone();
                voyage.tick()?;
                for (index, (_, agent)) in voyage.at_sea() {
                    assert!(agent.position.distance(before[index].position) <= FASTEST);
                    assert!(corners.iter().all(|at| at.distance(agent.position) > RADIUS - 1e-9));
                }
            }
            assert!(voyage.is_over() && voyage.tally().arrived == SHIPS, "seed {seed}");
            let mut ends = voyage.agents.iter().zip(voyage.harbours.iter().cycle());
            assert!(ends.all(|(agent, harbour)| agent.position == *harbour));
        }
        Ok(())
    }
}
