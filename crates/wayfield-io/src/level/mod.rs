//! A level as its editor saved it, before its keys have meanings.
//!
//! What one layer puts in a cell is a *paint*: its keys from the most particular (a tile's class)
//! to the most general (its layer's group), of which the first with a meaning decides. A cell holds
//! a *stack* of paints, one for each layer. Equal stacks are stored once.

mod edits;
mod keys;
mod map;
mod marker;
mod painting;
mod shape;

pub use edits::Edit;
pub use keys::Key;
pub use map::Map;
pub use marker::Marker;

use crate::error::Result;
use crate::formats::{Format, ReadOptions};
use crate::legend::Meaning;
use rustc_hash::FxHashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use wayfield::{Grid, Rect};

/// A level file, in the editor's own coordinates. [`Level::build`] makes a grid of it.
#[derive(Clone)]
pub struct Level {
    pub(crate) path: PathBuf,
    format: Format,
    bounds: Rect,
    /// The stack in each cell, row by row.
    pub(crate) cells: Vec<u16>,
    stacks: Vec<Stack>,
    stack_ids: FxHashMap<(Option<u16>, PaintId), u16>,
    paints: Vec<Paint>,
    paint_ids: FxHashMap<Vec<Name>, PaintId>,
    /// The names in all paints together.
    name_count: usize,
    words: Vec<Word>,
    word_ids: FxHashMap<String, WordId>,
    shapes: Vec<shape::Shape>,
    shape_load: shape::Load,
    markers: Vec<Marker>,
    parts: Vec<(String, Rect)>,
    notes: Vec<String>,
    /// Each row's line in the file, if a row is a line.
    pub(crate) row_lines: Vec<usize>,
    /// The structures, links and penalties that lie under the cells' terrain.
    pub(crate) saved: Option<Grid>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PaintId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct WordId(usize);

/// A key's spelling.
#[derive(Clone)]
struct Word {
    text: String,
    /// False for a mere second spelling, such as an IntGrid value's number.
    listed: bool,
    looks_solid: bool,
}

/// A key, with the meaning that the format or the file gives it in this place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Name {
    word: WordId,
    own: Option<Meaning>,
}

// A meaning's number is checked before it gets here, so it is never NaN.
impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.word.hash(state);
        if let Some(Meaning::Cost(cost) | Meaning::Breach(cost)) = self.own {
            (cost + 0.0).to_bits().hash(state);
        }
    }
}

#[derive(Clone)]
struct Paint {
    names: Vec<Name>,
    /// It stands for "nothing here", and any other paint replaces it.
    is_blank: bool,
}

#[derive(Clone, Copy)]
struct Stack {
    below: Option<u16>,
    top: PaintId,
    height: usize,
}

impl Level {
    /// Reads a file of any [`Format`], and those that it refers to. See [`ReadOptions`] for more.
    ///
    /// # Errors
    /// If a file cannot be read, is not a level, or is past the [`limits`](crate::limits).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        ReadOptions::new().open(path)
    }

    /// The kind of file that it came from.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its cells. An infinite Tiled map or an LDtk world may start anywhere.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Its objects and entities.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The name and the cells of each level that was read from an LDtk project.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.parts.iter().map(|(name, area)| (name.as_str(), *area))
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level")
            .field("path", &self.path)
            .field("bounds", &self.bounds)
            .finish_non_exhaustive()
    }
}
