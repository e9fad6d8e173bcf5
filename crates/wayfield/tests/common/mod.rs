//! What several test programs share: random worlds, and the cost model written plainly.

#![allow(dead_code, reason = "each test program uses its own part")]

pub mod model;
pub mod random;
pub mod sketch;
