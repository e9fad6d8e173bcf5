//! The fields, routes and quarries that agents share, and who uses each.

use super::Task;
use super::guide::{Errand, Guide, Purpose, errand};
use crate::cost::Profile;
use crate::crowd::member::Member;
use crate::crowd::roster::Roster;
use crate::crowd::vector::{Place, most};
use crate::crowd::{AgentId, Options};
use crate::error::Result;
use crate::geometry::Point;
use crate::grid::Grid;
use crate::store::{Key, Slab};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Route {
    /// In cells. There is at least one.
    pub points: Arc<[Point]>,
    pub group: u32,
    pub users: u32,
}

/// An agent that is chased by a table.
#[derive(Clone)]
pub(crate) struct Quarry {
    pub target: AgentId,
    /// As they were before this step.
    pub center: Place,
    pub radius: f32,
    pub users: u32,
}

impl Quarry {
    pub fn new(target: AgentId) -> Self {
        Self { target, center: Place::default(), radius: 0.0, users: 0 }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Guides {
    pub fields: Slab<Guide>,
    pub routes: Slab<Route>,
    pub quarries: Slab<Quarry>,
    by_errand: FxHashMap<Errand, Key>,
    /// The keys of `fields`, in order.
    keys: Vec<Key>,
}

impl Guides {
    pub fn restored(fields: Slab<Guide>, routes: Slab<Route>, quarries: Slab<Quarry>) -> Self {
        let errands = fields.iter().filter_map(|(key, guide)| Some((guide.errand()?, key)));
        let keys = fields.iter().map(|(key, _)| key).collect();
        Self { by_errand: errands.collect(), keys, fields, routes, quarries }
    }

    #[inline]
    pub fn guide(&self, index: u32) -> Option<&Guide> {
        self.fields.at(index).map(|(_, guide)| guide)
    }

    pub fn guide_mut(&mut self, index: u32) -> Option<&mut Guide> {
        self.fields.get_mut(self.fields.at(index)?.0)
    }

    #[inline]
    pub fn route(&self, index: u32) -> Option<&Route> {
        self.routes.at(index).map(|(_, route)| route)
    }

    #[inline]
    pub fn quarry(&self, index: u32) -> Option<&Quarry> {
        self.quarries.at(index).map(|(_, quarry)| quarry)
    }

    pub fn insert(&mut self, guide: Guide) -> Key {
        let errand = guide.errand();
        let key = self.fields.insert(guide);
        self.by_errand.extend(errand.map(|errand| (errand, key)));
        self.keys.insert(self.keys.partition_point(|&known| known < key), key);
        key
    }

    pub fn remove(&mut self, key: Key) -> Option<Guide> {
        let guide = self.fields.remove(key)?;
        guide.errand().map(|errand| self.by_errand.remove(&errand));
        self.keys.retain(|&known| known != key);
        Some(guide)
    }

    /// The field that serves this member for a purpose, which is made if there is none.
    pub fn shared(
        &mut self,
        purpose: Purpose,
        member: &Member,
        profile: &Profile,
        options: &Options,
    ) -> u32 {
        let errand = errand(purpose, member.profile, member.size());
        let known = errand.and_then(|errand| self.by_errand.get(&errand).copied());
        let key = known.unwrap_or_else(|| {
            let field = options.new_field(profile.clone().size(member.size()));
            self.insert(Guide::new(field, purpose, member.profile))
        });
        if let Some(guide) = self.fields.get_mut(key) {
            guide.area = guide.area.union(member.spot.cell.into());
        }
        key.index
    }

    /// Makes room at a point for more agents, whatever their profiles and sizes.
    pub fn grow_group(&mut self, point: Point, more: f32) {
        let is_there =
            |guide: &Guide| matches!(guide.purpose, Purpose::Group { point: own } if own == point);
        let group: Vec<_> = self
            .fields
            .iter()
            .filter(|(_, guide)| is_there(guide))
            .map(|(key, guide)| (key, guide.room))
            .collect();
        let room = group.iter().fold(0.0, |room, known| most(room, known.1)) + more;
        for (key, _) in group {
            self.fields.get_mut(key).into_iter().for_each(|guide| guide.room = room);
        }
    }

    /// Gives a member another task, and frees what nobody uses any more.
    pub fn assign(&mut self, member: &mut Member, task: Task) {
        self.count(task, 1);
        self.count(std::mem::replace(&mut member.task, task), -1);
    }

    pub fn count(&mut self, task: Task, change: i32) {
        if let Some((key, _)) = task.guide().and_then(|index| self.fields.at(index))
            && let Some(guide) = self.fields.get_mut(key)
        {
            guide.users = guide.users.wrapping_add_signed(change);
            if guide.users == 0 && !matches!(guide.purpose, Purpose::Game) {
                self.remove(key);
            }
        } else if let Task::Route { route, .. } = task
            && let Some((key, _)) = self.routes.at(route)
            && let Some(route) = self.routes.get_mut(key)
        {
            route.users = route.users.wrapping_add_signed(change);
            if route.users == 0 {
                self.routes.remove(key);
            }
        } else if let Task::Pursue { quarry, .. } = task
            && let Some((key, _)) = self.quarries.at(quarry)
            && let Some(quarry) = self.quarries.get_mut(key)
        {
            quarry.users = quarry.users.wrapping_add_signed(change);
            if quarry.users == 0 {
                self.quarries.remove(key);
            }
        }
    }

    /// Whether any agent that is chased is gone.
    pub fn has_lost_target(&self, roster: &Roster) -> bool {
        self.fields.iter().any(|(_, guide)| guide.is_orphaned(roster))
            || self.quarries.iter().any(|(_, quarry)| roster.find(quarry.target).is_err())
    }

    /// Whether this is a chase of an agent that is gone.
    pub fn is_orphaned(&self, task: Task, roster: &Roster) -> bool {
        match task {
            Task::Chase { guide, .. } => self.guide(guide).is_some_and(|g| g.is_orphaned(roster)),
            Task::Pursue { quarry, .. } => {
                self.quarry(quarry).is_some_and(|q| roster.find(q.target).is_err())
            }
            _ => false,
        }
    }

    /// Finds what would make [`Guides::upkeep`] fail.
    pub fn check(&self, grid: &Grid) -> Result<()> {
        let games = self.fields.iter().filter(|(_, guide)| matches!(guide.purpose, Purpose::Game));
        games
            .filter(|(_, guide)| guide.left_to_game.is_none() && !guide.field.is_current(grid))
            .try_for_each(|(_, guide)| {
                crate::crowd::check_profile(guide.field.profile()).and(guide.field.check(grid))
            })
    }

    pub fn upkeep(
        &mut self,
        grid: &Grid,
        roster: &Roster,
        options: &Options,
        tick: u32,
    ) -> Result<()> {
        for index in 0..self.quarries.span() {
            if let Some((key, _)) = self.quarries.at(index)
                && let Some(quarry) = self.quarries.get_mut(key)
            {
                let target = &roster.members[roster.find(quarry.target)?];
                (quarry.center, quarry.radius) = (target.center(), target.radius);
            }
        }
        for &key in &self.keys {
            let Some(guide) = self.fields.get_mut(key) else { continue };
            if let Purpose::Chase { target, center, radius } = &mut guide.purpose {
                let target = &roster.members[roster.find(*target)?];
                (*center, *radius) = (target.center(), target.radius);
            }
            guide.retarget(grid)?;
            guide.refresh(grid, options, tick)?;
        }
        Ok(())
    }
}
