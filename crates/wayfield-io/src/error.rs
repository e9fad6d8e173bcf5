//! What is wrong with a file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file was refused. It prints the file, the line and column if there are any, the cause,
/// and what to do. The text is safe for a terminal, whatever the file held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    path: Option<PathBuf>,
    position: Option<(usize, usize)>,
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: printable(&message.to_string()), path: None, position: None }
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.into());
        self
    }

    pub(crate) fn at(self, position: Option<(usize, usize)>) -> Self {
        Self { position, ..self }
    }

    /// The cause and what to do, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file at fault, which may be one that the level refers to.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line and column, both from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.position
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", printable(&path.to_string_lossy()))?;
        }
        if let Some((line, column)) = self.position {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<wayfield::Error> for Error {
    fn from(error: wayfield::Error) -> Self {
        Self::new(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

/// Spells out the characters that a terminal would obey or hide, so that a name stays text.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        let hidden = matches!(
            letter,
            '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}'
        );
        if letter.is_control() || hidden {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

/// Text from a file, in quotes, and cut short if it would swamp a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("'{}…'", &text[..end]),
        None => format!("'{text}'"),
    }
}
