//! Levels in which each cell is a number: its key, and either its cost or a tile's id.

use super::options::ReadOptions;
use crate::error::{Error, Result};
use crate::level::{Format, Level, Meaning, Role, StackId};
use crate::limits::MAX_KINDS;
use rustc_hash::FxHashMap;
use wayfield::Rect;
use wayfield::limits::MAX_COST;

/// Makes a level of the numbers that `values` gives row by row. It may be called twice.
pub(super) fn level<I: Iterator<Item = Result<f64>>>(
    format: Format,
    bounds: Rect,
    options: &ReadOptions,
    values: impl Fn() -> I,
) -> Result<Level> {
    let kind = if options.tile_ids { tile_kind } else { cost_kind };
    if let Some(exact) = fill(format, bounds, values(), kind)? {
        return Ok(exact);
    }
    let too_many = || Error::new(format!("the table is past the limit of {MAX_KINDS} numbers"));
    if options.tile_ids {
        return Err(too_many());
    }
    let level = fill(format, bounds, values().map(|value| value.map(rounded)), kind)?;
    let mut level = level.ok_or_else(too_many)?;
    level.note(format!("there are over {MAX_KINDS} different costs, so each keeps four digits"));
    Ok(level)
}

/// `None` if there are too many different numbers.
fn fill(
    format: Format,
    bounds: Rect,
    values: impl Iterator<Item = Result<f64>>,
    new_kind: fn(&mut Level, f64) -> Result<StackId>,
) -> Result<Option<Level>> {
    let mut level = Level::new(format, bounds)?;
    let mut kinds = FxHashMap::default();
    for ((index, cell), value) in bounds.cells().enumerate().zip(values) {
        // One key for every NaN, and for both zeros.
        let value = value.map(|value| if value.is_nan() { f64::NAN } else { value + 0.0 })?;
        level.cells[index] = match kinds.get(&value.to_bits()) {
            Some(&kind) => kind,
            None if kinds.len() == MAX_KINDS => return Ok(None),
            None => {
                let kind = new_kind(&mut level, value);
                let kind = kind.map_err(|error| Error::new(format!("at {cell}, {error}")))?;
                *kinds.entry(value.to_bits()).or_insert(kind)
            }
        };
    }
    Ok(Some(level))
}

fn cost_kind(level: &mut Level, value: f64) -> Result<StackId> {
    level.kind(&key(value), Meaning::of_number(value), &[])
}

fn tile_kind(level: &mut Level, value: f64) -> Result<StackId> {
    if value == -1.0 {
        return level.blank("empty", Meaning::Cost(1.0), &["-1"]);
    }
    if value.fract() != 0.0 || !(f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(&value) {
        return Err(Error::new(format!("{} is no tile id", key(value))));
    }
    // Tiled sets the top four of 32 bits for a flipped tile, and may write the result with a sign.
    let is_flipped = value.abs() >= f64::from(1 << 27);
    let id = value as i64 as u32 & ((1 << 28) - 1);
    if value < 0.0 && !is_flipped {
        return level.kind(&key(value), None, &[]);
    }
    level.key(&id.to_string(), Role::Tile(id));
    level.kind(&id.to_string(), None, &[])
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
