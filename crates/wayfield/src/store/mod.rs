//! Copy-on-write containers. A clone takes constant time, and an edit after it copies only the
//! part that it touches, so a snapshot for another thread or a rollback is cheap.

mod by_tile;
mod derived;
mod journal;
mod pages;
mod slab;
mod tiles;
mod tree;

pub(crate) use by_tile::ByTile;
pub(crate) use derived::{Derived, locked};
pub(crate) use journal::{Journal, Revision};
pub(crate) use slab::{Key, Slab, as_bits};
pub(crate) use tiles::TileMap;
pub(crate) use tree::{Item, Tree};
