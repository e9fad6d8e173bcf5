//! The cost model, written as it is specified and with no thought for speed. It shares no code
//! with the library, and reads the grid only cell by cell.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use wayfield::{Cell, Diagonals, Grid, Layer, Passage, Profile, Rect, StructureId, Tags, Terrain};

pub const UNITS: f64 = 408.0;
pub const LIMIT: i64 = 4_000_000 * 408;
/// In the order that breaks ties.
pub const OFFSETS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (-1, 1), (1, -1)];

pub fn units(cells: f64) -> i64 {
    (cells * UNITS).round() as i64
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    Cost(f64),
    Wall,
    Avoided,
}

/// A profile as plain data.
#[derive(Clone, Debug)]
pub struct Agent {
    /// By the terrain's number.
    pub grounds: Vec<Ground>,
    pub rules: Vec<(Tags, Passage)>,
    pub otherwise: Passage,
    pub diagonals: Diagonals,
    pub unit_diagonals: bool,
    pub size: u32,
    pub layers: Vec<(Layer, f64)>,
    pub refused_links: Tags,
}

impl Default for Agent {
    fn default() -> Self {
        Self {
            grounds: vec![Ground::Cost(1.0), Ground::Wall],
            rules: Vec::new(),
            otherwise: Passage::Breach(1.0),
            diagonals: Diagonals::Strict,
            unit_diagonals: false,
            size: 1,
            layers: Vec::new(),
            refused_links: Tags::NONE,
        }
    }
}

impl Agent {
    pub fn profile(&self) -> Profile {
        let mut profile = Profile::default()
            .other_structures(self.otherwise)
            .diagonals(self.diagonals)
            .unit_diagonals(self.unit_diagonals)
            .size(self.size)
            .refuse_links(self.refused_links);
        for (ground, kind) in self.grounds.iter().zip((0..).map(Terrain::new)) {
            profile = match *ground {
                Ground::Cost(multiplier) => profile.terrain(kind, multiplier),
                Ground::Wall => profile.wall(kind),
                Ground::Avoided => profile.avoid(kind),
            };
        }
        let profile = self.rules.iter().fold(profile, |p, &(tags, rule)| p.structures(tags, rule));
        self.layers.iter().fold(profile, |p, &(layer, weight)| p.penalty(layer, weight))
    }
}

/// What an agent covers at a position that it can stand on.
#[derive(Clone, Debug, Default)]
pub struct Footing {
    pub multiplier: f64,
    pub penalty: i64,
    pub structures: BTreeMap<StructureId, i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub from: Cell,
    pub to: Cell,
    pub cost: i64,
    pub is_link: bool,
}

/// Every position and move of one agent, among some cells of a grid.
#[derive(Default)]
pub struct Graph {
    pub footings: BTreeMap<Cell, Footing>,
    /// Positions that only avoided terrain keeps from having a footing.
    pub avoided: BTreeSet<Cell>,
    pub edges: Vec<Edge>,
}

impl Graph {
    /// All but the `covered` cells count as walls.
    pub fn new(grid: &Grid, agent: &Agent, covered: &BTreeSet<Cell>) -> Self {
        let mut graph = Self::default();
        for &cell in covered {
            match footing(grid, agent, covered, cell) {
                Some((footing, false)) => _ = graph.footings.insert(cell, footing),
                Some((_, true)) => _ = graph.avoided.insert(cell),
                None => {}
            }
        }
        let starts = graph.footings.keys();
        let steps = starts.flat_map(|&from| OFFSETS.map(|offset| graph.step(agent, from, offset)));
        let links =
            grid.links().filter(|(_, link)| !link.get_tags().intersects(agent.refused_links));
        let links = links.map(|(_, link)| {
            let (from, to) = (link.start(), link.end());
            let cost = units(link.get_cost()).max(1) + graph.entry(from, to)?;
            Some(Edge { from, to, cost, is_link: true })
        });
        graph.edges = steps.chain(links).flatten().collect();
        graph
    }

    pub fn of_map(grid: &Grid, agent: &Agent) -> Self {
        Self::new(grid, agent, &grid.bounds().expect("a bounded grid").cells().collect())
    }

