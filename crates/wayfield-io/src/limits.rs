//! The sizes past which a file is refused. Those of [`wayfield::limits`] hold too.

/// The most bytes in one input file, after decompression.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// The deepest nesting in XML and JSON.
pub const MAX_NESTING: usize = 128;
/// The most elements and attributes in one XML or JSON file. Tiles and vertices do not count.
pub const MAX_ITEMS: usize = 3_000_000;
/// The longest name, class or identifier in one, in bytes.
pub const MAX_NAME_BYTES: usize = 1024;
/// The most different kinds of cell in one level: letters, colours or numbers.
pub const MAX_KINDS: usize = 65_000;
/// The most layers that have something in one cell.
pub const MAX_LAYERS: usize = 256;
/// The most objects, entities and tiles with a worth in one level.
pub const MAX_MARKERS: usize = 1_000_000;
