//! One field that agents follow, and its upkeep.

use crate::check;
use crate::cost::Flow;
use crate::crowd::roster::Roster;
use crate::crowd::vector::Place;
use crate::crowd::{AgentId, Options};
use crate::error::Result;
use crate::field::{AnswerMark, Field, Goal, Snapshot, Step, Update};
use crate::geometry::{Cell, Point, Rect};
use crate::grid::Grid;

/// On an endless grid, the cells that a field covers round its agents and its goal.
const MARGIN: u32 = 48;
/// It covers no more than this. Agents further away head straight for it.
const MOST_COVERED: u64 = 1 << 22;
/// The most places that a group is sent to in place of a point that it cannot reach.
const MOST_STAND_INS: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    /// The game added it, and removes it.
    Game,
    Group {
        point: Point,
    },
    Chase {
        target: AgentId,
        center: Place,
        radius: f32,
    },
}

/// What agents must have in common to share a field: where they go, their profile and their size.
pub(crate) type Errand = ((bool, u64, u64), u16, u32);

#[derive(Clone)]
pub(crate) struct Guide {
    pub field: Field,
    pub purpose: Purpose,
    pub profile: u16,
    pub users: u32,
    /// Where its agents were when they were given it.
    pub area: Rect,
    /// For a group, the sum of the squared radii of all who were sent to its point.
    pub room: f32,
    /// Cells from which agents found no route in the last step.
    pub stranded: Vec<Cell>,
    /// The step in which its answer last changed.
    pub changed: u32,
    /// The step in which the repair that is under way is shown.
    pub due: u32,
    /// What its answer was computed from, for saving.
    pub shown: Option<Snapshot>,
    /// If the game updates it: the answer that the last step saw.
    pub left_to_game: Option<AnswerMark>,
}

impl Guide {
    pub fn new(field: Field, purpose: Purpose, profile: u16) -> Self {
        let (users, area, room, stranded, changed, due, shown) = Default::default();
        Self {
            field,
            purpose,
            profile,
            users,
            area,
            room,
            stranded,
            changed,
            due,
            shown,
            left_to_game: None,
        }
    }

    pub fn is_orphaned(&self, roster: &Roster) -> bool {
        matches!(self.purpose, Purpose::Chase { target, .. } if roster.find(target).is_err())
    }

    pub fn errand(&self) -> Option<Errand> {
        errand(self.purpose, self.profile, self.field.profile().get_size())
    }

    /// Whether agents with no route will be given the nearest place that they can reach.
    pub fn may_go_near(&self) -> bool {
        matches!(self.purpose, Purpose::Group { .. }) && self.field.goal_count() < MOST_STAND_INS
    }

    /// Sets the goal and the covered area of a field that the crowd made.
    pub fn retarget(&mut self, grid: &Grid) -> Result<()> {
        let goal = match self.purpose {
            Purpose::Game => return Ok(()),
            Purpose::Group { point } => point.cell(),
            Purpose::Chase { center, .. } => center.cell,
        };
        let goal = grid.extent().nearest_cell(goal);
        if !self.field.is_current(grid) && self.field.check(grid).is_err() {
            // The grid is a smaller one now.
            self.field.clear_goals();
        }
        let real = self.field.goals().find(|(_, known)| known.get_worth() == 0.0);
        let known = real.map(|(id, known)| (id, known.area()));
        match known {
            Some((_, area)) if area == goal.into() => {}
            Some((id, _)) => self.field.replace_goal(id, Goal::at(goal))?,
            None => _ = self.field.add_goal(Goal::at(goal))?,
        }
        if grid.bounds().is_none() {
            let around = |area: Rect| area.grown(MARGIN).intersection(check::world());
            let all =
                around(self.area.union(goal.into())).filter(|all| all.cell_count() <= MOST_COVERED);
            let area = all.or(around(goal.into())).unwrap_or(goal.into());
            if self.field.areas() != [area] {
                self.field.set_areas(&[area])?;
            }
        }
        Ok(())
    }

    /// Brings the field up to date, at once or when the repair is due.
    pub fn refresh(&mut self, grid: &Grid, options: &Options, tick: u32) -> Result<()> {
        if let Some(seen) = &mut self.left_to_game {
            if std::mem::replace(seen, self.field.answer_mark()) != *seen {
                self.changed = tick;
            }
            return Ok(());
        }
        if options.field_delay == 0 || self.shown.is_none() || !self.stranded.is_empty() {
            let is_new = self.shown.is_none() || !self.field.is_current(grid);
            self.field.update(grid)?;
            self.send_stranded_near(grid)?;
            if is_new || self.shown.as_ref().is_some_and(|shown| !self.field.was_asked(shown)) {
                (self.shown, self.changed) = (Some(self.field.snapshot(grid)), tick);
            }
            return Ok(());
        }
        if self.field.pending().is_none() {
            self.due = tick.wrapping_add(options.field_delay);
        }
        // Only for this call, since the game may take the field out or clone it.
        self.field.set_lockstep(true);
        let update = self.field.update_within(grid, options.field_budget);
        self.field.set_lockstep(false);
        if update? == Update::Pending && tick == self.due {
            (self.shown, self.changed) = (self.field.pending().cloned(), tick);
            self.field.publish();
        }
        Ok(())
    }

    /// Gives each cut-off part of the map a goal of its own, as near to the point as it gets. Its
    /// worth is so low that the real goal takes over as soon as a way opens.
    fn send_stranded_near(&mut self, grid: &Grid) -> Result<()> {
        let Purpose::Group { point } = self.purpose else { return Ok(()) };
        while let Some(start) = self.stranded.pop() {
            let is_cut_off =
                matches!(self.field.step(start), Step::Unreachable | Step::NoRouteInCoverage);
            if !is_cut_off || !self.may_go_near() {
                continue;
            }
            let mut flood = self.field.clone();
            flood.clear_goals();
            flood.set_flow(Flow::Outward);
            flood.set_margin(grid.bounds().is_none().then_some(0))?;
            flood.add_goal(Goal::at(start))?;
            flood.update(grid)?;
            let overhang = f64::from(self.field.profile().get_size() - 1) / 2.0;
            let point = Point::new(point.x - overhang, point.y - overhang);
            let (distance, nearest) = nearest_reached(&flood, point).unwrap_or((0.0, start));
            self.field.add_goal(Goal::at(nearest).worth(-1e6 - 100.0 * distance.min(1e4)))?;
            self.field.update(grid)?;
        }
        Ok(())
    }
}

/// The cell with a cost that is nearest to `point`, and among equals the cheapest.
fn nearest_reached(field: &Field, point: Point) -> Option<(f64, Cell)> {
    let mut areas: Vec<_> =
        field.covered_areas().map(|area| (area.distance(point), area)).collect();
    areas.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut best: Option<(f64, f64, Cell)> = None;
    for (least, area) in areas {
        if best.is_some_and(|best| best.0 < least) {
            break;
        }
        for cell in area.cells() {
            let rank = field.cost(cell).map(|cost| (point.distance(cell.center()), cost, cell));
            if rank.is_some() && (best.is_none() || rank < best) {
                best = rank;
            }
        }
    }
    best.map(|(distance, _, cell)| (distance, cell))
}

pub(crate) fn errand(purpose: Purpose, profile: u16, size: u32) -> Option<Errand> {
    let place = match purpose {
        Purpose::Game => return None,
        Purpose::Group { point } => (false, point.x.to_bits(), point.y.to_bits()),
        Purpose::Chase { target, .. } => (true, target.to_bits(), 0),
    };
    Some((place, profile, size))
}
