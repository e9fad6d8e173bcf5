//! The ways to bring a field up to date: at once, under a budget, or in the background.

use super::Field;
use super::coverage::Coverage;
use super::request::Inputs;
use super::solver::Job;
use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::geometry::Rect;
use crate::grid::Grid;
use crate::store::Revision;
use std::borrow::BorrowMut;
use std::sync::Arc;

pub(crate) type AnswerMark = (u64, Revision, Revision);

/// What a call to update a field did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Update {
    /// Nothing had changed.
    Unchanged,
    /// Readers now see an answer that was repaired.
    Repaired,
    /// Readers now see an answer that was solved afresh.
    Solved,
    /// The work goes on. Readers still see the last complete answer.
    Pending,
}

impl Field {
    /// Brings the field up to date: a solve the first time, then a repair of only what changed.
    /// Either gives the same bits. With nothing to do it takes constant time.
    ///
    /// Any grid will do, also another than last time. An update that is under way is dropped.
    ///
    /// # Errors
    /// If a goal is off the map, the profile or a target has a number out of range, or the field
    /// would cover too many cells.
    pub fn update(&mut self, grid: &Grid) -> Result<Update> {
        if self.is_current(grid) {
            self.abandon();
            return Ok(Update::Unchanged);
        }
        self.update_in_place(grid, false)
    }

    /// Like [`update`](Field::update), but solves afresh even if nothing changed. Use it to
    /// measure a solve; a game never needs it.
    ///
    /// # Errors
    /// As for [`update`](Field::update).
    pub fn solve(&mut self, grid: &Grid) -> Result<()> {
        self.update_in_place(grid, true).map(|_| ())
    }

    /// Updates several fields, side by side on the current rayon pool: `&mut fields`, or
    /// `&mut [&mut chase, &mut flee]`.
    ///
    /// # Errors
    /// The first field's error, if any would fail. No field is updated then.
    pub fn update_all(fields: &mut [impl BorrowMut<Field> + Send], grid: &Grid) -> Result<()> {
        fields.iter().try_for_each(|field| field.borrow().check(grid))?;
        #[cfg(feature = "threads")]
        use rayon::prelude::*;
        #[cfg(feature = "threads")]
        let fields = fields.par_iter_mut();
        #[cfg(not(feature = "threads"))]
        let mut fields = fields.iter_mut();
        fields.try_for_each(|field| field.borrow_mut().update(grid).map(drop))
    }

    /// Works on an update until `budget` is spent. Call it every frame.
    ///
    /// An update works from the grid and goals as they were when it began, so later edits cannot
    /// keep it from finishing; the next one takes them up. The field keeps a second copy of its
    /// answer to work on.
    ///
    /// # Errors
    /// As for [`update`](Field::update).
    pub fn update_within(&mut self, grid: &Grid, budget: Budget) -> Result<Update> {
        let mut meter = Meter::new(budget);
        if !self.begin_deferred(grid)? {
            return Ok(Update::Unchanged);
        }
        let is_done = self.deferred.work(&self.published, self.options, &mut meter);
        Ok(if is_done && !self.lockstep { self.publish() } else { Update::Pending })
    }

    /// Like [`update_within`](Field::update_within), but the work is done on a thread of the
    /// field's own, which ends when the field is dropped. The call does not wait.
    ///
    /// # Errors
    /// As for [`update`](Field::update), or if no thread can be started.
    #[cfg(feature = "threads")]
    pub fn update_in_background(&mut self, grid: &Grid) -> Result<Update> {
        let mut outcome = Update::Pending;
        if !self.lockstep && self.deferred.is_done() {
            self.check(grid)?;
            outcome = self.publish();
        }
        if self.begin_deferred(grid)? {
            self.deferred.send(&self.published, self.options)?;
        } else if outcome == Update::Pending {
            outcome = Update::Unchanged;
        }
        self.has_news = matches!(outcome, Update::Repaired | Update::Solved);
        Ok(outcome)
    }

    /// Takes the answer of a clone that was updated elsewhere, as on the game's own task pool. Its
    /// own goals and settings stay, and an update that is under way is dropped.
    pub fn adopt(&mut self, clone: Field) {
        self.deferred.discard();
        (self.published, self.has_news) = (clone.published, clone.has_news);
        self.answered = clone.answered.filter(|_| self.keeps_inputs);
    }

    /// Differs from one answer to the next.
    pub(crate) fn answer_mark(&self) -> AnswerMark {
        let basis = &self.published.basis;
        (basis.serial, self.published.seen.revision(), basis.request)
    }

    /// In lockstep, budgeted and background updates show nothing until
    /// [`publish`](Field::publish) is called, so answers appear on the same tick on every machine.
    pub fn set_lockstep(&mut self, lockstep: bool) {
        self.lockstep = lockstep;
    }

    /// Finishes the update that is under way, waiting if the work is late, and shows its answer.
    pub fn publish(&mut self) -> Update {
        let inputs = self.pending().filter(|_| self.keeps_inputs).cloned();
        self.has_news = self.deferred.publish(&mut self.published, self.options);
        if self.has_news {
            self.answered = inputs;
        }
        self.outcome()
    }

    /// Whether the answers are those for this grid and the present goals, and not behind.
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.published.is_for(Inputs { grid, request: &self.request })
    }

    /// Small rectangles that hold every covered cell whose cost or move the last call to update
    /// changed, and every cell that it began or ceased to cover. Refresh only these in a texture.
    pub fn changed_areas(&self) -> impl Iterator<Item = Rect> + '_ {
        let solution = &*self.published;
        let listed = solution.changed.iter().filter(|_| self.has_news).map(|pos| pos.rect());
        let all = (self.has_news && solution.basis.was_solved_afresh).then(|| self.covered_areas());
        listed.filter_map(|tile| solution.on_map(tile)).chain(all.into_iter().flatten())
    }

    pub(crate) fn check(&self, grid: &Grid) -> Result<()> {
        let inputs = Inputs { grid, request: &self.request };
        self.request.check(grid)?;
        Coverage::of(inputs).check(inputs)
    }

    fn update_in_place(&mut self, grid: &Grid, afresh: bool) -> Result<Update> {
        self.check(grid)?;
        self.deferred.abandon();
        let inputs = Inputs { grid, request: &self.request };
        let job = Job { inputs, options: self.options, published: None, afresh };
        let solution = Arc::make_mut(&mut self.published);
        self.solver.reset(solution);
        self.has_news = self.solver.run(solution, job, &mut Meter::new(Budget::UNLIMITED)).is_ok();
        self.answered = self.keeps_inputs.then(|| self.snapshot(grid));
        Ok(self.outcome())
    }

    /// Drops the update that is under way.
    pub(crate) fn abandon(&mut self) {
        self.deferred.abandon();
        self.has_news = false;
    }

    /// Works on the update that is under way, and does not show it.
    pub(crate) fn work(&mut self, meter: &mut Meter<'_>) {
        self.deferred.work(&self.published, self.options, meter);
    }

    /// Makes sure that an update is under way, unless none is needed.
    pub(crate) fn begin_deferred(&mut self, grid: &Grid) -> Result<bool> {
        if !self.deferred.is_under_way() && !self.is_current(grid) {
            self.check(grid)?;
            self.deferred.begin(Inputs { grid, request: &self.request });
        }
        self.has_news = false;
        Ok(self.deferred.is_under_way())
    }

    fn outcome(&self) -> Update {
        match (self.has_news, self.published.basis.was_solved_afresh) {
            (false, _) => Update::Unchanged,
            (true, false) => Update::Repaired,
            (true, true) => Update::Solved,
        }
    }
}
