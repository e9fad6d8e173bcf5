//! The files that a level refers to.

use crate::error::{Error, Result, quoted};
use crate::input::Source;
use crate::limits::MAX_FILE_BYTES;
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct Files<'a> {
    load: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
    skip_missing: bool,
    /// Counted over all files, because a level can name one file under endless spellings.
    bytes: u64,
    pub skipped: Vec<String>,
}

impl<'a> Files<'a> {
    pub fn new(load: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>, skip_missing: bool) -> Self {
        Self { load, skip_missing, bytes: 0, skipped: Vec::new() }
    }

    /// Where a path that stands in `referrer` leads.
    pub fn resolve(referrer: &Source, relative: &str) -> PathBuf {
        let folder = referrer.path().parent().unwrap_or(Path::new(""));
        folder.join(relative.replace('\\', "/"))
    }

    /// `None` if the file is missing and the user allows that.
    pub fn open(&mut self, referrer: &Source, kind: &str, name: &str) -> Result<Option<Source>> {
        let path = Self::resolve(referrer, name);
        let what = format!("the {kind} {}", quoted(name));
        match (self.load)(&path) {
            Ok(bytes) => {
                self.bytes += bytes.len() as u64;
                if self.bytes > MAX_FILE_BYTES {
                    return Err(Error::new(format!("with {what}, the files are past 1 GiB")));
                }
                Source::decode(&path, bytes).map(Some)
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(Error::new(format!("{what} cannot be read: {error}")))
            }
            Err(_) if self.skip_missing => {
                self.skipped.push(format!("{what} is missing, and what it holds is left out"));
                Ok(None)
            }
            Err(_) => Err(Error::new(format!(
                "{what} is missing; put it at {}, or go on without it with --skip-missing",
                path.display()
            ))),
        }
    }
}
