//! Finding the neighbours of four agents.
//!
//! A row of bins is one run of blips, and eight of those are measured at once.

use super::body::BLIP_UNITS;
use super::index::{Bins, Level, RUN};
use crate::crowd::contacts::NOTICE;
use crate::crowd::lanes::LANES;
use crate::crowd::vector::scramble;
use bytemuck::cast;
use std::ops::Range;
use wide::{i16x8, i32x4};

/// The most agents that are looked at in one row of bins, so that a heap takes linear time.
const MOST_IN_ROW: u32 = 48;

/// One neighbour for each of four agents. An agent that has no more has itself.
pub(crate) type Round = [u32; LANES];
pub(crate) const MOST_ROUNDS: usize = 512;
type Rounds = [Round; MOST_ROUNDS];

/// What tells whether a blip is near one agent.
#[derive(Clone, Copy)]
struct Scope {
    center: i16x8,
    squared_reach: i32x4,
}

impl Bins {
    /// Lists at least the bodies that each of `own` notices, and gives the number of rounds. In a heap
    /// it lists some of them, chosen by `tick`. An agent's list does not depend on the other three.
    #[inline(always)]
    pub fn near(&self, own: Round, tick: u32, rounds: &mut Rounds) -> usize {
        match self.near_in_nine_bins(own, rounds) {
            Some(count) => count,
            None => self.near_anywhere(own, tick, rounds),
        }
    }

    /// The usual case: all agents are small, and no row is full or wraps round the table.
    #[inline(always)]
    fn near_in_nine_bins(&self, own: Round, rounds: &mut Rounds) -> Option<usize> {
        const NO_MORE: u32 = 1 << (3 * RUN);
        let level = self.layout.only_small()?;
        let (mut hits, mut firsts) = ([0u32; LANES], [[0u32; 4]; LANES]);
        let mut longest = 0;
        for lane in 0..LANES {
            let [x, y, ..] = self.bodies[own[lane] as usize].place;
            let scope = self.scope(own[lane], 2.0 * level.widest);
            for row in 0..3 {
                let bin = level.bin(x as i32 - 1, y as i32 + row as i32 - 1) as usize;
                let &[first, _, _, end] = self.starts.get(bin..bin + 4)? else { return None };
                longest = longest.max(end - first);
                hits[lane] |= self.hits(scope, first, (end - first) % 32) << (RUN * row);
                firsts[lane][row as usize] = first;
            }
            hits[lane] &= !(1 << ((RUN + own[lane] - firsts[lane][1]) % 32));
            firsts[lane][3] = own[lane];
        }
        if longest > RUN {
            return None;
        }
        let mut count = 0;
        // An empty round is cheaper than a branch that cannot be foreseen.
        while count == 0 || hits != [0; LANES] {
            for lane in 0..LANES {
                let bit = (hits[lane] | NO_MORE).trailing_zeros();
                rounds[count % 32][lane] = firsts[lane][(bit / RUN % 4) as usize] + bit % RUN;
                hits[lane] &= hits[lane].wrapping_sub(1);
            }
            count += 1;
        }
        Some(count)
    }

    #[inline(never)]
    fn near_anywhere(&self, own: Round, tick: u32, rounds: &mut Rounds) -> usize {
        let mut counts = [0; LANES];
        for (lane, count) in counts.iter_mut().enumerate() {
            for level in self.layout.levels() {
                self.for_each_near(own[lane], level, tick, |other| {
                    if let Some(round) = rounds.get_mut(*count) {
                        round[lane] = other;
                        *count += usize::from(other != own[lane]);
                    }
                });
            }
        }
        let most = counts.into_iter().fold(0, usize::max);
        for (lane, count) in counts.into_iter().enumerate() {
            rounds[count..most].iter_mut().for_each(|round| round[lane] = own[lane]);
        }
        most
    }

    #[inline(always)]
    fn for_each_near(&self, own: u32, level: &Level, tick: u32, mut visit: impl FnMut(u32)) {
        let body = &self.bodies[own as usize];
        let contact = body.radius() + level.widest;
        let (scope, reach) =
            (self.scope(own, contact), ((contact - 1e-3) as i32 >> level.shift) + 1);
        let [x, y] = [0, 1].map(|axis| body.place[axis] as i32 >> level.shift);
        for y in y - reach..y + reach + 1 {
            self.row(
                level,
                (x - reach, y),
                2 * reach as u32 + 1,
                |Range { mut start, mut end }| {
                    if end - start > MOST_IN_ROW {
                        start += scramble(own ^ tick << 24) % (end - start - MOST_IN_ROW + 1);
                        end = start + MOST_IN_ROW;
                    }
                    let (mut hits, mut first) = (0u64, start);
                    while first < end {
                        hits |= u64::from(self.hits(scope, first, RUN.min(end - first)))
                            << (first - start);
                        first += RUN;
                    }
                    while hits != 0 {
                        visit(start + hits.trailing_zeros());
                        hits &= hits - 1;
                    }
                },
            );
        }
    }

    /// For others that touch body `own` at a distance of at most `contact`.
    #[inline(always)]
    fn scope(&self, own: u32, contact: f32) -> Scope {
        // Blips and radii are rounded.
        let reach = (NOTICE * BLIP_UNITS * contact) as i32 + 4;
        Scope {
            center: cast(i32x4::splat(cast(self.blips[own as usize]))),
            squared_reach: i32x4::splat(reach * reach),
        }
    }

    /// A bit for each of up to [`RUN`] bodies, set if it may be in scope.
    #[inline(always)]
    fn hits(&self, scope: Scope, first: u32, count: u32) -> u32 {
        let run = self.blips.get(first as usize..first as usize + RUN as usize);
        let Some(&run) = run.and_then(<[_]>::first_chunk::<{ RUN as usize }>) else { return 0 };
        let [low, high]: [i16x8; 2] = cast(run);
        let (low, high) = (low - scope.center, high - scope.center);
        let hits = low.dot(low).simd_lt(scope.squared_reach).to_bitmask()
            | high.dot(high).simd_lt(scope.squared_reach).to_bitmask() << 4;
        hits & !(u32::MAX << count)
    }
}
