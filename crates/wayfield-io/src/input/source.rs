//! A text file, in whichever way it was saved.

use crate::error::{Error, Result};
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A file's text. Any slice of it can be traced back to its line and column.
pub(crate) struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    /// Accepts UTF-8 and UTF-16, with or without a byte-order mark.
    pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        // With no mark, UTF-16 shows in the zero byte of a first ASCII letter, or of a line end.
        let start = &bytes[..bytes.len().min(1 << 16)];
        let line_ends = start.iter().filter(|&&byte| byte == b'\n').count();
        let has =
            |unit| 2 * start.as_chunks().0.iter().filter(|&&pair| pair == unit).count() > line_ends;
        let decoded = match bytes[..] {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(String::new()),
            [0xff, 0xfe, ..] | [1..0x80, 0, ..] => utf16(&bytes, u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..0x80, ..] => utf16(&bytes, u16::from_be_bytes),
            _ if has([b'\n', 0]) => utf16(&bytes, u16::from_le_bytes),
            _ if has([0, b'\n']) => utf16(&bytes, u16::from_be_bytes),
            _ => String::from_utf8(bytes).map_err(|error| {
                let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                String::from_utf8_lossy(sound).into_owned()
            }),
        };
        let is_sound = decoded.is_ok();
        let mut text = decoded.unwrap_or_else(|sound_part| sound_part);
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        // Old DOS editors end a file with this.
        text.truncate(text.trim_end_matches('\u{1a}').len());
        let source = Self { path: path.into(), text };
        if is_sound {
            return Ok(source);
        }
        let message = "this is not UTF-8 or UTF-16 text; save the file with the encoding UTF-8";
        Err(source.error(source.end(), message))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The empty slice after the last letter.
    pub fn end(&self) -> &str {
        &self.text[self.text.len()..]
    }

    /// The lines with their numbers, whether they end in LF, CRLF or CR.
    pub fn numbered_lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (1..).zip(lines(&self.text))
    }

    /// The lines that are neither blank nor a comment, without the white space round them.
    pub fn statements(&self) -> impl Iterator<Item = &str> {
        lines(&self.text).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    }

    /// An error at the start of `part`, which is a slice of this text.
    pub fn error(&self, part: &str, message: impl Display) -> Error {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let position = self.text.get(..offset).map(|before| {
            lines(before).fold((0, 1), |(line, _), text| (line + 1, text.chars().count() + 1))
        });
        Error::new(message).in_file(&self.path).at(position)
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// The text, or as an error the part of it before the first fault.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::new();
    for letter in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
        match letter {
            Ok(letter) => text.push(letter),
            Err(_) => return Err(text),
        }
    }
    if rest.is_empty() { Ok(text) } else { Err(text) }
}
