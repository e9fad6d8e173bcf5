//! The crowd, through its public API.

#[path = "../common/mod.rs"]
mod common;

mod arrival;
mod avoidance;
mod cases;
mod headings;
mod holdups;
mod input;
mod lockstep;
#[cfg(not(target_family = "wasm"))]
mod memory;
mod order_cases;
mod order_costs;
mod orders;
mod pursuits;
mod searches;
mod sleep;
mod stage;
mod throngs;
mod walls;
