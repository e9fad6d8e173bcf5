//! Where a search may end, and estimates of how far that is.

use crate::cost::{Diagonals, Rules};
use crate::field::Goal;
use crate::geometry::direction::{NORTH, SOUTH, WEST};
use crate::geometry::tile::{SIDE, TilePos, index_in_tile};
use crate::geometry::{Cell, Rect};
use crate::grid::Grid;
use crate::kernel::CostTile;
use crate::reach::squared_distance;
use crate::search::{Guide, Slot, Surface};
use crate::units::{self, NEVER};

/// More beacons of a kind than this are merged into one, which is weaker but as quick.
const MOST_BEACONS: usize = 8;

/// The positions that cover one goal.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub area: Rect,
    /// How much less it is worth than the best goal.
    pub handicap: u32,
    /// Its place in the trip's list.
    pub goal: usize,
}

/// Better arrivals are lower.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arrival {
    pub total: u64,
    pub cell: Cell,
    pub goal: usize,
}

/// Every route passes some beacon, and then has at least its `rest` to pay.
#[derive(Clone, Copy)]
struct Beacon {
    first: Cell,
    last: Cell,
    rest: u32,
}

/// The lowest price of a walk over open ground.
#[derive(Clone, Copy, Default)]
struct Metric {
    /// For each cell along the longer axis, and along the shorter.
    long: u32,
    short: u32,
    /// Longer distances are cut to this, so that no price overflows.
    farthest: u32,
}

#[derive(Default)]
pub(super) struct Aim {
    pub targets: Vec<Target>,
    /// A position arrives if its squared distance from a target is no more than this.
    pub squared_range: u64,
    pub arrival: Option<Arrival>,
    /// Holds every position that arrives.
    bounds: Rect,
    metric: Metric,
    beacons: Vec<Beacon>,
}

impl Aim {
    pub fn set_goals(&mut self, goals: &[Goal], range: f64, size: u32) {
        let value = |goal: &Goal| units::stored(-goal.get_worth());
        let best = goals.iter().map(value).min().unwrap_or(0);
        self.squared_range = (range * range + 1e-9) as u64;
        self.targets.clear();
        self.targets.extend(goals.iter().enumerate().map(|(number, goal)| Target {
            area: goal.area().extended(size - 1, 0),
            handicap: value(goal) - best,
            goal: number,
        }));
    }

    /// Gets ready to search for the targets as they now are.
    pub fn light_beacons(&mut self, surface: &Surface) {
        let (range, metric) = (self.squared_range.isqrt() as u32, Metric::of(&surface.rules));
        (self.metric, self.arrival) = (metric, None);
        let areas = self.targets.iter().map(|target| (target.area.grown(range), target.handicap));
        self.bounds = areas.clone().fold(Rect::default(), |all, (area, _)| all.union(area));
        self.beacons.clear();
        add_beacons(&mut self.beacons, areas);

        // A link that is no cheaper than walking is in the estimate already.
        let shortcuts = surface.hops.iter().filter(|hop| {
            hop.weight < metric.price(Beacon::new(hop.drawer.into(), 0).gaps(hop.source))
        });
        let after =
            shortcuts.clone().map(|hop| hop.weight.saturating_add(self.estimate(hop.drawer)));
        if let Some(rest) = after.min() {
            add_beacons(&mut self.beacons, shortcuts.map(|hop| (hop.source.into(), rest)));
        }
    }

    #[inline(always)]
    fn estimate(&self, cell: Cell) -> u32 {
        let mut lowest = NEVER;
        for beacon in &self.beacons {
            lowest = lowest.min(self.metric.price(beacon.gaps(cell)).saturating_add(beacon.rest));
        }
        lowest
    }

    #[inline(never)]
    fn look_for_arrivals(&mut self, tile: Rect, costs: &CostTile) {
        let range = self.squared_range.isqrt() as u32;
        for target in &self.targets {
            let near = target.area.grown(range).intersection(tile).unwrap_or_default();
            for cell in near.cells() {
                let cost = costs.at(index_in_tile(cell));
                if cost != NEVER && squared_distance(target.area, cell.into()) <= self.squared_range
                {
                    let total = u64::from(cost) + u64::from(target.handicap);
                    let found = Arrival { total, cell, goal: target.goal };
                    self.arrival = Some(self.arrival.map_or(found, |best| best.min(found)));
                }
            }
        }
    }
}

