//! The regions that a grid keeps for each profile, so that only its first reader reads the whole map.

use super::Reachability;
use crate::budget::{Meter, Paused};
use crate::geometry::tile::Tiles;
use crate::grid::Grid;

/// Past this many profiles, the regions of the one that was shared longest ago are dropped.
const MOST_PROFILES: usize = 16;
/// A search reaches this many tiles before it asks whether it can succeed at all.
const PATIENCE: usize = 48;

#[derive(Clone, Default)]
struct Shared(Vec<Reachability>);

impl Reachability {
    /// How many tiles a search should reach before it asks. The first question reads the whole map,
    /// so on a large one it waits for a large search.
    pub(crate) fn patience(&self, grid: &Grid, meter: &Meter<'_>) -> usize {
        let is_read = self.has_seen(grid) || meter.is_unlimited() && self.shared(grid).is_some();
        let unread = grid.bounds().filter(|_| !is_read);
        PATIENCE
            + unread.map_or(0, |bounds| Tiles::touching(bounds).span().cell_count() as usize / 16)
    }

    /// Like [`update_within`](Self::update_within), for one of many readers that are updated now and
    /// then: only the first takes in each edit.
    pub(crate) fn update_shared(
        &mut self,
        grid: &Grid,
        meter: &mut Meter<'_>,
    ) -> Result<(), Paused> {
        if !self.is_current(grid) {
            self.take_shared(grid);
            self.read_edits(grid, meter)?;
            self.share(grid);
        }
        Ok(())
    }

    /// Starts from the regions that the grid keeps, if it has any that an update can go on from.
    fn take_shared(&mut self, grid: &Grid) {
        if let Some(shared) = self.shared(grid) {
            *self = shared;
        }
    }

    /// Leaves its regions with the grid, for which it must be current.
    fn share(&self, grid: &Grid) {
        grid.derived().with(|Shared(all): &mut Shared| {
            all.retain(|known| known.rules != self.rules);
            all.drain(..(all.len() + 1).saturating_sub(MOST_PROFILES));
            all.push(self.clone());
        });
    }

    fn shared(&self, grid: &Grid) -> Option<Self> {
        grid.derived().with(|Shared(all): &mut Shared| {
            all.iter().find(|known| known.rules == self.rules && known.has_seen(grid)).cloned()
        })
    }
}
