//! The behaviours, through their public API.

#[path = "../common/mod.rs"]
mod common;

mod aggro;
mod calls;
mod flanking;
mod formation;
mod hunting;
mod input;
mod lockstep;
#[cfg(not(target_family = "wasm"))]
mod memory;
mod siege;
mod stage;
mod uncrowding;
