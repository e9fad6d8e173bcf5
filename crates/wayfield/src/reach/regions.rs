//! Pieces of tiles joined into regions.

use super::patch::Patches;
use crate::geometry::Cell;
use crate::geometry::direction::OFFSETS;
use crate::geometry::tile::TilePos;
use rustc_hash::{FxHashMap, FxHashSet};

/// The piece that stands for the far reaches of an endless plain.
const BEYOND: u32 = 0;

#[derive(Default)]
pub(super) struct Regions {
    /// The tiles that have a patch, row by row.
    pub tiles: Vec<TilePos>,
    /// The number of each tile's first piece.
    firsts: FxHashMap<TilePos, u32>,
    /// For each piece, the lowest piece of its region. While joining, only a lower one.
    roots: Vec<u32>,
    /// Links between regions that have no way back, in order.
    one_way: Vec<(u32, u32)>,
}

impl Regions {
    pub fn new(patches: &Patches, links: &[(Cell, Cell)]) -> Self {
        let mut all: Vec<_> = patches.tiles.iter().collect();
        all.sort_unstable_by_key(|&(pos, _)| pos);
        let mut regions = Self { roots: vec![BEYOND], ..Self::default() };
        regions.firsts.reserve(all.len());
        for &(pos, patch) in &all {
            let first = regions.roots.len() as u32;
            regions.tiles.push(pos);
            regions.firsts.insert(pos, first);
            regions.roots.extend(first..first + u32::from(patch.count));
        }
        for &(pos, patch) in &all {
            let first = regions.firsts[&pos];
            for &(own, direction, other) in &patch.joins {
                let others =
                    regions.firsts[&pos.offset(OFFSETS[direction].0, OFFSETS[direction].1)];
                regions.join(first + u32::from(own), others + u32::from(other));
            }
            // The patches beside a gap in a row are wholly open, so they are one piece each.
            if patches.is_plain && !regions.firsts.contains_key(&pos.offset(-1, 0)) {
                regions.join(first, regions.west_of_gap(pos.offset(-1, 0)));
            }
        }
        regions.flatten();
        regions.add_links(patches, links);
        regions
    }

    /// `None` in a wall.
    pub fn of(&self, patches: &Patches, cell: Cell) -> Option<u32> {
        let pos = TilePos::of(cell);
        let piece = match patches.piece(cell) {
            Some(piece) => self.firsts.get(&pos)? + u32::from(piece?),
            None => patches.is_plain.then(|| self.west_of_gap(pos))?,
        };
        self.roots.get(piece as usize).copied()
    }

    /// The region of each of a tile's `count` pieces.
    pub fn of_pieces(&self, pos: TilePos, count: u8) -> &[u32] {
        self.firsts.get(&pos).map_or(&[], |&first| &self.roots[first as usize..][..count.into()])
    }

    /// Whether a region is a goal, or leads to one by one-way links.
    pub fn leads(&self, from: u32, is_goal: impl Fn(u32) -> bool) -> bool {
        let (mut seen, mut open) = (FxHashSet::default(), Vec::new());
        let mut next = Some(from);
        while let Some(region) = next {
            if is_goal(region) {
                return true;
            }
            let links = &self.one_way[self.one_way.partition_point(|link| link.0 < region)..];
            open.extend(
                links
                    .iter()
                    .take_while(|link| link.0 == region)
                    .map(|link| link.1)
                    .filter(|&to| seen.insert(to)),
            );
            next = open.pop();
        }
        false
    }

    /// The piece at the western end of the run of tiles with no patch that holds `pos`.
    fn west_of_gap(&self, pos: TilePos) -> u32 {
        let before = self.tiles[..self.tiles.partition_point(|&tile| tile < pos)].last();
        before.filter(|tile| tile.y == pos.y).map_or(BEYOND, |tile| self.firsts[tile])
    }

    fn add_links(&mut self, patches: &Patches, links: &[(Cell, Cell)]) {
        let between = |regions: &Self| {
            let ends = links.iter().filter_map(|&(start, end)| {
                regions.of(patches, start).zip(regions.of(patches, end))
            });
            let mut ends: Vec<_> = ends.filter(|(start, end)| start != end).collect();
            ends.sort_unstable();
            ends
        };
        let all = between(self);
        for &(start, end) in
            all.iter().filter(|&&(start, end)| all.binary_search(&(end, start)).is_ok())
        {
            self.join(start, end);
        }
        self.flatten();
        self.one_way = between(self);
    }

    fn join(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|mut piece| {
            while self.roots[piece as usize] != piece {
                self.roots[piece as usize] = self.roots[self.roots[piece as usize] as usize];
                piece = self.roots[piece as usize];
            }
            piece
        });
        self.roots[a.max(b) as usize] = a.min(b);
    }

    fn flatten(&mut self) {
        for piece in 0..self.roots.len() {
            self.roots[piece] = self.roots[self.roots[piece] as usize];
        }
    }
}
