//! One reader for each kind of level file, and the choice among them.

mod csv;
mod files;
mod image;
mod ldtk;
mod letters;
mod npy;
mod numbers;
mod open;
mod options;
mod saved;
mod tiled;

pub use options::ReadOptions;
