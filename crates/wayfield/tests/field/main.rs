//! Fields, through the public API.

#[path = "../common/mod.rs"]
mod common;

mod exact;
mod repair;
mod setup;
