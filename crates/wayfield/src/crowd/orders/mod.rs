//! What agents are told to do, and the fields, routes and quarries that they share for it.

pub(super) mod fields;
pub(super) mod flag;
pub(super) mod guide;
pub(super) mod guides;
mod order;
mod pursuit;
mod save;
mod task;
mod upkeep;

pub use order::Order;
pub(super) use save::{read_task, write_task};
pub(super) use task::{Task, group_at};
