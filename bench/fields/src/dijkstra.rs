//! The baselines: Dijkstra's algorithm over flat arrays with precomputed move masks, on a binary
//! heap and on buckets. They reuse their memory, and find costs only, not steps.

use crate::maps::Map;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use wayfield::{Cell, Field};

const OFFSETS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (-1, 1), (1, -1)];
pub const STEPS: [u32; 2] = [408, 577];

pub struct Dijkstra {
    /// For each cell, the directions from which an agent can step onto it.
    masks: Vec<u8>,
    /// For each cell, what a straight and a diagonal step onto it cost; empty on a plain map.
    prices: Vec<[u32; 2]>,
    strides: [isize; 8],
    pub costs: Vec<u32>,
    heap: BinaryHeap<Reverse<u64>>,
    buckets: Vec<Vec<(u32, u32)>>,
}

impl Dijkstra {
    pub fn new(map: &Map) -> Self {
        let is_open =
            |cell: Cell| map.bounds().index_of(cell).is_some_and(|at| map.terrain[at] > 0);
        let is_free = |cell: Cell| is_open(cell) && map.breach[map.index(cell)] == 0;
        let mask = |cell: Cell| {
            let can_come = |(dx, dy)| {
                let sides = dx == 0
                    || dy == 0
                    || is_free(cell.offset(dx, 0)) && is_free(cell.offset(0, dy));
                is_open(cell) && is_open(cell.offset(dx, dy)) && sides
            };
            (0..8).map(|direction| u8::from(can_come(OFFSETS[direction])) << direction).sum()
        };
        let price = |(&terrain, &breach)| {
            STEPS.map(|step| step * u32::from(terrain) + STEPS[0] * u32::from(breach))
        };
        let mut prices: Vec<[u32; 2]> = map.terrain.iter().zip(&map.breach).map(price).collect();
        let dearest = prices.iter().map(|price| price[1]).max().unwrap();
        if dearest == STEPS[1] {
            prices.clear();
        }
        Self {
            masks: map.bounds().cells().map(mask).collect(),
            prices,
            strides: OFFSETS.map(|(dx, dy)| (dy * map.width as i32 + dx) as isize),
            costs: vec![u32::MAX; map.terrain.len()],
            heap: BinaryHeap::new(),
            buckets: vec![Vec::new(); (dearest / STEPS[0] + 2).next_power_of_two() as usize],
        }
    }

    pub fn solve_by_heap(&mut self, goal: usize) {
        let mut heap = std::mem::take(&mut self.heap);
        self.start(goal);
        heap.push(Reverse(goal as u64));
        while let Some(Reverse(entry)) = heap.pop() {
            self.settle((entry >> 32) as u32, entry as u32, |cost, cell| {
                heap.push(Reverse(u64::from(cost) << 32 | u64::from(cell)));
            });
        }
        self.heap = heap;
    }

    /// A bucket is as wide as the cheapest step, so the order within one does not matter.
    pub fn solve_by_buckets(&mut self, goal: usize) {
        let mut buckets = std::mem::take(&mut self.buckets);
        let wrap = buckets.len() - 1;
        self.start(goal);
        buckets[0].push((0, goal as u32));
        let (mut waiting, mut current) = (1, 0);
        while waiting > 0 {
            let mut bucket = std::mem::take(&mut buckets[current & wrap]);
            waiting -= bucket.len();
            for (cost, cell) in bucket.drain(..) {
                self.settle(cost, cell, |cost, cell| {
                    buckets[(cost / STEPS[0]) as usize & wrap].push((cost, cell));
                    waiting += 1;
                });
            }
            buckets[current & wrap] = bucket;
            current += 1;
        }
        self.buckets = buckets;
    }

    /// The cells that can step onto `cell`, with what that costs.
    pub fn sources(&self, cell: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let (strides, mut mask) = (self.strides, self.masks[cell as usize]);
        let prices = self.prices.get(cell as usize).copied().unwrap_or(STEPS);
        std::iter::from_fn(move || {
            let direction = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some((cell.wrapping_add_signed(strides[direction] as i32), prices[direction / 4]))
        })
    }

    pub fn assert_same_as(&self, field: &Field, map: &Map) {
        let mut found = vec![0.0; self.costs.len()];
        field.export_costs(map.bounds(), &mut found).unwrap();
        let in_units = found.iter().map(|cost| (cost * f64::from(STEPS[0])).round() as u32);
        assert!(in_units.eq(self.costs.iter().copied()), "the costs differ on {}", map.name);
    }

    fn start(&mut self, goal: usize) {
        self.costs.fill(u32::MAX);
        self.costs[goal] = 0;
    }

    #[inline(always)]
    fn settle(&mut self, cost: u32, cell: u32, mut push: impl FnMut(u32, u32)) {
        if cost > self.costs[cell as usize] {
            return;
        }
        let mut mask = self.masks[cell as usize];
        let prices = self.prices.get(cell as usize).unwrap_or(&STEPS).map(|price| cost + price);
        while mask != 0 {
            let direction = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            let source = (cell as usize).wrapping_add_signed(self.strides[direction]);
            if prices[direction / 4] < self.costs[source] {
                self.costs[source] = prices[direction / 4];
                push(prices[direction / 4], source as u32);
            }
        }
    }
}
