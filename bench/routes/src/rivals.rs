//! The baselines: Dijkstra's algorithm and A* on a binary heap, with flat arrays, precomputed move masks
//! and reused memory.

use crate::level::{Level, STEPS};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use wayfield::Cell;

pub struct Dijkstra {
    pub costs: Vec<u32>,
    /// Each cell's direction plus one, or 0.
    pub steps: Vec<u8>,
    heap: BinaryHeap<Reverse<u64>>,
}

impl Dijkstra {
    pub fn new(level: &Level) -> Self {
        let cells = level.terrain.len();
        Self { costs: vec![0; cells], steps: vec![0; cells], heap: BinaryHeap::new() }
    }

    pub fn solve(&mut self, level: &Level, target: u32) {
        self.costs.fill(u32::MAX);
        self.steps.fill(0);
        self.costs[target as usize] = 0;
        self.heap.push(Reverse(target.into()));
        while let Some(Reverse(entry)) = self.heap.pop() {
            let (cost, cell) = ((entry >> 32) as u32, entry as u32);
            if cost > self.costs[cell as usize] {
                continue;
            }
            for (source, direction) in level.neighbors(cell) {
                let total = cost + level.price(cell, direction);
                if total < self.costs[source as usize] {
                    self.costs[source as usize] = total;
                    self.steps[source as usize] = (direction as u8 ^ 1) + 1;
                    self.heap.push(Reverse(u64::from(total) << 32 | u64::from(source)));
                }
            }
        }
    }
}

/// It clears nothing between searches, and among equal totals goes on with the cell nearest to the goal.
pub struct AStar {
    /// For each cell, its cost and the search in which that was found.
    costs: Vec<(u32, u32)>,
    parents: Vec<u32>,
    search: u32,
    /// From the top: a total in 27 bits, roughly what is left in 15, and a cell in 22.
    heap: BinaryHeap<Reverse<u64>>,
    path: Vec<u32>,
}

impl AStar {
    pub fn new(level: &Level) -> Self {
        let (cells, (heap, path)) = (level.terrain.len(), Default::default());
        Self {
            costs: vec![(u32::MAX, 0); cells],
            parents: vec![u32::MAX; cells],
            search: 0,
            heap,
            path,
        }
    }

    /// The cost of the best route, whose cells it also lists.
    pub fn route(&mut self, level: &Level, start: Cell, goal: Cell) -> Option<u32> {
        let (width, first, last) = (level.bounds.width(), level.index(start), level.index(goal));
        let estimate = |x: i32, y: i32| {
            let (dx, dy) = (x.abs_diff(goal.x), y.abs_diff(goal.y));
            STEPS[0] * dx.max(dy) + (STEPS[1] - STEPS[0]) * dx.min(dy)
        };
        let key = |cost: u32, left: u32, cell: u32| {
            u64::from(cost + left) << 37 | u64::from(left >> 6) << 22 | u64::from(cell)
        };
        self.search += 1;
        self.heap.clear();
        self.costs[first as usize] = (0, self.search);
        self.heap.push(Reverse(key(0, estimate(start.x, start.y), first)));
        while let Some(Reverse(entry)) = self.heap.pop() {
            let cell = entry as u32 % (1 << 22);
            let (x, y, cost) =
                ((cell % width) as i32, (cell / width) as i32, self.costs[cell as usize].0);
            if (entry >> 37) as u32 > cost + estimate(x, y) {
                continue;
            }
            if cell == last {
                let parent = |&cell: &u32| (cell != first).then(|| self.parents[cell as usize]);
                self.path.clear();
                self.path.extend(std::iter::successors(Some(last), parent));
                return Some(cost);
            }
            for (next, direction) in level.neighbors(cell) {
                let (total, known) =
                    (cost + level.price(next, direction), self.costs[next as usize]);
                if known.1 != self.search || total < known.0 {
                    (self.costs[next as usize], self.parents[next as usize]) =
                        ((total, self.search), cell);
                    let (dx, dy) = crate::level::OFFSETS[direction];
                    self.heap.push(Reverse(key(total, estimate(x + dx, y + dy), next)));
                }
            }
        }
        None
    }
}
