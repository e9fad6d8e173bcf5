//! A field that the game gave to the crowd, and its upkeep.

use crate::crowd::Options;
use crate::error::Result;
use crate::field::{AnswerMark, Field, Snapshot};
use crate::grid::Grid;

#[derive(Clone)]
pub(crate) struct GivenField {
    pub field: Field,
    /// The step in which its answer last changed.
    pub changed: u32,
    /// The step in which the update that is under way is shown.
    pub due: u32,
    /// Whether it has an answer to show in this step.
    pub is_due: bool,
    /// What its answer was computed from, for saving.
    pub shown: Option<Snapshot>,
    /// If the game updates it: the answer that the last step saw.
    pub left_to_game: Option<AnswerMark>,
}

impl GivenField {
    pub fn new(field: Field) -> Self {
        Self { field, changed: 0, due: 0, is_due: false, shown: None, left_to_game: None }
    }

    /// The field, unless agents are waiting for its first answer.
    #[inline]
    pub fn readable(&self) -> Option<&Field> {
        (self.shown.is_some() || self.left_to_game.is_some()).then_some(&self.field)
    }

    /// Whether the crowd has an update under way.
    pub fn is_delayed(&self) -> bool {
        self.left_to_game.is_none() && self.field.pending().is_some()
    }

    /// Begins an update if one is needed and may be delayed. Returns whether
    /// [`GivenField::finish`] must be called in this step.
    pub fn plan(&mut self, grid: &Grid, options: &Options, tick: u32) -> Result<bool> {
        if let Some(seen) = &mut self.left_to_game {
            if std::mem::replace(seen, self.field.answer_mark()) != *seen {
                self.changed = tick;
            }
            return Ok(false);
        }
        let delay = if self.shown.is_some() { options.field_delay } else { options.solve_delay };
        if delay == 0 || (self.shown.is_none() && self.field.is_current(grid)) {
            self.field.abandon();
            let is_shown = self.shown.as_ref().is_some_and(|shown| self.field.was_asked(shown));
            return Ok(!is_shown || !self.field.is_current(grid));
        }
        // The game may have begun one of its own before it handed the field over.
        let is_late = self.due.wrapping_sub(tick) > delay;
        if self.field.pending().is_none() || is_late {
            self.due = tick.wrapping_add(delay);
        }
        Ok(self.field.begin_deferred(grid)? && tick == self.due)
    }

    /// Shows the update that is due, or one for the grid as it is now.
    pub fn finish(&mut self, grid: &Grid, tick: u32) -> Result<()> {
        let pending = self.field.pending().cloned();
        _ = if pending.is_some() { self.field.publish() } else { self.field.update(grid)? };
        (self.shown, self.changed) = (pending.or_else(|| Some(self.field.snapshot(grid))), tick);
        Ok(())
    }
}
