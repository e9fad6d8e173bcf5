//! A level and a legend, made into something to navigate.

mod build;
mod edits;
mod graph;

pub use build::Map;
pub use edits::Edit;
