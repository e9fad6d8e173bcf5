//! Simple movement along a field.
//!
//! An agent heads for the next cell, and gives way only to neighbours that are nearer the goal.
//! So the foremost is never held up, and a horde cannot jam. A centre never enters a wall or a
//! structure. Only +, −, ×, ÷ and √ are used, which give the same bits on every machine.

use crate::{Agent, State};
use rustc_hash::FxHashMap;
use wayfield::{Cell, Field, Grid, Point, Rect, Step, StructureId};

/// In cells a tick, on plain ground. No stride is a whole cell, so none passes through one.
pub const SPEED: f64 = 0.25;
/// In cells, for an agent one cell wide.
pub const RADIUS: f64 = 0.4;
/// The most neighbours in one cell that an agent looks at.
const CROWDED: usize = 4;
const NOBODY: u32 = u32::MAX;

/// An agent's attack on a structure, in one tick.
pub struct Blow {
    pub agent: usize,
    pub structure: StructureId,
    /// False if the agent was only pushed against it.
    pub is_meant: bool,
}

pub struct Horde {
    agents: Vec<Agent>,
    walkers: Vec<Walker>,
    /// The first agent in each bin, a square as wide as an agent.
    bins: FxHashMap<Cell, u32>,
    size: u32,
}

/// An agent as the field sees it. Its `spot` lies in the top left cell that it covers.
#[derive(Clone, Copy)]
struct Walker {
    spot: Point,
    pace: f64,
    step: Step,
    /// Lower is nearer the goal.
    rank: f64,
    next_in_bin: u32,
}

/// What stands in an agent's way.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub grid: &'a Grid,
    pub field: &'a Field,
}

impl Ground<'_> {
    fn covered(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let size = self.field.profile().get_size();
        Rect::new(cell, size, size).cells()
    }

    fn multiplier(self, cell: Cell) -> Option<f64> {
        self.field.profile().multiplier(self.grid.terrain(cell)?)
    }

    fn structure(self, cell: Cell) -> Option<StructureId> {
        self.covered(cell).find_map(|cell| self.grid.structure_at(cell))
    }

    /// Whether an agent can stand with its top left on this cell.
    pub fn is_free(self, cell: Cell) -> bool {
        self.covered(cell).all(|cell| self.multiplier(cell).is_some())
            && self.structure(cell).is_none()
    }

    /// Whether an agent can slide to a neighbouring cell without brushing anything.
    fn is_clear(self, from: Cell, to: Cell) -> bool {
        let passed = [to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
        passed.into_iter().all(|cell| cell == from || self.is_free(cell))
    }
}

impl Horde {
    /// An agent somewhere in each of `cells`, which must be free.
    pub fn new(cells: impl Iterator<Item = Cell>, size: u32, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(!seed);
        let mut within =
            |low: f64, high: f64| low + (high - low) * f64::from(rng.u16(..)) / 65_536.0;
        let walker = |cell: Cell| Walker {
            spot: Point::new(
                f64::from(cell.x) + within(0.1, 0.9),
                f64::from(cell.y) + within(0.1, 0.9),
            ),
            pace: SPEED * within(0.85, 1.15),
            step: Step::Pending,
            rank: 0.0,
            next_in_bin: NOBODY,
        };
        let walkers: Vec<_> = cells.map(walker).collect();
        let agent =
            |walker: &Walker| Agent { position: centre(walker.spot, size), state: State::Walking };
        Self {
            agents: walkers.iter().map(agent).collect(),
            walkers,
            bins: FxHashMap::default(),
            size,
        }
    }

    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// Moves every agent by one tick, and lists the blows that they strike.
    pub fn advance(&mut self, ground: Ground, blows: &mut Vec<Blow>) {
        self.look(ground.field);
        blows.clear();
        for index in 0..self.agents.len() {
            if self.agents[index].state != State::Arrived {
                let (spot, state) = self.act(index, ground, blows);
                self.walkers[index].spot = spot;
                self.agents[index] = Agent { position: centre(spot, self.size), state };
            }
        }
    }

    /// Asks the field for each agent's step, and sorts the agents into bins.
    fn look(&mut self, field: &Field) {
        const NO_COST: f64 = 1e7;
        self.bins.clear();
        for (index, walker) in self.walkers.iter_mut().enumerate().rev() {
            if self.agents[index].state == State::Arrived {
                continue;
            }
            let cell = walker.spot.cell();
            walker.step = field.step(cell);
            let left = walker
                .step
                .toward()
                .map_or(f64::INFINITY, |next| walker.spot.distance(next.center()));
            // Within one cell, the agent that is nearer the next goes first.
            walker.rank =
                field.cost(cell).map_or(NO_COST + left, |cost| cost + 1e-3 * left.min(2.0));
            walker.next_in_bin =
                self.bins.insert(bin(walker.spot, self.size), index as u32).unwrap_or(NOBODY);
        }
    }

