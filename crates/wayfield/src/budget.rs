//! How much a call may do before it returns.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use web_time::Instant;

/// How much a call may do before it returns, to resume at the next.
///
/// Every call makes some progress, even on a budget of nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    work: u64,
    time: Option<Duration>,
}

impl Budget {
    /// No limit.
    pub const UNLIMITED: Self = Self { work: u64::MAX, time: None };

    /// A number of work units, which take the same course on every machine.
    /// One unit is one step over a few hundred cells: about a microsecond.
    pub const fn work(units: u64) -> Self {
        Self { work: units, time: None }
    }

    /// Wall time, which a call overruns by a few work units at most.
    pub const fn time(time: Duration) -> Self {
        Self { work: u64::MAX, time: Some(time) }
    }

    /// Its work units and its time, for work that cannot be metered as it is done.
    #[cfg(feature = "gpu")]
    pub(crate) fn limits(self) -> (u64, Option<Duration>) {
        (self.work, self.time)
    }
}

/// The size of a piece of work.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    /// Bookkeeping for one tile.
    Note = 1,
    /// A pass over a tile's cells: one work unit.
    Tile = 16,
}

/// Counts work against a budget.
pub(crate) struct Meter<'a> {
    spent: u64,
    limit: u64,
    /// The limits are looked at when this much is spent.
    next_check: u64,
    deadline: Option<Instant>,
    cancel: Option<&'a AtomicBool>,
}

/// The budget ran out.
pub(crate) struct Paused;

impl<'a> Meter<'a> {
    pub fn new(budget: Budget) -> Self {
        let deadline = budget.time.and_then(|time| Instant::now().checked_add(time));
        let limit = budget.work.saturating_mul(Effort::Tile as u64).max(1);
        let next_check = if deadline.is_some() { 1 } else { limit };
        Self { spent: 0, limit, next_check, deadline, cancel: None }
    }

    /// No limit, until `cancel` is set.
    #[cfg(feature = "threads")]
    pub fn until(cancel: &'a AtomicBool) -> Self {
        Self { next_check: 1, cancel: Some(cancel), ..Self::new(Budget::UNLIMITED) }
    }

    /// Whether work may be done in pieces of any size, as on several threads.
    pub fn is_unlimited(&self) -> bool {
        self.next_check == u64::MAX
    }

    /// The work units so far.
    pub fn spent(&self) -> u64 {
        self.spent / Effort::Tile as u64
    }

    /// Whether the next piece of work would be refused.
    pub fn is_spent(&mut self) -> bool {
        self.spent >= self.next_check && self.check().is_err()
    }

    /// Asks leave for a piece of work. The first piece always gets it.
    #[inline(always)]
    pub fn spend(&mut self, effort: Effort) -> Result<(), Paused> {
        if self.spent >= self.next_check {
            self.check()?;
        }
        self.spent += effort as u64;
        Ok(())
    }

    /// Counts work units that were not asked for, because they could not be split.
    #[inline]
    pub fn charge(&mut self, units: usize) {
        self.spent += units as u64 * Effort::Tile as u64;
    }

    #[inline(never)]
    fn check(&mut self) -> Result<(), Paused> {
        let over = self.spent >= self.limit
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed));
        self.next_check = if over { 0 } else { self.spent + Effort::Tile as u64 };
        if over { Err(Paused) } else { Ok(()) }
    }
}