fn add_beacons(beacons: &mut Vec<Beacon>, areas: impl Iterator<Item = (Rect, u32)> + Clone) {
    if areas.clone().count() <= MOST_BEACONS {
        beacons.extend(areas.map(|(area, rest)| Beacon::new(area, rest)));
    } else {
        let merged = areas.reduce(|all, one| (all.0.union(one.0), all.1.min(one.1)));
        beacons.extend(merged.map(|(area, rest)| Beacon::new(area, rest)));
    }
}

impl Beacon {
    fn new(area: Rect, rest: u32) -> Self {
        Self { first: area.origin(), last: area.last(), rest }
    }

    /// The columns and the rows that lie between it and a cell.
    #[inline(always)]
    fn gaps(&self, cell: Cell) -> (u32, u32) {
        let gap = |at: i32, first: i32, last: i32| at.abs_diff(at.max(first).min(last));
        (gap(cell.x, self.first.x, self.last.x), gap(cell.y, self.first.y, self.last.y))
    }
}

impl Metric {
    fn of(rules: &Rules) -> Self {
        let profile = &rules.profile;
        let multipliers = profile.terrain_kinds().filter_map(|kind| profile.multiplier(kind));
        let lowest = multipliers.fold(1.0, f64::min);
        let [long, diagonal] = [false, true].map(|diagonal| profile.step_units(lowest, diagonal));
        let has_diagonals = profile.get_diagonals() != Diagonals::None;
        let short = if has_diagonals { (diagonal - long).min(long) } else { long };
        Self { long, short, farthest: u32::MAX / (long + short) }
    }

    #[inline(always)]
    fn price(&self, (across, down): (u32, u32)) -> u32 {
        let (across, down) = (across.min(self.farthest), down.min(self.farthest));
        across
            .max(down)
            .wrapping_mul(self.long)
            .wrapping_add(across.min(down).wrapping_mul(self.short))
    }
}

/// Leads a flood toward an aim, and prepares tiles as it comes to them.
pub(super) struct Pursuit<'a> {
    pub aim: &'a mut Aim,
    pub surface: &'a mut Surface,
    pub grid: &'a Grid,
}

impl Guide for Pursuit<'_> {
    const ESTIMATES: bool = true;

    #[inline(always)]
    fn surface(&self) -> &Surface {
        self.surface
    }

    #[inline(always)]
    fn make_ready(&mut self, slot: Slot) {
        self.surface.make_ready(self.grid, slot);
    }

    #[inline(always)]
    fn settled(&mut self, slot: Slot, costs: &CostTile) {
        let tile = self.surface.sites[slot as usize].pos.rect();
        if tile.intersection(self.aim.bounds).is_some() {
            self.aim.look_for_arrivals(tile, costs);
        }
    }

    #[inline(always)]
    fn estimate(&self, cell: Cell) -> u32 {
        self.aim.estimate(cell)
    }

    #[inline(always)]
    fn estimates(&self, pos: TilePos, side: usize) -> [u32; SIDE] {
        let (corner, last) = (pos.cell(0), SIDE as i32 - 1);
        let mut lowest = [NEVER; SIDE];
        for beacon in &self.aim.beacons {
            for (along, lowest) in lowest.iter_mut().enumerate() {
                let (dx, dy) = match side {
                    NORTH => (along as i32, 0),
                    SOUTH => (along as i32, last),
                    WEST => (0, along as i32),
                    _ => (last, along as i32),
                };
                let gaps =
                    beacon.gaps(Cell::new(corner.x.wrapping_add(dx), corner.y.wrapping_add(dy)));
                *lowest = (*lowest).min(self.aim.metric.price(gaps).saturating_add(beacon.rest));
            }
        }
        lowest
    }

    #[inline(always)]
    fn best(&self) -> u64 {
        self.aim.arrival.map_or(u64::MAX, |arrival| arrival.total)
    }
}