    /// Dijkstra's algorithm: the cost of getting to a seed, or with `outward`, from one.
    pub fn costs(
        &self,
        seeds: impl IntoIterator<Item = (Cell, i64)>,
        outward: bool,
    ) -> BTreeMap<Cell, i64> {
        let mut onward: BTreeMap<Cell, Vec<(Cell, i64)>> = BTreeMap::new();
        for edge in &self.edges {
            let (near, far) = if outward { (edge.from, edge.to) } else { (edge.to, edge.from) };
            onward.entry(near).or_default().push((far, edge.cost));
        }
        let seeds = seeds.into_iter().filter(|(cell, _)| self.footings.contains_key(cell));
        let mut open: BinaryHeap<_> = seeds.map(|(cell, cost)| Reverse((cost, cell))).collect();
        let mut costs = BTreeMap::new();
        while let Some(Reverse((cost, cell))) = open.pop() {
            if let std::collections::btree_map::Entry::Vacant(entry) = costs.entry(cell) {
                entry.insert(cost);
                let moves = onward.get(&cell).into_iter().flatten();
                open.extend(moves.map(|&(far, step)| Reverse((cost + step, far))));
            }
        }
        costs
    }

    fn entry(&self, from: Cell, to: Cell) -> Option<i64> {
        Some(self.entered(from, to)?.sum::<i64>() + self.footings[&to].penalty)
    }

    fn entered(&self, from: Cell, to: Cell) -> Option<impl Iterator<Item = i64>> {
        let (before, after) = (self.footings.get(&from)?, self.footings.get(&to)?);
        Some(
            after
                .structures
                .iter()
                .filter(|(id, _)| !before.structures.contains_key(id))
                .map(|(_, &c)| c),
        )
    }

    fn step(&self, agent: &Agent, from: Cell, (dx, dy): (i32, i32)) -> Option<Edge> {
        let to = from.offset(dx, dy);
        let is_diagonal = dx != 0 && dy != 0;
        let is_free = |side| self.entered(from, side).is_some_and(|entered| entered.count() == 0);
        let sides = [from.offset(dx, 0), from.offset(0, dy)];
        let is_allowed = match agent.diagonals {
            _ if !is_diagonal => true,
            Diagonals::Strict => sides.into_iter().all(is_free),
            Diagonals::Loose => sides.into_iter().any(is_free),
            Diagonals::Always => true,
            _ => false,
        };
        let length = if is_diagonal && !agent.unit_diagonals { 577.0 } else { 408.0 };
        let walk = ((length * self.footings.get(&to)?.multiplier).round() as i64).max(1);
        is_allowed.then_some(Edge { from, to, cost: walk + self.entry(from, to)?, is_link: false })
    }
}

/// `None` in a wall; else also whether avoided terrain is covered.
fn footing(
    grid: &Grid,
    agent: &Agent,
    covered: &BTreeSet<Cell>,
    at: Cell,
) -> Option<(Footing, bool)> {
    let (mut footing, mut avoided) = (Footing::default(), false);
    for cell in Rect::new(at, agent.size, agent.size).cells() {
        let kind = grid.terrain(*covered.get(&cell)?)?.kind();
        match agent.grounds.get(usize::from(kind)).unwrap_or(&Ground::Cost(1.0)) {
            Ground::Cost(multiplier) => footing.multiplier = footing.multiplier.max(*multiplier),
            Ground::Avoided => avoided = true,
            Ground::Wall => return None,
        }
        let weighed = |&(layer, weight)| {
            let weight: f64 = weight;
            (units(grid.penalty(layer, cell)) as f64 * weight).round() as i64
        };
        footing.penalty = footing.penalty.max(agent.layers.iter().map(weighed).sum());
        let Some(id) = grid.structure_at(cell) else { continue };
        let structure = grid.structure(id)?;
        let rule = agent.rules.iter().find(|(tags, _)| tags.intersects(structure.get_tags()));
        let cost = match rule.map_or(agent.otherwise, |rule| rule.1) {
            Passage::Ignore => continue,
            Passage::Open(cost) => cost,
            Passage::Breach(factor) => structure.get_breach_cost() * factor,
            _ => return None,
        };
        footing.structures.insert(id, units(cost));
    }
    Some((footing, avoided))
}
