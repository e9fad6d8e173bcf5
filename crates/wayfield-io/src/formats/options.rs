//! The choices that some files leave to the reader.

use crate::error::{Error, Result};
use crate::level::Format;

/// How to read a level. Most files need none of this: see [`Level::open`](crate::Level::open).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    pub(super) threshold: Option<u8>,
    pub(super) grey_cost: Option<(f64, f64)>,
    pub(super) levels: Vec<String>,
    pub(super) layers: Vec<String>,
    pub(super) depth: Option<i32>,
    pub(super) tile_ids: bool,
    pub(super) skip_missing: bool,
}

impl ReadOptions {
    /// Every layer and level, and a key for each colour.
    pub fn new() -> Self {
        Self::default()
    }

    /// For images with soft edges: pixels darker than this, from 0 to 255, get the key `dark` and
    /// are walls, and the rest get `light` and are ground. 128 is usual.
    #[must_use]
    pub fn threshold(self, threshold: u8) -> Self {
        Self { threshold: Some(threshold), ..self }
    }

    /// For images: a pixel's grey is its cost, on a straight line from black's to white's.
    #[must_use]
    pub fn grey_cost(self, black: f64, white: f64) -> Self {
        Self { grey_cost: Some((black, white)), ..self }
    }

    /// For LDtk: reads only the levels that are named here, or that are in a world named here.
    #[must_use]
    pub fn level(mut self, name: &str) -> Self {
        self.levels.push(name.into());
        self
    }

    /// For LDtk: reads only the IntGrid and tile layers that are named here.
    #[must_use]
    pub fn layer(mut self, name: &str) -> Self {
        self.layers.push(name.into());
        self
    }

    /// For LDtk: reads only the levels at this `worldDepth`. By default it is the one nearest to 0.
    #[must_use]
    pub fn depth(self, depth: i32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// For tables: whether the numbers are the ids of tiles, as an editor exports a layer. They are
    /// then only keys and no costs, and -1 has the key `empty`.
    #[must_use]
    pub fn tile_ids(self, tile_ids: bool) -> Self {
        Self { tile_ids, ..self }
    }

    /// Whether a tileset, template or level file that is missing is a note instead of an error.
    #[must_use]
    pub fn skip_missing(self, skip_missing: bool) -> Self {
        Self { skip_missing, ..self }
    }

    /// Refuses an option that is for another format.
    pub(super) fn check(&self, format: Format) -> Result<()> {
        let table = if format == Format::Npy { format } else { Format::Csv };
        let options = [
            ("--threshold", self.threshold.is_some(), Format::Png),
            ("--grey-cost", self.grey_cost.is_some(), Format::Png),
            ("--level", !self.levels.is_empty(), Format::Ldtk),
            ("--layer", !self.layers.is_empty(), Format::Ldtk),
            ("--depth", self.depth.is_some(), Format::Ldtk),
            ("--tile-ids", self.tile_ids, table),
        ];
        match options.into_iter().find(|&(_, given, own)| given && own != format) {
            Some((flag, _, own)) => {
                Err(Error::new(format!("{flag} is for {own}s, and this is a {format}")))
            }
            None => Ok(()),
        }
    }
}
