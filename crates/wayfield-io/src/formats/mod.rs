//! One reader for each kind of level file, and the choice among them.

mod costs;
mod csv;
mod files;
mod image;
mod ldtk;
mod letters;
mod npy;
mod options;
mod properties;
mod saved;
mod tiled;

pub(crate) use costs::cost_meaning;
pub use options::ReadOptions;

use crate::error::{Error, Result};
use crate::input::{Document, Element, Source};
use crate::level::Level;
use files::Files;
use std::fmt;
use std::path::Path;

/// A kind of level file. It is told by the content, and for text by the extension too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A letter for each cell: `.txt`.
    Text,
    /// A map of the Moving AI benchmarks: `.map`.
    MovingAi,
    /// A map of the Tiled editor: `.tmx`, `.tmj`.
    Tiled,
    /// A project or level of the LDtk editor: `.ldtk`, `.ldtkl`.
    Ldtk,
    /// An image with a pixel for each cell: `.png`.
    Png,
    /// A table of costs: `.csv`, `.tsv`.
    Csv,
    /// A NumPy array of costs: `.npy`.
    Npy,
    /// What [`wayfield::Grid::save`] wrote: `.wfg`.
    Saved,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "text map",
            Self::MovingAi => "Moving AI map",
            Self::Tiled => "Tiled map",
            Self::Ldtk => "LDtk project",
            Self::Png => "PNG image",
            Self::Csv => "CSV table",
            Self::Npy => "NumPy array",
            Self::Saved => "saved grid",
        })
    }
}

fn read(path: &Path, bytes: Vec<u8>, options: &ReadOptions, files: &mut Files) -> Result<Level> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let not_a = |kind| Err(Error::new(format!("it is named .{extension}, but is not a {kind}")));
    match (&bytes[..], extension.as_str()) {
        ([], _) => return Err(Error::new("the file is empty")),
        ([0x89, b'P', b'N', b'G', ..], _) => return image::read(&bytes, options),
        ([0x93, b'N', b'U', b'M', b'P', b'Y', ..], _) => return npy::read(&bytes),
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
        "csv" | "tsv" => csv::read(&source),
        "scen" => Err(Error::new("this is a scenario, not a map; name the map first")),
        _ if letters::has_header(&source) => letters::read_moving_ai(&source),
        "map" => letters::read_moving_ai(&source),
        _ => letters::read_text(&source),
    }
}

fn read_tree(source: &Source, options: &ReadOptions, files: &mut Files) -> Result<Level> {
    let root = Document::parse(source)?;
    let has = |name| root.text(name).is_some() || root.child(name).is_some();
    match kind_of(&root) {
        kind @ ("tileset" | "template") => Err(root.error(format!(
            "this is a Tiled {kind}, not a map; name the .tmx or .tmj file that uses it"
        ))),
        "map" => tiled::read(&root, files),
        _ if has("jsonVersion") || has("defs") || has("layerInstances") => {
            ldtk::read(&root, options, files)
        }
        _ if has("layers") || has("orientation") => tiled::read(&root, files),
        _ => Err(root.error("this is neither a Tiled map nor an LDtk project")),
    }
}

/// What a file calls itself: its tag in XML, or its `type` in JSON.
fn kind_of<'e>(root: &'e Element) -> &'e str {
    if root.tag.is_empty() { root.text("type").unwrap_or_default() } else { &root.tag }
}
