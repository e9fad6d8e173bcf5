//! Guides, routes, quarries and tasks in a crowd's file.

use super::guide::{Guide, Purpose};
use super::guides::{Guides, Quarry, Route};
use super::{Task, group_at};
use crate::check;
use crate::cost::Profile;
use crate::crowd::member::{RANGES, SPEEDS};
use crate::crowd::roster::Roster;
use crate::crowd::save::{read_cell, within};
use crate::crowd::vector::{Place, Vector};
use crate::crowd::{AgentId, Options};
use crate::error::{FileProblem, Result};
use crate::geometry::Point;
use crate::grid::Grid;
use crate::saved::{Reader, Writer, require};
use crate::store::Slab;

impl Guides {
    /// Writes what the fields are solved from, and adds the grids that they name to `grids`.
    pub fn write_fields<'a>(&'a self, file: &mut Writer, grids: &mut Vec<&'a Grid>) {
        for (_, guide) in self.fields.iter() {
            guide.field.write(file, guide.shown.as_ref(), grids);
        }
    }

    /// Writes all but the fields.
    pub fn write(&self, file: &mut Writer) {
        self.fields.save(file, write_guide);
        self.routes.save(file, |file, route| {
            file.list(&route.points, |file, &point| file.point(point));
        });
        self.quarries.save(file, |file, quarry| file.u64(quarry.target.to_bits()));
    }

    /// `fields` holds what [`Guides::write_fields`] wrote.
    pub fn read(
        file: &mut Reader,
        mut fields: Reader,
        grids: &[Grid],
        options: &Options,
    ) -> Result<Self> {
        let guides = Slab::load(file, |file| {
            let mut guide = read_guide(file, options)?;
            guide.shown = guide.field.read(&mut fields, grids)?;
            if !matches!(guide.purpose, Purpose::Game) {
                guide.field.profile().check()?;
            }
            Ok(guide)
        })?;
        fields.finish()?;
        let routes = Slab::load(file, read_route)?;
        let quarries = Slab::load(file, |file| Ok(Quarry::new(AgentId::from_bits(file.u64()?))))?;
        Ok(Self::restored(guides, routes, quarries))
    }

    /// After the agents have been read.
    pub fn count_users(&mut self, roster: &Roster) -> Result<()> {
        roster.members.iter().for_each(|member| self.count(member.task, 1));
        let is_used = |guide: &Guide| guide.users > 0 || matches!(guide.purpose, Purpose::Game);
        require(self.fields.iter().all(|(_, guide)| is_used(guide)), "a field has no agent")?;
        require(self.quarries.iter().all(|(_, quarry)| quarry.users > 0), "a chase has no agent")?;
        Ok(())
    }
}

fn write_guide(file: &mut Writer, guide: &Guide) {
    match guide.purpose {
        Purpose::Game => file.u8(0),
        Purpose::Group { point } => {
            file.u8(1);
            file.point(point);
        }
        Purpose::Chase { target, .. } => {
            file.u8(2);
            file.u64(target.to_bits());
        }
    }
    file.u16(guide.profile);
    file.bool(guide.left_to_game.is_some());
    file.rect(guide.area);
    file.f32(guide.room);
    file.list(&guide.stranded, |file, &cell| file.cell(cell));
    [guide.changed, guide.due].into_iter().for_each(|tick| file.u32(tick));
}

fn read_guide(file: &mut Reader, options: &Options) -> Result<Guide> {
    let purpose = match file.index(3)? {
        0 => Purpose::Game,
        1 => Purpose::Group { point: read_point(file)? },
        _ => Purpose::Chase {
            target: AgentId::from_bits(file.u64()?),
            center: Place::default(),
            radius: 0.0,
        },
    };
    let mut guide = Guide::new(options.new_field(Profile::default()), purpose, file.u16()?);
    guide.left_to_game = file.bool()?.then(Default::default);
    (guide.area, guide.room) = (file.rect()?, file.f32()?);
    guide.stranded = file.checked_list(8, read_cell)?;
    (guide.changed, guide.due) = (file.u32()?, file.u32()?);
    Ok(guide)
}

fn read_route(file: &mut Reader) -> Result<Route> {
    let points = file.checked_list(16, read_point)?;
    let group = group_at(*points.last().ok_or(FileProblem::Damaged("a route is empty"))?);
    Ok(Route { points: points.into(), group, users: 0 })
}

pub(crate) fn write_task(file: &mut Writer, task: Task) {
    let (kind, numbers) = match task {
        Task::Idle => (0, [0; 2]),
        Task::Hold => (1, [0; 2]),
        Task::Move(Vector { x, y }) => (2, [x.to_bits(), y.to_bits()]),
        Task::Follow { guide } => (3, [guide, 0]),
        Task::GoTo { guide, group } => (4, [guide, group]),
        Task::Chase { guide, range } => (5, [guide, range.to_bits()]),
        Task::Route { route, next } => (6, [route, next]),
        Task::Settled { group } => (7, [group, 0]),
        Task::Pursue { quarry, range } => (8, [quarry, range.to_bits()]),
    };
    file.u8(kind);
    numbers.into_iter().for_each(|number| file.varint(number.into()));
}

pub(crate) fn read_task(file: &mut Reader, guides: &Guides) -> Result<Task> {
    let (kind, a, b) = (file.index(9)?, file.varint()? as u32, file.varint()? as u32);
    let velocity = |bits| within(f32::from_bits(bits), (-SPEEDS.1, SPEEDS.1));
    let task = match kind {
        0 => Task::Idle,
        1 => Task::Hold,
        2 => Task::Move(Vector::new(velocity(a)?, velocity(b)?)),
        3 => Task::Follow { guide: a },
        4 => Task::GoTo { guide: a, group: b },
        5 => Task::Chase { guide: a, range: within(f32::from_bits(b), RANGES)? },
        6 => Task::Route { route: a, next: b },
        7 => Task::Settled { group: a },
        _ => Task::Pursue { quarry: a, range: within(f32::from_bits(b), RANGES)? },
    };
    let is_sound = match task {
        Task::Route { .. } => {
            guides.route(a).is_some_and(|route| (b as usize) < route.points.len())
        }
        Task::Pursue { .. } => guides.quarry(a).is_some(),
        _ => task.guide().is_none_or(|guide| guides.guide(guide).is_some()),
    };
    require(is_sound, "an order names something that is not there")?;
    Ok(task)
}

fn read_point(file: &mut Reader) -> Result<Point> {
    let point = file.point()?;
    check::point("a coordinate", point).map(|()| point)
}
