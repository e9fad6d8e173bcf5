//! Following a grid's edits: the one way in which every answer learns what changed.

use super::{Edit, Grid, Layer, Tags};
use crate::store::Revision;

/// How much of a grid's history a reader has taken in: that of the map, and of some layers.
#[derive(Debug, Default)]
pub(crate) struct Seen {
    map: Revision,
    layers: Vec<(Layer, Revision)>,
}

impl Seen {
    /// The state of the map, layers apart.
    pub fn revision(&self) -> Revision {
        self.map
    }

    #[inline]
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.map == grid.journal.revision()
            && self.layers.iter().all(|&(layer, seen)| seen == grid.layer_revision(layer))
    }

    /// Whether the grid remembers every edit since. If not, it is another grid, was rolled back or
    /// is too far ahead, and anything may have changed.
    pub fn is_on_record(&self, grid: &Grid) -> bool {
        grid.journal.remembers(self.map)
            && self.layers.iter().all(|&(layer, seen)| match grid.penalty_journal(layer) {
                Some(journal) => journal.remembers(seen),
                None => seen == Revision::default(),
            })
    }

    /// Takes the grid as it is now, and follows these weighted layers from here on.
    pub fn skip_to(&mut self, grid: &Grid, layers: &[(Layer, f64)]) {
        self.map = grid.journal.revision();
        self.layers.clear();
        self.layers.extend(layers.iter().map(|&(layer, _)| (layer, grid.layer_revision(layer))));
    }

    /// Takes in the next edit that is on record.
    pub fn next_edit(&mut self, grid: &Grid) -> Option<Edit> {
        if let Some((&edit, next)) = grid.journal.after(self.map) {
            self.map = next;
            return Some(edit);
        }
        self.layers.iter_mut().find_map(|(layer, seen)| {
            let (&area, next) = grid.penalty_journal(*layer)?.after(*seen)?;
            *seen = next;
            Some(Edit { area, moved_tags: Tags::NONE, moves_walls: false })
        })
    }

    /// Visits every edit since. Returns false, and visits none, if they are not on record. Either
    /// way it is current afterward.
    pub fn catch_up(
        &mut self,
        grid: &Grid,
        layers: &[(Layer, f64)],
        visit: impl FnMut(Edit),
    ) -> bool {
        let is_on_record = self.is_on_record(grid);
        if is_on_record {
            std::iter::from_fn(|| self.next_edit(grid)).for_each(visit);
        } else {
            self.skip_to(grid, layers);
        }
        is_on_record
    }
}

impl Clone for Seen {
    fn clone(&self) -> Self {
        Self { map: self.map, layers: self.layers.clone() }
    }

    /// Reuses its memory, which a derived `Clone` would not.
    fn clone_from(&mut self, source: &Self) {
        self.map = source.map;
        self.layers.clone_from(&source.layers);
    }
}
