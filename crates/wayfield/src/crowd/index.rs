//! Who is where: agents counting-sorted into square bins.
//!
//! Each class of sizes has bins of its own width, so a giant does not widen everybody's search.
//! Rows of bins are laid end to end and wrapped round a table in proportion to the number of
//! agents. So a world may be endless, and bins that are side by side are also adjacent in memory.

use super::Status;
use super::member::{Member, Task};
use super::roster::make_room;
use super::threads::for_each_part;
use super::vector::{most, scramble};
use crate::geometry::Cell;
use std::ops::Range;

/// Bins are 1, 2, 4, 8 or 16 cells wide.
const LEVELS: usize = 5;
/// The least number of bins: enough that the rows round one agent never overlap.
const FEWEST_BINS: usize = 4096;
/// The place of a member that has been put somewhere else since the index was built.
const MOVED: u32 = u32::MAX;
/// The most agents that are looked at in one row of bins, so that a heap takes linear time.
const MOST_IN_ROW: u32 = 48;
pub(super) const RADIUS_UNITS: f32 = 4096.0;
/// The mass of an agent that nothing moves.
const IMMOVABLE: f32 = 1e30;

/// What others need to know of an agent, as two vectors of four lanes.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Body {
    /// Its centre: the cell, and the bits of the point within that.
    pub place: [u32; 4],
    /// The top half of its mass's bits over its radius; its facing if it is under way; its party
    /// if it has arrived; where it is among the members.
    pub traits: [u32; 4],
}

impl Body {
    #[inline(always)]
    fn of(member: &Member, at: u32) -> Self {
        let center = member.center();
        let is_fixed = matches!(member.task, Task::Hold) || member.status == Status::Unloaded;
        let mass = if is_fixed { IMMOVABLE } else { member.mass };
        let [x, y] = if member.is_under_way() { member.facing } else { [0; 2] };
        Self {
            place: [
                center.cell.x as u32,
                center.cell.y as u32,
                center.within.x.to_bits(),
                center.within.y.to_bits(),
            ],
            traits: [
                mass.to_bits() & 0xffff_0000 | (member.radius * RADIUS_UNITS + 0.5) as i32 as u32,
                u32::from(x as u16) | u32::from(y as u16) << 16,
                if member.status == Status::Arrived { member.task.party() } else { 0 },
                at,
            ],
        }
    }

    #[inline(always)]
    pub fn radius(&self) -> f32 {
        (self.traits[0] & 0xffff) as f32 / RADIUS_UNITS
    }

    #[inline(always)]
    pub fn member(&self) -> usize {
        self.traits[3] as usize
    }
}

/// The bins of one class of sizes.
#[derive(Clone, Copy, Default)]
struct Level {
    shift: u32,
    first: u32,
    /// A power of two, or 0 if no agent has this size.
    bins: u32,
    row: u32,
    widest: f32,
}

impl Level {
    #[inline(always)]
    fn bin(&self, x: i32, y: i32) -> u32 {
        (y as u32).wrapping_mul(self.row).wrapping_add(x as u32) & (self.bins - 1)
    }
}

/// Which bin a member belongs in.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    levels: [Level; LEVELS],
    /// The levels from here on are empty.
    used: usize,
    /// The largest radius.
    pub widest: f32,
}

#[inline(always)]
fn level_of(member: &Member) -> usize {
    (u32::BITS - (member.size() - 1).leading_zeros()) as usize
}

impl Layout {
    fn of(members: &[Member]) -> Self {
        let (mut layout, mut counts) = (Self::default(), [0usize; LEVELS]);
        for member in members {
            let level = &mut layout.levels[level_of(member)];
            level.widest = most(level.widest, member.radius);
            counts[level_of(member)] += 1;
        }
        let mut first = 0;
        for ((level, count), shift) in layout.levels.iter_mut().zip(counts).zip(0..) {
            if count > 0 {
                let bins = (count + count / 2).max(FEWEST_BINS).next_power_of_two() as u32;
                *level = Level { shift, first, bins, row: bins.isqrt() | 1, ..*level };
                layout.widest = level.widest;
                (first, layout.used) = (first + bins, shift as usize + 1);
            }
        }
        layout
    }

    #[inline(always)]
    pub fn key(&self, member: &Member) -> u32 {
        let (level, cell) = (&self.levels[level_of(member)], member.center().cell);
        level.first + level.bin(cell.x >> level.shift, cell.y >> level.shift)
    }

    #[inline(always)]
    fn levels(&self) -> impl Iterator<Item = &Level> {
        self.levels[..self.used].iter().filter(|level| level.bins > 0)
    }
}

/// The bodies in order of their bins.
#[derive(Clone, Default)]
pub(super) struct Bins {
    pub layout: Layout,
    /// Where each bin's bodies start, and where the last one's end.
    starts: Vec<u32>,
    pub bodies: Vec<Body>,
}

#[derive(Clone, Default)]
pub(super) struct Index {
    pub bins: Bins,
    /// For each member, where its body is. Between a step's moves and its sort, the member's key.
    pub places: Vec<u32>,
    /// The members that were added or moved since it was built.
    loose: Vec<u32>,
    /// Whether the bodies are not quite what the members are now.
    pub is_stale: bool,
}

impl Index {
    /// There must be no gaps among the members.
    pub fn build(&mut self, members: &[Member], parallel: bool) {
        let layout = Layout::of(members);
        self.places.clear();
        make_room(&mut self.places, members.len());
        self.places.extend(members.iter().map(|member| layout.key(member)));
        self.bins.layout = layout;
        self.sort(members, parallel);
    }

