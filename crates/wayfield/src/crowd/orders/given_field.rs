//! A field that the game gave to the crowd, and its upkeep.

use crate::crowd::Options;
use crate::error::Result;
use crate::field::{AnswerMark, Field};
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
    /// Whether the crowd updates it, and whether it has done so yet.
    pub is_kept_up: bool,
    pub is_shown: bool,
    /// The answer that the last step saw, for the game may update it too.
    pub seen: Option<AnswerMark>,
}

impl GivenField {
    pub fn new(mut field: Field) -> Self {
        field.keep_inputs(true);
        let (changed, due, is_due, is_shown, seen) = Default::default();
        Self { field, changed, due, is_due, is_kept_up: true, is_shown, seen }
    }

    /// The field, unless agents are waiting for its first answer.
    #[inline]
    pub fn readable(&self) -> Option<&Field> {
        (self.is_shown || !self.is_kept_up).then_some(&self.field)
    }

    /// Whether the crowd has an update under way.
    pub fn is_delayed(&self) -> bool {
        self.is_kept_up && self.field.pending().is_some()
    }

    /// Begins an update if one is needed and may be delayed. Returns whether
    /// [`GivenField::finish`] must be called in this step.
    pub fn plan(&mut self, grid: &Grid, options: &Options, tick: u32) -> Result<bool> {
        self.field.keep_present_inputs(grid);
        if self.seen.replace(self.field.answer_mark()) != self.seen {
            self.changed = tick;
        }
        if !self.is_kept_up {
            return Ok(false);
        }
        let delay = if self.is_shown { options.field_delay } else { options.solve_delay };
        if delay == 0 || (!self.is_shown && self.field.is_current(grid)) {
            self.field.abandon();
            return Ok(!self.is_shown || !self.field.is_current(grid));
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
        _ = if self.is_delayed() { self.field.publish() } else { self.field.update(grid)? };
        (self.is_shown, self.changed, self.seen) = (true, tick, Some(self.field.answer_mark()));
        Ok(())
    }
}
