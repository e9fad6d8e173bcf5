//! A level as its editor saved it, before a legend gives its keys meanings.
//!
//! What one layer puts in a cell is a *paint*: its keys from the most particular (a tile's id) to
//! the most general (its layer's group), of which the first with a meaning decides. A cell holds a
//! *stack* of paints, one for each layer. Equal stacks are stored once.

mod contents;
mod cover;
mod format;
mod marker;
mod meaning;
mod paint;
mod painting;
mod properties;
mod shape;
mod stagger;
mod staggered_cover;

pub use contents::Level;
pub use format::Format;
pub use marker::Marker;
pub use meaning::Meaning;
pub(crate) use paint::{Builtin, Name, Paint, PaintId, PaintKind, Role, StackId, Word, WordId};
pub(crate) use properties::{Faults, Properties};
pub(crate) use shape::Shape;
pub use stagger::Stagger;
