//! What orders need before agents move, and the events that they give afterward.

use super::guide::Purpose;
use super::guides::Guides;
use super::{Task, flag};
use crate::crowd::member::REMOVED;
use crate::crowd::roster::Roster;
use crate::crowd::{Crowd, Event};
use crate::error::Result;
use crate::grid::Grid;

/// The most stranded agents of a group that one step looks after.
const MOST_STRANDED: usize = 64;

impl Crowd {
    /// All that a step does for orders before agents move.
    pub(crate) fn upkeep(&mut self, grid: &Grid) -> Result<()> {
        if self.guides.has_lost_target(&self.roster) {
            self.dismiss(Guides::is_orphaned);
        }
        self.guides.upkeep(grid, &self.roster, &self.options, self.tick)
    }

    /// Turns a member's pending flags into events, and ends its task if that is done.
    pub(crate) fn report(&mut self, at: usize) {
        let agent = self.roster.id(&self.roster.members[at]);
        let member = &mut self.roster.members[at];
        if member.has(flag::TOOK_LINK) {
            self.events.push(Event::TookLink { agent, from: member.aim, to: member.spot.cell });
        }
        if member.has(flag::GOT_STUCK) {
            self.events.push(Event::Stuck(agent));
        }
        if member.has(flag::STRANDED)
            && let Some(guide) = member.task.guide().and_then(|at| self.guides.guide_mut(at))
            && matches!(guide.purpose, Purpose::Group { .. })
            && guide.stranded.len() < MOST_STRANDED
        {
            guide.stranded.push(member.spot.cell);
            member.until_reaim = 0;
        }
        if member.has(flag::ARRIVED) {
            self.events.push(Event::Arrived(agent));
            let group = match member.task {
                Task::GoTo { group, .. } => Some(group),
                Task::Route { route, .. } => self.guides.route(route).map(|route| route.group),
                _ => None,
            };
            group.inspect(|&group| self.guides.assign(member, Task::Settled { group }));
        }
        member.flags &= !flag::PENDING_EVENTS;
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
                let member = &mut self.roster.members[at];
                self.guides.assign(member, Task::Idle);
                member.restart();
                self.index.refresh(at, member);
            }
        }
    }
}
