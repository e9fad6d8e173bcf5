//! Costs as integers, so that every machine adds them alike.

use crate::limits::MAX_COST;

/// Units in one straight step.
pub(crate) const STRAIGHT: u32 = 408;
/// Units in one diagonal step: within 1.5e-6 of √2 straight ones.
pub(crate) const DIAGONAL: u32 = 577;

/// The cost of a cell with no route, and of a move that is not allowed.
pub(crate) const NEVER: u32 = u32::MAX;
/// The dearest move that is allowed. Dearer ones are cut to it, and still lead past [`HIGHEST`].
pub(crate) const DEAREST_MOVE: u32 = NEVER - 1;

/// A cell's cost is stored with this added, so that worths need no sign.
pub(crate) const ZERO: u32 = MAX_COST as u32 * STRAIGHT;
/// The highest stored cost that counts as a route.
pub(crate) const HIGHEST: u32 = 2 * ZERO;

/// Rounds a number of units that is not negative.
#[inline]
pub(crate) fn round(units: f64) -> u32 {
    ((units + 0.5) as u32).min(DEAREST_MOVE)
}

/// A length in cells, not negative, as units.
#[inline]
pub(crate) fn from_cells(cells: f64) -> u32 {
    round(cells * f64::from(STRAIGHT))
}

#[inline]
pub(crate) fn to_cells(units: impl Into<f64>) -> f64 {
    units.into() / f64::from(STRAIGHT)
}

/// Adds two parts of a move that is allowed.
#[inline]
pub(crate) fn add(a: u32, b: u32) -> u32 {
    a.saturating_add(b).min(DEAREST_MOVE)
}

/// A cell's cost in cells, as it is stored. It is cut to the limits.
#[inline]
pub(crate) fn stored(cells: f64) -> u32 {
    let size = from_cells(cells.abs()).min(ZERO);
    if cells < 0.0 { ZERO - size } else { ZERO + size }
}

/// The inverse of [`stored`].
#[inline]
pub(crate) fn stored_to_cells(stored: u32) -> f64 {
    to_cells(f64::from(stored) - f64::from(ZERO))
}
