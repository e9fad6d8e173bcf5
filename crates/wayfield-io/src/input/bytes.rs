//! A file's bytes, and memory whose size a file sets.

use crate::error::{Error, Result};
use crate::limits::MAX_FILE_BYTES;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A file's bytes.
///
/// # Errors
/// If it cannot be read, or is past [`MAX_FILE_BYTES`].
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let path = path.as_ref();
    read_limited(path).map_err(|error| unreadable(path, &error))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot be read: {error}")).in_file(path)
}

pub(crate) fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is past the limit of 1 GiB for a file");
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize)?;
    // A pipe has no length to check beforehand.
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// `count` copies of `value`, or an error where `vec!` would end the process.
pub(crate) fn filled<T: Clone>(count: usize, value: T) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| Error::new("there is not enough memory for it"))?;
    items.resize(count, value);
    Ok(items)
}
