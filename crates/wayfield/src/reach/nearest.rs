//! The reachable cells that are nearest to an area as the crow flies.
//!
//! Such a cell is in the area or beside a wall, so even in an endless plain its tile has a patch.

use super::Reachability;
use crate::geometry::direction::OFFSETS;
use crate::geometry::tile::{AREA, SIDE, TilePos, Tiles};
use crate::geometry::{Cell, Rect};

/// A walk that stays within this many tiles is looked through, in place of the map round a far area.
const POCKET: usize = 32;

/// Between the centres of the nearest cells of two rectangles.
#[inline]
pub(crate) fn squared_distance(a: Rect, b: Rect) -> u64 {
    let gap = |first: i32, last: i32| (i64::from(first) - i64::from(last)).max(0) as u64;
    let across = gap(a.origin().x, b.last().x) + gap(b.origin().x, a.last().x);
    let down = gap(a.origin().y, b.last().y) + gap(b.origin().y, a.last().y);
    across.pow(2).saturating_add(down.pow(2))
}

impl Reachability {
    /// Whether a walk from one of `starts` comes within a squared distance of `area`.
    pub(crate) fn comes_within(&self, starts: &[Cell], area: Rect, squared: u64) -> bool {
        let mut is_found = starts.iter().any(|&start| self.can_reach(start, area.origin()));
        if !is_found {
            self.for_nearest(starts, area, squared, |_, _| is_found = true);
        }
        is_found
    }

    /// Visits reachable cells with their squared distances from `area`, which never rise and are
    /// `limit` at most. All the nearest cells are among them.
    pub(crate) fn for_nearest(
        &self,
        starts: &[Cell],
        area: Rect,
        mut limit: u64,
        mut visit: impl FnMut(u64, Cell),
    ) {
        let is_reached = |region| {
            let mut starts = starts.iter().filter_map(|&start| self.region(start));
            starts.any(|start| self.regions.leads(start, |to| to == region))
        };
        let mut look_at = |pos: TilePos, limit: &mut u64| {
            let is_near = squared_distance(area, pos.rect()) <= *limit;
            let Some(patch) = self.patches.tiles.get(pos).filter(|_| is_near) else { return };
            let regions = self.regions.of_pieces(pos, patch.count).iter();
            for (piece, _) in (0..).zip(regions).filter(|&(_, &region)| is_reached(region)) {
                for cell in (0..AREA).filter(|&at| patch.pieces[at] == piece).map(|at| pos.cell(at))
                {
                    let distance = squared_distance(area, cell.into());
                    if distance <= *limit && self.region(cell).is_some() {
                        *limit = distance;
                        visit(distance, cell);
                    }
                }
            }
        };
        let (mut margin, mut seen) = (limit.isqrt().min(SIDE as u64) as u32, Rect::default());
        loop {
            let tiles = Tiles::touching(area.grown(margin));
            let is_new = |pos: &TilePos| !seen.contains((pos.x, pos.y));
            if tiles.span().cell_count() > self.regions.tiles.len() as u64 {
                let all = self.regions.tiles.iter().copied();
                return all.filter(is_new).for_each(|pos| look_at(pos, &mut limit));
            }
            tiles.clone().filter(is_new).for_each(|pos| look_at(pos, &mut limit));
            if limit.isqrt() <= margin.into() {
                return;
            }
            if margin == 2 * SIDE as u32
                && let Some(pocket) = self.pocket(starts, is_reached)
            {
                let rest = pocket.into_iter().filter(|pos| !tiles.span().contains((pos.x, pos.y)));
                return rest.for_each(|pos| look_at(pos, &mut limit));
            }
            (margin, seen) = (2 * margin, tiles.span());
        }
    }

    /// The tiles that walks from `starts` come to, if they are few and no link leaves them.
    fn pocket(&self, starts: &[Cell], is_reached: impl Fn(u32) -> bool) -> Option<Vec<TilePos>> {
        let (mut pocket, mut waiting) =
            (Vec::new(), Vec::from_iter(starts.iter().copied().map(TilePos::of)));
        while let Some(pos) = waiting.pop() {
            let is_in = match self.patches.tiles.get(pos) {
                Some(patch) => {
                    self.regions.of_pieces(pos, patch.count).iter().any(|&it| is_reached(it))
                }
                None => self.region(pos.cell(0)).is_some_and(&is_reached),
            };
            if is_in && !pocket.contains(&pos) {
                pocket.push(pos);
                waiting.extend(OFFSETS.map(|(dx, dy)| pos.offset(dx, dy)));
            }
            if pocket.len() > POCKET {
                return None;
            }
        }
        let has_exit = self.links.iter().any(|&(start, _)| pocket.contains(&TilePos::of(start)));
        (!has_exit).then_some(pocket)
    }
}
