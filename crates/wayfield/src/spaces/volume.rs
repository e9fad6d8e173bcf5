//! A box of voxels, for flyers and swimmers.

use super::blocks::{Blocks, DEAREST_STEP, STRIDES};
use super::{Space, price, sealed, spread_move_by_move};
use crate::check;
use crate::cost::Flow;
use crate::error::{Error, Result};
use crate::limits::{MAX_CELLS, MAX_SIDE};
use crate::simd::Backend;
use crate::store::{Journal, Revision};
use crate::units::{self, DIAGONAL, STRAIGHT};
use std::sync::Arc;

/// Units in a step along no, one, two and three axes.
const LENGTHS: [u32; 4] = [0, STRAIGHT, DIAGONAL, 707];

/// A cube of a [`Volume`], or a cell on one of several [`Floors`](super::Floors).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Voxel {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
    /// The layer, or the floor.
    pub z: i32,
}

impl Voxel {
    /// The voxel in column `x`, row `y` and layer `z`.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// Refuses a voxel outside a box that starts at the origin.
    pub(super) fn check(self, what: &'static str, size: [u32; 3]) -> Result<()> {
        let within = |(value, side): (i32, u32)| {
            check::number(what, value.into(), (0.0, f64::from(side) - 1.0), None)
        };
        [self.x, self.y, self.z].into_iter().zip(size).try_for_each(within)
    }
}

impl From<(i32, i32, i32)> for Voxel {
    fn from((x, y, z): (i32, i32, i32)) -> Self {
        Self::new(x, y, z)
    }
}

impl From<[i32; 3]> for Voxel {
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self::new(x, y, z)
    }
}

/// Which voxels an agent can step to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Neighbors {
    /// Those that share a face.
    Six,
    /// Those that share an edge or a corner too, if all voxels round that edge or corner are open.
    TwentySix,
}

/// A box of voxels. A step costs its length times the multiplier of the voxel that it enters.
#[derive(Clone, Debug)]
pub struct Volume {
    size: [u32; 3],
    neighbors: Neighbors,
    /// Units of a straight step onto each voxel; 0 for a wall. A shell of wall lies round the box.
    prices: Arc<Vec<u16>>,
    /// Bounds on the prices, which edits only widen.
    cheapest: u16,
    dearest: u16,
    /// The size with the shell, and with more wall up to whole blocks.
    padded: [usize; 3],
    journal: Journal<()>,
}

/// One of the 27 voxels round and at a place, as its offset on each axis plus one.
#[inline(always)]
const fn axes(neighbor: usize) -> [usize; 3] {
    [neighbor % 3, neighbor / 3 % 3, neighbor / 9]
}

/// For each of the 27: along how many axes it lies, and a bit for each voxel that must be open.
const STEPS: [(usize, u32); 27] = {
    let mut steps = [(0, 0); 27];
    let mut pair = 0;
    while pair < 27 * 27 {
        let (to, by) = (axes(pair / 27), axes(pair % 27));
        let is_passed = (by[0] == 1 || by[0] == to[0])
            && (by[1] == 1 || by[1] == to[1])
            && (by[2] == 1 || by[2] == to[2]);
        steps[pair / 27].0 = (to[0] != 1) as usize + (to[1] != 1) as usize + (to[2] != 1) as usize;
        steps[pair / 27].1 |= (is_passed as u32) << (pair % 27);
        pair += 1;
    }
    steps
};