    pub fn reserve(&mut self, members: usize) {
        make_room(&mut self.places, members);
        make_room(&mut self.bins.bodies, members);
    }

    /// Builds it from the keys in `places`.
    pub fn sort(&mut self, members: &[Member], parallel: bool) {
        let Bins { layout, starts, bodies } = &mut self.bins;
        let count = layout.levels().map(|level| level.bins as usize).sum::<usize>() + 1;
        starts.clear();
        starts.reserve_exact(count);
        starts.resize(count, 0);
        self.places.iter().for_each(|&key| starts[key as usize] += 1);
        let mut end = 0;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }
        make_room(bodies, members.len());
        bodies.resize(members.len(), Body::default());
        for (at, place) in self.places.iter_mut().enumerate().rev() {
            let start = &mut starts[*place as usize];
            *start -= 1;
            *place = *start;
            bodies[*start as usize].traits[3] = at as u32;
        }
        for_each_part(bodies, parallel, |bodies| {
            for body in bodies {
                *body = Body::of(&members[body.member()], body.traits[3]);
            }
        });
        self.loose.clear();
        self.is_stale = false;
    }

    /// After the members were put in the order of their bodies.
    pub fn note_reorder(&mut self) {
        self.bins.bodies.iter_mut().zip(0..).for_each(|(body, at)| body.traits[3] = at);
    }

    /// Notes that a member is new or somewhere else. Returns whether so many are that searches
    /// would be better off with a new index.
    pub fn loosen(&mut self, at: usize) -> bool {
        self.is_stale = true;
        if self.places.get_mut(at).is_none_or(|place| std::mem::replace(place, MOVED) != MOVED) {
            self.loose.push(at as u32);
        }
        if at >= self.places.len() {
            make_room(&mut self.places, at + 1);
            self.places.resize(at + 1, MOVED);
        }
        self.loose.len() > 64 + self.places.len() / 16
    }

    /// Visits at least the members whose centres are in the cells from `first` to `last`, once each.
    pub fn for_each_in(&self, first: Cell, last: Cell, mut visit: impl FnMut(usize)) {
        let bins = &self.bins;
        self.loose.iter().for_each(|&at| visit(at as usize));
        let mut visit_all = |bodies: Range<u32>| {
            let members = bodies.map(|body| bins.bodies[body as usize].member());
            members.filter(|&at| self.places[at] != MOVED).for_each(&mut visit);
        };
        for level in bins.layout.levels() {
            let [left, top, right, bottom] =
                [first.x, first.y, last.x, last.y].map(|at| at >> level.shift);
            let (across, down) = (right.abs_diff(left), bottom.abs_diff(top));
            if across < level.row && down < level.bins / level.row {
                (top..=bottom).for_each(|y| bins.row(level, (left, y), across + 1, &mut visit_all));
            } else {
                bins.row(level, (0, 0), level.bins, &mut visit_all);
            }
        }
    }

    pub fn heap_bytes(&self) -> usize {
        let numbers = self.bins.starts.capacity() + self.places.capacity() + self.loose.capacity();
        numbers * size_of::<u32>() + self.bins.bodies.capacity() * size_of::<Body>()
    }
}

/// Room for the bodies near one agent.
pub(super) type Nearby = [u32; 1024];

impl Bins {
    /// Visits the bodies of `count` bins in a row, in two parts if it wraps round the table.
    #[inline(always)]
    fn row(
        &self,
        level: &Level,
        (x, y): (i32, i32),
        count: u32,
        mut visit: impl FnMut(Range<u32>),
    ) {
        let start = |bin: u32| self.starts[(level.first + bin) as usize];
        let first = level.bin(x, y);
        if first + count <= level.bins {
            visit(start(first)..start(first + count));
        } else {
            visit(start(first)..start(level.bins));
            visit(start(0)..start(first + count - level.bins));
        }
    }

    /// Lists at least the bodies that may touch body `own`, and gives their number. Four of `own` follow.
    /// In a heap it lists some of them, chosen by `tick`.
    #[inline(always)]
    pub fn near(&self, own: u32, tick: u32, list: &mut Nearby) -> usize {
        let body = &self.bodies[own as usize];
        let ([x, y, ..], radius) = (body.place, body.radius());
        let mut count = 0;
        let mut add = |Range { mut start, mut end }: Range<u32>| {
            // Eight are written whatever the number, which saves a branch that cannot be foreseen.
            if end - start <= 8 && count < 960 {
                list[count..count + 8]
                    .copy_from_slice(&[0, 1, 2, 3, 4, 5, 6, 7].map(|n| start + n));
            } else if count < 960 {
                if end - start > MOST_IN_ROW {
                    start += scramble(own ^ tick << 24) % (end - start - MOST_IN_ROW + 1);
                    end = start + MOST_IN_ROW;
                }
                list[count..].iter_mut().zip(start..end).for_each(|(item, body)| *item = body);
            } else {
                return;
            }
            count += (end - start) as usize;
        };
        for level in self.layout.levels() {
            let reach = (((radius + level.widest - 1e-4) as i32) >> level.shift) + 1;
            let (x, y) = (x as i32 >> level.shift, y as i32 >> level.shift);
            for y in y - reach..y + reach + 1 {
                self.row(level, (x - reach, y), 2 * reach as u32 + 1, &mut add);
            }
        }
        list[count..count + 4].fill(own);
        count
    }
}
