//! What orders need before agents move, and the events that they give afterward.

use super::guides::Guides;
use super::schedule::Surroundings;
use super::{Task, flag};
use crate::crowd::member::REMOVED;
use crate::crowd::roster::Roster;
use crate::crowd::{Crowd, Event, Status};
use crate::error::Result;
use crate::grid::Grid;

impl Crowd {
    /// All that a step does for orders before agents move. The index must be up to date.
    pub(crate) fn upkeep(&mut self, grid: &Grid) -> Result<()> {
        if self.guides.has_lost_target(&self.roster) {
            self.dismiss(Guides::is_orphaned);
        }
        self.guides.locate_quarries(&self.roster)?;
        self.guides.stand_ins.clear();
        self.review_shortfalls(grid);
        self.with_guides(grid, Guides::plan)?;
        if self.guides.may_have_readers() {
            self.find_readers(grid);
        }
        self.with_guides(grid, Guides::serve)?;
        if self.guides.lacks_samples() {
            self.sample_readers();
        }
        self.with_guides(grid, Guides::work_ahead);
        Ok(())
    }

    fn with_guides<R>(&mut self, grid: &Grid, work: fn(&mut Guides, Surroundings) -> R) -> R {
        let Self { guides, roster, profiles, options, tick, .. } = self;
        work(guides, Surroundings { grid, roster, profiles, options, tick: *tick })
    }

    /// Gives a member another task, which it thinks afresh about.
    pub(super) fn reassign(&mut self, at: usize, task: Task) {
        let member = &mut self.roster.members[at];
        self.guides.assign(member, task);
        member.restart();
        self.index.refresh(at, member);
    }

    /// Turns a member's pending flags into events, and ends its task if that is done.
    pub(crate) fn report(&mut self, at: usize) {
        let member = self.roster.members[at];
        let agent = self.roster.id(&member);
        self.roster.members[at].flags &= !flag::PENDING_EVENTS;
        if member.has(flag::TOOK_LINK) {
            self.events.push(Event::TookLink { agent, from: member.aim, to: member.spot.cell });
        }
        let mut got_stuck = member.has(flag::GOT_STUCK);
        if member.has(flag::ARRIVED) {
            self.events.push(Event::Arrived(agent));
            self.settle(at);
        } else if member.has(flag::STRANDED) && !self.reroute(at) {
            let member = &mut self.roster.members[at];
            got_stuck |= std::mem::replace(&mut member.status, Status::NoRoute) != Status::NoRoute;
        }
        self.events.extend(got_stuck.then_some(Event::Stuck(agent)));
    }

    /// Ends the task of a member that has arrived, if it is one that ends.
    fn settle(&mut self, at: usize) {
        let task = self.roster.members[at].task;
        let (group, short_of) = match (task, task.waypoint()) {
            (Task::GoTo { guide, group }, _) => {
                (group, self.note_shortfall(guide).then_some(guide))
            }
            (_, Some((route, _))) => {
                (self.guides.route(route).map_or(0, |route| route.group), None)
            }
            _ => return,
        };
        let agent = self.roster.id(&self.roster.members[at]);
        self.events.extend(short_of.map(|_| Event::FellShort(agent)));
        self.guides.assign(&mut self.roster.members[at], Task::Settled { group, short_of });
    }

    /// Finds another field for a member whose own has no route. Returns false if there is none.
    fn reroute(&mut self, at: usize) -> bool {
        let member = self.roster.members[at];
        let Some(guide) = member.task.guide().and_then(|index| self.guides.guide_mut(index)) else {
            return false;
        };
        if guide.own_field_of(&member).is_some_and(|field| field.has_blocked_cells()) {
            guide.plugs.sealed_since.get_or_insert(self.tick);
            return true;
        }
        if matches!(member.task, Task::Rejoin { .. }) {
            self.skip_waypoint(at);
            return true;
        }
        self.send_near(at)
    }

    /// Reports the agents that were [dismissed](Crowd::dismiss).
    pub(crate) fn report_dismissed(&mut self) {
        let still_there = self.dismissed.drain(..).filter(|&id| self.roster.find(id).is_ok());
        self.events.extend(still_there.map(Event::TargetGone));
    }

    /// Makes idle the agents whose task `is_void`. The next step reports them.
    pub(crate) fn dismiss(&mut self, is_void: impl Fn(&Guides, Task, &Roster) -> bool) {
        for at in 0..self.roster.members.len() {
            let member = &self.roster.members[at];
            if member.slot != REMOVED && is_void(&self.guides, member.task, &self.roster) {
                self.dismissed.push(self.roster.id(member));
                self.reassign(at, Task::Idle);
            }
        }
    }
}