impl Volume {
    /// A box of `size` voxels along x, y and z, starting at the origin. `multiplier_of` gives each
    /// voxel's multiplier, or `None` for a wall.
    ///
    /// # Errors
    /// If a side is 0 or over 16,384, there are more than 2²⁸ voxels (fewer in a very thin box), or a multiplier is not from
    /// 0 to 160.
    pub fn new(
        size: [u32; 3],
        neighbors: Neighbors,
        mut multiplier_of: impl FnMut(Voxel) -> Option<f64>,
    ) -> Result<Self> {
        size.into_iter().try_for_each(|side| {
            check::at_most("a side of the volume", side.into(), MAX_SIDE.into())
        })?;
        check::at_most(
            "the number of voxels",
            size.into_iter().map(u64::from).product(),
            MAX_CELLS,
        )?;
        if size.contains(&0) {
            return Err(Error::Empty { what: "the volume" });
        }
        let padded =
            [0, 1, 2].map(|axis| (size[axis] as usize + 1).next_multiple_of(STRIDES[axis]) + 1);
        let stored = padded.into_iter().map(|side| side as u64).product();
        check::at_most("the number of voxels, padded to whole blocks,", stored, 2 * MAX_CELLS)?;
        let mut prices = vec![0; stored as usize];
        let mut volume = Self {
            size,
            neighbors,
            prices: Arc::default(),
            cheapest: 0,
            dearest: 0,
            padded,
            journal: Journal::unique(),
        };
        for (y, z) in (0..size[2] as i32).flat_map(|z| (0..size[1] as i32).map(move |y| (y, z))) {
            let row = &mut prices[volume.offset(Voxel::new(0, y, z))..][..size[0] as usize];
            for (x, stored) in (0..).zip(row) {
                *stored = price(multiplier_of(Voxel::new(x, y, z)))?;
            }
        }
        volume.cheapest =
            prices.iter().map(|price| price.wrapping_sub(1)).fold(u16::MAX - 1, u16::min) + 1;
        volume.dearest = prices.iter().copied().fold(0, u16::max);
        volume.prices = Arc::new(prices);
        Ok(volume)
    }

    /// The number of voxels along x, y and z.
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    /// A voxel's multiplier; `None` in a wall or outside the box.
    pub fn multiplier(&self, voxel: impl Into<Voxel>) -> Option<f64> {
        let index = sealed::Moves::index(self, "", voxel.into()).ok()?;
        Some(self.prices[index]).filter(|&price| price > 0).map(units::to_cells)
    }

    /// Sets a voxel's multiplier; `None` makes it a wall.
    ///
    /// # Errors
    /// If it is outside the box, or the multiplier is not from 0 to 160.
    pub fn set_multiplier(
        &mut self,
        voxel: impl Into<Voxel>,
        multiplier: impl Into<Option<f64>>,
    ) -> Result<()> {
        let (index, price) = (
            sealed::Moves::index(self, "a voxel's coordinate", voxel.into())?,
            price(multiplier.into())?,
        );
        Arc::make_mut(&mut self.prices)[index] = price;
        self.cheapest = if price > 0 { price.min(self.cheapest) } else { self.cheapest };
        self.dearest = self.dearest.max(price);
        self.journal.record(());
        Ok(())
    }

    #[inline(always)]
    fn strides(&self) -> [usize; 3] {
        [1, self.padded[0], self.padded[0] * self.padded[1]]
    }

    fn offset(&self, Voxel { x, y, z }: Voxel) -> usize {
        [x, y, z]
            .into_iter()
            .zip(self.strides())
            .map(|(value, stride)| (value + 1) as usize * stride)
            .sum()
    }

    #[inline(always)]
    fn beside(&self, index: usize, neighbor: usize) -> usize {
        let ([x, y, z], [_, row, layer]) = (axes(neighbor), self.strides());
        index + x + y * row + z * layer - (1 + row + layer)
    }

    /// A bit for each of the 27 that passes a test.
    #[inline(always)]
    fn bits_around<T: Copy>(
        &self,
        index: usize,
        values: &[T],
        test: impl Fn(usize, T) -> bool,
    ) -> u32 {
        let mut bits = 0;
        for first in [0, 3, 6, 9, 12, 15, 18, 21, 24] {
            let row = &values[self.beside(index, first)..][..3];
            for (neighbor, &value) in (first..).zip(row) {
                bits |= u32::from(test(neighbor, value)) << neighbor;
            }
        }
        bits
    }
}

#[inline(always)]
fn step_units(price: u16, axes: usize) -> u32 {
    (u32::from(price) * LENGTHS[axes] + STRAIGHT / 2) / STRAIGHT
}

impl Space for Volume {
    type Place = Voxel;
}

#[allow(private_interfaces)]
impl sealed::Moves<Voxel> for Volume {
    fn revision(&self) -> Revision {
        self.journal.revision()
    }

    fn len(&self) -> usize {
        self.prices.len()
    }

    fn index(&self, what: &'static str, place: Voxel) -> Result<usize> {
        place.check(what, self.size).map(|()| self.offset(place))
    }

