//! What a level holds.

use super::format::Format;
use super::marker::Marker;
use super::paint::{Paint, PaintId, Role, Stack, StackId, Word, WordId};
use super::properties::Faults;
use super::shape::{Load, Shape};
use super::stagger::Stagger;
use rustc_hash::FxHashMap;
use std::fmt;
use std::path::PathBuf;
use wayfield::{Grid, Rect};

/// A level file, in the editor's own coordinates. [`Level::build`] makes a grid of it.
#[derive(Clone)]
pub struct Level {
    pub(crate) path: PathBuf,
    pub(super) format: Format,
    pub(super) bounds: Rect,
    pub(crate) stagger: Option<Stagger>,
    /// The stack in each cell, row by row.
    pub(crate) cells: Vec<StackId>,
    pub(crate) stacks: Vec<Stack>,
    pub(super) stack_ids: FxHashMap<(Option<StackId>, PaintId), StackId>,
    pub(crate) paints: Vec<Paint>,
    pub(super) paint_ids: FxHashMap<Paint, PaintId>,
    /// The names in all paints together.
    pub(super) name_count: usize,
    /// How often a property was looked up, which a template can multiply.
    pub(super) property_count: usize,
    pub(crate) words: Vec<Word>,
    pub(crate) word_ids: FxHashMap<String, WordId>,
    pub(crate) shapes: Vec<Shape>,
    pub(super) shape_load: Load,
    pub(super) markers: Vec<Marker>,
    /// The keys of each marker.
    pub(crate) marker_paints: Vec<PaintId>,
    pub(super) parts: Vec<(String, Rect)>,
    pub(crate) notes: Vec<String>,
    pub(crate) faults: Faults,
    /// Each row's line in the file, if a row is a line.
    pub(crate) row_lines: Vec<usize>,
    /// The structures, links and penalties that lie under the cells' terrain.
    pub(crate) saved: Option<Grid>,
}

impl Level {
    /// The kind of file that it came from.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its cells. An infinite Tiled map or an LDtk world may start anywhere.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// How the cells of a hexagonal or staggered Tiled map lie. `None` for a grid of squares.
    pub fn stagger(&self) -> Option<Stagger> {
        self.stagger
    }

    /// Its objects and entities, as the file has them. See also [`Level::markers_with`].
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The name and the cells of each level that was read from an LDtk project.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.parts.iter().map(|(name, area)| (name.as_str(), *area))
    }

    pub(crate) fn paint(&self, id: PaintId) -> &Paint {
        &self.paints[id.0 as usize]
    }

    pub(crate) fn word(&self, id: WordId) -> &Word {
        &self.words[id.0]
    }

    /// From the top down.
    pub(crate) fn paints_in(&self, stack: StackId) -> impl Iterator<Item = PaintId> {
        let get = |stack: StackId| self.stacks[stack as usize];
        std::iter::successors(Some(get(stack)), move |stack| stack.below.map(get)).map(|s| s.top)
    }

    /// The key by which messages call a paint. Ids and most properties are passed over, as a rule
    /// for the class or layer is the shorter cure.
    pub(crate) fn main_key(&self, paint: &Paint) -> WordId {
        let is_main = |&id: &WordId| match self.word(id).role {
            Role::Name => true,
            Role::Tile(_) => self.word(id).listed,
            Role::Property => self.word(id).looks_solid,
            Role::Terrain | Role::Tileset => false,
        };
        paint.names.iter().map(|name| name.word).find(is_main).unwrap_or(paint.names[0].word)
    }

    /// A word's short spelling, if it has one and no other key has taken it.
    pub(crate) fn short_spelling<'a>(&self, word: &'a Word) -> Option<&'a str> {
        word.short.as_deref().filter(|&short| !self.word_ids.contains_key(short))
    }

    /// How a user would type a key.
    pub(crate) fn spelling(&self, id: WordId) -> &str {
        self.short_spelling(self.word(id)).unwrap_or(&self.word(id).text)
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
