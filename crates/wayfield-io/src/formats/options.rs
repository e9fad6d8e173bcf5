//! The choices that some files leave to the reader.

use super::{Files, Format};
use crate::error::{Error, Result};
use crate::input::{read_limited, unreadable};
use crate::level::Level;
use std::io;
use std::path::Path;

/// How to read a level. Most files need none of this: see [`Level::open`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    pub(super) threshold: Option<u8>,
    pub(super) grey_cost: Option<(f64, f64)>,
    pub(super) levels: Vec<String>,
    pub(super) layers: Vec<String>,
    skip_missing: bool,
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

    /// For LDtk: reads only the IntGrid layers that are named here.
    #[must_use]
    pub fn layer(mut self, name: &str) -> Self {
        self.layers.push(name.into());
        self
    }

    /// Whether a tileset, template or level file that is missing is a note instead of an error.
    #[must_use]
    pub fn skip_missing(self, skip_missing: bool) -> Self {
        Self { skip_missing, ..self }
    }

    /// Reads a file, and those that it refers to.
    ///
    /// # Errors
    /// As for [`Level::open`], or if an option is for another format.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Level> {
        let path = path.as_ref();
        self.open_with(path, |wanted| {
            // A level must not make us wait on a pipe or drain a device.
            if wanted != path && !wanted.metadata()?.is_file() {
                return Err(io::Error::other("it is not a plain file"));
            }
            read_limited(wanted)
        })
    }

    /// As [`ReadOptions::open`], but asks `load` for each file, as from a game's asset pack.
    /// A level may refer to any path, so this is also the way to confine one from a stranger.
    ///
    /// # Errors
    /// As for [`ReadOptions::open`].
    pub fn open_with(
        &self,
        path: impl AsRef<Path>,
        mut load: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Level> {
        let path = path.as_ref();
        let bytes = load(path).map_err(|error| unreadable(path, &error))?;
        let mut files = Files::new(&mut load, self.skip_missing);
        let level = super::read(path, bytes, self, &mut files).and_then(|level| self.check(level));
        let mut level = level.map_err(|error| error.in_file(path))?;
        level.path = path.into();
        files.skipped.iter().for_each(|note| level.note(note));
        Ok(level)
    }

    fn check(&self, level: Level) -> Result<Level> {
        let format = level.format();
        let options = [
            ("--threshold", self.threshold.is_some(), Format::Png),
            ("--grey-cost", self.grey_cost.is_some(), Format::Png),
            ("--level", !self.levels.is_empty(), Format::Ldtk),
            ("--layer", !self.layers.is_empty(), Format::Ldtk),
        ];
        match options.into_iter().find(|&(_, given, own)| given && own != format) {
            Some((flag, _, own)) => {
                Err(Error::new(format!("{flag} is for {own}s, and this is a {format}")))
            }
            None => Ok(level),
        }
    }
}
