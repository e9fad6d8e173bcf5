//! The sizes past which input is refused, before anything is allocated for it.

/// The longest side of a bounded grid, in cells.
pub const MAX_SIDE: u32 = 16_384;
/// The most cells that one field covers, or that one edit changes.
pub const MAX_CELLS: u64 = MAX_SIDE as u64 * MAX_SIDE as u64;
/// Coordinates lie within plus and minus this.
pub const MAX_COORDINATE: i32 = 1 << 30;
/// Costs and worths lie within plus and minus this many cells.
pub const MAX_COST: f64 = 4_000_000.0;
/// The widest agent on a grid, in cells.
pub const MAX_AGENT_SIZE: u32 = 16;
/// The most vertices in one set of polygons.
pub const MAX_VERTICES: usize = 2_000_000;
/// The most agents in one crowd.
pub const MAX_AGENTS: usize = 16_000_000;
