//! Whether an agent is on its way, has arrived or is stuck.

mod holdup;

use super::Status;
use super::heading::arrive;
use super::member::{Member, PATIENCE, ticks};
use super::orders::{Task, flag};
use super::vector::Vector;

/// How a member's step went.
pub(crate) struct Progress {
    /// The length that it meant to go.
    pub stride: f32,
    pub is_held_up: bool,
    /// The way to the point at which it means to stop.
    pub left: Option<Vector>,
    pub touches: bool,
    pub touches_group: bool,
}

/// Decides whether a member that is under way has arrived or is stuck.
#[inline]
pub(crate) fn update_status(member: &mut Member, progress: Progress) {
    let Progress { stride, is_held_up, left, touches, touches_group } = progress;
    member.held_up = match is_held_up {
        true => member.held_up.saturating_add(ticks(stride)).min(ticks(PATIENCE)),
        false => member.held_up.saturating_sub(ticks(stride).saturating_mul(2)),
    };
    let has_arrived = match left {
        _ if matches!(member.task, Task::Chase { .. } | Task::Pursue { .. }) => false,
        Some(left) if member.has(flag::ON_GOAL) => {
            let left = left.length();
            let is_close = left < member.radius + 0.75;
            left < 1e-3
                || (is_close && (is_held_up || touches_group))
                || (is_close && touches && matches!(member.task, Task::Follow { .. }))
                || (touches_group && is_held_up)
        }
        _ => touches_group && is_held_up,
    };
    if has_arrived {
        member.drive = Vector::ZERO;
        arrive(member);
    } else if member.held_up == 0 {
        member.status = Status::Moving;
    } else if member.held_up == ticks(PATIENCE) && member.status == Status::Moving {
        member.status = Status::Stuck;
        member.flags |= flag::GOT_STUCK;
    }
}
