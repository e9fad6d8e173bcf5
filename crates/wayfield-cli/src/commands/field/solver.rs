//! What `field` asks of a field, on square cells or on others.

use super::probe::Probe;
use crate::Result;
use crate::field_args::SolverArgs;
use wayfield::{Cell, Rect};
use wayfield_io::{Map, Picture};

pub struct Task<'a> {
    /// The level's cells.
    pub area: Rect,
    /// Each with its worth.
    pub goals: Vec<(Rect, f64)>,
    pub range: Option<f64>,
    pub flee: Option<f64>,
    pub agent: &'a SolverArgs,
}

pub trait Solver {
    /// From scratch.
    fn solve(&mut self, map: &Map) -> Result<()>;
    /// After an edit.
    fn repair(&mut self, map: &Map) -> Result<()>;
    /// The number of cells with a cost.
    fn reached(&self) -> u64;
    fn backend(&self) -> &'static str;
    fn hash(&self) -> u64;
    fn probe(&self, map: &Map, cell: Cell) -> Result<Probe>;
    /// Row by row, with infinity where there is no cost.
    fn export_costs(&self, costs: &mut [f64]) -> Result<()>;
    fn heat_map(&self, map: &Map, starts: &[Cell]) -> Result<Picture>;
}
