//! What holds for a whole crowd.

use super::Placement;
use crate::budget::Budget;
use crate::cost::Profile;
use crate::field::Field;
use crate::simd::Backend;

/// The choices for a crowd. The defaults suit most games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub(super) placement: Placement,
    pub(super) terrain_slows: bool,
    pub(super) look_ahead: bool,
    pub(super) field_delay: u32,
    pub(super) solve_delay: u32,
    pub(super) field_budget: Budget,
    pub(super) backend: Backend,
    pub(super) parallel: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            placement: Placement::default(),
            terrain_slows: true,
            look_ahead: true,
            field_delay: 0,
            solve_delay: 0,
            field_budget: Budget::UNLIMITED,
            backend: Backend::default(),
            parallel: true,
        }
    }
}

impl Options {
    /// Where the grid lies in the game's world.
    #[must_use]
    pub fn placement(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    /// Whether an agent's speed is divided by the multiplier of the terrain under it, as by
    /// default. It goes at most 4 times faster, and 32 times slower.
    #[must_use]
    pub fn terrain_slows(self, terrain_slows: bool) -> Self {
        Self { terrain_slows, ..self }
    }

    /// Whether agents see collisions and crowding coming and steer round them, as by default. If
    /// not, they react only to those that they touch, which makes the cheapest swarm.
    #[must_use]
    pub fn look_ahead(self, look_ahead: bool) -> Self {
        Self { look_ahead, ..self }
    }

    /// How many steps after it began a field's repair is shown; 0 by default. A few steps spread
    /// the work, and agents walk by the old answer meanwhile. A field's first solve is
    /// not delayed by this: see [`Options::solve_delay`].
    #[must_use]
    pub fn field_delay(self, steps: u32) -> Self {
        Self { field_delay: steps, ..self }
    }

    /// How many steps after it began a field's first answer is shown; 0 by default. This spreads the
    /// work of new orders, of a horde's detours and of added fields. Meanwhile those who go to a
    /// point or chase set off straight for it, and those who follow a field stand.
    #[must_use]
    pub fn solve_delay(self, steps: u32) -> Self {
        Self { solve_delay: steps, ..self }
    }

    /// The work that a step gives to all delayed repairs, first solves and chases together, the
    /// earliest first. A step does more only where an answer would else be late, so this changes the
    /// time, never the result.
    #[must_use]
    pub fn field_budget(self, field_budget: Budget) -> Self {
        Self { field_budget, ..self }
    }

    /// The instructions for the step, and for the fields that the crowd makes; by default the fastest.
    /// This changes the time, never the result.
    #[must_use]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Whether large crowds use the current rayon pool, as by default, or only the calling thread.
    /// This changes the time, never the result.
    #[must_use]
    pub fn parallel(self, parallel: bool) -> Self {
        Self { parallel, ..self }
    }

    pub(super) fn new_field(&self, profile: Profile) -> Field {
        let mut field = Field::new(profile);
        field.set_parallel(self.parallel);
        // The crowd has checked the back end.
        _ = field.set_backend(self.backend);
        field
    }
}
