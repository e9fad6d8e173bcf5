//! What moves cost: profiles, and the costs prepared from them for the solver.

mod footing;
mod profile;

pub use profile::{Diagonals, Passage, Profile};
