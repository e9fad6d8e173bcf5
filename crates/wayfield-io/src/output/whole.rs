//! Files that are written whole or not at all.

use crate::error::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// A file that takes its name only when it is [finished](WholeFile::finish). Until then, and if it
/// is dropped, a file that had the name stays as it was.
#[derive(Debug)]
pub struct WholeFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The draft and what it will replace. `None` for a pipe or device, which is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl WholeFile {
    /// Starts a draft beside `path`.
    ///
    /// # Errors
    /// If the folder is missing or cannot be written to.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file, rename) = open_draft(path).map_err(|error| unwritable(path, &error))?;
        Ok(Self { path: path.into(), writer: BufWriter::with_capacity(1 << 16, file), rename })
    }

    /// Gives the file its name, in place of any that had it.
    ///
    /// # Errors
    /// If the disk is full, or the name cannot be taken.
    pub fn finish(self) -> Result<()> {
        let finish = || {
            let file = self.writer.into_inner()?;
            let Some((draft, target)) = self.rename else { return Ok(()) };
            file.sync_all()?;
            drop(file);
            draft.persist(target).map_err(|failure| failure.error)
        };
        finish().map_err(|error: io::Error| unwritable(&self.path, &error))
    }
}

fn open_draft(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok((File::create(path)?, None));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    // A link stays a link, and what it points to is replaced.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?;
    let draft = tempfile::Builder::new()
        .prefix(".wayfield")
        .make_in(folder, |new| File::create_new(new))?;
    let (file, draft) = draft.into_parts();
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    Ok((file, Some((draft, target))))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot be written: {error}")).in_file(path)
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes a [`WholeFile`] in one call.
///
/// # Errors
/// If it cannot be written, or `write` fails. A file that had the name then stays as it was.
pub fn write_whole(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut file = WholeFile::create(&path)?;
    write(&mut file).map_err(|error| unwritable(path.as_ref(), &error))?;
    file.finish()
}
