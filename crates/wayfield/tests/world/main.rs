//! The grid, and the questions that it answers without a field.

#[path = "../common/mod.rs"]
mod common;

mod drawing;
mod edits;
mod finding;
mod reachability;
mod sight;
mod streaming;
