//! Going as near to a point as there is a way, and going on when a better way opens.
//!
//! A point in a wall gives way to the nearest cells that can be stood on. Agents who are cut off from
//! those too get a field of their own, to the nearest cell of their region: its stand-in.

use super::Task;
use super::guide::{Errand, Guide, Purpose};
use crate::budget::{Budget, Meter};
use crate::cost::{Flow, Rules, TileReader};
use crate::crowd::Crowd;
use crate::geometry::{Cell, Point, Rect};
use crate::grid::{Grid, Seen};
use crate::reach::{Reachability, squared_distance};
use crate::way_out::{self, Ground};
use std::sync::Arc;

/// The steps between two looks for a better way.
const REVIEW_PERIOD: u32 = 16;

#[derive(Clone, Default)]
pub(crate) struct Shortfall {
    /// The agents that have arrived short of the point, and wait for a better way.
    pub waiting: u32,
    /// The squared distance in cells from the point to where its field ends.
    pub gap: u64,
    /// The grid of the last look. A look at the same walls again would change nothing.
    reviewed: Seen,
}

/// The stand-ins that were found in this step, each after the errand and the cell that it was for.
pub(crate) type StandIns = Vec<(Option<Errand>, Cell, Option<Cell>)>;

/// Adds `goal` if an agent can cover it, and else the nearest cells that one can.
pub(super) fn nearest_goals(grid: &Grid, rules: &Arc<Rules>, goal: Cell, goals: &mut Vec<Cell>) {
    let (goal, overhang) = (grid.extent().nearest_cell(goal), rules.size() - 1);
    if Rect::from(goal).extended(overhang, 0).cells().any(|at| rules.profile.can_stand(grid, at)) {
        return goals.push(goal);
    }
    let mut tiles = TileReader::new(grid, rules);
    let mut grounds = |pos: crate::geometry::tile::TilePos| {
        pos.rect().intersection(grid.extent()).map(|_| Ground::of(&tiles.tile(pos)))
    };
    let half = overhang as i32 / 2;
    way_out::nearest_cells(&mut grounds, goal.offset(-half, -half), goals);
    goals.iter_mut().for_each(|at| *at = rules.profile.footprint(*at).nearest_cell(goal));
    goals.sort_unstable();
    goals.dedup();
}

/// The cell nearest to `goal` that an agent at `start` can come to cover.
fn nearest_reachable(reach: &Reachability, size: u32, start: Cell, goal: Cell) -> Option<Cell> {
    let mut best = None;
    reach.for_nearest(
        &[start],
        Rect::from(goal).extended(size - 1, 0),
        u64::MAX,
        |distance, at| {
            let found = (distance, Rect::new(at, size, size).nearest_cell(goal));
            best = Some(best.map_or(found, |best| found.min(best)));
        },
    );
    best.map(|(_, cell)| cell)
}

fn gap_between(point: Point, end: Option<Cell>) -> u64 {
    end.map_or(u64::MAX, |end| squared_distance(point.cell().into(), end.into()))
}

impl Crowd {
    fn rules_of(&self, guide: &Guide) -> Arc<Rules> {
        Arc::new(Rules::new(guide.sized_profile(&self.profiles), Flow::Inward))
    }

    fn regions_of(&self, guide: &Guide, grid: &Grid) -> Reachability {
        let mut reach = Reachability::with_rules(self.rules_of(guide));
        _ = reach.update_shared(grid, &mut Meter::new(Budget::UNLIMITED));
        reach
    }

    /// How far from its point a group's field ends on this grid.
    pub(super) fn gap_of(&self, guide: &Guide, grid: &Grid) -> u64 {
        let Purpose::Group { point, stand_in } = guide.purpose else { return 0 };
        let profile = &self.profiles[usize::from(guide.profile)];
        let end = match stand_in {
            None if guide.size == 1 && profile.cell_is_passable(grid, point.cell()) => return 0,
            None => {
                let mut goals = Vec::new();
                nearest_goals(grid, &self.rules_of(guide), point.cell(), &mut goals);
                goals.first().copied()
            }
            Some(stand_in) => {
                let reach = self.regions_of(guide, grid);
                let mut starts = Rect::from(stand_in).extended(guide.size - 1, 0).cells();
                let goal = grid.extent().nearest_cell(point.cell());
                let start = starts.find(|&start| reach.can_reach(start, start));
                start.and_then(|start| nearest_reachable(&reach, guide.size, start, goal))
            }
        };
        gap_between(point, end)
    }

