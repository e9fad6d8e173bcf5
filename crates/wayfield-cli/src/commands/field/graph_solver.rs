//! A field on hexagons or diamonds.

use super::probe::{Parts, Probe};
use super::solver::{Solver, Task};
use crate::Result;
use crate::nodes::{cell_of, nearest_open, node_of};
use crate::places::is_open;
use wayfield::spaces::{Graph, SpaceField};
use wayfield::{Backend, Cell, Step};
use wayfield_io::{Map, Picture, Stagger, staggered_heat_map};
use xxhash_rust::xxh3::Xxh3;

pub struct GraphSolver<'a> {
    task: Task<'a>,
    stagger: Stagger,
    graph: Graph,
    field: SpaceField<Graph>,
}

impl<'a> GraphSolver<'a> {
    pub fn new(task: Task<'a>, stagger: Stagger, map: &Map) -> Result<Self> {
        if task.flee.is_some() || task.agent.without_gpu().1 {
            return Err("--flee and --backend gpu are for maps of square cells".into());
        }
        Ok(Self { graph: task.agent.graph(stagger, map)?, task, stagger, field: SpaceField::new() })
    }

    fn costs(&self) -> impl Iterator<Item = Option<f64>> {
        (0..self.graph.node_count()).map(|node| self.field.cost(node))
    }

    /// Where the route from a node ends, and what its cost is made of.
    fn route(&self, map: &Map, start: u32) -> Option<(Cell, Parts)> {
        let nodes: Vec<_> = self.field.path(start).collect();
        let (&last, cell) = (nodes.last()?, |node| cell_of(self.task.area, node));
        let mut parts = Parts { worth: 0.0 - self.field.cost(last)?, ..Parts::default() };
        for step in nodes.windows(2) {
            let (from, to, grid) = (cell(step[0]), cell(step[1]), map.grid());
            let length = self.stagger.distance(from, to);
            parts.terrain += length * (map.profile().multiplier(grid.terrain(to)?)? - 1.0);
            let entered = grid.structure_at(to).filter(|&id| grid.structure_at(from) != Some(id));
            parts.breaching +=
                entered.and_then(|id| grid.structure(id)).map_or(0.0, |s| s.get_breach_cost());
        }
        // Each step's cost is rounded, and the parts must add up to the whole.
        parts.walking = self.field.cost(start)? + parts.worth - parts.terrain - parts.breaching;
        Some((cell(last), parts))
    }
}

impl Solver for GraphSolver<'_> {
    fn solve(&mut self, map: &Map) -> Result<()> {
        self.field = SpaceField::new();
        self.field.set_range(self.task.range)?;
        for &(area, worth) in &self.task.goals {
            for cell in area.cells().filter(|&cell| is_open(map, cell)) {
                self.field.add_goal(node_of(self.task.area, cell), worth)?;
            }
        }
        Ok(self.field.update(&self.graph).map(drop)?)
    }

    /// A graph's field has no repair.
    fn repair(&mut self, map: &Map) -> Result<()> {
        self.graph = self.task.agent.graph(self.stagger, map)?;
        self.solve(map)
    }

    fn reached(&self) -> u64 {
        self.costs().flatten().count() as u64
    }

    fn backend(&self) -> &'static str {
        Backend::Portable.name()
    }

    fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for (cost, node) in self.costs().zip(0u32..) {
            hasher.update(&cost.unwrap_or(f64::INFINITY).to_le_bytes());
            hasher.update(&self.field.step(node).toward().unwrap_or(node).to_le_bytes());
        }
        hasher.digest()
    }

    fn probe(&self, map: &Map, cell: Cell) -> Result<Probe> {
        let (area, node) = (self.task.area, node_of(self.task.area, cell));
        let step = match self.field.step(node) {
            Step::Outside(_) => Step::Outside(None),
            _ if !is_open(map, cell) => Step::InWall(nearest_open(map, self.stagger, cell)),
            Step::Go(next) => Step::Go(cell_of(area, next)),
            Step::Arrived(goal) => Step::Arrived(goal),
            Step::TooFar => Step::TooFar,
            _ => Step::Unreachable,
        };
        Ok(Probe { cell, cost: self.field.cost(node), step, route: self.route(map, node) })
    }

    fn export_costs(&self, costs: &mut [f64]) -> Result<()> {
        costs
            .iter_mut()
            .zip(self.costs())
            .for_each(|(to, cost)| *to = cost.unwrap_or(f64::INFINITY));
        Ok(())
    }

    fn heat_map(&self, map: &Map, starts: &[Cell]) -> Result<Picture> {
        Ok(staggered_heat_map(self.stagger, map, &self.field, starts)?)
    }
}
