//! The tile search. Whole fields use its [step](settle); routes, tables and fields on demand also
//! use its [`Flood`], which starts from nothing and takes time only for the tiles that it reaches.

mod blocked;
mod cost_tiles;
mod flood;
mod heuristic;
mod settle;
mod surface;

pub use blocked::BlockedCells;
pub(crate) use flood::{Flood, Guide, Halt};
pub(crate) use heuristic::Heuristic;
pub(crate) use settle::{Frontier, Visit};
pub(crate) use surface::{Place, Slot, Surface};
