//! Who is where: agents counting-sorted into square bins.
//!
//! Each class of sizes has bins of its own width, so a giant does not widen everybody's search.
//! Rows of bins are laid end to end and wrapped round a table in proportion to the number of
//! agents. So a world may be endless, and bins that are side by side are also adjacent in memory.

use super::body::{Body, body_of};
use crate::crowd::member::Member;
use crate::crowd::roster::make_room;
use crate::crowd::status::sleep::WakeUps;
use crate::crowd::threads::for_each_pair;
use crate::crowd::vector::most;
use crate::geometry::Cell;
use crate::simd::prefetch;
use std::ops::Range;

/// Bins are 1, 2, 4, 8 or 16 cells wide.
const LEVELS: usize = 5;
/// The least number of bins: enough that the rows round one agent never overlap.
const FEWEST_BINS: usize = 4096;
/// The place of a member that has been put somewhere else since the index was built.
const MOVED: u32 = u32::MAX;
/// How far ahead members are fetched, since they drift out of the order of their bodies.
const PREFETCHED: usize = 16;

/// The bins of one class of sizes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Level {
    pub shift: u32,
    pub first: u32,
    /// A power of two, or 0 if no agent has this size.
    pub bins: u32,
    pub row: u32,
    /// The largest radius.
    pub widest: f32,
}

impl Level {
    #[inline(always)]
    pub fn bin(&self, x: i32, y: i32) -> u32 {
        (y as u32).wrapping_mul(self.row).wrapping_add(x as u32) & (self.bins - 1)
    }
}

/// Which bin a member belongs in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    levels: [Level; LEVELS],
    /// The levels from here on are empty.
    used: usize,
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
                let bins = count.max(FEWEST_BINS).next_power_of_two() as u32;
                *level = Level { shift, first, bins, row: bins.isqrt() | 1, ..*level };

                (first, layout.used) = (first + bins, shift as usize + 1);
            }
        }
        layout
    }

    #[inline(always)]
    pub fn key(&self, member: &Member) -> u32 {
        if let Some(level) = self.only_small() {
            return level.bin(member.spot.cell.x, member.spot.cell.y);
        }
        let (level, cell) = (&self.levels[level_of(member)], member.center().cell);
        level.first + level.bin(cell.x >> level.shift, cell.y >> level.shift)
    }

    #[inline(always)]
    pub fn only_small(&self) -> Option<&Level> {
        (self.used == 1).then_some(&self.levels[0])
    }

    #[inline(always)]
    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.levels[..self.used].iter().filter(|level| level.bins > 0)
    }
}

/// The bodies in order of their bins.
#[derive(Clone, Default)]
pub(crate) struct Bins {
    pub layout: Layout,
    /// Where each bin's bodies start, and where the last one's end.
    pub starts: Vec<u32>,
    pub bodies: Vec<Body>,
    /// For each body, where its member is.
    pub owners: Vec<u32>,
}

#[derive(Clone, Default)]
pub(crate) struct Index {
    pub bins: Bins,
    /// For each member, where its body is. Between a step's moves and its sort, the member's key.
    pub places: Vec<u32>,
    pub wake_ups: WakeUps,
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
        make_room(&mut self.bins.owners, members);
    }

    /// Builds it from the keys in `places`.
    pub fn sort(&mut self, members: &[Member], parallel: bool) {
        self.reserve(members.len());
        let Bins { layout, starts, bodies, owners } = &mut self.bins;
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
        bodies.resize(members.len(), Body::default());
        self.wake_ups.make_room(members.len());
        owners.resize(members.len(), 0);
        for (at, place) in self.places.iter_mut().enumerate().rev() {
            let start = &mut starts[*place as usize];
            *start -= 1;
            (*place, owners[*start as usize]) = (*start, at as u32);
        }
        for_each_pair((bodies, owners), parallel, |_, bodies, owners| {
            for (at, body) in bodies.iter_mut().enumerate() {
                if let Some(member) =
                    owners.get(at + PREFETCHED).and_then(|&owner| members.get(owner as usize))
                {
                    prefetch(member);
                }
                *body = body_of(&members[owners[at] as usize]);
            }
        });
        self.loose.clear();
        self.is_stale = false;
    }

    /// After the members were put in the order of their bodies.
    pub fn note_reorder(&mut self) {
        self.bins.owners.iter_mut().zip(0..).for_each(|(owner, at)| *owner = at);
    }

    /// Notes a change to a member that has neither moved nor grown.
    pub fn refresh(&mut self, at: usize, member: &Member) {
        if !self.is_stale {
            self.bins.bodies[self.places[at] as usize] = body_of(member);
        }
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
    #[inline]
    pub fn for_each_in(&self, first: Cell, last: Cell, mut visit: impl FnMut(usize)) {
        let bins = &self.bins;
        self.loose.iter().for_each(|&at| visit(at as usize));
        let mut visit_all = |bodies: Range<u32>| {
            for &at in &bins.owners[bodies.start as usize..bodies.end as usize] {
                if self.loose.is_empty() || self.places[at as usize] != MOVED {
                    visit(at as usize);
                }
            }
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
        let Bins { starts, bodies, owners, .. } = &self.bins;
        let numbers = [starts, owners, &self.places, &self.loose].map(Vec::capacity);
        numbers.iter().sum::<usize>() * size_of::<u32>()
            + self.wake_ups.heap_bytes()
            + bodies.capacity() * size_of::<Body>()
    }
}

impl Bins {
    /// Visits the bodies of `count` bins in a row, in two parts if it wraps round the table.
    #[inline(always)]
    pub fn row(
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
}
