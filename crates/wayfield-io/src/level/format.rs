//! The kinds of level file.

use std::fmt;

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
