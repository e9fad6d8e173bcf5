//! Finding structures by tag and place. Distances run to a structure's nearest edge, and ties go
//! to the structure whose first cell is read first.

use super::{Grid, Structure, StructureId, Tags};
use crate::check;
use crate::error::Result;
use crate::geometry::{Cell, Point, Rect};
use crate::store::{Key, Tree};
use std::cmp::Ordering;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const ORIGIN: &str = "a coordinate of the point to search from";

impl Grid {
    /// Fills `found` with up to `count` structures that have one of `tags`, nearest first.
    ///
    /// # Errors
    /// If `from` is NaN or past the limit on coordinates.
    pub fn nearest_structures(
        &self,
        from: impl Into<Point>,
        tags: Tags,
        count: usize,
        found: &mut Vec<StructureId>,
    ) -> Result<()> {
        let from = from.into();
        check::point(ORIGIN, from)?;
        found.clear();
        let mut limit = if count == 0 { f64::NEG_INFINITY } else { f64::INFINITY };
        for (number, tree) in self.trees(tags) {
            tree.search(from, 0.0, limit, |key| {
                if self.counted_under(key, tags, number).is_some() {
                    let rank = self.rank(StructureId(key), from);
                    let place =
                        found.partition_point(|&id| by_rank(self.rank(id, from), rank).is_lt());
                    found.insert(place, StructureId(key));
                    found.truncate(count);
                    if let Some(&last) = found.last().filter(|_| found.len() == count) {
                        limit = self.rank(last, from).0;
                    }
                }
                limit
            });
        }
        Ok(())
    }

    /// Fills `found` with the structures within `radius` that have one of `tags`, nearest first.
    ///
    /// # Errors
    /// If `from` is NaN or past the limit on coordinates, or the radius is NaN or negative.
    pub fn structures_within(
        &self,
        from: impl Into<Point>,
        radius: f64,
        tags: Tags,
        found: &mut Vec<StructureId>,
    ) -> Result<()> {
        let from = from.into();
        check::point(ORIGIN, from)?;
        check::number("a radius", radius, (0.0, f64::INFINITY), None)?;
        found.clear();
        self.for_each_tagged(tags, |part| part.distance(from) <= radius, |id, _| found.push(id));
        found.sort_unstable_by(|&a, &b| by_rank(self.rank(a, from), self.rank(b, from)));
        Ok(())
    }

    /// Fills `found` with the structures that have a cell in `area` and one of `tags`, row by row.
    pub fn structures_in(&self, area: Rect, tags: Tags, found: &mut Vec<StructureId>) {
        found.clear();
        self.for_each_tagged(
            tags,
            |part| part.intersection(area).is_some(),
            |id, _| found.push(id),
        );
        found.sort_unstable_by_key(|&id| self.structure(id).map(Structure::first_cell));
    }

    /// Of all structures that have one of `tags`, the one with the lowest distance less worth.
    ///
    /// # Errors
    /// If `from` is NaN or past the limit on coordinates.
    pub fn best_structure(
        &self,
        from: impl Into<Point>,
        tags: Tags,
    ) -> Result<Option<StructureId>> {
        let from = from.into();
        check::point(ORIGIN, from)?;
        let mut best: Option<(StructureId, (f64, Cell))> = None;
        let limit = |best: Option<(_, (f64, Cell))>| best.map_or(f64::INFINITY, |best| best.1.0);
        for (_, tree) in self.trees(tags) {
            tree.search(from, 1.0, limit(best), |key| {
                if let Some(found) = self.structures.get(key) {
                    let rank = (found.distance(from) - found.get_worth(), found.first_cell());
                    if best.is_none_or(|best| by_rank(rank, best.1).is_lt()) {
                        best = Some((StructureId(key), rank));
                    }
                }
                limit(best)
            });
        }
        Ok(best.map(|(id, _)| id))
    }

    /// One of the structures that have one of `tags`, each as likely as any other.
    /// The same seed and the same structures give the same pick, whatever their history.
    pub fn random_structure(&self, tags: Tags, seed: u64) -> Option<StructureId> {
        let total: u64 = self.trees(tags).map(|(_, tree)| tree.len() as u64).sum();
        // A structure is filed once for each tag, so only a draw under its first tag counts.
        let draws = (0u64..).take_while(|_| total > 0);
        draws.map(|draw| xxh3_64_with_seed(&draw.to_le_bytes(), seed) % total).find_map(
            |mut place| {
                for (number, tree) in self.trees(tags) {
                    match tree.nth(place as usize) {
                        Some((key, _)) => {
                            return self.counted_under(key, tags, number).map(|_| StructureId(key));
                        }
                        None => place -= tree.len() as u64,
                    }
                }
                None
            },
        )
    }

    /// Visits each structure that has one of `tags` and a part that passes `test`, once.
    pub(crate) fn for_each_tagged(
        &self,
        tags: Tags,
        test: impl Fn(Rect) -> bool,
        mut visit: impl FnMut(StructureId, &Structure),
    ) {
        for (number, tree) in self.trees(tags) {
            tree.for_each_where(&test, |key, _| {
                let structure = self.counted_under(key, tags, number);
                if let Some(structure) = structure.filter(|found| found.parts().any(&test)) {
                    visit(StructureId(key), structure);
                }
            });
        }
    }

    /// The index of each tag, with the tag's number.
    pub(crate) fn trees(&self, tags: Tags) -> impl Iterator<Item = (usize, &Tree)> {
        tags.numbers().map_while(|number| Some((number, self.tagged.get(number)?)))
    }

    /// The structure, if `number` is the first of its tags among `tags`.
    fn counted_under(&self, key: Key, tags: Tags, number: usize) -> Option<&Structure> {
        let first_tag = |structure: &Structure| (structure.get_tags() & tags).numbers().next();
        self.structures.get(key).filter(|structure| first_tag(structure) == Some(number))
    }

    fn rank(&self, id: StructureId, from: Point) -> (f64, Cell) {
        let rank = |structure: &Structure| (structure.distance(from), structure.first_cell());
        self.structure(id).map_or((f64::INFINITY, Cell::default()), rank)
    }
}

fn by_rank(a: (f64, Cell), b: (f64, Cell)) -> Ordering {
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}
