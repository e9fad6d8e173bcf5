//! Exact, fast navigation for games with hordes.

#![allow(dead_code, unused_imports)]

mod check;
mod cost;
mod error;
mod geometry;
mod grid;
pub mod limits;
mod saved;
mod store;
mod units;
#[cfg(feature = "any-angle")]
pub mod visibility;

pub use cost::{Diagonals, Passage, Profile};
pub use error::{Error, FileProblem, Result};
pub use geometry::{Cell, Point, Rect};
pub use grid::{Chunk, Grid, Layer, Link, LinkId, Structure, StructureId, Tags, Terrain};
