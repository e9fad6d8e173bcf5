//! Exact, fast navigation for games with hordes.

mod budget;
mod check;
mod cost;
mod error;
mod field;
mod geometry;
mod grid;
mod kernel;
pub mod limits;
mod reach;
mod saved;
mod sight;
mod simd;
mod store;
mod units;
#[cfg(feature = "any-angle")]
pub mod visibility;

pub use budget::Budget;
pub use cost::{Diagonals, Flow, Passage, Profile};
pub use error::{Error, FileProblem, Result};
pub use field::{
    Destination, Explanation, Field, Goal, GoalId, Memory, Move, Step, Target, Update,
};
pub use geometry::{Cell, Point, Rect};
pub use grid::{Chunk, Grid, Layer, Link, LinkId, Structure, StructureId, Tags, Terrain};
pub use reach::Reachability;
pub use sight::{Hit, Sight};
pub use simd::Backend;
