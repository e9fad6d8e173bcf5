//! What agents are told to do.

use super::fields::STALE;
use super::guide::Purpose;
use super::guides::Route;
use super::{Range, Task, group_at};
use crate::check;
use crate::crowd::member::{RANGES, SPEEDS};
use crate::crowd::vector::Vector;
use crate::crowd::{Agent, AgentId, Crowd, FieldId};
use crate::error::{Error, Result};
use crate::geometry::Point;

/// What an agent does until it is told otherwise. Lengths are in world units.
#[derive(Clone, Debug, PartialEq)]
pub struct Order(Kind);

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Idle,
    Hold,
    Move([f64; 2]),
    Follow(FieldId),
    GoTo(Point),
    Chase { target: AgentId, range: f64, by_table: bool, needs_clear_line: bool },
    Route(Vec<Point>),
}

/// An order that has been checked, with its lengths in cells.
enum Plan {
    /// With the purpose of the field that the crowd makes for it, if any.
    Task(Task, Option<Purpose>),
    Pursuit(AgentId, Range),
    Route(Route),
}

impl Order {
    /// Stand about, and make room for others.
    pub fn idle() -> Self {
        Self(Kind::Idle)
    }

    /// Stand still, and do not be shoved. Others walk round, so this also makes a tree or a pillar.
    pub fn hold() -> Self {
        Self(Kind::Hold)
    }

    /// Move at this velocity, as under a joystick. Acceleration, walls and neighbours still count;
    /// the agent's top speed and the terrain do not.
    pub fn velocity(velocity: impl Into<[f64; 2]>) -> Self {
        Self(Kind::Move(velocity.into()))
    }

    /// Follow a field of [`Crowd::add_field`], whose profile must have the agent's size. An agent
    /// that has arrived sets off again when the field leads elsewhere.
    pub fn follow(field: FieldId) -> Self {
        Self(Kind::Follow(field))
    }

    /// Go to a point, or as near to it as there is a way, as on a right click.
    ///
    /// All who are sent to one point are a group. They share a field for each profile and size,
    /// which is freed when the last has arrived. One has arrived when it is at the point, or is
    /// held up by group-mates who have. If there is no way to the point, it arrives as near as it can,
    /// [falls short](crate::crowd::Event::FellShort), and goes on when a better way opens.
    pub fn go_to(point: impl Into<Point>) -> Self {
        Self(Kind::GoTo(point.into()))
    }

    /// Keep within `range` of another agent, from rim to rim as the crow flies. All who chase one
    /// agent share a field for each profile and size.
    pub fn chase(target: AgentId, range: f64) -> Self {
        Self(Kind::Chase { target, range, by_table: false, needs_clear_line: false })
    }

    /// Like [`Order::chase`], with no field: the way comes from a [`Table`](crate::Table), so every
    /// agent can have a target of its own. Call [`Crowd::consult`] before each step.
    pub fn chase_by_table(target: AgentId, range: f64) -> Self {
        Self(Kind::Chase { target, range, by_table: true, needs_clear_line: false })
    }

    /// For melee and direct fire: a chaser is in range only while it also has a clear line of
    /// [sight](crate::Sight) to its target, and else goes on round what is between them. Other
    /// orders are left as they are.
    #[must_use]
    pub fn with_clear_line(mut self) -> Self {
        if let Kind::Chase { needs_clear_line, .. } = &mut self.0 {
            *needs_clear_line = true;
        }
        self
    }

    /// Walk straight from each waypoint to the next. Where a link leads from the cell of one to the
    /// cell of the next, the agent takes it. One that meets a wall on the way finds its way round to
    /// the waypoint, and leaves out a waypoint that it cannot reach.
    pub fn route(waypoints: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self(Kind::Route(waypoints.into_iter().map(Into::into).collect()))
    }
}

impl Crowd {
    /// Adds an agent, and gives it its first order.
    ///
    /// # Errors
    /// As for [`Crowd::add`] and [`Crowd::order`]. Nobody is added then.
    pub fn add_with_order(&mut self, agent: Agent, order: Order) -> Result<AgentId> {
        let plan = self.plan(order, [self.member_for(&agent)?.size()].into_iter())?;
        let id = self.add(agent)?;
        self.give(&[id], plan).map(|()| id)
    }

