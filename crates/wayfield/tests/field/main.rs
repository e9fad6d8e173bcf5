//! Fields, through the public API.

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod endless;
mod exact;
mod expected;
mod frames;
mod on_demand;
mod reading;
mod refusals;
mod repair;
mod setup;
mod sharing;
mod straight;
mod tactics;
#[cfg(feature = "threads")]
mod threads;
