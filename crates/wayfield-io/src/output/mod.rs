//! Files out.

mod arrays;
mod whole;

pub use arrays::{write_csv, write_npy};
pub use whole::{WholeFile, write_whole};
