//! Opening a level: telling its format, and handing it to that reader.

use super::files::Files;
use super::options::ReadOptions;
use super::{csv, image, ldtk, letters, npy, saved, tiled};
use crate::error::{Error, Result};
use crate::input::{Source, parse_tree, read_limited, unreadable};
use crate::level::{Format, Level};
use std::io;
use std::path::Path;

impl Level {
    /// Reads a file of any [`Format`], and those that it refers to. See [`ReadOptions`] for more.
    ///
    /// # Errors
    /// If a file cannot be read, is not a level, or is past the [`limits`](crate::limits).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        ReadOptions::new().open(path)
    }
}

impl ReadOptions {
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
        let level = read(path, bytes, self, &mut files);
        let level = level.and_then(|level| self.check(level.format()).map(|()| level));
        let mut level = level.map_err(|error| error.in_file(path))?;
        level.path = path.into();
        files.skipped.iter().for_each(|note| level.note(note));
        Ok(level)
    }
}

fn read(path: &Path, bytes: Vec<u8>, options: &ReadOptions, files: &mut Files) -> Result<Level> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let not_a = |kind| Err(Error::new(format!("it is named .{extension}, but is not a {kind}")));
    match (&bytes[..], extension.as_str()) {
        ([], _) => return Err(Error::new("the file is empty")),
        ([0x89, b'P', b'N', b'G', ..], _) => return image::read(&bytes, options),
        ([0x93, b'N', b'U', b'M', b'P', b'Y', ..], _) => return npy::read(&bytes, options),
        ([b'W', b'A', b'Y', b'F', b'I', b'E', b'L', b'D', ..], _) => return saved::read(&bytes),
        ([0xff, 0xd8, 0xff, ..] | [b'G', b'I', b'F', b'8', ..], _)
        | (_, "jpg" | "jpeg" | "bmp" | "webp" | "tga" | "tif" | "tiff") => {
            return Err(Error::new("of images, only PNG is read; export it as PNG"));
        }
        ([b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..], _) => {
            return Err(Error::new(
                "this is an archive or workbook; unpack it, or export it as CSV",
            ));
        }
        (_, "png") => return not_a(Format::Png),
        (_, "npy") => return not_a(Format::Npy),
        (_, "wfg") => return not_a(Format::Saved),
        _ => {}
    }
    let source = Source::decode(path, bytes)?;
    let text = source.text().trim_start();
    let is_tree = ["<?xml", "<map"].iter().any(|start| text.starts_with(start))
        || text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    match extension.as_str() {
        "tmx" | "tmj" | "ldtk" | "ldtkl" | "json" | "xml" => read_tree(&source, options, files),
        _ if is_tree => read_tree(&source, options, files),
        "csv" | "tsv" => csv::read(&source, options),
        "scen" => Err(Error::new("this is a scenario, not a map; name the map first")),
        _ if letters::has_header(&source) => letters::read_moving_ai(&source),
        "map" => letters::read_moving_ai(&source),
        _ => letters::read_text(&source),
    }
}

fn read_tree(source: &Source, options: &ReadOptions, files: &mut Files) -> Result<Level> {
    if ldtk::is_project(source)? {
        return ldtk::read(source, options, files);
    }
    let root = parse_tree(source)?;
    let has = |name| root.text(name).is_some() || root.child(name).is_some();
    match root.kind() {
        kind @ ("tileset" | "template") => Err(root.error(format!(
            "this is a Tiled {kind}, not a map; name the .tmx or .tmj file that uses it"
        ))),
        kind if kind == "map" || has("layers") || has("orientation") => tiled::read(&root, files),
        _ => Err(root.error("this is neither a Tiled map nor an LDtk project")),
    }
}
