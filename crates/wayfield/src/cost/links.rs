//! The links that one kind of agent can take, with their prices.

use super::cache::Cache;
use super::{Flow, Rules};
use crate::geometry::tile::TilePos;
use crate::geometry::{Cell, Rect};
use crate::grid::Grid;
use std::sync::Arc;

/// A link, as a search carries costs over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hop {
    /// That of the source.
    pub tile: TilePos,
    pub source: Cell,
    /// The cell that draws its cost from the source.
    pub drawer: Cell,
    pub weight: u32,
}

/// The links that the agent can take within `extent`, in order.
pub(crate) fn hops(grid: &Grid, rules: &Arc<Rules>, extent: Rect) -> Arc<[Hop]> {
    if !grid.has_links() {
        Arc::default()
    } else if extent == grid.extent() {
        grid.derived().with(|cache: &mut Cache| cache.hops(grid, rules))
    } else {
        read_links(grid, rules, extent)
    }
}

pub(super) fn read_links(grid: &Grid, rules: &Rules, extent: Rect) -> Arc<[Hop]> {
    let can_stand = |cell| {
        let last = rules.profile.footprint(cell).last();
        extent.contains(cell) && extent.contains(last) && rules.profile.can_stand(grid, cell)
    };
    let taken = grid.links().filter_map(|(_, link)| {
        let (start, end) = (link.start(), link.end());
        let (source, drawer) = if rules.flow == Flow::Inward { (end, start) } else { (start, end) };
        let weight = rules.profile.link_units(grid, link)?;
        let hop = Hop { tile: TilePos::of(source), source, drawer, weight };
        (can_stand(start) && can_stand(end)).then_some(hop)
    });
    let mut hops: Vec<_> = taken.collect();
    hops.sort_unstable();
    hops.into()
}
