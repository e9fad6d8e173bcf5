//! Ordering agents about, and finding them.

use crate::agents::{WfAgentId, agents_at};
use crate::buffers::{Growing, List, items, sized};
use crate::crowd::{WfCrowd, edit_crowd};
use crate::handles::reading;
use crate::ids::Id;
use crate::status::{WF_ERROR_ARGUMENT, WfStatus, call, choose, fail};
use crate::values::{Unless, WfBool, WfPoint, WfTags};
use std::cell::Cell;
use wayfield::Tags;
use wayfield::crowd::{AgentId, Crowd, FieldId, Order, Search};

/// What an agent does until it is told otherwise.
pub type WfOrderKind = u32;
/// Stand about, and make room for others.
pub const WF_ORDER_IDLE: WfOrderKind = 0;
/// Stand still, and do not be shoved. This also makes a tree or a pillar.
pub const WF_ORDER_HOLD: WfOrderKind = 1;
/// Move at the velocity `point`, as under a joystick.
pub const WF_ORDER_VELOCITY: WfOrderKind = 2;
/// Follow the crowd's field whose id is `target`.
pub const WF_ORDER_FOLLOW: WfOrderKind = 3;
/// Go to `point`, or as near as there is a way, as on a right click.
pub const WF_ORDER_GO_TO: WfOrderKind = 4;
/// Keep within `range` of the agent `target`. All who chase one agent share a field.
pub const WF_ORDER_CHASE: WfOrderKind = 5;
/// The same with no field; see `wf_crowd_consult`.
pub const WF_ORDER_CHASE_BY_TABLE: WfOrderKind = 6;
/// Walk from each of `waypoints` to the next.
pub const WF_ORDER_ROUTE: WfOrderKind = 7;

/// An order. Its kind says which fields count.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WfOrder {
    /// `sizeof(WfOrder)`.
    pub struct_size: u32,
    /// What to do.
    pub kind: WfOrderKind,
    /// A place or a velocity.
    pub point: WfPoint,
    /// The id of a field or of an agent.
    pub target: u64,
    /// From rim to rim.
    pub range: f64,
    /// The points of a route.
    pub waypoints: *const WfPoint,
    /// How many `waypoints` has.
    pub waypoint_count: usize,
    /// Whether a chaser is in range only with a clear line to its target, as for melee.
    pub needs_clear_line: WfBool,
    /// Always 0.
    pub reserved: u32,
}

impl Growing for WfOrder {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Where agents are looked for, by their centres.
pub type WfSearchKind = u32;
/// All within `range` of `point`, in the order of their ids.
pub const WF_SEARCH_WITHIN: WfSearchKind = 0;
/// The nearest within `range` of `point`, as many as the buffer holds, the nearest first.
pub const WF_SEARCH_NEAREST: WfSearchKind = 1;
/// All in the rectangle from `point` to `corner`, in the order of their ids.
pub const WF_SEARCH_RECTANGLE: WfSearchKind = 2;

/// Which agents to find.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct WfSearch {
    /// `sizeof(WfSearch)`.
    pub struct_size: u32,
    /// The shape.
    pub kind: WfSearchKind,
    /// A centre or a corner.
    pub point: WfPoint,
    /// The opposite corner.
    pub corner: WfPoint,
    /// It may be infinite.
    pub range: f64,
    /// Only agents that have one of these; by default all.
    pub tags: WfTags,
    /// An agent to leave out, such as the one that is looking.
    pub except: WfAgentId,
}

impl Growing for WfSearch {}

/// Gives `count` agents one order, or none of them if anything is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_order(
    crowd: WfCrowd,
    agents: *const WfAgentId,
    count: usize,
    order: *const WfOrder,
) -> WfStatus {
    edit_crowd(crowd, |crowd| {
        let WfOrder {
            kind, point, target, range, waypoints, waypoint_count, needs_clear_line, ..
        } = sized("order", order)?;
        let order = match kind {
            WF_ORDER_IDLE => Order::idle(),
            WF_ORDER_HOLD => Order::hold(),
            WF_ORDER_VELOCITY => Order::velocity([point.x, point.y]),
            WF_ORDER_FOLLOW => Order::follow(FieldId::numbered(target)),
            WF_ORDER_GO_TO => Order::go_to(point),
            WF_ORDER_CHASE => Order::chase(AgentId::numbered(target), range),
            WF_ORDER_CHASE_BY_TABLE => Order::chase_by_table(AgentId::numbered(target), range),
            WF_ORDER_ROUTE => Order::route(items("waypoints", waypoints, 0, waypoint_count)?),
            _ => return fail(WF_ERROR_ARGUMENT, format!("{kind} is not a WfOrderKind")),
        };
        let order = if needs_clear_line != 0 { order.with_clear_line() } else { order };
        Ok(crowd.order_all(&agents_at(agents, count)?, order)?)
    })
}

/// Lists the agents that a search finds. It uses the crowd's own index, and only reads it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_find(
    crowd: WfCrowd,
    search: *const WfSearch,
    agents: *mut WfAgentId,
    capacity: usize,
    count: *mut usize,
) -> WfStatus {
    thread_local! {
        static FOUND: Cell<Vec<AgentId>> = const { Cell::new(Vec::new()) };
    }
    call(|| {
        let (given, list) = (sized("search", search)?, List::new(agents, capacity, count)?);
        let WfSearch { point, range, .. } = given;
        let shapes = [
            Search::within(point, range),
            Search::nearest(point, range, capacity),
            Search::rectangle(point, given.corner),
        ];
        let search = choose("a WfSearchKind", given.kind, &shapes)?
            .unless_zero(given.tags, |search, tags| search.tagged(Tags::from_bits(tags)))
            .unless_zero(given.except, |search, id| search.except(AgentId::numbered(id)));
        // A thread that is ending has lost its own.
        let mut found = FOUND.try_with(Cell::take).unwrap_or_default();
        reading(crowd, |crowd: &Crowd| Ok(crowd.find(search, &mut found)?))?;
        let outcome = list.fill(found.iter().map(|id| id.number()));
        _ = FOUND.try_with(|kept| kept.set(found));
        outcome
    })
}
