//! Legends, and what they make of a level's keys.

mod keys;
mod meanings;
mod notes;
mod rules;

pub(crate) use keys::advice;
pub use keys::{Key, KeyKind};
pub(crate) use meanings::Meanings;
pub use rules::Legend;
pub(crate) use rules::canonical;
