//! An agent as the crowd keeps it. Lengths are in cells.

use super::Status;
use super::orders::{Task, flag};
use super::vector::{Place, Vector, least, most};
use crate::geometry::{Cell, Point, Rect};

pub(crate) const RADII: (f64, f64) = (0.01, 8.0);
pub(crate) const SPEEDS: (f64, f64) = (0.0, 1e6);
pub(crate) const ACCELERATIONS: (f64, f64) = (0.0, f64::INFINITY);
/// Stands in for any higher one, so that no product is infinite.
pub(crate) const INSTANT: f64 = 1e20;
pub(crate) const MASSES: (f64, f64) = (1e-3, 1e6);
pub(crate) const RANGES: (f64, f64) = (0.0, 1e6);

/// The slot of a member that was removed, until the gap is closed.
pub(crate) const REMOVED: u32 = u32::MAX;
/// After stalling for this many cells an agent is stuck.
pub(crate) const PATIENCE: f32 = 16.0;
/// `until_reaim` and `held_up` count these to a cell.
pub(crate) const TICKS_IN_CELL: f32 = 1024.0;
/// `pace` counts these to full speed.
pub(crate) const FULL_PACE: f32 = 4096.0;
pub(crate) const FULL_FACING: f32 = 32767.0;

/// What on the grid kept a member from going on in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blocked {
    No,
    /// It walked into the solid cell in this direction.
    ByWall(u8),
    /// It waits at a link whose exit, which is its aim, has a structure on it.
    AtLink,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    /// Its centre less its overhang: a point in the first of the cells that it covers. Walls and
    /// fields treat it as a small disc here.
    pub spot: Place,
    /// The velocity that it strives for, which changes no faster than its acceleration.
    pub drive: Vector,
    pub velocity: Vector,
    /// The cell that it heads for.
    pub aim: Cell,
    pub task: Task,
    pub radius: f32,
    pub speed: f32,
    pub acceleration: f32,
    pub mass: f32,
    pub slot: u32,
    pub facing: [i16; 2],
    /// How far it walks before it takes aim again.
    pub until_reaim: u16,
    /// How far it would lately have walked, had nothing held it up.
    pub held_up: u16,
    pub pace: u16,
    /// The steps that it will still stand for.
    pub rest: u16,
    pub profile: u16,
    pub status: Status,
    pub flags: u16,
    /// A bit for each direction in which the next cell is solid.
    pub walls: u8,
    pub blocked: Blocked,
}

/// The width in whole cells of an agent with this radius.
#[inline(always)]
pub(crate) fn size_of_radius(radius: f32) -> u32 {
    (2.0 * radius - 1e-4) as i32 as u32 + 1
}

impl Member {
    #[inline(always)]
    pub fn size(&self) -> u32 {
        size_of_radius(self.radius)
    }

    #[inline(always)]
    pub fn center(&self) -> Place {
        self.spot.shifted(self.size() - 1)
    }

    /// Where its spot is when its centre is at `point`.
    #[inline]
    pub fn spot_for(&self, point: Point) -> Place {
        let overhang = f64::from(self.size() - 1) / 2.0;
        Place::of(Point::new(point.x - overhang, point.y - overhang))
    }

    /// The radius of the disc at its spot.
    #[inline(always)]
    pub fn rim(&self) -> f32 {
        least(most(self.radius - (self.size() - 1) as f32 * 0.5, 0.01), 0.499)
    }

    pub fn footprint(&self, cell: Cell) -> Rect {
        Rect::new(cell, self.size(), self.size())
    }

    #[inline(always)]
    pub fn facing(&self) -> Vector {
        Vector::new(self.facing[0].into(), self.facing[1].into()) * (1.0 / FULL_FACING)
    }

    #[inline(always)]
    pub fn packed_facing(&self) -> u32 {
        u32::from(self.facing[0] as u16) | u32::from(self.facing[1] as u16) << 16
    }

    /// Whether no wall can have a say in this move.
    #[inline(always)]
    pub fn stays_in_open_cell(&self, way: Vector) -> bool {
        let to = self.spot.within + way;
        (self.walls == 0) & (least(to.x, to.y) >= 0.0) & (most(to.x, to.y) <= Place::EDGE)
    }

    #[inline(always)]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// Whether it is trying to get somewhere.
    #[inline(always)]
    pub fn is_under_way(&self) -> bool {
        matches!(self.status, Status::Moving | Status::Stuck)
    }

    /// Whether it pushes on through group-mates that have arrived, so that they end in a huddle round
    /// their point, and not in a queue.
    #[inline(always)]
    pub fn pushes_in(&self) -> bool {
        matches!(self.task, Task::GoTo { .. })
            && !self.has(flag::IN_PLACE)
            && self.held_up < 14 * TICKS_IN_CELL as u16
    }

    /// Makes it think afresh about its task.
    pub fn restart(&mut self) {
        (self.until_reaim, self.held_up, self.rest) = (0, 0, 0);
        self.flags &= flag::KNOWS_WALLS;
        self.status = match self.task {
            _ if matches!(self.status, Status::InWall | Status::Unloaded) => self.status,
            _ => self.usual_status(),
        };
    }

    pub fn usual_status(&self) -> Status {
        match self.task {
            Task::Idle => Status::Idle,
            Task::Hold => Status::Holding,
            Task::Settled { .. } => Status::Arrived,
            _ => Status::Moving,
        }
    }
}

/// How many times slower an agent walks on terrain with this multiplier.
pub(crate) fn slowing(multiplier: f64) -> f64 {
    multiplier.clamp(0.25, 32.0)
}

/// In the units of `until_reaim` and `held_up`, rounded up.
#[inline(always)]
pub(crate) fn ticks(cells: f32) -> u16 {
    (least(cells, 63.0) * TICKS_IN_CELL + 0.999) as i32 as u16
}
