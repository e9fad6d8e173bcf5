//! Levels in which each cell is a number, which is both its key and its cost.

use super::Format;
use crate::error::Result;
use crate::legend::Meaning;
use crate::level::Level;
use crate::limits::MAX_KINDS;
use rustc_hash::FxHashMap;
use wayfield::Rect;
use wayfield::limits::MAX_COST;

/// What a number means by itself. 0 and negative numbers mean walls in some games and ground in
/// others, so the legend must say.
pub(crate) fn cost_meaning(value: f64) -> Option<Meaning> {
    if value == f64::INFINITY {
        return Some(Meaning::Wall);
    }
    (value > 0.0 && value <= MAX_COST).then_some(Meaning::Cost(value))
}

/// Makes a level of the numbers that `values` gives row by row. It may be called twice.
pub(super) fn level<I: Iterator<Item = Result<f64>>>(
    format: Format,
    bounds: Rect,
    values: impl Fn() -> I,
) -> Result<Level> {
    if let Some(exact) = fill(format, bounds, values(), true)? {
        return Ok(exact);
    }
    let level = fill(format, bounds, values().map(|value| value.map(rounded)), false)?;
    let mut level = level.ok_or_else(|| crate::Error::new("there are too many costs"))?;
    level.note(format!("there are over {MAX_KINDS} different costs, so each keeps four digits"));
    Ok(level)
}

/// `None` if there are too many different numbers and `may_give_up`.
fn fill(
    format: Format,
    bounds: Rect,
    values: impl Iterator<Item = Result<f64>>,
    may_give_up: bool,
) -> Result<Option<Level>> {
    let mut level = Level::new(format, bounds)?;
    let mut kinds = FxHashMap::default();
    for (index, value) in (0..level.cells.len()).zip(values) {
        // One key for every NaN, and for both zeros.
        let value = value.map(|value| if value.is_nan() { f64::NAN } else { value + 0.0 })?;
        level.cells[index] = match kinds.get(&value.to_bits()) {
            Some(&kind) => kind,
            None if may_give_up && kinds.len() == MAX_KINDS => return Ok(None),
            None => {
                let kind = level.kind(&key(value), cost_meaning(value), &[])?;
                *kinds.entry(value.to_bits()).or_insert(kind)
            }
        };
    }
    Ok(Some(level))
}

fn key(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => "nan".into(),
        size if size > 1e15 || (size > 0.0 && size < 1e-9) => format!("{value:e}"),
        _ if value.fract() != 0.0 && f64::from(value as f32) == value => (value as f32).to_string(),
        _ => value.to_string(),
    }
}

/// Four digits, and no more than three decimals: that leaves under 59,000 possible costs.
fn rounded(value: f64) -> f64 {
    if !(value > 0.0 && value <= MAX_COST) {
        return value;
    }
    let step = f64::from(10u32.pow((value as u32).max(1).ilog10()));
    ((value * 1000.0 / step).round() * step / 1000.0).max(0.001)
}
