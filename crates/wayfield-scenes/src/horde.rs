//! A crowd that follows one field, and strikes what stands in its way.

use crate::{Agent, State};
use wayfield::crowd::{self, AgentView, Crowd, Event, FieldId, Order, Status};
use wayfield::{Cell, Field, Grid, Point, Rect, Step, StructureId};
use wayfield_io::Result;

/// In cells a tick, on plain ground.
pub const SPEED: f64 = 0.25;
/// In cells, for an agent one cell wide.
pub const RADIUS: f64 = 0.4;

/// An agent's attack on a structure, in one tick.
pub struct Blow {
    pub agent: usize,
    pub structure: StructureId,
    /// False if the agent only brushed against it, or is stuck beside it.
    pub is_meant: bool,
}

pub struct Horde {
    crowd: Crowd,
    field: FieldId,
    agents: Vec<Agent>,
}

/// What stands in an agent's way.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub grid: &'a Grid,
    pub field: &'a Field,
}

impl Ground<'_> {
    fn covered(self, cell: Cell) -> Rect {
        let size = self.field.profile().get_size();
        Rect::new(cell, size, size)
    }

    /// Whether an agent can stand with its top left on this cell.
    pub fn is_free(self, cell: Cell) -> bool {
        self.field.profile().can_stand(self.grid, cell)
            && self.covered(cell).cells().all(|cell| self.grid.structure_at(cell).is_none())
    }

    fn first_cell(self, agent: AgentView) -> Cell {
        let (at, overhang) =
            (agent.position(), f64::from(self.field.profile().get_size() - 1) / 2.0);
        Point::new(at.x - overhang, at.y - overhang).cell()
    }

    /// A structure that keeps an agent from taking the link that it stands at.
    fn at_end_of_link(self, agent: AgentView) -> Option<StructureId> {
        let Step::Link(end) = self.field.step(self.first_cell(agent)) else { return None };
        self.covered(end).cells().find_map(|cell| self.grid.structure_at(cell))
    }

    /// A structure that an agent could touch.
    fn beside(self, agent: AgentView) -> Option<StructureId> {
        let (at, reach) = (agent.position(), agent.radius() + 0.3);
        let sides = [(reach, 0.0), (-reach, 0.0), (0.0, reach), (0.0, -reach)];
        sides
            .into_iter()
            .find_map(|(dx, dy)| self.grid.structure_at(Point::new(at.x + dx, at.y + dy).cell()))
    }

    /// Whether the next steps of an agent's route lead into a structure.
    fn leads_into(self, agent: AgentView, structure: StructureId) -> bool {
        let route = self.field.path(self.first_cell(agent));
        let mut ahead = route.take(3).flat_map(|cell| self.covered(cell).cells());
        ahead.any(|cell| self.grid.structure_at(cell) == Some(structure))
    }
}

impl Horde {
    /// An agent with its top left somewhere in each of `cells`.
    pub fn new(field: Field, cells: &[Cell], seed: u64) -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(!seed);
        let mut within =
            |low: f64, high: f64| low + (high - low) * f64::from(rng.u16(..)) / 65_536.0;
        let overhang = f64::from(field.profile().get_size() - 1) / 2.0;
        let mut crowd = Crowd::new(field.profile().clone())?;
        let (field, mut agents) = (crowd.add_field(field)?, Vec::new());
        crowd.reserve(cells.len())?;
        for cell in cells {
            let position: Point =
                [cell.x, cell.y].map(|low| f64::from(low) + overhang + within(0.1, 0.9)).into();
            let agent = crowd::Agent::at(position).radius(RADIUS + overhang);
            let id =
                crowd.add(agent.speed(SPEED * within(0.85, 1.15)).acceleration(SPEED / 2.0))?;
            crowd.order(id, Order::follow(field))?;
            agents.push(Agent { position, state: State::Walking });
        }
        Ok(Self { crowd, field, agents })
    }

    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    pub fn field(&self) -> &Field {
        self.crowd.field(self.field).expect("the field is never removed")
    }

    /// Moves every agent by one tick, and lists the blows that they strike. Those who arrive leave.
    pub fn advance(&mut self, grid: &Grid, blows: &mut Vec<Blow>) -> Result<()> {
        self.crowd.step(grid, 1.0)?;
        blows.clear();
        let mut agents = std::mem::take(&mut self.agents);
        let ground = Ground { grid, field: self.field() };
        for agent in self.crowd.agents() {
            let mut state = match agent.status() {
                Status::Arrived => State::Arrived,
                Status::NoRoute => State::Stuck,
                _ => State::Walking,
            };
            let blocker = ground.at_end_of_link(agent).or(agent.blocker(grid));
            if let Some(structure) = blocker.filter(|_| state == State::Walking) {
                // A straight line may meet a weak structure that the route only passes.
                let is_meant =
                    agent.status() == Status::Stuck || ground.leads_into(agent, structure);
                blows.push(Blow { agent: agent.id().index(), structure, is_meant });
                state = if is_meant { State::Breaching } else { state };
            } else if let Some(structure) =
                ground.beside(agent).filter(|_| agent.status() == Status::Stuck)
            {
                blows.push(Blow { agent: agent.id().index(), structure, is_meant: false });
            }
            agents[agent.id().index()] = Agent { position: agent.position(), state };
        }
        self.agents = agents;
        remove_arrivals(&mut self.crowd)
    }
}

pub fn remove_arrivals(crowd: &mut Crowd) -> Result<()> {
    for number in 0..crowd.events().len() {
        if let Event::Arrived(id) = crowd.events()[number] {
            crowd.remove(id)?;
        }
    }
    Ok(())
}
