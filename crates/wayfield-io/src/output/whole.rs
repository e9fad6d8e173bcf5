//! Files that are written whole or not at all.
//!
//! The draft has no name until it is complete, so the system removes it however the program ends.

use crate::error::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

/// A file that takes its name only when it is [finished](WholeFile::finish). Until then, and if it
/// is dropped or the program is killed, a file that had the name stays as it was.
///
/// The errors of its [`Write`] methods name the file.
#[derive(Debug)]
pub struct WholeFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// What the draft will replace. `None` for a pipe or device, which is written directly.
    target: Option<PathBuf>,
}

impl WholeFile {
    /// Starts a draft beside `path`.
    ///
    /// # Errors
    /// If the folder is missing or cannot be written to.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file, target) = open_draft(path).map_err(|error| unwritable(path, &error))?;
        Ok(Self { path: path.into(), writer: BufWriter::with_capacity(1 << 16, file), target })
    }

    /// Gives the file its name, in place of any that had it.
    ///
    /// # Errors
    /// If the disk is full, or the name cannot be taken.
    pub fn finish(self) -> Result<()> {
        let finish = || {
            let draft = self.writer.into_inner()?;
            self.target.map_or(Ok(()), |target| replace(&target, &draft))
        };
        finish().map_err(|error: io::Error| unwritable(&self.path, &error))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), unwritable(&self.path, &error))
    }
}

fn open_draft(path: &Path) -> io::Result<(File, Option<PathBuf>)> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok((File::create(path)?, None));
    }
    if old.is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    // A link stays a link, and what it points to is replaced.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    Ok((tempfile::tempfile_in(folder_of(&target)?)?, Some(target)))
}

fn folder_of(target: &Path) -> io::Result<&Path> {
    let folder = target.parent().filter(|folder| folder.is_dir());
    folder.ok_or_else(|| io::Error::other("its folder does not exist"))
}

/// Only a rename replaces a file in one step, so the draft has a hidden name for that moment.
fn replace(target: &Path, draft: &File) -> io::Result<()> {
    let named = tempfile::Builder::new()
        .prefix(".wayfield")
        .make_in(folder_of(target)?, |name| link(draft, name).or_else(|_| copy(draft, name)))?;
    if let Ok(old) = fs::metadata(target) {
        fs::set_permissions(named.path(), old.permissions())?;
    }
    named.persist(target).map_err(|failure| failure.error)
}

#[cfg(target_os = "linux")]
fn link(draft: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    use std::os::fd::AsRawFd;
    draft.sync_all()?;
    let unnamed = format!("/proc/self/fd/{}", draft.as_raw_fd());
    Ok(linkat(CWD, unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// For systems and disks that cannot give an open file a name.
fn copy(mut draft: &File, name: &Path) -> io::Result<()> {
    draft.rewind()?;
    let mut file = File::create_new(name)?;
    let copied = io::copy(&mut draft, &mut file).and_then(|_| file.sync_all());
    copied.inspect_err(|_| _ = fs::remove_file(name))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot be written: {error}")).in_file(path)
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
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
    write(&mut file.writer).map_err(|error| unwritable(path.as_ref(), &error))?;
    file.finish()
}

#[test]
fn a_draft_that_cannot_be_linked_is_copied_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (mut draft, name) = (tempfile::tempfile_in(&folder).unwrap(), folder.path().join("a"));
    draft.write_all(b"whole").unwrap();
    copy(&draft, &name).unwrap();
    assert_eq!(fs::read(name).unwrap(), b"whole");
}
