//! Which cells a field covers.

use super::request::Inputs;
use crate::error::Result;
use crate::geometry::Rect;
use crate::geometry::tile::{SIDE, TileBits, TilePos};
use crate::limits::{MAX_CELLS, MAX_SIDE};
use crate::store::Tree;
use crate::{check, units};

/// Cells round each goal that a field covers on an unbounded grid, unless told otherwise.
const DEFAULT_MARGIN: u32 = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coverage {
    /// All of a rectangle: the map, or the part of it that the range can reach.
    Whole(Rect),
    /// This margin round each goal, and the areas asked for.
    Margin(u32),
}

impl Coverage {
    pub fn of(inputs: Inputs<'_>) -> Self {
        match (inputs.request.margin, inputs.grid.bounds()) {
            (None, Some(map)) => Self::Whole(within_range(inputs, map)),
            (margin, _) => Self::Margin(margin.unwrap_or(DEFAULT_MARGIN)),
        }
    }

    /// Refuses more cells than one field may have.
    pub fn check(self, inputs: Inputs<'_>) -> Result<()> {
        let Self::Margin(margin) = self else { return Ok(()) };
        // A thin strip takes as much memory as one that is a tile wide.
        let padded = |area: Rect| {
            [area.width(), area.height()]
                .map(|side| u64::from(side).max(SIDE as u64))
                .iter()
                .product()
        };
        let bound = |enough| {
            let round_goals = goal_trees(inputs).map(|tree| tree.area_bound(margin, enough));
            let all =
                round_goals.chain(plain_areas(inputs).map(padded)).fold(0, u64::saturating_add);
            all.min(inputs.grid.extent().cell_count())
        };
        if bound(MAX_CELLS / 16) <= MAX_CELLS {
            return Ok(());
        }
        check::at_most("the number of cells that the field covers", bound(0), MAX_CELLS)
    }

    /// The covered cells of one tile.
    pub fn in_tile(self, inputs: Inputs<'_>, pos: TilePos) -> TileBits {
        let mut bits = [0; SIDE];
        let margin = match self {
            Self::Whole(area) => {
                pos.mark(area, &mut bits);
                return bits;
            }
            Self::Margin(margin) => margin,
        };
        let Some(on_map) = pos.rect().intersection(inputs.grid.extent()) else { return bits };
        // Once the tile is full, the rest of a crowded base need not be looked at.
        let is_full = std::cell::Cell::new(false);
        let mut cover = |area: Rect| {
            pos.mark(area.intersection(on_map).unwrap_or_default(), &mut bits);
            is_full.set(bits == [!0; SIDE]);
        };
        plain_areas(inputs).for_each(&mut cover);
        let near = on_map.grown(margin);
        for tree in goal_trees(inputs) {
            let is_near = |bounds: Rect| !is_full.get() && bounds.intersection(near).is_some();
            tree.for_each_where(is_near, |_, bounds| cover(bounds.grown(margin)));
        }
        bits
    }

    /// Rectangle `n` of those that together hold all covered cells.
    pub fn part(self, inputs: Inputs<'_>, mut n: usize) -> Option<Rect> {
        let margin = match self {
            Self::Whole(area) => return (n == 0).then_some(area),
            Self::Margin(margin) => margin,
        };
        for tree in goal_trees(inputs) {
            match tree.nth(n) {
                Some((_, bounds)) => return Some(bounds.grown(margin)),
                None => n -= tree.len(),
            }
        }
        plain_areas(inputs).nth(n)
    }
}

pub(super) fn goal_trees(Inputs { grid, request }: Inputs<'_>) -> impl Iterator<Item = &Tree> {
    grid.trees(request.target_tags()).map(|(_, tree)| tree).chain([&request.goal_tree])
}

/// The areas that are covered with no margin.
fn plain_areas(inputs: Inputs<'_>) -> impl Iterator<Item = Rect> {
    let request = inputs.request;
    request.areas.iter().copied().chain(request.start_values.iter().map(|values| values.area))
}

/// The part of the map that a route within range can touch, so that a short range is cheap on a
/// large map.
fn within_range(Inputs { grid, request }: Inputs<'_>, map: Rect) -> Rect {
    let only_goals =
        request.targets.is_empty() && request.start_values.is_none() && request.flee.is_none();
    if request.range.is_none() || !only_goals || grid.has_links() {
        return map;
    }
    let Some((goals, best_worth)) = request.goal_tree.summary() else { return Rect::default() };
    let steps = request.cap().saturating_sub(units::stored(-best_worth)) / request.rules.cheapest;
    let reach = steps.min(MAX_SIDE) + request.rules.size();
    goals.grown(reach).intersection(map).unwrap_or_default()
}