    /// Gives an agent an order, in place of its last.
    ///
    /// # Errors
    /// As for [`Crowd::order_all`].
    pub fn order(&mut self, agent: AgentId, order: Order) -> Result<()> {
        self.order_all(&[agent], order)
    }

    /// Gives several agents one order.
    ///
    /// # Errors
    /// If an id is stale, a number is NaN or past the limits, a route has no waypoint, or a field
    /// is for another size than an agent's. Nobody gets the order then.
    pub fn order_all(&mut self, agents: &[AgentId], order: Order) -> Result<()> {
        agents.iter().try_for_each(|&id| self.roster.find(id).map(drop))?;
        let plan =
            self.plan(order, agents.iter().filter_map(|&id| Some(self.agent(id)?.size())))?;
        self.give(agents, plan)
    }

    /// Checks an order for agents of these sizes.
    fn plan(&self, order: Order, sizes: impl Iterator<Item = u32>) -> Result<Plan> {
        let (placement, mut purpose) = (self.options.placement, None);
        let task = match order.0 {
            Kind::Idle => Task::Idle,
            Kind::Hold => Task::Hold,
            Kind::Move(velocity) => {
                let part = |part| placement.checked("a velocity", part, (-SPEEDS.1, SPEEDS.1));
                Task::Move(Vector::new(part(velocity[0])? as f32, part(velocity[1])? as f32))
            }
            Kind::Follow(id) => {
                let size = self.field(id).ok_or(STALE)?.profile().get_size();
                for own in sizes.map(f64::from) {
                    check::number(
                        "the size of the field's profile",
                        size.into(),
                        (own, own),
                        None,
                    )?;
                }
                Task::Follow { guide: id.0.index }
            }
            Kind::GoTo(point) => {
                let point = placement.checked_point("a coordinate of a destination", point)?;
                purpose = Some(Purpose::Group { point, stand_in: None });
                Task::GoTo { guide: 0, group: group_at(point) }
            }
            Kind::Chase { target, range, by_table, needs_clear_line } => {
                self.roster.find(target)?;
                let gap = placement.checked("a range", range, RANGES)? as f32;
                let range = Range { gap, needs_clear_line };
                if by_table {
                    return Ok(Plan::Pursuit(target, range));
                }
                purpose = Some(Purpose::chase(target));
                Task::Chase { guide: 0, range }
            }
            Kind::Route(points) => {
                let in_cells = |point| placement.checked_point("a coordinate of a waypoint", point);
                let points: Vec<_> = points.into_iter().map(in_cells).collect::<Result<_>>()?;
                let group = group_at(*points.last().ok_or(Error::Empty { what: "a route" })?);
                return Ok(Plan::Route(Route { points: points.into(), group, users: 0 }));
            }
        };
        Ok(Plan::Task(task, purpose))
    }

    fn give(&mut self, agents: &[AgentId], plan: Plan) -> Result<()> {
        let (mut task, purpose) = match plan {
            _ if agents.is_empty() => return Ok(()),
            Plan::Task(task, purpose) => (task, purpose),
            Plan::Pursuit(target, range) => return self.pursue(agents, target, range),
            Plan::Route(route) => {
                (Task::Route { route: self.guides.routes.insert(route).index, next: 0 }, None)
            }
        };
        let mut room = 0.0;
        for &agent in agents {
            let at = self.roster.find(agent)?;
            let member = &mut self.roster.members[at];
            // One that is sent again to a point that it is cut off from keeps to its stand-in.
            let own = member.task.guide().and_then(|index| self.guides.guide(index));
            if let (Task::GoTo { .. }, Some(Purpose::Group { point, .. })) = (member.task, purpose)
                && own.is_some_and(
                    |own| matches!(own.purpose, Purpose::Group { point: it, .. } if it == point),
                )
            {
                continue;
            }
            if let (Some(purpose), Task::GoTo { guide, .. } | Task::Chase { guide, .. }) =
                (purpose, &mut task)
            {
                *guide = self.guides.shared(purpose, member);
            }
            // A game may repeat an order every frame.
            if member.task != task {
                let only_turns = matches!((member.task, task), (Task::Move(_), Task::Move(_)));
                self.guides.assign(member, task);
                room += member.radius * member.radius;
                if !only_turns {
                    member.restart();
                    self.index.refresh(at, member);
                }
            }
        }
        if let Some(Purpose::Group { point, .. }) = purpose
            && room > 0.0
        {
            self.guides.grow_group(point, room);
        }
        Ok(())
    }
}
