//! Exact, fast navigation for games with hordes.

mod error;
mod geometry;
pub mod limits;
#[cfg(feature = "any-angle")]
mod saved;
#[cfg(feature = "any-angle")]
pub mod visibility;

pub use error::{Error, FileProblem, Result};
pub use geometry::{Cell, Point, Rect};
