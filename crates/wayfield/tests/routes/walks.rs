//! Pricing walks by the reference model.

use crate::common::model::{Agent, Graph};
use std::collections::{BTreeMap, HashMap};
use wayfield::{Cell, Grid, Rect, Route};

/// The reference graph, with its moves at hand.
pub struct Reference {
    pub graph: Graph,
    pub size: u32,
    prices: HashMap<(Cell, Cell, bool), i64>,
}

impl Reference {
    pub fn new(grid: &Grid, agent: &Agent) -> Self {
        Self::of(Graph::of_map(grid, agent), agent)
    }

    pub fn of(graph: Graph, agent: &Agent) -> Self {
        let mut prices = HashMap::new();
        for edge in &graph.edges {
            let price = prices.entry((edge.from, edge.to, edge.is_link)).or_insert(edge.cost);
            *price = edge.cost.min(*price);
        }
        Self { graph, size: agent.size, prices }
    }

    pub fn can_stand(&self, cell: Cell) -> bool {
        self.graph.footings.contains_key(&cell)
    }

    pub fn price(&self, from: Cell, to: Cell, is_link: bool) -> Option<i64> {
        self.prices.get(&(from, to, is_link)).copied()
    }

    /// The price of each move of a route that is not smoothed.
    pub fn prices_along(&self, route: &Route) -> Vec<Option<i64>> {
        let mut waypoint = 0;
        let price = |pair: &[Cell]| {
            let is_link = route.takes_link(waypoint);
            waypoint += usize::from(pair[1] == route.waypoints()[waypoint + 1]);
            self.price(pair[0], pair[1], is_link)
        };
        route.cells().windows(2).map(price).collect()
    }

    /// The cost of covering `target` from each cell.
    pub fn costs_to(&self, target: Cell) -> BTreeMap<Cell, i64> {
        let overhang = self.size as i32 - 1;
        let covering = Rect::spanning(target.offset(-overhang, -overhang), target);
        self.graph.costs(covering.cells().map(|cell| (cell, 0)), false)
    }

    /// From the agent at `position` to the nearest cell of `area`.
    pub fn squared_distance(&self, position: Cell, area: Rect) -> i64 {
        let own = Rect::new(position, self.size, self.size);
        own.cells().flat_map(|a| area.cells().map(move |b| squared(a, b))).min().unwrap()
    }
}

pub fn squared(a: Cell, b: Cell) -> i64 {
    i64::from(a.x - b.x).pow(2) + i64::from(a.y - b.y).pow(2)
}
