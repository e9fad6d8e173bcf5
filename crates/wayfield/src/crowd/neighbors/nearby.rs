//! Finding the neighbours of several agents at once, one in each lane.
//!
//! A row of bins is one run of bodies. All lanes go through their rows side by side, and a lane that
//! has no more is masked, so an agent's neighbours never depend on who is in the other lanes.

use super::index::{Bins, Level};
use crate::crowd::lanes::{Vectors, floor};
use crate::simd::{Floats, Ints, Lanes, Mask};

/// The most agents that are looked at in one row of bins, so that a heap takes linear time.
const MOST_IN_ROW: i32 = 32;
/// The bits of a body's place. [`MAX_AGENTS`](crate::limits::MAX_AGENTS) is less than all ones.
const PLACE_BITS: u32 = 24;
const NOBODY: i32 = i32::MAX;

/// A circle for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Circles<L> {
    pub cell: [Ints<L>; 2],
    /// From the first corner of that cell.
    pub center: Vectors<L>,
    pub radius: Floats<L>,
}

impl Bins {
    /// Visits at least the bodies of one level whose centres are in the circles of the `wanted` lanes,
    /// with the lanes that have one. Of a heap it visits a part, which `salt` chooses.
    #[inline(always)]
    pub fn for_each_in<L: Lanes>(
        &self,
        level: &Level,
        circles: Circles<L>,
        (wanted, salt): (Mask<L>, Ints<L>),
        mut visit: impl FnMut(Ints<L>, Mask<L>),
    ) {
        let Circles { cell, center, radius } = circles;
        let starts = &self.starts[level.first as usize..][..=level.bins as usize];
        let (past_last, wrap) = (starts[level.bins as usize] as i32, level.bins as i32 - 1);
        let (population, side) = (past_last - starts[0] as i32, (1 << level.shift) as f32);
        let mut row = (cell[1] + floor(center.y - radius)) >> level.shift;
        let rows_end = ((cell[1] + floor(center.y + radius)) >> level.shift) + 1;
        loop {
            let has_row = wanted & row.lt(rows_end);
            if !has_row.any() {
                return;
            }
            let top = ((row << level.shift) - cell[1]).to_floats() - center.y;
            let off_center = top.max(-top - side).max(0.0);
            let half = (radius * radius - off_center * off_center).max(0.0).sqrt();
            let left = (cell[0] + floor(center.x - half)) >> level.shift;
            let right = (cell[0] + floor(center.x + half)) >> level.shift;
            let row_start = row * level.row as i32;
            let (first, end) = ((row_start + left) & wrap, (row_start + right + 1) & wrap);
            let mut place = first.gather(starts);
            let wrapped = Ints::from(population).only(end.lt(first));
            let mut count = (end.gather(starts) + wrapped - place).only(has_row);
            if count.gt(MOST_IN_ROW).any() {
                let share = (scrambled(salt + row) & 0xffff).to_floats() * (1.0 / 65_536.0);
                place =
                    place + ((count - (MOST_IN_ROW - 1)).max(0).to_floats() * share).truncated();
                count = count.min(MOST_IN_ROW);
            }
            let end = place + count;
            loop {
                let is_there = place.lt(end);
                if !is_there.any() {
                    break;
                }
                visit(place.or_where(place.gt(past_last - 1), place - population), is_there);
                place = place + 1;
            }
            row = row + 1;
        }
    }
}

/// Stirs the bits of each number.
#[inline(always)]
pub(crate) fn scrambled<L: Lanes>(numbers: Ints<L>) -> Ints<L> {
    let numbers = numbers * 0x2c1b_3c6d;
    ((numbers + (numbers >> 15)) * 0x297a_2d39) >> 16
}

/// For each lane, the `N` nearest of the bodies that it was offered.
pub(crate) struct Nearest<L, const N: usize>([Ints<L>; N]);

impl<L: Lanes, const N: usize> Nearest<L, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([NOBODY.into(); N])
    }

    /// `remoteness` is from -1 to 1, and counts in 256 steps.
    #[inline(always)]
    pub fn offer(&mut self, places: Ints<L>, remoteness: Floats<L>, is_there: Mask<L>) {
        let rank = (remoteness * 127.0).clamp(-127.0, 127.0).truncated() << PLACE_BITS;
        let mut key = Ints::from(NOBODY).or_where(is_there, rank | places);
        for kept in &mut self.0 {
            (*kept, key) = (key.min(*kept), key.max(*kept));
        }
    }

    /// The places of the `n`th nearest, and the lanes that have one. `None` if no lane has.
    #[inline(always)]
    pub fn get(&self, n: usize) -> Option<(Ints<L>, Mask<L>)> {
        let key = *self.0.get(n)?;
        let is_there = key.lt(NOBODY);
        if is_there.any() { Some((key & ((1 << PLACE_BITS) - 1), is_there)) } else { None }
    }
}