    fn place(&self, index: usize) -> Voxel {
        let [_, row, layer] = self.strides();
        [index % row, index % layer / row, index / layer].map(|padded| padded as i32 - 1).into()
    }

    #[inline(always)]
    fn is_open(&self, index: usize) -> bool {
        self.prices[index] > 0
    }

    fn cheapest(&self) -> u32 {
        self.cheapest.into()
    }

    #[inline]
    fn moves(&self, index: usize, flow: Flow) -> impl Iterator<Item = (usize, u32)> + Clone {
        let open = self.bits_around(index, &self.prices, |_, price| price > 0);
        let most_axes = if self.neighbors == Neighbors::Six { 1 } else { 3 };
        let allowed = STEPS.iter().enumerate().filter(move |(_, (axes, needed))| {
            (1..=most_axes).contains(axes) && open & needed == *needed
        });
        allowed.map(move |(neighbor, &(axes, _))| {
            let other = self.beside(index, neighbor);
            (other, step_units(self.prices[if flow == Flow::Inward { other } else { index }], axes))
        })
    }

    fn estimate(&self, from: usize, to: usize) -> u64 {
        let (a, b) = (self.place(from), self.place(to));
        let mut gaps = [a.x.abs_diff(b.x), a.y.abs_diff(b.y), a.z.abs_diff(b.z)].map(u64::from);
        gaps.sort_unstable();
        let [one, two, three] = [1, 2, 3].map(|axes| u64::from(step_units(self.cheapest, axes)));
        match self.neighbors {
            Neighbors::Six => gaps.iter().sum::<u64>() * one,
            // Rounding could make a longer diagonal the better buy, were it not capped.
            _ => gaps[2] * one + gaps[1] * (two - one) + gaps[0] * (three - two).min(two - one),
        }
    }

    fn near(&self, index: usize, radius: i32) -> impl Iterator<Item = (i32, usize)> {
        let own = self.place(index);
        let along = move |middle: i32, side: u32| {
            ((middle - radius).max(0)..=(middle + radius).min(side as i32 - 1))
                .map(move |at| (at, (at - middle).pow(2)))
        };
        along(own.z, self.size[2]).flat_map(move |z| {
            along(own.y, self.size[1]).flat_map(move |y| {
                along(own.x, self.size[0])
                    .map(move |x| (x.1 + y.1 + z.1, self.offset(Voxel::new(x.0, y.0, z.0))))
            })
        })
    }

    fn sweep(&self, costs: &mut [u32], goals: &[usize], cap: u32) -> Option<bool> {
        let steps = [1, 2, 3].map(|axes| step_units(self.cheapest, axes));
        let is_level = self.cheapest == self.dearest && steps[2] <= DEAREST_STEP;
        // A goal of the highest worth has the cost that stands for a wall.
        let applies = is_level
            && self.neighbors == Neighbors::TwentySix
            && goals.iter().all(|&goal| costs[goal] > 0);
        applies
            .then(|| Backend::default().run(Blocks { costs, size: self.padded, steps, cap, goals }))
    }

    /// Compares all 26 offers without a branch. Few win, and only those are checked for corners.
    #[inline(always)]
    fn spread(
        &self,
        index: usize,
        flow: Flow,
        costs: &mut [u32],
        mut lowered: impl FnMut(usize, u32) -> u32,
    ) {
        if flow != Flow::Inward || self.neighbors == Neighbors::Six {
            return spread_move_by_move(self, index, flow, costs, lowered);
        }
        let offer = |axes| {
            costs[index]
                .saturating_add(step_units(self.prices[index], axes))
                .min(units::HIGHEST + 1)
        };
        let offers = [offer(0), offer(1), offer(2), offer(3)];
        let mut beaten =
            self.bits_around(index, costs, |neighbor, cost| offers[STEPS[neighbor].0] < cost);
        if beaten == 0 {
            return;
        }
        let open = self.bits_around(index, &self.prices, |_, price| price > 0);
        while beaten != 0 {
            let neighbor = beaten.trailing_zeros() as usize;
            beaten &= beaten - 1;
            let (axes, needed) = STEPS[neighbor];
            if open & needed == needed {
                let other = self.beside(index, neighbor);
                costs[other] = lowered(other, offers[axes]);
            }
        }
    }
}
