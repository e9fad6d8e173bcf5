//! Exact, fast navigation for games with hordes.

#![allow(dead_code, unused_imports)]

mod budget;
mod check;
mod cost;
mod error;
mod field;
mod geometry;
mod grid;
pub mod limits;
mod saved;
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
pub use simd::Backend;
