//! Single routes on the grid, with nothing baked.

mod aim;
mod answer;
mod line;
mod router;
mod smooth;
mod trace;
mod trip;

pub use answer::{NoRoute, Route};
pub use router::Router;
pub use trip::Trip;
