//! The values of flags, as they are typed.

use crate::Result;
use std::path::Path;
use std::str::FromStr;
use wayfield::Cell;

/// Exactly `N` numbers with commas between them. `form` is how the help spells them.
pub fn numbers<T: FromStr, const N: usize>(text: &str, form: &str) -> Result<[T; N], String> {
    let parsed: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    parsed.and_then(|all| all.try_into().ok()).ok_or_else(|| format!("write it as {form}"))
}

pub fn cell(text: &str) -> Result<Cell, String> {
    numbers(text, "X,Y, two whole numbers").map(|pair: [i32; 2]| pair.into())
}

/// Which of `known` a file to write ends in. Asked first, so that no work is done in vain.
pub fn extension(path: &Path, known: &[&'static str]) -> Result<&'static str> {
    let found = path.extension().unwrap_or_default();
    let extension = known.iter().copied().find(|known| found.eq_ignore_ascii_case(known));
    let wrong = || format!("{}: the name must end in .{}", path.display(), known.join(" or ."));
    Ok(extension.ok_or_else(wrong)?)
}