    fn act(&self, index: usize, ground: Ground, blows: &mut Vec<Blow>) -> (Point, State) {
        let Walker { spot, pace, step, .. } = self.walkers[index];
        let here = spot.cell();
        let next = match (step, step.toward()) {
            (Step::Arrived(_), _) => return (spot, State::Arrived),
            (_, None) => return (spot, State::Stuck),
            (_, Some(next)) => next,
        };
        let is_far = matches!(step, Step::Outside(_));
        let pace = pace / ground.multiplier(here).unwrap_or(1.0).clamp(0.5, 20.0);
        let mut state = State::Walking;
        if let Some(structure) = ground.structure(next).filter(|_| !is_far) {
            blows.push(Blow { agent: index, structure, is_meant: true });
            state = State::Breaching;
        } else if matches!(step, Step::Link(_)) {
            return (next.center(), state);
        } else if !is_far && !ground.is_clear(here, next) {
            return (cut_corner(spot, next, pace), state);
        }

        // Half of the agents take the other of two equally good steps, which keeps a front broad.
        let other = (index % 2 == 1 && state == State::Walking).then(|| equal_step(ground, here));
        let stride =
            self.stride(index, heading(spot, other.flatten().unwrap_or(next), is_far), pace);
        let tries = [(stride.x, stride.y), (stride.x, 0.0), (0.0, stride.y)];
        let tries = tries.map(|(dx, dy)| Point::new(spot.x + dx, spot.y + dy));
        let taken = tries.into_iter().find(|end| ground.is_clear(here, end.cell()));
        if state == State::Walking
            && taken != Some(tries[0])
            && let Some(structure) = ground.structure(tries[0].cell())
        {
            blows.push(Blow { agent: index, structure, is_meant: false });
        }
        (taken.unwrap_or(spot), state)
    }

    /// An agent that is held back turns that into a step aside, so a stream widens and does not queue.
    fn stride(&self, index: usize, ahead: Point, pace: f64) -> Point {
        let push = self.push(index);
        let held_back = (-push.x * ahead.x - push.y * ahead.y).max(0.0);
        let aside = push.y * ahead.x - push.x * ahead.y;
        let aside = (aside + (1.3 * held_back).copysign(aside)).clamp(-1.3 * SPEED, 1.3 * SPEED);
        let forward = pace * (1.0 - 0.7 * held_back / SPEED);
        Point::new(ahead.x * forward - ahead.y * aside, ahead.y * forward + ahead.x * aside)
    }

    /// Away from the neighbours that it overlaps and that go before it.
    fn push(&self, index: usize) -> Point {
        let me = self.walkers[index];
        let room = 2.0 * (RADIUS + f64::from(self.size - 1) / 2.0);
        let mut push = Point::default();
        for near in Rect::from(bin(me.spot, self.size)).grown(1).cells() {
            let next = |&other: &u32| {
                Some(self.walkers[other as usize].next_in_bin).filter(|&n| n != NOBODY)
            };
            for other in std::iter::successors(self.bins.get(&near).copied(), next).take(CROWDED) {
                let Walker { spot, rank, .. } = self.walkers[other as usize];
                let overlap = room - spot.distance(me.spot);
                if overlap > 0.0 && (rank, other as usize) < (me.rank, index) {
                    let away = scaled(between(spot, me.spot), 0.5 * overlap);
                    push = Point::new(push.x + away.x, push.y + away.y);
                }
            }
        }
        scaled(push, length(push).min(SPEED))
    }
}

/// The second best step from a cell, if it is as good as the best and is clear.
fn equal_step(ground: Ground, here: Cell) -> Option<Cell> {
    let mut moves = ground.field.moves(here);
    let (best, second) = (moves.next()?, moves.next()?);
    let is_equal = second.cost == best.cost && !second.is_link;
    (is_equal && ground.is_clear(here, second.to)).then_some(second.to)
}

/// Mostly along the step, and a little toward the middle of the next cell. Wholly toward the middle,
/// agents would fall into single file.
fn heading(spot: Point, next: Cell, is_far: bool) -> Point {
    let (step, goal) = (between(spot.cell().center(), next.center()), next.center());
    let beyond = if is_far { 0.0 } else { 4.0 };
    scaled(between(spot, Point::new(goal.x + beyond * step.x, goal.y + beyond * step.y)), 1.0)
}

/// A diagonal step past a wall goes exactly through the corner that the two cells share.
fn cut_corner(spot: Point, next: Cell, pace: f64) -> Point {
    const INSIDE: f64 = 0.02;
    let here = spot.cell();
    let near_corner = |cell: Cell, other: Cell| {
        let along =
            |own: i32, other: i32| f64::from(own) + if other > own { 1.0 - INSIDE } else { INSIDE };
        Point::new(along(cell.x, other.x), along(cell.y, other.y))
    };
    let corner = near_corner(here, next);
    if spot.distance(corner) <= pace {
        return near_corner(next, here);
    }
    let stride = scaled(between(spot, corner), pace);
    Point::new(spot.x + stride.x, spot.y + stride.y)
}

fn centre(spot: Point, size: u32) -> Point {
    let inset = f64::from(size - 1) / 2.0;
    Point::new(spot.x + inset, spot.y + inset)
}

fn bin(spot: Point, size: u32) -> Cell {
    Point::new(spot.x / f64::from(size), spot.y / f64::from(size)).cell()
}

fn between(from: Point, to: Point) -> Point {
    Point::new(to.x - from.x, to.y - from.y)
}

fn length(vector: Point) -> f64 {
    vector.distance((0.0, 0.0))
}

/// The same direction, with this length.
fn scaled(vector: Point, to: f64) -> Point {
    let factor = to / length(vector).max(1e-12);
    Point::new(vector.x * factor, vector.y * factor)
}