    /// Sends a member that is cut off from its group's goal to the nearest cell that it can reach.
    /// Returns false if that is no other cell.
    pub(super) fn send_near(&mut self, at: usize) -> bool {
        let member = self.roster.members[at];
        let Task::GoTo { guide: index, group } = member.task else { return false };
        let Some(guide) = self.guides.guide(index) else { return false };
        let (Purpose::Group { point, stand_in: old }, Some(query)) =
            (guide.purpose, guide.own.first().and_then(|field| field.shown.as_ref()))
        else {
            return false;
        };
        let (reach, start) = (self.regions_of(guide, &query.grid), member.spot.cell);
        let is_alike = |other| reach.can_reach(start, other) && reach.can_reach(other, start);
        let (errand, room) = (guide.errand(), guide.room);
        let known = self.guides.stand_ins.iter().rev().find(|it| it.0 == errand && is_alike(it.1));
        let stand_in = known.map(|known| known.2).unwrap_or_else(|| {
            let goal = query.grid.extent().nearest_cell(point.cell());
            nearest_reachable(&reach, guide.size, start, goal)
        });
        if known.is_none() {
            self.guides.stand_ins.push((errand, start, stand_in));
        }
        if stand_in.is_none() || stand_in == old {
            return false;
        }
        let index = self.guides.shared(Purpose::Group { point, stand_in }, &member);
        if let Some(guide) = self.guides.guide_mut(index) {
            (guide.room, guide.shortfall.gap) = (room, gap_between(point, stand_in));
        }
        self.reassign(at, Task::GoTo { guide: index, group });
        true
    }

    /// Sends on those who fell short, or are about to, if the grid now lets them get nearer.
    pub(super) fn review_shortfalls(&mut self, grid: &Grid) {
        let first = self.tick % REVIEW_PERIOD;
        for index in (first..self.guides.fields.span()).step_by(REVIEW_PERIOD as usize) {
            let Some(guide) = self.guides.guide(index) else { continue };
            let Purpose::Group { point, stand_in } = guide.purpose else { continue };
            let Shortfall { waiting, gap: old_gap, reviewed } = &guide.shortfall;
            if (*waiting == 0 && stand_in.is_none()) || reviewed.is_current(grid) {
                continue;
            }
            let (mut reviewed, mut moves_walls) = (reviewed.clone(), false);
            let is_on_record = reviewed.catch_up(grid, &[], |edit| moves_walls |= edit.moves_walls);
            let gap =
                if is_on_record && !moves_walls { *old_gap } else { self.gap_of(guide, grid) };
            // A stand-in that is built over says nothing more about its region.
            let (is_better, room) =
                (gap < *old_gap || (stand_in.is_some() && gap > *old_gap), guide.room);
            if let Some(guide) = self.guides.guide_mut(index) {
                (guide.shortfall.gap, guide.shortfall.reviewed) = (gap, reviewed);
            }
            for at in 0..if is_better { self.roster.members.len() } else { 0 } {
                let member = self.roster.members[at];
                if member.task.short_of() == Some(index)
                    || (stand_in.is_some() && member.task.guide() == Some(index))
                {
                    let guide =
                        self.guides.shared(Purpose::Group { point, stand_in: None }, &member);
                    self.guides.guide_mut(guide).into_iter().for_each(|guide| guide.room = room);
                    self.reassign(at, Task::GoTo { guide, group: member.task.group() });
                }
            }
        }
    }

    /// Notes how far short of its point a member of a group has arrived. Returns whether it has.
    pub(super) fn note_shortfall(&mut self, index: u32) -> bool {
        let Some(guide) = self.guides.guide(index) else { return false };
        if matches!(guide.purpose, Purpose::Group { stand_in: Some(_), .. }) {
            return true;
        }
        let query = guide.own.first().and_then(|field| field.shown.as_ref());
        let gap = query.map_or(0, |query| self.gap_of(guide, &query.grid));
        if let Some(guide) = self.guides.guide_mut(index).filter(|_| gap > 0) {
            let shortfall = &mut guide.shortfall;
            // Those who wait further off must still be sent on.
            shortfall.gap = if shortfall.waiting > 0 { shortfall.gap.max(gap) } else { gap };
            shortfall.reviewed = Seen::default();
        }
        gap > 0
    }
}
