//! The fields of a chase. A moving goal changes nearly every cost, so each move means a new search.
//! Only the nearest chasers need one at once: the further off one is, the older an answer it takes.
//! The rules depend only on the game's state.

use super::flag;
use crate::crowd::member::Member;
use crate::geometry::Cell;

pub(crate) struct Tier {
    /// It is for chasers whose routes cost less than this many cells.
    reach: f64,
    /// Its goal follows when the target is more than this many cells from it, or has been off it for
    /// this many steps.
    lag: u32,
    patience: u32,
    /// The steps over which its search is spread.
    pub delay: u32,
}

/// A goal lags by at most a fifth of the way, which turns a chaser by about ten degrees.
pub(crate) const TIERS: [Tier; 4] = [
    Tier { reach: 20.0, lag: 0, patience: 0, delay: 0 },
    Tier { reach: 80.0, lag: 4, patience: 30, delay: 4 },
    Tier { reach: 320.0, lag: 16, patience: 120, delay: 16 },
    Tier { reach: f64::INFINITY, lag: 64, patience: 480, delay: 48 },
];

impl Tier {
    /// Whether a goal that was set `age` steps ago must move to the target.
    pub fn is_outdated(&self, goal: Cell, target: Cell, age: u32) -> bool {
        let apart = goal.x.abs_diff(target.x).max(goal.y.abs_diff(target.y));
        apart > self.lag || (apart > 0 && age >= self.patience)
    }
}

#[inline]
pub(crate) fn tier_of(member: &Member) -> usize {
    usize::from((member.flags & flag::TIER) >> flag::TIER.trailing_zeros())
}

/// Puts a chaser in the tier for a route of this `cost`, where it knows one. A dear wall between it and
/// its target makes it only one tier slower to react.
pub(crate) fn choose_tier(member: &mut Member, target: Cell, cost: Option<f64>) {
    let tier_for = |cost: f64| TIERS.iter().position(|tier| cost < tier.reach).unwrap_or(0) as u16;
    let by_distance = tier_for(member.spot.cell.center().distance(target.center()));
    let tier = cost.map_or(by_distance, |cost| tier_for(cost).min(by_distance + 1));
    member.flags = member.flags & !flag::TIER | tier << flag::TIER.trailing_zeros();
}
