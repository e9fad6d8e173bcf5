//! Any-angle routes among polygons.

mod cases;
mod files;
mod properties;
mod published;
mod reference;
mod shapes;
mod temporary;
#[cfg(feature = "threads")]
mod threads;
mod worlds;
